"""Parts of MXNet that mxparams lacks. They can be imported, as scripts often do for nothing, but not used."""

import os
import sys
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any, NoReturn

from mxparams.ops.errors import LeftOut, Unsupported

# The modules that are refused whole: what to do instead, and the submodules that can be imported too.
MODULES = {
    "contrib.quantization": ("export the float model to ONNX, and quantize it there", ""),
    "contrib.tensorrt": ("run the Symbol as it is", ""),
    "library": ("it loads code built for MXNet's C library; use mx.operator.CustomOp", ""),
    "notebook": ("plot the metric from a callback of your own", "callback"),
    "rtc": ("use cupy.RawKernel, on cupy.from_dlpack(array)", ""),
}


class Absent(ModuleType):
    """Stands for a function, class or module. Any real use of it raises an error that names it."""

    def __init__(self, name: str, advice: str) -> None:
        super().__init__(name, f"Not supported: {advice}.")
        self._advice = advice

    def __repr__(self) -> str:
        return f"<{self.__name__}, which is not supported>"

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise Unsupported(f"{self.__name__} is not supported: {self._advice}")

    __call__ = __getitem__ = __iter__ = __float__ = __bool__ = _refuse
    __add__ = __sub__ = __mul__ = __truediv__ = __radd__ = __rsub__ = __rmul__ = __rtruediv__ = _refuse

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("__"):
            raise AttributeError(name)
        return Absent(f"{self.__name__}.{name}", self._advice)

    def __instancecheck__(self, instance: object) -> bool:
        return False  # libraries ask whether an array is of the kind that does not exist here

    def __mro_entries__(self, bases: Any) -> tuple[type]:
        return (type("Absent", (), {"__new__": self._refuse}),)


class _Submodule(Absent):
    def __bool__(self) -> bool:  # type: ignore[override]
        return True  # code that goes through `sys.modules` tests its entries


def register() -> None:
    """Make the modules of `MODULES` importable."""
    for path, (advice, submodules) in MODULES.items():
        name = f"mxparams.{path}"
        module = sys.modules[name] = ModuleType(name, f"Not supported: {advice}.")
        vars(module)["__getattr__"] = members(name, advice, submodules)


def modules_in(package: str) -> list[str]:
    """The names of a package's modules that are in `MODULES`."""
    paths = (f"mxparams.{path}".rpartition(".") for path in MODULES)
    return [name for parent, _, name in paths if parent == package]


def members(module: str, advice: str, submodules: str = "") -> Callable[[str], Absent]:
    """The `__getattr__` of a module all of whose members, and the named submodules, are absent."""
    whole = Absent(as_in_mxnet(module), advice)
    if submodules:
        sys.modules[module].__path__ = []
    for name in submodules.split():
        sys.modules[f"{module}.{name}"] = _Submodule(f"{whole.__name__}.{name}", advice)
    return whole.__getattr__


def advice(stand_in: Absent) -> str:
    """What to do instead. It is no method, since every attribute of an `Absent` stands for one of MXNet's."""
    return stand_in._advice


def mxnet_names(module: str) -> list[str]:
    """The public names that MXNet 1.9.1 has in its counterpart of one of our modules."""
    return _recorded()["modules"].get(module.partition(".")[2], "").split()


def mxnet_starred(module: str) -> list[str]:
    """The public names that a star import of that counterpart gives."""
    found = _recorded()["starred"].get(module.partition(".")[2])
    return mxnet_names(module) if found is None else found.split()


def mxnet_homes(module: str) -> dict[str, str]:
    """The `__module__` of each class and function that the counterpart offers."""
    homes = _recorded()["homes"].get(module.partition(".")[2], {})
    return {name: home for home, names in homes.items() for name in names.split()}


def mxnet_has(module: str) -> bool:
    """Whether MXNet 1.9.1 has a counterpart of the module of this name, which we may lack."""
    return module.partition(".")[2] in _recorded()["modules"]


@cache
def _recorded() -> dict[str, dict[str, Any]]:
    import json

    with open(os.path.join(os.path.dirname(__file__), "_porting", "mxnet_names.json"), "rb") as file:
        return json.load(file)


def as_in_mxnet(name: str) -> str:
    """A dotted name of ours as scripts spell it."""
    return name.replace("mxparams", "mxnet", 1)


def left_out(name: str) -> str:
    """The message for a dotted name that MXNet has and we lack."""
    return f"{as_in_mxnet(name)} is in MXNet 1.9.1, but mxparams does not have it"


def missing(module: str, name: str) -> AttributeError:
    """The error for a name that one of our modules lacks. It says so if MXNet has that name."""
    if not name.startswith("__") and name in mxnet_names(module):
        return LeftOut(left_out(f"{module}.{name}"))
    return AttributeError(f"module {module!r} has no attribute {name!r}")


def explaining(module: str) -> Callable[[str], NoReturn]:
    """The `__getattr__` of a module that lacks some of MXNet's names."""

    def refuse(name: str) -> NoReturn:
        raise missing(module, name)

    return refuse
