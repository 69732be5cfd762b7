"""Operators that make an array from options alone, or from the shape of another."""

import math
from typing import ClassVar

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOAT32, INT32
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.numpy.bases import variant
from mxparams.ops.numpy.reduction import GivesInt64
from mxparams.ops.options import NonNegative, Shape
from mxparams.ops.registry import declare, operator
from mxparams.ops.tensor.creation import Eye, Generated, Linspace, Source

variant("_npi_zeros", "_zeros")
variant("_npi_ones", "_ones")
variant("_npi_arange", "_arange")


@operator("_npi_identity")
class Identity(Source):
    """The identity matrix."""

    def check(self) -> None:
        require(len(self.shape or ()) == 2, f"shape must have two sizes, but it is {self.shape}")

    def forward(self, xp: Backend, *, out_shape: Shape, out_dtype: np.dtype) -> Array:
        return xp.eye(*out_shape, dtype=out_dtype)


@operator("_npi_eye")
class Diagonal(Eye):
    """A matrix of N rows and M columns (N, if M is None) with ones on its k-th diagonal."""

    M: NonNegative | None = None  # type: ignore[assignment]
    k: int = 0
    ctx: str = ""
    dtype: np.dtype = FLOAT32

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (self.N, self.N if self.M is None else self.M)

    def forward(self, xp: Backend) -> Array:
        return xp.eye(self.N, self.M, self.k, self.dtype)


@operator("_npi_logspace")
class Logspace(Linspace):
    """`base` to the power of `num` evenly spaced values."""

    base: float = 10.0
    ctx: str = ""
    dtype: np.dtype = FLOAT32

    def forward(self, xp: Backend) -> Array:
        return self.base ** super().forward(xp)


@operator("_npi_indices")
class Indices(Generated):
    """For each axis of a grid, the index of every place along that axis."""

    dimensions: tuple[NonNegative, ...]
    dtype: np.dtype = INT32
    ctx: str = ""

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (len(self.dimensions), *self.dimensions)

    def forward(self, xp: Backend) -> Array:
        return xp.indices(self.dimensions)


class Window(Generated):
    """The base of windows of M points."""

    M: int | None = None
    ctx: str = ""
    dtype: np.dtype = FLOAT32

    function: ClassVar[str]

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (max(self.M or 0, 0),)

    def forward(self, xp: Backend) -> Array:
        return getattr(np, self.function)(self.M or 0)


for _name in "hanning", "hamming", "blackman":
    declare(f"_npi_{_name}", Window, f"The {_name.title()} window.", function=_name)


@operator("_npi_full_like")
class FullLike(Operator):
    """`fill_value` in the shape of the input, and in its dtype unless another is given."""

    fill_value: float
    ctx: str = ""
    dtype: np.dtype | None = None

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.dtype or dtypes.a

    def forward(self, xp: Backend, a: Array, *, out_dtype: np.dtype) -> Array:
        if not (self.fill_value or math.copysign(1, self.fill_value) < 0):
            return xp.zeros(a.shape, out_dtype)
        return xp.full(a.shape, np.float64(self.fill_value).astype(out_dtype))


@operator("_npi_diag_indices_from")
class DiagonalIndices(GivesInt64):
    """For each axis of the input, the indices of its main diagonal."""

    def infer_shape(self, shapes: Shapes) -> None:
        shape = shapes.data
        is_cube = len(shape) > 1 and all(size == shape[0] for size in shape)
        require(is_cube, f"data must have two or more axes of one size, but has shape {shape}")
        shapes.out = (len(shape), shape[0])

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.tile(xp.arange(len(data)), (data.ndim, 1))
