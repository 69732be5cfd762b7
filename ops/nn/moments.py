"""The statistics that the normalization layers share."""

import math

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.options import Shape


def summed(xp: Backend, axes: Shape, *factors: Array) -> Array:
    """The product of arrays of one shape, summed along `axes` (which stay, with size 1) in one pass."""
    shape = factors[0].shape
    letters = "abcdefghijklmnop"[: len(shape)]
    kept = "".join(letter for axis, letter in enumerate(letters) if axis not in axes)
    total = xp.einsum(f"{','.join([letters] * len(factors))}->{kept}", *factors)
    return total.reshape([1 if axis in axes else size for axis, size in enumerate(shape)])


def count_along(array: Array, axes: Shape) -> int:
    """The number of values that go into each statistic."""
    return max(math.prod(array.shape[axis] for axis in axes), 1)


def moments(xp: Backend, data: Array, axes: Shape) -> tuple[Array, Array, Array]:
    """The data less their mean (in a new array), the mean, and the variance."""
    count = count_along(data, axes)
    mean = summed(xp, axes, data) / count
    centered = data - mean
    return centered, mean, summed(xp, axes, centered, centered) / count


def through_moments(grad: Array, standardized: Array, total: Array, alignment: Array, count: int) -> Array:
    """`grad` less what a change of mean and variance takes back. It overwrites `standardized`.

    `total` is the sum of `grad` and `alignment` that of `grad * standardized`, both over `count` values.
    Divided by the standard deviation, the result is the gradient of the data.
    """
    standardized *= alignment / -count
    standardized += grad
    standardized -= total / count
    return standardized
