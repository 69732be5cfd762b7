"""Convolution and its gradients by Winograd's method, with up to four times fewer products.

The transforms mix all of a tile, so a NaN or an outlier would reach windows that do not hold it, and what
should be exactly 0 would be rounding noise. Results that could suffer are computed again directly.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.cpu.convolution import (
    DEPTH,
    PRODUCTS_PER_BYTE,
    Direct,
    Panels,
    Patches,
    panels_of,
    weight_buffer,
    with_scratch,
)
from mxparams.ops.kernels.cpu.epilogue import Epilogue, adding, epilogue_of, finish, steps_for
from mxparams.ops.kernels.cpu.layouts import Offsets, new_image, padding, plain, steps_of, transpose
from mxparams.ops.kernels.cpu.native import CACHE_LINE, Floats, Ints, native
from mxparams.ops.kernels.cpu.product import ROWS, VECTORS, even_share, multiply
from mxparams.ops.kernels.cpu.team import split
from mxparams.ops.kernels.cpu.transforms import (
    FORMS,
    bound_filter_grad,
    transform_filter,
    transform_filter_grad,
    transform_input,
    transform_output,
    transform_output_grad,
)
from mxparams.ops.kernels.cpu.vectors import (
    LANES,
    absolute,
    if_at_most,
    if_equal,
    largest_magnitude,
    load,
    maximum,
    prefetch,
    repeated,
    store,
)
from mxparams.ops.kernels.jit import inlined
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.convolution import Window

TILES, CHANNELS = 18 * ROWS, 64  # the most rows and depth of a product
GRAD_CHANNELS, GRAD_TILES = 64, 32  # the same for the weights' gradient
FILTER_COST = 6  # a filter's transform takes as long as its use on this many tiles
OUTLIER = 32  # times the largest magnitude in a window
HUGE = 1e30  # beyond which a transform may overflow
NOISE = 2.0**-19  # of the magnitudes in a sum, below which it may be rounding alone


class Axis(NamedTuple):
    """`count` tiles cover `size` results. Each reads a `span` of the padded input, at this `step`."""

    tile: int
    kernel: int
    span: int
    count: int  # type: ignore[assignment]
    size: int
    step: int


class Tiling(NamedTuple):
    """The tiles of a batch. The step `across` is the number of channels."""

    form: int
    total: int
    sample_step: int
    down: Axis
    across: Axis


class Blocking(NamedTuple):
    """The products `m = v @ u`, one at each point of a transform: their sizes, and the steps between them."""

    points: int
    height: int
    depth: int
    v_step: int
    u_step: int
    m_step: int
    v_rows: Ints
    v_columns: Ints
    m_rows: Ints


class Runs(NamedTuple):
    """Stretches of memory, a `step` apart."""

    start: Floats
    step: int
    total: int
    length: int


def _tiled(shape: Shape, window: Window) -> tuple[Tiling, Patches]:
    """The cheapest form for this kernel, and the padding to whole tiles."""
    sizes = [axis.count(size) for axis, size in zip(window, shape[2:])]

    def axes_of(form: int) -> list[Axis]:
        return [Axis(n, k, n + k - 1, -(-size // n), size, 0) for n, k, size in zip(*FORMS[form], sizes)]

    def cost(form: int) -> int:
        down, across = axes_of(form)
        return down.span * across.span * (shape[0] * down.count * across.count + FILTER_COST)

    form = min(
        (i for i, (_, kernel) in enumerate(FORMS) if kernel == tuple(a.kernel for a in window)), key=cost
    )
    patches = Patches(shape, window, 1, tuple(a.count * a.tile + a.kernel - 1 for a in axes_of(form)))
    down, across = (axis._replace(step=step) for axis, step in zip(axes_of(form), patches.steps[1:]))
    return Tiling(form, shape[0] * down.count * across.count, patches.steps[0], down, across), patches


def _blocked(
    kernel: Callable[..., None], tiling: Tiling, panels: Panels, shape: Shape, v_steps: Shape, v_size: int
) -> tuple[Callable[..., None], Blocking]:
    """The kernel with its scratch memory, and the blocking for a `v` of this shape and these steps."""
    (height, depth), points = shape, tiling.down.span * tiling.across.span
    # An extra vector keeps the points out of each other's sets in the cache.
    steps = [size + LANES for size in (v_size, depth * panels.width, height * panels.width)]
    tables = [
        step * np.arange(n, dtype=np.int64) for n, step in zip((*shape, height), (*v_steps, panels.width))
    ]
    size = points * (sum(steps) + (max(shape) + VECTORS) * LANES)
    return with_scratch(kernel, size, panels), Blocking._make((points, height, depth, *steps, *tables))


@inlined
def _place(tiling: Tiling, tile: int) -> tuple[int, int, int, int]:
    """A tile's offset in the padded input, its first pixel of the result, and its rows and columns there."""
    down, across = tiling.down, tiling.across
    line, left = tile // across.count, tile % across.count * across.tile
    sample, top = line // down.count, line % down.count * down.tile
    return (
        sample * tiling.sample_step + top * down.step + left * across.step,
        (sample * down.size + top) * across.size + left,
        min(down.tile, down.size - top),
        min(across.tile, across.size - left),
    )


@inlined
def _parts(blocking: Blocking, v: Floats) -> tuple[Floats, Floats, Floats]:
    """`u`, `m` and spare memory, which follow `v`."""
    u = v + blocking.points * blocking.v_step
    m = u + blocking.points * blocking.u_step
    return u, m, m + blocking.points * blocking.m_step


@native
def _multiply_points(
    blocking: Blocking,
    v: Floats,
    start: int,
    height: int,
    depth: int,
    step: int,
    width: int,
    adds: bool,
    ahead: Runs,
) -> None:
    """Meanwhile the memory `ahead` is prefetched."""
    (u, m, _), rows, columns = _parts(blocking, v), blocking.v_rows, blocking.v_columns
    share = -(-ahead.total // blocking.points)
    for point in range(blocking.points):
        for run in range(point * share, min((point + 1) * share, ahead.total)):
            for at in range(run * ahead.step, run * ahead.step + ahead.length, CACHE_LINE // 4):
                prefetch(ahead.start + at)
        a, b, c = (
            v + (point * blocking.v_step + start),
            u + point * blocking.u_step,
            m + point * blocking.m_step,
        )
        multiply(a, rows, height, columns, depth, b, step, width, c, blocking.m_rows, adds, b, 0)


@native
def _transform_inputs(
    tiling: Tiling, top: int, tiles: int, x: Floats, width: int, v: Floats, step: int, v_step: int
) -> None:
    down, across, v_row = tiling.down, tiling.across, tiling.across.span * v_step
    for tile in range(tiles):
        source, target = x + _place(tiling, top + tile)[0], v + tile * step
        for j in range(0, width, LANES):
            transform_input(tiling.form, source + j, down.step, across.step, target + j, v_row, v_step)


def _convolver(shape: Shape, window: Window, filters: int, is_transposed: bool) -> Callable[..., Array]:
    """The convolution. If it `is_transposed`, `w` is mirrored and its first two axes are swapped."""
    (tiling, patches), panels, channels = _tiled(shape, window), panels_of(filters, 1), shape[1]
    direct, new = Direct(patches, filters, 1), new_image((shape[0], filters, *patches.counts))
    tiles = even_share(tiling.total, TILES)
    most = CHANNELS if tiles > 4 * ROWS else CHANNELS // 2  # with few tiles, weights fill the cache
    depth = even_share(channels // LANES, most // LANES) * LANES
    jobs, blocking = _blocked(_convolve, tiling, panels, (tiles, depth), (channels, 1), tiles * channels)
    count = -(-tiling.total // tiles) * panels.count
    work = blocking.points * (tiling.total + FILTER_COST) * channels * filters // PRODUCTS_PER_BYTE

    def run(x: Array, w: Array, epilogue: Epilogue) -> Array:
        x, w, y, has_zeros = patches.pad(x), plain(w), new(), np.zeros(1, np.int64)
        split(jobs, count, work, tiling, blocking, panels, x, w, is_transposed, y, epilogue, has_zeros)
        pixels = np.arange(patches.rows.count) if has_zeros[0] else _suspect_pixels(tiling, x)
        if len(pixels):
            w = plain(w.swapaxes(0, 1)[..., ::-1, ::-1]) if is_transposed else w
            direct(x, patches.rows()[pixels], w, y, direct.y_rows()[pixels], epilogue)
        return y

    return run


def conv(call: Operands) -> Callable[..., Array]:
    """`y`, with its fused steps."""
    convolve = _convolver(call.x.shape, call.window, call.w.shape[0], False)
    return lambda x, w, *fused: convolve(x, w, epilogue_of(call, *fused))


def conv_grad_input(call: Operands) -> Callable[..., Array]:
    """`dx`."""
    window = tuple(axis._replace(pad=axis.kernel - 1 - axis.pad) for axis in call.window)
    convolve = _convolver(call.dy.shape, window, call.shape[1], True)
    return lambda dy, w, addend=None: convolve(dy, w, adding(addend))


@native
def _convolve(
    first: int, stop: int, tiling: Tiling, blocking: Blocking, panels: Panels, x: Floats, w: Floats,
    is_transposed: bool, y: Floats, epilogue: Epilogue, has_zeros: Ints, v: Floats,
) -> None:  # fmt: skip
    """A job is a block of tiles and a panel of filters, whose transforms are `v` and `u`."""
    channels, step, (_, m, spare) = tiling.across.step, panels.width, _parts(blocking, v)
    for job in range(first, stop):
        top, left = job // panels.count * blocking.height, job % panels.count * step
        tiles, width = min(blocking.height, tiling.total - top), min(step, panels.columns - left)
        if job == first or left == 0:
            _transform_inputs(tiling, top, tiles, x, channels, v, channels, blocking.v_step)
        for k in range(0, channels, blocking.depth):
            depth = min(blocking.depth, channels - k)
            weights = _weights(tiling, panels, w, is_transposed, left, k, depth)
            next_left, next_k = (left, k + depth) if k + depth < channels else (left + step, 0)
            ahead = _weights(tiling, panels, w, is_transposed, next_left, next_k, blocking.depth)
            if has_zeros[0] or _transform_filters(tiling, blocking, weights, is_transposed, step, v, ahead):
                has_zeros[0] = 1
                return
            _multiply_points(blocking, v, k, tiles, depth, step, width, k > 0, ahead)
        for tile in range(tiles):
            _, pixel, rows, columns = _place(tiling, top + tile)
            for j in range(0, width, LANES):
                source, m_row = m + (tile * step + j), tiling.across.span * blocking.m_step
                transform_output(tiling.form, source, m_row, blocking.m_step, spare, 4 * LANES, LANES)
                steps = steps_for(epilogue, left + j, LANES)
                for row in range(rows):
                    for column in range(columns):
                        at = (pixel + row * tiling.across.size + column) * panels.columns + left + j
                        finish(steps, load(spare + (4 * row + column) * LANES), y, at)


@inlined
def _weights(
    tiling: Tiling, panels: Panels, w: Floats, is_transposed: bool, left: int, k: int, depth: int
) -> Runs:
    """Those of the panel at `left`, for the channels from `k` on."""
    channels, taps = tiling.across.step, tiling.down.kernel * tiling.across.kernel
    width, depth = min(panels.width, panels.columns - left), min(depth, channels - k)
    if is_transposed:
        return Runs(w + taps * (k * panels.columns + left), taps * panels.columns, depth, taps * width)
    return Runs(w + taps * (left * channels + k), taps * channels, width, taps * depth)


@native
def _transform_filters(
    tiling: Tiling, blocking: Blocking, w: Runs, is_transposed: bool, step: int, v: Floats, ahead: Runs
) -> bool:
    """Returns whether a filter has several zeros, which is by design and not by chance."""
    (u, _, packed), zero, zeros = _parts(blocking, v), repeated(0), repeated(0)
    taps, u_step = tiling.down.kernel * tiling.across.kernel, blocking.u_step
    count, u_row = w.length // taps, tiling.across.span * u_step
    next_run = at = 0
    for run in range(0, w.total, 1 if is_transposed else LANES):
        source = w.start + run * w.step
        if is_transposed:
            transpose(source, taps, count, taps, packed, count)
            g, g_next, g_step, target, u_next = (
                packed + (taps - 1) * count,
                LANES,
                -count,
                u + run * step,
                LANES,
            )
        else:
            transpose(source, w.step, LANES, w.length, packed, LANES)
            g, g_next, g_step, target, u_next = packed, taps * LANES, LANES, u + run, step
        for _ in range(count // LANES if is_transposed else count):
            for tap in range(taps):
                prefetch(ahead.start + (next_run * ahead.step + at + tap * LANES))
            at += taps * LANES
            if at >= ahead.length:
                next_run, at = next_run + 1, 0
            least = transform_filter(
                tiling.form, g, tiling.across.kernel * g_step, g_step, target, u_row, u_step
            )
            g, target, zeros = g + g_next, target + u_next, if_equal(least, zero, zeros + repeated(1), zeros)
    return largest_magnitude(zeros) > 1


def _suspect_pixels(tiling: Tiling, x: Array) -> Array:
    """The results whose window is far smaller than the rest of their tile, or whose tile is not finite."""
    peaks = np.empty(x.size // x.shape[1], np.float32)
    split(_find_peaks, len(peaks), x.nbytes, x, x.shape[1], peaks)
    pixels = np.empty(len(x) * tiling.down.size * tiling.across.size, np.int64)
    return pixels[: _list_suspects(tiling, peaks, pixels)]


@native
def _find_peaks(first: int, stop: int, x: Floats, channels: int, peaks: Floats) -> None:
    for pixel in range(first, stop):
        largest = repeated(0)
        for at in range(pixel * channels, (pixel + 1) * channels, LANES):
            largest = maximum(largest, absolute(load(x + at)))
        peak = largest_magnitude(largest)
        peaks[pixel] = peak if peak < HUGE else np.inf


@inlined
def _reaches(peaks: Floats, row_step: int, rows: int, columns: int, enough: float) -> float:
    """The largest of a grid of peaks, or the first that is `enough`."""
    largest = peaks[0]
    for row in range(rows):
        for column in range(columns):
            largest = max(largest, peaks[row * row_step + column])
        if largest >= enough:
            break
    return largest


@native
def _list_suspects(tiling: Tiling, peaks: Floats, pixels: Ints) -> int:
    count, down, across, step = 0, tiling.down, tiling.across, tiling.down.step // tiling.across.step
    for tile in range(tiling.total):
        at, pixel, rows, columns = _place(tiling, tile)
        corner = peaks + at // across.step
        least = _reaches(corner, step, down.span, across.span, np.inf) / OUTLIER
        for row in range(rows):
            for column in range(columns):
                window = corner + (row * step + column)
                if least > HUGE or _reaches(window, step, down.kernel, across.kernel, least) < least:
                    pixels[count] = pixel + row * across.size + column
                    count += 1
    return count


class Pairs(NamedTuple):
    """The direct sum for a weight: its offset in a window, and each window with its pixel of `dy`."""

    taps: Ints
    total: int
    windows: Ints
    pixels: Ints
    sum_rows: Ints


def conv_grad_weight(call: Operands) -> Callable[..., Array]:
    """`dw`, through the transposes of the output's and the filters' transforms."""
    (filters, channels), (tiling, patches) = call.shape[:2], _tiled(call.x.shape, call.window)
    down, across, batch, panels = tiling.down, tiling.across, call.x.shape[0], panels_of(filters, 1)
    sizes = down.count * down.tile, across.count * across.tile
    pad_dy, steps = padding(call.dy.shape, (0, 0), sizes), steps_of((batch, filters, *sizes))
    dy_tiles = Offsets(
        (0, (batch, down.count, across.count), (steps[0], steps[1] * down.tile, filters * across.tile))
    )
    dy_pixels = Offsets((0, (batch, *patches.counts), steps))
    shape = (
        even_share(channels // LANES, GRAD_CHANNELS // LANES) * LANES,
        even_share(tiling.total, GRAD_TILES),
    )
    sum_rows = panels.width * np.arange(shape[0] * math.prod(call.shape[2:]), dtype=np.int64)

    def correlate(*arguments: object) -> None:
        _correlate(*arguments, np.empty(2 * len(sum_rows), np.int64))

    jobs, blocking = _blocked(correlate, tiling, panels, shape, (1, shape[0]), math.prod(shape))
    count = -(-channels // blocking.height) * panels.count
    work = blocking.points * tiling.total * channels * filters // PRODUCTS_PER_BYTE

    def run(dy: Array, x: Array, out: Array = None) -> Array:
        dw, images = weight_buffer(out, call.shape), (patches.pad(x), pad_dy(dy))
        pairs = patches.columns, dy_pixels.count, patches.rows(), dy_pixels(), sum_rows
        split(jobs, count, work, tiling, blocking, panels, *images, dy_tiles(), steps[1], dw, pairs)
        return dw

    return run


@native
def _correlate(
    first: int, stop: int, tiling: Tiling, blocking: Blocking, panels: Panels, x: Floats, dy: Floats,
    dy_tiles: Ints, dy_row: int, dw: Floats, pairs: Pairs, v: Floats, suspects: Ints,
) -> None:  # fmt: skip
    """A job is a block of channels and a panel of filters. `u` has the transforms of `dy`."""
    channels, step, taps = tiling.across.step, panels.width, tiling.down.kernel * tiling.across.kernel
    (u, m, spare), blocks, u_step = _parts(blocking, v), -(-channels // blocking.height), blocking.u_step
    for job in range(first, stop):
        top, left = job % blocks * blocking.height, job // blocks * step
        height, width = min(blocking.height, channels - top), min(step, panels.columns - left)
        result = _weights(tiling, panels, dw, False, left, top, height)
        has_u = job > first and top > 0 and blocking.depth == tiling.total
        for k in range(0, tiling.total, blocking.depth):
            depth, u_row = min(blocking.depth, tiling.total - k), tiling.across.span * u_step
            _transform_inputs(tiling, k, depth, x + top, height, v, blocking.height, blocking.v_step)
            for tile in range(0 if has_u else depth):
                for j in range(0, width, LANES):
                    source, target = dy + (dy_tiles[k + tile] + left + j), u + (tile * step + j)
                    transform_output_grad(tiling.form, source, dy_row, panels.columns, target, u_row, u_step)
            _multiply_points(blocking, v, 0, height, depth, step, width, k > 0, result)
        for weight in range(height * taps):
            suspects[weight] = 0
        for j in range(0, width, LANES):
            for i in range(height):
                for tap in range(taps):
                    prefetch(
                        result.start + (j + i % LANES) * result.step + (i - i % LANES) * taps + tap * LANES
                    )
                source, g = m + (i * step + j), spare + taps * i * LANES
                _filter_grad(tiling, source, blocking.m_step, g, suspects + i * taps)
            transpose(spare, LANES, taps * height, LANES, result.start + j * result.step, result.step)
        chunk = min(DEPTH, blocking.points * blocking.v_step // step)
        _sum_directly(suspects, x + top, dy + left, pairs, result, step, chunk, v, m)


@inlined
def _filter_grad(tiling: Tiling, m: Floats, m_step: int, g: Floats, suspects: Ints) -> None:
    """The gradients for a channel and a vector of filters. It marks the taps that may be lost in rounding."""
    taps, zero, one = tiling.down.kernel * tiling.across.kernel, repeated(0), repeated(1)
    bounds, m_row, g_row = g + taps * LANES, tiling.across.span * m_step, tiling.across.kernel * LANES
    transform_filter_grad(tiling.form, m, m_row, m_step, g, g_row, LANES)
    bound_filter_grad(tiling.form, m, m_row, m_step, bounds, g_row, LANES)
    for tap in range(taps):
        margin = absolute(load(g + tap * LANES)) - load(bounds + tap * LANES) * repeated(NOISE)
        if largest_magnitude(if_at_most(zero, margin, zero, one)):
            suspects[tap] = 1


@native
def _sum_directly(
    suspects: Ints, x: Floats, dy: Floats, pairs: Pairs, dw: Runs, step: int, chunk: int, b: Floats,
    sums: Floats,
) -> None:  # fmt: skip
    """The marked weights of a panel of filters, as one product: after a relu, they can be many."""
    count, rows, width = 0, suspects + dw.length, dw.total
    for weight in range(dw.length):
        if suspects[weight]:
            suspects[count], rows[count] = weight, pairs.taps[weight]
            count += 1
    for k in range(0, pairs.total if count else 0, chunk):
        depth = min(chunk, pairs.total - k)
        for i in range(depth):
            for j in range(0, width, LANES):
                store(b + (i * step + j), load(dy + (pairs.pixels[k + i] + j)))
        multiply(x, rows, count, pairs.windows + k, depth, b, step, width, sums, pairs.sum_rows, k > 0, b, 0)
    for i in range(count):
        for j in range(width):
            dw.start[j * dw.step + suspects[i]] = sums[i * step + j]
