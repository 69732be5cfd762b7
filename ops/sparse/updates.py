"""Lazy optimizer updates: the dense rule, on just those rows that a row_sparse gradient stores."""

from collections.abc import Sequence

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.sparse.form import CSR, ROWS, Form, sparse_form
from mxparams.ops.sparse.storage import RowSparse


@sparse_form(
    "sgd_update sgd_mom_update adam_update ftrl_update _sparse_adagrad_update _contrib_group_adagrad_update"
)
class LazyUpdate(Form):
    """The other rows, and their states, see neither decay nor momentum in this step."""

    def applies(self) -> bool:
        if self.op.name == "ftrl_update":
            return set(self.stypes) == {ROWS}
        return self.stypes[1] == ROWS and CSR not in self.stypes and getattr(self.op, "lazy_update", True)

    def output_storage(self) -> Sequence[str]:
        return self.stypes[:1]

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        weight, grad, *states = inputs
        result, rows = weight if out is weight else weight.copy(), grad.positions()
        wholes = [array.filled() if isinstance(array, RowSparse) else array for array in (result, *states)]
        parts = [whole[rows] for whole in wholes]
        self.op.forward(xp, parts[0], grad.values, *parts[1:], out=parts[0])
        for whole, part in zip(wholes, parts):
            whole[rows] = part
        return result
