"""Winograd's convolution against the plain one, in double precision."""

import numpy as np
import pytest

import mxparams as mx
from mxparams.ops import registry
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
