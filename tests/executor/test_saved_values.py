"""What a graph keeps between its forward and backward passes."""

import tracemalloc

import numpy as np
import pytest

import mxparams as mx
from tests.ops import running, table

sym = mx.sym


def gradients(graph, arrays, hybridized, overwrite):
    """Those of all the inputs, which may be overwritten between the passes."""
    arrays = [mx.nd.array(array, dtype=array.dtype) for array in arrays]
    mx.random.seed(1)
    if hybridized:
        for array in arrays:
            array.attach_grad()
        grads = [array.grad for array in arrays]
        with mx.autograd.record():
            outputs = running.listed(mx.nd.CachedOp(graph)(*arrays))
    else:
        grads = [mx.nd.zeros_like(array) for array in arrays]
        executor = graph.bind(mx.cpu(), arrays, grads)
        outputs = executor.forward(is_train=True)
    for array in arrays if overwrite else ():
        array[...] = 1
    heads = running.head_gradients(mx, outputs)
    mx.autograd.backward(outputs, heads) if hybridized else executor.backward(heads)
    return [grad.asnumpy() for grad in grads]


def plain_cases(name):
    declaration = mx.ops.registry.lookup(name)
    for case in table.drawn(name, range(2)).values():
        if running.differentiated(case) and not (
            declaration.aux or case.settings.stypes or case.settings.np_shape
        ):
            yield case


@pytest.mark.parametrize("hybridized", [False, True])
def test_no_gradient_reads_a_view_of_an_overwritten_input(hybridized):
    """Every operator, as the one that makes the view and as the one that saves it."""
    checked = 0
    for name, row in table.rows().items():
        for case in plain_cases(name) if row.has_symbol else ():
            layer = running.symbol_of(mx, name, case)
            if not (op := layer._heads and layer._heads[0][0].op.implementation()) or not op.output_names:
                continue
            graphs = [layer(**{key: sym.identity(sym.var(key)) for key in layer.list_inputs()})]
            if not (any(op.saves_input) or "memo" in op.schema().backward_needs):
                graphs.append(sym.Group([sym.square(output) for output in layer]))
            for graph in graphs:
                found = [gradients(graph, case.inputs, hybridized, overwrite) for overwrite in (True, False)]
                np.testing.assert_equal(*found, err_msg=f"{name}: {case}")
                checked += 1
    assert checked > 500


@pytest.mark.parametrize("after", [lambda loss: loss.reshape((-1,)), lambda loss: sym.exp(loss).sum()])
def test_operators_after_a_loss_need_no_head_gradient(after):
    executor = after(sym.MakeLoss(sym.var("x") ** 3)).simple_bind(mx.cpu(), x=(1, 2))
    executor.forward(is_train=True, x=mx.nd.array([[1, 2]]))
    executor.backward()
    np.testing.assert_allclose(executor.grad_dict["x"].asnumpy(), [[3, 12]])


def test_a_weight_after_a_loss_needs_a_head_gradient():
    executor = (sym.MakeLoss(sym.var("x")) * sym.var("w")).simple_bind(mx.cpu(), x=(2,))
    with pytest.raises(mx.MXNetError, match="needs out_grads"):
        executor.backward()


def test_executors_that_share_hold_one_pass():
    graph = sym.MakeLoss(sym.tanh(sym.tile(sym.var("x"), (1, 1000))))
    first = graph.simple_bind(mx.cpu(), x=(100, 1))
    others = [graph.simple_bind(mx.cpu(), x=(rows, 1), shared_exec=first) for rows in range(80, 100)]
    tracemalloc.start()
    for executor in others:
        executor.forward(is_train=True)
        executor.backward()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 4 * 400_000  # one pass is two arrays of this size


def test_executors_that_share_keep_their_own_results():
    graph = sym.var("x") ** 2
    first = graph.simple_bind(mx.cpu(), x=(2,))
    second = graph.simple_bind(mx.cpu(), x=(1,), shared_exec=first)
    (held,) = first.forward(is_train=True, x=mx.nd.array([2, 3]))
    second.forward(x=mx.nd.array([5]))
    first.backward(mx.nd.ones(2))
    assert (first.grad_dict["x"].asnumpy().tolist(), second.outputs[0].asscalar()) == ([4, 6], 25)
    first.forward(x=mx.nd.array([1, 4]))
    assert held.asnumpy().tolist() == [1, 16]
