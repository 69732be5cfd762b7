"""Direct convolution and its gradients, for any window and any groups, as products with panels."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels import jit
from mxparams.ops.kernels.cpu.epilogue import Epilogue, epilogue_of, finish, has_steps, steps_for
from mxparams.ops.kernels.cpu.layouts import (
    Offsets,
    channels_last,
    copy_rows,
    new_image,
    padding,
    plain,
    steps_of,
    transpose,
)
from mxparams.ops.kernels.cpu.native import CACHE_LINE, Floats, Ints, aligned, native
from mxparams.ops.kernels.cpu.product import PANEL, ROWS, even_share, multiply, panel_width
from mxparams.ops.kernels.cpu.regions import tap_boxes
from mxparams.ops.kernels.cpu.team import split
from mxparams.ops.kernels.cpu.vectors import LANES, load_first
from mxparams.ops.kernels.jit import inlined
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.convolution import Window, output_shape
from mxparams.ops.primitives.windows import WindowAxis

DEPTH = 128  # rows of a packed panel that stays in the first-level cache
BLOCK = 80 * ROWS  # pixels that share one packing
STRIP = 4 * ROWS  # pixels that are finished together, while they are in the first-level cache
PRODUCTS_PER_BYTE = 4  # what takes as long as a byte of the work that `split` counts


class Panels(NamedTuple):
    """Columns in groups, each cut into `count` panels of a `width`. The last of a group may be narrower."""

    groups: int
    columns: int
    width: int
    count: int  # type: ignore[assignment]


def panels_of(columns: int, groups: int) -> Panels:
    """The panels for this many columns in all."""
    width = panel_width(columns // groups)
    return Panels(groups, columns // groups, width, -(-(columns // groups) // width))


@inlined
def _job(panels: Panels, job: int) -> tuple[int, int, int, int]:
    """Its block of rows, its group, its panel's first column among those of all groups, and the width."""
    block, group = job // (panels.count * panels.groups), job // panels.count % panels.groups
    left = job % panels.count * panels.width
    return block, group, group * panels.columns + left, min(panels.width, panels.columns - left)


def with_scratch(function: Callable[..., None], size: int, panels: Panels) -> Callable[..., None]:
    """The function of a range of jobs, with memory of its own as its last argument."""

    def run(*arguments: object) -> None:
        scratch = aligned(size)
        if panels.columns % LANES:  # stray subnormal numbers in the spare lanes would be slow
            scratch.fill(0)
        function(*arguments, scratch)

    return run


class Patches:
    """The matrix of windows (im2col) as offsets into a padded image, with columns in the weights' order."""

    def __init__(self, shape: Shape, window: Window, groups: int, sizes: Shape = ()) -> None:
        sizes = sizes or tuple(size + 2 * axis.pad for size, axis in zip(shape[2:], window))
        self.padded_shape = (*shape[:2], *sizes)
        batch, *steps = self.steps = steps_of(self.padded_shape)
        self.pad = padding(shape, tuple(axis.pad for axis in window), sizes)
        self.counts, self.channels = tuple(map(WindowAxis.count, window, shape[2:])), shape[1] // groups
        between = [step * axis.stride for step, axis in zip(steps, window)]
        within = [step * axis.dilate for step, axis in zip(steps, window)]
        self.rows = Offsets((0, (shape[0], *self.counts), (batch, *between)))
        self.columns = Offsets((0, (self.channels, *(axis.kernel for axis in window)), (1, *within)))()


class Direct:
    """The convolution of padded images."""

    def __init__(self, patches: Patches, filters: int, groups: int) -> None:
        self._patches, self._panels = patches, panels_of(filters, groups)
        most = DEPTH if patches.rows.count <= 4 * STRIP else 4 * DEPTH  # fewer passes over a large y
        self._depth = even_share(-(-len(patches.columns) // LANES), most // LANES) * LANES
        self._jobs = with_scratch(_convolve, self._depth * PANEL, self._panels)
        self.y_rows = Offsets((0, (patches.rows.count,), (filters,)))

    def __call__(self, x: Array, rows: Array, w: Array, y: Array, y_rows: Array, epilogue: Epilogue) -> None:
        """Compute the pixels of `y` at `y_rows`, from the windows at `rows`."""
        panels, columns, height = self._panels, self._patches.columns, len(rows)
        blocks = -(-height // BLOCK)
        if panels.groups * panels.count * blocks % jit.thread_count() and height > 2 * STRIP:
            blocks += -blocks % jit.thread_count()
        block = -(-height // (blocks * ROWS)) * ROWS
        operands = x, rows, height, block, columns, len(columns), self._depth, self._patches.channels, w
        count = -(-height // block) * panels.groups * panels.count
        split(self._jobs, count, height * w.size // PRODUCTS_PER_BYTE, *operands, panels, y, y_rows, epilogue)


def conv(call: Operands) -> Callable[..., Array]:
    """`y`, with its fused steps."""
    patches = Patches(call.x.shape, call.window, call.groups)
    direct = Direct(patches, call.w.shape[0], call.groups)
    new = new_image((call.x.shape[0], call.w.shape[0], *patches.counts))

    def run(x: Array, w: Array, *fused: Array) -> Array:
        y = new()
        direct(patches.pad(x), patches.rows(), plain(w), y, direct.y_rows(), epilogue_of(call, *fused))
        return y

    return run


@native
def _convolve(
    first: int, stop: int, x: Floats, rows: Ints, height: int, block: int, columns: Ints, depth: int,
    chunk: int, channels: int, w: Floats, panels: Panels, y: Floats, y_rows: Ints, epilogue: Epilogue,
    b: Floats,
) -> None:  # fmt: skip
    """A job is a block of pixels and a panel of filters."""
    step = panels.width
    for job in range(first, stop):
        index, group, left, width = _job(panels, job)
        top, bottom, a, c = index * block, min((index + 1) * block, height), x + group * channels, y + left
        ahead, pace = w + (left + width) * depth, min(-(-step * ROWS // (bottom - top)), CACHE_LINE // 4)
        for k in range(0, depth, chunk):
            count, i, taps = min(chunk, depth - k), top, columns + k
            transpose(w + (left * depth + k), depth, width, count, b, step)
            while i < bottom:
                strip = STRIP if bottom - i >= STRIP + 2 * ROWS else bottom - i
                multiply(a, rows + i, strip, taps, count, b, step, width, c, y_rows + i, k > 0, ahead, pace)
                if k + count == depth and has_steps(epilogue):
                    _finish_rows(epilogue, y, y_rows + i, strip, left, width)
                ahead, i = ahead + STRIP // ROWS * count * pace, i + strip


@native
def _finish_rows(epilogue: Epilogue, y: Floats, rows: Ints, height: int, left: int, width: int) -> None:
    for channel in range(left, left + width, LANES):
        count = left + width - channel
        steps = steps_for(epilogue, channel, count)
        for i in range(height):
            finish(steps, load_first(y + (rows[i] + channel), count), y, rows[i] + channel)


def conv_grad_input(call: Operands) -> Callable[..., Array]:
    """`dx`. Each tap of the kernel adds its product to the pixels that it read."""
    return _by_taps(call, call.dy.shape, call.shape, False)


def conv_by_taps(call: Operands) -> Callable[..., Array]:
    """`y`, in one group. Each tap adds its product to those pixels for which it reads no padding."""
    shape = output_shape(call)
    convolve, rows = (
        _by_taps(call, call.x.shape, shape, True),
        Offsets((0, (math.prod(shape) // shape[1],), (shape[1],))),
    )

    def run(x: Array, w: Array, *fused: Array) -> Array:
        y = convolve(x, w)
        split(_finish_pixels, rows.count, y.nbytes, epilogue_of(call, *fused), y, rows(), shape[1])
        return y

    return run


@native
def _finish_pixels(first: int, stop: int, epilogue: Epilogue, y: Floats, rows: Ints, filters: int) -> None:
    for top in range(first, stop if has_steps(epilogue) else first, STRIP):
        _finish_rows(epilogue, y, rows + top, min(STRIP, stop - top), 0, filters)


def _by_taps(call: Operands, source: Shape, target: Shape, is_forward: bool) -> Callable[..., Array]:
    """From `x` to `y` or from `dy` to `dx`, which have these shapes, with a product for each tap."""
    batch, taps, panels = source[0], math.prod(call.w.shape[2:]), panels_of(target[1], call.groups)
    x_shape, y_shape = (source, target) if is_forward else (target, source)
    samples = even_share(batch, max(BLOCK // math.prod(y_shape[2:]), 1))
    while batch % samples:
        samples += 1
    numbers, y_rows, x_rows = tap_boxes(call.window, (samples, *x_shape[1:]), y_shape)
    a_rows, c_rows = (x_rows, y_rows) if is_forward else (y_rows, x_rows)
    depth = source[1] // call.groups
    chunk = even_share(depth, max(8 * DEPTH // (taps + 1), LANES))
    jobs, new = with_scratch(_scatter, taps * (chunk + 1) * PANEL, panels), new_image(target)
    steps = samples * math.prod(source[1:]), samples * math.prod(target[1:])
    covers = taps == 1 and c_rows.count * target[1] == steps[1]
    columns = np.arange(chunk, dtype=np.int64)
    work = math.prod(y_shape) * math.prod(call.w.shape[1:]) // PRODUCTS_PER_BYTE

    def run(a: Array, w: Array, addend: Array = None) -> Array:
        c, adds = new(), addend is not None or not covers
        if adds:
            c[...] = 0 if addend is None else channels_last(addend)
        boxes = len(numbers), numbers, a_rows.edges, a_rows(), c_rows(), *steps
        operands = channels_last(a), plain(w), is_forward, depth, taps, chunk, columns, panels, c, adds
        split(jobs, batch // samples * call.groups * panels.count, work, *boxes, *operands)
        return c

    return run


@native
def _scatter(
    first: int, stop: int, boxes: int, numbers: Ints, edges: Ints, a_rows: Ints, c_rows: Ints, a_step: int,
    c_step: int, source: Floats, w: Floats, is_forward: bool, depth: int, taps: int, chunk: int,
    columns: Ints, panels: Panels, target: Floats, adds: bool, packed: Floats,
) -> None:  # fmt: skip
    """A job is a block of samples and a panel of the target's channels."""
    step = panels.width
    if is_forward:
        w_step, b_step, tap_step = depth * taps, taps * step, step
    else:
        w_step, b_step, tap_step = panels.columns * taps, step, (chunk + 1) * step
    for job in range(first, stop):
        block, group, left, width = _job(panels, job)
        c = target + (block * c_step + left)
        for k in range(0, depth, chunk):
            count, start, goes_on = min(chunk, depth - k), group * depth + k, adds or k > 0
            if is_forward:
                transpose(w + (left * w_step + k * taps), w_step, width, count * taps, packed, step)
            else:
                weights = w + (left % panels.columns * taps + start * w_step)
                _pack_channels(weights, w_step, count, width, taps, packed, step, tap_step)
            for box in range(boxes):
                a, b, top = source + (block * a_step + start), packed + numbers[box] * tap_step, edges[box]
                height = edges[box + 1] - top
                multiply(
                    a, a_rows + top, height, columns, count, b, b_step, width, c, c_rows + top, goes_on, b, 0
                )


@native
def _pack_channels(
    w: Floats, w_step: int, filters: int, width: int, taps: int, packed: Floats, step: int, tap_step: int
) -> None:
    """A panel whose columns are channels: `packed[tap * tap_step + filter * step + channel]`."""
    if taps == 1:
        copy_rows(w, w_step, filters, width, packed, step)
    else:
        for i in range(filters):
            transpose(w + i * w_step, taps, width, taps, packed + i * step, tap_step)


def thin_conv_grad_input(call: Operands) -> Callable[..., Array]:
    """`dx` for too few channels to fill a vector: `dy @ w` is that of the matrix of windows (col2im)."""
    patches, batch = Patches(call.shape, call.window, 1), call.shape[0]
    panels, pixels = panels_of(len(patches.columns), 1), patches.rows.count // batch
    samples, filters = even_share(batch, max(BLOCK // pixels, 1)), call.w.shape[0]
    jobs, new = with_scratch(_col2im, (filters + STRIP) * PANEL, panels), new_image(patches.padded_shape)
    interior = (..., *(slice(axis.pad, axis.pad + size) for axis, size in zip(call.window, call.shape[2:])))
    tables = [
        step * np.arange(n, dtype=np.int64) for n, step in ((STRIP, filters), (filters, 1), (STRIP, PANEL))
    ]
    count, work = -(-batch // samples), call.dy.size * panels.columns // PRODUCTS_PER_BYTE

    def run(dy: Array, w: Array, addend: Array = None) -> Array:
        dx = new()
        dx.fill(0)
        windows = dx, patches.rows(), patches.rows.count, samples * pixels, patches.columns
        split(jobs, count, work, channels_last(dy), plain(w), filters, panels, *windows, *tables)
        return dx[interior] if addend is None else dx[interior] + addend

    return run


@native
def _col2im(
    first: int, stop: int, dy: Floats, w: Floats, filters: int, panels: Panels, dx: Floats, rows: Ints,
    height: int, block: int, taps: Ints, dy_rows: Ints, columns: Ints, c_rows: Ints, b: Floats,
) -> None:  # fmt: skip
    """A job is a block of samples."""
    c = b + filters * PANEL
    for job in range(first * panels.count, stop * panels.count):
        index, _, left, width = _job(panels, job)
        bottom = min((index + 1) * block, height)
        copy_rows(w + left, panels.columns, filters, width, b, PANEL)
        for top in range(index * block, bottom, STRIP):
            strip = min(STRIP, bottom - top)
            multiply(
                dy + top * filters, dy_rows, strip, columns, filters, b, PANEL, width, c, c_rows, False, b, 0
            )
            for i in range(strip):
                window, grads = dx + rows[top + i], c + i * PANEL
                for j in range(width):
                    window[taps[left + j]] += grads[j]


def weight_buffer(out: Array, shape: Shape) -> Array:
    """`out` if a kernel can write to it, and otherwise a new array."""
    return out if out is not None and out.flags.carray else np.empty(shape, np.float32)


def conv_grad_weight(call: Operands) -> Callable[..., Array]:
    """`dw`, transposed: the matrix of windows, transposed, times `dy`."""
    patches, panels = Patches(call.x.shape, call.window, call.groups), panels_of(call.shape[0], call.groups)
    height, pixels = len(patches.columns), patches.rows.count
    shares = jit.thread_count() if call.groups * panels.count % jit.thread_count() else 1
    block = -(-even_share(height, min(BLOCK, -(-height // shares))) // ROWS) * ROWS
    jobs = with_scratch(_correlate, (DEPTH + block) * PANEL, panels)
    count, sum_rows = (
        -(-height // block) * call.groups * panels.count,
        np.arange(block, dtype=np.int64) * PANEL,
    )

    def run(dy: Array, x: Array, out: Array = None) -> Array:
        dw = weight_buffer(out, call.shape)
        windows = patches.pad(x), patches.columns, height, block, patches.rows(), pixels, patches.channels
        split(
            jobs,
            count,
            pixels * dw.size // PRODUCTS_PER_BYTE,
            *windows,
            channels_last(dy),
            panels,
            dw,
            sum_rows,
        )
        return dw

    return run


@native
def _correlate(
    first: int, stop: int, x: Floats, taps: Ints, height: int, block: int, windows: Ints, pixels: int,
    channels: int, dy: Floats, panels: Panels, dw: Floats, sum_rows: Ints, b: Floats,
) -> None:  # fmt: skip
    """A job is a block of a filter's weights and a panel of filters."""
    filters, step, sums = panels.groups * panels.columns, panels.width, b + DEPTH * PANEL
    for job in range(first, stop):
        index, group, left, width = _job(panels, job)
        top, rows, a = index * block, min(block, height - index * block), x + group * channels
        for k in range(0, pixels, DEPTH):
            count = min(DEPTH, pixels - k)
            copy_rows(dy + (k * filters + left), filters, count, width, b, step)
            multiply(a, taps + top, rows, windows + k, count, b, step, width, sums, sum_rows, k > 0, b, 0)
        transpose(sums, PANEL, rows, width, dw + (left * height + top), height)
