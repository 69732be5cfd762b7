"""`SparseCall`: a `Call` that involves sparse arrays."""

from collections.abc import Sequence
from typing import Any

from mxparams.executor.call import Call
from mxparams.executor.modes import Mode
from mxparams.executor.values import Spec, spec_of
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.sparse.form import DENSE, Form, form_of
from mxparams.ops.sparse.storage import Sparse, as_storage


def make_call(op: Operator, inputs: Sequence[Spec], like: Sequence[Spec], mode: Mode) -> Call:
    """The kind of call that these inputs and options need."""
    stypes = [spec.storage for spec in inputs]
    form = form_of(op, stypes) if len(stypes) == len(op.input_names) else None
    if form is None and all(spec.storage == DENSE for spec in (*inputs, *like)):
        return Call(op, inputs, like, mode)
    return SparseCall(op, inputs, like, mode, form or Form(op, stypes))


class SparseCall(Call):
    """Runs the operator's sparse form. What that leaves open, the dense code does on dense copies."""

    def __init__(self, op: Operator, inputs: Sequence[Spec], like: Sequence[Spec], mode: Mode, form: Form):
        super().__init__(op, inputs, like, mode)
        self._form = form
        self.outputs = tuple(
            spec_of(spec.shape, spec.dtype, spec.device, stype)
            for spec, stype in zip(self.outputs, form.output_storage())
        )

    def with_operator(self, op: Operator) -> Call:
        twin: Any = super().with_operator(op)
        twin._form = type(self._form)(op, self._form.stypes)
        return twin

    def forward(
        self, arrays: Sequence[Array], targets: Sequence[Array], share: bool
    ) -> tuple[list[Array], Any]:
        for name, array in zip(self.op.input_names, arrays):
            if isinstance(array, Sparse) and (name in self.op.aux or any(array is t for t in targets)):
                array.become(array.tidied())  # it is written to, so a tidy copy would not do
        inputs = _tidy_all(arrays)
        result = self._form.forward(self.xp, inputs, targets[0] if targets else None)
        if result is not None:
            return [self._finish(result, self.outputs[0], arrays, share or isinstance(result, Sparse))], None

        dense = inputs if self.op.takes_sparse else _dense(inputs)
        # An update in place has to find its weight among the targets.
        twins = {id(array): twin for array, twin in zip(arrays, dense)}
        targets = [twins[id(t)] if id(t) in twins else as_storage(t, DENSE) for t in targets]
        results, memo = super().forward(dense, targets, share)
        for name, array, twin in zip(self.op.input_names, arrays, dense):
            if name in self.op.aux and twin is not array:
                array.become(as_storage(twin, array.stype))
        return results, memo

    def backward(
        self,
        xp: Backend,
        grads: Sequence[Array],
        inputs: Sequence[Array],
        outs: Any,
        memo: Any,
        wanted: list[bool],
        grad_buffers: Sequence[Array] | None = None,
    ) -> list[Array]:
        inputs = _tidy_all(inputs)
        found = self._form.backward(xp, grads[0], inputs, wanted)
        if found is not None:
            return self._fit_gradients(xp, found, wanted)
        if not self.op.takes_sparse:
            inputs, outs = _dense(inputs), _dense(outs)
        return super().backward(xp, grads, inputs, outs, memo, wanted)

    def _finish(self, result: Array, spec: Spec, arrays: Sequence[Array], share: bool) -> Array:
        if not isinstance(result, Sparse):
            result = super()._finish(result, spec, arrays, share or spec.storage != DENSE)
        elif result.dtype != spec.dtype:
            result = result.astype(spec.dtype)
        return as_storage(result, spec.storage)


def _tidy_all(arrays: Sequence[Array]) -> list[Array]:
    return [array.tidied() if isinstance(array, Sparse) else array for array in arrays]


def _dense(arrays: Sequence[Array]) -> list[Array]:
    return [array.dense() if isinstance(array, Sparse) else array for array in arrays]
