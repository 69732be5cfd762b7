"""What the families of functions share."""

from collections.abc import Callable
from numbers import Number
from typing import Any

import numpy as np

from mxparams.ops.errors import Unsupported

Axes = int | tuple[int, ...] | None


class Functions:
    """Functions on arrays or symbols of `cls`. `call(name, *inputs, out, **options)` applies an operator."""

    def __init__(self, cls: type, call: Callable[..., Any]) -> None:
        self._cls, self._call = cls, call


def is_number(value: Any) -> bool:
    """Whether it is one of Python's or NumPy's scalars."""
    return isinstance(value, Number | np.bool_)


def only(function: str, **arguments: tuple[Any, Any]) -> None:
    """Refuse NumPy's arguments that MXNet lacks. Each is given as its value, and the one that is allowed."""
    for name, (value, allowed) in arguments.items():
        if value is not allowed and not (type(value) is type(allowed) and value == allowed):
            raise Unsupported(f"{function}: {name}={value!r} is not supported, nor is it in MXNet")
