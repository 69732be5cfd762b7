"""Operators that give elements another shape or order, join arrays, or cut one apart."""

import math
from typing import Any, ClassVar

from mxparams.ops.declaration import Array, Backend, Operator, numbered
from mxparams.ops.errors import InvalidValue, Unsupported, require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.numpy.bases import variant
from mxparams.ops.options import Positive, Shape
from mxparams.ops.registry import declare, operator
from mxparams.ops.shapes import axis_of, known, replaced
from mxparams.ops.tensor import reshape as classic
from mxparams.ops.tensor.axes import Permuting
from mxparams.ops.tensor.axis_rules import distinct_axes
from mxparams.ops.tensor.joining import Concat, SplitV2
from mxparams.ops.tensor.repeating import Stretching

variant("_np_copy", "_copy")
variant("_np_squeeze", "squeeze")
variant("_np_transpose", "transpose")
variant("_npi_stack", "stack")

INFER, KEEP, DROP, KEEP_REST, MERGE, SPLIT = range(-1, -7, -1)


@operator("_np_reshape")
class Reshape(classic.Reshaping):
    """The input in a new shape, in which one -1 takes what is left over."""

    newshape: Shape
    order: str = "C"

    def check(self) -> None:
        if self.order != "C":
            raise Unsupported(f"order {self.order!r} is not supported; transpose the array instead")

    def sizes(self, source: Shape) -> list[int]:
        """The new shape, which may still hold a -1."""
        return list(self.newshape)

    def infer_shape(self, shapes: Shapes) -> None:
        sizes = self.sizes(shapes.data)
        open_axes = [axis for axis, size in enumerate(sizes) if known(size) and size < 0]
        require(len(open_axes) <= 1, f"newshape {self.newshape} has more than one negative size")
        for axis in open_axes:
            others = math.prod(replaced(tuple(sizes), axis))
            require(
                sizes[axis] == INFER and (not known(others) or others), f"newshape {self.newshape} is unclear"
            )
            sizes[axis] = math.prod(shapes.data) // others
        shapes.out = tuple(sizes)
        classic.balance(shapes, "data")


@operator("_npx_reshape", "_npi_reshape")
class CodedReshape(Reshape):
    """The input in a new shape, where sizes below 0 are codes.

    -1 takes what is left over, -2 keeps an axis, -3 drops one of size 1, -4 keeps all remaining axes, -5
    merges two, and -6 splits one into the next two sizes. With `reverse` the codes are read from the right.
    """

    reverse: bool = False
    order: str = "C"

    def sizes(self, source: Shape) -> list[int]:
        way, problem = -1 if self.reverse else 1, f"newshape {self.newshape} does not fit the shape {source}"
        sizes: list[int] = []
        codes, rest = list(self.newshape[::way]), list(source[::way])
        try:
            while codes:
                if (code := codes.pop(0)) == KEEP:
                    sizes.append(rest.pop(0))
                elif code == DROP:
                    require(not known(size := rest.pop(0)) or size == 1, problem)
                elif code == KEEP_REST:
                    sizes, rest = sizes + rest, []
                elif code == MERGE:
                    sizes.append(rest.pop(0) * rest.pop(0))
                elif code == SPLIT:
                    sizes += classic.split_size(rest.pop(0), codes.pop(0), codes.pop(0), problem)
                else:
                    sizes, rest = [*sizes, code], rest[1:]
        except IndexError:
            raise InvalidValue(problem) from None
        return sizes[::way]


def _at_least(ndim: int, shape: Shape) -> Shape:
    """The shape with axes of size 1 added where `numpy.atleast_2d` and its kin add them."""
    if ndim == 3 and len(shape) < 3:
        return (*_at_least(2, shape), 1)
    return (1,) * (ndim - len(shape)) + shape


class AtLeast(Operator):
    """The base of `atleast_1d` and its kin, which give an output for each input."""

    num_args: Positive

    ndim: ClassVar[int]
    count_option = "num_args"
    higher_order = "linear"

    def list_inputs(self) -> tuple[str, ...]:
        return tuple(f"ary{index}" for index in range(self.num_args))

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(self.num_args)

    def infer_shape(self, shapes: Shapes) -> None:
        for index, shape in enumerate(shapes.inputs):
            shapes.outputs[index] = _at_least(self.ndim, shape)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        for index, dtype in enumerate(dtypes.inputs):
            dtypes.outputs[index] = dtype

    def forward(self, xp: Backend, *arys: Array) -> tuple[Array, ...]:
        return arys

    def backward(self, grads: list[Array]) -> list[Array]:
        return grads


for _ndim in 1, 2, 3:
    declare(f"_np_atleast_{_ndim}d", AtLeast, f"Each input with at least {_ndim} axes.", ndim=_ndim)


@operator("_npi_broadcast_to")
class BroadcastTo(Stretching):
    """The input stretched to `shape`, where a -2 keeps the size that the input has there."""

    shape: Shape = ()

    def infer_shape(self, shapes: Shapes) -> None:
        padded = (1,) * (len(self.shape) - len(shapes.data)) + shapes.data
        out = tuple(old if new == KEEP else new for old, new in zip(padded, self.shape))
        fits = len(padded) == len(self.shape) and all(
            not known(a) or a in (1, b) for a, b in zip(padded, out)
        )
        require(fits, f"an array of shape {shapes.data} cannot be broadcast to {self.shape}")
        shapes.out = out


@operator("_np_moveaxis")
class MoveAxis(Permuting):
    """The input with the axes `source` at the places `destination`."""

    source: Shape
    destination: Shape

    def check(self) -> None:
        require(len(self.source) == len(self.destination), "source and destination must have the same length")

    def order(self, ndim: int) -> Shape:
        staying = iter(sorted({*range(ndim)} - distinct_axes(self.source, ndim)))
        distinct_axes(self.destination, ndim)
        moved = {place % ndim: axis % ndim for axis, place in zip(self.source, self.destination)}
        return tuple(moved[place] if place in moved else next(staying) for place in range(ndim))


@operator("_npi_flip")
class Flip(Operator):
    """The input with the order of its elements reversed along some axes, or along all."""

    axis: Shape | None

    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same()
        distinct_axes(self.axis or (), len(shapes.data))

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.flip(data, self.axis) if data.ndim else data

    def backward(self, xp: Backend, grad: Array) -> Array:
        return self.forward(xp, grad)


@operator("_np_roll")
class Roll(Operator):
    """The elements shifted along some axes, or else in the flattened input. They come round at the end."""

    shift: Shape | None = None
    axis: Shape | None = None

    higher_order = "linear"

    def check(self) -> None:
        require(self.shift is not None, "shift is required")
        require(
            len(self.shift or ()) in (1, len(self.axis or (0,))), "shift needs one item, or one for each axis"
        )

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same()
        for axis in self.axis or ():
            axis_of(axis, len(shapes.data))

    def forward(self, xp: Backend, data: Array) -> Array:
        return self._rolled(xp, data, 1)

    def backward(self, xp: Backend, grad: Array) -> Array:
        return self._rolled(xp, grad, -1)

    def _rolled(self, xp: Backend, array: Array, way: int) -> Array:
        shifts = [way * shift for shift in self.shift or ()]
        return xp.roll(array, shifts[0] if len(shifts) == 1 else shifts, self.axis) if array.size else array


class Joining(Operator):
    """The base of operators that give each input a shape, and then join them along an axis."""

    num_args: Positive

    count_option = "num_args"
    higher_order = "linear"

    def part(self, shape: Shape) -> Shape:
        """The shape in which an input is joined."""
        return shape

    def joint(self, ndim: int) -> int:
        """The axis along which parts of so many axes are joined."""
        raise NotImplementedError

    def list_inputs(self) -> tuple[str, ...]:
        return tuple(f"data{index}" for index in range(self.num_args))

    def list_outputs(self) -> tuple[str, ...]:
        return ("output",) if self.name in ("_npi_vstack", "_npi_column_stack") else ("out",)

    def infer_shape(self, shapes: Shapes) -> None:
        parts: list[Any] = [self.part(shape) for shape in shapes.inputs]
        outputs = [None]
        self._concat(len(parts[0])).refine_shapes(parts, outputs, shapes.rules)
        shapes.out = outputs[0]

    def forward(self, xp: Backend, *data: Array) -> Array:
        parts = [array.reshape(self.part(array.shape)) for array in data]
        return xp.concatenate(parts, axis=self.joint(parts[0].ndim))

    def backward(self, grad: Array, shapes: list[Shape]) -> list[Array]:
        return self._concat(grad.ndim).backward(grad, [self.part(shape) for shape in shapes])

    def _concat(self, ndim: int) -> Concat:
        return Concat.configure({"num_args": self.num_args, "dim": axis_of(self.joint(ndim), ndim)})


@operator("_npi_concatenate")
class Concatenate(Joining):
    """The inputs joined along an axis. With None for that, they are flattened first."""

    axis: int | None = 0

    def part(self, shape: Shape) -> Shape:
        return (math.prod(shape),) if self.axis is None else shape

    def joint(self, ndim: int) -> int:
        return self.axis or 0


class WithUnusedAxis(Joining):
    """MXNet lists the option of `Concat` for these, and does not read it."""

    dim: int = 1


# fmt: off
declare("_npi_vstack", Joining, "The inputs as rows, one below the other.",
        part=lambda shape: _at_least(2, shape), joint=lambda ndim: 0)
declare("_npi_hstack", WithUnusedAxis, "The inputs side by side: vectors end to end, others along axis 1.",
        part=lambda shape: _at_least(1, shape), joint=lambda ndim: min(ndim - 1, 1))
declare("_npi_dstack", WithUnusedAxis, "The inputs joined along axis 2.",
        part=lambda shape: _at_least(3, shape), joint=lambda ndim: 2)
declare("_npi_column_stack", Joining, "The inputs side by side, where a vector is a column.",
        part=lambda shape: shape if len(shape) > 1 else (math.prod(shape), 1), joint=lambda ndim: 1)
# fmt: on


@operator("_npi_dsplit")
class DepthSplit(SplitV2):
    """`_split_v2` under another name."""


@operator("_npi_hsplit")
class ColumnSplit(SplitV2):
    """The input cut along axis 1 or, if it is a vector, along its only one."""

    def cut_axis(self, ndim: int) -> int:
        return axis_of(min(ndim - 1, 1), ndim)
