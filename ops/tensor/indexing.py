"""Operators that read or mark the positions which another array holds."""

import copy
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal, Self

import numpy as np

from mxparams.ops.backend import scatter_add, scipy
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOAT32, FLOAT64, INT32, INT64
from mxparams.ops.errors import MXNetError, OutOfRange, require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import NonNegative, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, axis_of, known, replaced
from mxparams.ops.tensor.axis_rules import around, at_least_2d
from mxparams.ops.thresholds import floor
from mxparams.ops.value_checks import require_all

_SPARSE_PRODUCT_PAYS = 4096  # elements, from which a product with a sparse matrix beats `add.at`


def positions(xp: Backend, indices: Array, size: int, mode: str, name: str = "indices") -> Array:
    """Indices of any dtype as positions on an axis. `mode` says what becomes of those outside it.

    "clip" and "wrap" bring them inside. "raise" refuses them but lets negative ones count from the end, and
    "strict" refuses those too.
    """
    whole = indices.astype(np.int64, copy=False)
    if mode == "clip":
        return xp.minimum(xp.maximum(whole, 0), size - 1)
    if mode != "wrap":
        if whole.size and not size:  # a GPU could not go on within the array
            raise OutOfRange(f"{name} has values, but the axis is empty")
        inside = (whole >= (0 if mode == "strict" else -size)) & (whole < size)
        require_all(inside, whole, f"{name} has {{}}, which is outside an axis of size {size}", OutOfRange)
    return whole % size


def sum_rows_at(xp: Backend, rows: Array, places: Array, count: int) -> Array:
    """A matrix of `count` rows, each the sum of those given rows whose place it is."""
    if xp is np and rows.size >= floor(_SPARSE_PRODUCT_PAYS) and rows.dtype in (FLOAT32, FLOAT64):
        entries = (np.ones(len(places), rows.dtype), places, np.arange(len(places) + 1))
        return scipy(np, "sparse").csc_matrix(entries, (count, len(places))) @ rows
    return scatter_add(xp, (count, rows.shape[1]), places, rows)


def require_exact_indices(dtype: np.dtype, length: int) -> None:
    """Raise unless the option `dtype` can hold every index of an axis of this length."""
    require(dtype.kind != "b", "dtype must be a type of numbers")
    require(holds_indices(dtype, length), f"dtype {dtype} cannot hold the indices of {length} elements")


def holds_indices(dtype: np.dtype, length: int) -> bool:
    """Whether every index of an axis of this length is exact in a dtype."""
    if dtype.kind == "b":
        return length <= 2
    return length - 1 <= (2 ** (np.finfo(dtype).nmant + 1) if dtype.kind == "f" else np.iinfo(dtype).max)


class GivesIndices(Operator):
    """Its outputs are indices in the dtype of `data`, or in a wider one if that cannot hold them."""

    _places = 0

    def count_places(self, shape: Shape) -> int:
        """How many places the indices tell apart, for data of this shape."""
        raise NotImplementedError

    def for_shapes(self, shapes: Sequence[Any]) -> Self:
        if shapes[0] is None or not known(*shapes[0]):
            return self
        sized = copy.copy(self)
        with suppress(MXNetError):  # the shape rule words what is wrong
            sized._places = self.count_places(shapes[0])
        return sized

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if dtypes.peek("data") is None:
            dtypes.data = dtypes.out
        wider: list[np.dtype] = [FLOAT32, FLOAT64] if dtypes.data.kind == "f" else [INT32, INT64]
        exact = (dtype for dtype in [dtypes.data, *wider] if holds_indices(dtype, self._places))
        dtypes.outs = next(exact, wider[-1])


def _require_elements(size: int, indices: Shape) -> None:
    empty = known(size, *indices) and size == 0 and math.prod(indices) > 0
    require(not empty, "there is nothing to take from an axis of size 0")


@operator("take")
class Take(Operator):
    """The slices of `a` at `indices` along an axis. `mode` says what becomes of an index outside it."""

    axis: int = 0
    mode: Literal["clip", "raise", "wrap"] = "clip"

    index_inputs = ("indices",)
    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        axis = axis_of(self.axis, len(shapes.a))
        _require_elements(shapes.a[axis], shapes.indices)
        shapes.out = replaced(shapes.a, axis, *shapes.indices)

    def forward(self, xp: Backend, a: Array, indices: Array) -> Array:
        mode = "strict" if self.mode == "raise" else self.mode
        return a.take(positions(xp, indices, a.shape[self.axis], mode), axis=self.axis)

    def backward(self, xp: Backend, grad: Array, indices: Array, shapes: list[Shape]) -> Array:
        before, size, after = around(shapes[0], self.axis)
        rows = grad.reshape(before, indices.size, after).swapaxes(0, 1).reshape(indices.size, before * after)
        sums = sum_rows_at(xp, rows, positions(xp, indices.ravel(), size, self.mode), size)
        return sums.reshape(size, before, after).swapaxes(0, 1)


class Picking(Operator):
    """The base of operators that read one element from each line along an axis."""

    higher_order = "linear"

    def flat(self, xp: Backend, shape: Shape, axis: int, index: Array, mode: str = "clip") -> Array:
        """Where those elements are in the flattened array."""
        before, size, after = around(shape, axis)
        places = positions(xp, index.reshape(before, after), size, mode) + xp.arange(before)[:, None] * size
        return places if after == 1 else places * after + xp.arange(after)

    def grad_input(self, xp: Backend, grad: Array, shape: Shape, flat: Array) -> Array:
        """The gradient of reading them."""
        gradient = xp.zeros(math.prod(shape), grad.dtype)
        gradient[flat] = grad.reshape(flat.shape)
        return gradient


@operator("pick", "choose_element_0index")
class Pick(Picking):
    """From each line along an axis, the element at `index`."""

    axis: int | None = -1
    keepdims: bool = False
    mode: Literal["clip", "wrap"] = "clip"

    index_inputs = ("index",)

    def check(self) -> None:
        require(self.axis is not None, "axis must not be None")

    @property
    def _axis(self) -> int:
        return self.axis or 0

    def infer_shape(self, shapes: Shapes) -> None:
        data = shapes.data
        axis = axis_of(self._axis, len(data))
        kept, dropped = replaced(data, axis, 1), replaced(data, axis)
        shapes.out = kept if self.keepdims else dropped
        shapes.index = kept if len(shapes.peek("index") or ()) == len(data) else dropped
        _require_elements(data[axis], shapes.index)

    def forward(self, xp: Backend, data: Array, index: Array) -> Array:
        return data.take(self.flat(xp, data.shape, self._axis, index, self.mode))

    def backward(self, xp: Backend, grad: Array, index: Array, shapes: list[Shape]) -> Array:
        return self.grad_input(xp, grad, shapes[0], self.flat(xp, shapes[0], self._axis, index, self.mode))


@operator("batch_take")
class BatchTake(Picking):
    """From each row of `a`, the element at `indices`, which are clipped."""

    index_inputs = ("indices",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("indices", "out")
        a, indices = at_least_2d(shapes, "a"), shapes.indices
        one_each = math.prod(a[:-1]) == math.prod(indices)
        require(one_each, f"indices of shape {indices} must have one item for each row of a {a}")
        _require_elements(a[-1], indices)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.same("a", "out")
        if dtypes.peek("indices") is None:
            dtypes.indices = INT32

    def forward(self, xp: Backend, a: Array, indices: Array) -> Array:
        return a.take(self.flat(xp, a.shape, -1, indices))

    def backward(self, xp: Backend, grad: Array, indices: Array, shapes: list[Shape]) -> Array:
        return self.grad_input(xp, grad, shapes[0], self.flat(xp, shapes[0], -1, indices))


@operator("fill_element_0index")
class FillElement(Operator):
    """The matrix lhs, with `mhs[i]` at the column `rhs[i]` of each row i."""

    index_inputs = ("rhs",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("lhs", "out")
        shapes.mhs = shapes.rhs = shapes.of_rank("lhs", 2)[:1]

    def forward(self, xp: Backend, lhs: Array, mhs: Array, rhs: Array) -> Array:
        result = lhs.copy()
        result[xp.arange(len(lhs)), positions(xp, rhs, lhs.shape[1], "raise", "rhs")] = mhs
        return result


def _marks(xp: Backend, indices: Array, depth: int, values: Array) -> Array:
    """A row for each index, of `values[0]` but for `values[1]` at that index, if it is inside the row."""
    places = indices.astype(np.int64).ravel()
    result = xp.full((places.size, depth), values[0])
    if depth:
        inside = (places >= 0) & (places < depth)
        result[xp.arange(places.size), places * inside] = xp.where(inside, values[1], values[0])
    return result


@operator("one_hot")
class OneHot(Operator):
    """For each index a row of `depth` values: `on_value` at that index, and `off_value` elsewhere."""

    depth: NonNegative
    on_value: float = 1.0
    off_value: float = 0.0
    dtype: np.dtype = FLOAT32

    index_inputs = ("indices",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (*shapes.indices, self.depth)
        shapes.indices = shapes.out[:-1]

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.dtype

    def forward(self, xp: Backend, indices: Array) -> Array:
        return _marks(xp, indices, self.depth, np.array([self.off_value, self.on_value]).astype(self.dtype))


@operator("_onehot_encode")
class OneHotEncode(Operator):
    """A matrix like rhs, with 1 at the column `lhs[i]` of each row i and 0 elsewhere."""

    index_inputs = ("lhs",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.rhs = (*shapes.of_rank("lhs", 1), UNKNOWN)
        shapes.same("rhs", "out")

    def forward(self, xp: Backend, lhs: Array, rhs: Array) -> Array:
        return _marks(xp, lhs, rhs.shape[1], np.array([0, 1], rhs.dtype))
