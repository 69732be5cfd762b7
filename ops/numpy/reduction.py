"""Reductions. Unlike in the classic ones, `axis=()` reduces nothing."""

import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import Literal

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator, numbered
from mxparams.ops.dtypes import BOOL, FLOAT32, INT64
from mxparams.ops.errors import Unsupported, require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.numpy.bases import variant
from mxparams.ops.numpy.elementwise import GivesTruths
from mxparams.ops.options import Shape
from mxparams.ops.primitives.sums import summed
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of
from mxparams.ops.tensor import reduction as classic

Slope = Callable[[], Array]


class OverAxes(classic.Reducing):
    """The base of the family. With no `axis` it reduces all axes."""

    axis: Shape | None = None
    keepdims: bool = False

    def axes_to_reduce(self, ndim: int) -> Shape:
        is_scalars_axis = not ndim and self.axis in ((0,), (-1,))  # as in NumPy
        return () if self.axis == () or is_scalars_axis else classic.reduced_axes(self.axis, ndim)


class FromInitial(OverAxes):
    """With an option that MXNet lists, and refuses."""

    initial: float | None = None

    def check(self) -> None:
        if self.initial is not None:
            raise Unsupported("initial is not supported, nor is it in MXNet")


class Accumulating(FromInitial):
    """The result has the input's dtype, unless `dtype` is given. Truths are counted."""

    dtype: np.dtype | None = None
    keepdims: bool = False
    initial: float | None = None

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if self.dtype is None and dtypes.peek("data") != BOOL:
            dtypes.same()
        else:
            dtypes.out = self.dtype or INT64


def _widened(data: Array, dtype: np.dtype) -> Array:
    return data.astype(dtype) if dtype.kind == "f" and dtype.itemsize > data.itemsize else data


@operator("_np_sum")
class Sum(Accumulating):
    """The sum over some axes."""

    higher_order = "linear"
    backward = classic.Sum.backward

    def forward(self, xp: Backend, data: Array, *, out_dtype: np.dtype) -> Array:
        return summed(xp, _widened(data, out_dtype), self.axes_to_reduce(data.ndim))


@operator("_npi_mean")
class Mean(Sum):
    """The mean over some axes. That of integers is float32."""

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if self.dtype is None and (dtypes.peek("data") is None or dtypes.data.kind == "f"):
            dtypes.same()
        else:
            dtypes.out = self.dtype or FLOAT32

    def forward(self, xp: Backend, data: Array, *, out_dtype: np.dtype) -> Array:
        total = super().forward(xp, data, out_dtype=out_dtype)
        are_whole = "f" not in (data.dtype.kind, out_dtype.kind)  # such a sum stays in its dtype, as in NumPy
        return (total.astype(out_dtype) if are_whole else total) / self.count(data.shape)

    def backward(self, grad: Array, shapes: list[Shape]) -> Array:
        exact = grad if self.dtype is None else grad.astype(np.float64)  # the input may be wider
        return exact.reshape(self.kept(shapes[0])) / self.count(shapes[0])


@operator("_np_prod", "_np_product")
class Prod(Accumulating):
    """The product over some axes."""

    backward = classic.Prod.backward

    def forward(self, xp: Backend, data: Array, *, out_dtype: np.dtype) -> Array:
        return _widened(data, out_dtype).prod(axis=self.axes_to_reduce(data.ndim))


class Extreme(FromInitial):
    """The base of `max` and `min`."""

    widens_half = False
    higher_order = "traced"
    backward = classic.Extreme.backward

    def infer_shape(self, shapes: Shapes) -> None:
        super().infer_shape(shapes)
        require(self.count(shapes.data), f"data of shape {shapes.data} has no elements to choose from")


@operator("_np_max", "_np_amax")
class Max(Extreme):
    """The greatest value over some axes."""

    forward = classic.Max.forward


@operator("_np_min", "_np_amin")
class Min(Extreme):
    """The least value over some axes."""

    forward = classic.Min.forward


@operator("_np_all")
class All(GivesTruths, OverAxes):
    """Whether no value is 0, over some axes."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return data.all(axis=self.axes_to_reduce(data.ndim))


@operator("_np_any", "_np_sometrue")
class Any(GivesTruths, OverAxes):
    """Whether some value is not 0, over some axes."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return data.any(axis=self.axes_to_reduce(data.ndim))


class GivesInt64(Operator):
    """The outputs are indices or counts."""

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.outs = INT64


variant("_npi_argmax", "argmax", GivesInt64)
variant("_npi_argmin", "argmin", GivesInt64)


@operator("_npi_var")
class Variance(OverAxes):
    """The variance over some axes, with `ddof` fewer than the count as the divisor."""

    dtype: np.dtype | None = None
    ddof: int = 0
    keepdims: bool = False

    hidden_outputs = 1

    def list_outputs(self) -> tuple[str, ...]:
        return (self.name.removeprefix("_npi_"),)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.dtype or dtypes.data

    def forward(self, xp: Backend, data: Array) -> Array:
        squares = xp.square(self._centred(xp, data))
        return summed(xp, squares, self.axes_to_reduce(data.ndim)) / max(
            self.count(data.shape) - self.ddof, 0
        )

    def backward(self, xp: Backend, grad: Array, data: Array) -> Array:
        return self._centred(xp, data) * (2 * grad / (self.count(data.shape) - self.ddof)).reshape(
            self.kept(data.shape)
        )

    def _centred(self, xp: Backend, data: Array) -> Array:
        data = _widened(data, self.dtype or data.dtype)
        return data - summed(xp, data, self.axes_to_reduce(data.ndim)).reshape(
            self.kept(data.shape)
        ) / self.count(data.shape)


@operator("_npi_std")
class Deviation(Variance):
    """The root of the variance."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.sqrt(super().forward(xp, data))

    def backward(self, xp: Backend, grad: Array, data: Array, out: Array) -> Array:  # type: ignore[override]
        return super().backward(xp, grad / (2 * out + (out == 0)), data)


@operator("_npi_average")
class Average(OverAxes):
    """The mean by weights of the input's shape, or along one axis. `returned` adds their sum."""

    returned: bool = False
    weighted: bool = True

    unlisted = ("keepdims",)

    @property
    def hidden_outputs(self) -> int:  # type: ignore[override]
        return int(not self.returned)

    def unused_inputs(self) -> tuple[str, ...]:
        return () if self.weighted else ("weights",)

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(2)[: 1 + self.returned]

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = self.reduced(shapes.data)
        if self.returned:  # where all the sums are equal, there is only one
            shapes.outputs[1] = shapes.out if self.weighted and shapes.weights == shapes.data else ()
        if self.weighted and shapes.weights != shapes.data:
            require(
                len(self.axis or ()) == 1, f"weights of shape {shapes.weights} need one axis to lie along"
            )
            shapes.weights = (shapes.data[self.axes_to_reduce(len(shapes.data))[0]],)

    def forward(self, xp: Backend, data: Array, weights: Array = None) -> tuple[Array, Array]:
        spread, total = self._weights(xp, data, weights)
        return (data * spread).sum(self.axes_to_reduce(data.ndim), keepdims=True) / total, total

    def backward(
        self, xp: Backend, grads: list[Array], data: Array, weights: Array, out: Array
    ) -> list[Array]:
        spread, total = self._weights(xp, data, weights)
        mean, grad = out.reshape(self.kept(data.shape)), grads[0].reshape(self.kept(data.shape))
        of_weights = grad * (data - mean) / total
        if weights is not None and weights.shape != data.shape:
            of_weights = xp.moveaxis(of_weights, self.axis, -1).reshape(-1, len(weights)).sum(axis=0)
        return [grad * spread / total, of_weights + sum(g.reshape(total.shape) for g in grads[1:])]

    def _weights(self, xp: Backend, data: Array, weights: Array) -> tuple[Array, Array]:
        """The weights as they broadcast against the data, and their sums."""
        axes = self.axes_to_reduce(data.ndim)
        if weights is None:
            return xp.ones((), data.dtype), xp.asarray(self.count(data.shape), data.dtype)
        if weights.shape == data.shape:
            return weights, weights.sum(axes, keepdims=True)
        return weights.reshape(-1, *[1] * (data.ndim - 1 - axes[0])), weights.sum()


@operator("_npi_percentile")
class Percentile(OverAxes):
    """The percentiles q, or else `q_scalar`, over some axes. Those of integers are float32."""

    interpolation: Literal["higher", "linear", "lower", "midpoint", "nearest"] = "linear"
    keepdims: bool = False
    q_scalar: float | None = None

    on_host = True

    def unused_inputs(self) -> tuple[str, ...]:
        return () if self.q_scalar is None else ("q",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (shapes.of_rank("q", 0, 1) if self.q_scalar is None else ()) + self.reduced(shapes.a)
        require(self.count(shapes.a), f"a of shape {shapes.a} has no elements to choose from")

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = dtypes.a if dtypes.a.kind == "f" else FLOAT32

    def forward(self, xp: Backend, a: Array, q: Array = None) -> Array:
        q = np.asarray(self.q_scalar if q is None else q, np.float64)
        require(((q >= 0) & (q <= 100)).all(), "percentiles must be from 0 to 100, and quantiles from 0 to 1")
        return np.percentile(a * 1.0, q, self.axes_to_reduce(a.ndim), method=self.interpolation)


@operator("_npi_norm")
class Norm(OverAxes):
    """A norm of vectors or, over two axes, of matrices. `flag` is -2 for all elements, 1 for Frobenius's
    norm and 2 for the nuclear one; otherwise `ord` says which, as in NumPy.
    """

    ord: float = 2.0
    axis: Shape | None = None
    keepdims: bool = False
    flag: int = -1

    unlisted = ("ord", "axis", "keepdims", "flag")
    hidden_outputs = 3

    def list_outputs(self) -> tuple[str, ...]:
        return ("output0",)

    def axes_to_reduce(self, ndim: int) -> Shape:
        if self.flag == -2:
            return tuple(range(ndim))
        axes = self.axis or range(ndim)[-2:]
        require(len(classic.reduced_axes(tuple(axes), ndim)) in (1, 2), "a norm is over one axis or two")
        return tuple(axis_of(axis, ndim) for axis in axes)

    def forward(self, xp: Backend, data: Array, *, memo: SimpleNamespace) -> Array:
        axes, x = self.axes_to_reduce(data.ndim), data if data.dtype.kind == "f" else data * 1.0
        if not x.size:
            memo.slope = lambda: x
            return xp.zeros(self.kept(x.shape))
        if len(axes) != 2 or self.flag in (-2, 1):
            norm, memo.slope = _vector_norm(xp, x, self.ord, axes)
        elif self.flag == 2 or abs(self.ord) == 2:
            norm, memo.slope = self._spectral(xp, x, axes)
        else:  # the greatest or least sum of a column, or of a row
            require(abs(self.ord) in (1, math.inf), f"matrices have no norm of ord {self.ord}")
            across, among = axes if abs(self.ord) == 1 else axes[::-1]
            sums = xp.abs(x).sum(across, keepdims=True)
            norm, chosen = _vector_norm(xp, sums, self.ord * math.inf, (among,))
            memo.slope = lambda: xp.sign(x) * chosen()
        return norm

    def backward(self, grad: Array, memo: SimpleNamespace, shapes: list[Shape]) -> Array:
        return grad.reshape(self.kept(shapes[0])) * memo.slope()

    def _spectral(self, xp: Backend, x: Array, axes: Shape) -> tuple[Array, Slope]:
        left, values, right = xp.linalg.svd(xp.moveaxis(x, axes, (-2, -1)), full_matrices=False)
        part = slice(None) if self.flag == 2 else slice(1) if self.ord > 0 else slice(-1, None)
        return values[..., part].sum(-1), lambda: xp.moveaxis(
            left[..., part] @ right[..., part, :], (-2, -1), axes
        )


def _vector_norm(xp: Backend, x: Array, order: float, axes: Shape) -> tuple[Array, Slope]:
    """The norm, and the function that gives its derivative."""
    if order == 2:
        norm = xp.sqrt(xp.square(x, dtype=np.float64).sum(axes, keepdims=True)).astype(x.dtype)
        return norm, lambda: x / (norm + (norm == 0))
    size = xp.abs(x)
    if order == 0:
        return (size != 0).sum(axes, keepdims=True), lambda: x * 0
    if math.isinf(order):
        norm = (size.max if order > 0 else size.min)(axes, keepdims=True)
        return norm, lambda: xp.sign(x) * (size == norm)
    norm = (size**order).sum(axes, keepdims=True) ** (1 / order)
    return norm, lambda: xp.where(size == 0, 0, xp.sign(x) * (size / norm) ** (order - 1))
