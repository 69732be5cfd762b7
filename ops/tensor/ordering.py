"""Operators that sort, or look for the greatest and least elements."""

import math
from types import SimpleNamespace
from typing import Literal

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator, numbered
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of, replaced
from mxparams.ops.tensor.axis_rules import at_least_2d, flat_if_none
from mxparams.ops.tensor.indexing import GivesIndices, require_exact_indices


def _infer_search(shapes: Shapes, axis: int | None, keepdims: bool) -> None:
    data = shapes.data
    axes = range(len(data)) if axis is None or (not data and axis in (0, -1)) else [axis_of(axis, len(data))]
    kept = tuple(1 if index in axes else size for index, size in enumerate(data))
    dropped: Shape = tuple(size for index, size in enumerate(data) if index not in axes)
    shapes.out = kept if keepdims else dropped
    require(all(data[index] for index in axes), f"data of shape {data} has no elements to choose from")


class Search(GivesIndices):
    """The base of `argmax` and `argmin`. The first of equal elements wins."""

    axis: int | None = None
    keepdims: bool = False

    def infer_shape(self, shapes: Shapes) -> None:
        _infer_search(shapes, self.axis, self.keepdims)

    def count_places(self, shape: Shape) -> int:
        return math.prod(shape) if self.axis is None or not shape else shape[axis_of(self.axis, len(shape))]


@operator("argmax")
class ArgMax(Search):
    """The index of the greatest element along an axis, or else in the flattened input."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return data.argmax(axis=self.axis)


@operator("argmin")
class ArgMin(Search):
    """The index of the least element along an axis, or else in the flattened input."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return data.argmin(axis=self.axis)


@operator("argmax_channel")
class ArgMaxChannel(GivesIndices):
    """The index of the greatest element along axis 1."""

    def infer_shape(self, shapes: Shapes) -> None:
        at_least_2d(shapes, "data")
        _infer_search(shapes, 1, False)

    def count_places(self, shape: Shape) -> int:
        return math.prod(shape[1:2])

    def forward(self, xp: Backend, data: Array) -> Array:
        return data.argmax(axis=1)


class Ranking(Operator):
    """The base of operators that order each line along an axis, or else the flattened input.

    Equal elements keep their order, and NaN comes last in either direction.
    """

    axis: int | None = -1
    is_ascend: bool = True

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = flat_if_none(shapes.data, self.axis)[0]

    def lines(self, array: Array) -> Array:
        """The array with its lines along the last axis. The same call puts them back."""
        return array.ravel() if self.axis is None else array.swapaxes(self.axis, -1)

    def keys(self, lines: Array) -> Array:
        """Values that rise in the order which is asked for."""
        if self.is_ascend:
            return lines
        return -lines if lines.dtype.kind == "f" else ~lines

    def scatter_to_input(self, xp: Backend, values: Array, order: Array, shape: Shape) -> Array:
        """Zeros in the input's shape, with lines of values at the places that `order` names."""
        length = math.prod(shape) if self.axis is None else shape[self.axis]
        starts = xp.arange(math.prod(order.shape[:-1])).reshape(*order.shape[:-1], 1) * length
        result = xp.zeros(math.prod(shape), values.dtype)
        result[starts + order] = values
        return self.lines(result.reshape(*order.shape[:-1], length))


def _rising_order(xp: Backend, keys: Array) -> Array:
    return xp.argsort(keys, axis=-1, kind="stable")


def _least(xp: Backend, keys: Array, count: int) -> Array:
    """The first items of `_rising_order`. A few are found without sorting the rest."""
    if xp is not np or count * 8 > keys.shape[-1] or not keys.size:
        return _rising_order(xp, keys)[..., :count]
    bound = np.partition(keys, count - 1, axis=-1)[..., count - 1 : count]
    chosen = keys <= bound
    unsettled = np.count_nonzero(chosen, axis=-1) != count  # a tie at the bound, or NaN
    if unsettled.any():
        lines = chosen[unsettled] & False
        np.put_along_axis(lines, _rising_order(xp, keys[unsettled])[:, :count], True, -1)
        chosen[unsettled] = lines
    places = (np.flatnonzero(chosen) % keys.shape[-1]).reshape(*keys.shape[:-1], count)
    return np.take_along_axis(places, _rising_order(xp, np.take_along_axis(keys, places, -1)), -1)


@operator("sort")
class Sort(Ranking):
    """The values in order along an axis."""

    hidden_outputs = 1

    def list_outputs(self) -> tuple[str, ...]:
        return ("output0",)

    def forward(self, xp: Backend, data: Array) -> Array:
        return self.lines(self.keys(xp.sort(self.keys(self.lines(data)), axis=-1)))

    def backward(self, xp: Backend, grad: Array, data: Array) -> Array:
        return self.scatter_to_input(
            xp, self.lines(grad), _rising_order(xp, self.keys(self.lines(data))), data.shape
        )


@operator("argsort")
class ArgSort(Ranking):
    """The indices that put the values in order along an axis."""

    dtype: np.dtype = FLOAT32

    def infer_shape(self, shapes: Shapes) -> None:
        super().infer_shape(shapes)
        require_exact_indices(self.dtype, shapes.out[self.axis or 0])

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.dtype

    def forward(self, xp: Backend, data: Array) -> Array:
        return self.lines(_rising_order(xp, self.keys(self.lines(data))))


@operator("topk")
class TopK(Ranking):
    """The `k` greatest elements along an axis, or with `is_ascend` the least; all if k is below 1.

    `ret_typ` asks for their indices, their values, both, or a mask that is 1 where they are.
    """

    k: int = 1
    ret_typ: Literal["both", "indices", "mask", "value"] = "indices"
    is_ascend: bool = False
    dtype: np.dtype = FLOAT32

    @property
    def hidden_outputs(self) -> int:  # type: ignore[override]
        return int(self.ret_typ == "value")

    @property
    def differentiable(self) -> bool:
        return self.ret_typ in ("value", "both")

    def list_outputs(self) -> tuple[str, ...]:
        return {"both": numbered(2), "value": ("output0",)}.get(self.ret_typ, ("output",))

    def infer_shape(self, shapes: Shapes) -> None:
        shape, axis = flat_if_none(shapes.data, self.axis)
        chosen = replaced(shape, axis, self.k) if self.k > 0 else shape
        shapes.outs = shapes.data if self.ret_typ == "mask" else chosen
        require(self.k <= shape[axis], f"k is {self.k}, but there are only {shape[axis]} elements")
        if self.ret_typ in ("indices", "both"):
            require_exact_indices(self.dtype, shape[axis])

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if self.ret_typ in ("indices", "both"):
            dtypes.outputs[-1] = self.dtype
        if self.ret_typ != "indices":
            dtypes.same("data", "out")

    def forward(self, xp: Backend, data: Array, *, memo: SimpleNamespace) -> Array:
        lines = self.lines(data)
        memo.order = order = _least(xp, self.keys(lines), self.k if self.k > 0 else lines.shape[-1])
        if self.ret_typ == "indices":
            return self.lines(order)
        if self.ret_typ == "mask":
            return self.scatter_to_input(xp, xp.ones((), data.dtype), order, data.shape)
        values = self.lines(xp.take_along_axis(lines, order, axis=-1))
        return values if self.ret_typ == "value" else (values, self.lines(order))

    def backward(self, xp: Backend, grad: Array, memo: SimpleNamespace, shapes: list[Shape]) -> Array:
        return (
            self.scatter_to_input(xp, self.lines(grad), memo.order, shapes[0])
            if self.differentiable
            else None
        )
