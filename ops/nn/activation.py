"""The activation layers."""

import math
from typing import Any, Literal

from mxparams.ops.backend import fitted, scipy
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import InvalidValue
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.random.generator import Generator
from mxparams.ops.registry import operator
from mxparams.ops.shapes import known
from mxparams.ops.tensor.unary import relu, relu_gradient, sigmoid, tanh_gradient

SELU_SCALE, SELU_ALPHA = 1.0507009873554805, 1.6732632423543772


@operator("Activation")
class Activation(Operator):
    """Applies one of the usual nonlinear functions to each element."""

    act_type: Literal["relu", "sigmoid", "softrelu", "softsign", "tanh"]

    accepts = FLOATS
    widens_half = True

    def forward(self, xp: Backend, data: Array, *, memo: Any) -> Array:
        if self.act_type == "relu":
            return relu(xp, data)
        if self.act_type == "sigmoid":
            return sigmoid(xp, data)
        if self.act_type == "tanh":
            return xp.tanh(data)
        if self.act_type == "softrelu":
            return relu(xp, data) + xp.log1p(xp.exp(-xp.abs(data)))
        memo.divisor = 1 + xp.abs(data)
        return data / memo.divisor

    def backward(self, xp: Backend, grad: Array, out: Array, memo: Any) -> Array:
        if self.act_type == "relu":
            return relu_gradient(xp, grad, out)
        if self.act_type == "tanh":
            return tanh_gradient(xp, grad, out)
        if self.act_type == "sigmoid":
            slope = 1 - out
            slope *= out
        elif self.act_type == "softrelu":
            slope = -xp.expm1(-out)
        else:
            slope = 1 / (memo.divisor * memo.divisor)
        slope *= grad
        return slope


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

    def forward(
        self, xp: Backend, data: Array, gamma: Array = None, *, training: bool, rng: Generator, memo: Any
    ) -> Any:
        if self.act_type == "gelu":
            memo.below = self.normal_cdf(xp, data)
            return data * memo.below
        if self.act_type in ("elu", "selu"):
            scale, alpha = self._curve()
            result = xp.expm1(_negative(data))
            result *= alpha
            result += relu(xp, data)
            return result if scale == 1 else result * scale
        if self.act_type == "prelu":
            memo.slope = gamma.reshape(_aligned(gamma.shape, data.shape))
        elif self.act_type == "rrelu":
            share = rng.uniform(data.shape, data.dtype) if training else xp.full_like(data, 0.5)
            memo.slope = self.lower_bound + share * (self.upper_bound - self.lower_bound)
        else:
            memo.slope = self.slope
        if self.act_type == "leaky" and 0 < self.slope <= 1:
            result = xp.asarray(data * self.slope)
            return xp.maximum(result, data, out=result)
        result = _negative(data)
        result *= memo.slope
        result += relu(xp, data)
        return (result, memo.slope.copy()) if self.act_type == "rrelu" else result

    def backward(self, xp: Backend, grad: Array, data: Array, memo: Any) -> Any:
        if self.act_type == "gelu":
            return grad * (memo.below + data * xp.exp(-0.5 * data * data) / math.sqrt(2 * math.pi))
        if self.act_type in ("elu", "selu"):
            scale, alpha = self._curve()
            grad, slope = grad * scale, alpha * xp.exp(_negative(data))
        else:
            slope = memo.slope
        positive = (data > 0).astype(data.dtype)  # arithmetic on a mask is much faster than `where`
        by_data = grad * (positive + (1 - positive) * slope)
        if self.act_type != "prelu":
            return by_data
        return by_data, fitted(xp, grad * _negative(data), slope.shape)

    def normal_cdf(self, xp: Backend, data: Array) -> Array:
        """The probability that a standard normal value lies below each element."""
        return scipy(xp, "special").ndtr(data)

    def _curve(self) -> tuple[float, float]:
        return (SELU_SCALE, SELU_ALPHA) if self.act_type == "selu" else (1, self.slope)


def _negative(data: Array) -> Array:
    return data.clip(-math.inf, 0)


def _aligned(gamma: Shape, data: Shape) -> Shape:
    """`gamma` with axes added so that it broadcasts: it goes by channel, by sample, or by both."""
    for start in (1, 0):
        shape = (1,) * start + gamma + (1,) * (len(data) - start - len(gamma))
        if len(shape) == len(data) and all(size in (1, full) for size, full in zip(shape, data)):
            return shape
    raise InvalidValue(f"gamma has shape {gamma}, which does not fit the channels of data with shape {data}")
