"""Operators that give the same elements, in the same order, another shape."""

import math

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import InvalidValue, require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, known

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
        elif self.shape or shapes.np_shape:
            shapes.out = decode_shape(self.shape, data)
        else:
            require(shapes.peek("out") or not known(*data), "shape is required")
        balance(shapes, "data")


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
                whole, first, second = rest.pop(0), pending.pop(0), pending.pop(0)
                require(max(first, second) > 0 and INFER <= min(first, second) != 0, problem)
                sizes += [whole // second if first < 0 else first, whole // first if second < 0 else second]
                require(not known(whole) or sizes[-2] * sizes[-1] == whole, problem)
            else:
                open_axes += [len(sizes)] * (code == INFER)
                sizes.append(abs(code))
                rest = rest[1:]
    except IndexError:
        raise InvalidValue(problem) from None
    require(len(open_axes) <= 1, f"shape {codes} has more than one -1")
    for axis in open_axes:
        others = math.prod(sizes)
        sizes[axis] = 0 if known(others) and others == 0 else math.prod(source) // others
    return tuple(sizes)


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
