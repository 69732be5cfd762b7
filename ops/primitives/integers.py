"""Arithmetic on quantized arrays. Sums are exact; the steps after them are in float32, as in oneDNN."""

import math
from functools import cache

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT32, FLOAT64, INT32
from mxparams.ops.primitives.base import primitive
from mxparams.ops.primitives.convolution import Window, conv, output_shape
from mxparams.ops.primitives.elementwise import along


@cache
def limits_of(dtype: np.dtype) -> tuple[float, float]:
    """The least and the greatest float32 that the dtype holds."""
    if dtype == FLOAT32:
        return -math.inf, math.inf
    return np.iinfo(dtype).min, 2**31 - 128 if dtype == INT32 else np.iinfo(dtype).max


def saturate(xp: Backend, x: Array, dtype: np.dtype) -> Array:
    """The nearest values of the dtype. Ties go to the even one."""
    return x if dtype == FLOAT32 else xp.rint(x).clip(*limits_of(dtype)).astype(dtype)


def filters_last(xp: Backend, w: Array) -> Array:
    """Weights that lie in memory as (*kernel, channels, filters), which is how the kernels read them."""
    return xp.moveaxis(xp.ascontiguousarray(xp.moveaxis(w, (0, 1), (-1, -2))), (-1, -2), (0, 1))


@primitive(lambda call: [(call.x.shape, call.dtype)])
def rescale(xp: Backend, x: Array, factor: Array, *, dtype: np.dtype) -> Array:
    """`saturate(x * factor)`, for one float32 factor."""
    return saturate(xp, x.astype(FLOAT32, copy=False) * factor, dtype)


@primitive(
    lambda call: [(output_shape(call), call.dtype)],
    work=lambda call: math.prod(output_shape(call)) * math.prod(call.w.shape[1:]),
)
def integer_conv(
    xp: Backend,
    x: Array,
    w: Array,
    bias: Array,
    scale: Array,
    addend: Array,
    steps: Array,
    *,
    window: Window,
    groups: int,
    dtype: np.dtype,
) -> Array:
    """`saturate(clip((x * w + bias) * scale + addend * factor, low, high))`, for `x` and `w` of 8 bits.

    `bias` and `scale` have a float32 for each filter. `steps` is (factor, low, high), which may follow the
    data. The `addend` may be None.
    """
    sums = conv.reference(xp, x.astype(FLOAT64), w.astype(FLOAT64), window=window, groups=groups)
    y = (sums.astype(FLOAT32) + along(bias, 1, x.ndim)) * along(scale, 1, x.ndim)
    if addend is not None:
        y += addend.astype(FLOAT32) * steps[0]
    return saturate(xp, y.clip(steps[1], steps[2]), dtype)
