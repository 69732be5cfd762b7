"""The two conversions between Scala's objects and those of the Python interface."""

from collections.abc import Mapping
from functools import singledispatch
from typing import Any, Self

from mxparams import io
from mxparams._frontend.wrapper import Wrapper
from mxparams.javaapi.basics import DataDesc, Layout, Shape

Descs = Any  # a list of DataDescs, or a dict of names to shapes


class Peered:
    """A Scala object that forwards to one of the Python interface, its `peer`."""

    peer: Any
    _disposed = False

    @classmethod
    def of(cls, peer: Any) -> Self:
        """Scala's view of a Python object."""
        view = cls.__new__(cls)
        view.peer = peer
        return view

    def dispose(self) -> None:
        """Mark the object as finished with. Its memory goes with the last reference to it."""
        self._disposed = True

    def isDisposed(self) -> bool:
        """Whether `dispose` was called."""
        return self._disposed

    close = dispose


def to_python(value: Any) -> Any:
    """The value with Scala's objects replaced by their peers, through lists, tuples and dicts."""
    if isinstance(value, Wrapper):
        return value.nd
    if type(value) in (list, tuple):
        return type(value)(map(to_python, value))
    if type(value) is dict:
        return {key: to_python(item) for key, item in value.items()}
    if isinstance(value, DataDesc):
        layout = None if value.layout == Layout.UNDEFINED else str(value.layout)
        return io.DataDesc(value.name, tuple(value.shape), value.dtype.value, layout)
    return getattr(value, "peer", value)


@singledispatch
def to_scala(value: Any) -> Any:
    """The way back. Each of Scala's classes registers the Python class that it stands for."""
    if type(value) in (list, tuple):
        return type(value)(map(to_scala, value))
    if isinstance(value, dict):
        return {key: to_scala(item) for key, item in value.items()}
    return value


def scala_descs(descs: Descs) -> Any:
    """Scala's DataDescs from any descriptions of inputs. None stays None."""
    if descs is None:
        return None
    return [_scala_desc(desc) for desc in (descs.items() if isinstance(descs, Mapping) else descs)]


def python_descs(descs: Descs) -> Any:
    """The same for the Python interface, where an empty list is None."""
    return to_python(scala_descs(descs)) if descs else None


def shapes_by_name(descs: Descs) -> Any:
    """A dict of names to shapes. None stays None."""
    return None if descs is None else {desc.name: desc.shape for desc in scala_descs(descs)}


def _scala_desc(desc: Any) -> DataDesc:
    if isinstance(desc, DataDesc):
        return desc
    layout = getattr(desc, "layout", None) or ""  # Python says NCHW of any shape
    fitting = layout if layout and len(layout) == len(desc[1]) else Layout.UNDEFINED
    return DataDesc(desc[0], Shape(desc[1]), getattr(desc, "dtype", "float32"), fitting)
