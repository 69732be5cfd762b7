"""Pooling of (batch, channels, *sizes). The references go one axis at a time, and never make the padding.

kind: "max", "sum" or "avg". A window of padding alone has the lowest number as its maximum.
margins: for each axis, how far beyond the image a place still counts in an average's divisor.
"""

import itertools
import math
from typing import Any, Literal

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.masking import zero_unless
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import primitive
from mxparams.ops.primitives.windows import WindowAxis
from mxparams.ops.shapes import replaced

Kind = Literal["max", "sum", "avg"]
Window = tuple[WindowAxis, ...]


@primitive(lambda call: [((*call.x.shape[:2], *call.counts), call.x.dtype)], images=("x",))
def pool(xp: Backend, x: Array, *, kind: Kind, window: Window, counts: Shape, margins: Shape = ()) -> Array:
    """The maximum, sum or mean of each window. `counts` is the number of windows along each axis."""
    method, combine, neutral = (
        ("max", xp.maximum, xp.finfo(x.dtype).min) if kind == "max" else ("sum", xp.add, 0)
    )
    if is_global(window, x.shape, counts):
        y = getattr(x, method)(axis=tuple(range(2, x.ndim)), keepdims=True)
    else:
        y = x
        for axis, along, count in zip(itertools.count(2), window, counts):
            y = _reduce_axis(xp, y, axis, along, count, combine, neutral)
    return y / divisors(xp, window, x.shape, counts, margins, x.dtype) if kind == "avg" else y


@primitive(
    lambda call: [(call.shape, call.dy.dtype)],
    work=lambda call: math.prod(call.shape),
    images=("dy", "x", "y"),
)
def pool_grad(
    xp: Backend,
    dy: Array,
    x: Array = None,
    y: Array = None,
    *,
    kind: Kind,
    window: Window,
    shape: Shape,
    margins: Shape = (),
    all_ties: bool = False,
) -> Array:
    """`dx`, for an `x` of this shape. Only "max" reads `x` and `y`.

    The first of a window's largest values gets its gradient or, with `all_ties`, each of them.
    """
    counts = dy.shape[2:]
    if kind == "max":
        return _max_grad(xp, dy, x, y, window, all_ties)
    if kind == "avg":
        dy = dy / divisors(xp, window, shape, counts, margins, dy.dtype)
    if is_global(window, shape, counts):
        return xp.broadcast_to(dy, shape).copy()
    for axis, along in reversed(list(enumerate(window, 2))):
        total = xp.zeros_like(dy, shape=replaced(dy.shape, axis, shape[axis]))
        for windows, places in along.taps(shape[axis], dy.shape[axis]):
            target = total[_at(axis, places)]
            target += dy[_at(axis, windows)]
        dy = total
    return dy


def is_global(window: Window, shape: Shape, counts: Shape) -> bool:
    """Whether there is one window, which is the whole image."""
    return all((a.kernel, a.pad, count) == (size, 0, 1) for a, size, count in zip(window, shape[2:], counts))


def divisors(xp: Backend, window: Window, shape: Shape, counts: Shape, margins: Shape, dtype: Any) -> Any:
    """What the averages divide by: a number, or an array that broadcasts against them."""
    result: Any = 1
    for axis, along, count, margin in zip(itertools.count(2), window, counts, margins):
        end = shape[axis] + margin
        if margin >= along.pad and (count - 1) * along.stride - along.pad + along.kernel <= end:
            result = result * along.kernel
            continue
        starts = xp.arange(count, dtype=dtype) * along.stride - along.pad
        lengths = xp.minimum(starts + along.kernel, end) - xp.maximum(starts, -margin)
        result = result * xp.maximum(lengths, 1).reshape(replaced((1,) * len(shape), axis, -1))
    return result


def _reduce_axis(
    xp: Backend, x: Array, axis: int, along: WindowAxis, count: int, combine: Any, neutral: float
) -> Array:
    taps = [(windows, x[_at(axis, places)]) for windows, places in along.taps(x.shape[axis], count)]
    taps.sort(key=lambda tap: -tap[1].shape[axis])
    if len(taps) > 1 and taps[1][1].shape[axis] == count:  # two that reach every window can start
        y, taps = combine(taps[0][1], taps[1][1]), taps[2:]
    else:
        y = xp.full_like(x, neutral, shape=replaced(x.shape, axis, count))
    for windows, values in taps:
        target = y[_at(axis, windows)]
        combine(target, values, out=target)
    return y


def _max_grad(xp: Backend, dy: Array, x: Array, y: Array, window: Window, all_ties: bool) -> Array:
    if is_global(window, x.shape, y.shape[2:]):
        largest = (x == y).reshape(*x.shape[:2], math.prod(x.shape[2:]))
        if not all_ties:
            largest = largest.argmax(axis=2)[..., None] == xp.arange(largest.shape[2])
        return zero_unless(xp, largest.reshape(x.shape), dy)
    if 4 * math.prod(y.shape[2:]) < math.prod(axis.kernel for axis in window) and not all_ties:
        return _max_grad_by_window(xp, dy, x, y, window)
    dx, unclaimed = xp.zeros_like(x), xp.empty_like(y)
    unclaimed[...] = dy
    for tap in itertools.product(*map(WindowAxis.taps, window, x.shape[2:], y.shape[2:])):
        windows, places = ((..., *key) for key in zip(*tap))
        remaining, target = unclaimed[windows], dx[places]
        wins = x[places] == y[windows]
        target += zero_unless(xp, wins, remaining)
        if not all_ties:
            remaining[...] = zero_unless(xp, ~wins, remaining)
    return dx


def _max_grad_by_window(xp: Backend, dy: Array, x: Array, y: Array, window: Window) -> Array:
    """For a few large windows. The last goes first, which is the order in which the taps add them."""
    dx, planes = xp.zeros_like(x), (xp.arange(x.shape[0])[:, None], xp.arange(x.shape[1]))
    for place in itertools.product(*(range(count)[::-1] for count in y.shape[2:])):
        starts = [index * axis.stride - axis.pad for index, axis in zip(place, window)]
        part = (..., *(slice(max(at, 0), max(at + axis.kernel, 0)) for at, axis in zip(starts, window)))
        wins = x[part] == y[(..., *place, *[None] * len(place))]
        if wins.size:
            first = (
                *planes,
                *xp.unravel_index(wins.reshape(*x.shape[:2], -1).argmax(axis=2), wins.shape[2:]),
            )
            dx[part][first] += zero_unless(xp, wins[first], dy[(..., *place)])
    return dx


def _at(axis: int, part: slice) -> tuple[slice, ...]:
    return (*[slice(None)] * axis, part)
