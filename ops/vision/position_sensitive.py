"""Pooling of regions in which each bin reads channels of its own, as R-FCN does."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mxparams.ops.backend import scatter_add, scipy
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Fraction, NonNegative, Positive, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, known
from mxparams.ops.vision import regions
from mxparams.ops.vision.bilinear import Neighbours, Points, with_edges
from mxparams.ops.vision.chunks import chunks
from mxparams.ops.vision.pixels import blank_pixels, renumbered, to_images, to_pixels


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

    def _used_channels(self, data: Array) -> Array:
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
        corners, scale = regions.round_half_away(xp, rois[:, 1:].T), regions.as_single(self.spatial_scale)
        start, stop = corners[:2] * scale - shift, (corners[2:] + 1) * scale - shift
        return start, xp.maximum(stop - start, 0.1)


@operator("_contrib_PSROIPooling")
class PSROIPooling(PositionSensitive):
    """Cuts each region into `pooled_size` squared bins, and averages each in the channel for its place.

    A row of `rois` is (image, x1, y1, x2, y2), in units of `1 / spatial_scale` pixels. `group_size` is the
    number of places along each side; 0 means `pooled_size`.
    """

    group_size: NonNegative = 0

    on_host = True  # the amount of work depends on the regions

    def forward(self, xp: Backend, data: Array, rois: Array, *, out_shape: Shape) -> Array:
        channels, result = self._by_channel(data), xp.empty(out_shape, data.dtype)
        for run, pixels, members, areas in self._batches(data.shape, rois.astype(data.dtype)):
            result[run] = to_images(members @ channels[pixels] / areas, result[run].shape)
        return result

    def backward(self, xp: Backend, grad: Array, rois: Array, shapes: list[Shape]) -> Array:
        dx = xp.zeros(shapes[0], grad.dtype)
        for run, pixels, members, areas in self._batches(shapes[0], rois.astype(grad.dtype)):
            self._by_channel(dx)[pixels] += members.T @ (to_pixels(xp, grad[run]) / areas)
        return dx

    def _by_channel(self, data: Array) -> Array:
        """The used channels as (image, output channel, plane and pixel). Of whole images it is a view."""
        return self._used_channels(data).reshape(len(data), self.output_dim, -1)

    def _batches(self, shape: Shape, rois: Array) -> Iterator[tuple[slice, Any, Any, Array]]:
        """Some regions at a time, a key for their pixels, a matrix of each bin's, and the bins' areas."""
        batch, _, height, width = shape
        start, size = self._extents(np, rois, 0)
        edges = np.arange(self.pooled_size + 1, dtype=rois.dtype) * (size / self.pooled_size)[..., None]
        edges += start[..., None]
        left, right = (ends[:, None] for ends in _whole_pixels(np, edges[0], width))
        top, bottom = (ends[:, :, None] for ends in _whole_pixels(np, edges[1], height))
        image, exists = (values[:, None, None] for values in regions.images_of(np, rois, batch))
        corners = ((image * self.planes + self._bin_planes(np)) * height + top) * width + left
        heights, widths = np.broadcast_arrays((bottom - top).clip(0) * exists, (right - left).clip(0))
        areas = heights * widths
        for run in chunks(np, len(rois), int(areas.sum(axis=(1, 2)).max(initial=0))):
            rows = _ranges(corners[run].ravel(), heights[run].ravel(), width)
            places = _ranges(rows, widths[run].ravel().repeat(heights[run].ravel()), 1)
            touched, numbers = renumbered(places, batch * self.planes * height * width)
            images, within = np.divmod(touched, self.planes * height * width)
            parts = np.ones(len(places), rois.dtype), numbers, np.append(0, areas[run].cumsum())
            members = scipy(np, "sparse").csr_matrix(parts, (areas[run].size, len(touched)))
            yield run, (images, ..., within), members, areas[run].clip(1).astype(rois.dtype).reshape(-1, 1)


def _ranges(starts: Array, lengths: Array, step: int) -> Array:
    """Evenly spaced numbers from each start, one range after the other."""
    return (starts - (lengths.cumsum() - lengths) * step).repeat(lengths) + np.arange(lengths.sum()) * step


def _whole_pixels(xp: Backend, edges: Array, size: int) -> tuple[Array, Array]:
    """The first pixel of each bin, and the one after its last."""
    edges = xp.fmin(xp.fmax(edges, 0), size)
    return xp.floor(edges[:, :-1]).astype(xp.int64), xp.ceil(edges[:, 1:]).astype(xp.int64)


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
        pixels = to_pixels(xp, self._used_channels(data), classes, self.planes)
        for run, points, _ in self._batches(xp, data, rois, trans):
            result[run] = to_images(points.values().read(pixels), result[run].shape, classes)
        return result

    def backward(
        self, xp: Backend, grad: Array, data: Array, rois: Array, trans: Array, wanted: list[bool]
    ) -> tuple[Array, ...]:
        classes, used = self._classes(trans), self._used_channels(data)
        grad_pixels = blank_pixels(xp, used.shape, data.dtype, classes, self.planes)
        grad_trans = xp.empty(trans.shape, trans.dtype) if not self.no_trans and wanted[2] else None
        pixels = None if grad_trans is None else to_pixels(xp, used, classes, self.planes)
        parts = self._bin_parts(xp, data.dtype)
        bin_parts = (parts[:, None] * self.parts + parts).ravel()
        for run, points, size in self._batches(xp, data, rois, trans):
            rows = to_pixels(xp, grad[run], classes)
            if wanted[0]:
                points.values().grad_input(rows, grad_pixels)
            if grad_trans is not None:
                grad_y, grad_x = points.gradient(pixels, rows)
                grad_bin = xp.stack([grad_x, grad_y]).reshape(-1, len(bin_parts)).T
                grad_part = scatter_add(xp, (self.parts**2, grad_bin.shape[1]), bin_parts, grad_bin).T
                grad_part = grad_part.reshape(2, -1, classes, self.parts, self.parts) * (
                    size * self.trans_std
                )
                grad_trans[run] = grad_part.transpose(1, 2, 0, 3, 4).reshape(grad_trans[run].shape)
        dx = to_images(grad_pixels, used.shape, classes, self.planes)
        if used.shape != data.shape:
            dx = xp.concatenate([dx, xp.zeros_like(data[:, used.shape[1] :])], axis=1)
        return dx, None, grad_trans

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
        for run in chunks(xp, len(rois), each):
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
            down = _mean_weights(xp, (y + points * spacing[1])[:, None], height, axis=0).scaled(exists)
            across = _mean_weights(xp, (x + points * spacing[0])[None], width, axis=1)
            first_plane = (image * classes + xp.arange(classes)[:, None, None]) * self.planes
            yield run, Points(xp, first_plane + self._bin_planes(xp), down, across, summed=2), size


def _mean_weights(xp: Backend, position: Array, size: int, axis: int) -> Neighbours:
    """For the mean of those points along `axis` that lie in the image. One right on a pixel has no slope."""
    inside = (position >= -0.5) & (position <= size - 0.5)
    found = with_edges(xp, position, size, inside)
    between = (found.weights[1] > 0).astype(position.dtype)
    count = xp.maximum(inside.sum(axis=axis, keepdims=True, dtype=position.dtype), 1)
    return found._replace(derivatives=(-between, between)).scaled(1 / count)
