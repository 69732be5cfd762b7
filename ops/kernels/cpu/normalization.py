"""Batch normalization and sums by channel, in whichever of the two layouts the data has."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.cpu.layouts import channels_last, is_channels_last, new_image, plain
from mxparams.ops.kernels.cpu.native import Floats, aligned, native
from mxparams.ops.kernels.cpu.team import split
from mxparams.ops.kernels.cpu.vectors import (
    LANES,
    Vector,
    clipped,
    if_at_most,
    if_less,
    keep_first,
    load,
    load_first,
    multiply_add,
    prefetch,
    repeated,
    store,
    store_first,
)
from mxparams.ops.kernels.jit import inlined
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.normalization import bn_scale

ROWS = 16  # of a block in channels-last
AHEAD = 2048  # values from those in use to those prefetched
CHUNK = 1 << 16  # values with sums of their own, so that the threads do not matter
RUN = 128  # vectors that are summed in one go; rounding errors grow with it
PASSES = ("all", "positive", "within")


class Strips(NamedTuple):
    """An array as blocks, each with a strip of vectors for each slot. All of a strip has the same channels.

    In channels-last a block is some pixels, and a slot a vector of channels. In the plain layout a block is
    a sample, and a slot one channel. A job is a chunk of blocks.
    """

    is_plain: bool
    size: int
    channels: int
    block: int
    chunk: int
    slots: int
    step: int
    ahead: int


class Norm(NamedTuple):
    """`(x - mean) * scale + beta`, and the bounds of the clip after it."""

    mean: Floats
    scale: Floats
    beta: Floats
    low: float
    high: float


class Sweep:
    """Runs kernels over arrays of one shape and layout."""

    def __init__(self, shape: Shape, axis: int, is_last: bool) -> None:
        size, channels, inner = math.prod(shape), shape[axis], 1 if is_last else math.prod(shape[axis + 1 :])
        self.lay_out = channels_last if is_last else plain
        self._new = new_image(shape) if is_last else partial(aligned, size, shape)
        block = channels * (ROWS if inner == 1 else inner)
        slots, step = (-(-channels // LANES), channels) if inner == 1 else (channels, LANES)
        self._strips = Strips(
            inner > 1,
            size,
            channels,
            block,
            max(CHUNK // block, 4 if inner == 1 else 1) * block,
            slots,
            step,
            max(AHEAD, ROWS * step),
        )
        self._jobs = -(-size // self._strips.chunk)

    def result(self, source: Array, out: Array) -> Array:
        """The source, if it is offered as `out`, and otherwise a new array."""
        return source if out is source and source.flags.writeable else self._new()

    def run(self, kernel: Callable[..., None], *arguments: object) -> None:
        """Share out the chunks."""
        split(kernel, self._jobs, 8 * self._strips.size, self._strips, *arguments)

    def sums(self, kernel: Callable[..., None], *arguments: object) -> Array:
        """The two sums of each channel, from a kernel that takes those of each chunk and slot."""
        strips, partial_sums = self._strips, np.zeros((self._jobs, self._strips.slots, 2, LANES), np.float32)
        self.run(kernel, *arguments, partial_sums)
        totals = np.empty((2, strips.channels), np.float32)
        _add_chunks(strips, self._jobs, partial_sums, totals)
        return totals


def _sweeps(call: Operands) -> Callable[[Array], Sweep]:
    """A function that gives the sweep that suits an array."""
    shape, axis = call.x.shape, call.axis
    in_order = Sweep(shape, axis, False)
    if axis != 1:
        return lambda x: in_order
    last = Sweep(shape, axis, True)
    return lambda x: last if is_channels_last(x) or x.strides[1] == x.itemsize else in_order


@native
def _add_chunks(strips: Strips, chunks: int, sums: Floats, totals: Floats) -> None:
    lanes = LANES if strips.is_plain else 1
    for which in range(2):
        for channel in range(strips.channels):
            slot, lane = (channel, 0) if strips.is_plain else (channel // LANES, channel % LANES)
            total = 0.0
            for chunk in range(chunks):
                for i in range(lane, lane + lanes):
                    total += sums[((chunk * strips.slots + slot) * 2 + which) * LANES + i]
            totals[which * strips.channels + channel] = total


@inlined
def _blocks(strips: Strips, first: int, stop: int) -> range:
    return range(first * strips.chunk, min(stop * strips.chunk, strips.size), strips.block)


@inlined
def _strip(strips: Strips, block: int, slot: int) -> tuple[int, int, int]:
    """Its first offset, its end, and the most lanes that it uses."""
    if strips.is_plain:
        length = strips.block // strips.channels
        return block + slot * length, block + (slot + 1) * length, LANES
    return block + slot * LANES, min(block + strips.block, strips.size), strips.channels - slot * LANES


@inlined
def _of_slot(strips: Strips, values: Floats, slot: int) -> Vector:
    if strips.is_plain:
        return repeated(values[slot])
    return load_first(values + slot * LANES, strips.channels - slot * LANES)


@inlined
def _accumulate(sums: Floats, first: Vector, second: Vector) -> None:
    store(sums, load(sums) + first)
    store(sums + LANES, load(sums + LANES) + second)


@native
def _moments(first: int, stop: int, strips: Strips, x: Floats, center: Floats, sums: Floats) -> None:
    """The sums of `x - center` and of its square."""
    for block in _blocks(strips, first, stop):
        chunk_sums = sums + block // strips.chunk * strips.slots * 2 * LANES
        for slot in range(strips.slots):
            at, end, lanes = _strip(strips, block, slot)
            mean = _of_slot(strips, center, slot) if center else repeated(0)
            while at < end:
                total, squares, pause = repeated(0), repeated(0), min(at + RUN * strips.step, end)
                while at < pause:
                    count = min(lanes, end - at)
                    prefetch(x + (at + strips.ahead))
                    value = keep_first(load_first(x + at, count) - mean, count)
                    total, squares, at = total + value, multiply_add(value, value, squares), at + strips.step
                _accumulate(chunk_sums + slot * 2 * LANES, total, squares)


def channel_sum(call: Operands) -> Callable[..., Array]:
    """The sum of each channel."""
    sweep_for = _sweeps(call)
    return lambda x: (sweep := sweep_for(x)).sums(_moments, sweep.lay_out(x), None)[0]


def bn_stats(call: Operands) -> Callable[..., tuple[Array, Array]]:
    """Two passes, since a mean of squares loses the variance of data that is far from zero."""
    sweep_for, count = _sweeps(call), np.float32(call.x.size // call.x.shape[call.axis])

    def run(x: Array) -> tuple[Array, Array]:
        sweep = sweep_for(x)
        x = sweep.lay_out(x)
        mean = sweep.sums(_moments, x, None)[0] / count
        return mean, sweep.sums(_moments, x, mean)[1] / count

    return run


def _norm(call: Operands, mean: Array, var: Array, gamma: Array, beta: Array) -> Norm:
    return Norm(plain(mean), bn_scale(np, var, gamma, np.float32(call.eps)), plain(beta), *call.bounds)  # type: ignore[arg-type]


def bn_apply(call: Operands) -> Callable[..., Array]:
    """`y`, with its fused steps."""
    sweep_for = _sweeps(call)

    def run(
        x: Array, mean: Array, var: Array, gamma: Array, beta: Array, addend: Array = None, out: Array = None
    ) -> Array:
        sweep = sweep_for(x)
        x, addend = sweep.lay_out(x), None if addend is None else sweep.lay_out(addend)
        y = sweep.result(x, out)
        sweep.run(_apply, x, _norm(call, mean, var, gamma, beta), addend, y)
        return y

    return run


@native
def _apply(first: int, stop: int, strips: Strips, x: Floats, norm: Norm, addend: Floats, y: Floats) -> None:
    low, high = repeated(norm.low), repeated(norm.high)
    for block in _blocks(strips, first, stop):
        for slot in range(strips.slots):
            at, end, lanes = _strip(strips, block, slot)
            mean, scale, beta = _norm_of_slot(strips, norm, slot)
            while at < end:
                count = min(lanes, end - at)
                prefetch(x + (at + strips.ahead))
                prefetch(y + (at + strips.ahead))
                value = multiply_add(load_first(x + at, count) - mean, scale, beta)
                if addend:
                    value = value + load_first(addend + at, count)
                store_first(y + at, count, clipped(value, low, high))
                at += strips.step


@inlined
def _norm_of_slot(strips: Strips, norm: Norm, slot: int) -> tuple[Vector, Vector, Vector]:
    return (
        _of_slot(strips, norm.mean, slot),
        _of_slot(strips, norm.scale, slot),
        _of_slot(strips, norm.beta, slot),
    )


def bn_grad(call: Operands) -> Callable[..., tuple[Array, Array, Array]]:
    """`dx = scale * (dy - mean(dy) - x_hat * mean(dy * x_hat))`: a pass for the sums, and one for `dx`."""
    sweep_for, passes = _sweeps(call), PASSES.index(call.passes)
    count = np.float32(call.x.size // call.x.shape[call.axis])

    def run(
        dy: Array, x: Array, mean: Array, var: Array, gamma: Array, beta: Array, out: Array = None
    ) -> tuple[Array, Array, Array]:
        sweep, dx = sweep_for(x), None
        dy = sweep.lay_out(dy)
        operands = dy, sweep.lay_out(x), _norm(call, mean, var, gamma, beta), passes
        dbeta, dgamma = sweep.sums(_grad, *operands, None, None, None)
        inverse_std = bn_scale(np, var, None, call.eps)
        dgamma *= inverse_std
        if call.needs_dx:
            dx = sweep.result(dy, out)
            means = (dbeta / count, dgamma * inverse_std / -count) if call.from_batch else (None, None)
            sweep.run(_grad, *operands, *means, dx, None)
        return dx, dgamma, dbeta

    return run


@native
def _grad(
    first: int, stop: int, strips: Strips, dy: Floats, x: Floats, norm: Norm, passes: int,
    offsets: Floats, slopes: Floats, dx: Floats, sums: Floats,
) -> None:  # fmt: skip
    """Either `dx = scale * (dy - offset + slope * (x - mean))`, or the sums of `dy` and `dy * (x - mean)`."""
    low, high, zero = repeated(norm.low), repeated(norm.high), repeated(0)
    for block in _blocks(strips, first, stop):
        chunk_sums = sums + block // strips.chunk * strips.slots * 2 * LANES
        for slot in range(strips.slots):
            at, end, lanes = _strip(strips, block, slot)
            mean, scale, beta = _norm_of_slot(strips, norm, slot)
            offset = slope = zero
            if slopes:
                offset, slope = _of_slot(strips, offsets, slot), _of_slot(strips, slopes, slot)
            while at < end:
                total, products, pause = zero, zero, min(at + RUN * strips.step, end)
                while at < pause:
                    count = min(lanes, end - at)
                    grad, centered = load_first(dy + at, count), load_first(x + at, count) - mean
                    prefetch(x + (at + strips.ahead))
                    prefetch((dx if dx else dy) + (at + strips.ahead))
                    y = multiply_add(centered, scale, beta)
                    if passes == 1:
                        grad = if_less(low, y, grad, zero)
                    elif passes == 2:
                        grad = if_at_most(low, y, if_at_most(y, high, grad, zero), zero)
                    if dx:
                        grad = multiply_add(centered, slope, grad - offset) if slopes else grad
                        store_first(dx + at, count, grad * scale)
                    else:
                        total, products = total + grad, multiply_add(grad, centered, products)
                    at += strips.step
                if sums:
                    _accumulate(chunk_sums + slot * 2 * LANES, total, products)
