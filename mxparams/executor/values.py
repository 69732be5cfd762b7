"""`Value`: a raw array as the executor sees it. `NDArray` is the subclass that users see."""

from functools import lru_cache
from typing import Any

import numpy as np

from mxparams.executor.devices import Device
from mxparams.ops.declaration import Array
from mxparams.ops.dtypes import as_dtype
from mxparams.ops.options import Shape
from mxparams.ops.sparse.storage import KINDS, Sparse


class Spec:
    """All about an array but its contents. `spec_of` shares them, so they make cheap cache keys.

    In the spec of a result that does not exist yet, the shape and dtype may be None.
    """

    __slots__ = ("device", "dtype", "shape", "storage")

    def __init__(self, shape: Shape | None, dtype: Any, device: Device, storage: str = "default") -> None:
        self.shape: Any = shape
        self.dtype: Any = None if dtype is None else as_dtype(dtype)
        self.device, self.storage = device, storage


spec_of = lru_cache(maxsize=1 << 14)(Spec)


class Value:
    """An array, its spec, and its origin on the tape: a node and an output index, or None."""

    __slots__ = ("__weakref__", "_data", "_origin", "_spec")

    _data: Array
    _spec: Spec
    _origin: Any

    def _dense(self) -> Array:
        """The contents as a raw dense array, for reading."""
        return self._data

    def _store(self, array: Array, add: bool = False) -> None:
        """Overwrite the contents with a raw array from any device, or add that to them."""
        target = self._data
        if array is target and not add:
            return
        if type(array) is type(target) is np.ndarray and array.dtype is target.dtype and not add:
            target[...] = array
        else:
            device = self._spec.device
            device.run(_add if add else _copy, device.xp, target, device.receive(array))

    def _clear(self) -> None:
        """Set every element to zero."""
        self._spec.device.run(self._data.fill, 0)


def _copy(xp: Any, target: Array, source: Array) -> None:
    xp.copyto(target, source.dense() if isinstance(source, Sparse) else source, casting="unsafe")


def _add(xp: Any, target: Array, source: Array) -> None:
    xp.add(target, source.dense() if isinstance(source, Sparse) else source, out=target, casting="unsafe")


# The class of new values for each kind of storage. The layer above puts its own classes here.
CLASSES: dict[str, Any] = {"default": Value}


def new_value(array: Array, spec: Spec, origin: Any = None) -> Any:
    """A value around an array whose spec is known."""
    value = object.__new__(CLASSES[spec.storage])
    value._data, value._spec, value._origin = array, spec, origin
    return value


def wrap(array: Array, device: Device) -> Any:
    """A value around a sparse or C-contiguous array that lives on this device. Nothing is copied."""
    return new_value(array, spec_of(array.shape, array.dtype, device, getattr(array, "stype", "default")))


def allocate(shape: Shape, dtype: np.dtype, device: Device, storage: str = "default") -> Any:
    """A new value, all zeros."""
    if storage == "default":
        return wrap(device.run(device.xp.zeros, shape, dtype), device)
    return wrap(device.run(KINDS[storage].empty, device.xp, shape, dtype), device)
