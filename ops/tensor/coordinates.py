"""Operators whose indices are coordinates: the first axis of the index array runs over the axes."""

import math

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import NonNegative, Shape
from mxparams.ops.registry import operator
from mxparams.ops.tensor.indexing import positions, sum_rows_at


def _selected_shape(whole: Shape, indices: Shape) -> Shape:
    require(len(indices) >= 2, f"indices must have at least 2 axes, but has shape {indices}")
    fits = 1 <= indices[0] <= len(whole)
    require(fits, f"indices holds {indices[0]} coordinates for each place in the shape {whole}")
    return (*indices[1:], *whole[indices[0] :])


def _places(xp: Backend, indices: Array, shape: Shape) -> Array:
    """The rows of `_rows(array, indices)` that the coordinates name."""
    places = 0
    for coordinates, size in zip(indices, shape):
        places = places * size + positions(xp, coordinates.ravel(), size, "raise")
    return places


def _rows(array: Array, axes: int) -> Array:
    return array.reshape(math.prod(array.shape[:axes]), math.prod(array.shape[axes:]))


def _gather(xp: Backend, array: Array, indices: Array) -> Array:
    return _rows(array, len(indices)).take(_places(xp, indices, array.shape), axis=0)


def _scatter(xp: Backend, target: Array, indices: Array, values: Array) -> Array:
    """Write into the target, which is contiguous. On the host the last of repeated places wins."""
    _rows(target, len(indices))[_places(xp, indices, target.shape)] = _rows(values, indices.ndim - 1)
    return target


@operator("gather_nd")
class GatherNd(Operator):
    """`data[indices[0], indices[1], ...]`."""

    index_inputs = ("indices",)
    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = _selected_shape(shapes.data, shapes.indices)

    def forward(self, xp: Backend, data: Array, indices: Array) -> Array:
        return _gather(xp, data, indices)

    def backward(self, xp: Backend, grad: Array, indices: Array, shapes: list[Shape]) -> Array:
        count = math.prod(shapes[0][: len(indices)])
        return sum_rows_at(xp, _rows(grad, indices.ndim - 1), _places(xp, indices, shapes[0]), count)


@operator("scatter_nd")
class ScatterNd(Operator):
    """Zeros of a shape, with the data at `[indices[0], indices[1], ...]`. No place should come twice."""

    shape: tuple[NonNegative, ...]

    index_inputs = ("indices",)
    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = self.shape
        shapes.data = _selected_shape(self.shape, shapes.indices)

    def forward(self, xp: Backend, data: Array, indices: Array) -> Array:
        return _scatter(xp, xp.zeros(self.shape, data.dtype), indices, data)

    def backward(self, xp: Backend, grad: Array, indices: Array) -> Array:
        return _gather(xp, grad, indices)


@operator("_scatter_set_nd")
class ScatterSetNd(Operator):
    """lhs with rhs at `[indices[0], indices[1], ...]`."""

    shape: tuple[NonNegative, ...]

    index_inputs = ("indices",)
    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.lhs = shapes.out = self.shape
        shapes.rhs = _selected_shape(self.shape, shapes.indices)

    def forward(self, xp: Backend, lhs: Array, rhs: Array, indices: Array) -> Array:
        return _scatter(xp, lhs.copy(), indices, rhs)

    def backward(self, xp: Backend, grad: Array, indices: Array, shapes: list[Shape]) -> tuple[Array, Array]:
        return _scatter(xp, grad.copy(), indices, xp.zeros(shapes[1], grad.dtype)), _gather(xp, grad, indices)


class Raveling(Operator):
    """The base of the conversions between coordinates and flat indices. The first size plays no part."""

    shape: Shape | None = None

    def sizes(self) -> Shape:
        """The shape, checked."""
        require(self.shape, "shape is required")
        sizes = self.shape or ()
        require(min(sizes[1:], default=1) > 0, f"shape {sizes} must be positive after its first size")
        return sizes


@operator("_ravel_multi_index", "ravel_multi_index")
class RavelMultiIndex(Raveling):
    """The flat index of each column of coordinates, in an array of `shape`."""

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = shapes.of_rank("data", 2)[1:]
        shapes.data = (len(self.sizes()), *shapes.out)

    def forward(self, xp: Backend, data: Array) -> Array:
        flat = 0
        for coordinates, size in zip(data.astype(np.int64), self.sizes()):
            flat = flat * size + coordinates
        return flat


@operator("_unravel_index", "unravel_index")
class UnravelIndex(Raveling):
    """The coordinates of each flat index in an array of `shape`, along a new first axis."""

    def infer_shape(self, shapes: Shapes) -> None:
        if shapes.peek("data") is None:
            shapes.data = shapes.out[1:]
        shapes.out = (len(self.sizes()), *shapes.data)

    def forward(self, xp: Backend, data: Array) -> Array:
        rest, coordinates = data.astype(np.int64), []
        for size in self.sizes()[:0:-1]:
            rest, coordinate = xp.divmod(rest, size)
            coordinates.append(coordinate)
        return xp.stack([rest, *coordinates[::-1]])
