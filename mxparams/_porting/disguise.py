"""What libraries see of MXNet beyond its interface: `sys.modules`, `__module__`, and what it imported."""

import sys
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any

from mxparams import _absent
from mxparams._homes import rehome
from mxparams._porting import star_imports
from mxparams._porting.import_hooks import add_fallback, after_import
from mxparams.ops.errors import MXNetError

# `import mxnet` loaded these submodules, so code that imports only their package still reaches them.
# NumPy and SciPy now load theirs on first use.
BROUGHT_ALONG = {
    "collections": "abc",
    "concurrent": "futures",
    "distutils": "dir_util errors file_util spawn util version",
    "email": "charset encoders errors header message parser utils",
    "html": "entities",
    "http": "client cookiejar cookies",
    "importlib": "abc machinery metadata resources util",
    "multiprocessing": "connection pool queues resource_sharer spawn util",
    "urllib": "error parse request response",
    "xml": "parsers",
}

# The bases of the classes in pickles.py, which is imported only when it is needed.
_TRANSLATED = "Augmenter BaseRNNCell Block Initializer Optimizer Parameter _SampledDataset".split()

# Classes that can be in use before the module that offers them is imported.
_EARLY = {
    "mxparams.ndarray.numpy_array": ("ndarray", "mxnet.numpy"),
    "mxparams.symbol.numpy_symbol": ("_Symbol", "mxnet.symbol.numpy"),
}


def look_like_mxnet() -> None:
    """Apply these rules to the modules that are imported, and to those that will be."""
    after_import(BROUGHT_ALONG.__contains__, _offer_submodules)
    after_import(_has_counterpart, _adopt)
    after_import(_EARLY.__contains__, _rehome_early)
    rehome(MXNetError, "mxnet.base")  # it is defined before any module that offers it is imported


def _rehome_early(module: ModuleType) -> None:
    name, home = _EARLY[module.__name__]
    rehome(getattr(module, name), home)


def _offer_submodules(package: ModuleType) -> None:
    submodules = BROUGHT_ALONG.get(package.__name__, "").split()

    def supply(name: str) -> None:
        if name in submodules:
            setattr(package, name, import_module(f"{package.__name__}.{name}"))

    add_fallback(package, supply)


def _has_counterpart(name: str) -> bool:
    return name.startswith("mxparams.") and _absent.mxnet_has(name)


def _adopt(module: ModuleType) -> None:
    name = getattr(module.__spec__, "name", None)
    if name is None:  # it stands for an absent part
        return
    sys.modules[_absent.as_in_mxnet(name)] = module
    star_imports.match_on_first_use(module)
    homes = _absent.mxnet_homes(name)

    def adopt(member: str, value: Any) -> None:
        # A function may be ours to offer from a package only, where MXNet's is in a submodule too.
        kinds = (type, FunctionType) if homes[member] == _absent.as_in_mxnet(name) else (type,)
        if (
            isinstance(value, kinds)
            and value.__qualname__ == member
            and value.__module__.startswith("mxparams.")
        ):
            rehome(value, homes[member])
            if member in _TRANSLATED and isinstance(value, type):
                _translate_pickles(value)

    for member in homes.keys() & vars(module).keys():
        adopt(member, vars(module)[member])
    if lazy := vars(module).get("__getattr__"):

        def attribute(member: str) -> object:
            value = lazy(member)
            if member in homes:
                adopt(member, value)
            return value

        vars(module)["__getattr__"] = attribute


def _translate_pickles(cls: Any) -> None:
    """Have a class and its subclasses write states that MXNet reads, and read those that MXNet wrote."""
    set_state: Any = getattr(cls, "__setstate__", lambda self, state: self.__dict__.update(state))

    def reduce(self: Any, protocol: int) -> Any:
        from mxparams._porting import pickles

        reduced = object.__reduce_ex__(self, protocol)
        if isinstance(reduced, str) or len(reduced) < 3 or not isinstance(reduced[2], dict):
            return reduced  # a subclass's own way
        return (*reduced[:2], pickles.for_both(self, reduced[2]), *reduced[3:])

    def restore(self: Any, state: Any) -> None:
        from mxparams._porting import pickles

        state, slots = state if isinstance(state, tuple) else (state, {})
        set_state(self, pickles.for_us(type(self), state or {}))
        for name, value in slots.items():
            object.__setattr__(self, name, value)

    cls.__reduce_ex__, cls.__setstate__ = reduce, restore
