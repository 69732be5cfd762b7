"""Scala's classes one by one. The right values are worked out from the formulas of its source."""

import numpy as np
import pytest

import mxparams as mx
from mxparams import scala as s
from mxparams.scala import Context, NDArray, Shape, Symbol


def values(array):
    return array.toArray().tolist()


def test_arrays():
    x = NDArray.array([1, 2, 3, 4], Shape(2, 2))
    for made in (NDArray.ones(2, 3), NDArray.ones(Context.cpu(), 2, 3), NDArray.ones(shape=Shape(2, 3))):
        assert made == NDArray.full(Shape(2, 3), 1)
    assert NDArray.zeros(Shape(2), Context.cpu(), s.DType.Int32).dtype() == s.DType.Int32
    assert values(2**x - (x > 2) * -x) == [2, 4, 11, 20] and values(NDArray.maximum(3, x)) == [3, 3, 3, 4]
    assert values(NDArray.clip(x, 2, 3)) == values(NDArray.api.clip(x, 2, a_max=3)) == [2, 2, 3, 3]
    assert values(NDArray.slice({"begin": Shape(1), "end": Shape(2)})(x)) == values(x.slice((1, 2))) == [3, 4]
    assert values(NDArray.api.split(x, 2)[1]) == [2, 4] and values(x.T()) == [1, 3, 2, 4]
    assert NDArray.concatenate([x, x], 1).shape() == (2, 4) and NDArray.concatenate(x, x).shape() == (4, 2)
    x.at(0).set([7, 8])
    NDArray.api.negative(x, out=x)
    assert values(NDArray.deserialize(x.serialize())) == values(x.toSparse().toDense()) == [-7, -8, -3, -4]
    assert values(NDArray.random.normal(mu=5, sigma=1e-9, shape=Shape(2))) == [5, 5]
    assert values(NDArray.random.uniform(x, x)) == values(x)
    kept = s.SparseNDArray.retain(s.SparseNDArray.rowSparseArray(x, [0, 2], Shape(3, 2), Context.cpu()), [2])
    assert values(kept) == [0, 0, 0, 0, -3, -4] and values(kept.getIndices()) == [2]
    assert values(s.SparseNDArray.csrMatrix([5], [1], [0, 1], Shape(1, 2), Context.cpu())) == [0, 5]


def test_a_wrong_keyword_is_refused():
    with pytest.raises(TypeError, match="relu takes.*not slope"):
        NDArray.api.relu(NDArray.ones(1), slope=0.1)


def test_symbols():
    a = Symbol.Variable("a", lrMult=2)
    net = Symbol.loadJson((Symbol.max(1 - a, 0) + Symbol.max("top")(a)({"keepdims": True})).clone().toJson())
    assert net.inferShape(Shape(1)) == net.inferShape([s.DataDesc("a", Shape(1))]) == ([(1,)], [(1,)], [])
    assert net.inferType({"a": s.DType.Float64})[1] == [s.DType.Float64] and a.attr("__lr_mult__") == "2"
    executor, monitor = (
        net(None, {"a": a * 2}).bind(Context.cpu(), [NDArray.ones(1)]),
        s.Monitor(1, lambda x: -x),
    )
    monitor.install(executor)
    monitor.tic()
    executor.forward()
    assert values(executor.outputs[0]) == [2] and (1, "a", "-1.0") in monitor.toc()
    assert s.NameManager().withScope(lambda: Symbol.api.relu(a).listOutputs()) == ["relu0_output"]
    assert s.NameManager.current().get(None, "unheard") == "unheard0"


def nag(w, g, m, t):
    m[0] = 0.9 * m[0] + g + 0.1 * w
    return -0.2 * 0.5 ** max((t - 2) // 3, 0) * (g + 0.1 * w + 0.9 * m[0])


def sgd(w, g, m, t):
    m[0] = 0.9 * m[0] - 0.01 * (np.clip(g, -0.3, 0.3) + 1e-4 * w)
    return m[0]


def rmsprop(w, g, m, t):
    m[0], m[1] = m[0] + 0.05 * (g * g - m[0]), m[1] + 0.05 * (g - m[1])
    m[2] = 0.9 * m[2] - 0.002 * (g / (m[0] - m[1] ** 2 + 1e-4) ** 0.5 + 0.1 * w)
    return m[2]


def adam(w, g, m, t):
    keep = 0.9 * 0.5 ** (t - 1)
    m[0], m[1] = g + keep * (m[0] - g), m[1] + 0.001 * (g * g - m[1])
    return -0.002 * (1 - 0.999**t) ** 0.5 / (1 - 0.9**t) * m[0] / m[1] ** 0.5 - 0.0002 * w


def adagrad(w, g, m, t):
    m[0] += 4 * g * g  # the optimizer's own factor, and not that of setRescaleGrad
    return -0.05 * (2 * g / m[0] ** 0.5 + 0.1 * w)


def adadelta(w, g, m, t):
    m[0] += 0.95 * (g * g - m[0])
    step = g * ((m[1] + 0.01) / (m[0] + 0.01)) ** 0.5
    m[1] += 0.95 * (step * step - m[1])
    return -step - 0.1 * w


def dcasgd(w, g, m, t):
    m[0] = -0.1 * (g + 0.04 * g * g * m[0])  # the last step is how far the weight has moved
    return m[0]


RULES = {
    nag: lambda: s.NAG(0.2, 0.9, 0.1, lrScheduler=s.FactorScheduler(3, 0.5)),
    sgd: lambda: s.SGD(momentum=0.9, clipGradient=0.3),
    rmsprop: lambda: s.RMSProp(wd=0.1),
    adam: lambda: s.Adam(decayFactor=0.5, wd=0.1),
    adagrad: lambda: s.AdaGrad(wd=0.1),
    adadelta: lambda: s.AdaDelta(epsilon=0.01, wd=0.1),
    dcasgd: lambda: s.DCASGD(0.1),
}


@pytest.mark.parametrize("rule", RULES)
def test_an_optimizers_rule(rule):
    optimizer, want, memory = RULES[rule](), np.linspace(-2, 2, 6), np.zeros((3, 6))
    weight = NDArray.array(want.tolist(), Shape(6))
    optimizer.setRescaleGrad(0.5)
    state = optimizer.deserializeState(optimizer.serializeState(optimizer.createState(0, weight)))
    for t in range(1, 11):
        optimizer.update(0, weight, weight + 3, state)
        want = want + rule(want, (want + 3) / 2, memory, t)
    np.testing.assert_allclose(weight.toArray(), want, atol=2e-5)


def test_sgld_adds_noise_whose_variance_is_the_rate():
    s.Random.seed(0)
    s.SGLD(0.04).update(0, weight := NDArray.zeros(4000), NDArray.ones(4000) * 50, None)
    assert (weight.toArray().mean(), weight.toArray().std()) == pytest.approx((-1, 0.2), abs=0.02)


def ready(initializer, optimizer=None):
    net = Symbol.api.FullyConnected(Symbol.Variable("data"), num_hidden=1, name="fc")
    module = s.Module(Symbol.api.MakeLoss(net), labelNames=None)
    module.bind({"data": Shape(4, 1)})
    module.initParams(initializer)
    module.initOptimizer(optimizer=optimizer)
    return module


def step(module):
    module.forwardBackward(s.DataBatch([NDArray.ones(4, 1)]))
    module.update()
    return [array.toScalar() for array in module.getParams()[0].values()]


class Ones(s.Uniform):
    def initWeight(self, name, arr):
        super().initGamma(name, arr)

    def initBias(self, name, arr):
        arr.set(arr.size())


@pytest.mark.parametrize(("momentum", "bias"), [(0, 0.85), (0.9, 0.9)])
def test_a_module_divides_by_the_batch_and_decays_as_scala_does(momentum, bias):
    assert step(ready(Ones(), s.SGD(0.1, momentum, wd=0.5))) == pytest.approx([0.85, bias])


def test_subclasses_receive_scalas_arrays(tmp_path):
    class Named(s.Initializer):
        def apply(self, name, arr):
            arr.set(len(name))

    class Counting(s.Optimizer):
        def createState(self, index, weight):
            return [0]

        def update(self, index, weight, grad, state):
            state[0] += 1
            weight.set(grad * self.rescaleGrad * state[0])

    assert step(ready(s.Mixed(["bias", ".*"], [Named(), Ones()]), s.SGD(0))) == [1, 7]
    Named()(mx.init.InitDesc("abc"), array := mx.nd.zeros(1))
    assert array.asscalar() == 3
    first, second = ready(Ones(), Counting()), ready(Ones(), Counting())
    assert step(first) == [1, 1]
    first.saveOptimizerStates(tmp_path / "a.states")
    second.loadOptimizerStates(tmp_path / "a.states")
    assert step(second) == step(first) == [2, 2]
    assert s.Xavier().explain(first)["fc_weight"].scale == 3**0.5
    assert list(s.Xavier().explain(s.SequentialModule().add(first))) == ["fc_weight", "fc_bias"]


@pytest.mark.parametrize(
    ("metric", "want"),
    [(s.Accuracy(), 0.75), (s.F1(), 5 / 6), (s.Perplexity(), (2.5 + 1.25) / 2), (s.TopKAccuracy(2), 1)],
)
def test_metrics(metric, want):
    for labels in ([1, 0], [1, 1]):
        metric.update([NDArray.toNDArray(labels)], [NDArray.toNDArray([[0.2, 0.8]] * 2)])
    assert metric.get()[1] == [pytest.approx(want)]


def test_a_kvstore_with_an_own_updater():
    class Adding(s.MXKVStoreUpdater):
        def update(self, key, recv, local):
            local += recv * (key + 1)

    store, out = s.KVStore.create(), NDArray.empty(1)
    store.init(["a", "b"], [NDArray.ones(1), NDArray.ones(1)])
    store.setUpdater(Adding())
    store.push("b", [NDArray.ones(1)] * 3)
    store.pull("b", out)
    store.barrier()
    assert out.toScalar() == 7


def test_a_scope_disposes_of_what_was_added():
    with s.ResourceScope.using() as scope:
        scope.add(array := NDArray.ones(1))
    assert array.isDisposed() and values(s.ResourceScope.using()(lambda: NDArray.ones(1))) == [1]


def test_what_is_left_out_is_named(tmp_path):
    for part, name in (s.Rtc, "Rtc"), (s.spark.MXNet, "Spark"), (s.KVStoreServer.start, "parameter server"):
        with pytest.raises(NotImplementedError, match=name):
            part()
    (tmp_path / "jvm.states").write_bytes(b"\xac\xed\x00\x05\x77\x04\0\0\0\0")
    with pytest.raises(mx.MXNetError, match="jvm.states.*Java's serialization"):
        ready(Ones()).loadOptimizerStates(tmp_path / "jvm.states")
