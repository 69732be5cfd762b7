"""Arrays whose first axis, the channels, is the innermost in memory."""

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.options import Shape


def empty(shape: Shape, dtype: np.dtype) -> Array:
    """Such an array with any contents."""
    return np.empty((*shape[1:], shape[0]), dtype).transpose(-1, *range(len(shape) - 1))


def placed(image: Array, shape: Shape, place: tuple) -> Array:
    """Such an array of zeros, with the image at this index."""
    result = empty(shape, image.dtype)
    if shape != image.shape:
        result.fill(0)
    result[place] = image
    return result
