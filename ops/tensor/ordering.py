"""Operators that sort, or look for the greatest and least elements."""

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of


def _infer_search(shapes: Shapes, axis: int | None, keepdims: bool) -> None:
    data = shapes.data
    axes = range(len(data)) if axis is None else [axis_of(axis, len(data))]
    kept = tuple(1 if index in axes else size for index, size in enumerate(data))
    dropped: Shape = tuple(size for index, size in enumerate(data) if index not in axes)
    shapes.out = kept if keepdims else dropped or (1,)
    require(all(data[index] for index in axes), f"data of shape {data} has no elements to choose from")


class Search(Operator):
    """The base of `argmax` and `argmin`. The first of equal elements wins, and the dtype is the input's."""

    axis: int | None = None
    keepdims: bool = False

    def infer_shape(self, shapes: Shapes) -> None:
        _infer_search(shapes, self.axis, self.keepdims)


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
class ArgMaxChannel(Operator):
    """The index of the greatest element along axis 1."""

    def infer_shape(self, shapes: Shapes) -> None:
        require(len(shapes.data) >= 2, f"data must have at least 2 axes, but has shape {shapes.data}")
        _infer_search(shapes, 1, False)

    def forward(self, xp: Backend, data: Array) -> Array:
        return data.argmax(axis=1)
