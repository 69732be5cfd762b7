"""Max pooling of regions of interest."""

import itertools
from collections.abc import Iterator

import numpy as np

from mxparams.ops.backend import scatter_add
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.options import Fraction, Shape
from mxparams.ops.registry import operator
from mxparams.ops.vision.pixels import check_size, to_pixels
from mxparams.ops.vision.regions import OnRegions, round_half_away


@operator("ROIPooling")
class ROIPooling(OnRegions):
    """Cuts each region into `pooled_size` bins, and takes each bin's maximum.

    A row of `rois` is (image, x1, y1, x2, y2), in units of `1 / spatial_scale` pixels. A bin outside the
    image, or of an image that is not there, gives 0.
    """

    pooled_size: Shape
    spatial_scale: Fraction

    hidden_outputs = 1
    on_host = True  # the amount of work depends on the regions

    def check(self) -> None:
        check_size("pooled_size", self.pooled_size)

    def pooled_shape(self, channels: int) -> Shape:
        return channels, *self.pooled_size

    def forward(self, xp: Backend, data: Array, rois: Array) -> Array:
        pixels = to_pixels(np, data)
        largest = np.zeros((len(rois) * np.prod(self.pooled_size), data.shape[1]), data.dtype)
        for number, (bins, places) in enumerate(self._visits(data.shape, rois)):
            largest[bins] = np.maximum(largest[bins], pixels[places]) if number else pixels[places]
        return largest.reshape(len(rois), *self.pooled_size, data.shape[1]).transpose(0, 3, 1, 2)

    def backward(self, grad: Array, data: Array, rois: Array, out: Array) -> Array:
        pixels, largest = to_pixels(np, data), to_pixels(np, out)
        sources = np.full(largest.shape, len(pixels))  # an extra pixel takes what belongs to none
        for bins, places in self._visits(data.shape, rois):
            candidates = np.where(pixels[places] == largest[bins], places[:, None], len(pixels))
            sources[bins] = np.minimum(sources[bins], candidates)
        batch, channels, height, width = data.shape
        flat = (sources * channels + np.arange(channels)).ravel()
        total = scatter_add(np, (data.size + channels,), flat, to_pixels(np, grad).ravel())
        return total[: data.size].reshape(batch, height, width, channels).transpose(0, 3, 1, 2)

    def _visits(self, shape: Shape, rois: Array) -> Iterator[tuple[Array, Array]]:
        """For each offset within a bin: the bins that are so large, and their pixels at that offset."""
        batch, _, height, width = shape
        rois = rois.astype(np.promote_types(rois.dtype, np.float32))
        x1, y1, x2, y2 = round_half_away(np, rois[:, 1:] * np.float32(self.spatial_scale)).T
        top, heights = _bin_ranges(y1, y2, self.pooled_size[0], height)
        left, widths = _bin_ranges(x1, x2, self.pooled_size[1], width)
        image = rois[:, :1].astype(np.int64)
        heights = heights * ((image >= 0) & (image < batch))
        corners = (((image * height + top) * width)[:, :, None] + left[:, None]).ravel()
        for down, across in itertools.product(range(heights.max(initial=0)), range(widths.max(initial=0))):
            bins = np.flatnonzero((heights > down)[:, :, None] & (widths > across)[:, None])
            yield bins, corners[bins] + down * width + across


def _bin_ranges(first: Array, last: Array, bins: int, size: int) -> tuple[Array, Array]:
    """The start and the length of each region's bins along one axis, within the image."""
    edges = (np.maximum(last - first + 1, 1) / bins)[:, None] * np.arange(bins + 1, dtype=first.dtype)
    starts, stops = (
        (first[:, None] + whole).astype(np.int64).clip(0, size)
        for whole in (np.floor(edges[:, :-1]), np.ceil(edges[:, 1:]))
    )
    return starts, stops - starts
