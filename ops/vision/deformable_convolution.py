"""Convolutions whose taps move: every place of the kernel, in every window, has an offset of its own."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import NonNegative, Positive, Shape
from mxparams.ops.primitives.windows import WindowAxis, channel_axis, window_of
from mxparams.ops.registry import operator
from mxparams.ops.shapes import known
from mxparams.ops.vision.bilinear import Neighbours, Points, with_edges, with_zeros
from mxparams.ops.vision.chunks import chunks
from mxparams.ops.vision.pixels import to_images, to_pixels

Layout = Literal["NCDHW", "NCHW", "NCW"]


class Deforming(Operator):
    """Both versions. Points have the axes (window, tap, deformable group), over the windows of all images."""

    kernel: Shape
    stride: Shape = ()
    dilate: Shape = ()
    pad: Shape = ()
    num_filter: Positive
    num_group: Positive = 1
    num_deformable_group: Positive = 1
    workspace: NonNegative = 1024
    no_bias: bool = False
    layout: Layout | None = None

    accepts = FLOATS
    widens_half = True

    def neighbours(self, xp: Backend, position: Array, size: int) -> Neighbours:
        """How points are read along one axis; the versions differ at the image's border."""
        raise NotImplementedError

    def check(self) -> None:
        require(len(self.kernel) == 2, f"kernel must be a height and a width, but it is {self.kernel}")
        channel_axis(self.layout, len(self.window) + 2)
        self._check_divides("num_group", "num_filter", self.num_filter)

    def unused_inputs(self) -> tuple[str, ...]:
        return ("bias",) if self.no_bias else ()

    @cached_property
    def window(self) -> tuple[WindowAxis, ...]:
        """How the kernel moves along each axis."""
        return window_of(self.kernel, self.stride, self.dilate, self.pad)

    @cached_property
    def taps(self) -> int:
        """The number of places in the kernel."""
        return math.prod(self.kernel)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.bias = (self.num_filter,)
        batch, channels, *sizes = shapes.of_rank("data", 4)
        for option in "num_group", "num_deformable_group":
            self._check_divides(option, "the channels of data", channels)
        shapes.weight = (self.num_filter, channels // self.num_group, *self.kernel)
        shapes.out = (batch, self.num_filter, *map(WindowAxis.count, self.window, sizes))
        batch, _, *counts = shapes.out
        shapes.offset = (batch, 2 * self.taps * self.num_deformable_group, *counts)
        shapes.mask = (batch, self.taps * self.num_deformable_group, *counts)

    def convolve(
        self, xp: Backend, data: Array, offset: Array, mask: Array, weight: Array, bias: Array
    ) -> Array:
        """The output. `mask` and `bias` may be None."""
        pixels, filters = to_pixels(xp, data, self.num_deformable_group), self._filters(weight)
        batch, _, *counts = offset.shape
        features = xp.empty((*filters.shape[:2], batch * math.prod(counts)), data.dtype)
        for run, points, _ in self._batches(xp, data.shape, offset, mask):
            features[..., run] = filters @ self._group_points(points.values().read(pixels), run).swapaxes(
                1, 2
            )
        result = features.reshape(self.num_filter, batch, *counts).swapaxes(0, 1)
        return result if bias is None else result + bias[:, None, None]

    def gradients(
        self,
        xp: Backend,
        grad: Array,
        data: Array,
        offset: Array,
        mask: Array,
        weight: Array,
        wanted: list[bool],
    ) -> tuple[Array, ...]:
        """The gradients of all inputs, in their order."""
        groups, needs = self.num_deformable_group, dict(zip(self.input_names, wanted))
        pixels, filters = to_pixels(xp, data, groups), self._filters(weight)
        windows = len(grad) * math.prod(grad.shape[2:])
        features = grad.swapaxes(0, 1).reshape(*filters.shape[:2], windows)
        grad_pixels, grad_filters = xp.zeros_like(pixels), xp.zeros_like(filters)
        grad_point = xp.zeros((3, windows, self.taps * groups), data.dtype)  # of y, x and the mask
        for run, points, unmasked in self._batches(xp, data.shape, offset, mask):
            values, count = points.values(), run.stop - run.start
            grad_values = self._ungroup_points(features[..., run].swapaxes(1, 2) @ filters)
            if needs["weight"]:
                grad_filters += features[..., run] @ self._group_points(values.read(pixels), run)
            if needs["data"]:
                values.grad_input(grad_values, grad_pixels)
            if needs["offset"]:
                grad_point[:2, run] = xp.stack(points.gradient(pixels, grad_values)).reshape(2, count, -1)
            if needs.get("mask"):
                plain = Points(xp, *unmasked).values().read(pixels)
                grad_point[2, run] = xp.einsum("pc,pc->p", plain, grad_values).reshape(count, -1)
        grad_point = grad_point.reshape(3, len(grad), *grad.shape[2:], self.taps, groups)
        grad_point = grad_point.transpose(
            1, 5, 4, 0, 2, 3
        )  # (image, group, tap, y or x or mask, row, column)
        grad_weight = grad_filters.reshape(self.num_filter, *self.kernel, weight.shape[1])
        found = {
            "data": to_images(grad_pixels, data.shape, groups),
            "offset": grad_point[:, :, :, :2].reshape(offset.shape),
            "mask": None if mask is None else grad_point[:, :, :, 2].reshape(mask.shape),
            "weight": grad_weight.transpose(0, 3, 1, 2),
            "bias": features.sum(axis=2).ravel(),
        }
        return tuple(found[name] for name in self.input_names)

    def _batches(
        self, xp: Backend, shape: Shape, offset: Array, mask: Array
    ) -> Iterator[tuple[slice, Points, tuple[Array, Neighbours, Neighbours]]]:
        """Some windows at a time, their points, and what the points are made of before the mask."""
        batch, channels, height, width = shape
        groups, (rows, columns) = self.num_deformable_group, offset.shape[2:]
        moves = self._per_point(offset, 2)
        factors = None if mask is None else self._per_point(mask, 1)[0]
        tap_row, tap_column = xp.divmod(xp.arange(self.taps)[:, None], self.kernel[1])
        for run in chunks(xp, batch * rows * columns, self.taps * max(channels, 8 * groups), least=256):
            image, place = xp.divmod(xp.arange(run.start, run.stop)[:, None, None], rows * columns)
            row, column = xp.divmod(place, columns)
            down = self.neighbours(xp, _tap_positions(self.window[0], row, tap_row, moves[0, run]), height)
            across = self.neighbours(
                xp, _tap_positions(self.window[1], column, tap_column, moves[1, run]), width
            )
            plane = image * groups + xp.arange(groups)
            masked = down if factors is None else down.scaled(factors[run])
            yield run, Points(xp, plane, masked, across), (plane, down, across)

    def _per_point(self, array: Array, parts: int) -> Array:
        """Offsets or masks as (parts, window, tap, deformable group)."""
        batch, groups, area = len(array), self.num_deformable_group, math.prod(array.shape[2:])
        split = array.reshape(batch, groups, self.taps, parts, area)
        return split.transpose(3, 0, 4, 2, 1).reshape(parts, batch * area, self.taps, groups)

    def _filters(self, weight: Array) -> Array:
        """The weights as (group, filter, tap and channel)."""
        return weight.transpose(0, 2, 3, 1).reshape(self.num_group, self.num_filter // self.num_group, -1)

    def _group_points(self, values: Array, run: slice) -> Array:
        """The points' values as (group, window, tap and channel)."""
        split = values.reshape(run.stop - run.start, self.taps, self.num_group, -1)
        return split.transpose(2, 0, 1, 3).reshape(self.num_group, len(split), -1)

    def _ungroup_points(self, values: Array) -> Array:
        groups, windows, _ = values.shape
        split = values.reshape(groups, windows, self.taps, -1).transpose(1, 2, 0, 3)
        return split.reshape(windows * self.taps * self.num_deformable_group, -1)

    def _check_divides(self, option: str, name: str, count: int) -> None:
        groups = getattr(self, option)
        require(
            not known(count) or count % groups == 0,
            f"{option} is {groups}, which does not divide {name}, {count}",
        )


def _tap_positions(slide: WindowAxis, window: Array, tap: Array, move: Array) -> Array:
    """Where along one axis the taps of windows read."""
    return move + (window * slide.stride - slide.pad + tap * slide.dilate).astype(move.dtype)


@operator("_contrib_DeformableConvolution")
class DeformableConvolution(Deforming):
    """A 2-D convolution that reads each tap at a place moved by `offset`, between pixels if need be.

    For each of `num_deformable_group` shares of the channels and each tap, `offset` has a channel of moves
    down and one of moves across.
    """

    def neighbours(self, xp: Backend, position: Array, size: int) -> Neighbours:
        return with_edges(xp, position, size, (position >= 0) & (position < size))

    def forward(self, xp: Backend, data: Array, offset: Array, weight: Array, bias: Array = None) -> Array:
        return self.convolve(xp, data, offset, None, weight, bias)

    def backward(
        self, xp: Backend, grad: Array, data: Array, offset: Array, weight: Array, wanted: list[bool]
    ) -> tuple[Array, ...]:
        return self.gradients(xp, grad, data, offset, None, weight, wanted)


@operator("_contrib_ModulatedDeformableConvolution")
class ModulatedDeformableConvolution(Deforming):
    """`DeformableConvolution` with each tap multiplied by its `mask`, and fading to 0 around the image."""

    im2col_step: Positive = 64
    layout: Layout | None = None

    def neighbours(self, xp: Backend, position: Array, size: int) -> Neighbours:
        return with_zeros(xp, position, size, (position > -1) & (position < size))

    def forward(
        self, xp: Backend, data: Array, offset: Array, mask: Array, weight: Array, bias: Array = None
    ) -> Array:
        return self.convolve(xp, data, offset, mask, weight, bias)

    def backward(
        self,
        xp: Backend,
        grad: Array,
        data: Array,
        offset: Array,
        mask: Array,
        weight: Array,
        wanted: list[bool],
    ) -> tuple[Array, ...]:
        return self.gradients(xp, grad, data, offset, mask, weight, wanted)
