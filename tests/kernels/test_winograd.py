"""Winograd's convolution against the plain one, in double precision."""

import numpy as np
import pytest

import mxparams as mx
from mxparams.ops import registry
from mxparams.ops.kernels import jit
from mxparams.ops.kernels.cpu import winograd
from mxparams.ops.nn.convolution import Convolution


def assert_close(found, expected):
    np.testing.assert_allclose(
        found.reshape(expected.shape), expected, rtol=0, atol=1e-5 * abs(expected).max()
    )


@pytest.mark.parametrize("tile", winograd.POINTS)
@pytest.mark.parametrize("seed", range(8))
def test_values_and_gradients(tile, seed, monkeypatch):
    monkeypatch.setattr(winograd, "POINTS", {tile: winograd.POINTS[tile]})
    rng = np.random.default_rng(seed)
    batch, channels, filters, height, width = map(int, rng.integers([1, 1, 1, 3, 3], [5, 70, 70, 40, 40]))
    options = {"kernel": (3, 3), "pad": tuple(map(int, rng.integers(0, 3, 2))), "num_filter": filters}
    data, weight = (
        rng.normal(size=(batch, channels, height, width)),
        rng.normal(size=(filters, channels, 3, 3)),
    )
    if seed % 2:
        options["layout"], data, weight = "NHWC", np.moveaxis(data, 1, -1), np.moveaxis(weight, 1, -1)
    plain, fast, bias = (
        Convolution(**options),
        winograd.WinogradConvolution(**options),
        rng.normal(size=filters),
    )
    expected = plain.forward(np, data, weight, bias)
    assert_close(fast.forward(np, *map(np.float32, (data, weight, bias))), expected)

    arrays = rng.normal(size=expected.shape), data, weight
    found = fast.backward(np, *map(np.float32, arrays), [True] * 3)
    for pair in zip(found, plain.backward(np, *arrays, [True] * 3), strict=True):
        assert_close(*pair)


@pytest.mark.parametrize(
    ("shape", "options", "chosen"),
    [
        ((1, 64, 56, 56), {}, True),
        ((16, 64, 16, 16), {}, True),
        ((1, 3, 56, 56), {}, False),
        ((1, 64, 4, 4), {}, False),
        ((1, 64, 56, 56), {"stride": (2, 2)}, False),
        ((1, 64, 56, 56), {"dilate": (2, 2)}, False),
        ((1, 64, 56, 56), {"pad": (3, 3)}, False),
        ((1, 64, 56, 56), {"num_group": 2}, False),
    ],
)
def test_it_is_chosen_by_shape(shape, options, chosen):
    op = Convolution.configure({"kernel": (3, 3), "num_filter": 64, **options})
    assert (
        isinstance(registry.fastest(op, "cpu", [mx.nd.zeros(shape)._spec]), winograd.WinogradConvolution)
        == chosen
    )


SAME = {"kernel": (3, 3), "pad": (1, 1), "num_filter": 32, "no_bias": True}


def assert_each_close(found, expected):
    """Every value to its own scale, with the same NaNs and exact zeros."""
    found, finite = found.reshape(expected.shape), np.isfinite(expected)
    np.testing.assert_array_equal(np.isfinite(found), finite)
    np.testing.assert_array_equal(found[expected == 0], 0)
    np.testing.assert_allclose(found[finite], expected[finite], rtol=1e-2, atol=2e-3)


def spoiled(rng, shape, value):
    array = rng.normal(size=shape)
    if value == 0:
        array[:, :, 2:11, :9] = 0
    else:
        array[1, 3, 0, 0] = array[0, 5, 9, 6] = value
    return array


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e9, 0])
@pytest.mark.parametrize("where", ["data", "grad"])
@np.errstate(all="ignore")
def test_a_bad_value_stays_in_its_windows(value, where):
    rng, shape = np.random.default_rng(0), (2, 32, 14, 13)
    data, grad = (spoiled(rng, shape, value if name == where else 1) for name in ("data", "grad"))
    weight = rng.normal(size=(32, 32, 3, 3)) / 17
    plain, fast = Convolution(**SAME), winograd.WinogradConvolution(**SAME)
    data, grad = np.maximum(data, 0), grad * (rng.random(shape) < 0.9)
    single = [np.float32(array) for array in (grad, data, weight)]
    assert_each_close(fast.forward(np, *single[1:]), plain.forward(np, data, weight))
    expected = plain.backward(np, grad, data, weight, [True] * 3)
    for pair in zip(fast.backward(np, *single, [True] * 3)[:2], expected):
        assert_each_close(*pair)


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e9, 0])
@np.errstate(all="ignore")
def test_a_bad_value_stays_in_its_windows_in_compiled_prediction(value, monkeypatch):
    monkeypatch.setattr(jit, "mode", lambda: "always")
    rng = np.random.default_rng(1)
    data, weight = spoiled(rng, (2, 32, 28, 27), value), rng.normal(size=(32, 32, 3, 3)) / 17
    x = mx.sym.var("x")
    graph = mx.sym.elemwise_add(mx.sym.Convolution(x, mx.sym.var("w"), **SAME), x)
    (found,) = graph.eval(x=mx.nd.array(data), w=mx.nd.array(weight))
    assert_each_close(found.asnumpy(), Convolution(**SAME).forward(np, data, weight) + data)


def test_a_box_filter_for_each_channel_keeps_its_zeros():
    data = np.random.default_rng(2).random((1, 32, 16, 16), np.float32)
    data[:, ::2, :9] = 0
    weight = np.float32(np.eye(32)[..., None, None] * np.ones((3, 3)))
    assert not winograd.WinogradConvolution(**SAME).forward(np, data, weight)[:, ::2, :8].any()
