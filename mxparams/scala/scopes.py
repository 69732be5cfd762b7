"""Scala's scopes and process-wide settings. A block of Scala is a function here, or a `with` statement."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

from mxparams import name, profiler, util
from mxparams.scala.boundary import Peered

T = TypeVar("T")


class ResourceScope:
    """Disposes, at its end, of what was added to it. All else is freed with the last reference to it."""

    def __init__(self) -> None:
        self._resources: dict[int, Any] = {}

    @staticmethod
    def using(scope: "ResourceScope | None" = None) -> "ResourceScope":
        """A scope to call with a function, as in `using()(body)`, or to use in a `with` statement."""
        return scope or ResourceScope()

    def __call__(self, body: Callable[[], T]) -> T:
        with self:
            result = body()
            for kept in result if isinstance(result, list | tuple) else [result]:
                self.remove(kept)
            return result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def add(self, resource: Any) -> None:
        """Dispose of this at the end."""
        self._resources[id(resource)] = resource

    def contains(self, resource: Any) -> bool:
        """Whether it was added."""
        return id(resource) in self._resources

    def remove(self, resource: Any) -> None:
        """Let it outlive the scope."""
        self._resources.pop(id(resource), None)

    moveToOuterScope = remove

    def close(self) -> None:
        """End the scope."""
        while self._resources:
            self._resources.popitem()[1].dispose()


class _Scope(Peered):
    def withScope(self, body: Callable[[], T]) -> T:
        """Call a function within this scope."""
        with self.peer:
            return body()


class NameManager(_Scope):
    """Numbers the symbols that are given no name."""

    def __init__(self) -> None:
        self.peer = name.NameManager()

    @staticmethod
    def current() -> "NameManager":
        """The manager in force."""
        return NameManager.of(name.NameManager.current)

    def get(self, name: str | None, hint: str) -> str:
        """The name, or else the hint with its next number."""
        return self.peer.get(name, hint)


class NumpyScope(_Scope):
    """Whether shapes are read as in NumPy, where 0 is a size and `()` a scalar."""

    setNumpyShape, isNumpyShape = staticmethod(util.set_np_shape), staticmethod(util.is_np_shape)
    enableNumpyShape = staticmethod(lambda: NumpyScope(True))
    disableNumpyShape = staticmethod(lambda: NumpyScope(False))

    def __init__(self, isCompatible: bool) -> None:
        self.peer = util.np_shape(isCompatible)


class Profiler:
    """`mx.profiler` under Scala's names."""

    profilerSetState = staticmethod(profiler.set_state)
    dumpProfile = staticmethod(profiler.dump)

    @staticmethod
    def profilerSetConfig(kwargs: dict[str, Any]) -> None:
        """Set the options of `mx.profiler.set_config`. A flag may be text."""
        flags: dict[str, Any] = {"0": False, "false": False, "1": True, "true": True}
        profiler.set_config(**{key: flags.get(str(value).lower(), value) for key, value in kwargs.items()})
