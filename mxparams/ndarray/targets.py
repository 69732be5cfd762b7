"""Lets code that writes to NDArrays write to any kind of array."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from mxparams.executor.devices import device_holding, is_cupy
from mxparams.ndarray import NDArray
from mxparams.ndarray.ndarray import wrap
from mxparams.ops.errors import InvalidType, InvalidValue, kind_of


def unwrapped(array: Any, name: str) -> Any:
    """The NDArray, NumPy array or CuPy array that is given, or that a javaapi array holds."""
    if isinstance(array, NDArray | np.ndarray):
        return array
    array = getattr(array, "nd", array)
    if not (isinstance(array, NDArray) or is_cupy(array)):
        raise InvalidType(f"{name} must be an NDArray, NumPy or CuPy array, not {kind_of(array)}")
    return array


def readable(array: Any, name: str) -> NDArray:
    """Any array as an NDArray, on the same memory where its layout allows."""
    array = unwrapped(array, name)
    if isinstance(array, NDArray):
        return array
    device = device_holding(array)
    return wrap(device.run(device.xp.ascontiguousarray, array), device)


@contextmanager
def writable(array: Any, name: str) -> Iterator[NDArray]:
    """Any array as an NDArray. What the block writes to that ends up in the array."""
    array = unwrapped(array, name)
    if isinstance(array, np.ndarray) and not array.flags.writeable:
        raise InvalidValue(f"{name} is a read-only array, so it cannot be changed in place")
    target = readable(array, name)
    yield target
    if target is not array and not array.flags.c_contiguous:
        target._spec.device.run(array.__setitem__, ..., target._data)
