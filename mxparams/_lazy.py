"""Packages whose modules and members are imported on first use."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from mxparams import _absent


def attach(
    package: str, aliases: Mapping[str, str] = {}, members: Mapping[str, str] = {}, unstarred: str = ""
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The `__getattr__` and `__dir__` of a package that offers its public modules as attributes.

    aliases: other names for those modules.
    members: for some modules, the names that the package offers as its own.
    unstarred: the names that a star import leaves out.
    """
    namespace = vars(sys.modules[package])
    homes = {name: home for home, names in members.items() for name in names.split()}

    def lazy_names() -> set[str]:
        import pkgutil  # slow to import

        modules = [module.name for module in pkgutil.iter_modules(namespace["__path__"])]
        return {name for name in (*modules, *_absent.modules_in(package), *aliases, *homes) if name[0] != "_"}

    def listing() -> list[str]:
        return sorted({*namespace, *lazy_names()})

    def attribute(name: str) -> Any:
        if name == "__all__":
            hidden = {"TYPE_CHECKING", *unstarred.split()}
            return [name for name in listing() if name[0] != "_" and name not in hidden]
        if name in homes:
            namespace[name] = getattr(import_module(f"{package}.{homes[name]}"), name)
        elif name in lazy_names():
            namespace[name] = import_module(f"{package}.{aliases.get(name, name)}")
        else:
            raise _absent.missing(package, name)
        return namespace[name]

    return attribute, listing
