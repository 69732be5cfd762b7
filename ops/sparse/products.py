"""Products with sparse matrices, and embeddings, at a cost that follows the rows that they touch."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mxparams.ops.backend import scipy
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.nn.embedding import Embedding
from mxparams.ops.registry import operator
from mxparams.ops.sparse.form import CSR, DENSE, ROWS, Form, sparse_form
from mxparams.ops.sparse.storage import Csr, RowSparse, Sparse, as_storage


@sparse_form("dot")
class SparseDot(Form):
    """A csr matrix on either side, and any storage for the result."""

    def applies(self) -> bool:
        return super().applies() or self.op.forward_stype not in (None, DENSE)

    def output_storage(self) -> Sequence[str]:
        if self._matrix_first() and self.op.transpose_a:
            natural = ROWS
        else:
            natural = CSR if self.stypes == (DENSE, CSR) and not self.op.transpose_a else DENSE
        return [self.op.forward_stype or natural]

    def gradient_storage(self) -> Sequence[str]:
        return [DENSE, ROWS if self._matrix_first() and not self.op.transpose_a else DENSE]

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        lhs, rhs = inputs
        if self._matrix_first() and len(rhs.shape) <= 2:
            return _product(xp, lhs, rhs, self.op.transpose_a)
        if self.stypes == (DENSE, CSR) and lhs.ndim == 2:  # a @ b is (b.T @ a.T).T
            transposed = _product(xp, rhs, lhs if self.op.transpose_a else lhs.T, not self.op.transpose_b)
            return as_storage(transposed, DENSE).T
        return None

    def backward(self, xp: Backend, grad: Array, inputs: list[Array], wanted: list[bool]) -> Any:
        lhs, rhs = inputs
        if not self._matrix_first() or len(rhs.shape) > 2:
            return None
        of_lhs = of_rhs = None
        if wanted[0]:  # the matrix's own gradient is dense, so it is left to the dense code
            of_lhs = self.op.backward(xp, grad, lhs.dense(), as_storage(rhs, DENSE), [True, False])[0]
        if wanted[1]:
            of_rhs = _product(xp, lhs, grad, not self.op.transpose_a)
        return [of_lhs, of_rhs]

    def _matrix_first(self) -> bool:
        return self.stypes[0] == CSR and self.stypes[1] != CSR and not self.op.transpose_b


def _product(xp: Backend, matrix: Csr, other: Any, transpose: bool) -> Any:
    """`matrix @ other`, or `matrix.T @ other` as a row_sparse array. Empty columns cost nothing."""
    starts, columns = matrix.aux
    dtype = np.promote_types(matrix.dtype, FLOAT32)  # SciPy has no float16
    if isinstance(other, RowSparse) and len(other.values) == other.shape[0]:
        other = other.values
    if not (transpose or isinstance(other, Sparse)) and other.dtype == dtype and other.flags.c_contiguous:
        parts = matrix.values.astype(dtype, copy=False), columns, starts
        return scipy(xp, "sparse").csr_matrix(parts, shape=matrix.shape) @ other
    used, renumbered = xp.unique(columns, return_inverse=True)
    compact = scipy(xp, "sparse").csr_matrix(
        (matrix.values.astype(dtype, copy=False), renumbered, starts),
        shape=(matrix.shape[0], max(len(used), 1)),
    )
    if transpose:
        rows = compact.T @ as_storage(other, DENSE).astype(dtype, copy=False)
        return RowSparse.at(used, rows[: len(used)], (matrix.shape[1], *other.shape[1:]))
    used = used if len(used) else xp.zeros(1, np.int64)
    rows = other.gather(used) if isinstance(other, Sparse) else other[used]
    return compact @ rows.astype(dtype, copy=False)


@operator("_contrib_SparseEmbedding")
class SparseEmbedding(Embedding):
    """`Embedding` whose weight's gradient is always row_sparse. Its sums are always deterministic too."""

    deterministic: bool = False

    unlisted = ("deterministic",)


@sparse_form("Embedding _contrib_SparseEmbedding")
class TouchedRows(Form):
    """A row_sparse weight, a row_sparse gradient, or both."""

    def applies(self) -> bool:
        return self.stypes[0] == DENSE and (self.stypes[1] == ROWS or self._sparse_gradient())

    def gradient_storage(self) -> Sequence[str]:
        return [DENSE, ROWS if self._sparse_gradient() else DENSE]

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        data, weight = inputs
        return weight.gather(self.op.rows(xp, data)) if isinstance(weight, RowSparse) else None

    def backward(self, xp: Backend, grad: Array, inputs: list[Array], wanted: list[bool]) -> list[Array]:
        rows, shape = self.op.rows(xp, inputs[0]).reshape(-1), (self.op.input_dim, self.op.output_dim)
        return [None, RowSparse.summed(rows, grad.reshape(len(rows), shape[1]), shape)]

    def _sparse_gradient(self) -> bool:
        return self.op.sparse_grad or isinstance(self.op, SparseEmbedding)
