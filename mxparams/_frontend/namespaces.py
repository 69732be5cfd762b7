"""Modules whose functions are operators, each made when it is first asked for."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from mxparams import _absent
from mxparams.ops import registry
from mxparams.ops.declaration import Operator
from mxparams.ops.errors import LeftOut

Maker = Callable[[type[Operator], str, str], Callable[..., Any]]


def offer(namespace: dict[str, Any], *written: object) -> None:
    """Make the public methods of some objects functions of a module."""
    for source in written:
        namespace.update({name: getattr(source, name) for name in dir(source) if not name.startswith("_")})


def operators_in(
    namespace: dict[str, Any], make: Maker, prefix: str = "", *written: object
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The `__getattr__` and `__dir__` of a module that holds the operators named `prefix + name`.

    With no prefix those are the public operators, and with "_" the internal ones, under their full names.
    The public methods of `written` become functions of the module too, and win over an operator.
    """
    module = namespace["__name__"]
    offer(namespace, *written)

    def table() -> dict[str, type[Operator]]:
        names = registry.all_names() if registry.is_numpy(prefix) else registry.classic_names()
        if prefix in ("", "_"):
            return {name: names[name] for name in names if name.startswith("_") == bool(prefix)}
        return {name.removeprefix(prefix): names[name] for name in names if name.startswith(prefix)}

    def listing() -> list[str]:
        return sorted({*namespace, *table()})

    def attribute(name: str) -> Any:
        if name == "__all__":
            return [name for name in listing() if not name.startswith("_") or name in table()]
        declaration = None if name.startswith("__") else table().get(name)
        if declaration is None:
            if reason := registry.why_left_out(name if prefix == "_" else prefix + name):
                raise LeftOut(f"{module}.{name}: {reason}")
            raise _absent.missing(module, name)
        namespace[name] = make(declaration, name, module)
        return namespace[name]

    return attribute, listing


def offer_in(module: ModuleType, package: str) -> None:
    """Let a module offer its package's public names too, as MXNet's `ndarray.ndarray` does."""
    earlier = vars(module).get("__getattr__")  # the alias's

    def attribute(name: str) -> Any:
        if earlier and name == "__all__":
            return earlier(name)
        if name.startswith("_") or not hasattr(sys.modules[package], name):
            raise _absent.missing(module.__name__, name)
        return getattr(sys.modules[package], name)

    vars(module)["__getattr__"] = attribute
