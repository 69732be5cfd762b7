"""Pooling of regions in which each bin reads channels of its own, as R-FCN does."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Fraction, NonNegative, Positive, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, known
from mxparams.ops.vision import regions
from mxparams.ops.vision.bilinear import Neighbours, Points, Taps, with_edges
from mxparams.ops.vision.pixels import to_images, to_pixels
from mxparams.ops.vision.runs import runs


class PositionSensitive(regions.OnRegions):
    """Data has `group_size` squared channels for each of `output_dim`; a bin's place picks one of them."""

    spatial_scale: Fraction
    output_dim: Positive
    pooled_size: Positive
    group_size: NonNegative

    @property
    def planes(self) -> int:
        """The number of channels that go into one of the output's."""
        return (self.group_size or self.pooled_size) ** 2

    def pooled_shape(self, channels: int) -> Shape:
        needed = self.output_dim * self.planes
        require(
            not known(channels) or channels >= needed,
            f"output_dim and group_size call for {needed} channels, but data has {channels}",
        )
        return self.output_dim, self.pooled_size, self.pooled_size

    def _used(self, data: Array) -> Array:
        """The channels that are read; data may have more."""
        require(min(data.shape) > 0, f"data has no pixels to read: its shape is {data.shape}")
        return data[:, : self.output_dim * self.planes]

    def _bin_planes(self, xp: Backend) -> Array:
        """The plane that each bin reads, by its row and column."""
        side = self.group_size or self.pooled_size
        groups = xp.arange(self.pooled_size) * side // self.pooled_size
        return groups[:, None] * side + groups

    def _extents(self, xp: Backend, rois: Array, shift: float) -> tuple[Array, Array]:
        """The regions' first corners and their sizes, each as a row of x and a row of y."""
        corners, scale = regions.rounded(xp, rois[:, 1:].T), regions.as_single(self.spatial_scale)
        start, stop = corners[:2] * scale - shift, (corners[2:] + 1) * scale - shift
        return start, xp.maximum(stop - start, 0.1)


@operator("_contrib_PSROIPooling")
class PSROIPooling(PositionSensitive):
    """Cuts each region into `pooled_size` squared bins, and averages each in the channel for its place.

    A row of `rois` is (image, x1, y1, x2, y2), in units of `1 / spatial_scale` pixels. `group_size` is the
    number of places along each side; 0 means `pooled_size`.
    """

    group_size: NonNegative = 0

    def forward(self, xp: Backend, data: Array, rois: Array, *, out_shape: Shape) -> Array:
        # In a table of running sums, four entries give the sum of any rectangle.
        split = self._used(data).reshape(len(data), self.output_dim, self.planes, *data.shape[2:])
        table = self._table(xp, data.shape)
        table[1:, 1:] = split.transpose(3, 4, 0, 2, 1)
        _accumulate(xp, table)
        bins = self._taps(xp, data.shape, rois.astype(data.dtype)).read(table.reshape(-1, self.output_dim))
        return to_images(bins, out_shape)

    def backward(self, xp: Backend, grad: Array, rois: Array, shapes: list[Shape]) -> Array:
        table, rows = self._table(xp, shapes[0]), to_pixels(xp, grad).astype(xp.float64)
        self._taps(xp, shapes[0], rois.astype(grad.dtype)).spread(rows, table.reshape(-1, self.output_dim))
        _accumulate(xp, table)  # each bin's four signed corners grow into its rectangle
        by_data = xp.zeros(shapes[0], grad.dtype)
        used = self._used(by_data)
        used[...] = table[:-1, :-1].astype(grad.dtype).transpose(2, 4, 3, 0, 1).reshape(used.shape)
        return by_data

    def _table(self, xp: Backend, shape: Shape) -> Array:
        batch, _, height, width = shape
        return xp.zeros((height + 1, width + 1, batch, self.planes, self.output_dim), xp.float64)

    def _taps(self, xp: Backend, shape: Shape, rois: Array) -> Taps:
        batch, _, height, width = shape
        start, size = self._extents(xp, rois, 0)
        edges = xp.arange(self.pooled_size + 1, dtype=rois.dtype) * (size / self.pooled_size)[..., None]
        edges += start[..., None]
        left, right = (ends[:, None] for ends in _whole_pixels(xp, edges[0], width))
        top, bottom = (ends[:, :, None] for ends in _whole_pixels(xp, edges[1], height))
        image, exists = (values[:, None, None] for values in regions.images_of(xp, rois, batch))
        plane, area = image * self.planes + self._bin_planes(xp), (bottom - top) * (right - left)
        corners = xp.stack([y * (width + 1) + x for y in (top, bottom) for x in (left, right)])
        share = (exists & (area > 0)) / xp.maximum(area, 1)
        weight = xp.stack([share, -share, -share, share])
        index = corners * (batch * self.planes) + plane
        return Taps(xp, index.reshape(4, -1), weight.reshape(4, -1))


def _whole_pixels(xp: Backend, edges: Array, size: int) -> tuple[Array, Array]:
    """The first pixel of each bin, and the one after its last."""
    edges = xp.fmin(xp.fmax(edges, 0), size)
    return xp.floor(edges[:, :-1]).astype(xp.int64), xp.ceil(edges[:, 1:]).astype(xp.int64)


def _accumulate(xp: Backend, table: Array) -> None:
    """Running sums along the first two axes, in place."""
    for lines in table, table.swapaxes(0, 1):
        if xp is np:  # NumPy's cumsum is several times slower along an outer axis
            for before, line in pairwise(lines):
                line += before
        else:
            lines[...] = lines.cumsum(axis=0)


@operator("_contrib_DeformablePSROIPooling")
class DeformablePSROIPooling(PositionSensitive):
    """`PSROIPooling` whose bins move, and are the mean of `sample_per_part` squared points.

    `trans` is (regions, 2 * classes, part_size, part_size): for each class's share of the output channels,
    how far each part of a region moves across and down, in units of `trans_std` times the region's size.
    """

    group_size: Positive
    pooled_size: Positive
    part_size: NonNegative = 0
    sample_per_part: Positive = 1
    trans_std: Fraction = 0.0
    no_trans: bool = False

    hidden_outputs = 1

    @property
    def parts(self) -> int:
        """The number of parts along each side of a region that move on their own."""
        return self.part_size or self.pooled_size

    def unused_inputs(self) -> tuple[str, ...]:
        return ("trans",) if self.no_trans else ()

    def infer_shape(self, shapes: Shapes) -> None:
        super().infer_shape(shapes)
        if not self.no_trans:
            shapes.trans = (shapes.rois[0], UNKNOWN, self.parts, self.parts)
            moves = shapes.trans[1]
            require(
                not known(moves) or (moves > 0 and moves % 2 == 0 and 2 * self.output_dim % moves == 0),
                f"trans has {moves} channels, but needs 2 for each class, and classes that divide output_dim",
            )

    def forward(
        self, xp: Backend, data: Array, rois: Array, trans: Array = None, *, out_shape: Shape
    ) -> Array:
        classes, result = self._classes(trans), xp.empty(out_shape, data.dtype)
        pixels = to_pixels(xp, self._used(data), classes, self.planes)
        for run, points, _ in self._batches(xp, data, rois, trans):
            result[run] = to_images(points.values().read(pixels), result[run].shape, classes)
        return result

    def backward(
        self, xp: Backend, grad: Array, data: Array, rois: Array, trans: Array, wanted: list[bool]
    ) -> tuple[Array, ...]:
        classes, by_data = self._classes(trans), xp.zeros(data.shape, data.dtype)
        pixels = to_pixels(xp, self._used(data), classes, self.planes)
        by_pixels = xp.zeros_like(pixels)
        by_trans = xp.empty(trans.shape, trans.dtype) if not self.no_trans and wanted[2] else None
        in_part = (self._bin_parts(xp, data.dtype)[:, None] == xp.arange(self.parts)).astype(data.dtype)
        for run, points, size in self._batches(xp, data, rois, trans):
            rows = to_pixels(xp, grad[run], classes)
            if wanted[0]:
                points.values().spread(rows, by_pixels)
            if by_trans is not None:
                by_y, by_x = points.gradient(pixels, rows)
                by_bin = xp.stack([by_x, by_y]).reshape(2, -1, classes, *grad.shape[2:])
                by_part = in_part.T @ by_bin @ in_part * (size * self.trans_std)
                by_trans[run] = by_part.transpose(1, 2, 0, 3, 4).reshape(by_trans[run].shape)
        used = self._used(by_data)
        used[...] = to_images(by_pixels, used.shape, classes, self.planes)
        return by_data, None, by_trans

    def _classes(self, trans: Array) -> int:
        return 1 if self.no_trans else trans.shape[1] // 2

    def _bin_parts(self, xp: Backend, dtype: Any) -> Array:
        return (xp.arange(self.pooled_size, dtype=dtype) / self.pooled_size * self.parts).astype(xp.int64)

    def _batches(
        self, xp: Backend, data: Array, rois: Array, trans: Array
    ) -> Iterator[tuple[slice, Points, Array]]:
        """Some regions at a time, their points, and their sizes.

        Points have the axes (point's row, point's column, region, class, bin's row, bin's column).
        """
        batch, _, height, width = data.shape
        classes, side, parts = self._classes(trans), self.pooled_size, self._bin_parts(xp, data.dtype)
        each = side**2 * max(self.output_dim, 8 * classes * self.sample_per_part**2)
        for run in runs(xp, len(rois), each):
            chosen = rois[run].astype(data.dtype)
            start, size = (values[..., None, None, None] for values in self._extents(xp, chosen, 0.5))
            steps = xp.arange(side, dtype=data.dtype) * (size / side) + start
            x, y = steps[0], steps[1].swapaxes(2, 3)
            if not self.no_trans:
                moves = trans[run].take(parts, axis=2).take(parts, axis=3) * regions.as_single(self.trans_std)
                x, y = x + moves[:, 0::2] * size[0], y + moves[:, 1::2] * size[1]
            points = xp.arange(self.sample_per_part, dtype=data.dtype).reshape(-1, 1, 1, 1, 1)
            spacing = size / side / self.sample_per_part
            image, exists = (values[:, None, None, None] for values in regions.images_of(xp, chosen, batch))
            down = _averaged(xp, (y + points * spacing[1])[:, None], height, axis=0).scaled(exists)
            across = _averaged(xp, (x + points * spacing[0])[None], width, axis=1)
            first_plane = (image * classes + xp.arange(classes)[:, None, None]) * self.planes
            yield run, Points(xp, first_plane + self._bin_planes(xp), down, across, summed=2), size


def _averaged(xp: Backend, position: Array, size: int, axis: int) -> Neighbours:
    """For the mean of those points along `axis` that lie in the image. One right on a pixel has no slope."""
    inside = (position >= -0.5) & (position <= size - 0.5)
    found = with_edges(xp, position, size, inside)
    between = (found.weights[1] > 0).astype(position.dtype)
    count = xp.maximum(inside.sum(axis=axis, keepdims=True, dtype=position.dtype), 1)
    return found._replace(slopes=(-between, between)).scaled(1 / count)
