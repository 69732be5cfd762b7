"""Sums, arranged around the memory layouts on which NumPy is slow or inexact, and CuPy leaves a GPU idle."""

import math
from types import ModuleType

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import primitive
from mxparams.ops.thresholds import floor

_WORTH_ARRANGING = 1 << 14  # elements
_SHORT_LINE = 64  # NumPy's loops cost most of their time per line below this length
_LONG_SUM = 2048  # terms, from which adding them one by one loses digits


@primitive(lambda call: [(tuple(n for a, n in enumerate(call.x.shape) if a not in call.axes), call.x.dtype)])
def sum_along(xp: Backend, x: Array, *, axes: Shape) -> Array:
    """The sum over some axes."""
    return x.sum(axis=axes)


def summed(xp: Backend, data: Array, axes: Shape) -> Array:
    """The sum over rising axes. It has the right elements in the right order, but in any shape."""
    if (
        xp is not np
        and isinstance(xp, ModuleType)
        and data.dtype.kind == "f"
        and data.size > floor(_WORTH_ARRANGING)
    ):
        return sum_along(xp, data, axes=tuple(axes))
    if data.dtype == np.float16:  # in which 2048 + 1 is 2048
        return summed(xp, data.astype(np.float32), axes).astype(data.dtype)
    if xp is not np or data.size <= floor(_WORTH_ARRANGING) or data.dtype.kind != "f" or not axes:
        return data.sum(axis=axes)
    neighbours = axes[-1] - axes[0] < len(axes)
    if not (neighbours and data.flags.c_contiguous):
        if max(data.shape[axis] for axis in axes) <= floor(_LONG_SUM):
            return data.sum(axis=axes)
        for axis in reversed(axes):
            rest = data.shape[:axis] + data.shape[axis + 1 :]
            data = summed(xp, np.ascontiguousarray(data), (axis,)).reshape(rest)
        return data
    block = data.reshape(math.prod(data.shape[: axes[0]]), -1, math.prod(data.shape[axes[-1] + 1 :]))
    before, terms, after = block.shape
    if after == 1:
        return block[..., 0] @ np.ones(terms, data.dtype) if terms < _SHORT_LINE else block.sum(axis=1)
    if terms <= floor(_LONG_SUM):
        return block.sum(axis=1)
    # Two rounds of about the root of the terms each, the first on long lines.
    group = math.isqrt(terms)
    whole = terms - terms % group
    partial = block[:, :whole].reshape(before, -1, group * after).sum(axis=1)
    return partial.reshape(before, group, after).sum(axis=1) + block[:, whole:].sum(axis=1)
