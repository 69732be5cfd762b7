"""`Value`: a raw array as the executor sees it. `NDArray` is the subclass that users see."""

from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from mxparams.executor.devices import Device
from mxparams.ops.declaration import Array
from mxparams.ops.dtypes import as_dtype
from mxparams.ops.errors import InvalidValue
from mxparams.ops.options import Shape
from mxparams.ops.sparse.storage import KINDS, Sparse, as_storage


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
    _sparse_classes: ClassVar[dict[str, type["Value"]]]  # what stands for this class, by sparse storage
    _is_numpy: ClassVar[bool] = False  # whether it is an array of `mx.np`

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
            device.run(_add if add else _copy, device.xp, target, device.receive_for(target, array))

    def _clear(self) -> None:
        """Set every element to zero."""
        self._spec.device.run(self._data.fill, 0)


class SparseValue(Value):
    """A value around a sparse array."""

    __slots__ = ()

    def _dense(self) -> Array:
        return self._spec.device.run(self._data.dense)

    def _store(self, array: Array, add: bool = False) -> None:
        def convert(source: Array) -> Any:
            return as_storage(self._data + source if add else source, self._spec.storage).astype(
                self._spec.dtype
            )

        if array is not self._data or add:
            device = self._spec.device
            self._data.become(device.run(convert, device.receive(array)))

    def _clear(self) -> None:
        self._data.become(
            allocate(self._spec.shape, self._spec.dtype, self._spec.device, self._spec.storage)._data
        )


Value._sparse_classes = dict.fromkeys(KINDS, SparseValue)


def _copy(xp: Any, target: Array, source: Array) -> None:
    xp.copyto(target, source.dense() if isinstance(source, Sparse) else source, casting="unsafe")


def _add(xp: Any, target: Array, source: Array) -> None:
    xp.add(target, source.dense() if isinstance(source, Sparse) else source, out=target, casting="unsafe")


def new_value(array: Array, spec: Spec, origin: Any = None, cls: type[Value] = Value) -> Any:
    """A value of a front end's class, around an array whose spec is known."""
    value = object.__new__(cls if spec.storage == "default" else cls._sparse_classes[spec.storage])
    value._data, value._spec, value._origin = array, spec, origin
    return value


def wrap(array: Array, device: Device, cls: type[Value] = Value) -> Any:
    """A value around a sparse or C-contiguous array that lives on this device. Nothing is copied."""
    spec = spec_of(array.shape, array.dtype, device, getattr(array, "stype", "default"))
    return new_value(array, spec, None, cls)


def allocate(
    shape: Shape, dtype: np.dtype, device: Device, storage: str = "default", cls: type[Value] = Value
) -> Any:
    """A new value, all zeros."""
    if storage == "default":
        return wrap(device.run(device.xp.zeros, shape, dtype), device, cls)
    if storage not in KINDS:
        raise InvalidValue(f"stype must be 'default', 'row_sparse' or 'csr', but it is {storage!r}")
    return wrap(device.run(KINDS[storage].empty, device.xp, shape, dtype), device, cls)
