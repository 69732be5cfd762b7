"""Max pooling of regions of interest."""

import itertools
from collections.abc import Iterator

import numpy as np

from mxparams.ops.backend import scatter_add
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import Fraction, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN


@operator("ROIPooling")
class ROIPooling(Operator):
    """Cuts each region into `pooled_size` bins, and takes each bin's maximum.

    A row of `rois` is (image, x1, y1, x2, y2), in units of `1 / spatial_scale` pixels. A bin outside the
    image, or of an image that is not there, gives 0.
    """

    pooled_size: Shape
    spatial_scale: Fraction

    index_inputs = ("rois",)
    hidden_outputs = 1
    accepts = FLOATS
    widens_half = True
    on_host = True  # the amount of work depends on the regions

    def check(self) -> None:
        size = self.pooled_size
        require(
            len(size) == 2 and min(size) > 0, f"pooled_size must be a height and a width, but it is {size}"
        )

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.rois = (UNKNOWN, 5)
        shapes.out = (shapes.rois[0], shapes.of_rank("data", 4)[1], *self.pooled_size)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        super().infer_dtype(dtypes)
        if dtypes.peek("rois") is None:
            dtypes.rois = dtypes.data

    def forward(self, xp: Backend, data: Array, rois: Array) -> Array:
        pixels = _channels_last(data)
        largest = np.zeros((len(rois) * np.prod(self.pooled_size), data.shape[1]), data.dtype)
        for number, (bins, places) in enumerate(self._visits(data.shape, rois)):
            largest[bins] = np.maximum(largest[bins], pixels[places]) if number else pixels[places]
        return largest.reshape(len(rois), *self.pooled_size, data.shape[1]).transpose(0, 3, 1, 2)

    def backward(self, grad: Array, data: Array, rois: Array, out: Array) -> Array:
        pixels, largest = _channels_last(data), _channels_last(out)
        sources = np.full(largest.shape, len(pixels))  # an extra pixel takes what belongs to none
        for bins, places in self._visits(data.shape, rois):
            candidates = np.where(pixels[places] == largest[bins], places[:, None], len(pixels))
            sources[bins] = np.minimum(sources[bins], candidates)
        batch, channels, height, width = data.shape
        flat = (sources * channels + np.arange(channels)).ravel()
        total = scatter_add(np, (data.size + channels,), flat, _channels_last(grad).ravel())
        return total[: data.size].reshape(batch, height, width, channels).transpose(0, 3, 1, 2)

    def _visits(self, shape: Shape, rois: Array) -> Iterator[tuple[Array, Array]]:
        """For each offset within a bin: the bins that are so large, and their pixels at that offset."""
        batch, _, height, width = shape
        rois = rois.astype(np.promote_types(rois.dtype, np.float32))
        scaled = rois[:, 1:] * np.float32(self.spatial_scale)
        x1, y1, x2, y2 = np.trunc(scaled + np.copysign(0.5, scaled)).T
        top, heights = _cut(y1, y2, self.pooled_size[0], height)
        left, widths = _cut(x1, x2, self.pooled_size[1], width)
        image = rois[:, :1].astype(np.int64)
        heights = heights * ((image >= 0) & (image < batch))
        corners = (((image * height + top) * width)[:, :, None] + left[:, None]).ravel()
        for down, across in itertools.product(range(heights.max(initial=0)), range(widths.max(initial=0))):
            bins = np.flatnonzero((heights > down)[:, :, None] & (widths > across)[:, None])
            yield bins, corners[bins] + down * width + across


def _cut(first: Array, last: Array, bins: int, size: int) -> tuple[Array, Array]:
    """The start and the length of each region's bins along one axis, within the image."""
    edges = (np.maximum(last - first + 1, 1) / bins)[:, None] * np.arange(bins + 1, dtype=first.dtype)
    starts, stops = (
        (first[:, None] + rounded).astype(np.int64).clip(0, size)
        for rounded in (np.floor(edges[:, :-1]), np.ceil(edges[:, 1:]))
    )
    return starts, stops - starts


def _channels_last(images: Array) -> Array:
    return images.transpose(0, 2, 3, 1).reshape(-1, images.shape[1])
