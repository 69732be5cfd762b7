"""Operators that make an array from options alone."""

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import from_user


class Source(Operator):
    """The base of operators without inputs. What `shape` and `dtype` leave open is inferred, or `out`'s."""

    shape: Shape | None = None
    ctx: str = ""
    dtype: np.dtype | None = FLOAT32

    def check(self) -> None:
        require(min(self.shape or [0]) >= -1, f"shape {self.shape} has a negative size")

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = from_user(self.shape, shapes.np_shape)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.dtype


@operator("_zeros")
class Zeros(Source):
    """An array of zeros."""

    def forward(self, xp: Backend, *, out_shape: Shape, out_dtype: np.dtype) -> Array:
        return xp.zeros(out_shape, out_dtype)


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
