"""Pooling and its gradient."""

from collections.abc import Callable
from functools import partial

import cupy
import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.kernels.cuda.elementwise import Fused
from mxparams.ops.kernels.cuda.sums import fused_sums, identity
from mxparams.ops.kernels.cuda.windows import Loop, empty_image, launch
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.pooling import divisors, is_global

_SUMS = Loop("pool_sums", True, "raw T image", "if (inside) value += F(image[x]);", "out[w] = U(value);")
_MAXIMA = Loop(
    "pool_maxima",
    True,
    "raw T image, float64 lowest",
    "if (inside) { value = any ? maximum(value, F(image[x])) : F(image[x]); any = true; }",
    "out[w] = U(any ? value : F(lowest));",
    before="bool any = false;",
)
_FIRST_MAXIMA = Loop(
    "pool_first_maxima",
    True,
    "raw T image, raw T y",
    "if (inside && first < 0 && F(image[x]) == F(y[w])) first = tap;",
    "out[w] = first;",
    before="int first = -1;",
)


def _gathering(name: str, more: str, condition: str) -> Loop:
    return Loop(name, False, f"raw T dy{more}", f"if ({condition}) value += F(dy[w]);", "out[x] = U(value);")


_FROM_ALL = _gathering("pool_grad", "", "inside")
_FROM_FIRST = _gathering("pool_grad_first", ", raw int32 first", "inside && first[w] == tap")
_FROM_TIES = _gathering("pool_grad_ties", ", raw T image, raw T y", "inside && F(image[x]) == F(y[w])")

_divide = Fused(lambda xp, x, divisor: [x / divisor])


def _averaging(call: Operands, shape: Shape, counts: Shape) -> Callable[[Array], Array]:
    dtype = call.arrays[0].dtype

    def run(sums: Array) -> Array:
        if call.kind != "avg":
            return sums.astype(dtype, copy=False)
        wide = np.promote_types(dtype, FLOAT32)
        divisor = divisors(cupy, call.window, shape, counts, call.margins, wide)
        return _divide(sums, cupy.asarray(divisor, wide), dtype=dtype)

    return run


def pool(call: Operands) -> Callable[[Array], Array]:
    """One pass, and for means a small one more."""
    shape, dtype = (*call.x.shape[:2], *call.counts), call.x.dtype
    over = partial(launch, _MAXIMA if call.kind == "max" else _SUMS, call.window, call.x.shape, call.counts)
    average = _averaging(call, call.x.shape, call.counts)
    if call.kind == "max":
        return lambda x: over(x, float(np.finfo(dtype).min), empty_image(shape, dtype))
    if is_global(call.window, call.x.shape, call.counts):
        return lambda x: average(fused_sums(identity, tuple(range(2, x.ndim)), x)[0])
    return lambda x: average(over(x, empty_image(shape, np.promote_types(dtype, FLOAT32))))


def pool_grad(call: Operands) -> Callable[..., Array]:
    """Each element gathers from the windows that cover it."""
    geometry = call.window, call.shape, call.dy.shape[2:]
    average = _averaging(call, *geometry[1:])

    def run(dy: Array, x: Array = None, y: Array = None) -> Array:
        dx = empty_image(call.shape, dy.dtype)
        if call.kind != "max":
            return launch(_FROM_ALL, *geometry, average(dy), dx)
        if call.all_ties:
            return launch(_FROM_TIES, *geometry, dy, x, y, dx)
        first = launch(_FIRST_MAXIMA, *geometry, x, y, empty_image(dy.shape, np.int32))
        return launch(_FROM_FIRST, *geometry, dy, first, dx)

    return run
