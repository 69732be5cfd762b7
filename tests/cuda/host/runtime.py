"""CUDA's runtime, on the host's memory."""

import ctypes
import mmap
import re
import threading

from cupy_backends.cuda.api import runtime

from tests.cuda.host.log import record

COUNT, MEMORY = 2, 2**33
_UPLOAD, _DOWNLOAD, _ON_DEVICE = 1, 2, 3
_ATTRIBUTES = {1: 1024, 10: 32, 16: 108, 75: 8}  # threads to a block and a warp, processors, major version
_SCALARS = {"size_t": ctypes.c_size_t, "unsigned int": ctypes.c_uint, "PyObject *": ctypes.py_object}

_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
_allocations, _current = {}, threading.local()


def override(module, functions):
    """Replace functions of a Cython module, also for the Cython modules that are imported later."""
    for name, function in functions.items():
        signature = _capsule_name(module.__pyx_capi__[name])
        result, _, listed = signature.decode().rstrip(")").partition("(")
        parameters = re.findall(r"[^, ][^,]*", re.sub(r"^void$|int __pyx_skip_dispatch.*", "", listed))
        callback = ctypes.PYFUNCTYPE(*map(_c_type, [result.strip(), *parameters]))(function)
        ctypes.pythonapi.Py_IncRef(
            ctypes.py_object((signature, callback))
        )  # CuPy calls it until the very end
        module.__pyx_capi__[name] = _new_capsule(ctypes.cast(callback, ctypes.c_void_p), signature, None)
        setattr(module, name, function)


def _c_type(declared):
    if "__pyx_obj" in declared:
        return ctypes.py_object
    return _SCALARS.get(declared, ctypes.c_ssize_t if re.search(r"\*|intptr_t", declared) else ctypes.c_int)


def ignore(*arguments):
    pass


def current_device():
    return getattr(_current, "id", 0)


def _allocate(size, flags=0):
    memory = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    _fill(address, 0xFF, min(size, 1 << 24))  # NaNs, so that reading what was never written shows
    _allocations[address] = memory, current_device()
    return address


def _free(address, allocations=_allocations):
    del allocations[address]


def _fill(address, byte, size, stream=None):
    if not record.is_dry:
        ctypes.memset(address, byte, size)


def _copy(target, source, size, kind, stream=None):
    if kind not in (_UPLOAD, _DOWNLOAD):
        record.copies.append((target, source, size))
    elif stream is None:
        record.waits.append("copy")
    if not record.is_dry:
        ctypes.memmove(target, source, size)


def _copy_between(target, target_device, source, source_device, size, stream=None):
    _copy(target, source, size, _ON_DEVICE)


def _describe(address):
    owners = (owner for at, (memory, owner) in _allocations.items() if 0 <= address - at < len(memory))
    return runtime.PointerAttributes(next(owners, 0), address, 0, runtime.memoryTypeDevice)


def install():
    idle = "_ensure_context eventDestroy eventRecord streamWaitEvent"
    zero = "deviceCanAccessPeer eventQuery pointerGetMemoryType streamIsCapturing streamQuery"
    waiting = "deviceSynchronize eventSynchronize streamSynchronize"
    groups = {
        idle: ignore,
        zero: lambda *_: 0,
        waiting: lambda *_: record.waits.append("synchronize"),
        "eventCreate eventCreateWithFlags": lambda *_: 1,
        "driverGetVersion runtimeGetVersion": lambda: 13000,
        "getDeviceCount": lambda: COUNT,
        "getDevice": current_device,
        "setDevice": lambda number: setattr(_current, "id", number),
        "deviceGetAttribute": lambda attribute, _: _ATTRIBUTES.get(attribute, 0),
        "getDeviceProperties": lambda _: dict(
            name=b"host", major=8, minor=0, warpSize=32, totalGlobalMem=MEMORY
        ),
        "memGetInfo": lambda: (MEMORY // 2, MEMORY),
        "malloc hostAlloc": _allocate,
        "free freeHost": _free,
        "memset memsetAsync": _fill,
        "memcpy memcpyAsync": _copy,
        "memcpyPeer memcpyPeerAsync": _copy_between,
        "pointerGetAttributes": _describe,
    }
    override(runtime, {name: function for names, function in groups.items() for name in names.split()})
