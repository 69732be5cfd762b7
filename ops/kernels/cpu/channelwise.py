"""Windows within each channel: depthwise convolution and pooling, with vectors along the channels."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.cpu.convolution import weight_buffer
from mxparams.ops.kernels.cpu.epilogue import Epilogue, adding, epilogue_of, finish, steps_for
from mxparams.ops.kernels.cpu.layouts import channels_last, new_image, plain, transpose
from mxparams.ops.kernels.cpu.native import Floats, aligned, native
from mxparams.ops.kernels.cpu.regions import Regions, Walk
from mxparams.ops.kernels.cpu.team import split
from mxparams.ops.kernels.cpu.vectors import (
    LANES,
    if_equal,
    load_first,
    maximum,
    multiply_add,
    prefetch,
    repeated,
    store_first,
)
from mxparams.ops.kernels.jit import inlined
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.convolution import Window, output_shape
from mxparams.ops.primitives.pooling import divisors

LOWEST = np.finfo(np.float32).min
SHARES = 64  # jobs, each with that share of every region
BLOCK = 32  # pixels whose gradients are summed in registers


def _reducer(window: Window, x_shape: Shape, y_shape: Shape, backward: bool = False) -> Callable[..., Array]:
    """A function that sums windows with weights (taps, channels) or, without any, takes their maxima."""
    walk, new = Walk(window, x_shape, y_shape, backward), new_image(x_shape if backward else y_shape)
    nbytes = 8 * (math.prod(x_shape) + math.prod(y_shape))

    def run(image: Array, weights: Array, epilogue: Epilogue) -> Array:
        result = new()
        split(_reduce, SHARES, nbytes, walk(), channels_last(image), x_shape[1], weights, result, epilogue)
        return result

    return run


@inlined
def _share_of(regions: Regions, region: int, first: int, stop: int, shares: int) -> tuple[int, int]:
    start, size = regions.edges[region], regions.edges[region + 1] - regions.edges[region]
    return start + size * first // shares, start + size * stop // shares


@native
def _reduce(
    first: int,
    stop: int,
    regions: Regions,
    x: Floats,
    channels: int,
    w: Floats,
    y: Floats,
    epilogue: Epilogue,
) -> None:
    whole = channels - channels % LANES
    for region in range(regions.total):
        start, end = _share_of(regions, region, first, stop, SHARES)
        for i in range(start, end, 4):
            pixels = i, min(i + 1, end - 1), min(i + 2, end - 1), min(i + 3, end - 1)
            for channel in range(0, whole, LANES):  # apart, so that they need no masks
                _reduce_four(regions, region, pixels, x, channel, LANES, channels, w, y, epilogue)
            if whole < channels:
                _reduce_four(regions, region, pixels, x, whole, channels - whole, channels, w, y, epilogue)


@inlined
def _reduce_four(
    regions: Regions, region: int, pixels: Shape, x: Floats, channel: int, count: int, channels: int,
    w: Floats, y: Floats, epilogue: Epilogue,
) -> None:  # fmt: skip
    """Four pixels go together, to hide the latency of their sums. At a region's end the last is repeated."""
    (_, _, tap_edges, shifts, numbers, targets, sources), (i0, i1, i2, i3) = regions, pixels
    x0, x1, x2, x3 = x + sources[i0], x + sources[i1], x + sources[i2], x + sources[i3]
    y0 = y1 = y2 = y3 = repeated(0 if w else -np.inf if tap_edges[region] < tap_edges[region + 1] else LOWEST)
    for tap in range(tap_edges[region], tap_edges[region + 1]):
        at = shifts[tap] + channel
        v0, v1 = load_first(x0 + at, count), load_first(x1 + at, count)
        v2, v3 = load_first(x2 + at, count), load_first(x3 + at, count)
        if w:
            weight = load_first(w + (numbers[tap] * channels + channel), count)
            y0, y1 = multiply_add(v0, weight, y0), multiply_add(v1, weight, y1)
            y2, y3 = multiply_add(v2, weight, y2), multiply_add(v3, weight, y3)
        else:
            y0, y1, y2, y3 = maximum(y0, v0), maximum(y1, v1), maximum(y2, v2), maximum(y3, v3)
    steps = steps_for(epilogue, channel, count)
    finish(steps, y0, y, targets[i0] + channel)
    finish(steps, y1, y, targets[i1] + channel)
    finish(steps, y2, y, targets[i2] + channel)
    finish(steps, y3, y, targets[i3] + channel)


def _by_tap(w: Array) -> Array:
    packed, taps = aligned(w.size), w.size // len(w)
    transpose(plain(w), taps, len(w), taps, packed, len(w))
    return packed


def conv(call: Operands) -> Callable[..., Array]:
    """`y`, with its fused steps."""
    reduce = _reducer(call.window, call.x.shape, output_shape(call))
    return lambda x, w, *fused: reduce(x, _by_tap(w), epilogue_of(call, *fused))


def conv_grad_input(call: Operands) -> Callable[..., Array]:
    """`dx`."""
    reduce = _reducer(call.window, call.shape, call.dy.shape, backward=True)
    return lambda dy, w, addend=None: reduce(dy, _by_tap(w), adding(addend))


def conv_grad_weight(call: Operands) -> Callable[..., Array]:
    """`dw`. A job is a share of every region, with sums of its own, so that the threads do not matter."""
    walk, channels = Walk(call.window, call.x.shape, call.dy.shape), call.shape[0]
    taps, shares = math.prod(call.shape[1:]), 2 * min(call.dy.size // (1 << 18) + 1, SHARES)

    def run(dy: Array, x: Array, out: Array = None) -> Array:
        dw, sums = weight_buffer(out, call.shape), np.zeros((shares, taps, channels), np.float32)
        operands = shares, walk(), channels_last(dy), channels_last(x), channels, taps, sums
        split(_correlate, shares, 2 * (x.nbytes + dy.nbytes), *operands)
        transpose(sums.sum(axis=0), channels, taps, channels, dw, taps)
        return dw

    return run


@native
def _correlate(
    first: int, stop: int, shares: int, regions: Regions, dy: Floats, x: Floats, channels: int, taps: int,
    sums: Floats,
) -> None:  # fmt: skip
    for share in range(first, stop):
        for region in range(regions.total):
            start, end = _share_of(regions, region, share, share + 1, shares)
            for top in range(start, end, BLOCK):
                for channel in range(0, channels, LANES):
                    own = sums + share * taps * channels
                    _add_products(regions, region, top, min(top + BLOCK, end), dy, x, channel, channels, own)


@inlined
def _add_products(
    regions: Regions, region: int, top: int, bottom: int, dy: Floats, x: Floats, channel: int, channels: int,
    sums: Floats,
) -> None:  # fmt: skip
    """Those of some pixels and a vector of channels. Three taps go together."""
    _, _, tap_edges, shifts, numbers, targets, sources = regions
    count, last, ahead = channels - channel, tap_edges[region + 1] - 1, BLOCK * channels
    for t0 in range(tap_edges[region], last + 1, 3):
        t1, t2 = min(t0 + 1, last), min(t0 + 2, last)
        x0, x1, x2 = x + shifts[t0], x + shifts[t1], x + shifts[t2]
        s0 = s1 = s2 = repeated(0)
        for i in range(top, bottom):
            grad, at = load_first(dy + (targets[i] + channel), count), sources[i] + channel
            prefetch(x2 + (at + ahead))
            s0 = multiply_add(load_first(x0 + at, count), grad, s0)
            s1 = multiply_add(load_first(x1 + at, count), grad, s1)
            s2 = multiply_add(load_first(x2 + at, count), grad, s2)
        for tap in range(t0, t2 + 1):
            place = sums + (numbers[tap] * channels + channel)
            store_first(place, count, load_first(place, count) + s0)
            s0, s1 = s1, s2


def _ones(call: Operands, channels: int) -> Array:
    return np.ones(math.prod(axis.kernel for axis in call.window) * channels, np.float32)


def _averaged(call: Operands, shape: Shape, sums: Array, out: Array = None) -> Array:
    if call.kind != "avg":
        return sums
    divisor: Any = divisors(np, call.window, shape, sums.shape[2:], call.margins, sums.dtype)
    return np.divide(sums, divisor, out=out)


def pool(call: Operands) -> Callable[..., Array]:
    """`y`."""
    reduce = _reducer(call.window, call.x.shape, (*call.x.shape[:2], *call.counts))

    def run(x: Array) -> Array:
        y = reduce(x, None if call.kind == "max" else _ones(call, x.shape[1]), Epilogue())
        return _averaged(call, x.shape, y, y)

    return run


def pool_grad(call: Operands) -> Callable[..., Array]:
    """`dx`."""
    channels = call.shape[1]
    if call.kind != "max":
        reduce = _reducer(call.window, call.shape, call.dy.shape, backward=True)
        return lambda dy, *_: reduce(_averaged(call, call.shape, dy), _ones(call, channels), Epilogue())
    walk, new = Walk(call.window, call.shape, call.dy.shape), new_image(call.shape)

    def run(*images: Array) -> Array:
        dx = new()
        dx.fill(0)
        operands = walk(), *map(channels_last, images), channels, call.all_ties, dx
        split(_route, -(-channels // LANES), 2 * dx.nbytes, *operands)
        return dx

    return run


@native
def _route(
    first: int, stop: int, regions: Regions, dy: Floats, x: Floats, y: Floats, channels: int, all_ties: bool,
    dx: Floats,
) -> None:  # fmt: skip
    """Add each gradient at the place of its window's maximum. A job is a vector of channels."""
    total, edges, tap_edges, shifts, _, targets, sources = regions
    zero = repeated(0)
    for region in range(total):
        for i in range(edges[region], edges[region + 1]):
            for channel in range(first * LANES, stop * LANES, LANES):
                count, at = channels - channel, targets[i] + channel
                grad, largest = load_first(dy + at, count), load_first(y + at, count)
                for tap in range(tap_edges[region], tap_edges[region + 1]):
                    at = sources[i] + shifts[tap] + channel
                    value = load_first(x + at, count)
                    store_first(
                        dx + at, count, load_first(dx + at, count) + if_equal(value, largest, grad, zero)
                    )
                    if not all_ties:
                        grad = if_equal(value, largest, zero, grad)
