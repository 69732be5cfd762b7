"""The element types that MXNet knows, and the numbers by which its files name them."""

from typing import Any

import numpy as np

from mxparams.ops.errors import InvalidType

FLOAT16, FLOAT32, FLOAT64 = np.dtype("float16"), np.dtype("float32"), np.dtype("float64")
INT32, INT64, BOOL = np.dtype("int32"), np.dtype("int64"), np.dtype("bool")

FLOATS = (FLOAT16, FLOAT32, FLOAT64)
INTEGERS = (np.dtype("uint8"), np.dtype("int8"), INT32, INT64)
NUMBERS = (*FLOATS, *INTEGERS)
ALL = (*NUMBERS, BOOL)

BY_CODE = tuple(map(np.dtype, ("float32", "float64", "float16", "uint8", "int32", "int8", "int64", "bool")))


def as_dtype(value: Any) -> np.dtype:
    """The NumPy dtype for a name, class or dtype; None means float32."""
    try:
        dtype = FLOAT32 if value is None else np.dtype(value)
        return ALL[ALL.index(dtype)]  # one object for each type, so that `is` compares them
    except (TypeError, ValueError):
        if isinstance(kind := getattr(value, "dtype", None), type):  # old NumPy took an array for its dtype
            return as_dtype(kind)
        shown = value.name if isinstance(value, np.dtype) else value
        raise InvalidType(f"dtype {shown!r} is not supported; use one of {join_names(ALL)}") from None


def join_names(dtypes: tuple[np.dtype, ...]) -> str:
    """The types' names, for a message."""
    return ", ".join(dtype.name for dtype in dtypes)
