"""The classes that optimizer states may hold, and MXNet's names for them."""

from collections.abc import Iterator
from typing import Any

from mxparams import ndarray as nd
from mxparams._formats import states
from mxparams._homes import defining_module
from mxparams.lr_scheduler import LRScheduler
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType, kind_of
from mxparams.optimizer.base import Optimizer

# Our module or package, and where MXNet has had its classes, the latest first. The first match counts.
_MXNET_MODULES = {
    "mxparams.ndarray.ndarray": ("mxnet.ndarray.ndarray", "mxnet.ndarray"),
    "mxparams.ndarray": ("mxnet.ndarray.sparse",),
    "mxparams.lr_scheduler": ("mxnet.lr_scheduler",),
    "mxparams.optimizer.gpu_rmsprop": (),
    "mxparams.optimizer.contrib": ("mxnet.optimizer.contrib",),
    "mxparams.optimizer": ("mxnet.optimizer.optimizer", "mxnet.optimizer"),
}


def dumps(value: Any) -> bytes:
    """Pickle states so that MXNet reads them."""
    return states.dumps(value, {cls: paths[0] for cls in _known() if (paths := _mxnet_paths(cls))})


def loads(data: bytes, optimizer: Any) -> Any:
    """Unpickle states. The optimizer in use and its scheduler may be of any class."""
    return loads_with_appendix(data, optimizer)[0]


def loads_with_appendix(data: bytes, optimizer: Any) -> tuple[Any, dict[str, Any]]:
    """What `loads` gives, and what was saved after the pickle, where MXNet does not look."""
    if not isinstance(data, bytes | bytearray | memoryview):
        raise InvalidType(f"states are the bytes that get_states gives, not {kind_of(data)}")
    getattr(nd, "sparse", None)  # its classes exist once it is imported
    scheduler = getattr(optimizer, "lr_scheduler", None)
    in_use = [type(part) for part in (optimizer, scheduler) if part is not None]
    classes = {
        path: cls
        for cls in (*_known(), *in_use)
        for path in (f"{defining_module(cls)}.{cls.__qualname__}", *_mxnet_paths(cls))
    }
    return states.loads_with_appendix(bytes(data), classes)


def _known() -> list[type]:
    families = (cls for base in (NDArray, Optimizer, LRScheduler) for cls in _family(base))
    return [*families, *Optimizer.opt_registry.values()]


def _family(cls: Any) -> Iterator[type]:
    yield cls
    for subclass in cls.__subclasses__():
        yield from _family(subclass)


def _mxnet_paths(cls: type) -> list[str]:
    home = defining_module(cls)
    modules = next((theirs for ours, theirs in _MXNET_MODULES.items() if home.startswith(ours)), ())
    return [f"{module}.{cls.__name__}" for module in modules]
