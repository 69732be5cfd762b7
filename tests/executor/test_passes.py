"""A replayed pass of a bound graph gives what a taped one does, bit for bit."""

import numpy as np
import pytest

import mxparams as mx

sym = mx.sym
LAYERS = [
    lambda x, y: x * y,
    lambda x, y: x + x,
    lambda x, y: sym.tanh(x),
    lambda x, y: sym.BlockGrad(x) - y,
    lambda x, y: sym.FullyConnected(x, y, num_hidden=4, no_bias=True),
    lambda x, y: sym.FullyConnected(x, num_hidden=4),
    lambda x, y: sym.tile(sym.split(x, 2)[1], (1, 2)),
    lambda x, y: sym.BatchNorm(sym.Dropout(x), fix_gamma=False),
    lambda x, y: sym.IdentityAttachKLSparseReg(sym.sigmoid(x)),
    lambda x, y: x + sym.ones((4, 4)),
    lambda x, y: sym.MakeLoss(x),
]


def results(seed, ctx, taped):
    rng = np.random.default_rng(seed)
    mx.random.seed(seed)
    values = [sym.var(name, shape=(4, 4)) for name in "abc"]
    for layer in rng.choice(LAYERS, 12):
        values.append(layer(*(values[index] for index in rng.integers(len(values), size=2))))
    graph = sym.Group([values[-1], *(values[index] for index in rng.integers(len(values), size=3))])
    requests = ["write", *rng.choice(["write", "add", "null"], len(graph.list_arguments()) - 1)]
    executor = graph.simple_bind(ctx, grad_req=requests)
    if taped:
        executor.set_monitor_callback(lambda name, array: None)

    for is_train in (True, False, True):
        for array in executor.arg_arrays:
            array[:] = rng.normal(size=array.shape)
        executor.forward(is_train)
        executor.backward([mx.nd.array(rng.normal(size=(4, 4)), ctx) for _ in executor.outputs])
    assert all(executor._replays.values())
    arrays = executor.outputs + executor.grad_arrays + executor.aux_arrays
    return [array.asnumpy() for array in arrays if array is not None]


@pytest.mark.parametrize("seed", range(25))
def test_random_graphs(seed, ctx):
    np.testing.assert_equal(results(seed, ctx, taped=False), results(seed, ctx, taped=True))


def test_an_error_in_a_replayed_pass_names_its_node():
    layer = sym.take(sym.var("data"), sym.var("rows"), mode="raise", name="chosen")
    executor = layer.simple_bind(mx.cpu(), data=(2, 2), rows=(1,))
    with pytest.raises(mx.MXNetError, match="^chosen: take: "):
        executor.forward(rows=mx.nd.array([5]))
