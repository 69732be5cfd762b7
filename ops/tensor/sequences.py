"""Operators on a batch of padded sequences, whose first two axes are time and the batch."""

from typing import Annotated

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import OutOfRange, require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import Between, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import replaced
from mxparams.ops.tensor.axis_rules import at_least_2d
from mxparams.ops.value_checks import require_all

TimeAxis = Annotated[int, Between(0, 1)]


class Sequential(Operator):
    """The base of the family. `axis` is that of time."""

    use_sequence_length: bool = False
    axis: TimeAxis = 0

    index_inputs = ("sequence_length",)

    def unused_inputs(self) -> tuple[str, ...]:
        return () if self.use_sequence_length else ("sequence_length",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("data", "out")
        self.infer_lengths(shapes)

    def infer_lengths(self, shapes: Shapes) -> None:
        """State that there is a length for each sequence."""
        shapes.sequence_length = (at_least_2d(shapes, "data")[1 - self.axis],)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.same("data", "out")
        if dtypes.peek("sequence_length") is None:
            dtypes.sequence_length = dtypes.data

    def time_major(self, array: Array) -> Array:
        """A view with time first. The same call undoes it."""
        return array.swapaxes(0, self.axis)


def _lengths(xp: Backend, sequence_length: Array, steps: int) -> Array:
    lengths = sequence_length.astype(np.int64)
    message = f"sequence_length has {{}}, but data has {steps} steps"
    require_all((lengths >= 0) & (lengths <= steps), lengths, message, OutOfRange)
    return lengths


@operator("SequenceMask")
class SequenceMask(Sequential):
    """The input with `value` at all steps past the end of each sequence."""

    use_sequence_length: bool = False
    value: float = 0.0
    axis: TimeAxis = 0

    def forward(self, xp: Backend, data: Array, sequence_length: Array = None) -> Array:
        return self._mask_steps(xp, data, sequence_length, self.value)

    def backward(self, xp: Backend, grad: Array, sequence_length: Array) -> Array:
        return self._mask_steps(xp, grad, sequence_length, 0)

    def _mask_steps(self, xp: Backend, array: Array, lengths: Array, value: float) -> Array:
        if lengths is None:
            return array
        inside = self.time_major(xp.arange(array.shape[self.axis])[:, None] < lengths.astype(np.int64))
        inside = inside.reshape(inside.shape + (1,) * (array.ndim - 2))
        return xp.where(inside, array, np.float64(value).astype(array.dtype))


@operator("SequenceLast")
class SequenceLast(Sequential):
    """The last step of each sequence. A sequence of length 0 gives the last step of its padding."""

    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        self.infer_lengths(shapes)
        shapes.out = replaced(shapes.data, self.axis)
        require(shapes.data[self.axis], f"data of shape {shapes.data} has no steps")

    def forward(self, xp: Backend, data: Array, sequence_length: Array = None) -> Array:
        return self.time_major(data)[self._last(xp, data.shape, sequence_length)]

    def backward(self, xp: Backend, grad: Array, sequence_length: Array, shapes: list[Shape]) -> Array:
        gradient = xp.zeros(shapes[0], grad.dtype)
        self.time_major(gradient)[self._last(xp, shapes[0], sequence_length)] = grad
        return gradient

    def _last(self, xp: Backend, shape: Shape, lengths: Array) -> Array:
        if lengths is None:
            return -1
        return _lengths(xp, lengths, shape[self.axis]) - 1, xp.arange(len(lengths))


@operator("SequenceReverse")
class SequenceReverse(Sequential):
    """Each sequence backwards, with its padding left where it is."""

    higher_order = "linear"

    def forward(self, xp: Backend, data: Array, sequence_length: Array = None) -> Array:
        if sequence_length is None:
            return xp.flip(data, self.axis)
        data = self.time_major(data)
        lengths, steps = _lengths(xp, sequence_length, len(data)), xp.arange(len(data))[:, None]
        sources = xp.where(steps < lengths, lengths - 1 - steps, steps)
        return self.time_major(data[sources, xp.arange(len(lengths))])

    def backward(self, xp: Backend, grad: Array, sequence_length: Array) -> Array:
        return self.forward(xp, grad, sequence_length)
