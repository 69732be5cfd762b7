"""Filling the modules `np` and `npx` of a front end, and making their submodules."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from mxparams._frontend import functions
from mxparams._frontend.namespaces import Maker, offer, operators_in
from mxparams._frontend.numpy.creation import Creation
from mxparams._frontend.numpy.linalg import Linalg
from mxparams._frontend.numpy.manipulation import Manipulation
from mxparams._frontend.numpy.random import MoreRandom, Random
from mxparams._frontend.numpy.statistics import Statistics
from mxparams._frontend.numpy.ufuncs import Elementwise


class Numpy(Elementwise, Creation, Manipulation, Statistics):
    """The top level of `np`."""


def fill_np(namespace: dict[str, Any], cls: Any, make: Maker) -> None:
    """Give a module the functions of `np` for a class, whose operators `make` turns into functions."""
    offer(namespace, cls._np)
    _submodule(namespace, "random", None, "", Random(cls, cls._np._call))
    _submodule(namespace, "linalg", None, "", Linalg(cls, cls._np._call))
    _submodule(namespace, "_internal", make, "_npi_")


def fill_npx(namespace: dict[str, Any], cls: Any, make: Maker) -> None:
    """The same for `npx`."""
    namespace["__getattr__"], namespace["__dir__"] = operators_in(namespace, make, "_npx_")
    _submodule(namespace, "random", None, "", MoreRandom(cls, cls._np._call))
    _submodule(namespace, "image", make, "_npx__image_")


def classic_functions(name: str, cls: Any, make: Maker) -> ModuleType:
    """The classic operators for an `mx.np` class. With this as their `F`, Gluon's layers serve both kinds."""

    def call(operator: str, /, *args: Any, **kwargs: Any) -> Any:
        return cls._function(operator)(*args, **kwargs)

    def zeros(shape: Any, dtype: Any = None, **kwargs: Any) -> Any:
        return call("_zeros", shape=shape, dtype=dtype or "float32", **kwargs)

    def eye(N: int, **kwargs: Any) -> Any:
        return call("_eye", N=N, **kwargs)

    module = _module(name, make, "", functions.Functions(call))
    vars(module).update(
        zeros=zeros, eye=eye, random=_module(f"{name}.random", make, "_random_", functions.Samplers(call))
    )
    vars(module).update({part: _module(f"{name}.{part}", make, f"_{part}_") for part in ("contrib", "image")})
    vars(module)["_internal"] = _module(f"{name}._internal", make, "_")
    return module


def _module(name: str, make: Callable[..., Any] | None, prefix: str, *written: object) -> ModuleType:
    module = ModuleType(name)
    if make:
        vars(module)["__getattr__"], vars(module)["__dir__"] = operators_in(vars(module), make, prefix)
    offer(vars(module), *written)
    return module


def _submodule(
    namespace: dict[str, Any], name: str, make: Maker | None, prefix: str, *written: object
) -> None:
    path = f"{namespace['__name__']}.{name}"
    namespace[name] = sys.modules[path] = _module(path, make, prefix, *written)
    namespace.setdefault("__path__", [])
