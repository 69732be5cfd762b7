"""A Java array gives what the `mx.nd` array in it gives, wherever that is taken."""

import collections
import copy
import pickle
import random
from types import SimpleNamespace

import numpy as np
import pytest

import mxparams as mx
from mxparams import gluon, nd
from mxparams._frontend.wrapper import Wrapper, unwrap
from mxparams.javaapi import NDArray

Batch = collections.namedtuple("Batch", "data label")


class Bare(Wrapper):
    """Another language's array, with nothing but what the base gives."""

    def __init__(self, array):
        self._nd = array


class Double(mx.autograd.Function):
    def forward(self, x):
        return x.reshape(x.shape) * 2

    def backward(self, grad):
        return grad * 2


class Makers:
    """Makes each argument of a case in one class, and remembers it, since a case may write to it."""

    def __init__(self, kind):
        self.kind, self.made, self.rng = kind, [], np.random.RandomState(0)

    def of(self, values, dtype="float32"):
        self.made.append(nd.array(values, dtype=dtype))
        return self.kind(self.made[-1])

    def __call__(self, *shape, dtype="float32"):
        return self.of(self.rng.uniform(0.1, 1, shape or (4, 3)), dtype)

    def labels(self):
        return self.of([0, 1, 1, 0])

    def picture(self, dtype="uint8"):
        return self.of(self.rng.randint(0, 256, (12, 10, 3)), dtype)

    def weights(self):
        return {"fc_weight": self(2, 3), "fc_bias": self(2)}


def network():
    return mx.sym.SoftmaxOutput(
        mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2, name="fc"), name="softmax"
    )


def assigned(a):
    target = nd.zeros((4, 3))
    target[:] = a()
    target[a.of([1, 2])] = a(2, 3)
    target += a()
    return target


def saved(a):
    nd.save("one", a())
    nd.save("named", {"x": a(dtype="float64")})
    mx.model.save_checkpoint("net", 0, network(), a.weights(), {})
    return nd.load("one"), nd.load("named"), mx.model.load_checkpoint("net", 0)[1]


def bound(a):
    arguments = {"data": a(), "softmax_label": a.labels(), **a.weights()}
    executor = network().bind(mx.cpu(), arguments, a.weights(), {"fc_weight": "write"})
    executor.copy_params_from(a.weights())
    executor.forward(True, data=a())
    executor.backward(a(4, 2))
    return executor.outputs, network().eval(**arguments)


def module(a, batch=mx.io.DataBatch):
    model, metric = mx.mod.Module(network()), mx.metric.CrossEntropy()
    model.bind([("data", (4, 3))], [("softmax_label", (4,))])
    model.init_params(arg_params=a.weights())
    model.set_params(a.weights(), {})
    model.init_optimizer()
    model.forward(batch([a()], [a.labels()]))
    model.backward([a(4, 2)])
    model.forward_backward(batch([a()], [a.labels()]))
    model.update()
    model.update_metric(metric, [a.labels()])
    return model.get_params(), metric.get()[1], model.predict(a())


def fitted(a):
    model = mx.mod.Module(network())
    model.fit(mx.io.NDArrayIter(a(), a.labels(), 2), num_epoch=2, arg_params=a.weights())
    return model.get_params()


def feed_forward(a):
    model = mx.model.FeedForward(network(), num_epoch=1, arg_params=a.weights())
    model.fit(a(), a.labels())
    return model.predict(a())


def block(a, hybrid=False):
    net = gluon.nn.Dense(2)
    net.initialize()
    net.hybridize(hybrid)
    net.weight.set_data(a(2, 3))
    with mx.autograd.record():
        loss = gluon.loss.SoftmaxCrossEntropyLoss()(net(a()), a.labels())
    loss.backward(a(4))
    net.bias.set_data(a(2))
    return net.weight.grad(), net(a())


def recurrent(a):
    layer, cell = gluon.rnn.LSTM(2), gluon.rnn.GRUCell(2)
    layer.initialize()
    cell.initialize()
    return (
        layer(a(5, 4, 3), [a(1, 4, 2), a(1, 4, 2)]),
        cell(a(), [a(4, 2)]),
        cell.unroll(2, a(4, 2, 3), layout="NTC", begin_state=[a(4, 2)]),
    )


def constant(a):
    value = gluon.Constant("value", a(dtype="float64"))
    value.initialize()
    return value.data()


def differentiated(a):
    x, head = a(), a()
    mx.autograd.mark_variables(x, a())
    with mx.autograd.record():
        y = a.kind(nd.square(x) + Double()(x))
    found = mx.autograd.grad(y, [x], head, retain_graph=True)
    mx.autograd.backward(y, head)
    return found


def stored(a):
    store = mx.kv.create()
    store.init("w", a())
    store.push("w", [a(), a()])
    store.pull("w", out=a())
    store.pushpull("w", a(), out=a())
    store.broadcast("v", a(), out=a())


def optimized(a, name):
    optimizer, weight = mx.optimizer.create(name), a()
    optimizer.update(0, weight, a(), optimizer.create_state(0, weight))
    mx.optimizer.get_updater(optimizer)(1, a(), a())


def measured(a, name):
    metric, shape = mx.metric.create(name), (4,) if name in ("mae", "rmse", "pearsonr") else (4, 2)
    metric.update([a.labels()], [a(*shape)])
    metric.update_dict({"label": a.labels()}, {"output": a(*shape)})
    return metric.get()[1]


CASES = {
    "operators": lambda a: (nd.relu(a()), nd.dot(a(), a(), transpose_b=True), nd.concat(a(), a(), dim=0)),
    "out": lambda a: (nd.relu(a(), out=a()), nd.random.uniform(out=a()), nd.ones((4, 3)).copyto(a())),
    "arithmetic": lambda a: (nd.ones(3) - a(), nd.ones(3) > a(), nd.maximum(a(), 0.5), nd.power(a(), a())),
    "functions": lambda a: (nd.histogram(a()), nd.split_v2(a(), 2), nd.random.normal(a(), a())),
    "creation": lambda a: (nd.array(a(dtype="float64")), nd.concatenate([a(), a()]), nd.moveaxis(a(), 0, 1)),
    "full": lambda a: (nd.full((4, 3), 2, out=a()), nd.onehot_encode(a.labels(), a())),
    "like": lambda a: (nd.ones((1, 3)).broadcast_like(a()), nd.ones(12).reshape_like(a())),
    "sparse": lambda a: (nd.sparse.csr_matrix(a()), nd.ones((4, 3)).tostype("row_sparse") * a()),
    "control flow": lambda a: nd.contrib.foreach(lambda x, s: (x + s, s), a(), a(3)),
    "contrib": lambda a: (nd.contrib.isnan(a()), nd.contrib.isinf(a()), nd.contrib.isfinite(a())),
    "cached": lambda a: nd.CachedOp(mx.sym.var("x") * 2)(a()),
    "indexing": lambda a: nd.arange(5)[a.labels()],
    "dlpack": lambda a: (
        np.from_dlpack(a()),
        nd.from_dlpack(a()),
        nd.from_dlpack(nd.to_dlpack_for_read(a())),
    ),
    "own batch": lambda a: module(a, Batch),
    "batch object": lambda a: module(a, lambda data, label: SimpleNamespace(data=data, label=label)),
    "hybridized": lambda a: block(a, True),
    "split": lambda a: (gluon.utils.split_and_load(a(), [mx.cpu()]), gluon.utils.split_data(a(), 2)),
    "clip": lambda a: gluon.utils.clip_global_norm([a(), a()], 1),
    "loader": lambda a: list(gluon.data.DataLoader(gluon.data.ArrayDataset(a(), a.labels()), 2)),
    "examples": lambda a: list(gluon.data.DataLoader([(a(), 1), (a(), 2)], 2)),
    "iterator": lambda a: [batch.data for batch in mx.io.NDArrayIter({"x": a(dtype="float64")}, None, 2)],
    "initializers": lambda a: (mx.init.Xavier()("a_weight", a()), mx.Uniform().apply("a_weight", a())),
    "given values": lambda a: (mx.init.Constant(a())("a_weight", a()), mx.init.Load({"b": a()})("b", a())),
    "rmsprop": lambda a: mx.GpuRmsprop(mx.RmspropParams()).step(a(), a()),
    "resize": lambda a: (mx.image.imresize(a.picture(), 4, 5), mx.image.resize_short(a.picture(), 5)),
    "crop": lambda a: (
        mx.image.center_crop(a.picture(), (4, 4)),
        mx.image.fixed_crop(a.picture(), 1, 1, 4, 4),
    ),
    "colour": lambda a: mx.image.color_normalize(a.picture("float32"), a(3), a(3)),
    "augmenters": lambda a: [
        step(a.picture("float32"))
        for step in mx.image.CreateAugmenter((3, 6, 6), 8, True, True, True, True, True, 0.1, hue=0.1)
    ],
    "transforms": lambda a: gluon.data.vision.transforms.Resize(4)(a.picture()),
}
for case in (
    assigned,
    saved,
    bound,
    module,
    fitted,
    feed_forward,
    block,
    recurrent,
    constant,
    differentiated,
    stored,
):
    CASES[case.__name__] = case
for name in mx.optimizer.Optimizer.opt_registry:
    CASES[f"optimizer {name}"] = lambda a, name=name: optimized(a, name)
for name in ("acc", "f1", "mcc", "ce", "mae", "rmse", "pearsonr", "pcc", "loss", "nll_loss"):
    CASES[f"metric {name}"] = lambda a, name=name: measured(a, name)


def described(result):
    """Nested results as plain values that also tell dtype and storage."""
    result = unwrap(result)
    if isinstance(result, nd.NDArray):
        return result.asnumpy(), result.dtype, result.stype
    if isinstance(result, dict):
        return {name: described(item) for name, item in result.items()}
    return list(map(described, result)) if isinstance(result, list | tuple) else result


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("name", CASES)
def test_a_wrapper_does_what_its_array_does(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = []
    for kind in (lambda array: array, NDArray, Bare):
        for seed in (mx.random.seed, np.random.seed, random.seed):
            seed(1)
        makers = Makers(kind)
        results.append(described([CASES[name](makers), makers.made]))
    np.testing.assert_equal(results[1:], [results[0]] * 2)


def test_a_java_array_is_indexed_and_combined_in_its_own_class():
    x = NDArray([1, 2, 3, 4], (2, 2))
    x[0] = NDArray([5, 6], (2,))
    assert [row.toArray().tolist() for row in x] == [[5, 6], [3, 4]]
    assert (-x[1] + nd.ones(2)).toArray().tolist() == [-2, -3]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_clone_has_memory_of_its_own(clone):
    x = NDArray([1, 2], (2,))
    assert (clone(x).addInplace(1).toArray().tolist(), x.toArray().tolist()) == ([2, 3], [1, 2])


def test_a_disposed_array_says_so():
    x = NDArray([1, 2], (2,))
    x.dispose()
    for use in (nd.relu, nd.array, lambda x: mx.execute(mx.MakeLossParam(x))):
        with pytest.raises(mx.MXNetError, match="dispose"):
            use(x)


def test_a_users_own_metric_gets_what_its_caller_gave():
    class Own(mx.metric.EvalMetric):
        def update(self, labels, preds):
            return labels[0].shape()

    assert Own("own").update([NDArray([1, 2], (2,))], []) == (2,)
