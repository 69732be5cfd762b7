"""The windows of a convolution as columns, and back."""

import math
from functools import cached_property

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.primitives.windows import WindowAxis, Windows, per_axis, window_of
from mxparams.ops.registry import operator
from mxparams.ops.shapes import known


class Sliding(Operator):
    """Both directions, each of which is the gradient of the other."""

    kernel: Shape
    stride: Shape = ()
    dilate: Shape = ()
    pad: Shape = ()

    accepts = FLOATS
    widens_half = True
    higher_order = "linear"

    def check(self) -> None:
        window_of(self.kernel, self.stride, self.dilate, self.pad)

    @cached_property
    def window(self) -> tuple[WindowAxis, ...]:
        """How the kernel moves along each axis."""
        return window_of(self.kernel, self.stride, self.dilate, self.pad)

    def columns_shape(self, image: Shape) -> Shape:
        """The shape of the columns for images of this shape."""
        windows = math.prod(map(WindowAxis.count, self.window, image[2:]))
        return image[0], image[1] * math.prod(self.kernel), windows

    def to_columns(self, xp: Backend, images: Array) -> Array:
        """Every window of the images as a column."""
        windows = self._windows(images.shape)
        columns = windows.gather(xp, windows.padded(xp, images.reshape(windows.shape)))
        return columns.reshape(self.columns_shape(images.shape))

    def to_images(self, xp: Backend, columns: Array, shape: Shape) -> Array:
        """Images to which each column is added at its window."""
        windows = self._windows(shape)
        padded = xp.zeros(windows.padded_shape, columns.dtype)
        windows.scatter(xp, columns, padded)
        return padded[windows.interior].reshape(shape)

    def _windows(self, shape: Shape) -> Windows:
        return Windows((shape[0] * shape[1], *shape[2:]), self.window)


@operator("im2col")
class ImageToColumns(Sliding):
    """Lays each window of the images out as a column: (batch, channels * kernel, windows)."""

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = self.columns_shape(shapes.of_rank("data", len(self.kernel) + 2))

    def forward(self, xp: Backend, data: Array) -> Array:
        return self.to_columns(xp, data)

    def backward(self, xp: Backend, grad: Array, shapes: list[Shape]) -> Array:
        return self.to_images(xp, grad, shapes[0])


@operator("col2im")
class ColumnsToImage(Sliding):
    """Adds columns, as `im2col` makes them, back onto images of `output_size`."""

    output_size: Shape
    kernel: Shape
    stride: Shape = ()
    dilate: Shape = ()
    pad: Shape = ()

    def check(self) -> None:
        super().check()
        require(self.output_size, "output_size must have as many sizes as kernel, but it is empty")
        per_axis("output_size", self.output_size, len(self.kernel), 1)

    def infer_shape(self, shapes: Shapes) -> None:
        (batch, rows, _), taps = shapes.of_rank("data", 3), math.prod(self.kernel)
        require(not known(rows) or rows % taps == 0, f"data has {rows} rows, no multiple of kernel's {taps}")
        shapes.out = (batch, rows // taps, *self.output_size)
        shapes.data = self.columns_shape(shapes.out)

    def forward(self, xp: Backend, data: Array, *, out_shape: Shape) -> Array:
        return self.to_images(xp, data, out_shape)

    def backward(self, xp: Backend, grad: Array) -> Array:
        return self.to_columns(xp, grad)
