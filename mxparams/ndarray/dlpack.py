"""Taking over memory that another library offers through DLPack."""

import ctypes
from importlib import import_module
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.errors import InvalidValue

_CUDA = 2  # DLPack's code for the memory of a GPU
_pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _TensorHead(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("device_type", ctypes.c_int32), ("device_id", ctypes.c_int32)]


class _Capsule:
    """A bare capsule, as MXNet's functions take and give, behind the protocol that NumPy expects."""

    def __init__(self, capsule: Any) -> None:
        try:
            head = _TensorHead.from_address(_pointer_of(capsule, b"dltensor"))
        except ValueError:
            raise InvalidValue(
                "from_dlpack needs an array, or a DLPack capsule that was not used yet"
            ) from None
        self._capsule, self._device = capsule, (head.device_type, head.device_id)

    def __dlpack__(self, **options: Any) -> Any:
        return self._capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._device


class _Writable:
    """NumPy marks what comes in an unversioned capsule read-only, although its owner lets us write."""

    def __init__(self, array: np.ndarray) -> None:
        self._owner = array
        self.__array_interface__ = {**array.__array_interface__, "data": (array.ctypes.data, False)}


def raw_array(source: Any) -> Array:
    """A NumPy or CuPy array on the memory of a capsule, or of anything that has `__dlpack__`."""
    if isinstance(source, np.ndarray):
        return source
    if not hasattr(source, "__dlpack__"):
        source = _Capsule(source)
    if source.__dlpack_device__()[0] == _CUDA:
        return import_module("cupy").from_dlpack(source)
    array = np.from_dlpack(source)
    return array if array.flags.writeable else np.asarray(_Writable(array))
