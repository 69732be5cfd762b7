"""Convolution and its two gradients, as products of the weights with a matrix of windows (im2col).

Images are (batch, channels, *sizes), and weights (filters, channels / groups, *kernel). The references
slide along the batch as along any other axis, so that one product serves many samples.
"""

import math
from collections.abc import Iterator

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import UNBOUNDED, Operands, Results, primitive
from mxparams.ops.primitives.elementwise import along, finish
from mxparams.ops.primitives.normalization import bn_apply
from mxparams.ops.primitives.windows import Block, WindowAxis, Windows, windows_of

Window = tuple[WindowAxis, ...]


def output_shape(call: Operands) -> Shape:
    """The shape of `conv`'s result."""
    return (call.x.shape[0], call.w.shape[0], *map(WindowAxis.count, call.window, call.x.shape[2:]))


def _of_given_shape(call: Operands) -> Results:
    return [(call.shape, call.dy.dtype)]


@primitive(
    lambda call: [(output_shape(call), call.x.dtype)],
    work=lambda call: math.prod(output_shape(call)) * math.prod(call.w.shape[1:]),
    images=("x", "addend"),
)
def conv(
    xp: Backend,
    x: Array,
    w: Array,
    bias: Array = None,
    mean: Array = None,
    var: Array = None,
    gamma: Array = None,
    beta: Array = None,
    addend: Array = None,
    *,
    window: Window,
    groups: int,
    eps: float = 0,
    bounds: tuple[float, float] = UNBOUNDED,
) -> Array:
    """`x * w + bias`, and then the steps of `bn_apply`: its normalization only if there is a `mean`."""
    windows = _windows(x.shape, window)
    padded, filters = windows.padded(xp, x.swapaxes(0, 1)), _grouped(w, groups)
    y = xp.empty((*filters.shape[:2], math.prod(windows.counts)), x.dtype)
    for block, run in _blocks(xp, windows):
        xp.matmul(filters, _grouped(windows.gather(xp, padded, block), groups), out=y[..., run])
    y = y.reshape(len(w), *windows.counts).swapaxes(0, 1)
    if bias is not None:
        y += along(bias, 1, y.ndim)
    if mean is not None:
        y = bn_apply.reference(xp, y, mean, var, gamma, beta, None, y, axis=1, eps=eps)
    return finish(y, addend, bounds)


@primitive(
    _of_given_shape, work=lambda call: call.dy.size * math.prod(call.w.shape[1:]), images=("dy", "addend")
)
def conv_grad_input(
    xp: Backend, dy: Array, w: Array, addend: Array = None, *, window: Window, groups: int, shape: Shape
) -> Array:
    """`dx + addend`, for an `x` of this shape. It is a transposed convolution."""
    windows = _windows(shape, window)
    dy, transposed = _grouped(dy.swapaxes(0, 1), groups), _grouped(w, groups).swapaxes(1, 2)
    padded = xp.zeros(windows.padded_shape, dy.dtype)
    product = xp.multiply if len(w) == groups else xp.matmul  # NumPy's `matmul` is slow at a depth of 1
    for block, run in _blocks(xp, windows):
        windows.scatter(xp, product(transposed, dy[..., run]), padded, block)
    return finish(padded[windows.interior].swapaxes(0, 1), addend, UNBOUNDED)


@primitive(_of_given_shape, work=lambda call: call.dy.size * math.prod(call.shape[1:]), images=("dy", "x"))
def conv_grad_weight(
    xp: Backend, dy: Array, x: Array, out: Array = None, *, window: Window, groups: int, shape: Shape
) -> Array:
    """`dw`, for a `w` of this shape."""
    windows = _windows(x.shape, window)
    padded, dy = windows.padded(xp, x.swapaxes(0, 1)), _grouped(dy.swapaxes(0, 1), groups)
    dw = None
    for block, run in _blocks(xp, windows):
        columns = _grouped(windows.gather(xp, padded, block), groups).swapaxes(1, 2)
        if dw is None:
            dw = xp.matmul(dy[..., run], columns, out=None if out is None else _grouped(out, groups))
        else:
            dw += dy[..., run] @ columns
    if dw is None:  # an empty batch
        return xp.zeros(shape, x.dtype)
    return dw.reshape(shape) if out is None else out


def _windows(shape: Shape, window: Window) -> Windows:
    return windows_of((shape[1], shape[0], *shape[2:]), (WindowAxis(), *window))


def _blocks(xp: Backend, windows: Windows) -> Iterator[tuple[Block, slice]]:
    """The pieces to work in, which bound the size of the matrix of windows."""
    elements = 2**20 if xp is np else 2**26
    rows = max(windows.shape[0] * math.prod(windows.kernel), 1)
    return windows.blocks(max(elements // rows, 1024))  # a narrower product would be slow


def _grouped(array: Array, groups: int) -> Array:
    """The array as (groups, its first axis within a group, all else)."""
    return array.reshape(groups, len(array) // groups, math.prod(array.shape[1:]))
