"""The gradient of two-dimensional max pooling, in one pass."""

import math

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.jit import compiled, in_threads, inlined
from mxparams.ops.nn.windows import Slide


def spread_to_maxima(grad: Array, data: Array, out: Array, axes: dict[int, Slide]) -> Array:
    """Each window's gradient at the first of its largest values. The result lies in memory as `data` does."""
    (rows, down), (columns, across) = axes.items()
    others = sorted({*range(data.ndim)} - axes.keys(), key=lambda axis: -data.strides[axis])
    outer = [axis for axis in others if data.strides[axis] > data.strides[rows]]
    order = [*outer, rows, columns, *others[len(outer) :]]

    def planes(array: Array) -> Array:
        sizes = math.prod(array.shape[axis] for axis in outer), array.shape[rows], array.shape[columns]
        return np.require(array.transpose(order), requirements=["C", "W"]).reshape(*sizes, -1)

    arrays = planes(grad), planes(data), planes(out)
    total = np.empty_like(arrays[1])
    slides = [(slide.kernel, slide.stride, slide.pad) for slide in (down, across)]
    in_threads(
        lambda part: _spread(*(array[part] for array in arrays), total[part], *slides),
        len(total),
        total.nbytes,
    )
    return total.reshape([data.shape[axis] for axis in order]).transpose(np.argsort(order))


@compiled
def _spread(grad: Array, data: Array, out: Array, total: Array, down: tuple, across: tuple) -> None:
    """The arrays are (planes, height, width, depth), and a slide is (kernel, stride, pad)."""
    kernel, stride, pad = down
    for plane in range(len(data)):
        total[plane].fill(0)
        # Upwards, so that a value which wins several windows sums them in the plain form's order.
        for y in range(out.shape[1] - 1, -1, -1):
            unclaimed = grad[plane, y].copy()
            for row in range(max(y * stride - pad, 0), min(y * stride - pad + kernel, data.shape[1])):
                _spread_along(unclaimed, out[plane, y], data[plane, row], total[plane, row], across)


@inlined
def _spread_along(unclaimed: Array, largest: Array, values: Array, target: Array, across: tuple) -> None:
    """One row of windows over one row of the image. What a place claims leaves `unclaimed`."""
    (kernel, stride, pad), (width, depth) = across, values.shape
    arrays = unclaimed.reshape(-1), largest.reshape(-1), values.reshape(-1), target.reshape(-1)
    for offset in range(-pad, kernel - pad):
        first, end = max(-(offset // stride), 0), min((width - 1 - offset) // stride + 1, len(largest))
        if depth == 1 and stride == 2:  # as a constant, the usual stride gives vector instructions
            _claim(arrays, first, 2 * first + offset, 2, end - first)
        elif depth == 1:
            _claim(arrays, first, stride * first + offset, stride, end - first)
        else:
            for x in range(first, end):
                _claim(arrays, x * depth, (x * stride + offset) * depth, 1, depth)


@inlined
def _claim(arrays: tuple, window: int, place: int, step: int, count: int) -> None:
    unclaimed, largest, values, target = arrays
    for index in range(count):
        own, at = np.uintp(window + index), np.uintp(place + index * step)
        wins, grad = values[at] == largest[own], unclaimed[own]
        target[at] += grad if wins else np.float32(0)
        unclaimed[own] = np.float32(0) if wins else grad
