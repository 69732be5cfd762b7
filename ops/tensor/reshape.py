"""Operators that give the same elements, in the same order, another shape."""

import math

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import InvalidValue, require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, axis_of, known, replaced
from mxparams.ops.tensor.axis_rules import distinct_axes, normalize_bounds

KEEP, INFER, KEEP_REST, MERGE, SPLIT = 0, -1, -2, -3, -4


class Reshaping(Operator):
    """The base of the family: a subclass needs only its shape rule."""

    higher_order = "linear"

    def forward(self, xp: Backend, data: Array, *, out_shape: Shape) -> Array:
        return data.reshape(out_shape)

    def backward(self, grad: Array) -> Array:
        return grad


@operator("Reshape", "reshape")
class Reshape(Reshaping):
    """The input in a new shape, where sizes below 1 are codes.

    0 keeps an axis, -1 takes what is left over, -2 keeps all remaining axes, -3 merges two, and -4 splits
    one into the next two sizes. With `reverse` the codes are read from the right.
    """

    shape: Shape = ()
    reverse: bool = False
    target_shape: Shape = ()
    keep_highest: bool = False

    def infer_shape(self, shapes: Shapes) -> None:
        data = shapes.data
        if self.target_shape and not self.shape:  # before MXNet 0.7, 0 took what was left over
            codes = tuple(size or INFER for size in self.target_shape)
            shapes.out = decode_shape((KEEP, *codes[1:]) if self.keep_highest else codes, data)
        elif self.reverse:
            shapes.out = decode_shape(self.shape[::-1], data[::-1])[::-1]
        elif shapes.rules.from_user(self.shape) is not None:
            shapes.out = decode_shape(self.shape, data)
        else:
            require(shapes.peek("out") or not known(*data), "shape is required")
        balance(shapes, "data")


@operator("Flatten", "flatten")
class Flatten(Reshaping):
    """The input as a matrix, with all axes but the first merged."""

    def infer_shape(self, shapes: Shapes) -> None:
        data = shapes.data
        shapes.out = (math.prod(data[:1]), math.prod(data[1:]))
        if data:
            shapes.data = (shapes.out[0], *data[1:])
        balance(shapes, "data")


@operator("expand_dims")
class ExpandDims(Reshaping):
    """The input with a new axis of size 1."""

    axis: int

    def infer_shape(self, shapes: Shapes) -> None:
        data = shapes.peek("data")
        axis = axis_of(self.axis, len(shapes.out) if data is None else len(data) + 1)
        if data is not None:
            shapes.out = (*data[:axis], 1, *data[axis:])
        shapes.data = replaced(shapes.out, axis)


@operator("squeeze")
class Squeeze(Reshaping):
    """The input without the named axes of size 1, or without all such axes. One axis always remains."""

    axis: Shape | None = None

    def infer_shape(self, shapes: Shapes) -> None:
        data = shapes.data
        if self.axis is None or (not data and self.axis in ((0,), (-1,))):
            axes = {axis for axis, size in enumerate(data) if size == 1}
        else:
            axes = distinct_axes(self.axis, len(data))
            single = all(not known(data[axis]) or data[axis] == 1 for axis in axes)
            require(single, f"axis {self.axis} must name only axes of size 1, but data has shape {data}")
        shapes.out = tuple(size for axis, size in enumerate(data) if axis not in axes)


@operator("reshape_like")
class ReshapeLike(Reshaping):
    """lhs in the shape of rhs, or with just a range of its axes replaced by a range of those of rhs."""

    lhs_begin: int | None = None
    lhs_end: int | None = None
    rhs_begin: int | None = None
    rhs_end: int | None = None

    index_inputs = ("rhs",)

    def infer_shape(self, shapes: Shapes) -> None:
        taken = shapes.rhs[_axis_range(shapes.rhs, self.rhs_begin, self.rhs_end, "rhs")]
        dropped = _axis_range(shapes.lhs, self.lhs_begin, self.lhs_end, "lhs")
        shapes.out = (*shapes.lhs[: dropped.start], *taken, *shapes.lhs[dropped.stop :])
        balance(shapes, "lhs")

    def forward(self, xp: Backend, lhs: Array, rhs: Array, *, out_shape: Shape) -> Array:  # type: ignore[override]
        return lhs.reshape(out_shape)


def _axis_range(shape: Shape, begin: int | None, end: int | None, name: str) -> slice:
    axes = normalize_bounds(begin or 0, end, len(shape))
    valid = 0 <= axes.start < axes.stop <= len(shape) or (not shape and axes.start == axes.stop == 0)
    require(valid, f"{name}_begin {begin} and {name}_end {end} must enclose some axes of {name} {shape}")
    return axes


def decode_shape(codes: Shape, source: Shape) -> Shape:
    """The shape that `Reshape`'s codes make of a source shape."""
    problem = f"shape {codes} does not fit data of shape {source}"
    require(codes.count(INFER) <= 1 + codes.count(SPLIT) and min(codes, default=0) >= SPLIT, problem)
    sizes: list[int] = []
    pending, rest, open_axes = list(codes), list(source), []
    try:
        while pending:
            code = pending.pop(0)
            if code == KEEP:
                sizes.append(rest.pop(0))
            elif code == KEEP_REST:
                sizes, rest = sizes + rest, []
            elif code == MERGE:
                sizes.append(rest.pop(0) * rest.pop(0))
            elif code == SPLIT:
                sizes += split_size(rest.pop(0), pending.pop(0), pending.pop(0), problem)
            else:
                if code == INFER:
                    open_axes.append(len(sizes))
                sizes.append(1 if code == INFER else code)
                rest = rest[1:]
    except IndexError:
        raise InvalidValue(problem) from None
    require(len(open_axes) <= 1, f"shape {codes} has more than one -1")
    for axis in open_axes:
        others = math.prod(sizes)
        sizes[axis] = 0 if isinstance(others, int) and others == 0 else math.prod(source) // others
    return tuple(sizes)


def split_size(whole: int, first: int, second: int, problem: str) -> tuple[int, int]:
    """Two sizes whose product is `whole`. One of them may be left to infer."""
    if first == INFER and second > 0:
        first = whole // second
    elif second == INFER and first > 0:
        second = whole // first
    else:
        require(first > 0 and second > 0, problem)
    require(not isinstance(whole, int) or first * second == whole, problem)
    return first, second


def balance(shapes: Shapes, name: str) -> None:
    """State that an input has as many elements as the output, which settles one unknown size."""
    source, total = getattr(shapes, name), math.prod(shapes.out)
    unsettled = [axis for axis, size in enumerate(source) if not known(size)]
    settled = math.prod(size for size in source if known(size))
    if len(unsettled) == 1 and settled:
        sizes = [total // settled if axis in unsettled else UNKNOWN for axis in range(len(source))]
        setattr(shapes, name, tuple(sizes))
    source = getattr(shapes, name)
    require(math.prod(source) == total, f"{name} of shape {source} cannot take the shape {shapes.out}")
