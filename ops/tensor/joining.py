"""Operators that join arrays along an axis, cut one apart, or add several up."""

import math
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, ClassVar

from mxparams.ops.declaration import Array, Backend, Operator, numbered
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import NonNegative, Positive, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, NotYetKnown, axis_of, known, replaced
from mxparams.ops.tensor.axis_rules import along


def _any_shape(*candidates: Shape | None) -> Shape:
    for shape in candidates:
        if shape is not None:
            return shape
    raise NotYetKnown


@operator("Concat", "concat", "_sparse_concat")
class Concat(Operator):
    """The inputs joined along the axis `dim`."""

    num_args: Positive
    dim: int = 1

    count_option = "num_args"
    higher_order = "linear"
    most_unsettled: ClassVar[int] = 1
    """How many inputs may lack their size along `dim`. They share equally what the others leave."""

    def infer_shape(self, shapes: Shapes) -> None:
        axis = axis_of(self.dim, len(_any_shape(*shapes.inputs.values, shapes.peek("out"))), "dim")
        for index, shape in enumerate(shapes.inputs.values):
            if shapes.peek("out") is not None:
                shapes.inputs[index] = replaced(shapes.out, axis, UNKNOWN)
            if shape is not None:
                shapes.out = replaced(shape, axis, UNKNOWN)
        for index in range(self.num_args):
            shapes.inputs[index] = replaced(shapes.out, axis, UNKNOWN)
        sizes = [shape[axis] for shape in shapes.inputs]
        shapes.out = replaced(shapes.out, axis, sum(sizes))
        unsettled = [index for index, size in enumerate(sizes) if not known(size)]
        if 0 < len(unsettled) <= self.most_unsettled:
            share = (shapes.out[axis] - sum(filter(known, sizes))) // len(unsettled)
            for index in unsettled:
                shapes.inputs[index] = replaced(shapes.out, axis, share)

    def forward(self, xp: Backend, *data: Array) -> Array:
        return xp.concatenate(data, axis=self.dim)

    def backward(self, grad: Array, shapes: list[Shape]) -> list[Array]:
        axis = self.dim % grad.ndim
        edges = accumulate((shape[axis] for shape in shapes), initial=0)
        return [grad[along(axis, slice(*span))] for span in pairwise(edges)]


@operator("_rnn_param_concat")
class RnnParamConcat(Concat):
    """`Concat` for the flattened weights of an RNN, where those that see the input may still lack a size."""

    most_unsettled = 2  # one for each direction


@operator("stack")
class Stack(Operator):
    """Inputs of one shape joined along a new axis."""

    axis: int = 0
    num_args: Positive

    count_option = "num_args"
    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same(*self.input_names)
        if shapes.inputs.values[0] is None:
            shapes.inputs[0] = replaced(shapes.out, axis_of(self.axis, len(shapes.out)))
        part = shapes.inputs[0]
        axis = axis_of(self.axis, len(part) + 1)
        shapes.out = (*part[:axis], self.num_args, *part[axis:])
        for index in range(self.num_args):
            shapes.inputs[index] = replaced(shapes.out, axis)

    def forward(self, xp: Backend, *data: Array) -> Array:
        return xp.stack(data, axis=self.axis)

    def backward(self, grad: Array) -> list[Array]:
        return [grad[(*along(self.axis % grad.ndim, index), ...)] for index in range(self.num_args)]


@operator("add_n", "ElementWiseSum", "_sparse_add_n", "_sparse_ElementWiseSum")
class AddN(Operator):
    """The sum of any number of arrays of one shape."""

    num_args: Positive

    count_option = "num_args"
    unlisted = ("num_args",)
    elementwise = True
    higher_order = "linear"

    def forward(self, xp: Backend, *args: Array) -> Array:
        total = args[0] + args[1] if len(args) > 1 else args[0]
        for term in args[2:]:
            total += term
        return total

    def backward(self, grad: Array) -> list[Array]:
        return [grad] * self.num_args


class Splitting(Operator):
    """The base of operators that cut one axis into consecutive parts."""

    axis: int = 1
    squeeze_axis: bool = False

    higher_order = "linear"

    def spans(self, size: int) -> list[tuple[int, int]]:
        """Where each part begins and ends, on an axis of this size."""
        raise NotImplementedError

    def cut_axis(self, ndim: int) -> int:
        """The axis that is cut, counted from the front."""
        return axis_of(self.axis, ndim)

    def infer_shape(self, shapes: Shapes) -> None:
        axis = self.cut_axis(len(shapes.data))
        size = shapes.data[axis]
        lengths = [end - begin for begin, end in self.spans(size)] if known(size) else None
        if self.squeeze_axis and lengths:
            require(set(lengths) == {1}, f"squeeze_axis needs parts of length 1, but they have {lengths}")
        for index in range(len(shapes.outputs)):
            length = lengths[index] if lengths else UNKNOWN
            shapes.outputs[index] = replaced(shapes.data, axis, *([] if self.squeeze_axis else [length]))
        if len(shapes.data) > 1:  # the other axes are the same in every part
            following = axis if self.squeeze_axis else axis + 1
            for part in shapes.outputs:
                shapes.data = (*part[:axis], UNKNOWN, *part[following:])

    def forward(self, xp: Backend, data: Array) -> list[Array]:
        return [data[key] for key in _part_keys(self, data.shape)]

    def backward(self, xp: Backend, grads: list[Array], shapes: list[Shape]) -> Array:
        covered = sum(grad.size for grad in grads) == math.prod(shapes[0])
        gradient = (xp.empty if covered else xp.zeros)(shapes[0], grads[0].dtype)
        for key, grad in zip(_part_keys(self, shapes[0]), grads):
            gradient[key] = grad
        return gradient


@lru_cache(maxsize=256)
def _part_keys(op: Splitting, shape: Shape) -> list[tuple[Any, ...]]:
    axis = op.cut_axis(len(shape))
    return [
        (*along(axis, begin if op.squeeze_axis else slice(begin, end)), ...)
        for begin, end in op.spans(shape[axis])
    ]


@operator("SliceChannel", "split")
class SliceChannel(Splitting):
    """The input cut into `num_outputs` equal parts along an axis."""

    num_outputs: Positive
    axis: int = 1
    squeeze_axis: bool = False

    def list_outputs(self) -> tuple[str, ...]:
        return tuple(f"output{index}" for index in range(self.num_outputs))

    def spans(self, size: int) -> list[tuple[int, int]]:
        count = self.num_outputs
        require(size % count == 0, f"num_outputs is {count}, which does not divide the axis of size {size}")
        return [(index * size // count, (index + 1) * size // count) for index in range(count)]

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("outs")
        if shapes.peek("data") is None and not self.squeeze_axis:
            shapes.of_rank("data", len(shapes.out))
        super().infer_shape(shapes)
        axis = self.axis % len(shapes.data)
        length = 1 if self.squeeze_axis else shapes.out[axis]
        shapes.data = replaced(shapes.data, axis, length * self.num_outputs)


@operator("_split_v2")
class SplitV2(Splitting):
    """The input cut into `sections` as equal as they can be, or else into parts that begin at `indices`."""

    indices: tuple[NonNegative, ...]
    axis: int = 1
    squeeze_axis: bool = False
    sections: NonNegative = 0

    def check(self) -> None:
        require(self.sections or self.indices, "either indices or sections is required")
        require(list(self.indices) == sorted(self.indices), f"indices {self.indices} must not decrease")

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(self.sections or len(self.indices))

    def spans(self, size: int) -> list[tuple[int, int]]:
        if self.sections:
            share, longer = divmod(size, self.sections)
            return list(pairwise(index * share + min(index, longer) for index in range(self.sections + 1)))
        require(
            self.indices[-1] <= size or not size, f"indices {self.indices} go past the axis of size {size}"
        )
        return list(pairwise(min(index, size) for index in (*self.indices, size)))
