"""MXNet's switches for NumPy semantics, and a few small helpers."""

import inspect
import os
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from mxparams import _absent
from mxparams._frontend.shape_rules import is_np_shape as is_np_shape
from mxparams._frontend.shape_rules import np_shape, set_np_shape
from mxparams.context import gpu_memory_info, num_gpus
from mxparams.ops.errors import InvalidType, Unsupported

get_gpu_count = num_gpus
get_gpu_memory = gpu_memory_info


def use_np_shape(func: Any) -> Any:
    """Decorate a function, or every method of a class, to run under NumPy's shape rules."""
    if inspect.isclass(func):
        for name, member in list(vars(func).items()):
            if inspect.isfunction(member):
                setattr(func, name, use_np_shape(member))
            elif isinstance(member, property) and member.fget:
                setattr(func, name, member.getter(use_np_shape(member.fget)))
        return func
    if not callable(func):
        raise InvalidType(f"use_np_shape decorates a function or a class, not {func!r}")
    return np_shape()(func)


def is_np_array() -> bool:
    """Whether `mxnet.numpy` arrays are the default. They never are here."""
    return False


def np_array(active: bool = True) -> AbstractContextManager[None]:
    """Would make `mxnet.numpy` arrays the default inside a `with` block; only False is supported."""
    if active:
        raise Unsupported("np_array: the mxnet.numpy interface is not supported; use mx.nd")
    return nullcontext()


def use_np_array(func: Any) -> Any:
    """Mark a function or class as needing `mxnet.numpy`. It can be defined, and raises when it is used."""

    def refuse(*args: Any, **kwargs: Any) -> None:
        raise Unsupported(f"{func.__name__} uses the mxnet.numpy interface, which is not supported")

    if inspect.isclass(func):
        func.__init__ = refuse  # type: ignore[method-assign]
        return func
    refuse.__name__ = func.__name__
    return refuse


use_np = use_np_array


def set_np(shape: bool = True, array: bool = True) -> None:
    """Set both NumPy switches; only `array=False` is supported."""
    np_array(array)
    set_np_shape(shape)


def reset_np() -> None:
    """Turn both NumPy switches off."""
    set_np(shape=False, array=False)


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
