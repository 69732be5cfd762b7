"""Operators whose indices are coordinates: the first axis of the index array runs over the axes."""

import math

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import INT64
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import NonNegative, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, axis_of, replaced
from mxparams.ops.tensor.axis_rules import at_least_2d
from mxparams.ops.tensor.indexing import GivesIndices, positions, sum_rows_at


def _selected_shape(whole: Shape, shapes: Shapes) -> Shape:
    """The shape of what the input `indices` selects from an array of the shape `whole`."""
    indices = at_least_2d(shapes, "indices")
    fits = 1 <= indices[0] <= len(whole)
    require(fits, f"indices holds {indices[0]} coordinates for each place in the shape {whole}")
    return (*indices[1:], *whole[indices[0] :])


def _places(xp: Backend, indices: Array, shape: Shape) -> Array:
    """The rows of `_rows(array, len(indices))` that the coordinates name."""
    places = 0
    for coordinates, size in zip(indices, shape):
        places = places * size + positions(xp, coordinates.ravel(), size, "raise")
    return places


def _rows(array: Array, axes: int) -> Array:
    """The array as a matrix whose rows run over its first `axes` axes."""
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
        shapes.out = _selected_shape(shapes.data, shapes)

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
        shapes.data = _selected_shape(self.shape, shapes)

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
        shapes.rhs = _selected_shape(self.shape, shapes)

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
class RavelMultiIndex(Raveling, GivesIndices):
    """The flat index of each column of coordinates, in an array of `shape`."""

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = shapes.of_rank("data", 2)[1:]
        shapes.data = (len(self.sizes()), *shapes.out)

    def count_places(self, shape: Shape) -> int:
        return math.prod(max(size, 1) for size in self.sizes())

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


@operator("_contrib_index_array")
class IndexArray(Operator):
    """The coordinates of each element along a new last axis, as int64: those of `axes`, or all."""

    axes: Shape | None = None

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (*shapes.data, len(self._select_axes(len(shapes.data))))

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = INT64

    def forward(self, xp: Backend, data: Array, *, out_shape: Shape) -> Array:
        result = xp.empty(out_shape, INT64)
        for index, axis in enumerate(self._select_axes(data.ndim)):
            result[..., index] = xp.arange(data.shape[axis]).reshape(-1, *[1] * (data.ndim - 1 - axis))
        return result

    def _select_axes(self, ndim: int) -> list[int]:
        axes = range(ndim) if self.axes is None else self.axes
        return [axis_of(axis, ndim, "an item of axes") for axis in axes]


@operator("_contrib_index_copy")
class IndexCopy(Operator):
    """The old tensor, with the rows of the new one in place of those that `index_vector` names."""

    index_inputs = ("index_vector",)
    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("old_tensor", "out")
        shapes.new_tensor = (*shapes.of_rank("index_vector", 1), *shapes.old_tensor[1:])

    def forward(self, xp: Backend, old_tensor: Array, index_vector: Array, new_tensor: Array) -> Array:
        return _scatter(xp, old_tensor.copy(), index_vector[None], new_tensor)

    def backward(self, xp: Backend, grad: Array, index_vector: Array) -> tuple[Array, ...]:
        of_new = _gather(xp, grad, index_vector[None])
        return _scatter(xp, grad.copy(), index_vector[None], xp.zeros_like(of_new)), None, of_new


@operator("_contrib_boolean_mask")
class BooleanMask(Operator):
    """The slices along an axis for which `index` is not 0. The result's shape depends on those values."""

    axis: int = 0

    index_inputs = ("index",)
    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        axis = axis_of(self.axis, len(shapes.data))
        shapes.index = (shapes.data[axis],)
        shapes.out = replaced(shapes.data, axis, UNKNOWN)

    def forward(self, xp: Backend, data: Array, index: Array) -> Array:
        return data.take(xp.flatnonzero(index), axis=self.axis)

    def backward(self, xp: Backend, grad: Array, index: Array, shapes: list[Shape]) -> Array:
        gradient = xp.zeros(shapes[0], grad.dtype)
        gradient.swapaxes(0, self.axis)[xp.flatnonzero(index)] = grad.swapaxes(0, self.axis)
        return gradient
