"""Operators that make an array from options alone."""

import math
from typing import Annotated

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import BY_CODE, FLOAT32
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import Between, NonNegative, Positive, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, axis_of


class Source(Operator):
    """The base of operators without inputs. What `shape` and `dtype` leave open is inferred, or `out`'s."""

    shape: Shape | None = None
    ctx: str = ""
    dtype: np.dtype | None = FLOAT32

    def check(self) -> None:
        require(min(self.shape or [0]) >= -1, f"shape {self.shape} has a negative size")

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = shapes.rules.from_user(self.shape)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.dtype


@operator("_zeros")
class Zeros(Source):
    """An array of zeros."""

    def forward(self, xp: Backend, *, out_shape: Shape, out_dtype: np.dtype) -> Array:
        return xp.zeros(out_shape, out_dtype)


@operator("_zeros_without_dtype")
class ZerosWithoutDtype(Operator):
    """Zeros whose dtype is inferred, unless `dtype` is MXNet's number for one."""

    shape: Shape | None = None
    ctx: str = ""
    dtype: Annotated[int, Between(-1, len(BY_CODE) - 1)] = -1

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = shapes.rules.from_user(self.shape)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = BY_CODE[self.dtype] if self.dtype >= 0 else None

    def forward(self, xp: Backend, *, out_shape: Shape, out_dtype: np.dtype) -> Array:
        return xp.zeros(out_shape, out_dtype)


@operator("_set_value")
class SetValue(Operator):
    """Fills `out` with the number `src`."""

    src: float

    default_shape = (1,)

    def forward(self, xp: Backend, *, out_shape: Shape, out_dtype: np.dtype) -> Array:
        return xp.full(out_shape, np.float64(self.src).astype(out_dtype))


@operator("_ones")
class Ones(Source):
    """An array of ones."""

    def forward(self, xp: Backend, *, out_shape: Shape, out_dtype: np.dtype) -> Array:
        return xp.ones(out_shape, out_dtype)


@operator("_full")
class Full(Source):
    """An array filled with `value`."""

    value: float

    def forward(self, xp: Backend, *, out_shape: Shape, out_dtype: np.dtype) -> Array:
        return xp.full(out_shape, np.float64(self.value).astype(out_dtype))


class Generated(Operator):
    """The base of operators without inputs whose shape follows from other options."""

    ctx: str = ""
    dtype: np.dtype = FLOAT32

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.dtype


def progression(xp: Backend, count: int, start: float, step: float, repeat: int, dtype: np.dtype) -> Array:
    """`count` values that rise by `step` after each `repeat`. Start and step are first put in the dtype."""
    work = dtype if dtype.itemsize >= 4 else np.dtype("float32" if dtype.kind == "f" else "int32")
    first, rise = np.array([start, step]).astype(dtype).astype(work)
    return (xp.arange(count) // repeat).astype(work) * rise + first


@operator("_arange")
class Arange(Generated):
    """Values from `start` up to `stop`, each `repeat` times. With `infer_range` a graph settles `stop`."""

    start: float
    stop: float | None = None
    step: float = 1.0
    repeat: Positive = 1
    infer_range: bool = False
    ctx: str = ""
    dtype: np.dtype = FLOAT32

    def check(self) -> None:
        require(self.step, "step must not be 0")
        given = {"start": self.start, "stop": self.stop or 0, "step": self.step}
        for name, value in given.items():
            require(math.isfinite(value), f"{name} must be finite, but it is {value}")

    def infer_shape(self, shapes: Shapes) -> None:
        if self.stop is None and self.infer_range:
            shapes.out = (UNKNOWN,)
            return
        start, stop = (0, self.start) if self.stop is None else (self.start, self.stop)
        count = max(math.ceil((stop - start) / self.step), 0)
        shapes.out = (count * self.repeat,)

    def forward(self, xp: Backend, *, out_shape: Shape) -> Array:
        start = 0 if self.stop is None and not self.infer_range else self.start
        return progression(xp, out_shape[0], start, self.step, self.repeat, self.dtype)


@operator("_contrib_arange_like")
class ArangeLike(Operator):
    """Evenly spaced values in the shape and dtype of the input, or as many as one of its axes is long."""

    start: float = 0.0
    step: float = 1.0
    repeat: Positive = 1
    ctx: str = ""
    axis: int | None = None

    def infer_shape(self, shapes: Shapes) -> None:
        data = shapes.data
        shapes.out = data if self.axis is None else (data[axis_of(self.axis, len(data))],)

    def forward(self, xp: Backend, data: Array, *, out_shape: Shape) -> Array:
        return progression(xp, math.prod(out_shape), self.start, self.step, self.repeat, data.dtype)


@operator("_linspace")
class Linspace(Generated):
    """`num` evenly spaced values from `start` to `stop`, which without `endpoint` is left out."""

    start: float
    stop: float
    num: NonNegative
    endpoint: bool = True
    ctx: str = ""
    dtype: np.dtype = FLOAT32

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (self.num,)

    def forward(self, xp: Backend) -> Array:
        intervals = self.num - 1 if self.endpoint else self.num
        step = (self.stop - self.start) / max(intervals, 1)
        return self.start + xp.arange(self.num) * step


@operator("_eye")
class Eye(Generated):
    """A matrix of N rows and M columns (N, if M is 0) with ones on its k-th diagonal."""

    N: NonNegative
    M: NonNegative = 0
    k: int = 0
    ctx: str = ""
    dtype: np.dtype = FLOAT32

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (self.N, self.M or self.N)

    def forward(self, xp: Backend) -> Array:
        return xp.eye(self.N, self.M or self.N, self.k, self.dtype)


@operator("zeros_like", "_sparse_zeros_like")
class ZerosLike(Operator):
    """Zeros in the shape and dtype of the input."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.zeros(data.shape, data.dtype)


@operator("ones_like")
class OnesLike(Operator):
    """Ones in the shape and dtype of the input."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.ones(data.shape, data.dtype)
