"""Element-wise code, and moving values about. Kernels compile a `rule` by tracing it."""

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import UNBOUNDED, Layout, Operands, like_first, primitive
from mxparams.ops.primitives.sums import summed
from mxparams.ops.primitives.tracing import Traced, trace

BLOCK = 1 << 16  # elements: few enough for the cache, and enough to hide the cost of a NumPy call
_traced = lru_cache(maxsize=1024)(trace)


def traced_rule(call: Operands) -> Traced:
    """The steps of the rule in a call of `elementwise` or `update`."""
    return _traced(call.rule, tuple(array.dtype for array in call.arrays))


@primitive(
    lambda call: [(call.shape, call.dtype)] * call.count,
    work=lambda call: math.prod(call.shape) * max(traced_rule(call).passes, 1),
)
def elementwise(xp: Backend, *arrays: Array, rule: Any, shape: Shape, dtype: np.dtype, count: int) -> Any:
    """`rule(xp, *arrays)`: a list of `count` results; a single one comes alone. All broadcast to `shape`."""
    results = rule(xp, *arrays)
    return results[0] if count == 1 else results


@primitive(lambda call: [], work=lambda call: max(call.arrays[0].size, call.among))
def update(xp: Backend, *arrays: Array, rule: Callable[..., None], among: int = 0) -> None:
    """Let `rule(xp, *arrays)`, a method of an operator, change some arrays of one shape in place.

    `among` is the size of all the weights that take their step together.
    """
    in_blocks(xp, rule, arrays)


@primitive(like_first, overwrites=("x", "y"))
def add(xp: Backend, x: Array, y: Array, out: Array = None) -> Array:
    """`x + y`, for two gradients of one shape."""
    return x + y if out is None else xp.add(x, y, out=out)


@primitive(lambda call: [((call.x.shape[call.axis],), call.x.dtype)])
def channel_sum(xp: Backend, x: Array, *, axis: int) -> Array:
    """The sum over all axes but one: the gradient of a bias."""
    return summed(xp, x, tuple(other for other in range(x.ndim) if other != axis)).reshape(x.shape[axis])


@primitive(
    lambda call: [((sum(x.shape[0] for x in call.arrays), *call.arrays[0].shape[1:]), call.arrays[0].dtype)]
)
def concat_rows(xp: Backend, *arrays: Array) -> Array:
    """The arrays one under another."""
    return xp.concatenate(arrays)


@primitive(like_first, is_view=True)
def reorder(xp: Backend, x: Array, *, layout: Layout) -> Array:
    """The array in a layout. It is copied only if it lies in another."""
    if layout == "plain":
        return x if x.flags.c_contiguous else x.copy()
    return xp.moveaxis(xp.ascontiguousarray(xp.moveaxis(x, 1, -1)), -1, 1)


@primitive(lambda call: [(call.shape, call.x.dtype)], is_view=True)
def reshape(xp: Backend, x: Array, *, shape: Shape) -> Array:
    """The array in another shape."""
    return x.reshape(shape)


def finish(result: Array, addend: Array, bounds: tuple[float, float]) -> Array:
    """`clip(result + addend, *bounds)` in place: the steps that may be fused into a layer."""
    if addend is not None:
        result += addend
    return result if bounds == UNBOUNDED else result.clip(*bounds, out=result)


def along(values: Array, axis: int, ndim: int) -> Array:
    """A value for each channel, in the shape that broadcasts along one axis of an array."""
    return values.reshape(-1, *[1] * (ndim - axis - 1))


def in_blocks(xp: Backend, function: Callable[..., None], arrays: Sequence[Array]) -> None:
    """Call `function(xp, *parts)` on matching parts of arrays of one shape. A GPU takes them whole."""
    size = arrays[0].size
    if xp is not np or (size <= BLOCK and arrays[0].ndim):
        function(xp, *arrays)
        return
    _recycle_temporaries()
    flat = [array.reshape(-1) for array in arrays]
    for start in range(0, size, BLOCK):
        function(xp, *[array[start : start + BLOCK] for array in flat])


@cache
def _recycle_temporaries() -> None:
    # Until glibc has freed an array this large, it hands each block's temporaries back to the system.
    np.empty(16 * BLOCK)
