"""Kernels with far more taps than there are windows, which are worked through a window at a time."""

import numpy as np
import pytest

import mxparams as mx


@pytest.mark.parametrize("shape", [(2, 3, 10, 9), (1, 1, 8, 11)])
def test_the_first_maximum_of_each_window_gets_its_gradient(shape):
    rng = np.random.default_rng(0)
    values = rng.integers(0, 30, shape).astype("float32")
    x = mx.nd.array(values)
    x.attach_grad()
    with mx.autograd.record():
        y = mx.nd.Pooling(x, kernel=(9, 8), stride=(3, 2), pad=(2, 1))
    grad = rng.integers(1, 9, y.shape)
    y.backward(mx.nd.array(grad))

    padded = np.pad(values, ((0, 0), (0, 0), (2, 2), (1, 1)), constant_values=-1)
    expected = np.zeros_like(padded)
    for n, c, i, j in np.ndindex(y.shape):
        row, column = divmod(padded[n, c, 3 * i : 3 * i + 9, 2 * j : 2 * j + 8].argmax(), 8)
        expected[n, c, 3 * i + row, 2 * j + column] += grad[n, c, i, j]
    np.testing.assert_array_equal(x.grad.asnumpy(), expected[..., 2:-2, 1:-1])


def test_col2im_adds_each_column_at_its_window():
    columns = np.random.default_rng(0).integers(0, 9, (1, 30, 4))
    expected = np.zeros((7, 7))
    for index, (i, j) in enumerate(np.ndindex(2, 2)):
        expected[i : i + 6, 2 * j : 2 * j + 5] += columns[0, :, index].reshape(6, 5)
    found = mx.nd.col2im(mx.nd.array(columns), output_size=(7, 7), kernel=(6, 5), stride=(1, 2))
    np.testing.assert_array_equal(found.asnumpy()[0, 0], expected)
