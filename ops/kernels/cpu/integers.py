"""Quantized arithmetic. It works on pairs of int16, which a CPU multiplies and adds in one instruction."""

import math
import operator
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from mxparams.ops.declaration import Array
from mxparams.ops.kernels import jit
from mxparams.ops.kernels.cpu.layouts import Offsets
from mxparams.ops.kernels.cpu.native import Floats, Ints, Pointer, aligned, declare, instruction, native
from mxparams.ops.kernels.cpu.product import PANEL, ROWS, VECTORS
from mxparams.ops.kernels.cpu.team import split
from mxparams.ops.kernels.cpu.vectors import (
    INT,
    INT32,
    LANES,
    VECTOR,
    Builder,
    Vector,
    call_llvm,
    clipped,
    first_lanes,
    load,
    load_first,
    multiply_add,
    repeated,
    splat,
    store,
    store_first,
)
from mxparams.ops.kernels.jit import inlined
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.convolution import output_shape
from mxparams.ops.primitives.integers import limits_of

_bytes = Pointer(types.int8)
Bytes = Annotated[Any, _bytes]
declare(operator.add, _bytes(_bytes, types.int64), lambda builder, p, i: builder.gep(p, [i]))

FLOAT, SIGNED, UNSIGNED, WIDE, NOTHING = range(5)
KINDS = {np.dtype(name): kind for kind, name in enumerate(("float32", "int8", "uint8", "int32"))}
BLOCK = 256 * ROWS  # pixels that share one packing of the weights
_SUMS, _PAIRS = ir.VectorType(INT32, LANES), ir.VectorType(ir.IntType(16), 2 * LANES)


def _shuffle(builder: Builder, first: Any, second: Any, places: Any) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(INT32, len(places))(list(places)))


def _access(builder: Builder, address: Any, count: Any, bits: int, values: Any = None) -> Any:
    """Load the first `count` integers, or store them if there are `values`."""
    kind, name = ir.VectorType(ir.IntType(bits), LANES), f"v{LANES}i{bits}.p0"
    pointer, result = builder.bitcast(address, kind.as_pointer()), cgutils.alloca_once(builder, kind)
    with builder.if_else(builder.icmp_signed(">=", count, INT(LANES)), likely=True) as (whole, part):
        with whole:
            if values is None:
                builder.store(builder.load(pointer, align=1), result)
            else:
                builder.store(values, pointer, align=1)
        with part:
            mask = first_lanes(builder, count)
            if values is None:
                loaded = call_llvm(builder, f"masked.load.{name}", kind, pointer, INT32(1), mask, kind(None))
                builder.store(loaded, result)
            else:
                call_llvm(builder, f"masked.store.{name}", ir.VoidType(), values, pointer, INT32(1), mask)
    return builder.load(result)


def _loader(bits: int, widen: str) -> Callable[..., Any]:
    @instruction
    def load_whole(builder: Builder, address: Bytes, count: int) -> Vector:
        return builder.sitofp(getattr(builder, widen)(_access(builder, address, count, bits), _SUMS), VECTOR)

    return load_whole


def _storer(bits: int) -> Callable[..., Any]:
    @instruction
    def store_nearest(builder: Builder, address: Bytes, count: int, values: Vector) -> None:
        whole = builder.fptosi(call_llvm(builder, f"rint.v{LANES}f32", VECTOR, values), _SUMS)
        narrow = whole if bits == 32 else builder.trunc(whole, ir.VectorType(ir.IntType(bits), LANES))
        _access(builder, address, count, bits, narrow)

    return store_nearest


_load_signed, _load_unsigned, _load_short = _loader(8, "sext"), _loader(8, "zext"), _loader(16, "sext")
_store_byte, _store_wide = _storer(8), _storer(32)


@instruction
def _load_wide(builder: Builder, address: Bytes, count: int) -> Vector:
    return builder.sitofp(_access(builder, address, count, 32), VECTOR)


@instruction
def _floats(builder: Builder, address: Bytes) -> Floats:
    return builder.bitcast(address, ir.FloatType().as_pointer())


@inlined
def _read(array: Bytes, kind: int, at: int, count: int) -> Vector:
    if kind == SIGNED:
        return _load_signed(array + at, count)
    if kind == UNSIGNED:
        return _load_unsigned(array + at, count)
    if kind == WIDE:
        return _load_wide(array + 4 * at, count)
    return load_first(_floats(array) + at, count)


@inlined
def _write(array: Bytes, kind: int, at: int, count: int, values: Vector) -> None:
    if kind == FLOAT:
        store_first(_floats(array) + at, count, values)
    elif kind == WIDE:
        _store_wide(array + 4 * at, count, values)
    else:
        _store_byte(array + at, count, values)


def rescale(call: Operands) -> Callable[..., Array]:
    """The result lies as `x` does."""
    size, kinds, limits = call.x.size, (KINDS[call.x.dtype], KINDS[call.dtype]), limits_of(call.dtype)

    def run(x: Array, factor: Array) -> Array:
        if not x.flags.c_contiguous and not (x.ndim > 2 and np.moveaxis(x, 1, -1).flags.c_contiguous):
            x = x.copy()
        y = np.empty_like(x, call.dtype)
        split(_rescale, -(-size // LANES), 4 * size, x, y, *kinds, size, factor, *limits)
        return y

    return run


@native
def _rescale(
    first: int, stop: int, x: Bytes, y: Bytes, x_kind: int, y_kind: int, size: int, factor: Floats,
    low: float, high: float,
) -> None:  # fmt: skip
    scale, least, most = repeated(factor[0]), repeated(low), repeated(high)
    for at in range(first * LANES, stop * LANES, LANES):
        _write(y, y_kind, at, size - at, clipped(_read(x, x_kind, at, size - at) * scale, least, most))


class Layer(NamedTuple):
    """A convolution. `x` is padded int16, channels last; `rows` and `taps` are byte offsets into it."""

    x: Bytes
    rows: Ints
    taps: Ints
    tap_count: int
    filters: int
    bias: Floats
    scale: Floats
    addend: Bytes
    addend_kind: int
    factor: float
    low: float
    high: float
    y: Bytes
    y_kind: int


@inlined
def _finish(layer: Layer, sums: Vector, pixel: int, channel: int, count: int) -> None:
    at = pixel * layer.filters + channel
    values = (sums + load_first(layer.bias + channel, count)) * load_first(layer.scale + channel, count)
    if layer.addend_kind != NOTHING:
        values = values + _read(layer.addend, layer.addend_kind, at, count) * repeated(layer.factor)
    _write(layer.y, layer.y_kind, at, count, clipped(values, repeated(layer.low), repeated(layer.high)))


def conv(call: Operands) -> Callable[..., Array]:
    """`y`, channels last."""
    (batch, _, *sizes), (filters, channels, *kernel), groups = call.x.shape, call.w.shape, call.groups
    counts, is_depthwise = output_shape(call)[2:], channels == 1 and groups == filters > 1
    is_depthwise &= math.prod(kernel) <= 512  # its sums are in float32, which holds no more products exactly
    even = channels if is_depthwise else channels + channels % 2
    padded_shape = (batch, *(size + 2 * axis.pad for size, axis in zip(sizes, call.window)), groups, even)
    inner = [slice(axis.pad, axis.pad + size) for size, axis in zip(sizes, call.window)]
    interior = (slice(None), *inner, slice(None), slice(channels))
    sample, *strides = (2 * math.prod(padded_shape[axis + 1 :]) for axis in range(len(sizes) + 1))
    between = [stride * axis.stride for stride, axis in zip(strides, call.window)]
    taps = Offsets(
        (0, tuple(kernel), tuple(step * axis.dilate for step, axis in zip(strides, call.window)))
    )()
    pixels, (least, most) = batch * math.prod(counts), limits_of(call.dtype)
    rows = Offsets((0, (batch, *counts), (sample, *between)))
    new = np.empty if padded_shape == (batch, *sizes, groups, channels) else np.zeros
    panels = groups * -(-filters // groups // PANEL)
    blocks = max(-(-pixels // BLOCK), -(-jit.thread_count() // panels))
    block, work = -(-pixels // (blocks * ROWS)) * ROWS, pixels * call.w.size // 8

    last, filters_last = (0, *range(2, len(sizes) + 2), 1), (*range(2, len(sizes) + 2), 1, 0)
    first, y_kind = (0, len(sizes) + 1, *range(1, len(sizes) + 1)), KINDS[call.dtype]

    def run(x: Array, w: Array, bias: Array, scale: Array, addend: Array, steps: Array) -> Array:
        padded = new(padded_shape, np.int16)
        padded[interior] = x.transpose(last).reshape(batch, *sizes, groups, channels)
        w = np.ascontiguousarray(w.transpose(filters_last))
        y, (factor, low, high) = np.empty((batch, *counts, filters), call.dtype), steps.tolist()
        kind = NOTHING if addend is None else KINDS[addend.dtype]
        addend = None if addend is None else np.ascontiguousarray(addend.transpose(last))
        bounds = min(max(low, least), most), max(min(high, most), least)
        layer = (
            padded,
            rows(),
            taps,
            len(taps),
            filters,
            bias,
            scale,
            addend,
            kind,
            factor,
            *bounds,
            y,
            y_kind,
        )
        if is_depthwise:
            split(_depthwise, pixels, 8 * work, layer, w.astype(np.float32))
        else:
            split(direct, -(-pixels // block) * panels, work, layer, w, pixels, block, groups, channels)
        return y.transpose(first)

    def direct(*arguments: Any) -> None:
        _direct(*arguments, aligned(len(taps) * even // 2 * PANEL), aligned(ROWS * PANEL))

    return run


@native
def _depthwise(first: int, stop: int, layer: Layer, w: Floats) -> None:
    for pixel in range(first, stop):
        for channel in range(0, layer.filters, LANES):
            window, count, sums = (
                layer.x + layer.rows[pixel] + 2 * channel,
                layer.filters - channel,
                repeated(0),
            )
            for tap in range(layer.tap_count):
                weights = load_first(w + tap * layer.filters + channel, count)
                sums = multiply_add(_load_short(window + layer.taps[tap], count), weights, sums)
            _finish(layer, sums, pixel, channel, count)


@instruction
def _interleave(builder: Builder, first: Bytes, count: int, second: Bytes, second_count: int) -> Vector:
    """The weights of two channels, as one pair of int16 for each filter."""
    rows = _access(builder, first, count, 8), _access(builder, second, second_count, 8)
    pairs = _shuffle(builder, *rows, [lane + half * LANES for lane in range(LANES) for half in (0, 1)])
    return builder.bitcast(builder.sext(pairs, _PAIRS), VECTOR)


def _multiplier(vectors: int) -> Callable[..., Any]:
    @instruction
    def multiply(
        builder: Builder, x: Bytes, rows: Ints, height: int, taps: Ints, tap_count: int, pairs: int,
        panel: Floats, tile: Floats,
    ) -> None:  # fmt: skip
        """Fill a tile with the sums for `height` windows and one panel of filters."""
        sums = [
            [cgutils.alloca_once_value(builder, _SUMS(None)) for _ in range(vectors)] for _ in range(ROWS)
        ]
        places = [
            builder.select(builder.icmp_signed("<", INT(r), height), INT(r), INT(0)) for r in range(ROWS)
        ]
        windows = [builder.gep(x, [builder.load(builder.gep(rows, [place]))]) for place in places]
        panel, wide = builder.bitcast(panel, _PAIRS.as_pointer()), ir.VectorType(INT32, 2 * LANES)
        with cgutils.for_range(builder, tap_count) as tap, cgutils.for_range(builder, pairs) as pair:
            offset = builder.add(
                builder.load(builder.gep(taps, [tap.index])), builder.mul(pair.index, INT(4))
            )
            depth = builder.add(builder.mul(tap.index, pairs), pair.index)
            line = builder.gep(panel, [builder.mul(depth, INT(VECTORS))])
            weights = [builder.load(builder.gep(line, [INT(v)]), align=4) for v in range(vectors)]
            for window, row in zip(windows, sums):
                both = builder.load(
                    builder.bitcast(builder.gep(window, [offset]), INT32.as_pointer()), align=2
                )
                values = builder.sext(builder.bitcast(splat(builder, both), _PAIRS), wide)
                for weight, total in zip(weights, row):
                    products = builder.mul(values, builder.sext(weight, wide))
                    halves = [_shuffle(builder, products, products, range(h, 2 * LANES, 2)) for h in (0, 1)]
                    builder.store(builder.add(builder.load(total), builder.add(*halves)), total)
        for r, row in enumerate(sums):
            for v, total in enumerate(row):
                place = builder.gep(tile, [INT(r * PANEL + v * LANES)])
                store(builder, place, builder.sitofp(builder.load(total), VECTOR))

    return multiply


_multiply, _multiply_half = _multiplier(VECTORS), _multiplier(VECTORS // 2)


@native
def _direct(
    first: int, stop: int, layer: Layer, w: Bytes, pixels: int, block: int, groups: int, channels: int,
    panel: Floats, tile: Floats,
) -> None:  # fmt: skip
    """A job is a block of pixels, and a panel of the filters of one group."""
    filters, pairs, taps = layer.filters, (channels + 1) // 2, layer.tap_count
    share = filters // groups
    panels = -(-share // PANEL)
    for job in range(first, stop):
        top, group, left = job // (panels * groups) * block, job // panels % groups, job % panels * PANEL
        column, width = group * share + left, min(PANEL, share - left)
        for tap in range(taps):
            for pair in range(pairs):
                line, is_whole = w + (tap * channels + 2 * pair) * filters + column, 2 * pair + 1 < channels
                for at in range(0, PANEL, LANES):
                    both = _interleave(line + at, width - at, line + filters + at, (width - at) * is_whole)
                    store(panel + (tap * pairs + pair) * PANEL + at, both)
        x = layer.x + 4 * group * pairs
        for pixel in range(top, min(top + block, pixels), ROWS):
            height = min(ROWS, pixels - pixel)
            if width > PANEL // 2:
                _multiply(x, layer.rows + pixel, height, layer.taps, taps, pairs, panel, tile)
            else:
                _multiply_half(x, layer.rows + pixel, height, layer.taps, taps, pairs, panel, tile)
            for row in range(height):
                for at in range(0, width, LANES):
                    _finish(layer, load(tile + row * PANEL + at), pixel + row, column + at, width - at)
