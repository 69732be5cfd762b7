"""Picking, joining and summing the rows of sparse arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mxparams.ops.backend import scatter_add
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.sparse.form import CSR, DENSE, ROWS, Form, sparse_form
from mxparams.ops.sparse.storage import Csr, RowSparse


class OnCsr(Form):
    """The base of forms that give a csr matrix."""

    def output_storage(self) -> Sequence[str]:
        return [CSR]


@sparse_form("slice")
class Window(OnCsr):
    """A block of a matrix, without steps."""

    def applies(self) -> bool:
        return self.stypes == (CSR,) and all(step in (None, 1) for step in self.op.step or ())

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        [matrix] = inputs
        bounds = [*map(slice, self.op.begin, self.op.end), slice(None)]
        rows, columns = (range(size)[bound] for size, bound in zip(matrix.shape, bounds))
        starts = matrix.aux[0][rows.start : rows.start + len(rows) + 1]
        first, stop = int(starts[0]), int(starts[-1])
        values, places, starts = matrix.values[first:stop], matrix.columns()[first:stop], starts - first
        shape = len(rows), len(columns)
        if len(columns) == matrix.shape[1]:
            return Csr(values.copy(), (starts, places.copy()), shape)
        (kept,) = ((places >= columns.start) & (places < columns.stop)).nonzero()
        return Csr(values[kept], (xp.searchsorted(kept, starts), places[kept] - columns.start), shape)


@sparse_form("take")
class TakenRows(OnCsr):
    """Rows of a matrix, by a vector of indices."""

    def applies(self) -> bool:
        return self.stypes == (CSR, DENSE) and self.op.axis == 0

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        matrix, indices = inputs
        if indices.ndim != 1:
            return None
        # The dense operator, on the rows' numbers, applies its own rule for indices out of range.
        return matrix.take_rows(self.op.forward(xp, xp.arange(matrix.shape[0]), indices))


@sparse_form("Concat")
class StackedRows(OnCsr):
    """Matrices, one below the other."""

    def applies(self) -> bool:
        return set(self.stypes) == {CSR} and self.op.dim == 0

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        offsets = np.cumsum([0, *(len(matrix.values) for matrix in inputs)]).tolist()
        ends = [matrix.aux[0][1:] + offset for matrix, offset in zip(inputs, offsets)]
        aux = xp.concatenate([inputs[0].aux[0][:1], *ends]), xp.concatenate([m.columns() for m in inputs])
        return Csr(xp.concatenate([m.values for m in inputs]), aux, (len(aux[0]) - 1, inputs[0].shape[1]))


@sparse_form("sum mean _square_sum")
class Summed(Form):
    """Sums over one or both axes of a matrix."""

    def output_storage(self) -> Sequence[str]:
        by_row = self.op.name == "_square_sum" and self.stypes == (ROWS,) and self.op.axis == (1,)
        return [ROWS if by_row and self.op.keepdims and not self.op.exclude else DENSE]

    def gradient_storage(self) -> Sequence[str]:
        return [self.stypes[0] if self.op.name == "_square_sum" else DENSE]

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        [data] = inputs
        if len(data.shape) != 2 or not (axes := self.op.axes_to_reduce(2)):
            return None
        wide = np.promote_types(data.dtype, np.float32) if data.dtype.kind == "f" else np.dtype(np.int64)
        terms = data.values.astype(wide)
        terms = terms * terms if self.op.name == "_square_sum" else terms
        if isinstance(data, RowSparse) and axes == (1,):
            sums = RowSparse.at(data.positions(), terms.sum(axis=1, keepdims=True), (data.shape[0], 1))
            if self.output_storage() == [ROWS]:
                return sums
            total = sums.dense()
        elif len(axes) == 2:
            total = terms.sum()
        elif isinstance(data, RowSparse):
            total = terms.sum(axis=0)
        elif axes == (1,):
            total = scatter_add(xp, data.shape[:1], data.rows(), terms)
        else:
            total = scatter_add(xp, data.shape[1:], data.columns(), terms)
        return total / (data.size / total.size) if self.op.name == "mean" else total

    def backward(self, xp: Backend, grad: Array, inputs: list[Array], wanted: list[bool]) -> Any:
        [data] = inputs
        if not isinstance(data, RowSparse):  # of these only the sum of squares needs its input
            return None
        spread = xp.broadcast_to(grad.reshape(self.op.kept(data.shape)), data.shape)
        return [data.with_values(2 * data.values * spread[data.positions()])]


@sparse_form("norm")
class WholeNorm(Form):
    """The norm of a whole array is that of its stored values."""

    def applies(self) -> bool:
        return super().applies() and not self.op.axis

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        return xp.linalg.norm(inputs[0].values.reshape(-1).astype(np.float64), self.op.ord)
