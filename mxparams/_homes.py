"""Where a class or function was defined. Under the `mxnet` alias, `__module__` names MXNet's module."""

from typing import Any

_defined_in: dict[int, tuple[Any, str]] = {}  # by id; holding the object keeps the id its own


def rehome(value: Any, module: str) -> None:
    """Have one of our classes or functions say, and be pickled as if, it came from `module`."""
    _defined_in.setdefault(id(value), (value, value.__module__))
    value.__module__ = module


def defining_module(value: Any) -> str:
    """`value.__module__`, as it is without the alias."""
    return _defined_in[id(value)][1] if id(value) in _defined_in else getattr(value, "__module__", "")


def is_ours(value: Any) -> bool:
    """Whether mxparams defined this class or function, and not a user."""
    return defining_module(value).startswith("mxparams.")
