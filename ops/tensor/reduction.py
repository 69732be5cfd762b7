"""Operators that reduce some axes to one value."""

import math
from functools import cache
from typing import Annotated

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator, numbered
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import Between, Shape
from mxparams.ops.primitives.sums import summed
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of


@cache
def reduced_axes(named: Shape | None, ndim: int, exclude: bool = False, option: str = "axis") -> Shape:
    """The axes that are reduced: all if none is named, and with `exclude` all but those named."""
    chosen = {axis_of(axis, ndim, option) for axis in named or ()}
    require(len(chosen) == len(named or ()), f"{option} {named} names an axis twice")
    return tuple(axis for axis in range(ndim) if not chosen or (axis in chosen) != exclude)


class Reducing(Operator):
    """The base of the family."""

    keepdims: bool = False

    widens_half = True

    def axes_to_reduce(self, ndim: int) -> Shape:
        """The axes that are reduced."""
        raise NotImplementedError

    def kept(self, shape: Shape) -> Shape:
        """The shape with 1 for each reduced axis, which broadcasts against the input."""
        axes = self.axes_to_reduce(len(shape))
        return tuple(1 if axis in axes else size for axis, size in enumerate(shape))

    def count(self, shape: Shape) -> int:
        """How many elements go into each result."""
        return math.prod(shape[axis] for axis in self.axes_to_reduce(len(shape)))

    def reduced(self, shape: Shape) -> Shape:
        """The shape of the result."""
        axes = self.axes_to_reduce(len(shape))
        return tuple(size for axis, size in enumerate(self.kept(shape)) if self.keepdims or axis not in axes)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.outs = self.reduced(shapes.data)


class Reduction(Reducing):
    """The usual options. With no `axis` it reduces all axes, and with `exclude` all but those named."""

    axis: Shape | None = None
    keepdims: bool = False
    exclude: bool = False

    def axes_to_reduce(self, ndim: int) -> Shape:
        return reduced_axes(self.axis, ndim, self.exclude)


@operator("sum", "sum_axis", "_sparse_sum")
class Sum(Reduction):
    """The sum over some axes."""

    higher_order = "linear"

    def forward(self, xp: Backend, data: Array) -> Array:
        return summed(xp, data, self.axes_to_reduce(data.ndim))

    def backward(self, grad: Array, shapes: list[Shape]) -> Array:
        return grad.reshape(self.kept(shapes[0]))


@operator("mean", "_sparse_mean")
class Mean(Reduction):
    """The mean over some axes."""

    higher_order = "linear"

    def forward(self, xp: Backend, data: Array) -> Array:
        return summed(xp, data, self.axes_to_reduce(data.ndim)) / self.count(data.shape)

    def backward(self, grad: Array, shapes: list[Shape]) -> Array:
        return grad.reshape(self.kept(shapes[0])) / self.count(shapes[0])


@operator("nansum")
class NanSum(Reduction):
    """The sum over some axes, in which NaN counts as 0."""

    higher_order = "traced"

    def forward(self, xp: Backend, data: Array) -> Array:
        return summed(xp, xp.where(data == data, data, 0), self.axes_to_reduce(data.ndim))

    def backward(self, grad: Array, data: Array) -> Array:
        return grad.reshape(self.kept(data.shape)) * (data == data)


@operator("_square_sum")
class SquareSum(Reduction):
    """The sum of squares over some axes."""

    higher_order = "traced"

    def forward(self, xp: Backend, data: Array) -> Array:
        return summed(xp, data * data, self.axes_to_reduce(data.ndim))

    def backward(self, grad: Array, data: Array) -> Array:
        return grad.reshape(self.kept(data.shape)) * 2 * data


@operator("prod")
class Prod(Reduction):
    """The product over some axes."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return data.prod(axis=self.axes_to_reduce(data.ndim))

    def backward(self, xp: Backend, grad: Array, data: Array) -> Array:
        # Each element gets the product of all the others, which dividing by it would not give at 0.
        axes, zero = self.axes_to_reduce(data.ndim), data == 0
        factors = data + zero
        no_other_zero = zero.sum(axis=axes, keepdims=True) == zero
        others = factors.prod(axis=axes, keepdims=True) / factors
        return grad.reshape(self.kept(data.shape)) * xp.where(no_other_zero, others, 0)


@operator("nanprod")
class NanProd(Prod):
    """The product over some axes, in which NaN counts as 1."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return super().forward(xp, xp.where(data == data, data, 1))

    def backward(self, xp: Backend, grad: Array, data: Array) -> Array:
        return super().backward(xp, grad, xp.where(data == data, data, 1)) * (data == data)


@operator("moments")
class Moments(Reducing):
    """The mean and the variance over some axes."""

    axes: Shape | None = None
    keepdims: bool = False

    higher_order = "traced"

    def axes_to_reduce(self, ndim: int) -> Shape:
        return reduced_axes(self.axes, ndim, option="axes")

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(2)

    def forward(self, xp: Backend, data: Array) -> tuple[Array, Array]:
        axes, count = self.axes_to_reduce(data.ndim), self.count(data.shape)
        mean = summed(xp, data, axes).reshape(self.kept(data.shape)) / count
        return mean, summed(xp, xp.square(data - mean), axes) / count

    def backward(self, grads: list[Array], data: Array, out: Array) -> Array:
        of_mean, of_variance, mean = (array.reshape(self.kept(data.shape)) for array in (*grads, out))
        return (of_mean + of_variance * 2 * (data - mean)) / self.count(data.shape)


class Extreme(Reduction):
    """The base of `max` and `min`. Every element that ties for the result gets the whole gradient."""

    widens_half = False
    higher_order = "traced"

    def infer_shape(self, shapes: Shapes) -> None:
        super().infer_shape(shapes)
        require(self.count(shapes.data), f"data of shape {shapes.data} has no elements to choose from")

    def backward(self, grad: Array, data: Array, out: Array) -> Array:
        kept = self.kept(data.shape)
        return grad.reshape(kept) * (data == out.reshape(kept))


@operator("max", "max_axis")
class Max(Extreme):
    """The greatest value over some axes."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return data.max(axis=self.axes_to_reduce(data.ndim))


@operator("min", "min_axis")
class Min(Extreme):
    """The least value over some axes."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return data.min(axis=self.axes_to_reduce(data.ndim))


@operator("norm", "_sparse_norm")
class Norm(Reducing):
    """The 1-norm or the 2-norm over some axes."""

    ord: Annotated[int, Between(1, 2)] = 2
    axis: Shape | None = None
    out_dtype: np.dtype | None = None
    keepdims: bool = False

    higher_order = "traced"

    def axes_to_reduce(self, ndim: int) -> Shape:
        return reduced_axes(self.axis, ndim)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if self.out_dtype is None:
            dtypes.same()
        dtypes.out = self.out_dtype

    def forward(self, xp: Backend, data: Array) -> Array:
        axes = self.axes_to_reduce(data.ndim)
        if self.ord == 1:
            return summed(xp, xp.abs(data), axes)
        return xp.sqrt(xp.square(data, dtype=np.float64).sum(axis=axes))  # float32 squares overflow early

    def backward(self, xp: Backend, grad: Array, data: Array, out: Array) -> Array:
        kept = self.kept(data.shape)
        if self.ord == 1:
            return xp.sign(data) * grad.reshape(kept)
        return data * (grad / (out + (out == 0))).reshape(kept)


@operator("cumsum")
class CumulativeSum(Operator):
    """The running sum along an axis, or over all elements in order."""

    axis: int | None = None
    dtype: np.dtype | None = None

    widens_half = True
    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        if self.axis is None:
            shapes.out = (math.prod(shapes.a),)
        else:
            shapes.same()
            axis_of(self.axis, len(shapes.a))

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.dtype or (np.dtype(np.int64) if dtypes.a.kind == "b" else dtypes.a)

    def forward(self, xp: Backend, a: Array, *, out_dtype: np.dtype) -> Array:
        return xp.cumsum(a if out_dtype.kind == "f" else a.astype(out_dtype), axis=self.axis)

    def backward(self, xp: Backend, grad: Array) -> Array:
        return xp.flip(xp.cumsum(xp.flip(grad, self.axis), axis=self.axis), self.axis)
