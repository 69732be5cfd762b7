"""Reading images at any coordinates. A grid is (batch, 2, height, width): x, then y, from -1 to 1."""

import itertools
from collections.abc import Iterator
from typing import Literal

from mxparams.ops.backend import scatter_add
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN


class Interpolation:
    """Bilinear reading of images at the points of a grid. All around an image there are zeros."""

    def __init__(self, xp: Backend, data: Array, grid: Array) -> None:
        self.xp = xp
        batch, channels, self.height, self.width = data.shape
        self._shape = (batch, self.height, self.width, channels)
        self._pixels = data.transpose(0, 2, 3, 1).reshape(batch * self.height * self.width, channels)
        self._x = (grid[:, 0] + 1) * (self.width - 1) / 2
        self._y = (grid[:, 1] + 1) * (self.height - 1) / 2

    def read(self) -> Array:
        """The values at the grid's points: (batch, channels, *the grid's size)."""
        total = self.xp.zeros((*self._x.shape, self._shape[3]), self._pixels.dtype)
        for index, weight, _, _ in self._corners():
            total += self._pixels.take(index, axis=0) * weight[..., None]
        return total.transpose(0, 3, 1, 2)

    def by_data(self, grad: Array) -> Array:
        """The gradient of the images."""
        xp, grad = self.xp, grad.transpose(0, 2, 3, 1)
        channels, total = xp.arange(self._shape[3]), 0
        for index, weight, _, _ in self._corners():
            places = (index[..., None] * len(channels) + channels).ravel()  # flat, which is much faster
            total = total + scatter_add(xp, (self._pixels.size,), places, (grad * weight[..., None]).ravel())
        return xp.reshape(total, self._shape).transpose(0, 3, 1, 2)

    def by_grid(self, grad: Array) -> Array:
        """The gradient of the grid."""
        by_x, by_y = self.xp.zeros_like(self._x), self.xp.zeros_like(self._y)
        for index, _, slope_x, slope_y in self._corners():
            by_weight = self.xp.einsum("nchw,nhwc->nhw", grad, self._pixels.take(index, axis=0))
            by_x += by_weight * slope_x
            by_y += by_weight * slope_y
        return self.xp.stack([by_x * ((self.width - 1) / 2), by_y * ((self.height - 1) / 2)], axis=1)

    def _corners(self) -> Iterator[tuple[Array, Array, Array, Array]]:
        """For the four pixels around each point: which it is, its weight, and that weight's two slopes."""
        first_rows = self.xp.arange(self._shape[0])[:, None, None] * self.height
        around = self._neighbours(self._y, self.height), self._neighbours(self._x, self.width)
        for (row, y_weight, y_slope), (column, x_weight, x_slope) in itertools.product(*around):
            index = (first_rows + row) * self.width + column
            yield index, y_weight * x_weight, y_weight * x_slope, y_slope * x_weight

    def _neighbours(self, position: Array, size: int) -> Iterator[tuple[Array, Array, Array]]:
        xp, below = self.xp, self.xp.floor(position)
        for pixel, weight, slope in (below, 1 - (position - below), -1), (below + 1, position - below, 1):
            inside = (pixel >= 0) & (pixel < size)
            yield (
                xp.where(inside, pixel, 0).astype(xp.int64),
                weight * inside,
                inside.astype(pixel.dtype) * slope,
            )


def affine_grid(xp: Backend, matrices: Array, size: Shape) -> Array:
    """The regular grid of this size, under each of the 2 x 3 matrices."""
    return (matrices.reshape(-1, 3) @ _points(xp, size, matrices)).reshape(len(matrices), 2, *size)


def affine_gradient(xp: Backend, grad: Array) -> Array:
    """The gradient of `affine_grid`'s matrices."""
    points = _points(xp, grad.shape[2:], grad)
    return grad.reshape(-1, points.shape[1]) @ points.T


def _points(xp: Backend, size: Shape, like: Array) -> Array:
    """Rows of x, y and 1. An axis with a single point has it in the middle."""
    down, across = (xp.linspace(-1, 1, count) * (count > 1) for count in size)
    x, y = xp.meshgrid(across, down)
    return xp.stack([x, y, xp.ones_like(x)]).reshape(3, -1).astype(like.dtype)


def _check_target(size: Shape) -> None:
    require(len(size) == 2 and min(size) > 0, f"target_shape must be a height and a width, but it is {size}")


@operator("BilinearSampler")
class BilinearSampler(Operator):
    """Reads each image at the points of its `grid`, interpolating between the four nearest pixels."""

    cudnn_off: bool | None = None

    hidden_outputs = 1
    accepts = FLOATS
    widens_half = True

    def infer_shape(self, shapes: Shapes) -> None:
        batch, channels, _, _ = shapes.of_rank("data", 4)
        shapes.grid = (batch, 2, UNKNOWN, UNKNOWN)
        shapes.out = (shapes.grid[0], channels, *shapes.grid[2:])

    def forward(self, xp: Backend, data: Array, grid: Array) -> Array:
        return Interpolation(xp, data, grid).read()

    def backward(
        self, xp: Backend, grad: Array, data: Array, grid: Array, wanted: list[bool]
    ) -> tuple[Array, ...]:
        reading = Interpolation(xp, data, grid)
        return reading.by_data(grad) if wanted[0] else None, reading.by_grid(grad) if wanted[1] else None


@operator("GridGenerator")
class GridGenerator(Operator):
    """Makes grids for `BilinearSampler`: from affine matrices (batch, 6), or from a flow in pixels."""

    transform_type: Literal["affine", "warp"]
    target_shape: Shape = (0, 0)

    hidden_outputs = 1
    accepts = FLOATS
    widens_half = True

    def check(self) -> None:
        if self.transform_type == "affine":
            _check_target(self.target_shape)

    def infer_shape(self, shapes: Shapes) -> None:
        if self.transform_type == "affine":
            shapes.data = (UNKNOWN, 6)
            shapes.out = (shapes.data[0], 2, *self.target_shape)
        else:
            shapes.data = (UNKNOWN, 2, UNKNOWN, UNKNOWN)
            shapes.same()

    def forward(self, xp: Backend, data: Array) -> Array:
        if self.transform_type == "affine":
            return affine_grid(xp, data, self.target_shape)
        return self._in_grid_units(xp, data) + _points(xp, data.shape[2:], data)[:2].reshape(data.shape[1:])

    def backward(self, xp: Backend, grad: Array) -> Array:
        return affine_gradient(xp, grad) if self.transform_type == "affine" else self._in_grid_units(xp, grad)

    def _in_grid_units(self, xp: Backend, flow: Array) -> Array:
        height, width = (max(size - 1, 1) for size in flow.shape[2:])
        return xp.stack([flow[:, 0] * (2 / width), flow[:, 1] * (2 / height)], axis=1)


@operator("SpatialTransformer")
class SpatialTransformer(Operator):
    """Resamples each image to `target_shape` under its affine matrix in `loc`, which is (batch, 6)."""

    target_shape: Shape = (0, 0)
    transform_type: Literal["affine"]
    sampler_type: Literal["bilinear"]
    cudnn_off: bool | None = None

    hidden_outputs = 2
    accepts = FLOATS
    widens_half = True

    def check(self) -> None:
        _check_target(self.target_shape)

    def infer_shape(self, shapes: Shapes) -> None:
        batch, channels, _, _ = shapes.of_rank("data", 4)
        shapes.loc = (batch, 6)
        shapes.out = (shapes.loc[0], channels, *self.target_shape)

    def forward(self, xp: Backend, data: Array, loc: Array) -> Array:
        return Interpolation(xp, data, affine_grid(xp, loc, self.target_shape)).read()

    def backward(
        self, xp: Backend, grad: Array, data: Array, loc: Array, wanted: list[bool]
    ) -> tuple[Array, ...]:
        reading = Interpolation(xp, data, affine_grid(xp, loc, self.target_shape))
        return (
            reading.by_data(grad) if wanted[0] else None,
            affine_gradient(xp, reading.by_grid(grad)) if wanted[1] else None,
        )
