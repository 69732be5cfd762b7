"""`Context`: the name of a device."""

import threading
from typing import Self

from mxparams import _gpus
from mxparams.ops.errors import InvalidValue


class _HasDefault(type):
    @property
    def default_ctx(cls) -> "Context":
        """The older way to read and replace the current context."""
        return current_context()

    @default_ctx.setter
    def default_ctx(cls, context: "Context") -> None:
        set_default_context(context)


class Context(metaclass=_HasDefault):
    """A device, such as `cpu(0)` or `gpu(1)`. In a `with` block it is the default for new arrays."""

    devtype2str = {1: "cpu", 2: "gpu", 3: "cpu_pinned", 5: "cpu_shared"}
    devstr2type = {name: code for code, name in devtype2str.items()}

    def __init__(self, device_type: "str | Context", device_id: int = 0) -> None:
        if isinstance(device_type, Context):
            device_id, device_type = device_type.device_id, device_type.device_type
        if device_type not in self.devstr2type:
            raise InvalidValue(f"device_type must be one of {list(self.devstr2type)}, not {device_type!r}")
        self.device_typeid: int = self.devstr2type[device_type]
        self.device_id: int = device_id

    @property
    def device_type(self) -> str:
        """The kind of device: "cpu", "gpu", "cpu_pinned" or "cpu_shared"."""
        return self.devtype2str[self.device_typeid]

    @property
    def default_ctx(self) -> "Context":
        """The current context, as `Context.default_ctx` gives it."""
        return current_context()

    def __repr__(self) -> str:
        return f"{self.device_type}({self.device_id})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Context):
            return NotImplemented
        return (self.device_typeid, self.device_id) == (other.device_typeid, other.device_id)

    def __hash__(self) -> int:
        return hash((self.device_typeid, self.device_id))

    def __enter__(self) -> Self:
        _scopes.stack.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _scopes.stack.pop()

    def empty_cache(self) -> None:
        """Hand the memory that this device keeps for reuse back to the system."""
        if self.device_type == "gpu":
            _gpus.release_memory(self.device_id)


class _Scopes(threading.local):
    def __init__(self) -> None:
        self.stack = [Context("cpu")]


_scopes = _Scopes()


def cpu(device_id: int = 0) -> Context:
    """The host, where arrays are NumPy's. All ids share the same memory and cores."""
    return Context("cpu", device_id)


def cpu_pinned(device_id: int = 0) -> Context:
    """The host, under the name that MXNet gave to its page-locked memory."""
    return Context("cpu_pinned", device_id)


def gpu(device_id: int = 0) -> Context:
    """A GPU, where arrays are CuPy's. With no usable GPU, `gpu(0)` runs on NumPy and warns once."""
    return Context("gpu", device_id)


def current_context() -> Context:
    """The context of the innermost `with` block in this thread, or else `cpu(0)`."""
    return _scopes.stack[-1]


def set_default_context(ctx: Context) -> None:
    """Replace the current context of this thread."""
    _scopes.stack[-1] = ctx


def num_gpus() -> int:
    """The number of real, usable GPUs."""
    return _gpus.find_gpus().count


def gpu_memory_info(device_id: int = 0) -> tuple[int, int]:
    """The free and the total memory of a GPU, in bytes."""
    return _gpus.memory_info(device_id)
