"""Averaging regions of interest at points between the pixels."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import require
from mxparams.ops.options import Fraction, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import known
from mxparams.ops.vision import regions
from mxparams.ops.vision.bilinear import Points, Taps, with_edges
from mxparams.ops.vision.chunks import chunks
from mxparams.ops.vision.pixels import blank_pixels, check_size, to_images, to_pixels

_MOST_POINTS = 2**24  # in one region


class Aligning(regions.OnRegions):
    """Each bin is the mean of a regular grid of points. A region of an image that is not there gives 0."""

    pooled_size: Shape
    spatial_scale: Fraction

    on_host = True

    @property
    def grid(self) -> int:
        """The points along each side of a bin. Unless it is positive, there is about one for each pixel."""
        raise NotImplementedError

    @property
    def planes(self) -> int:
        """Into how many planes the channels are dealt: one, or one for each bin."""
        return 1

    def extents(self, xp: Backend, rois: Array) -> tuple[Array, Array, Array, Array]:
        """The top, left, height and width of each region, in pixels."""
        raise NotImplementedError

    def to_image_coordinates(self, xp: Backend, rois: Array, y: Array, x: Array) -> tuple[Array, Array]:
        """Where points within the `extents` lie in the image."""
        return y, x

    def check(self) -> None:
        check_size("pooled_size", self.pooled_size)

    def pooled_shape(self, channels: int) -> Shape:
        require(
            not known(channels) or channels % self.planes == 0,
            f"position_sensitive needs channels for each of {self.planes} bins, but data has {channels}",
        )
        return channels // self.planes, *self.pooled_size

    def forward(self, xp: Backend, data: Array, rois: Array, *, out_shape: Shape) -> Array:
        pixels, result = to_pixels(xp, data, 1, self.planes), xp.empty(out_shape, data.dtype)
        for chosen, taps in self._batches(xp, data.shape, rois.astype(data.dtype)):
            bins = taps.read(pixels).reshape(-1, *self.pooled_size, pixels.shape[1])
            result[chosen] = bins.transpose(0, 3, 1, 2)
        return result

    def backward(self, xp: Backend, grad: Array, rois: Array, shapes: list[Shape]) -> Array:
        pixels = blank_pixels(xp, shapes[0], grad.dtype, 1, self.planes)
        for chosen, taps in self._batches(xp, shapes[0], rois.astype(grad.dtype)):
            taps.grad_input(to_pixels(xp, grad[chosen]), pixels)
        return to_images(pixels, shapes[0], 1, self.planes)

    def _batches(self, xp: Backend, shape: Shape, rois: Array) -> Iterator[tuple[Any, Taps]]:
        """Some regions at a time, which have the same grid, and the sums that give their bins."""
        require(min(shape) > 0 or not len(rois), f"data has no pixels to read: its shape is {shape}")
        for members, grid in self._by_grid(xp, rois):
            each = math.prod(self.pooled_size) * max(shape[1] // self.planes, 8 * math.prod(grid))
            for run in chunks(xp, len(members), each):
                chosen = run if self.grid > 0 else members[run]
                yield chosen, self._taps(xp, shape, rois[chosen], grid)

    def _by_grid(self, xp: Backend, rois: Array) -> Iterator[tuple[Any, Shape]]:
        if self.grid > 0:
            yield range(len(rois)), (self.grid, self.grid)
            return
        sizes = np.stack(self.extents(xp, rois)[2:], axis=1)
        grids = np.fmax(np.ceil(sizes / np.array(self.pooled_size, sizes.dtype)), 1)
        require(
            grids.prod(axis=1).max(initial=0) * math.prod(self.pooled_size) <= _MOST_POINTS,
            f"rois holds a region {np.fmax(sizes, 0).max(initial=0):g} pixels long, too large to sample",
        )
        members = defaultdict(list)
        for index, grid in enumerate(grids.astype(int).tolist()):
            members[tuple(grid)].append(index)
        for grid in sorted(members):
            yield members[grid], grid

    def _taps(self, xp: Backend, shape: Shape, rois: Array, grid: Shape) -> Taps:
        """The arrays here have the axes (point's row, point's column, region, bin's row, bin's column)."""
        batch, _, height, width = shape
        top, left, tall, wide = self.extents(xp, rois)
        y = _sample_positions(xp, top, tall, self.pooled_size[0], grid[0])[:, None, :, :, None]
        x = _sample_positions(xp, left, wide, self.pooled_size[1], grid[1])[None, :, :, None, :]
        y, x = self.to_image_coordinates(xp, rois, y, x)
        image, exists = (_per_region(values) for values in regions.images_of(xp, rois, batch))
        plane = image * self.planes
        if self.planes > 1:
            plane = plane + xp.arange(self.planes).reshape(self.pooled_size)
        down = with_edges(xp, y, height, (y >= -1) & (y <= height) & exists).scaled(1 / math.prod(grid))
        return Points(xp, plane, down, with_edges(xp, x, width, (x >= -1) & (x <= width)), summed=2).values()


def _sample_positions(xp: Backend, start: Array, length: Array, bins: int, points: int) -> Array:
    """The middles of the equal parts of each bin along one axis: (points, regions, bins)."""
    size = (length / bins)[:, None]
    edges = start[:, None] + xp.arange(bins, dtype=start.dtype) * size
    return edges + (xp.arange(points, dtype=start.dtype)[:, None, None] + 0.5) * size / points


def _per_region(values: Array) -> Array:
    return values[:, None, None]


@operator("_contrib_ROIAlign")
class ROIAlign(Aligning):
    """Cuts each region into `pooled_size` bins, and averages `sample_ratio` squared points of each.

    A row of `rois` is (image, x1, y1, x2, y2), in units of `1 / spatial_scale` pixels. `aligned` puts the
    pixels' centers at halves. With `position_sensitive`, each bin reads channels of its own.
    """

    sample_ratio: int = -1
    position_sensitive: bool = False
    aligned: bool = False

    @property
    def on_host(self) -> bool:  # type: ignore[override]
        """Without a fixed grid, the amount of work depends on the regions."""
        return self.grid <= 0

    @property
    def grid(self) -> int:
        return self.sample_ratio

    @property
    def planes(self) -> int:
        return math.prod(self.pooled_size) if self.position_sensitive else 1

    def extents(self, xp: Backend, rois: Array) -> tuple[Array, Array, Array, Array]:
        x1, y1, x2, y2 = rois[:, 1:].T * regions.as_single(self.spatial_scale) - 0.5 * self.aligned
        if self.aligned:
            return y1, x1, y2 - y1, x2 - x1
        return y1, x1, xp.maximum(y2 - y1, 1), xp.maximum(x2 - x1, 1)


@operator("_contrib_RROIAlign")
class RotatedROIAlign(Aligning):
    """`ROIAlign` for turned regions: a row of `rois` is (image, x, y, width, height, angle in degrees)."""

    sampling_ratio: int = -1

    roi_columns = 6

    @property
    def grid(self) -> int:
        return self.sampling_ratio

    def extents(self, xp: Backend, rois: Array) -> tuple[Array, Array, Array, Array]:
        width, height = xp.maximum(rois[:, 3:5].T * regions.as_single(self.spatial_scale), 1)
        return -height / 2, -width / 2, height, width

    def to_image_coordinates(self, xp: Backend, rois: Array, y: Array, x: Array) -> tuple[Array, Array]:
        center_x, center_y = map(_per_region, rois[:, 1:3].T * regions.as_single(self.spatial_scale))
        angle = _per_region(xp.deg2rad(rois[:, 5]))
        cosine, sine = xp.cos(angle), xp.sin(angle)
        return y * cosine - x * sine + center_y, x * cosine + y * sine + center_x
