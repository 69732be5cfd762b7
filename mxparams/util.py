"""MXNet's switches for NumPy semantics, and a few small helpers."""

import functools
import inspect
import os
from collections.abc import Callable
from typing import Any

from mxparams import _absent, _gpus
from mxparams._frontend.array_kinds import _NumpyArrayScope as _NumpyArrayScope
from mxparams._frontend.array_kinds import is_np_array as is_np_array
from mxparams._frontend.array_kinds import np_array, set_np_array
from mxparams._frontend.shape_rules import is_np_shape as is_np_shape
from mxparams._frontend.shape_rules import np_shape, set_np_shape
from mxparams.context import Context, gpu_memory_info, num_gpus
from mxparams.ops.errors import InvalidType, require

get_gpu_count = num_gpus
get_gpu_memory = gpu_memory_info


def _decorator(name: str, shape: bool, array: bool) -> Callable[[Any], Any]:
    def decorate(func: Any) -> Any:
        if inspect.isclass(func):
            for key, member in inspect.getmembers_static(func):
                if inspect.isfunction(member):
                    setattr(func, key, decorate(member))
                elif isinstance(member, property) and member.fget:
                    setattr(func, key, member.getter(decorate(member.fget)))
            return func
        if not callable(func):
            raise InvalidType(f"{name} decorates a function or a class, not {func!r}")

        @functools.wraps(func)
        def scoped(*args: Any, **kwargs: Any) -> Any:
            had_shape, had_array = is_np_shape(), is_np_array()
            if had_shape >= shape and had_array >= array:
                return func(*args, **kwargs)
            with np_shape(shape or had_shape), np_array(array or had_array):
                return func(*args, **kwargs)

        return scoped

    what = " and ".join(["shapes"] * shape + ["arrays"] * array)
    decorate.__name__ = name
    decorate.__doc__ = f"Decorate a function, or every method of a class, to run with the {what} of `mx.np`."
    return decorate


use_np_shape = _decorator("use_np_shape", shape=True, array=False)
use_np_array = _decorator("use_np_array", shape=False, array=True)
use_np = _decorator("use_np", shape=True, array=True)


def set_np(shape: bool = True, array: bool = True) -> None:
    """Give this thread NumPy's shape rules, and `mx.np` arrays as its default."""
    require(shape or not array, "set_np: mx.np arrays need NumPy's shape rules, so shape must be True")
    set_np_array(array)
    set_np_shape(shape)


def reset_np() -> None:
    """Turn both off."""
    set_np(shape=False, array=False)


def get_cuda_compute_capability(ctx: Context) -> int:
    """A GPU's generation, as in 75 for 7.5."""
    require(ctx.device_type == "gpu", f"only a GPU has a compute capability, not {ctx}")
    return _gpus.compute_capability(ctx.device_id)


def makedirs(d: str) -> None:
    """Make a folder and its parents, unless it exists."""
    os.makedirs(os.path.expanduser(d), exist_ok=True)


def getenv(name: str) -> str | None:
    """An environment variable, or None."""
    return os.environ.get(name)


def setenv(name: str, value: str | None) -> None:
    """Set an environment variable, or remove it with None."""
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value


__getattr__ = _absent.explaining(__name__)
