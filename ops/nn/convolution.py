"""Convolution and its transpose."""

from functools import cached_property
from typing import Any, Literal

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import NonNegative, Positive, Shape
from mxparams.ops.primitives.convolution import Window, conv, conv_grad_input, conv_grad_weight
from mxparams.ops.primitives.elementwise import along, channel_sum
from mxparams.ops.primitives.windows import WindowAxis, channel_axis, move_axis, moved, per_axis, window_of
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, known

Tuning = Literal["fastest", "limited_workspace", "off"]
Layout = Literal["NCDHW", "NCHW", "NCW", "NDHWC", "NHWC"]


class Filtering(Operator):
    """The options that both share."""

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

    def check(self) -> None:
        channel_axis(self.layout, len(self.window) + 2)
        self._check_groups("num_filter", self.num_filter)

    def unused_inputs(self) -> tuple[str, ...]:
        return ("bias",) if self.no_bias else ()

    @cached_property
    def window(self) -> Window:
        """How the kernel moves along each axis."""
        return window_of(self.kernel, self.stride, self.dilate, self.pad)

    @cached_property
    def channels_at(self) -> int:
        """The axis of the channels, in data, weight and output."""
        return channel_axis(self.layout, len(self.kernel) + 2)

    def lowers(self) -> bool:
        return self.channels_at == 1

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

    def _channels_first(self, xp: Backend, *arrays: Array) -> list[Array]:
        return [move_axis(xp, array, self.channels_at, 1) for array in arrays]

    def _in_layout(self, xp: Backend, array: Array) -> Array:
        return move_axis(xp, array, 1, self.channels_at)

    def _grad_bias(self, xp: Backend, dy: Array, wanted: list[bool]) -> Array:
        return channel_sum(xp, dy, axis=1) if not self.no_bias and wanted[2] else None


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
        shapes.out = self._laid_out(batch, self.num_filter, *map(WindowAxis.count, self.window, sizes))
        if not known(batch, *sizes):
            batch, _, *counts = self._standard(shapes, "out")
            shapes.data = self._laid_out(batch, UNKNOWN, *map(WindowAxis.size, self.window, counts))

    def forward(self, xp: Backend, data: Array, weight: Array, bias: Array = None) -> Array:
        x, w = self._channels_first(xp, data, weight)
        return self._in_layout(xp, conv(xp, x, w, bias, window=self.window, groups=self.num_group))

    def backward(
        self,
        xp: Backend,
        grad: Array,
        data: Array,
        weight: Array,
        wanted: list[bool],
        grad_buffers: list[Array],
    ) -> tuple[Array, ...]:
        dy, x, w = self._channels_first(xp, grad, data, weight)
        geometry, dx, dw = dict(window=self.window, groups=self.num_group), None, None
        if wanted[1]:
            out = grad_buffers[1] if self.channels_at == 1 else None
            dw = self._in_layout(xp, conv_grad_weight(xp, dy, x, out, shape=w.shape, **geometry))
        dbias = self._grad_bias(xp, dy, wanted)
        if wanted[0]:
            dx = self._in_layout(xp, conv_grad_input(xp, dy, w, shape=x.shape, **geometry))
        return dx, dw, dbias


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
            for slide, extra in zip(self.window, per_axis("adj", self.adj, len(self.kernel), 0)):
                require(extra < slide.stride, f"adj must be smaller than stride, but it is {self.adj}")

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.bias = (self.num_filter,)
        batch, channels, *counts = self._standard(shapes, "data")
        self._check_groups("the channels of data", channels)
        shapes.weight = self._laid_out(channels, self.num_filter // self.num_group, *self.kernel)
        shapes.out = self._laid_out(batch, self.num_filter, *self._sizes(counts))
        shapes.data = self._laid_out(shapes.out[0], *[UNKNOWN] * (len(counts) + 1))
        self._output_geometry(self._standard(shapes, "data"))

    def lowers(self) -> bool:
        return super().lowers() and self.no_bias

    def forward(self, xp: Backend, data: Array, weight: Array, bias: Array = None) -> Array:
        x, w = self._channels_first(xp, data, weight)
        shape, geometry = self._output_geometry(x.shape)
        y = conv_grad_input(xp, x, w, shape=shape, **geometry)
        if bias is not None:
            y += along(bias, 1, y.ndim)
        return self._in_layout(xp, y)

    def backward(
        self, xp: Backend, grad: Array, data: Array, weight: Array, wanted: list[bool]
    ) -> tuple[Array, ...]:
        dy, x, w = self._channels_first(xp, grad, data, weight)
        geometry = self._output_geometry(x.shape)[1]
        return (
            self._in_layout(xp, conv(xp, dy, w, **geometry)) if wanted[0] else None,
            self._in_layout(xp, conv_grad_weight(xp, x, dy, shape=w.shape, **geometry))
            if wanted[1]
            else None,
            self._grad_bias(xp, dy, wanted),
        )

    def _sizes(self, counts: list[int]) -> Shape:
        if any(self.target_shape):
            return self.target_shape
        axes = zip(self.window, counts, self.adj or (0,) * len(counts))
        return tuple((count - 1) * s.stride + s.span - 2 * s.pad + extra for s, count, extra in axes)

    def _output_geometry(self, x_shape: Shape) -> tuple[Shape, dict[str, Any]]:
        """The output's shape, and the convolution that takes it back to that of the input."""
        batch, _, *counts = x_shape
        sizes, window = self._sizes(counts), []
        require(min(sizes) > 0, f"pad is {self.pad}, which leaves nothing of the output")
        for axis, count, size in zip(self.window, counts, sizes):
            excess = (count - 1) * axis.stride + axis.span - size
            window.append(axis._replace(pad=(excess + 1) // 2) if any(self.target_shape) else axis)
            require(
                (excess >= 0 or not any(self.target_shape)) and window[-1].count(size) == count,
                f"target_shape is {self.target_shape}, which data of size {tuple(counts)} cannot give",
            )
        return (batch, self.num_filter, *sizes), dict(window=tuple(window), groups=self.num_group)
