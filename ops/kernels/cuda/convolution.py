"""Convolution as im2col and a product. With the channels last, an image is a matrix of its pixels.

Depthwise layers need no product: their threads loop over the taps.
"""

import math
from collections.abc import Callable

import cupy

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.cuda.elementwise import Fused
from mxparams.ops.kernels.cuda.normalization import per_channel
from mxparams.ops.kernels.cuda.products import epilogue, gemm
from mxparams.ops.kernels.cuda.sums import fused_sums, identity
from mxparams.ops.kernels.cuda.windows import Loop, empty_image, launch
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import UNBOUNDED, Operands
from mxparams.ops.primitives.windows import WindowAxis

MAX_COLUMNS = 1 << 27  # elements of the matrix of windows; a larger batch goes in parts

_IM2COL = Loop("im2col", True, "raw T image", "out[cell] = inside ? image[x] : T(0.0f);")
_COL2IM = Loop(
    "col2im", False, "raw T columns", "if (inside) value += F(columns[cell]);", "out[x] = U(value);"
)
_WEIGHTED = "if (inside) value += F(source[{}]) * F(filters[c * taps + tap]);"
_DEPTHWISE = Loop(
    "depthwise", True, "raw T source, raw T filters", _WEIGHTED.format("x"), "out[w] = U(value);"
)
_DEPTHWISE_GRAD = Loop(
    "depthwise_grad", False, _DEPTHWISE.inputs, _WEIGHTED.format("w"), "out[x] = U(value);"
)

_product = Fused(lambda xp, x, y: [x * y])


class _Layer:
    """The sizes of a convolution, and its arrays as stacks with a matrix for each group."""

    def __init__(self, call: Operands, image: Shape, weight: Shape) -> None:
        self.window, self.groups = call.window, call.groups
        self.counts = tuple(map(WindowAxis.count, call.window, image[2:]))
        self.is_pointwise = all(axis == WindowAxis() for axis in call.window)  # the image is its own columns
        self.is_depthwise = weight[:2] == (call.groups, 1) and call.groups > 1
        self._pixels, self._width = math.prod(self.counts), image[1] * math.prod(weight[2:])
        step = max(MAX_COLUMNS // (self._pixels * self._width), 1)
        self.parts = [slice(start, start + step) for start in range(0, image[0], step)]

    def rows(self, image: Array) -> Array:
        """(groups, pixels, channels). It is a view if the channels are last."""
        return self._grouped(cupy.moveaxis(image, 1, -1).reshape(-1, image.shape[1]))

    def filters(self, w: Array) -> Array:
        """(groups, filters, channels * taps)."""
        return w.reshape(self.groups, len(w) // self.groups, -1)

    def empty_columns(self, x: Array) -> tuple[Array, Array]:
        """The matrix of windows, flat and as (groups, windows, channels * taps)."""
        matrix = cupy.empty((len(x) * self._pixels, self._width), x.dtype)
        return matrix.reshape(-1), self._grouped(matrix)

    def columns(self, x: Array) -> Array:
        """The windows of an image."""
        if self.is_pointwise:
            return self.rows(x)
        flat, columns = self.empty_columns(x)
        launch(_IM2COL, self.window, x.shape, self.counts, x, flat)
        return columns

    def _grouped(self, matrix: Array) -> Array:
        return matrix.reshape(len(matrix), self.groups, -1).swapaxes(0, 1)


def conv(call: Operands) -> Callable[..., Array]:
    """`y = columns @ w.T`."""
    layer, finished = _Layer(call, call.x.shape, call.w.shape), epilogue(call.bounds, call.eps)

    def run(x: Array, w: Array, *more: Array) -> Array:
        *channelwise, addend = (*more, *[None] * 6)[:6]
        y = empty_image((len(x), len(w), *layer.counts), x.dtype)
        if layer.is_depthwise:
            launch(_DEPTHWISE, layer.window, x.shape, layer.counts, x, w.reshape(-1), y)
        else:
            for part in layer.parts:
                gemm(layer.columns(x[part]), layer.filters(w).swapaxes(1, 2), layer.rows(y[part]))
        return finished(y, addend, *per_channel(1, y.ndim, *channelwise))

    return run


def conv_grad_input(call: Operands) -> Callable[..., Array]:
    """`dx = col2im(dy @ w)`."""
    layer, finished = _Layer(call, call.shape, call.w.shape), epilogue(UNBOUNDED)

    def run(dy: Array, w: Array, addend: Array = None) -> Array:
        dx = empty_image(call.shape, dy.dtype)
        if layer.is_depthwise:
            launch(_DEPTHWISE_GRAD, layer.window, dx.shape, layer.counts, dy, w.reshape(-1), dx)
        elif layer.is_pointwise:
            gemm(layer.rows(dy), layer.filters(w), layer.rows(dx))
        else:
            for part in layer.parts:
                flat, columns = layer.empty_columns(dx[part])
                gemm(layer.rows(dy[part]), layer.filters(w), columns)
                launch(_COL2IM, layer.window, dx[part].shape, layer.counts, flat, dx[part])
        return finished(dx, addend)

    return run


def conv_grad_weight(call: Operands) -> Callable[..., Array]:
    """`dw = dy.T @ columns`."""
    layer = _Layer(call, call.x.shape, call.shape)

    def run(dy: Array, x: Array, out: Array = None) -> Array:
        dw = out if out is not None and out.flags.c_contiguous else cupy.empty(call.shape, x.dtype)
        pairs = ((layer.columns(x[part]), layer.rows(dy[part])) for part in layer.parts)
        if layer.is_depthwise:  # a product with so few rows would leave the device idle
            first, *others = (fused_sums(_product, (1,), *pair)[0] for pair in pairs)
            identity(sum(others, first), out=layer.filters(dw))
        else:
            for number, (columns, rows) in enumerate(pairs):
                gemm(rows.swapaxes(1, 2), columns, layer.filters(dw), accumulate=number > 0)
        return dw

    return run
