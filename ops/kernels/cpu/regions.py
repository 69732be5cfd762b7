"""Which pixels each tap of a window joins, as boxes of offsets. Kernels that use them need no padding."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, product
from typing import NamedTuple

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.cpu.layouts import Box, Offsets, steps_of
from mxparams.ops.kernels.cpu.native import Ints
from mxparams.ops.options import Shape
from mxparams.ops.primitives.convolution import Window
from mxparams.ops.primitives.windows import WindowAxis


class Tap(NamedTuple):
    """A place in the kernel along one axis, the positions that it writes, and those that it reads."""

    number: int
    targets: range
    sources: range


def _taps(axis: WindowAxis, size: int, count: int) -> list[Tap]:
    found = [(range(count)[windows], range(size)[read]) for windows, read in axis.taps(size, count)]
    return [Tap((x[0] - y[0] * axis.stride + axis.pad) // axis.dilate, y, x) for y, x in found]


def _box(shape: Shape, ranges: Sequence[range]) -> Box:
    batch, *steps = steps_of(shape)
    start = sum(along.start * step for along, step in zip(ranges, steps))
    return start, (shape[0], *map(len, ranges)), (batch, *(r.step * step for r, step in zip(ranges, steps)))


def _flat_number(window: Window, numbers: Sequence[int]) -> int:
    return sum(n * math.prod(axis.kernel for axis in window[i + 1 :]) for i, n in enumerate(numbers))


def tap_boxes(window: Window, x_shape: Shape, y_shape: Shape) -> tuple[Array, Offsets, Offsets]:
    """The taps that read more than padding, and a box in `y` and one in `x` for each."""
    taps = list(product(*map(_taps, window, x_shape[2:], y_shape[2:])))
    return (
        np.array([_flat_number(window, [tap.number for tap in axes]) for axes in taps], np.int64),
        Offsets(*(_box((x_shape[0], *y_shape[1:]), [tap.targets for tap in axes]) for axes in taps)),
        Offsets(*(_box(x_shape, [tap.sources for tap in axes]) for axes in taps)),
    )


class Regions(NamedTuple):
    """Sets of pixels that have the same taps: the interior, each border and, backward, each phase of stride.

    Region `r` has the pixels from `edges[r]` on, and the taps from `tap_edges[r]` on. A pixel at `targets[i]`
    reads `sources[i] + shifts[t]` through the tap `numbers[t]`.
    """

    total: int
    edges: Ints
    tap_edges: Ints
    shifts: Ints
    numbers: Ints
    targets: Ints
    sources: Ints


def _runs(axis: WindowAxis, size: int, count: int, backward: bool) -> Iterator[tuple[range, dict[int, int]]]:
    """Targets with the same taps, and the source of the first of them for each tap."""
    taps, step, end = _taps(axis, size, count), 1, count
    if backward:
        taps, step, end = [Tap(tap.number, tap.sources, tap.targets) for tap in taps], axis.stride, size
    for phase in range(min(step, end)):
        mine = [tap for tap in taps if tap.targets.start % step == phase]
        cuts = {min(cut, end) for tap in mine for cut in (tap.targets[0], tap.targets[-1] + step)}
        for start, stop in pairwise(sorted({phase, end, *cuts})):
            reads = {
                tap.number: tap.sources[tap.targets.index(start)] for tap in mine if start in tap.targets
            }
            yield range(start, stop, step), reads


class Walk:
    """The `Regions` of windows from `x` to `y` or, `backward`, from `y` to `x`. A call lists their pixels."""

    def __init__(self, window: Window, x_shape: Shape, y_shape: Shape, backward: bool = False) -> None:
        source, target = (y_shape, x_shape) if backward else (x_shape, y_shape)
        strides, steps = [1 if backward else axis.stride for axis in window], steps_of(source)[1:]
        runs = (_runs(*along, backward) for along in zip(window, x_shape[2:], y_shape[2:]))
        targets, sources, counts, shifts, numbers = [], [], [], [], []
        for region in product(*runs):
            ranges, reads = zip(*region)
            targets.append(_box(target, ranges))
            sources.append(_box(source, [range(0, len(r) * s, s) for r, s in zip(ranges, strides)]))
            counts.append(math.prod(map(len, reads)))
            for tap in product(*reads):
                shifts.append(sum(read[n] * step for read, n, step in zip(reads, tap, steps)))
                numbers.append(_flat_number(window, tap))
        self._targets, self._sources = Offsets(*targets), Offsets(*sources)
        self._taps = [np.array(table, np.int64) for table in ([0, *accumulate(counts)], shifts, numbers)]
        self.pixels, self._total = self._targets.count, len(targets)

    def __call__(self) -> Regions:
        return Regions._make(
            (self._total, self._targets.edges, *self._taps, self._targets(), self._sources())
        )
