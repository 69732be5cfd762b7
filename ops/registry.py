"""The table of declared operators."""

import pkgutil
import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from mxparams.ops.declaration import Operator
from mxparams.ops.errors import Unsupported

Declared = TypeVar("Declared", bound=type[Operator])

FAMILIES = ("tensor", "nn", "loss", "optim", "random", "vision", "sparse", "quantized")
# Modules of the layers above that declare operators too. Those layers add their names.
OUTSIDE_MODULES: list[str] = []
# The families of MXNet's operators that are left out on purpose, and the names of their members.
LEFT_OUT = {
    "int8 RNN and calibration": r"_contrib_(quantize_asym|quantized_rnn|calibrate_entropy|intgemm_\w+)",
    "DGL graph": r"_contrib_(dgl_\w+|edge_id)",
}
# Operators that only MXNet's GPU builds had, and those that compute the same. Saved graphs still name them.
GPU_ONLY = {"CuDNNBatchNorm": "BatchNorm"}

_by_name: dict[str, type[Operator]] = {}


def operator(name: str, *aliases: str) -> Callable[[Declared], Declared]:
    """Register a declaration under MXNet's name for it, and its other names."""

    def register(declaration: Declared) -> Declared:
        declaration.name, declaration.aliases = name, aliases
        for key in (name, *aliases):
            if key in _by_name:
                raise TypeError(f"the operator {key} is declared twice")
            _by_name[key] = declaration
        return declaration

    return register


def declare(names: str, base: type[Operator], summary: str, **members: Any) -> type[Operator]:
    """Declare one member of a family in a line. Functions among `members` take no `self`."""
    name, *aliases = names.split()
    body = {key: staticmethod(value) if callable(value) else value for key, value in members.items()}
    return operator(name, *aliases)(type(name, (base,), {"__doc__": summary, **body}))


def alias(name: str, *more: str) -> None:
    """Give a declaration further names."""
    declaration = lookup(name)
    declaration.aliases += more
    _by_name.update(dict.fromkeys(more, declaration))


def classic_names() -> dict[str, type[Operator]]:
    """The declarations of `mx.nd` and `mx.sym`, under each of their names."""
    _import_classic()
    return {name: declaration for name, declaration in list(_by_name.items()) if not is_numpy(name)}


def all_names() -> dict[str, type[Operator]]:
    """Every declaration, under each of its names."""
    _import_classic()
    _import_package("numpy")
    return _by_name


def is_numpy(name: str) -> bool:
    """Whether this is a name from `mx.np` or `mx.npx`, whose operators load only once one is needed."""
    return name.startswith("_np")


def declarations() -> list[type[Operator]]:
    """Every declaration once, in alphabetical order."""
    return sorted(set(all_names().values()), key=lambda declaration: declaration.name)


def lookup(name: str) -> type[Operator]:
    """The declaration with this name or alias."""
    declaration = _by_name.get(name) or (all_names if is_numpy(name) else classic_names)().get(
        GPU_ONLY.get(name, name)
    )
    if declaration is None:
        unknown = f"the operator {name!r} is unknown, or mxparams does not support it"
        raise Unsupported(why_left_out(name) or unknown)
    return declaration


def why_left_out(name: str) -> str | None:
    """The message for an operator of a family that is left out; None for any other name."""
    for family, members in LEFT_OUT.items():
        if re.fullmatch(members, name):
            return f"{name!r} is one of MXNet's {family} operators, a family that is not supported"
    return None


def _import_classic() -> None:
    for family in FAMILIES:
        _import_package(family)
    for module in OUTSIDE_MODULES:
        import_module(module)


@cache
def _import_package(name: str) -> None:
    package = import_module(f"mxparams.ops.{name}")
    for module in pkgutil.iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
