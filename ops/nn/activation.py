"""The activation layers."""

import math
from typing import Any, Literal

from mxparams.ops.backend import scipy, sum_to_shape
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import InvalidValue
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.random.generator import Generator
from mxparams.ops.registry import lookup, operator
from mxparams.ops.shapes import known
from mxparams.ops.tensor.unary import relu

SELU_SCALE, SELU_ALPHA = 1.0507009873554805, 1.6732632423543772


@operator("Activation")
class Activation(Operator):
    """Applies one of the usual nonlinear functions to each element."""

    act_type: Literal["relu", "sigmoid", "softrelu", "softsign", "tanh"]

    accepts = FLOATS
    widens_half = elementwise = True
    higher_order = "traced"

    def implementation(self) -> Operator:
        """All but "softrelu", which is below, are operators in their own right."""
        return self if self.act_type == "softrelu" else lookup(self.act_type).configure({})

    def forward(self, xp: Backend, data: Array) -> Array:
        return relu(xp, data) + xp.log1p(xp.exp(-xp.abs(data)))

    def backward(self, xp: Backend, grad: Array, out: Array) -> Array:
        return -grad * xp.expm1(-out)


class _Rectifier(Operator):
    """The kinds of `LeakyReLU` that are plain functions of one array."""

    name = "LeakyReLU"
    widens_half = elementwise = True


class _Leaky(_Rectifier):
    slope: float

    def forward(self, xp: Backend, data: Array) -> Array:
        if 0 < self.slope <= 1:
            return xp.maximum(data * self.slope, data)
        return _negative(data) * self.slope + relu(xp, data)

    def backward(self, grad: Array, data: Array) -> Array:
        return _leaky_grad(grad, data, self.slope)


class _Exponential(_Rectifier):
    alpha: float
    scale: float

    def forward(self, xp: Backend, data: Array) -> Array:
        return (xp.expm1(_negative(data)) * self.alpha + relu(xp, data)) * self.scale

    def backward(self, xp: Backend, grad: Array, data: Array) -> Array:
        return _leaky_grad(grad * self.scale, data, self.alpha * xp.exp(_negative(data)))


class _Gelu(_Rectifier):
    def forward(self, xp: Backend, data: Array) -> Array:
        return data * _normal_cdf(xp, data)

    def backward(self, xp: Backend, grad: Array, data: Array) -> Array:
        return grad * (_normal_cdf(xp, data) + data * xp.exp(-0.5 * data * data) / math.sqrt(2 * math.pi))


@operator("LeakyReLU")
class LeakyReLU(Operator):
    """Applies a rectifier that lets something of the negative values through.

    They are multiplied by `slope` ("leaky"), by the learnt `gamma` ("prelu"), or by a random number between
    the bounds ("rrelu"; their mean outside training). "elu", "selu" and "gelu" are curved instead.
    """

    act_type: Literal["elu", "gelu", "leaky", "prelu", "rrelu", "selu"] = "leaky"
    slope: float = 0.25
    lower_bound: float = 0.125
    upper_bound: float = 0.334

    initial_values = {"gamma": '["Constant", {"value": 0.25}]'}
    accepts = FLOATS
    widens_half = True

    def unused_inputs(self) -> tuple[str, ...]:
        return () if self.act_type == "prelu" else ("gamma",)

    def list_outputs(self) -> tuple[str, ...]:
        return ("output", "mask") if self.act_type == "rrelu" else ("output",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("data", "outs")
        if self.act_type == "prelu":
            gamma = shapes.peek("gamma")
            if gamma is None or (len(gamma) == 1 and not known(*gamma)):
                shapes.gamma = shapes.data[1:2] or shapes.data
            _aligned(shapes.gamma, shapes.data)

    def implementation(self) -> Operator:
        """The code below is for "prelu" and "rrelu", whose slopes are arrays."""
        if self.act_type == "leaky":
            return _Leaky.configure({"slope": self.slope})
        if self.act_type in ("elu", "selu"):
            alpha, scale = (SELU_ALPHA, SELU_SCALE) if self.act_type == "selu" else (self.slope, 1.0)
            return _Exponential.configure({"alpha": alpha, "scale": scale})
        return _Gelu.configure({}) if self.act_type == "gelu" else self

    def has_effects(self, training: bool) -> bool:
        return training and self.act_type == "rrelu"

    def forward(
        self, xp: Backend, data: Array, gamma: Array = None, *, training: bool, rng: Generator, memo: Any
    ) -> Any:
        if self.act_type == "prelu":
            memo.slope = gamma.reshape(_aligned(gamma.shape, data.shape))
        else:
            share = rng.uniform(data.shape, data.dtype) if training else xp.full_like(data, 0.5)
            memo.slope = self.lower_bound + share * (self.upper_bound - self.lower_bound)
        result = _negative(data) * memo.slope + relu(xp, data)
        return (result, memo.slope.copy()) if self.act_type == "rrelu" else result

    def backward(self, xp: Backend, grad: Array, data: Array, memo: Any) -> Any:
        dx = _leaky_grad(grad, data, memo.slope)
        return (
            (dx, sum_to_shape(xp, grad * _negative(data), memo.slope.shape))
            if self.act_type == "prelu"
            else dx
        )


def _leaky_grad(dy: Array, x: Array, slope: Array) -> Array:
    positive = (x > 0).astype(x.dtype)  # arithmetic on a mask is much faster than `where`
    return dy * (positive + (1 - positive) * slope)


def _normal_cdf(xp: Backend, x: Array) -> Array:
    return 0.5 + 0.5 * scipy(xp, "special").erf(x * math.sqrt(0.5))


def _negative(data: Array) -> Array:
    return data.clip(-math.inf, 0)


def _aligned(gamma: Shape, data: Shape) -> Shape:
    """`gamma` with axes added so that it broadcasts: it goes by channel, by sample, or by both."""
    for start in (1, 0):
        shape = (1,) * start + gamma + (1,) * (len(data) - start - len(gamma))
        if len(shape) == len(data) and all(size in (1, full) for size, full in zip(shape, data)):
            return shape
    raise InvalidValue(f"gamma has shape {gamma}, which does not fit the channels of data with shape {data}")
