"""What Winograd's transforms would spread over a tile stays in its windows, forward and backward."""

import numpy as np
import pytest

from mxparams.ops.primitives.convolution import conv, conv_grad_input, conv_grad_weight
from mxparams.ops.primitives.windows import WindowAxis
from tests.kernels.calls import expected_results, kernels_for, results

pytest.importorskip("numba")
each_form = pytest.mark.parametrize(
    ("kernel", "shape"),
    [((3, 3), (9, 32, 2, 2)), *((size, (2, 32, 14, 13)) for size in [(3, 3), (5, 5), (1, 7), (7, 1)])],
)


def assert_each_close(x, w, dy):
    """Every result to its own scale, with the same exact zeros and the same values not finite."""
    params = dict(window=tuple(WindowAxis(size, pad=size // 2) for size in w.shape[2:]), groups=1)
    for primitive, arrays, more in [
        (conv, (x, w), {}),
        (conv_grad_input, (dy, w), dict(shape=x.shape)),
        (conv_grad_weight, (dy, x), dict(shape=w.shape)),
    ]:
        arrays = [np.float32(array) for array in arrays]
        kernel = kernels_for(primitive, arrays, params | more)[0]
        assert "winograd" in kernel.function
        (found,) = results(kernel, arrays, params | more)
        (expected,) = expected_results(primitive, arrays, params | more)
        np.testing.assert_array_equal(found[expected == 0], 0, primitive.name)
        np.testing.assert_allclose(found, expected, rtol=1e-2, atol=2e-3, err_msg=primitive.name)


def drawn(kernel, shape):
    rng = np.random.default_rng(0)
    x, dy = rng.normal(size=shape).clip(0), rng.normal(size=shape) * (rng.random(shape) < 0.9)
    return x, rng.normal(size=(32, 32, *kernel)) / 17, dy


@each_form
@pytest.mark.parametrize("value", [np.nan, np.inf, 1e9, 0])
@pytest.mark.parametrize("where", ["x", "dy"])
def test_a_bad_value_stays_in_its_windows(kernel, shape, value, where):
    x, w, dy = drawn(kernel, shape)
    image = x if where == "x" else dy
    if value == 0:
        image[:, :, 1:11, :9] = 0
    else:
        image[1, 3, 0, 0] = image[0, 5, shape[2] * 2 // 3, shape[3] // 2] = value
    assert_each_close(x, w, dy)


@each_form
@pytest.mark.parametrize("design", ["box", "one shift", "pruned"])
def test_filters_with_zeros_keep_theirs(kernel, shape, design):
    x, w, dy = drawn(kernel, shape)
    x[:, ::2, :9, :9] = dy[:, ::2, :9, :9] = 0
    if design == "box":
        w = np.eye(32)[..., None, None] * np.ones(kernel)
    elif design == "one shift":
        w[20], w[:, 20] = 0, 0
        w[20, 20, 0, 0] = 1
    else:
        w[abs(w) < 0.15] = 0
    assert_each_close(x, w, dy)


@each_form
def test_sparse_activations_give_exact_zeros_among_the_weights_gradients(kernel, shape):
    x, w, dy = drawn(kernel, shape)
    rng = np.random.default_rng(1)
    assert_each_close(x * (rng.random(shape) < 0.05), w, dy * (rng.random(shape) < 0.05))
