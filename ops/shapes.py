"""Arithmetic on shapes whose sizes may not be known yet."""

from collections.abc import Iterable
from typing import Any, NoReturn, cast

from mxparams.ops.errors import InvalidValue
from mxparams.ops.options import Shape


class NotYetKnown(Exception):
    """Stops an inference rule that needs more than is known. It runs again when there is more."""


class _Unknown:
    """A size that is not known yet. Arithmetic passes it on, and a decision on it has to wait."""

    def _propagate(self, *other: Any) -> "_Unknown":
        return self

    def _wait(self, *other: Any) -> NoReturn:
        raise NotYetKnown

    __add__ = __sub__ = __mul__ = __floordiv__ = __mod__ = __neg__ = _propagate
    __radd__ = __rsub__ = __rmul__ = __rfloordiv__ = __rmod__ = __truediv__ = __rtruediv__ = _propagate
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __bool__ = __index__ = __float__ = _wait
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return "?"


UNKNOWN = cast(int, _Unknown())


def known(*sizes: int) -> bool:
    """Whether all these sizes are known."""
    for size in sizes:  # noqa: SIM110 - inference lives here, and `all` takes four times as long
        if size is UNKNOWN:
            return False
    return True


def unknown(ndim: int) -> Shape:
    """A shape of which only the number of axes is known."""
    return (UNKNOWN,) * ndim


class ShapeRules:
    """NumPy's: `()` is a scalar, 0 is a size, and -1 or None is unknown. A front end may bring others."""

    unknown_spelling = "-1 and None mean unknown"

    def with_scalars(self) -> "ShapeRules":
        """The nearest rules under which there are scalars and empty arrays."""
        return self

    def from_user(self, shape: Iterable[int] | None) -> Shape | None:
        """A shape as users write it, with its unknown sizes marked."""
        return None if shape is None else tuple(UNKNOWN if size == -1 else int(size) for size in shape)

    def to_user(self, shape: Shape | None) -> Shape | None:
        """The inverse of `from_user`."""
        return None if shape is None else tuple([-1 if size is UNKNOWN else size for size in shape])

    def stored(self, shape: Shape, op: Any = None, name: str = "") -> Shape:
        """The shape that an array gets for its true one; as the input or output `name` of `op`, if given."""
        return shape

    def check(self, op: Any, shapes: Any) -> None:
        """Raise if these rules refuse what the operator's own rule has accepted."""


def merge_shapes(first: Shape, second: Shape) -> Shape | None:
    """All that two descriptions of one shape say, or None if they conflict."""
    if len(first) != len(second):
        return None
    sizes = []
    for a, b in zip(first, second):
        if a is not UNKNOWN and b is not UNKNOWN and a != b:
            return None
        sizes.append(b if a is UNKNOWN else a)
    return tuple(sizes)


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
