"""tests/frontend has MXNet's outputs and eager gradients. Its gradients in a graph can be garbage."""

import pytest
from numpy.testing import assert_allclose

import mxparams as mx
from tests.frontend.scenarios import with_control_flow

SHAPES = {"x": (3, 2), "state": (1, 2), "weight": (2, 2)}


@pytest.fixture
def graph():
    return mx.sym.Group(with_control_flow(mx.sym, *map(mx.sym.var, SHAPES)))


def test_a_graph_has_the_eager_gradients_on_either_branch(graph, ctx):
    executor = graph.simple_bind(ctx, **SHAPES)
    for sign in (1, -1):
        inputs = {name: sign * mx.nd.random.uniform(shape=shape, ctx=ctx) for name, shape in SHAPES.items()}
        executor.backward([output.ones_like() for output in executor.forward(True, **inputs)])
        for array in inputs.values():
            array.attach_grad()
        with mx.autograd.record(), ctx:
            mx.autograd.backward(with_control_flow(mx.nd, *inputs.values()))
        for name, array in inputs.items():
            assert_allclose(executor.grad_dict[name].asnumpy(), array.grad.asnumpy(), 1e-5, 1e-6)


def test_a_branch_not_taken_gives_zero_and_weights_are_inferred_inside():
    x, flag = mx.sym.var("x"), mx.sym.var("flag")
    graph = mx.sym.contrib.cond(flag, lambda: mx.sym.FullyConnected(x, num_hidden=2, name="fc"), lambda: x)
    executor = graph.simple_bind(mx.cpu(), x=(1, 2), flag=(1,))
    for taken in (1, 0):
        executor.forward(True, flag=mx.nd.array([taken]))
        executor.backward(mx.nd.ones((1, 2)))
        assert executor.grad_dict["fc_bias"].asnumpy().tolist() == [taken] * 2


def test_a_loop_that_never_runs_gives_zeros():
    steps, last = mx.sym.contrib.while_loop(lambda v: v < 0, lambda v: (v * 2, v + 1), mx.sym.var("v"), 2)
    outputs = mx.sym.Group([steps, last]).eval(v=mx.nd.array([5]))
    assert [output.asnumpy().tolist() for output in outputs] == [[[0], [0]], [5]]


def test_a_damaged_description_is_refused(graph):
    with pytest.raises(mx.MXNetError, match="options of _foreach do not describe its subgraphs"):
        mx.sym.load_json(graph.tojson().replace('"in_data_locs": "[', '"in_data_locs": "[7, '))
