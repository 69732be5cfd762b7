"""Arrays find their inputs by name, and no weight is quietly left at 0."""

from collections import namedtuple

import numpy as np
import pytest

import mxparams as mx
from mxparams import nd, sym

pytestmark = pytest.mark.filterwarnings("ignore:FeedForward", "ignore:label_shapes")

TOP, BOTTOM = np.full((4, 1), 6, "f4"), np.full((4, 1), 2, "f4")
DESCS = [("top", (2, 1)), ("bottom", (2, 1))]


class Quotient(mx.mod.PythonModule):
    def _compute_output_shapes(self):
        return [("out", (2, 1))]

    def forward(self, data_batch, is_train=None):
        self.outputs = [data_batch.data[0] / data_batch.data[1]]

    def get_outputs(self):
        return self.outputs


def quotient(kind="Module"):
    graph, names = sym.var("top") / sym.var("bottom"), ["top", "bottom"]
    module = mx.mod.Module(graph, names, None)
    if kind == "Bucketing":
        module = mx.mod.BucketingModule(lambda key: (graph, names, None), 1)
    elif kind == "Python":
        module = Quotient(names, None, ["out"])
    elif kind == "Sequential":
        last = mx.mod.Module(sym.var("data") * 1, label_names=None)
        module = mx.mod.SequentialModule().add(module).add(last, auto_wiring=True)
    module.bind(DESCS, for_training=False)
    module.init_params()
    return module


def arrays(batch_size=2, **others):
    return mx.io.NDArrayIter({"top": TOP, "bottom": BOTTOM, **others}, batch_size=batch_size)


def output(module, batch):
    module.forward(batch)
    return set(module.get_outputs()[0].asnumpy().flat)


@pytest.mark.parametrize("kind", ["Module", "Sequential", "Python"])
@pytest.mark.parametrize(
    "data",
    [arrays, lambda: arrays(4), lambda: arrays(aside=TOP * 9), lambda: mx.io.PrefetchingIter(arrays())],
)
def test_dict_inputs_are_matched_by_name(kind, data):
    assert set(quotient(kind).predict(data()).asnumpy().flat) == output(quotient(kind), data().next()) == {3}


def test_a_batch_that_describes_itself_is_matched_by_name():
    batch = mx.io.DataBatch([nd.array(BOTTOM), nd.array(TOP)], bucket_key=1)
    batch.provide_data = [("bottom", (4, 1)), ("top", (4, 1))]
    assert output(quotient("Bucketing"), batch) == {3}


def test_plain_batches_take_their_iterators_names():
    class Own:
        provide_data = DESCS[::-1]

        def reset(self):
            pass

        def __iter__(self):
            yield namedtuple("Batch", "data")([nd.array(BOTTOM), nd.array(TOP)])

    assert set(quotient().predict(Own()).asnumpy().flat) == {3}


def test_other_names_and_batches_reordered_by_hand_go_by_position():
    assert set(quotient().predict(mx.io.NDArrayIter([TOP, BOTTOM], batch_size=4)).asnumpy().flat) == {3}
    batch = arrays().next()
    batch.data.reverse()
    assert output(quotient(), batch) == {3}


@pytest.mark.parametrize("bound_first", [True, False])
def test_labels_meet_their_own_losses_and_outputs(bound_first):
    x = sym.var("data")
    heads = [sym.LinearRegressionOutput(x * k, sym.var(name)) for k, name in ((3, "top"), (1, "bottom"))]
    module = mx.mod.Module(sym.Group(heads), label_names=["top", "bottom"])
    data = mx.io.NDArrayIter(BOTTOM, {"top": TOP, "bottom": BOTTOM}, batch_size=2)
    module.bind(data.provide_data, DESCS if bound_first else data.provide_label, inputs_need_grad=True)
    module.init_params()
    assert module.score(data, "mae") == [("mae", 0)]
    data.reset()
    module.forward_backward(data.next())
    assert not module.get_input_grads()[0].asnumpy().any()


def layers():
    hidden = sym.BatchNorm(
        sym.FullyConnected(sym.var("data") + sym.var("h0"), num_hidden=2, name="fc"), name="bn"
    )
    hidden = sym.FullyConnected(hidden, sym.var("w", shape=(2, 2)) * 2, num_hidden=2, no_bias=True)
    hidden = sym.broadcast_mul(hidden, sym.var("scale_weight", shape=(1, 2)))
    return sym.Group([hidden, sym.MakeLoss(hidden * sym.var("box_weight"))])


def loaded(tmp_path, lacking):
    """A bound module from a checkpoint that has no state, no weights of a loss and no fixed gamma either."""
    shapes = {"fc_weight": (2, 1), "fc_bias": 2, "bn_beta": 2, "w": (2, 2), "scale_weight": (1, 2)}
    stats = {"bn_moving_mean": 2, "bn_moving_var": 2}
    params = ({k: nd.ones(shape) for k, shape in part.items() if k != lacking} for part in (shapes, stats))
    mx.model.save_checkpoint(tmp_path / "net", 0, layers(), *params)
    module = mx.mod.Module.load(tmp_path / "net", 0, label_names=None)
    module.bind([("data", (4, 1))], for_training=False)
    return module


@pytest.mark.parametrize("name", ["fc_weight", "fc_bias", "bn_moving_var", "w", "scale_weight"])
def test_a_weight_that_a_checkpoint_lacks_is_named(name, tmp_path):
    module = loaded(tmp_path, name)
    module.set_params({}, {}, allow_missing=True)
    module.bind([("data", (4, 1))], for_training=False, force_rebind=True)
    for model in (module, module, mx.model.FeedForward.load(tmp_path / "net", 0)):
        with pytest.raises(mx.MXNetError, match=rf"no values for \['{name}'\]"):
            model.predict(TOP)


def test_a_bucket_is_checked_too():
    def graph(key):
        return sym.FullyConnected(sym.var("data"), num_hidden=1, name="fc"), ["data"], None

    module = mx.mod.BucketingModule.load_dict({}, graph, 1, {"fc_bias": nd.ones(1)}, {})
    module.bind([("data", (4, 1))])
    with pytest.raises(mx.MXNetError, match="fc_weight"):
        module.forward(mx.io.DataBatch([nd.array(TOP)], bucket_key=2, provide_data=[("data", (4, 1))]))


@pytest.mark.parametrize(
    "give",
    [
        lambda module: module.set_params({"fc_weight": nd.ones((2, 1))}, {}, allow_missing=True),
        lambda module: module.set_params(
            module._arg_params | {"fc_weight": nd.ones((2, 1))}, module._aux_params
        ),
        lambda module: module.init_params(mx.init.One(), *module.get_params(), True, force_init=True),
        lambda module: module._exec_group.execs[0].copy_params_from({"fc_weight": nd.ones((2, 1))}),
    ],
)
def test_a_weight_may_come_later(give, tmp_path):
    module = loaded(tmp_path, "fc_weight")
    give(module)
    np.testing.assert_allclose(module.predict(TOP).asnumpy(), 4 * (6 / np.sqrt(1.001) + 1), rtol=1e-5)
