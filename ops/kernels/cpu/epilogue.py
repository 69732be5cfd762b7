"""The steps that are fused after a convolution: `clip(y * scale + shift + addend, low, high)`."""

import math
from typing import Any, NamedTuple

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.cpu.layouts import channels_last, plain
from mxparams.ops.kernels.cpu.native import Floats, native
from mxparams.ops.kernels.cpu.vectors import Vector, clipped, load_first, multiply_add, repeated, store_first
from mxparams.ops.kernels.jit import inlined
from mxparams.ops.primitives.base import UNBOUNDED, Operands


class Epilogue(NamedTuple):
    """`scale` and `shift` are per channel, and come together. `addend` lies as the result does."""

    scale: Floats = None
    shift: Floats = None
    addend: Floats = None
    low: float = -math.inf
    high: float = math.inf


def epilogue_of(
    call: Operands,
    bias: Array = None,
    mean: Array = None,
    var: Array = None,
    gamma: Array = None,
    beta: Array = None,
    addend: Array = None,
) -> Epilogue:
    """That of a call of `conv`, with the bias and BatchNorm folded into one scale and shift."""
    scale = shift = None
    if bias is not None or mean is not None:
        filters = call.w.shape[0]
        scale, shift = np.empty(filters, np.float32), np.empty(filters, np.float32)
        _fold(
            filters, plain(bias), plain(mean), plain(var), plain(gamma), plain(beta), call.eps, scale, shift
        )
    return adding(addend, scale, shift, call.bounds)


def adding(
    addend: Array, scale: Array = None, shift: Array = None, bounds: tuple[float, float] = UNBOUNDED
) -> Epilogue:
    """An epilogue whose addend may be in any layout."""
    return Epilogue(scale, shift, None if addend is None else channels_last(addend), *bounds)


@native
def _fold(
    count: int,
    bias: Floats,
    mean: Floats,
    var: Floats,
    gamma: Floats,
    beta: Floats,
    eps: float,
    scale: Floats,
    shift: Floats,
) -> None:
    for i in range(count):
        scale[i], shift[i] = gamma[i] if gamma else np.float32(1), bias[i] if bias else np.float32(0)
    for i in range(count if mean else 0):
        scale[i] /= np.sqrt(var[i] + eps)
        shift[i] = (shift[i] - mean[i]) * scale[i] + beta[i]


@inlined
def has_steps(epilogue: Epilogue) -> bool:
    """Whether it changes anything."""
    return bool(epilogue.scale) or bool(epilogue.addend) or epilogue.low > -np.inf or epilogue.high < np.inf


@inlined
def steps_for(epilogue: Epilogue, channel: int, count: int) -> tuple[Any, ...]:
    """What `finish` needs for at most `count` channels, in registers."""
    scale, shift = repeated(1), repeated(-0.0)
    if epilogue.scale:
        scale, shift = (
            load_first(epilogue.scale + channel, count),
            load_first(epilogue.shift + channel, count),
        )
    return scale, shift, epilogue.addend, repeated(epilogue.low), repeated(epilogue.high), count


@inlined
def finish(steps: tuple[Any, ...], values: Vector, y: Floats, at: int) -> None:
    """Store the results at this offset."""
    scale, shift, addend, low, high, count = steps
    values = multiply_add(values, scale, shift)
    if addend:
        values = values + load_first(addend + at, count)
    store_first(y + at, count, clipped(values, low, high))
