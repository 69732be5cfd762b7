"""Element-wise functions that take options or a condition."""

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.facts import Shapes
from mxparams.ops.masking import zero_unless
from mxparams.ops.registry import operator
from mxparams.ops.shapes import known


@operator("where", "_sparse_where")
class Where(Operator):
    """x where the condition is not 0, and y elsewhere. A condition with one axis chooses whole rows."""

    index_inputs = ("condition",)
    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        if not known(*shapes.condition):  # MXNet concludes nothing until then
            return
        shapes.same("x", "y", "out")
        if len(shapes.condition) == 1:
            shapes.condition = shapes.x[:1]
        else:
            shapes.same()

    def forward(self, xp: Backend, condition: Array, x: Array, y: Array) -> Array:
        return xp.where(_mask(condition, x.ndim), x, y)

    def backward(self, xp: Backend, grad: Array, condition: Array, wanted: list[bool]) -> tuple[Array, ...]:
        mask, zero = _mask(condition, grad.ndim), grad.dtype.type(0)
        return (
            None,
            xp.where(mask, grad, zero) if wanted[1] else None,
            xp.where(mask, zero, grad) if wanted[2] else None,
        )


def _mask(condition: Array, ndim: int) -> Array:
    return (condition != 0).reshape(condition.shape + (1,) * (ndim - condition.ndim))


@operator("clip", "_sparse_clip")
class Clip(Operator):
    """The values limited to the range from `a_min` to `a_max`."""

    a_min: float
    a_max: float

    elementwise = True
    higher_order = "traced"

    def forward(self, xp: Backend, data: Array) -> Array:
        if self.a_min <= self.a_max and data.dtype.kind == "f":
            return data.clip(self.a_min, self.a_max)
        low, high = np.array([self.a_min, self.a_max]).astype(data.dtype)
        return xp.where(data > self.a_max, high, xp.where(data < self.a_min, low, data))

    def backward(self, xp: Backend, grad: Array, data: Array) -> Array:
        return zero_unless(xp, (data >= self.a_min) & (data <= self.a_max), grad)


@operator("hard_sigmoid")
class HardSigmoid(Operator):
    """`alpha * x + beta`, limited to the range from 0 to 1."""

    alpha: float = 0.2
    beta: float = 0.5

    widens_half = True
    elementwise = True
    higher_order = "traced"

    def forward(self, xp: Backend, data: Array) -> Array:
        return (data * self.alpha + self.beta).clip(0, 1)

    def backward(self, xp: Backend, grad: Array, out: Array) -> Array:
        return zero_unless(xp, (out > 0) & (out < 1), grad * self.alpha)


@operator("smooth_l1")
class SmoothL1(Operator):
    """`(scalar * x) ** 2 / 2` near 0, continued by straight lines of slope 1 and -1."""

    scalar: float = 1.0

    widens_half = elementwise = True
    higher_order = "traced"

    def forward(self, xp: Backend, data: Array) -> Array:
        slope, size = data * self.scalar**2, xp.abs(data)
        return xp.where(xp.abs(slope) > 1, size - 0.5 / (self.scalar**2 or 1), 0.5 * slope * data)

    def backward(self, xp: Backend, grad: Array, data: Array) -> Array:
        slope = data * self.scalar**2
        return grad * xp.where(xp.abs(slope) > 1, xp.sign(slope), slope)


@operator("_contrib_quadratic")
class Quadratic(Operator):
    """`a * x ** 2 + b * x + c`."""

    a: float = 0.0
    b: float = 0.0
    c: float = 0.0

    widens_half = elementwise = True
    higher_order = "traced"

    def forward(self, xp: Backend, data: Array) -> Array:
        return (data * self.a + self.b) * data + self.c

    def backward(self, grad: Array, data: Array) -> Array:
        return grad * (data * (2 * self.a) + self.b)


@operator("_contrib_gradientmultiplier")
class GradientMultiplier(Operator):
    """A copy of the input, through which gradients flow back multiplied by `scalar`."""

    scalar: float = 1.0
    is_int: bool = True

    def forward(self, xp: Backend, data: Array) -> Array:
        return data

    def backward(self, grad: Array) -> Array:
        return grad * self.scalar
