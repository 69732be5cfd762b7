"""The two kinds of array, classic and `mx.np`: which one a thread makes, and the error for mixing them."""

import functools
import threading
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from mxparams.ops.errors import InvalidType

F = TypeVar("F", bound=Callable[..., Any])


class _Default(threading.local):
    is_numpy = False


_default = _Default()


def is_np_array() -> bool:
    """Whether Gluon, iterators and images make `mx.np` arrays in this thread."""
    return _default.is_numpy


def set_np_array(active: bool) -> bool:
    """Choose that for this thread, and return the previous setting."""
    previous, _default.is_numpy = _default.is_numpy, bool(active)
    return previous


class _NumpyArrayScope:
    def __init__(self, is_np_array: bool) -> None:
        self._is_np_array, self._previous = is_np_array, list[bool]()

    def __enter__(self) -> None:
        self._previous.append(set_np_array(self._is_np_array))

    def __exit__(self, *exception: object) -> None:
        set_np_array(self._previous.pop())


def np_array(active: bool = True) -> _NumpyArrayScope:
    """`mx.np` arrays as the default inside a `with` block."""
    return _NumpyArrayScope(active)


def as_default_kind(array: Any) -> Any:
    """A classic array or symbol as the kind that this thread makes. Nothing is copied."""
    return array.as_np_ndarray() if _default.is_numpy else array


def as_kind_of(model: Any, array: Any) -> Any:
    """An array or symbol as the kind of another. Nothing is copied."""
    return array.as_np_ndarray() if getattr(model, "_is_numpy", False) else array.as_nd_ndarray()


def as_classic(value: Any) -> Any:
    """An array, or nested lists and tuples of some, with classic views in place of `mx.np` arrays."""
    if type(value) in (list, tuple):
        return type(value)(map(as_classic, value))
    return value.as_nd_ndarray() if getattr(value, "_is_numpy", False) else value


def on_either_kind(function: F) -> F:
    """Let a function of classic arrays take those of `mx.np`, and then return such."""

    @functools.wraps(function)
    def entry(*args: Any, **kwargs: Any) -> Any:
        if not any(getattr(value, "_is_numpy", False) for value in (*args, *kwargs.values())):
            return function(*args, **kwargs)
        with np_array(False):
            found = function(*as_classic(args), **{name: as_classic(value) for name, value in kwargs.items()})
        first, *rest = found if isinstance(found, tuple) else (found,)
        return (first.as_np_ndarray(), *rest) if rest else first.as_np_ndarray()

    return cast(F, entry)


def require_kind(cls: Any, function: str, operands: Iterable[Any]) -> None:
    """Raise if an array or symbol is not of the kind of `cls`."""
    for operand in operands:
        if type(operand) is not cls and getattr(operand, "_is_numpy", cls._is_numpy) is not cls._is_numpy:
            raise InvalidType(f"{function} {_mixed(cls._is_numpy)}")


def _mixed(wants_numpy: bool) -> str:
    if wants_numpy:
        remedy = "Convert" if _default.is_numpy else "Call npx.set_np() at the start, or convert"
        return (
            f"is a numpy operator, but was given a legacy ndarray or symbol. {remedy} it with as_np_ndarray()"
        )
    return (
        "is a legacy operator, but was given an MXNet numpy ndarray or symbol. Convert that with "
        "as_nd_ndarray(); or use mx.np and mx.npx, and convert legacy inputs with as_np_ndarray()"
    )
