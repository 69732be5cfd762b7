"""`Form`: what an operator does with sparse arrays, beside its dense declaration.

An operator needs none. Without one its sparse inputs are made dense, and its results are dense.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from mxparams.ops.declaration import Array, Backend, Operator

DENSE, ROWS, CSR = "default", "row_sparse", "csr"

F = TypeVar("F", bound="type[Form]")

_forms: dict[str, "type[Form]"] = {}


class Form:
    """One configured operator on inputs of given storage. Returning None leaves a step to the dense code."""

    def __init__(self, op: Any, stypes: Sequence[str]) -> None:
        self.op, self.stypes = op, tuple(stypes)

    def applies(self) -> bool:
        """Whether this form has anything to do with these inputs and options."""
        return set(self.stypes) != {DENSE}

    def output_storage(self) -> Sequence[str]:
        """How each output is stored. Results are converted to it."""
        return [DENSE] * len(self.op.output_names)

    def gradient_storage(self) -> Sequence[str]:
        """How each input's gradient is best stored."""
        return [DENSE] * len(self.stypes)

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        """The one output. `out` is the array that it will be stored in, if there is one yet."""

    def backward(self, xp: Backend, grad: Array, inputs: list[Array], wanted: list[bool]) -> Any:
        """The inputs' gradients from a dense `grad`. It sees those inputs that the dense `backward` does."""


def sparse_form(names: str) -> Callable[[F], F]:
    """Register a form for the operators of these names, given with spaces between."""

    def register(form: F) -> F:
        _forms.update(dict.fromkeys(names.split(), form))
        return form

    return register


def form_of(op: Operator, stypes: Sequence[str]) -> Form | None:
    """The operator's form for inputs of this storage, if it has one."""
    form = _forms[op.name](op, stypes) if op.name in _forms else None
    return form if form and form.applies() else None
