"""`Wrapper`, the base of Java's and Scala's arrays, and how one gets into code written for `mx.nd` arrays.

The executor reads a wrapper as it reads any `Value`, so operators need no conversion. Code that uses an
array's Python members (`shape` is a method in Java) has its arguments unwrapped where users call it.
"""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from mxparams.executor.values import Value
from mxparams.ops.errors import MXNetError

if TYPE_CHECKING:
    from mxparams.ndarray import NDArray

F = TypeVar("F", bound=Callable[..., Any])


def _forwarded(name: str) -> Any:
    return property(lambda self: getattr(self.nd, name), lambda self, value: setattr(self.nd, name, value))


class Wrapper(Value):
    """Holds an `mx.nd` array, and shares its memory and its place on the autograd tape."""

    __slots__ = ("_nd",)
    _nd: "NDArray | None"
    _in_use: ClassVar[bool] = False  # until there is a subclass, no argument needs a look

    _data, _spec, _origin = _forwarded("_data"), _forwarded("_spec"), _forwarded("_origin")
    _dense, _store, _clear = _forwarded("_dense"), _forwarded("_store"), _forwarded("_clear")

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        Wrapper._in_use = True

    @property
    def nd(self) -> "NDArray":
        """The `mx.nd` array on the same memory."""
        if self._nd is None:
            raise MXNetError("this NDArray cannot be used any more: dispose() was called on it")
        return self._nd

    def __getstate__(self) -> Any:
        return getattr(self, "__dict__", None), {"_nd": self._nd}  # the other slots are the array's

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.nd.__array__(dtype, copy)

    def __dlpack__(self, **options: Any) -> Any:
        return self.nd.__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.nd.__dlpack_device__()


_HOLDERS = (Wrapper, list, tuple, dict)


def unwrap(value: Any) -> Any:
    """A wrapper's array, or nested lists, tuples and dicts with those. With no wrapper in it, `value`."""
    if not (Wrapper._in_use and isinstance(value, _HOLDERS)):
        return value
    if isinstance(value, Wrapper):
        return value.nd
    items = value.values() if isinstance(value, dict) else value
    for item in items:
        if isinstance(item, _HOLDERS) and unwrap(item) is not item:
            break
    else:
        return value
    arrays = map(unwrap, items)
    if isinstance(value, dict):
        return dict(zip(value, arrays))
    return list(arrays) if isinstance(value, list) else getattr(value, "_make", tuple)(arrays)


def unwrapping(function: F) -> F:
    """Have a function get `mx.nd` arrays where its caller gave wrappers."""

    @functools.wraps(function)
    def entry(*args: Any, **kwargs: Any) -> Any:
        if Wrapper._in_use:
            args, kwargs = unwrap(args), kwargs and unwrap(kwargs)
        return function(*args, **kwargs)

    return cast(F, entry)


class Unwrapping:
    """`class Base(Unwrapping, methods="a b")` applies `unwrapping` to those methods throughout its package.

    A subclass from elsewhere, such as a metric in Scala's style, gets the arrays that its caller gave.
    """

    _entry_points: ClassVar[tuple[str, list[str]]]

    def __init_subclass__(cls, methods: str = "", **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        package = cls.__module__.rpartition(".")[0]
        if methods:
            cls._entry_points = package, methods.split()
        home, names = cls._entry_points
        if package == home:
            for name in vars(cls).keys() & names:
                setattr(cls, name, unwrapping(vars(cls)[name]))
