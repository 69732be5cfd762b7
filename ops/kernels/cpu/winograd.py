"""Winograd's convolution: 3 x 3 filters on tiles of the image, with a half or a quarter of the products."""

import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from mxparams.ops.backend import product
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.kernels.cpu.channels_last import empty, placed
from mxparams.ops.kernels.cpu.derived import derived
from mxparams.ops.nn.convolution import Convolution
from mxparams.ops.nn.windows import Block, Slide, Windows, moved, windows_of
from mxparams.ops.options import Shape
from mxparams.ops.registry import kernel

# For each size of tile, where its polynomials are evaluated. Points near 1 keep rounding errors small.
POINTS = {2: (0, 1, -1), 4: (0, 0.75, -0.75, 1.5, -1.5)}
# Rounding errors go by the largest values in a tile. A window whose energy is this much smaller is redone.
MAX_ENERGY_RATIO = 128.0**2
COPY_COST = 24  # products that BLAS does in the time that NumPy takes to move one value


class Transforms(NamedTuple):
    """Matrices that take values to the domain in which a convolution is a product."""

    image: Array
    filters: Array
    features: Array


def along_one_axis(tile: int) -> Transforms:
    """Those for a row of this many outputs."""

    def evaluation(terms: int) -> Array:
        return np.vstack([np.vander(POINTS[tile], terms, increasing=True), np.eye(terms)[-1]])

    return Transforms(np.linalg.inv(evaluation(tile + 2)).T.round(12), evaluation(3), evaluation(tile))


@cache
def transforms(tile: int) -> Transforms:
    """Those for square tiles, flattened."""
    return Transforms(*(np.kron(matrix, matrix).astype(FLOAT32) for matrix in along_one_axis(tile)))


def cost(tile: int, channels: int, filters: int, counts: Shape) -> float:
    """The time with such tiles, as a share of that of the plain form. `counts` are batch, height, width."""
    batch, height, width = counts
    tiles, points = batch * math.ceil(height / tile) * math.ceil(width / tile), (tile + 2) ** 2
    products = channels * filters * (tiles + 2 * COPY_COST)
    transforming = tiles * (channels * (points + COPY_COST) + filters * (tile**2 + COPY_COST))
    return points * (products + transforming) / (9 * channels * (filters + COPY_COST / 2) * math.prod(counts))


def suits(op: Any, specs: Sequence[Any], highest_cost: float = 1) -> bool:
    """Whether the operator is one that tiles make faster."""
    if op.num_group > 1 or len(op.slides) != 2 or any(s != Slide(3, pad=min(s.pad, 2)) for s in op.slides):
        return False
    batch, channels, *sizes = moved(specs[0].shape, op.channels_at, 1)
    if specs[0].dtype != FLOAT32 or min(channels, op.num_filter) < 32 or batch == 0:
        return False
    counts = (batch, *map(Slide.count, op.slides, sizes))
    return min(cost(tile, channels, op.num_filter, counts) for tile in POINTS) < highest_cost


class Tiling:
    """The overlapping tiles of an image (channels, batch, height, width), and those of its features."""

    def __init__(self, windows: Windows, filters: int) -> None:
        channels, (batch, *counts) = windows.shape[0], windows.counts
        self.size = size = min(POINTS, key=lambda tile: cost(tile, channels, filters, windows.counts))
        covered = [math.ceil(count / size) * size for count in counts]
        self.reading = Windows(
            (channels, batch, *(n + 2 for n in covered)), (Slide(), *[Slide(size + 2, size)] * 2)
        )
        self.writing = Windows((filters, batch, *covered), (Slide(), *[Slide(size, size)] * 2))
        self.features_at = (..., *map(slice, counts))
        widest = max(channels, filters)  # a run should stay in the cache, yet make up for reading the filters
        self._tiles_at_once = max(2**19 // (widest * (size + 2) ** 2), widest)

    def blocks(self) -> Iterator[Block]:
        """The runs of tiles to work in."""
        return (block for block, _ in self.reading.blocks(self._tiles_at_once))


def unsafe_outputs(windows: Windows, tiling: Tiling, image: Array) -> tuple[Array, ...] | None:
    """The places (sample, row, column) that a NaN or a far larger value in their tile would spoil."""
    energy = _energy(image)
    if energy.max() < energy.min() * (MAX_ENERGY_RATIO / 9) and max(s.pad for s in windows.slides) < 2:
        return None
    padded: Array = np.zeros(tiling.reading.shape[1:], energy.dtype)
    padded[windows.interior] = energy
    rows = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    own = rows[..., :-2] + rows[..., 1:-1] + rows[..., 2:]
    tiled = own.reshape(len(own), -1, tiling.size, own.shape[2] // tiling.size, tiling.size)
    largest = tiled.max(axis=(2, 4), keepdims=True)
    safe = (tiled * MAX_ENERGY_RATIO >= largest) & np.isfinite(largest)
    places = np.nonzero(~safe.reshape(own.shape)[tiling.features_at])
    return places if len(places[0]) else None


def windows_at(windows: Windows, image: Array, places: tuple[Array, ...]) -> Array:
    """The windows at some places, each as a row."""
    view = windows.view(np, placed(image, windows.padded_shape, windows.interior))[:, 0]
    return view.transpose(3, 4, 5, 0, 1, 2)[places].reshape(len(places[0]), -1)


def is_sparse(filters: Array) -> bool:
    """Whether filters are pruned or made by hand, so that they may shut out all that fills a window."""
    return not filters[0].all()


tiling_of = lru_cache(maxsize=1024)(Tiling)


@kernel("cpu", suits)
class WinogradConvolution(Convolution):
    """Keeps the channels innermost."""

    def predict(self, data: Array, weight: Array) -> Array:
        """`forward` without a bias, for a weight that seldom changes."""
        image = self._arranged(data)
        windows = self._windows(image.shape, self.slides)
        tiling = tiling_of(windows, len(weight))
        if is_sparse(weight):
            return self.forward(np, data, weight)
        transformed = derived(_for_tiles, weight, tiling.size)
        return self._restored(_convolved(windows, tiling, image, transformed, weight))

    def convolve(self, xp: Backend, windows: Windows, image: Array, filters: Array) -> Array:
        if is_sparse(filters[0]):
            return super().convolve(xp, windows, image, filters)
        tiling = tiling_of(windows, filters.shape[1])
        return _convolved(windows, tiling, image, _for_tiles(filters[0], tiling.size), filters[0])

    def spread(self, xp: Backend, windows: Windows, features: Array, filters: Array) -> Array:
        if is_sparse(filters[0]):
            return super().spread(xp, windows, features, filters)
        # This is a convolution too: of the features, with each filter turned round.
        back = windows_of(features.shape, (Slide(), *(Slide(3, pad=2 - s.pad) for s in windows.slides[1:])))
        tiling = tiling_of(back, windows.shape[0])
        turned = np.ascontiguousarray(transforms(tiling.size).filters[:, ::-1])
        weight = filters[0].reshape(len(features), -1, 9)[..., ::-1].swapaxes(0, 1)
        return _convolved(back, tiling, features, _transformed_filters(turned, filters[0]), weight)

    def correlate(self, xp: Backend, windows: Windows, image: Array, features: Array, room: Array) -> Array:
        tiling = tiling_of(windows, len(features))
        energy = _energy(features)
        if unsafe_outputs(windows, tiling, image) or not energy.max() / MAX_ENERGY_RATIO < np.median(energy):
            return super().correlate(xp, windows, image, features, room)
        total: Array = None
        matrices = transforms(tiling.size)
        padded = placed(image, tiling.reading.shape, windows.interior)
        covered = placed(features, tiling.writing.shape, tiling.features_at)
        for block in tiling.blocks():
            left = _transformed(matrices.features, _tiles(tiling.writing, covered, block))
            part = left.swapaxes(1, 2) @ _transformed(matrices.image, _tiles(tiling.reading, padded, block))
            total = part if total is None else np.add(total, part, out=total)
        return product(np, total.reshape(len(total), -1).T, matrices.filters, room)

    def _compact(self, xp: Backend, array: Array) -> Array:
        return array


def _convolved(windows: Windows, tiling: Tiling, image: Array, filters: Array, weight: Array) -> Array:
    """The features, given the weight and its transform (points, channels in, channels out)."""
    matrices, padded = transforms(tiling.size), placed(image, tiling.reading.shape, windows.interior)
    features = empty(tiling.writing.shape, image.dtype)
    for block in tiling.blocks():
        products = _transformed(matrices.image, _tiles(tiling.reading, padded, block)) @ filters
        target = _tiles(tiling.writing, features, block)
        target[...] = (matrices.features.T @ products.reshape(len(products), -1)).reshape(target.shape)
    if places := unsafe_outputs(windows, tiling, image):
        features[(slice(None), *places)] = (
            weight.reshape(len(weight), -1) @ windows_at(windows, image, places).T
        )
    return features[tiling.features_at]


def _energy(image: Array) -> Array:
    """Each pixel's sum of squares over the channels."""
    return np.einsum("cnhw,cnhw->nhw", image, image)


def _tiles(tiles: Windows, image: Array, block: Block) -> Array:
    """A view as (row in the tile, column in the tile, *the tile's place, channels)."""
    return tiles.view(np, image).transpose(1, 2, 3, 4, 5, 6, 0)[(0, slice(None), slice(None), *block)]


def _transformed(matrix: Array, tiles: Array) -> Array:
    """Such tiles as (points, tiles, channels)."""
    return (matrix @ tiles.reshape(matrix.shape[1], -1)).reshape(len(matrix), -1, tiles.shape[-1])


def _transformed_filters(matrix: Array, filters: Array) -> Array:
    """The filters as (points, filters, channels)."""
    return (matrix @ filters.reshape(-1, 9).T).reshape(len(matrix), len(filters), -1)


def _for_tiles(filters: Array, tile: int) -> Array:
    """The filters as `_convolved` takes them."""
    return _transformed_filters(transforms(tile).filters, filters).swapaxes(1, 2)
