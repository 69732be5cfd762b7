"""Reading images between their pixels, as a sparse matrix that many channels share. See `pixels.py`."""

import math
from typing import NamedTuple

import numpy as np

from mxparams.ops.backend import scatter_add, scipy
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import require
from mxparams.ops.masking import zero_unless
from mxparams.ops.vision.chunks import IN_CACHE, chunks
from mxparams.ops.vision.pixels import renumbered

_FEW_CHANNELS = 2  # for so few, building a sparse matrix costs more than it saves


class Taps(NamedTuple):
    """Weighted sums of pixels. Both arrays are (terms, sums). A term of weight 0 is left out, even of NaN."""

    xp: Backend
    places: Array
    weights: Array

    def read(self, pixels: Array) -> Array:
        """A row of channels for each sum."""
        if self.xp is np and pixels.shape[1] > _FEW_CHANNELS:
            return self._matrix(self.places, len(pixels)) @ pixels
        total = self.xp.zeros((self.places.shape[1], pixels.shape[1]), pixels.dtype)
        for run in chunks(self.xp, len(self.places), total.size, on_host=IN_CACHE):
            for term in self._weighted(pixels.take(self.places[run], axis=0), self.weights[run]):
                total += term
        return total

    def grad_input(self, rows: Array, pixels: Array) -> None:
        """The transpose of `read`, added to `pixels`."""
        if self.xp is not np:
            for places, weights in zip(self.places, self.weights):
                self.xp.add.at(pixels, places, self._weighted(rows, weights))
            return
        # The product is a new array, so it covers only the pixels that get something.
        touched, numbers = renumbered(self.places, len(pixels))
        if rows.shape[1] > _FEW_CHANNELS:
            pixels[touched] += self._matrix(numbers, len(touched)).T @ rows
            return
        places, weights = numbers.T.ravel(), self.weights.T
        for channel, values in zip(pixels.T, rows.T):
            terms = self._weighted(values[:, None, None], weights).ravel()
            channel[touched] += scatter_add(np, touched.shape, places, terms)

    def _weighted(self, rows: Array, weights: Array) -> Array:
        return zero_unless(self.xp, weights[..., None] != 0, rows) * weights[..., None]

    def _matrix(self, places: Array, width: int) -> Array:
        terms, sums = places.shape
        parts = self.weights.T.flatten(), places.T.flatten(), np.arange(sums + 1) * terms
        matrix = scipy(np, "sparse").csr_matrix(parts, (sums, width))
        matrix.eliminate_zeros()
        return matrix


class Neighbours(NamedTuple):
    """The pixels before and after points along one axis, their weights, and their derivatives."""

    size: int
    pixels: tuple[Array, Array]
    weights: tuple[Array, Array]
    derivatives: tuple[Array, Array]

    def scaled(self, factor: Array) -> "Neighbours":
        """The same, with every value multiplied by a factor."""
        (before, after), (falling, rising) = self.weights, self.derivatives
        weights, derivatives = (before * factor, after * factor), (falling * factor, rising * factor)
        return self._replace(weights=weights, derivatives=derivatives)


def with_edges(xp: Backend, position: Array, size: int, inside: Array) -> Neighbours:
    """Points beyond the outermost pixels read those pixels, provided that they are `inside`."""
    position = xp.where(inside, position, 0).clip(0, size - 1)
    floor, counts = xp.floor(position), inside.astype(position.dtype)
    before, fraction = floor.astype(xp.int64), position - floor
    pixels = xp.minimum(before, size - 1), xp.minimum(before + 1, size - 1)  # floats may round the size up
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
    """Points on planes, whose values are summed along the first `summed` axes.

    `plane` and the arrays of `down` and `across` broadcast together; the latter two have all the axes.
    """

    def __init__(
        self, xp: Backend, plane: Array, down: Neighbours, across: Neighbours, summed: int = 0
    ) -> None:
        require(down.size and across.size, f"data has no pixels to read: it is {down.size} x {across.size}")
        self.xp, self.down, self.across, self._summed = xp, down, across, summed
        starts = _pair(xp, *[(plane * down.size + row) * across.size for row in down.pixels])
        self._places = self._join_corners(starts[:, None] + _pair(xp, *across.pixels))

    def values(self) -> Taps:
        """The interpolated values."""
        return self._taps(self.down.weights, self.across.weights)

    def gradient(self, pixels: Array, grad: Array) -> tuple[Array, Array]:
        """The gradient of moving the points of each sum down, and across; `grad` is that of the values."""
        down, across = self.down, self.across
        derivatives = (
            self._taps(down.derivatives, across.weights),
            self._taps(down.weights, across.derivatives),
        )
        grad_y, grad_x = (
            zero_unless(
                self.xp, taps.weights.any(axis=0), self.xp.einsum("pc,pc->p", taps.read(pixels), grad)
            )
            for taps in derivatives
        )
        return grad_y, grad_x

    def _taps(self, down: tuple[Array, Array], across: tuple[Array, Array]) -> Taps:
        weights = _pair(self.xp, *down)[:, None] * _pair(self.xp, *across)
        return Taps(self.xp, self._places, self._join_corners(weights))

    def _join_corners(self, corners: Array) -> Array:
        return corners.reshape(math.prod(corners.shape[: 2 + self._summed]), -1)


def _pair(xp: Backend, first: Array, second: Array) -> Array:
    """`stack`, without its checks, which cost more than a small call's arithmetic."""
    return xp.concatenate([first[None], second[None]])
