"""Operators that reduce some axes to one value."""

import math

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of


class Reduction(Operator):
    """The base of the family. With no `axis` it reduces all axes, and with `exclude` all but those named."""

    axis: Shape | None = None
    keepdims: bool = False
    exclude: bool = False

    widens_half = True

    def axes(self, ndim: int) -> tuple[int, ...]:
        """The axes that are reduced."""
        named = {axis_of(axis, ndim) for axis in self.axis or ()}
        require(len(named) == len(self.axis or ()), f"axis {self.axis} names an axis twice")
        return tuple(axis for axis in range(ndim) if not named or (axis in named) != self.exclude)

    def kept(self, shape: Shape) -> Shape:
        """The shape with 1 for each reduced axis, which broadcasts against the input."""
        axes = self.axes(len(shape))
        return tuple(1 if axis in axes else size for axis, size in enumerate(shape))

    def infer_shape(self, shapes: Shapes) -> None:
        axes = self.axes(len(shapes.data))
        remaining = tuple(size for axis, size in enumerate(shapes.data) if axis not in axes)
        shapes.out = self.kept(shapes.data) if self.keepdims else remaining


@operator("sum", "sum_axis", "_sparse_sum")
class Sum(Reduction):
    """The sum over some axes."""

    higher_order = "linear"

    def forward(self, xp: Backend, data: Array) -> Array:
        return data.sum(axis=self.axes(data.ndim))

    def backward(self, grad: Array, shapes: list[Shape]) -> Array:
        return grad.reshape(self.kept(shapes[0]))


@operator("mean", "_sparse_mean")
class Mean(Reduction):
    """The mean over some axes."""

    higher_order = "linear"

    def forward(self, xp: Backend, data: Array) -> Array:
        return data.sum(axis=self.axes(data.ndim)) / self._count(data.shape)

    def backward(self, grad: Array, shapes: list[Shape]) -> Array:
        return grad.reshape(self.kept(shapes[0])) / self._count(shapes[0])

    def _count(self, shape: Shape) -> int:
        return math.prod(shape[axis] for axis in self.axes(len(shape)))
