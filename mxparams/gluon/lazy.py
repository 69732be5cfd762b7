"""Packages whose parts are imported on first use."""

import pkgutil
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any


def submodules(package: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The `__getattr__` and `__dir__` of a package that offers all its modules as attributes."""
    module = sys.modules[package]

    def parts() -> set[str]:
        return {found.name for found in pkgutil.iter_modules(module.__path__)}

    def names() -> list[str]:
        return sorted({*vars(module), *parts()})

    def attribute(name: str) -> Any:
        if name == "__all__":
            return [public for public in names() if not public.startswith("_")]
        if name not in parts():
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return import_module(f"{package}.{name}")

    return attribute, names
