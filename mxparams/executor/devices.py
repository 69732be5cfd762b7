"""Where arrays live and operators run: NumPy on the host, CuPy on a GPU."""

import contextvars
import os
import re
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from mxparams.context import Context, current_context
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError
from mxparams.ops.random.generator import Generator, HostGenerator
from mxparams.ops.sparse.storage import Sparse

FALLBACK_SETTING = "MXPARAMS_FALLBACK_GPUS"
SEED_STRIDE = 127  # MXNet starts a device's generator from 127 * seed + device id

_INSTALL = 'pip install "cupy-cuda13x[ctk]"'
_REMEDIES = {  # by what CuPy's error says
    "NoDevice|no CUDA-capable": "check that nvidia-smi lists one, and CUDA_VISIBLE_DEVICES does not hide it",
    r"driver|libcuda\.": "install or update NVIDIA's driver; one for CUDA 12 needs cupy-cuda12x instead",
    "": f"a part of CUDA is missing or of another version: keep just one CuPy, and run {_INSTALL}",
}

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

    def release_memory(self) -> None:
        """Free the memory that is kept for reuse."""

    def memory_info(self) -> tuple[int, int]:
        """Free and total bytes of GPU memory."""
        raise MXNetError(f"{self} runs on the CPU, so it has no GPU memory: {find_gpus().reason}")

    def _first_seed(self) -> int:
        return SEED_STRIDE * _seed + self.context.device_id


class CudaDevice(Device):
    """A real GPU."""

    kind = "cuda"
    is_direct = False

    def __init__(self, context: Context) -> None:
        import cupy

        super().__init__(context)
        self.xp = cupy

    def run(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call array code with this GPU as the current one."""
        try:
            with self.xp.cuda.Device(self.context.device_id):
                return function(*args)
        except MemoryError as error:
            free, total = self.memory_info()
            raise MXNetError(f"{self} has {free:,} of {total:,} bytes free. {error}") from None

    def receive(self, array: Array) -> Array:
        """An array from any device, on this one. It is copied only if it has to move."""
        return array.mapped(self.receive) if isinstance(array, Sparse) else self.run(self.xp.asarray, array)

    def _new_generator(self) -> Generator:
        return Generator(self.xp, self._first_seed())

    def synchronize(self) -> None:
        """Wait until the device has finished its work."""
        self.xp.cuda.Device(self.context.device_id).synchronize()

    def release_memory(self) -> None:
        """Free the memory that is kept for reuse."""
        self.run(self.xp.get_default_memory_pool().free_all_blocks)

    def memory_info(self) -> tuple[int, int]:
        """Free and total bytes of GPU memory."""
        return self.xp.cuda.Device(self.context.device_id).mem_info


class Gpus(NamedTuple):
    """How many GPUs CuPy can use, and why if none."""

    count: int  # type: ignore[assignment]
    reason: str = ""


_devices: dict[Context, Device] = {}
_seed = 0


@cache
def find_gpus() -> Gpus:
    """Ask CuPy, once. A GPU counts only if a kernel can be compiled and run on it."""
    try:
        import cupy

        count = cupy.cuda.runtime.getDeviceCount()
        if count:
            cupy.ElementwiseKernel("", "int32 x", "x = 1", "mxparams_trial")(cupy.empty(1, np.int32)).get()
    except Exception as error:  # a broken CUDA installation fails in many ways
        if isinstance(error, ModuleNotFoundError) and error.name == "cupy":
            return Gpus(0, f"CuPy is not installed ({_INSTALL})")
        cause = " ".join(str(error).split())[:300] or type(error).__name__
        remedy = next(text for pattern, text in _REMEDIES.items() if re.search(pattern, cause, re.IGNORECASE))
        return Gpus(0, f"CuPy cannot use a GPU ({cause}); {remedy}")
    return Gpus(count, "" if count else "CuPy finds no GPU")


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
    return array.get() if is_cupy(array) else array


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
