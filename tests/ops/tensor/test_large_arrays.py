"""Arrays large enough for the paths that are arranged for speed."""

import itertools

import numpy as np
import pytest

import mxparams as mx


def test_every_order_of_axes(ctx):
    values = np.random.RandomState(0).rand(3, 40, 256).astype("float32")
    for order in itertools.permutations(range(3)):
        assert np.array_equal(mx.nd.array(values, ctx).transpose(order).asnumpy(), values.transpose(order))


@pytest.mark.parametrize("shape", [(3, 2100, 5), (70, 2, 130)])
def test_sums_over_every_set_of_axes(shape, ctx):
    values = np.random.RandomState(0).rand(*shape).astype("float32")
    for axes in itertools.chain(*(itertools.combinations(range(3), count) for count in (1, 2, 3))):
        found = mx.nd.array(values, ctx).sum(axis=axes).asnumpy()
        np.testing.assert_allclose(found, values.sum(axes, "float64"), 1e-5)


def test_the_mean_colour_of_a_large_image_keeps_its_digits(ctx):
    found = mx.nd.full((1000, 1000, 3), 0.7, ctx).mean(axis=(0, 1))
    np.testing.assert_allclose(found.asnumpy(), 0.7, 5e-5)
