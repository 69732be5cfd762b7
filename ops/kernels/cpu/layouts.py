"""Moving float32 values about: transposition, channels-last images, padding and tables of offsets."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.cpu.native import Floats, Ints, aligned, instruction, native
from mxparams.ops.kernels.cpu.team import split
from mxparams.ops.kernels.cpu.vectors import (
    INT,
    LANES,
    Builder,
    load,
    load_first,
    repeated,
    store,
    store_first,
    transposed,
)
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import Operands

Box = tuple[int, Sequence[int], Sequence[int]]
"""A grid of offsets: the first one, and the size and step of each of at most four axes."""


@instruction
def _transpose_square(builder: Builder, x: Floats, x_step: int, y: Floats, y_step: int) -> None:
    rows = [load(builder, builder.gep(x, [builder.mul(x_step, INT(i))])) for i in range(LANES)]
    for j, column in enumerate(transposed(builder, rows)):
        store(builder, builder.gep(y, [builder.mul(y_step, INT(j))]), column)


@instruction
def _transpose_edge(
    builder: Builder, x: Floats, x_step: int, height: int, width: int, y: Floats, y_step: int
) -> None:
    rows = []
    for i in map(INT, range(LANES)):
        offset = builder.select(builder.icmp_signed("<", i, height), builder.mul(x_step, i), INT(0))
        rows.append(load_first(builder, builder.gep(x, [offset]), width))
    for j, column in enumerate(transposed(builder, rows)):
        with builder.if_then(builder.icmp_signed("<", INT(j), width)):
            store_first(builder, builder.gep(y, [builder.mul(y_step, INT(j))]), height, column)


@native
def transpose(x: Floats, x_step: int, height: int, width: int, y: Floats, y_step: int) -> None:
    """`y[j * y_step + i] = x[i * x_step + j]`."""
    for i in range(0, height, LANES):
        for j in range(0, width, LANES):
            source, target = x + (i * x_step + j), y + (j * y_step + i)
            if i + LANES <= height and j + LANES <= width:
                _transpose_square(source, x_step, target, y_step)
            else:
                _transpose_edge(source, x_step, height - i, width - j, target, y_step)


@native
def copy_rows(x: Floats, x_step: int, height: int, width: int, y: Floats, y_step: int) -> None:
    """`y[i * y_step + j] = x[i * x_step + j]`."""
    for i in range(height):
        for j in range(0, width, LANES):
            store_first(y + (i * y_step + j), width - j, load_first(x + (i * x_step + j), width - j))


@native
def _transpose_each(first: int, stop: int, x: Floats, height: int, width: int, y: Floats) -> None:
    for sample in range(first, stop):
        at = sample * height * width
        for j in range(0, width, 256):  # few enough rows of `y` to stay in cache
            transpose(x + (at + j), width, height, min(256, width - j), y + (at + j * height), height)


def steps_of(shape: Shape) -> Shape:
    """The steps along the batch and each spatial axis of a channels-last image."""
    return tuple(shape[1] * math.prod(shape[axis:]) for axis in range(2, len(shape) + 1))


def new_image(shape: Shape) -> Callable[[], Array]:
    """A maker of empty channels-last images."""
    batch, *steps = steps_of(shape)
    return partial(aligned, math.prod(shape), shape, tuple(4 * step for step in (batch, 1, *steps)))


def is_channels_last(x: Array) -> bool:
    """Whether the array is dense, with axis 1 innermost."""
    return x.transpose(0, *range(2, x.ndim), 1).flags.c_contiguous


def channels_last(x: Array) -> Array:
    """The array in that layout; a copy only if it lies in another."""
    if is_channels_last(x):
        return x
    y = new_image(x.shape)()
    if x.flags.c_contiguous:
        split(_transpose_each, len(x), 2 * x.nbytes, x, x.shape[1], math.prod(x.shape[2:]), y)
    else:
        y[...] = x
    return y


def plain(x: Array) -> Array:
    """The array in C order; a copy only if it lies in another. None stays."""
    if x is None or x.flags.c_contiguous:
        return x
    if x.ndim < 2 or not is_channels_last(x):
        return x.copy()
    y = aligned(x.size, x.shape)
    split(_transpose_each, len(x), 2 * x.nbytes, x, math.prod(x.shape[2:]), x.shape[1], y)
    return y


def reorder(call: Operands) -> Callable[[Array], Array]:
    """From one layout to the other."""
    return plain if call.layout == "plain" else channels_last


class Offsets:
    """The offsets in some boxes, one after another. There is one for each pixel, so each call lists them."""

    def __init__(self, *boxes: Box) -> None:
        rows = [(at, *(1, 1, 1, *sizes)[-4:], *(0, 0, 0, *steps)[-4:]) for at, sizes, steps in boxes]
        self._boxes = np.array(rows, np.int64)
        self.edges = np.cumsum([0, *(math.prod(sizes) for _, sizes, _ in boxes)], dtype=np.int64)
        """Where each box begins in the table, and the last one ends."""
        self.count = int(self.edges[-1])

    def __call__(self) -> Array:
        table = np.empty(self.count, np.int64)
        _list_offsets(self._boxes, len(self._boxes), table)
        return table


@native
def _list_offsets(boxes: Ints, count: int, table: Ints) -> None:
    for number in range(count):
        sizes, steps = boxes + (9 * number + 1), boxes + (9 * number + 5)
        table[0], filled = boxes[9 * number], 1
        for axis in range(3, -1, -1):  # each axis repeats what the later ones gave
            for index in range(1, sizes[axis]):
                target, shift = table + index * filled, index * steps[axis]
                for i in range(filled):
                    target[i] = table[i] + shift
            filled *= sizes[axis]
        table = table + filled


def padding(shape: Shape, before: Shape, sizes: Shape) -> Callable[[Array], Array]:
    """A function that gives a channels-last image these sizes, with zeros `before` it and after."""
    if sizes == shape[2:]:
        return channels_last
    padded_shape = (*shape[:2], *sizes)
    new, steps = new_image(padded_shape), steps_of(padded_shape)
    start = sum(pad * step for pad, step in zip(before, steps[1:]))
    lines = Offsets((start, (shape[0], *shape[2:-1]), steps[:-1]))

    def pad(x: Array) -> Array:
        y = new()
        split(
            _pad,
            lines.count,
            2 * x.nbytes,
            channels_last(x),
            shape[1] * shape[-1],
            y,
            lines(),
            lines.count,
            y.size,
        )
        return y

    return pad


@native
def _pad(
    first: int, stop: int, x: Floats, length: int, y: Floats, lines: Ints, count: int, size: int
) -> None:
    for line in range(first, stop):
        copy_rows(x + line * length, 0, 1, length, y + lines[line], 0)
    for gap in range(first, stop + (stop == count)):
        end = lines[gap] if gap < count else size
        for at in range(lines[gap - 1] + length if gap else 0, end, LANES):
            store_first(y + at, end - at, repeated(0))
