"""The embedding table."""

import numpy as np

from mxparams.ops.backend import scatter_add
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import Positive
from mxparams.ops.registry import operator


@operator("Embedding", "_sparse_Embedding")
class Embedding(Operator):
    """Looks up a row of `weight` for each index in `data`. An index out of range gets the nearest row."""

    input_dim: Positive
    output_dim: Positive
    dtype: np.dtype = FLOAT32
    sparse_grad: bool = False

    index_inputs = ("data",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.weight = (self.input_dim, self.output_dim)
        shapes.out = (*shapes.data, self.output_dim)
        shapes.data = shapes.out[:-1]

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.same("weight", "out")
        if dtypes.peek("weight") is None:
            dtypes.weight = dtypes.out = self.dtype

    def forward(self, xp: Backend, data: Array, weight: Array) -> Array:
        return weight.take(self.rows(xp, data), axis=0)

    def backward(self, xp: Backend, grad: Array, data: Array, grad_buffers: list[Array]) -> tuple[Array, ...]:
        # Flat indices are several times faster than indices of rows.
        places = self.rows(xp, data).reshape(-1, 1) * self.output_dim + xp.arange(self.output_dim)
        size = self.input_dim * self.output_dim
        return None, scatter_add(xp, (size,), places.ravel(), grad.ravel(), grad_buffers[1])

    def rows(self, xp: Backend, data: Array) -> Array:
        """The row of the table that each index selects."""
        return xp.clip(data.astype(xp.int64), 0, self.input_dim - 1)
