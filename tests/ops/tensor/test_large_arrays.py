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


@pytest.mark.parametrize(
    "reduce",
    [
        lambda x: x.nansum(axis=0),
        lambda x: x.norm(ord=1, axis=0),
        lambda x: mx.nd.moments(x, axes=(0,))[0] * len(x),
        lambda x: x.reshape((-1, 3, 1)).sum(axis=(0, 2)),
    ],
)
def test_long_columns_keep_their_digits(reduce, ctx):
    np.testing.assert_allclose(reduce(mx.nd.full((500_000, 3), 0.7, ctx)).asnumpy(), 350_000, 5e-5)


@pytest.mark.parametrize(("dtype", "rows", "head"), [("float16", 5000, 1), ("float32", 500_000, 0.7)])
@pytest.mark.parametrize(
    "spread",
    [
        lambda row, ones: ones + row,
        lambda row, ones: row.broadcast_like(ones),
        lambda row, ones: row.tile((len(ones), 1)),
        lambda row, ones: mx.nd.FullyConnected(ones, ones[:3], row[0], num_hidden=3),
    ],
)
def test_a_gradient_gathered_from_many_rows_keeps_its_digits(spread, dtype, rows, head, ctx):
    row, ones = mx.nd.zeros((1, 3), ctx, dtype), mx.nd.ones((rows, 3), ctx, dtype)
    row.attach_grad()
    with mx.autograd.record():
        result = spread(row, ones)
    result.backward(ones * head)
    np.testing.assert_allclose(row.grad.asnumpy(), rows * head, 5e-5)
