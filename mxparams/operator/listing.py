"""The names and arguments of the declared operators."""

from typing import Literal, NamedTuple, get_args, get_origin

from mxparams.ops import registry
from mxparams.ops.options import REQUIRED, Option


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
    kinds.update({name: _kind(option) for name, option in schema.options.items()})
    return OperatorArguments(len(kinds), list(kinds), list(kinds.values()))


def _kind(option: Option) -> str:
    """In MXNet's layout: the values, then "required" or the default."""
    values = option.allowed
    if get_origin(option.annotation) is Literal:
        values = f"{{{', '.join(map(repr, sorted(get_args(option.annotation))))}}}"
    default = "required" if option.default is REQUIRED else f"optional, default={option.default!r}"
    return f"{values}, {default}"
