"""Arrays whose first axis, the channels, is the innermost in memory."""

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.options import Shape


def innermost(array: Array) -> Array:
    """A view with the first axis last."""
    return array.transpose(*range(1, array.ndim), 0)


def first(array: Array) -> Array:
    """The inverse of `innermost`."""
    return array.transpose(-1, *range(array.ndim - 1))


def empty(shape: Shape, dtype: np.dtype) -> Array:
    """Such an array with any contents."""
    return first(np.empty((*shape[1:], shape[0]), dtype))


def placed(image: Array, shape: Shape, place: tuple) -> Array:
    """Such an array of zeros, with the image at this index: an ellipsis and slices."""
    result = empty(shape, image.dtype)
    for axis, part in zip(range(len(shape) - 1, 0, -1), place[:0:-1]):  # only what the image leaves open
        along = result.swapaxes(0, axis)
        start, stop, step = part.indices(len(along))
        along[: start if step == 1 else stop] = along[stop:] = 0
    result[place] = image
    return result
