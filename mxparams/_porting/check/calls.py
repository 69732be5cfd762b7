"""Checking a call's arguments against an operator's declaration or a function's signature."""

import ast
import inspect
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mxparams._porting.check import cautions
from mxparams._porting.check.findings import UNSUPPORTED, WARNING, Remark
from mxparams.ops import registry
from mxparams.ops.declaration import Operator
from mxparams.ops.errors import MXNetError
from mxparams.symbol.attributes import stored_key

COMPUTED = object()  # an argument that is no literal


def remarks(function: Any, call: ast.Call, in_branch: bool) -> Iterator[Remark]:
    """What is wrong with this call of one of our functions or classes."""
    keywords = {keyword.arg: _literal(keyword.value) for keyword in call.keywords if keyword.arg}
    try:
        parameters = inspect.signature(function).parameters
    except (TypeError, ValueError):
        return
    arguments = dict(keywords)
    for parameter, argument in zip(parameters.values(), call.args):
        if parameter.kind is parameter.VAR_POSITIONAL or isinstance(argument, ast.Starred):
            break
        arguments[parameter.name] = _literal(argument)

    if declaration := _declaration(function):
        # MXNet refuses these options too. A program that worked has them only in a branch that it skips.
        for fault in _option_faults(declaration, arguments):
            if in_branch:
                yield Remark(WARNING, f"if this branch runs, {fault}")
            else:
                yield Remark(UNSUPPORTED, fault)
    elif not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        for name in keywords.keys() - parameters.keys():
            yield Remark(UNSUPPORTED, f"it has no argument {name!r}; it takes {', '.join(parameters)}")
    yield from cautions.remarks(function, arguments)


def _literal(node: ast.expr) -> Any:
    with suppress(ValueError, TypeError):
        return ast.literal_eval(node)
    return COMPUTED


def _declaration(function: Any) -> type[Operator] | None:
    """The operator behind a function that was derived from its declaration."""
    if not (inspect.isfunction(function) and "__signature__" in vars(function)):
        return None
    names, family = registry.all_names(), function.__module__.rpartition(".")[2]
    if "numpy" in function.__module__:
        family = {"numpy_extension": "npx", "image": "npx__image"}.get(family, "npi")
    return names.get(f"_{family}_{function.__name__}") or names.get(function.__name__)


def _option_faults(declaration: type[Operator], arguments: dict[str, Any]) -> Iterator[str]:
    schema = declaration.schema()
    if not schema.options or "parse" in vars(declaration):  # it ignores any option, or takes any
        return
    for name, value in arguments.items():
        if name in schema.options and value is not COMPUTED:
            try:
                schema.options[name].parse(value)
            except MXNetError as error:
                yield str(error)
        elif not (
            name in (*schema.options, *schema.inputs, "name", "attr", "out")
            or stored_key(name).startswith("__")
            or (schema.variadic and value is COMPUTED)  # inputs may go by any name
        ):
            yield f"it has no option {name!r}; it has {', '.join(schema.options)}"
