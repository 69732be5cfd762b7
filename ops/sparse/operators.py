"""The operators that exist for sparse arrays. Their declarations say what they mean on dense ones."""

from collections.abc import Sequence
from typing import Literal

from mxparams.ops.backend import distinct
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import INT64
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of
from mxparams.ops.sparse.form import CSR, DENSE, ROWS, Form, sparse_form
from mxparams.ops.sparse.storage import RowSparse, Sparse
from mxparams.ops.tensor.copying import Copy


@operator("cast_storage", "_sparse_cast_storage")
class CastStorage(Copy):
    """A copy with another kind of storage."""

    stype: Literal["csr", "default", "row_sparse"]


@sparse_form("cast_storage")
class Converted(Form):
    """All the work is the conversion to `output_storage`."""

    def applies(self) -> bool:
        return {*self.stypes, self.op.stype} != {DENSE}

    def output_storage(self) -> Sequence[str]:
        return [self.op.stype]

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        [data] = inputs
        return data.copy() if self.stypes[0] == self.op.stype else data


@operator("_sparse_retain")
class Retain(Operator):
    """The rows of `data` that `indices` names, with zeros in place of all others."""

    index_inputs = ("indices",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("data", "out")

    def forward(self, xp: Backend, data: Array, indices: Array) -> Array:
        return _retain_rows(xp, data, indices).dense()

    def backward(self, xp: Backend, grad: Array, indices: Array) -> Array:
        return self.forward(xp, grad, indices)


@sparse_form("_sparse_retain")
class RetainedRows(Form):
    """As in MXNet, the result stores every row that is asked for, even one of zeros."""

    def output_storage(self) -> Sequence[str]:
        return [ROWS]

    def gradient_storage(self) -> Sequence[str]:
        return [ROWS, DENSE]

    def applies(self) -> bool:
        return self.stypes == (ROWS, DENSE)

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        data, indices = inputs
        return _retain_rows(xp, data, indices) if len(data.values) else data.copy()

    def backward(self, xp: Backend, grad: Array, inputs: list[Array], wanted: list[bool]) -> list[Array]:
        return [_retain_rows(xp, grad, inputs[1]), None]


def _retain_rows(xp: Backend, data: Array, indices: Array) -> RowSparse:
    rows = distinct(xp, indices.astype(INT64))
    inside = not len(rows) or 0 <= int(rows[0]) <= int(rows[-1]) < data.shape[0]
    require(inside, f"indices must be from 0 to {data.shape[0] - 1}")
    return RowSparse.at(rows, data.gather(rows) if isinstance(data, Sparse) else data[rows], data.shape)


@operator("_contrib_getnnz")
class CountStored(Operator):
    """How many values a csr matrix stores: in all, or along an axis. A dense one counts non-zeros."""

    axis: int | None = None

    def infer_shape(self, shapes: Shapes) -> None:
        data = shapes.of_rank("data", 2)
        shapes.out = (1,) if self.axis is None else (data[1 - axis_of(self.axis, 2)],)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = INT64

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.count_nonzero(data, axis=self.axis)


@sparse_form("_contrib_getnnz")
class CountedIndices(Form):
    """A zero that is stored counts too."""

    def applies(self) -> bool:
        return self.stypes == (CSR,)

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        [matrix] = inputs
        if self.op.axis is None:
            return xp.full(1, len(matrix.values))
        starts, columns = matrix.aux
        return xp.diff(starts) if self.op.axis % 2 else xp.bincount(columns, minlength=matrix.shape[1])
