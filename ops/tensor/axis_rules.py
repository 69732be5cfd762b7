"""The checks and arithmetic on axes that several families share."""

import math

from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.shapes import axis_of


def at_least_2d(shapes: Shapes, name: str) -> Shape:
    """The shape of an input that must have two or more axes."""
    shape: Shape = getattr(shapes, name)
    require(len(shape) >= 2, f"{name} must have at least 2 axes, but has shape {shape}")
    return shape


def distinct_axes(axes: Shape, ndim: int) -> set[int]:
    """The items of the option `axis`, counted from the front."""
    found = {axis_of(axis, ndim) for axis in axes}
    require(len(found) == len(axes), f"axis {axes} names an axis twice")
    return found


def flat_if_none(shape: Shape, axis: int | None) -> tuple[Shape, int]:
    """A shape and one of its axes, counted from the front. With no axis, those of the flattened array."""
    return ((math.prod(shape),), 0) if axis is None else (shape, axis_of(axis, len(shape)))


def around(shape: Shape, axis: int) -> tuple[int, int, int]:
    """The shape as three sizes: of all axes before this one, of itself, and of all after it."""
    axis %= len(shape)
    return math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :])


def along(axis: int, key: slice | int) -> tuple[slice | int, ...]:
    """The key that applies to one axis, which is not negative, and leaves the others whole."""
    return (*[slice(None)] * axis, key)


def normalize_bounds(begin: int, end: int | None, size: int) -> slice:
    """Bounds that may count from the end, counted from the front. Unlike Python's, they are not clipped."""
    end = size if end is None else end
    return slice(begin + size if begin < 0 else begin, end + size if end < 0 else end)
