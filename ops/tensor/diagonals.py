"""Operators that move a diagonal or a triangle between a matrix and a vector."""

import math

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of

Places = tuple[Array, Array]  # rows and columns


def _diagonal(xp: Backend, length: int, offset: int) -> Places:
    steps = xp.arange(length)
    return steps + max(-offset, 0), steps + max(offset, 0)


def _scatter_to_matrix(xp: Backend, values: Array, places: Places, rows: int, columns: int) -> Array:
    matrices = xp.zeros((*values.shape[:-1], rows, columns), values.dtype)
    matrices[(..., *places)] = values
    return matrices


@operator("diag")
class Diag(Operator):
    """The k-th diagonal of the matrices in `axis1` and `axis2`. A vector becomes a matrix instead."""

    k: int = 0
    axis1: int = 0
    axis2: int = 1

    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        data = shapes.data
        if len(data) == 1:
            shapes.out = (data[0] + abs(self.k),) * 2
            return
        first, second = axis_of(self.axis1, len(data), "axis1"), axis_of(self.axis2, len(data), "axis2")
        require(first != second, "axis1 and axis2 must differ")
        length = min(data[first] + min(self.k, 0), data[second] - max(self.k, 0))
        require(length >= 0, f"k is {self.k}, which is outside data of shape {data}")
        shapes.out = (*(size for axis, size in enumerate(data) if axis not in (first, second)), length)

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.diag(data, self.k) if data.ndim == 1 else data.diagonal(self.k, self.axis1, self.axis2)

    def backward(self, xp: Backend, grad: Array, shapes: list[Shape]) -> Array:
        if len(shapes[0]) == 1:
            return grad.diagonal(self.k)
        places = _diagonal(xp, grad.shape[-1], self.k)
        matrices = _scatter_to_matrix(xp, grad, places, shapes[0][self.axis1], shapes[0][self.axis2])
        return xp.moveaxis(matrices, (-2, -1), (self.axis1, self.axis2))


class Diagonal(Operator):
    """A part of square matrices: the diagonal `offset` places above the main one."""

    offset: int = 0

    higher_order = "linear"

    def count(self, side: int) -> int:
        """The number of elements in the part, which spans `side` rows."""
        return side

    def side(self, count: int) -> int:
        """The inverse of `count`."""
        return count

    def places(self, xp: Backend, size: int) -> Places:
        """Where its elements are in a matrix of this size."""
        return _diagonal(xp, size - abs(self.offset), self.offset)


class Triangle(Diagonal):
    """The triangle beyond that diagonal. For the main one, `lower` says on which side."""

    lower: bool = True

    def count(self, side: int) -> int:
        return side * (side + 1) // 2

    def side(self, count: int) -> int:
        side = math.isqrt(2 * count)
        require(self.count(side) == count, f"the last axis of A has {count} elements, which fill no triangle")
        return side

    def places(self, xp: Backend, size: int) -> Places:
        rows, columns = map(xp.asarray, np.tril_indices(size, -abs(self.offset)))
        below = self.offset < 0 or (self.offset == 0 and self.lower)
        return (rows, columns) if below else (columns, rows)


class Extracting(Diagonal):
    """Reads the part."""

    def infer_shape(self, shapes: Shapes) -> None:
        shape = shapes.A
        require(len(shape) >= 2 and shape[-1] == shape[-2], f"A must hold square matrices, but is {shape}")
        require(abs(self.offset) < shape[-1], f"offset {self.offset} is outside A of shape {shape}")
        shapes.out = (*shape[:-2], self.count(shape[-1] - abs(self.offset)))

    def forward(self, xp: Backend, A: Array) -> Array:
        return A[(..., *self.places(xp, A.shape[-1]))]

    def backward(self, xp: Backend, grad: Array, shapes: list[Shape]) -> Array:
        size = shapes[0][-1]
        return _scatter_to_matrix(xp, grad, self.places(xp, size), size, size)


class Making(Diagonal):
    """Writes the part into zeros."""

    def infer_shape(self, shapes: Shapes) -> None:
        require(shapes.A, "A must have at least one axis")
        size = self.side(shapes.A[-1]) + abs(self.offset)
        shapes.out = (*shapes.A[:-1], size, size)

    def forward(self, xp: Backend, A: Array, *, out_shape: Shape) -> Array:
        return _scatter_to_matrix(xp, A, self.places(xp, out_shape[-1]), *out_shape[-2:])

    def backward(self, xp: Backend, grad: Array) -> Array:
        return grad[(..., *self.places(xp, grad.shape[-1]))]


@operator("_linalg_extractdiag", "linalg_extractdiag")
class ExtractDiag(Extracting):
    """A diagonal of each square matrix."""


@operator("_linalg_makediag", "linalg_makediag")
class MakeDiag(Making):
    """Square matrices with the last axis on a diagonal."""


@operator("_linalg_extracttrian", "linalg_extracttrian")
class ExtractTrian(Extracting, Triangle):
    """A triangle of each square matrix: the lower one, row by row, or the upper one, column by column.

    The sign of `offset` picks the side, and if that is 0, `lower` does.
    """


@operator("_linalg_maketrian", "linalg_maketrian")
class MakeTrian(Making, Triangle):
    """Square matrices with the last axis as a triangle; the inverse of `extracttrian`."""
