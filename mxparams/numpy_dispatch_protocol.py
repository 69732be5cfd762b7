"""The names of NumPy's functions that run as operators when they are given `mx.np` arrays."""

from typing import TypeVar

from mxparams.ndarray import numpy_dispatch

T = TypeVar("T")

_NUMPY_ARRAY_FUNCTION_LIST = list(numpy_dispatch.FUNCTIONS.values())
_NUMPY_ARRAY_UFUNC_LIST = list(numpy_dispatch.UFUNCS.values())


def with_array_function_protocol(func: T) -> T:
    """Mark a function that needs NumPy's dispatch protocols. Every NumPy that mxparams runs on has them."""
    return func


with_array_ufunc_protocol = with_array_function_protocol
