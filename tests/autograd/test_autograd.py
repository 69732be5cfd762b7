import threading
import weakref

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mxparams as mx
from mxparams import autograd


def variable(values, ctx=None):
    array = mx.nd.array(values, ctx)
    array.attach_grad()
    return array


def test_third_derivative(ctx):
    x = variable([1, 2], ctx)
    with autograd.record():
        y = x**4
        for _ in range(2):
            [y] = autograd.grad(y, x, create_graph=True)
    y.backward()
    assert_allclose(x.grad.asnumpy(), [24, 48])


def test_a_missing_second_derivative_is_an_error_and_not_zero():
    x = variable([[1, 2]])
    with autograd.record():
        [slope] = autograd.grad(mx.nd.gammaln(x), x, create_graph=True)
    with pytest.raises(mx.MXNetError, match="gammaln has only a first derivative"):
        slope.backward()


def test_a_recording_keeps_only_the_arrays_that_gradients_need():
    x = variable(np.ones(4))
    with autograd.record():
        shifted = x + 1
        squared = (shifted + 1).square()
        result = squared.exp()
    unneeded, needed = weakref.ref(shifted._data), weakref.ref(result._data)
    del shifted
    assert unneeded() is None
    with autograd.record():
        total = result.sum()
    del result
    assert needed() is not None
    total.backward()
    assert needed() is None


def test_a_long_chain_needs_no_recursion():
    y = x = variable([1])
    with autograd.record():
        for _ in range(20_000):
            y = y + x
    y.backward()
    assert x.grad.asscalar() == 20_001


def test_each_thread_has_its_own_mode():
    seen = []
    with autograd.record():
        thread = threading.Thread(target=lambda: seen.append(autograd.is_recording()))
        thread.start()
        thread.join()
    assert seen == [False]


def test_writing_a_recorded_value_into_a_constant_passes_the_gradient():
    x, buffer = variable([1, 2]), mx.nd.zeros((2, 2))
    with autograd.record():
        buffer[1] = x * 3
    buffer.backward(mx.nd.array([[1, 1], [10, 20]]))
    assert_allclose(x.grad.asnumpy(), [30, 60])


def test_a_recording_becomes_a_symbol():
    x = variable([0, 1])
    with autograd.record():
        y = (x * 2).exp()
    symbol = autograd.get_symbol(y)
    assert_allclose(symbol.bind(mx.cpu(), [x]).forward()[0].asnumpy(), np.exp([0, 2]), 1e-6)


def test_a_backward_through_a_freed_part_is_refused():
    x = variable([1, 2])
    with autograd.record():
        shared = x + 1
        first, second = shared * 2, shared * 3 + x
    first.backward()
    with pytest.raises(mx.MXNetError, match="retain_graph=True"):
        second.backward()
    with autograd.record():
        later = shared * x  # in a new recording it is a constant, as a recurrent state must be
    later.backward()
    assert_allclose(x.grad.asnumpy(), [2, 3])


def test_a_constant_that_a_gradient_needs_cannot_be_overwritten_while_recording():
    x, mask = variable([1, 2]), mx.nd.ones(2)
    for _ in range(2):
        with autograd.record():
            mask[1] = 5
            y = x * mask
            with pytest.raises(mx.MXNetError, match="in place while recording"):
                mask[0] = 0
        y.backward()
    assert_allclose(x.grad.asnumpy(), [1, 5])
    with pytest.raises(mx.MXNetError, match="was not recorded"):
        mask.backward()


def test_grad_keeps_a_sparse_gradient_sparse(ctx):
    weight = variable(np.ones((4, 1)), ctx)
    with autograd.record():
        rows = mx.nd.Embedding(mx.nd.array([3, 1, 3], ctx), weight, 4, 1, sparse_grad=True)
    [gradient] = autograd.grad(rows, [weight])
    assert gradient.stype == "row_sparse" and gradient.asnumpy().ravel().tolist() == [0, 1, 0, 2]


@pytest.mark.parametrize("shape", [(3,), (3, 1), (2, 1, 1, 3)])
def test_a_function_whose_gradient_does_not_fit_is_named(shape):
    class Doubling(autograd.Function):
        def forward(self, x):
            return 2 * x

        def backward(self, grad):
            return mx.nd.ones(shape)

    with autograd.record():
        doubled = Doubling()(variable(np.ones((1, 4))))
    with pytest.raises(mx.MXNetError, match=r"Doubling.backward must return NDArrays of shapes \[\(1, 4\)\]"):
        doubled.backward()


def test_too_few_requests_mark_no_variable():
    arrays = [mx.nd.ones(1), mx.nd.ones(1)]
    with pytest.raises(mx.MXNetError, match="1 grad_reqs for 2 variables"):
        autograd.mark_variables(arrays, [mx.nd.zeros(1), mx.nd.zeros(1)], ["write"])
    assert arrays[0].grad is None


@pytest.mark.parametrize("uses", [1, 2])
@pytest.mark.parametrize("grad_req", ["write", "add"])
def test_a_layer_may_compute_a_gradient_in_the_weights_own_array(ctx, uses, grad_req):
    data, weight = mx.nd.array([[1, 2]], ctx), mx.nd.ones((1, 2), ctx)
    weight.attach_grad(grad_req)
    weight.grad[:] = 10
    with autograd.record():
        total = mx.nd.add_n(*[mx.nd.FullyConnected(data, weight, None, 1, True) for _ in range(uses)])
    autograd.grad(total, weight, retain_graph=True)
    assert weight.grad.asnumpy().tolist() == [[10, 10]]
    total.backward()
    assert_allclose(weight.grad.asnumpy(), uses * data.asnumpy() + 10 * (grad_req == "add"))
