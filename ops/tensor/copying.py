"""Operators that change where or how values are stored, and not the values."""

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.facts import Dtypes
from mxparams.ops.registry import operator


@operator("_copy", "identity")
class Copy(Operator):
    """A copy of the input."""

    higher_order = "linear"

    def forward(self, xp: Backend, data: Array) -> Array:
        return data

    def backward(self, grad: Array) -> Array:
        return grad


@operator("_copyto")
class CopyTo(Copy):
    """Copies the input into `out`, which may have another dtype and device."""

    moves_data = True

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if dtypes.peek("out") is None:
            dtypes.out = dtypes.data


@operator("Cast", "cast")
class Cast(Copy):
    """The input in another dtype."""

    dtype: np.dtype

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.dtype


@operator("amp_cast")
class AmpCast(Cast):
    """The cast that automatic mixed precision puts into a graph."""
