"""Softmax and its relatives."""

from typing import ClassVar, Literal

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.masking import zero_unless
from mxparams.ops.options import Shape
from mxparams.ops.primitives import rows
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of, replaced


def softmax(xp: Backend, data: Array, axis: int) -> Array:
    """Probabilities along an axis, in one new array."""
    return rows.softmax(xp, data, axis=axis)


def log_softmax(xp: Backend, data: Array, axis: int) -> Array:
    """The logarithms of `softmax`, which stay finite where it reaches 0."""
    return rows.softmax(xp, data, axis=axis, log=True)


class SoftmaxFamily(Operator):
    """The options that `softmax`, `softmin` and `log_softmax` share."""

    axis: int = -1
    temperature: float | None = None
    dtype: np.dtype | None = None
    use_length: bool | None = False

    sign: ClassVar[int] = 1
    log: ClassVar[bool] = False
    accepts = FLOATS
    widens_half = True

    def check(self) -> None:
        require(self.temperature != 0, "temperature must not be 0")
        require(self.dtype is None or self.dtype in FLOATS, f"dtype must be a float, but it is {self.dtype}")
        takes_length = "length" in self.schema().inputs
        require(takes_length or not self.use_length, "use_length is for softmax alone, which takes a length")

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("data", "out")
        shapes.length = replaced(shapes.data, axis_of(self.axis, len(shapes.data)))

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if self.dtype is None:
            dtypes.same("data", "out")
        else:
            dtypes.out = self.dtype
            dtypes.data = self.dtype if dtypes.peek("data") is None else None

    def lowers(self) -> bool:
        return self.sign * (self.temperature or 1) == 1 and self.dtype is None and not self.use_length

    def backward(self, xp: Backend, grad: Array, out: Array) -> Array:
        return self._scaled(rows.softmax_grad(xp, grad, out, axis=self.axis, log=self.log))

    def _scores(self, data: Array) -> Array:
        if self.dtype is not None:
            data = data.astype(np.promote_types(data.dtype, self.dtype), copy=False)
        return self._scaled(data)

    def _scaled(self, array: Array) -> Array:
        divisor = self.sign * (self.temperature or 1)
        return array if divisor == 1 else array / divisor


@operator("softmax")
class Softmax(SoftmaxFamily):
    """Turns scores into probabilities along an axis; with `use_length`, 0 from each row's `length` on."""

    index_inputs = ("length",)

    def unused_inputs(self) -> tuple[str, ...]:
        return () if self.use_length else ("length",)

    def forward(self, xp: Backend, data: Array, length: Array = None) -> Array:
        scores = self._scores(data)
        if length is None:
            return softmax(xp, scores, self.axis)
        used = self._used(xp, length, scores.shape)
        return zero_unless(xp, used, softmax(xp, xp.where(used, scores, -xp.inf), self.axis))

    def backward(self, xp: Backend, grad: Array, out: Array, length: Array) -> Array:  # type: ignore[override]
        if length is None:
            return super().backward(xp, grad, out)
        used = self._used(xp, length, out.shape)
        return zero_unless(xp, used, super().backward(xp, zero_unless(xp, used, grad), out))

    def _used(self, xp: Backend, length: Array, shape: Shape) -> Array:
        axis = self.axis % len(shape)
        positions = xp.arange(shape[axis]).reshape(replaced((1,) * len(shape), axis, -1))
        return positions < length.astype(xp.int64).reshape(replaced(shape, axis, 1))


@operator("softmin")
class Softmin(SoftmaxFamily):
    """The softmax of the negated scores, so that the smallest is the most probable."""

    sign = -1

    def forward(self, xp: Backend, data: Array) -> Array:
        return softmax(xp, self._scores(data), self.axis)


@operator("log_softmax")
class LogSoftmax(SoftmaxFamily):
    """The logarithm of the softmax, computed so that small probabilities keep their precision."""

    log = True

    def forward(self, xp: Backend, data: Array) -> Array:
        return log_softmax(xp, self._scores(data), self.axis)


@operator("SoftmaxActivation")
class SoftmaxActivation(Operator):
    """The softmax along the last axis ("instance"), or across the channels at each position ("channel")."""

    mode: Literal["channel", "instance"] = "instance"

    accepts = FLOATS
    widens_half = True

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same()
        least = 3 if self.mode == "channel" else 1
        require(
            len(shapes.data) >= least,
            f"in mode {self.mode!r} data must have {least} or more axes, but has shape {shapes.data}",
        )

    def forward(self, xp: Backend, data: Array) -> Array:
        return softmax(xp, data, self._axis())

    def backward(self, xp: Backend, grad: Array, out: Array) -> Array:
        return rows.softmax_grad(xp, grad, out, axis=self._axis())

    def _axis(self) -> int:
        return 1 if self.mode == "channel" else -1
