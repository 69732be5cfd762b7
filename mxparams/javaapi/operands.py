"""The kinds of array that Java's functions take, and the way from each to an `mx.nd` array."""

from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams._frontend.operand import Operand
from mxparams._frontend.wrapper import Wrapper
from mxparams.executor.devices import is_cupy
from mxparams.ndarray.creation import shared
from mxparams.ops.errors import InvalidType, InvalidValue, kind_of

_OPERANDS = (Operand, Wrapper, np.ndarray)


def is_operand(value: Any) -> bool:
    """Whether this can be an input or output of an operator."""
    return isinstance(value, _OPERANDS) or is_cupy(value)


def native(name: str, value: Any, written: bool = False) -> Any:
    """The `mx.nd` array or Symbol for an operand. It shares the memory, and must if that is `written`."""
    if isinstance(value, Wrapper):
        return value.nd
    if isinstance(value, Operand):
        return value
    if not is_operand(value):
        raise InvalidType(f"{name} must be an array or a Symbol, but it is {kind_of(value)}")
    if value.flags.c_contiguous and getattr(value.flags, "writeable", True):
        return shared(value.view(np.ndarray) if isinstance(value, np.ndarray) else value)
    if written:
        raise InvalidValue(f"{name} is written to, so it must be a writable, C-contiguous array")
    return shared(value.copy(order="C"))


def summary(value: Any) -> str:
    """A field's value for `repr`, where an array shows only its kind and shape."""
    if isinstance(value, list):
        return f"[{', '.join(map(summary, value))}]"
    array: Any = value._nd if isinstance(value, Wrapper) else value
    if isinstance(array, nd.NDArray | np.ndarray) or is_cupy(array):
        return f"<{type(array).__name__} {np.dtype(array.dtype)}{list(array.shape)}>"
    return repr(value)
