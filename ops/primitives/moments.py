"""The statistics that the normalization layers share."""

import math

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.options import Shape
from mxparams.ops.primitives.sums import summed


def sum_of_products(xp: Backend, axes: Shape, first: Array, second: Array = None) -> Array:
    """`sum(first * second)` along `axes`, which stay with size 1, without the array of products."""
    if second is None:
        total = summed(xp, first, axes)
    else:
        kept = [axis for axis in range(first.ndim) if axis not in axes]
        total = xp.einsum(first, list(range(first.ndim)), second, list(range(first.ndim)), kept)
    return total.reshape([1 if axis in axes else size for axis, size in enumerate(first.shape)])


def count_along(array: Array, axes: Shape) -> int:
    """The number of values that go into each statistic."""
    return max(math.prod(array.shape[axis] for axis in axes), 1)


def moments(xp: Backend, x: Array, axes: Shape) -> tuple[Array, Array, Array]:
    """`x - mean` in a new array, the mean, and the variance."""
    count = count_along(x, axes)
    mean = sum_of_products(xp, axes, x) / count
    centered = x - mean
    return centered, mean, sum_of_products(xp, axes, centered, centered) / count


def standardized_grad(dy: Array, x_hat: Array, sum_dy: Array, sum_dy_x_hat: Array, count: int) -> Array:
    """`std * dx = dy - mean(dy) - x_hat * mean(dy * x_hat)`. It overwrites `x_hat`."""
    x_hat *= sum_dy_x_hat / -max(count, 1)
    x_hat += dy
    x_hat -= sum_dy / max(count, 1)
    return x_hat
