"""Reading images between their pixels, as a sparse matrix that many channels share.

Images are handed over as `pixels`: a row of channels for each pixel of each plane. A plane is an image, or
a share of its channels that is read at points of its own.
"""

import math
from typing import NamedTuple

import numpy as np

from mxparams.ops.backend import scipy
from mxparams.ops.declaration import Array, Backend


class Taps(NamedTuple):
    """Weighted sums of pixels. Both arrays are (sums, terms)."""

    xp: Backend
    index: Array  # type: ignore[assignment]
    weight: Array

    def read(self, pixels: Array) -> Array:
        """A row of channels for each sum."""
        if self.xp is np:
            return self._matrix(self.index, len(pixels)) @ pixels
        total = self.xp.zeros((len(self.index), pixels.shape[1]), pixels.dtype)
        for index, weight in zip(self.index.T, self.weight.T):
            total += pixels.take(index, axis=0) * weight[:, None]
        return total

    def spread(self, rows: Array, pixels: Array) -> None:
        """The transpose of `read`, added to `pixels`."""
        if self.xp is not np:
            for index, weight in zip(self.index.T, self.weight.T):
                self.xp.add.at(pixels, index, rows * weight[:, None])
            return
        # The product is a new array, so it covers only the pixels that get something.
        numbers = np.zeros(len(pixels), np.int32)
        numbers[self.index] = 1
        touched = np.flatnonzero(numbers)
        numbers[touched] = np.arange(len(touched))
        pixels[touched] += self._matrix(numbers[self.index], len(touched)).T @ rows

    def _matrix(self, index: Array, width: int) -> Array:
        starts = np.arange(len(index) + 1) * index.shape[1]
        return scipy(np, "sparse").csr_matrix(
            (self.weight.ravel(), index.ravel(), starts), (len(index), width)
        )


class Neighbours(NamedTuple):
    """The pixels before and after points along one axis, their weights, and the slopes of those."""

    size: int
    pixels: tuple[Array, Array]
    weights: tuple[Array, Array]
    slopes: tuple[Array, Array]

    def scaled(self, factor: Array) -> "Neighbours":
        """The same, with every value multiplied by a factor."""
        (before, after), (falling, rising) = self.weights, self.slopes
        return self._replace(
            weights=(before * factor, after * factor), slopes=(falling * factor, rising * factor)
        )


def with_edges(xp: Backend, position: Array, size: int, inside: Array) -> Neighbours:
    """Points beyond the outermost pixels read those pixels, provided that they are `inside`."""
    position = xp.where(inside, position, 0).clip(0, size - 1)
    floor, counts = xp.floor(position), inside.astype(position.dtype)
    before, fraction = floor.astype(xp.int64), position - floor
    pixels = before, xp.minimum(before + 1, size - 1)
    return Neighbours(size, pixels, (counts - fraction, fraction), (-counts, counts))


def with_zeros(xp: Backend, position: Array, size: int, inside: Array) -> Neighbours:
    """There are zeros around the image. Points that are `inside` must lie from -1 to below `size`."""
    position = xp.where(inside, position, 0)
    floor = xp.floor(position)
    before, fraction = floor.astype(xp.int64), position - floor
    first, second = ((inside & exists).astype(floor.dtype) for exists in (before >= 0, before < size - 1))
    pixels = xp.maximum(before, 0), xp.minimum(before + 1, size - 1)
    return Neighbours(size, pixels, (first * (1 - fraction), second * fraction), (-first, second))


class Points:
    """Points on planes. The arrays broadcast together, and values are summed along the last `summed` axes."""

    def __init__(
        self, xp: Backend, plane: Array, down: Neighbours, across: Neighbours, summed: int = 0
    ) -> None:
        self.xp, self.down, self.across, self._summed = xp, down, across, summed
        starts = [(plane * down.size + row) * across.size for row in down.pixels]
        self._index = self._joined([start + column for start in starts for column in across.pixels])

    def values(self) -> Taps:
        """The interpolated values."""
        return self._taps(self.down.weights, self.across.weights)

    def gradient(self, pixels: Array, grad: Array) -> tuple[Array, Array]:
        """The gradient of moving the points of each sum down, and across; `grad` is that of the values."""
        down, across = self.down, self.across
        by_y, by_x = (
            self.xp.einsum("pc,pc->p", self._taps(*factors).read(pixels), grad)
            for factors in ((down.slopes, across.weights), (down.weights, across.slopes))
        )
        return by_y, by_x

    def _taps(self, down: tuple[Array, Array], across: tuple[Array, Array]) -> Taps:
        return Taps(
            self.xp, self._index, self._joined([first * second for first in down for second in across])
        )

    def _joined(self, corners: list[Array]) -> Array:
        joined = self.xp.stack(corners, axis=-1)
        return joined.reshape(-1, math.prod(joined.shape[-1 - self._summed :]))


def runs(xp: Backend, count: int, each: int, least: int = 1) -> list[slice]:
    """Slices of `count` items that take `each` elements apiece, short enough to bound the memory."""
    step = max((2**20 if xp is np else 2**26) // max(each, 1), least)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]
