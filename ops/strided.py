"""Copying, arranged around the memory layouts on which NumPy is slow."""

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.options import Shape
from mxparams.ops.thresholds import floor

_WORTH_ARRANGING = 1 << 14  # elements
_STRIP = 16  # rows that are read side by side; more would evict each other from the cache


def permuted(xp: Backend, data: Array, order: Shape) -> Array:
    """`data.transpose(order)`, as a view or, where that is hard to read from, as a copy."""
    view = data.transpose(order)
    if (
        xp is not np
        or view.size <= floor(_WORTH_ARRANGING)
        or not view.ndim
        or view.strides[-1] == view.itemsize
    ):
        return view
    length = view.shape[-1]
    if length <= 4:  # such as colours: each is copied on its own, in long lines
        strip = 1
    elif length > _STRIP and view.strides[-1] % 1024 == 0:
        strip = _STRIP
    else:
        return view
    result = np.empty(view.shape, view.dtype)
    for start in range(0, length, strip):
        result[..., start : start + strip] = view[..., start : start + strip]
    return result
