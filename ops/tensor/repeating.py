"""Operators that make an array larger by using its elements more than once."""

from itertools import chain

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import NonNegative, Shape
from mxparams.ops.primitives.sums import summed
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of, known, replaced
from mxparams.ops.tensor.axis_rules import flat_if_none


class Stretching(Operator):
    """The base of operators that broadcast: a subclass needs only its shape rule."""

    higher_order = "linear"

    def forward(self, xp: Backend, data: Array, *, out_shape: Shape) -> Array:
        return xp.broadcast_to(data, out_shape)

    def backward(self, grad: Array) -> Array:
        return grad


def _broadcast_shape(shape: Shape, target: Shape, name: str) -> Shape:
    fits = len(shape) == len(target) and all(not known(a, b) or a in (1, b) for a, b in zip(shape, target))
    require(fits, f"an array of shape {shape} cannot be broadcast to {name} {target}")
    return tuple(a if known(a) and a != 1 else b for a, b in zip(shape, target))


@operator("broadcast_to")
class BroadcastTo(Stretching):
    """The input with axes of size 1 stretched to `shape`, where a 0 keeps a size."""

    shape: tuple[NonNegative, ...] = ()

    def infer_shape(self, shapes: Shapes) -> None:
        data = shapes.data
        require(len(data) == len(self.shape), f"shape {self.shape} must have as many axes as data {data}")
        shapes.out = _broadcast_shape(data, tuple(new or old for old, new in zip(data, self.shape)), "shape")


@operator("broadcast_axis", "broadcast_axes")
class BroadcastAxis(Stretching):
    """The input with the named axes, of size 1, stretched to `size`."""

    axis: Shape = ()
    size: tuple[NonNegative, ...] = ()

    def check(self) -> None:
        require(len(self.axis) == len(self.size), f"axis {self.axis} and size {self.size} differ in length")

    def infer_shape(self, shapes: Shapes) -> None:
        out = shapes.data
        for named, size in zip(self.axis, self.size):
            axis = axis_of(named, len(out))
            shapes.data = replaced(shapes.data, axis, 1)
            out = replaced(out, axis, size)
        shapes.out = out


@operator("broadcast_like")
class BroadcastLike(Stretching):
    """lhs stretched to the shape of rhs, or just its `lhs_axes` to the sizes of `rhs_axes`."""

    lhs_axes: Shape | None = None
    rhs_axes: Shape | None = None

    index_inputs = ("rhs",)

    def infer_shape(self, shapes: Shapes) -> None:
        if self.lhs_axes is None or self.rhs_axes is None:
            shapes.out = _broadcast_shape(shapes.lhs, shapes.rhs, "the shape of rhs,")
            return
        require(0 < len(self.lhs_axes) == len(self.rhs_axes), "lhs_axes and rhs_axes must name axes in pairs")
        out = shapes.lhs
        for left, right in zip(self.lhs_axes, self.rhs_axes):
            axis = axis_of(left, len(out), "an item of lhs_axes")
            shapes.lhs = replaced(shapes.lhs, axis, 1)
            out = replaced(out, axis, shapes.rhs[axis_of(right, len(shapes.rhs), "an item of rhs_axes")])
        shapes.out = out

    def forward(self, xp: Backend, lhs: Array, rhs: Array, *, out_shape: Shape) -> Array:  # type: ignore[override]
        return xp.broadcast_to(lhs, out_shape)


@operator("repeat")
class Repeat(Operator):
    """Each element `repeats` times in a row, along an axis or else in the flattened input."""

    repeats: NonNegative
    axis: int | None = None

    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        source, axis = flat_if_none(shapes.data, self.axis)
        shapes.out = replaced(source, axis, source[axis] * self.repeats)

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.repeat(data, self.repeats, self.axis)

    def backward(self, xp: Backend, grad: Array, shapes: list[Shape]) -> Array:
        source, axis = flat_if_none(shapes[0], self.axis)
        return summed(xp, grad.reshape(replaced(source, axis, source[axis], self.repeats)), (axis + 1,))


@operator("tile")
class Tile(Operator):
    """The whole input `reps` times along each axis. The shorter of shape and `reps` gains leading 1s."""

    reps: tuple[NonNegative, ...]

    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = tuple(count * size for count, size in self._pairs(shapes.data))

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.tile(data, self.reps)

    def backward(self, xp: Backend, grad: Array, shapes: list[Shape]) -> Array:
        sizes = tuple(chain(*self._pairs(shapes[0])))
        return summed(xp, grad.reshape(sizes), tuple(range(0, len(sizes), 2)))

    def _pairs(self, shape: Shape) -> list[tuple[int, int]]:
        """For each axis of the output: how often the input comes, and its size."""
        missing = len(shape) - len(self.reps)
        return list(zip((1,) * missing + self.reps, (1,) * -missing + shape))
