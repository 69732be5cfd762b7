"""Layers that normalize each sample by itself."""

import math
from typing import Any, ClassVar, Literal

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Positive, Shape
from mxparams.ops.primitives.moments import sum_of_products
from mxparams.ops.primitives.rows import standardize, standardize_grad
from mxparams.ops.primitives.windows import WindowAxis
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of, known, replaced


class Standardizing(Operator):
    """Standardizes sets of values, then applies a learnt `gamma` and `beta`.

    A subclass views its data with three axes, of which the second is the one that `gamma` goes along.
    """

    eps: float

    accepts = FLOATS
    widens_half = True
    within: ClassVar[Shape] = (2,)
    """The axes of that view along which a set lies."""

    @property
    def hidden_outputs(self) -> int:  # type: ignore[override]
        return 3 - len(self.output_names)

    def list_outputs(self) -> tuple[str, ...]:
        return ("output", "mean", "std") if self.settings().get("output_mean_var") else ("output",)

    def viewed(self, shape: Shape) -> Shape:
        """The three sizes in which data of this shape are viewed."""
        raise NotImplementedError

    def statistics_shape(self, shape: Shape) -> Shape:
        """The shape of the outputs "mean" and "std"."""
        return self.viewed(shape)[:2]

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("data", "out")
        shapes.gamma = shapes.beta = (self.viewed(shapes.data)[1],)
        for index in range(1, len(shapes.outputs)):
            shapes.outputs[index] = self.statistics_shape(shapes.data)

    def lowers(self) -> bool:
        return len(self.output_names) == 1

    def forward(self, xp: Backend, data: Array, gamma: Array, beta: Array, *, memo: Any) -> Any:
        x = data.reshape(self.viewed(data.shape))
        y, memo.mean, memo.std = standardize(xp, x, gamma, beta, axes=self.within, eps=self.eps)
        y = y.reshape(data.shape)
        return y if self.lowers() else (y, memo.mean.copy(), memo.std.copy())

    def backward(self, xp: Backend, grad: Array, data: Array, gamma: Array, memo: Any) -> tuple[Array, ...]:
        dy, x = (array.reshape(self.viewed(data.shape)) for array in (grad, data))
        return standardize_grad(xp, dy, x, gamma, memo.mean, memo.std, axes=self.within)


@operator("LayerNorm")
class LayerNorm(Standardizing):
    """Standardizes along one axis, which has a `gamma` and a `beta` for each of its positions."""

    axis: int = -1
    eps: float = 1e-5
    output_mean_var: bool = False

    within = (1,)

    def viewed(self, shape: Shape) -> Shape:
        axis = axis_of(self.axis, len(shape))
        return math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :])

    def statistics_shape(self, shape: Shape) -> Shape:
        return replaced(shape, axis_of(self.axis, len(shape)), 1)


@operator("InstanceNorm")
class InstanceNorm(Standardizing):
    """Standardizes each channel of each sample, with a `gamma` and a `beta` for each channel."""

    eps: float = 0.001

    def viewed(self, shape: Shape) -> Shape:
        _require_axes(shape, 3)
        return shape[0], shape[1], math.prod(shape[2:])


@operator("GroupNorm")
class GroupNorm(Standardizing):
    """Standardizes each group of channels of each sample, with a `gamma` and a `beta` for each group."""

    num_groups: Positive = 1
    eps: float = 1e-5
    output_mean_var: bool = False

    def viewed(self, shape: Shape) -> Shape:
        _require_axes(shape, 3)
        require(
            not known(shape[1]) or shape[1] % self.num_groups == 0,
            f"num_groups is {self.num_groups}, which does not divide the {shape[1]} channels of data",
        )
        return shape[0], self.num_groups, math.prod(shape[1:]) // self.num_groups


@operator("L2Normalization")
class L2Normalization(Operator):
    """Scales to length 1 each sample ("instance"), position ("channel") or channel's map ("spatial")."""

    eps: float = 1e-10
    mode: Literal["channel", "instance", "spatial"] = "instance"

    hidden_outputs = 1
    accepts = FLOATS
    widens_half = True

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same()
        _require_axes(shapes.data, {"instance": 1, "channel": 2, "spatial": 3}[self.mode])

    def forward(self, xp: Backend, data: Array, *, memo: Any) -> Array:
        memo.norm = xp.sqrt(sum_of_products(xp, self._axes(data), data, data) + self.eps)
        return data / memo.norm

    def backward(self, xp: Backend, grad: Array, out: Array, memo: Any) -> Array:
        return (grad - out * sum_of_products(xp, self._axes(out), grad, out)) / memo.norm

    def _axes(self, data: Array) -> Shape:
        return (1,) if self.mode == "channel" else tuple(range(1 + (self.mode == "spatial"), data.ndim))


@operator("LRN")
class LocalResponseNorm(Operator):
    """Divides by `(knorm + alpha * m) ** beta`, where m is the mean square over `nsize` nearby channels."""

    alpha: float = 1e-4
    beta: float = 0.75
    knorm: float = 2.0
    nsize: Positive

    hidden_outputs = 1
    accepts = FLOATS
    widens_half = True

    def check(self) -> None:
        require(self.nsize % 2 == 1, f"nsize must be odd, but it is {self.nsize}")

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same()
        _require_axes(shapes.data, 2)

    def forward(self, xp: Backend, data: Array, *, memo: Any) -> Array:
        memo.base = self._nearby(xp, data * data)
        memo.base += self.knorm
        memo.factor = xp.exp(xp.log(memo.base) * -self.beta)  # several times faster than a power
        return data * memo.factor

    def backward(self, xp: Backend, grad: Array, data: Array, memo: Any) -> Array:
        direct = grad * memo.factor
        return direct - 2 * self.beta * data * self._nearby(xp, direct * data / memo.base)

    def _nearby(self, xp: Backend, values: Array) -> Array:
        total, channels = xp.zeros_like(values), values.shape[1]
        for windows, places in WindowAxis(self.nsize, pad=self.nsize // 2).taps(channels, channels):
            total[:, windows] += values[:, places]
        total *= self.alpha / self.nsize
        return total


def _require_axes(shape: Shape, least: int) -> None:
    require(len(shape) >= least, f"data must have {least} or more axes, but has shape {shape}")
