"""Padding of images and volumes."""

from functools import cached_property
from typing import Literal

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import NonNegative, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import known
from mxparams.ops.tensor.axis_rules import along


@operator("Pad", "pad")
class Pad(Operator):
    """The input with margins. `pad_width` gives, axis by axis, the widths before and after."""

    mode: Literal["constant", "edge", "reflect"]
    pad_width: tuple[NonNegative, ...]
    constant_value: float = 0.0

    def check(self) -> None:
        paired = len(self.pad_width) % 2 == 0
        require(paired, f"pad_width {self.pad_width} must have two widths for each axis")

    @cached_property
    def margins(self) -> list[tuple[int, int]]:
        """The widths before and after each axis."""
        return list(zip(self.pad_width[::2], self.pad_width[1::2]))

    def infer_shape(self, shapes: Shapes) -> None:
        data = shapes.data
        require(len(data) == len(self.margins), f"pad_width must have two widths for each axis of {data}")
        for size, widths in zip(data, self.margins):
            if known(size) and any(widths) and self.mode != "constant":
                needed = max(widths) + 1 if self.mode == "reflect" else 1
                require(size >= needed, f"pad_width {self.pad_width} is too wide for data of shape {data}")
        shapes.out = tuple(size + sum(widths) for size, widths in zip(data, self.margins))
        shapes.data = tuple(size - sum(widths) for size, widths in zip(shapes.out, self.margins))

    def forward(self, xp: Backend, data: Array, *, out_shape: Shape) -> Array:
        if self.mode != "constant":
            return xp.pad(data, self.margins, self.mode)
        result = xp.full(out_shape, np.float64(self.constant_value).astype(data.dtype))
        result[self._inside(data.shape)] = data
        return result

    def backward(self, xp: Backend, grad: Array, shapes: list[Shape]) -> Array:
        if self.mode == "constant":
            return grad[self._inside(shapes[0])]
        for axis, size in enumerate(shapes[0]):
            if any(self.margins[axis]):
                grad = self._fold_margins(xp, grad, axis, size)
        return grad

    def _inside(self, shape: Shape) -> tuple[slice, ...]:
        return tuple(slice(before, before + size) for size, (before, _) in zip(shape, self.margins))

    def _fold_margins(self, xp: Backend, grad: Array, axis: int, size: int) -> Array:
        """The gradient without the margins of one axis, each added to where it was copied from."""
        before, after = self.margins[axis]
        head, inside, tail = xp.split(grad, [before, before + size], axis)
        inside = inside.copy()
        if self.mode == "edge":
            inside[along(axis, slice(1))] += head.sum(axis, grad.dtype, keepdims=True)
            inside[along(axis, slice(-1, None))] += tail.sum(axis, grad.dtype, keepdims=True)
        else:
            inside[along(axis, slice(1, before + 1))] += xp.flip(head, axis)
            inside[along(axis, slice(size - 1 - after, size - 1))] += xp.flip(tail, axis)
        return inside
