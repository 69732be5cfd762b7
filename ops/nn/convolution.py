"""Convolution and its transpose, as products of the weights with a matrix of windows."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np

from mxparams.ops.backend import product
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.nn.moments import summed
from mxparams.ops.nn.windows import (
    Block,
    Slide,
    Windows,
    channel_axis,
    moved,
    per_axis,
    slides_of,
    windows_of,
)
from mxparams.ops.options import NonNegative, Positive, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, known, replaced

Slides = tuple[Slide, ...]
Tuning = Literal["fastest", "limited_workspace", "off"]
Layout = Literal["NCDHW", "NCHW", "NCW", "NDHWC", "NHWC"]


class Filtering(Operator):
    """The three products of a convolution, which a deconvolution uses in other roles.

    They relate an image to its features, which have a value for each filter and window. Both are arranged
    with the channels first and the batch as one more axis to slide along, so that a single matrix product
    serves many samples. The results are views in that memory order.
    """

    kernel: Shape
    stride: Shape = ()
    dilate: Shape = ()
    pad: Shape = ()
    num_filter: Positive
    num_group: Positive = 1
    workspace: NonNegative = 1024
    no_bias: bool = False
    cudnn_tune: Tuning | None = None
    cudnn_off: bool = False
    layout: Layout | None = None

    accepts = FLOATS
    widens_half = True
    batch_last: ClassVar[bool] = False
    """Whether the batch is the innermost axis, rather than the one after the channels."""

    def check(self) -> None:
        channel_axis(self.layout, len(self.slides) + 2)
        self._check_groups("num_filter", self.num_filter)

    def unused_inputs(self) -> tuple[str, ...]:
        return ("bias",) if self.no_bias else ()

    @cached_property
    def slides(self) -> Slides:
        """How the kernel moves along each axis."""
        return slides_of(self.kernel, self.stride, self.dilate, self.pad)

    @cached_property
    def channels_at(self) -> int:
        """The axis of the channels, in data, weight and output."""
        return channel_axis(self.layout, len(self.kernel) + 2)

    def im2col(self, xp: Backend, windows: Windows, padded: Array, block: Block) -> Array:
        """The windows of a block, as the columns of a matrix."""
        return windows.gather(xp, padded, block)

    def col2im(self, xp: Backend, windows: Windows, columns: Array, padded: Array, block: Block) -> None:
        """Add columns to the places in `padded` that `im2col` reads."""
        windows.scatter(xp, columns, padded, block)

    def blocks(self, xp: Backend, windows: Windows) -> Iterator[tuple[Block, slice]]:
        """The pieces to work in, which bound the size of the matrix of windows."""
        elements = 2**20 if xp is np else 2**26
        rows = max(windows.shape[0] * math.prod(self.kernel), 1)
        return windows.blocks(max(elements // rows, 1024))  # a narrower product would be slow

    def convolve(self, xp: Backend, windows: Windows, image: Array, filters: Array) -> Array:
        """The features of an image."""
        padded = windows.padded(xp, image)
        features = xp.empty((*filters.shape[:2], math.prod(windows.counts)), image.dtype)
        for block, run in self.blocks(xp, windows):
            xp.matmul(filters, self._grouped(self.im2col(xp, windows, padded, block)), out=features[..., run])
        return features.reshape(math.prod(filters.shape[:2]), *windows.counts)

    def spread(self, xp: Backend, windows: Windows, features: Array, filters: Array) -> Array:
        """The transpose of `convolve`: an image to which each feature adds its filter."""
        features, transposed = self._grouped(features), filters.swapaxes(1, 2)
        if all(slide == Slide() for slide in windows.slides):
            return (transposed @ features).reshape(windows.shape)
        padded = xp.zeros(windows.padded_shape, features.dtype)
        for block, run in self.blocks(xp, windows):
            self.col2im(xp, windows, transposed @ features[..., run], padded, block)
        return padded[windows.interior]

    def correlate(self, xp: Backend, windows: Windows, image: Array, features: Array, room: Array) -> Array:
        """For each filter, the sum of the windows weighted by its features: the filters' gradient.

        It may be computed in `room`, if that is an array.
        """
        padded, features, total = windows.padded(xp, image), self._grouped(features), None
        for block, run in self.blocks(xp, windows):
            columns = self._grouped(self.im2col(xp, windows, padded, block)).swapaxes(1, 2)
            if total is None:
                total = product(xp, features[..., run], columns, room)
            else:
                total += features[..., run] @ columns
        return total

    def _check_groups(self, name: str, channels: int) -> None:
        require(
            not known(channels) or channels % self.num_group == 0,
            f"num_group is {self.num_group}, which does not divide {name}, {channels}",
        )

    def _standard(self, shapes: Shapes, name: str) -> Shape:
        """The shape of data or output as (batch, channels, *sizes)."""
        return moved(shapes.of_rank(name, len(self.kernel) + 2), self.channels_at, 1)

    def _laid_out(self, *shape: int) -> Shape:
        return moved(shape, 1, self.channels_at)

    @cached_property
    def _order(self) -> list[int]:
        spatial = [axis for axis in range(1, len(self.kernel) + 2) if axis != self.channels_at]
        return [self.channels_at, *spatial, 0] if self.batch_last else [self.channels_at, 0, *spatial]

    def _arranged(self, array: Array) -> Array:
        return array.transpose(self._order)

    def _restored(self, array: Array, bias: Array = None) -> Array:
        if bias is not None:
            array += bias.reshape(replaced((1,) * array.ndim, 0, -1))
        return array.transpose([self._order.index(axis) for axis in range(array.ndim)])

    def _compact(self, xp: Backend, array: Array) -> Array:
        """An arranged array in the memory order that the products want, so that they share one copy."""
        return xp.ascontiguousarray(array)

    def _by_bias(self, xp: Backend, grad: Array) -> Array:
        return None if self.no_bias else summed(xp, tuple(range(1, grad.ndim)), grad)

    def _windows(self, shape: Shape, slides: Slides) -> Windows:
        return windows_of(shape, (*slides, Slide()) if self.batch_last else (Slide(), *slides))

    def _grouped(self, array: Array) -> Array:
        """The array as (groups, its first axis within a group, all else)."""
        return array.reshape(self.num_group, len(array) // self.num_group, math.prod(array.shape[1:]))

    def _filters(self, xp: Backend, weight: Array) -> Array:
        return self._grouped(weight if self.channels_at == 1 else xp.moveaxis(weight, -1, 1))

    def _as_weight(self, xp: Backend, filters: Array, shape: Shape) -> Array:
        if filters is None:
            return None
        return xp.moveaxis(filters.reshape(moved(shape, self.channels_at, 1)), 1, self.channels_at)


@operator("Convolution")
class Convolution(Filtering):
    """Slides `num_filter` filters over data with one to three spatial axes, and adds `bias`.

    With `num_group`, each group of filters sees only its own share of the channels.
    """

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.bias = (self.num_filter,)
        batch, channels, *sizes = self._standard(shapes, "data")
        self._check_groups("the channels of data", channels)
        shapes.weight = self._laid_out(self.num_filter, channels // self.num_group, *self.kernel)
        shapes.out = self._laid_out(batch, self.num_filter, *map(Slide.count, self.slides, sizes))
        batch, _, *counts = self._standard(shapes, "out")
        shapes.data = self._laid_out(batch, UNKNOWN, *map(Slide.size, self.slides, counts))

    def forward(self, xp: Backend, data: Array, weight: Array, bias: Array = None) -> Array:
        image = self._arranged(data)
        windows = self._windows(image.shape, self.slides)
        return self._restored(self.convolve(xp, windows, image, self._filters(xp, weight)), bias)

    def backward(
        self,
        xp: Backend,
        grad: Array,
        data: Array,
        weight: Array,
        wanted: list[bool],
        into: Any = (None, None),
    ) -> tuple[Array, ...]:
        image, features = self._arranged(data), self._compact(xp, self._arranged(grad))
        windows = self._windows(image.shape, self.slides)
        by_data = by_weight = None
        if wanted[0]:
            by_data = self._restored(self.spread(xp, windows, features, self._filters(xp, weight)))
        if wanted[1]:
            filters = self.correlate(xp, windows, image, features, into[1] if self.channels_at == 1 else None)
            by_weight = self._as_weight(xp, filters, weight.shape)
        return by_data, by_weight, self._by_bias(xp, features)


@operator("Convolution_v1")
class ConvolutionV1(Convolution):
    """The name of `Convolution` in some old networks."""


@operator("Deconvolution")
class Deconvolution(Filtering):
    """The transpose of a convolution: each input value adds its filters to a larger output.

    `adj` lengthens the output's far end. A `target_shape` sets both `pad` and `adj`.
    """

    adj: Shape = ()
    target_shape: Shape = ()
    num_filter: Positive
    num_group: Positive = 1
    workspace: NonNegative = 512
    no_bias: bool = True
    cudnn_tune: Tuning | None = None
    cudnn_off: bool = False
    layout: Layout | None = None

    def check(self) -> None:
        super().check()
        if any(self.target_shape):
            per_axis("target_shape", self.target_shape, len(self.kernel), 1)
        else:
            for slide, extra in zip(self.slides, per_axis("adj", self.adj, len(self.kernel), 0)):
                require(extra < slide.stride, f"adj must be smaller than stride, but it is {self.adj}")

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.bias = (self.num_filter,)
        batch, channels, *counts = self._standard(shapes, "data")
        self._check_groups("the channels of data", channels)
        shapes.weight = self._laid_out(channels, self.num_filter // self.num_group, *self.kernel)
        shapes.out = self._laid_out(batch, self.num_filter, *self._sizes(counts))
        shapes.data = self._laid_out(shapes.out[0], *[UNKNOWN] * (len(counts) + 1))
        self._output_windows(shapes.data)

    def forward(self, xp: Backend, data: Array, weight: Array, bias: Array = None) -> Array:
        windows = self._output_windows(data.shape)
        return self._restored(self.spread(xp, windows, self._arranged(data), self._filters(xp, weight)), bias)

    def backward(
        self, xp: Backend, grad: Array, data: Array, weight: Array, wanted: list[bool]
    ) -> tuple[Array, ...]:
        image, features = self._arranged(grad), self._arranged(data)
        windows = self._output_windows(data.shape)
        by_data = by_weight = None
        if wanted[0]:
            by_data = self._restored(self.convolve(xp, windows, image, self._filters(xp, weight)))
        if wanted[1]:
            by_weight = self._as_weight(xp, self.correlate(xp, windows, image, features, None), weight.shape)
        return by_data, by_weight, self._by_bias(xp, image)

    def _sizes(self, counts: list[int]) -> Shape:
        if any(self.target_shape):
            return self.target_shape
        axes = zip(self.slides, counts, self.adj or (0,) * len(counts))
        return tuple((count - 1) * s.stride + s.span - 2 * s.pad + extra for s, count, extra in axes)

    def _output_windows(self, data_shape: Shape) -> Windows:
        """The windows on the output, one for each position of the input."""
        batch, _, *counts = moved(data_shape, self.channels_at, 1)
        sizes, slides = self._sizes(counts), []
        require(min(sizes) > 0, f"pad is {self.pad}, which leaves nothing of the output")
        for slide, count, size in zip(self.slides, counts, sizes):
            excess = (count - 1) * slide.stride + slide.span - size
            slides.append(slide._replace(pad=(excess + 1) // 2) if any(self.target_shape) else slide)
            require(
                (excess >= 0 or not any(self.target_shape)) and slides[-1].count(size) == count,
                f"target_shape is {self.target_shape}, which data of shape {data_shape} cannot give",
            )
        shape = self._laid_out(batch, self.num_filter, *sizes)
        return self._windows(tuple(shape[axis] for axis in self._order), tuple(slides))
