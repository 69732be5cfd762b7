"""Arithmetic on shapes whose sizes may not be known yet."""

from collections.abc import Iterable
from typing import Any, NoReturn, cast

from mxparams.ops.errors import InvalidValue
from mxparams.ops.options import Shape


class NotYetKnown(Exception):
    """Stops an inference rule that needs more than is known. It runs again when there is more."""


class _Unknown:
    """A size that is not known yet. Arithmetic passes it on, and a decision on it has to wait."""

    def _spread(self, *other: Any) -> "_Unknown":
        return self

    def _wait(self, *other: Any) -> NoReturn:
        raise NotYetKnown

    __add__ = __sub__ = __mul__ = __floordiv__ = __mod__ = __neg__ = _spread
    __radd__ = __rsub__ = __rmul__ = __rfloordiv__ = __rmod__ = __truediv__ = __rtruediv__ = _spread
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __bool__ = __index__ = __float__ = _wait
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return "?"


UNKNOWN = cast(int, _Unknown())


def known(*sizes: int) -> bool:
    """Whether all these sizes are known."""
    return all(size is not UNKNOWN for size in sizes)


def unknown(ndim: int) -> Shape:
    """A shape of which only the number of axes is known."""
    return (UNKNOWN,) * ndim


def from_user(shape: Iterable[int] | None, np_shape: bool) -> Shape | None:
    """Read a shape as users write it: 0 and () are unknown, unless NumPy's shape rules are on."""
    if shape is None:
        return None
    sizes = tuple(UNKNOWN if size == -1 or (size == 0 and not np_shape) else int(size) for size in shape)
    return sizes if sizes or np_shape else None


def to_user(shape: Shape | None, np_shape: bool) -> Shape | None:
    """The inverse of `from_user`."""
    if shape is None:
        return None if np_shape else ()
    return tuple(size if known(size) else -np_shape for size in shape)


def merged(first: Shape, second: Shape) -> Shape | None:
    """All that two descriptions of one shape say, or None if they conflict."""
    if len(first) != len(second) or any(known(a, b) and a != b for a, b in zip(first, second)):
        return None
    return tuple(a if known(a) else b for a, b in zip(first, second))


def broadcast(first: Shape, second: Shape) -> Shape:
    """The shape that two operands broadcast to."""
    ndim = max(len(first), len(second))
    sizes = []
    for a, b in zip((1,) * (ndim - len(first)) + first, (1,) * (ndim - len(second)) + second):
        if known(a, b) and a != b and 1 not in (a, b):
            raise InvalidValue(f"shapes {first} and {second} cannot be broadcast together")
        stretched = [size for size in (a, b) if known(size) and size != 1]
        sizes.append(stretched[0] if stretched else a * b)
    return tuple(sizes)


def axis_of(axis: int, ndim: int, name: str = "axis") -> int:
    """An axis counted from the front; `name` is the option to blame if there is no such axis."""
    if not -ndim <= axis < ndim:
        raise InvalidValue(f"{name} is {axis}, but with {ndim} axes it must be from {-ndim} to {ndim - 1}")
    return axis % ndim


def replaced(shape: Shape, axis: int, *sizes: int) -> Shape:
    """The shape with any number of sizes in place of one axis (which is not negative)."""
    return (*shape[:axis], *sizes, *shape[axis + 1 :])
