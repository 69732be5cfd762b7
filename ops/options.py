"""Operator options: an annotation says what is allowed, and values may come as Python objects or text."""

import math
import re
import types
import typing
from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from mxparams.ops import dtypes
from mxparams.ops.errors import InvalidValue, MXNetError, kind_of


class Between(NamedTuple):
    """Closed bounds for a number, as in `Annotated[int, Between(1)]`."""

    low: float
    high: float = math.inf


Shape = tuple[int, ...]
Positive = Annotated[int, Between(1)]
NonNegative = Annotated[int, Between(0)]
Fraction = Annotated[float, Between(0, 1)]

REQUIRED: Any = type("Required", (), {"__repr__": lambda self: "required"})()

_NUMPY_SCALAR_TEXT = re.compile(r"np\.\w+\(([^()]*)\)")  # how NumPy 2 prints a number inside a tuple
_TRUTHS = {"true": True, "1": True, "1.0": True, "false": False, "0": False, "0.0": False}


class Kind(NamedTuple):
    """A set of allowed values: its description, and a conversion that raises for anything else."""

    allowed: str
    convert: Callable[[Any], Any]


class Option:
    """One option of an operator."""

    def __init__(self, name: str, annotation: Any, default: Any) -> None:
        self.name, self.annotation, self.default = name, annotation, default
        self.allowed, self._convert = _kind_of(annotation)

    def parse(self, value: Any) -> Any:
        """The checked value. Where None is no value of this option, it stands for the default."""
        try:
            return self._convert(value)
        except (TypeError, ValueError, LookupError, OverflowError, MXNetError):
            if _is_none(value) and self.default is not REQUIRED:
                return self.default
            shown = repr(value) if len(repr(value)) < 80 else kind_of(value)
            raise InvalidValue(f"{self.name} must be {self.allowed}, but it is {shown.strip()}") from None

    def text(self, value: Any) -> str:
        """The value as a symbol's attribute: as the user wrote it, provided that MXNet reads that."""
        parsed = self.parse(value)
        keeps_spelling = isinstance(value, str) or (isinstance(parsed, float) and type(value) is int)
        if keeps_spelling and not _is_none(value) and not _NUMPY_SCALAR_TEXT.search(str(value)):
            return str(value)
        if isinstance(parsed, tuple) and isinstance(value, list):
            return str(list(parsed))
        if isinstance(parsed, tuple) and len(parsed) == 1 and np.isscalar(value):
            return str(parsed[0])
        return str(parsed)


def _is_none(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip() == "None")


def _is_scalar_array(value: Any) -> bool:
    return getattr(value, "_is_numpy", False) and getattr(value, "shape", None) == ()


def _number(value: Any) -> float:
    if isinstance(value, np.ndarray) or _is_scalar_array(value):
        value = value.item()
    if not isinstance(value, int | float | str | np.generic):
        raise TypeError
    return float(value)


def _integer(value: Any) -> int:
    if isinstance(value, str):
        value = value.strip().removesuffix("L")  # Python 2 wrote its long integers so
        value = int(value) if value.lstrip("+-").isdigit() else float(value)
    if not isinstance(value, int | np.integer) and not _number(value).is_integer():
        raise ValueError
    return int(value.item() if isinstance(value, np.ndarray) else value)


def _items(value: Any) -> Any:
    if isinstance(value, str):
        inner = _NUMPY_SCALAR_TEXT.sub(r"\1", value).strip().strip("()[]").strip().removesuffix(",")
        return inner.split(",") if inner else []
    return [value] if np.isscalar(value) or _is_scalar_array(value) else value


_SIMPLE_KINDS = {
    int: Kind("an integer", _integer),
    float: Kind("a number", _number),
    bool: Kind("True or False", lambda value: _TRUTHS[str(value).strip().lower()]),
    str: Kind("text", str),
}


def _restrict(kind: Kind, allowed: str, test: Callable[[Any], bool]) -> Kind:
    def convert(value: Any) -> Any:
        if not test(converted := kind.convert(value)):
            raise ValueError
        return converted

    return Kind(allowed, convert)


def _kind_of(annotation: Any) -> Kind:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Literal:
        return _restrict(_SIMPLE_KINDS[str], f"one of {', '.join(map(repr, parts))}", parts.__contains__)
    if origin is Annotated:
        base, (low, high) = _kind_of(parts[0]), parts[1]
        bounds = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        return _restrict(base, f"{base.allowed} {bounds}", lambda number: low <= number <= high)
    if origin in (types.UnionType, typing.Union):
        base = _kind_of(parts[0])
        return Kind(f"{base.allowed}, or None", lambda v: None if _is_none(v) else base.convert(v))
    if origin is tuple:
        item = _kind_of(parts[0])
        return Kind(f"a tuple, each item {item.allowed}", lambda v: tuple(map(item.convert, _items(v))))
    if annotation is np.dtype:
        # An empty list is no dtype, so None falls through to the option's own default.
        return Kind(
            f"one of {dtypes.join_names(dtypes.ALL)}", lambda v: dtypes.as_dtype([] if v is None else v)
        )
    return _SIMPLE_KINDS[annotation]
