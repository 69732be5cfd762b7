import copy
import pickle

import numpy as np
import pytest

import mxparams as mx
from mxparams import autograd, gluon, nd
from mxparams.gluon import nn

TWO = [mx.cpu(0), mx.cpu(1)]


def test_a_deferred_shape_is_settled_by_the_first_batch(ctx):
    layer = nn.Dense(2)
    with pytest.raises(mx.MXNetError, match="dense0_weight.*not been initialized"):
        layer(nd.ones((1, 3), ctx))
    layer.initialize(mx.init.One(), ctx)
    with pytest.raises(gluon.DeferredInitializationError, match=r"dense0_weight.*\(2, 0\)"):
        layer.weight.data()
    assert layer(nd.ones((1, 3), ctx)).asnumpy().tolist() == [[3, 3]]
    assert layer.weight.data().context == ctx


def test_a_batch_that_does_not_fit_leaves_the_shape_open():
    layer = nn.Conv2D(1, 3)
    layer.initialize()
    with pytest.raises(ValueError, match="conv0.*conv0_weight"):
        layer(nd.ones((1, 2)))
    assert layer(nd.ones((1, 2, 3, 3))).shape == (1, 1, 1, 1)


def test_data_set_while_waiting_replaces_the_initializer():
    layer = nn.Dense(1, use_bias=False)
    layer.initialize()
    layer.weight.set_data(np.array([[2.0, 3.0]]))
    assert layer(nd.ones((1, 2))).asscalar() == 5
    with pytest.raises(AssertionError, match=r"\(1, 2\).*\(2, 2\)"):
        layer.weight.set_data(nd.ones((2, 2)))


def test_mixed_initializers_choose_by_name():
    net = nn.HybridSequential()
    net.add(nn.Dense(1, in_units=1, prefix="a_"), nn.Dense(1, in_units=1, prefix="b_"))
    net.initialize(mx.init.Mixed(["a_.*", ".*"], [mx.init.Constant(2), mx.init.Constant(5)]))
    assert net(nd.ones((1, 1))).asscalar() == 10


def test_contexts_casts_and_gradient_requests():
    param = gluon.Parameter("w", shape=2, grad_req="add")
    param.initialize("ones", TWO)
    with pytest.raises(RuntimeError, match=r"cpu\(2\)"):
        param.data(mx.cpu(2))
    param.cast("float64")
    param.reset_ctx(mx.cpu(2))
    for _ in range(2):
        with autograd.record():
            (param.data() * 3).backward()
    assert (param.grad().dtype, param.grad().asnumpy().tolist()) == (np.float64, [6, 6])
    param.zero_grad()
    assert not param.grad().asnumpy().any()
    param.grad_req = "null"
    with pytest.raises(RuntimeError, match="no gradient"):
        param.grad()


def test_sharing_merges_shapes_and_refuses_conflicts():
    params = gluon.ParameterDict("net_")
    first = params.get("w", shape=(2, 0))
    assert gluon.ParameterDict("net_", params).get("w", shape=(0, 3)) is first
    assert first.shape == (2, 3)
    for conflict in (dict(shape=(2, 4)), dict(dtype="float16"), dict(lr_mult=2)):
        with pytest.raises(mx.MXNetError, match="net_w"):
            params.get("w", **conflict)


class Shifted(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        self.shift, self.dense = self.params.get_constant("shift", [[1, 2]]), nn.Dense(2)

    def hybrid_forward(self, F, x, shift):
        return F.broadcast_add(self.dense(x), shift)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda net: pickle.loads(pickle.dumps(net))])
def test_a_copy_of_a_network_trains_on_its_own(clone):
    net, x = Shifted(), nd.ones((1, 1))
    net.initialize("zeros")
    net.hybridize()
    net(x)
    twin = clone(net)
    with autograd.record():
        twin(x).backward()
    gluon.Trainer(twin.collect_params(), "sgd", {"learning_rate": 1}).step(1)
    assert twin(x).asnumpy().tolist() == [[-1, 0]]
    assert net(x).asnumpy().tolist() == [[1, 2]]


@pytest.mark.parametrize("size", [4, np.int64(4)])
def test_layers_share_parameters_whatever_integers_give_their_sizes(size):
    for layer, option in [(nn.Dense, "units"), (nn.BatchNorm, "in_channels"), (nn.PReLU, "in_channels")]:
        first = layer(**{option: size})
        second = layer(**{option: size}, params=first.params)
        assert list(second.params.values()) == list(first.params.values())
    assert gluon.Parameter("weight", shape=np.array([size, 3])).shape == (4, 3)
