"""Reading images at any coordinates. A grid is (batch, 2, height, width): x, then y, from -1 to 1."""

from typing import Literal

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN
from mxparams.ops.vision.bilinear import Points, with_zeros
from mxparams.ops.vision.pixels import check_size, to_images, to_pixels


class Interpolation:
    """Bilinear reading of images at the points of a grid. All around an image there are zeros."""

    def __init__(self, xp: Backend, data: Array, grid: Array) -> None:
        self.xp, self._shape, self._grid_shape = xp, data.shape, grid.shape
        self._pixels, sides = to_pixels(xp, data), []
        for coordinate, size in zip((grid[:, 1], grid[:, 0]), data.shape[2:]):
            position = (coordinate + 1) * (size - 1) / 2
            sides.append(with_zeros(xp, position, size, (position >= -1) & (position < size)))
        self._points = Points(xp, xp.arange(len(data))[:, None, None], sides[0], sides[1])

    def read(self) -> Array:
        """The values at the grid's points: (batch, channels, *the grid's size)."""
        return to_images(self._points.values().read(self._pixels), self._shape[:2] + self._grid_shape[2:])

    def grad_data(self, grad: Array) -> Array:
        """The gradient of the images."""
        total = self.xp.zeros_like(self._pixels)
        self._points.values().grad_input(to_pixels(self.xp, grad), total)
        return to_images(total, self._shape)

    def grad_grid(self, grad: Array) -> Array:
        """The gradient of the grid."""
        batch, _, *counts = self._grid_shape
        grad_pixel = self._points.gradient(self._pixels, to_pixels(self.xp, grad))
        grad_y, grad_x = (
            part.reshape(batch, *counts) * ((size - 1) / 2) for part, size in zip(grad_pixel, self._shape[2:])
        )
        return self.xp.stack([grad_x, grad_y], axis=1)


def affine_grid(xp: Backend, matrices: Array, size: Shape) -> Array:
    """The regular grid of this size, under each of the 2 x 3 matrices."""
    return (matrices.reshape(-1, 3) @ grid_points(xp, size, matrices)).reshape(len(matrices), 2, *size)


def affine_gradient(xp: Backend, grad: Array) -> Array:
    """The gradient of `affine_grid`'s matrices."""
    points = grid_points(xp, grad.shape[2:], grad)
    return grad.reshape(-1, points.shape[1]) @ points.T


def grid_points(xp: Backend, size: Shape, like: Array) -> Array:
    """Rows of x, y and 1. An axis with a single point has it in the middle."""
    down, across = (xp.linspace(-1, 1, count) * (count > 1) for count in size)
    points = xp.ones((3, *size), like.dtype)
    points[0], points[1] = across, down[:, None]
    return points.reshape(3, -1)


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
        return reading.grad_data(grad) if wanted[0] else None, reading.grad_grid(grad) if wanted[1] else None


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
            check_size("target_shape", self.target_shape)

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
        identity = grid_points(xp, data.shape[2:], data)[:2].reshape(data.shape[1:])
        return self._in_grid_units(xp, data) + identity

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
        check_size("target_shape", self.target_shape)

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
            reading.grad_data(grad) if wanted[0] else None,
            affine_gradient(xp, reading.grad_grid(grad)) if wanted[1] else None,
        )
