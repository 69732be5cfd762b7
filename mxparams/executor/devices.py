"""Where arrays live and operators run: NumPy on the host, CuPy on a GPU."""

import contextvars
import os
import re
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from mxparams._gpus import find_gpus, memory_info, why_unusable
from mxparams.context import Context, current_context
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError
from mxparams.ops.random.generator import Generator, HostGenerator
from mxparams.ops.sparse.storage import Sparse
from mxparams.ops.value_checks import forget_noted, raise_noted

FALLBACK_SETTING = "MXPARAMS_FALLBACK_GPUS"
SEED_STRIDE = 127  # MXNet starts a device's generator from 127 * seed + device id

# NumPy 2 keeps its error state in a context variable, so a prepared context silences it almost for free.
_quiet = contextvars.Context()
if _QUIET_BY_CONTEXT := int(np.__version__.split(".")[0]) >= 2:
    _quiet.run(np.seterr, all="ignore")
quiet_context = _quiet.copy


class Device:
    """The host. It also stands in for a GPU where there is none."""

    kind = "cpu"
    xp: Backend = np
    is_direct = _QUIET_BY_CONTEXT
    """Whether `quiet_context().run` does all that `run` does."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def __repr__(self) -> str:
        return str(self.context)

    def run(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call array code on this device. As in MXNet, overflow and NaN give no warning."""
        if _QUIET_BY_CONTEXT:
            return quiet_context().run(function, *args)
        with np.errstate(all="ignore"):
            return function(*args)

    def receive(self, array: Array) -> Array:
        """An array from any device, on this one. It is copied only if it has to move."""
        return to_host(array)

    def receive_for(self, target: Array, array: Array) -> Array:
        """`receive`, for an array that is to be written into another, which it may overlap."""
        return to_host(array)

    def mixes_with(self, other: "Device") -> bool:
        """Whether one operator may take arrays from both. All CPU contexts share the host's memory."""
        return self is other or "gpu" not in (self.context.device_type, other.context.device_type)

    @property
    def rng(self) -> Generator:
        """The device's random generator. As in MXNet, all CPU contexts share one."""
        owner = self if self.context.device_type == "gpu" else device_of(Context("cpu"))
        state = vars(owner)  # threads that each made one must end up with the same
        return state.get("_generator") or state.setdefault("_generator", owner._new_generator())

    def _new_generator(self) -> Generator:
        return HostGenerator(self._first_seed())

    def synchronize(self) -> None:
        """Wait until the device has finished its work."""

    def _first_seed(self) -> int:
        return SEED_STRIDE * _seed + self.context.device_id


class CudaDevice(Device):
    """A real GPU."""

    kind = "cuda"
    is_direct = False
    is_inherited = False
    """Whether this process was forked from one that had used CUDA, after which CUDA does not work."""

    def __init__(self, context: Context) -> None:
        import cupy

        super().__init__(context)
        self.xp = cupy

    def run(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call array code with this GPU as the current one."""
        _require_own_cuda(self.context)
        try:
            with self.xp.cuda.Device(self.context.device_id):
                return function(*args)
        except MemoryError as error:
            free, total = memory_info(self.context.device_id)
            raise MXNetError(f"{self} has {free:,} of {total:,} bytes free. {error}") from None

    def receive(self, array: Array) -> Array:
        """An array from any device, on this one. It is copied only if it has to move."""
        return array.mapped(self.receive) if isinstance(array, Sparse) else self.run(self.xp.asarray, array)

    def receive_for(self, target: Array, array: Array) -> Array:
        """NumPy copies an overlapping source first. CuPy may not, and CUDA leaves the result undefined."""
        array = self.receive(array)
        overlaps = is_cupy(array) and self.xp.may_share_memory(target, array)
        return self.run(array.copy) if overlaps else array

    def _new_generator(self) -> Generator:
        return Generator(self.xp, self._first_seed())

    def synchronize(self) -> None:
        """Wait until the device has finished its work."""
        if not self.is_inherited:
            self.xp.cuda.Device(self.context.device_id).synchronize()
            raise_noted()


_devices: dict[Context, Device] = {}
_seed = 0
_parents_own: list[Any] = []  # freeing these would be a call to CUDA


def _leave_cuda_to_parent() -> None:
    CudaDevice.is_inherited = find_gpus.cache_info().currsize > 0
    _parents_own.extend(forget_noted())
    _parents_own.extend(vars(gpu).pop("_generator") for gpu in with_generators() if gpu.kind == "cuda")


def _require_own_cuda(context: Context) -> None:
    if CudaDevice.is_inherited:
        raise MXNetError(
            f"{context} cannot be used in a process that was forked after CUDA had started; "
            "keep a DataLoader's data on the CPU, or give it thread_pool=True"
        )


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_cuda_to_parent)


def device_of(context: Context | str | None) -> Device:
    """The device behind a context or its text, such as "gpu(0)". None means the current one."""
    if context is None or (isinstance(context, str) and context in ("", "None")):
        context = current_context()
    elif isinstance(context, str) and (parts := re.fullmatch(r"(\w+)\((\d+)\)", context)):
        context = Context(parts[1], int(parts[2]))
    if not isinstance(context, Context):
        raise InvalidType(f"ctx must be a context such as mx.cpu() or mx.gpu(0), but it is {context!r}")
    if context not in _devices:
        context = Context(context)  # our own copy, and never a subclass
        # Another thread may get there first.
        _devices.setdefault(context, _open_gpu(context) if context.device_type == "gpu" else Device(context))
    return _devices[context]


def device_holding(array: Array) -> Device:
    """The device of a raw NumPy or CuPy array."""
    return device_of(Context("gpu", array.device.id) if is_cupy(array) else Context("cpu"))


def is_cupy(array: Any) -> bool:
    """Whether this is a CuPy array. It does not import CuPy."""
    return type(array).__module__.partition(".")[0] == "cupy"


def to_host(array: Array) -> Array:
    """A raw array as NumPy's. It is copied only if it has to move."""
    if isinstance(array, np.ndarray):
        return array
    if isinstance(array, Sparse):
        return array.mapped(to_host)
    if not is_cupy(array):
        return array
    host = device_holding(array).run(array.get)
    raise_noted()
    return host


def with_generators() -> list[Device]:
    """The devices that have made a random generator of their own."""
    return [device for device in list(_devices.values()) if "_generator" in vars(device)]


def seed(value: int, context: Context | None = None) -> None:
    """Seed every device's generator or, without regard to its id, that of one device and the CPU's."""
    global _seed
    if context is not None:
        for seeded in (context, Context("cpu")):
            device_of(seeded).rng.seed(SEED_STRIDE * value)
        return
    _seed = value
    for device in with_generators():
        device.rng.seed(device._first_seed())


def synchronize() -> None:
    """Wait for all devices."""
    for device in list(_devices.values()):
        device.synchronize()


def _open_gpu(context: Context) -> Device:
    gpus = find_gpus()
    if 0 <= context.device_id < gpus.count:
        _require_own_cuda(context)
        if reason := why_unusable(context.device_id):
            raise MXNetError(f"{context} cannot be used: {reason}")
        return CudaDevice(context)
    if gpus.count:
        raise MXNetError(f"there is no {context}: this machine has {gpus.count} GPU(s)")
    setting = os.environ.get(FALLBACK_SETTING, "").strip() or "1"
    if not setting.isdecimal():
        raise InvalidValue(f"{FALLBACK_SETTING} must be a number of GPUs, but it is {setting!r}")
    if not 0 <= context.device_id < int(setting):
        raise MXNetError(
            f"there is no {context}: {gpus.reason}. The first {setting} GPU id(s) run on the CPU instead; "
            f"{FALLBACK_SETTING} sets how many"
        )
    if not any(known.device_type == "gpu" for known in list(_devices)):
        warnings.warn(f"{context} runs on the CPU: {gpus.reason}", RuntimeWarning, stacklevel=2)
    return Device(context)
