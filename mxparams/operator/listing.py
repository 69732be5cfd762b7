"""The names and arguments of the declared operators."""

from typing import NamedTuple

from mxparams.frontend.signatures import described
from mxparams.ops import registry


class OperatorArguments(NamedTuple):
    """An operator's inputs and options: how many, their names, and what each takes."""

    narg: int
    names: list[str]
    types: list[str]


def get_all_registered_operators() -> list[str]:
    """Every name and alias of every operator."""
    return sorted(registry.all_names())


def get_operator_arguments(op_name: str) -> OperatorArguments:
    """The arguments of one operator."""
    schema = registry.lookup(op_name).schema()
    kinds = dict.fromkeys(schema.inputs, "NDArray-or-Symbol" + "[]" * schema.variadic)
    kinds.update({name: described(option) for name, option in schema.options.items()})
    return OperatorArguments(len(kinds), list(kinds), list(kinds.values()))
