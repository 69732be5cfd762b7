"""LAMB and LARS, which scale each layer's step by the ratio of two norms."""

from typing import Any, ClassVar

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOAT32, FLOATS
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.optim.adam import adam_direction
from mxparams.ops.optim.update import OFF, Update, as_float32
from mxparams.ops.options import Fraction
from mxparams.ops.primitives.elementwise import in_blocks
from mxparams.ops.registry import operator


def sum_of_squares(xp: Backend, array: Array) -> Array:
    """The sum of an array's squares, in float32 at least."""
    dtype = np.promote_types(array.dtype, FLOAT32)
    total = xp.zeros((), dtype)

    def add(xp: Backend, part: Array) -> None:
        part = part.reshape(-1).astype(dtype, copy=False)
        xp.add(total, part.dot(part), out=total)

    in_blocks(xp, add, [array])
    return total


@operator("lamb_update_phase1")
class LambDirection(Update):
    """The first half of step number `t` of LAMB: Adam's direction plus the weight decay."""

    beta1: Fraction = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-6
    t: int
    bias_correction: bool = True
    wd: float
    rescale_grad: float = 1.0
    clip_gradient: float = OFF

    def rule(self, xp: Backend, weight: Array, grad: Array, mean: Array, var: Array) -> None:
        """Here `weight` is overwritten with the direction."""
        first, second = (1 - as_float32(beta) ** self.t for beta in (self.beta1, self.beta2))
        first, second = (first, second**0.5) if self.bias_correction else (1, 1)
        direction = adam_direction(self, xp, grad, mean, var, self.epsilon * second)
        direction *= second
        direction /= first
        weight *= self.wd
        weight += direction


@operator("mp_lamb_update_phase1")
class MixedLambDirection(LambDirection):
    """`lamb_update_phase1` on float32 states and `weight32`. The direction is float32 too."""

    has_master = True
    aux = ("mean", "var")

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.mean = dtypes.var = dtypes.weight32 = dtypes.out = FLOAT32
        dtypes.same("weight", "grad")

    def forward(self, xp: Backend, *arrays: Array, out: Array) -> Array:
        _, grad, mean, var, weight32 = arrays
        return LambDirection(**self.settings()).forward(xp, weight32, grad, mean, var, out=out)


class _Move(Update):
    rate: float

    def rule(self, xp: Backend, weight: Array, direction: Array) -> None:
        weight -= direction * self.rate


class _MixedMove(_Move):
    has_master = True


@operator("lamb_update_phase2")
class LambMove(Update):
    """The second half of a step of LAMB: `weight - lr * r1 / r2 * g`.

    `r1` is the weight's norm, held within the bounds, and `r2` that of `g`. If either is 0, the ratio is 1.
    """

    lr: float
    lower_bound: float = OFF
    upper_bound: float = OFF

    arrays: ClassVar[tuple[str, ...]] = ("weight", "g", "r1", "r2")

    def infer_shape(self, shapes: Shapes) -> None:
        for name in ("r1", "r2"):
            if shapes.peek(name) != ():
                setattr(shapes, name, (1,))
        shapes.same("weight", "g", "weight32", "out")

    def forward(self, xp: Backend, *arrays: Array, out: Array) -> Array:
        weight, direction, r1, r2, *master = arrays
        r1, r2 = (norm.reshape(()).astype(np.promote_types(norm.dtype, FLOAT32)) for norm in (r1, r2))
        if self.lower_bound >= 0:
            r1 = xp.maximum(r1, self.lower_bound)
        if self.upper_bound >= 0:
            r1 = xp.minimum(r1, self.upper_bound)
        rate = self.lr * xp.where((r1 == 0) | (r2 == 0), 1, r1 / r2)
        move = (_MixedMove if master else _Move)(rate=float(rate) if xp is np else rate)
        return move.forward(xp, weight, direction, *master, out=out)


@operator("mp_lamb_update_phase2")
class MixedLambMove(LambMove):
    """`lamb_update_phase2` on `weight32`; the result has the dtype of `weight`."""

    has_master = True
    arrays = ("weight", "g", "r1", "r2", "weight32")
    aux = ("weight32",)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.g = dtypes.r1 = dtypes.r2 = dtypes.weight32 = FLOAT32
        dtypes.same("weight", "out")


class Lamb(Update):
    """A whole step of LAMB. MXNet has it only in the form for several weights."""

    lr: float
    beta1: Fraction = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-6
    wd: float = 0.0
    rescale_grad: float = 1.0
    lower_bound: float = OFF
    upper_bound: float = OFF
    clip_gradient: float = OFF
    bias_correction: bool = True
    t: int

    arrays: ClassVar[tuple[str, ...]] = ("weight", "grad", "mean", "var")
    aux: ClassVar[tuple[str, ...]] = ("mean", "var")

    def forward(self, xp: Backend, *arrays: Array, out: Array) -> Array:
        weight, grad, mean, var, *master = arrays
        exact = master[0] if master else weight
        options: dict[str, Any] = {"wd": self.wd, **self.settings()}
        direction = xp.empty(weight.shape, np.promote_types(exact.dtype, FLOAT32))
        LambDirection(**options).forward(xp, exact, grad, mean, var, out=direction)
        norms = [xp.sqrt(sum_of_squares(xp, array)) for array in (exact, direction)]
        return LambMove(**options).forward(xp, weight, direction, *norms, *master, out=out)


class MixedLamb(Lamb):
    """`Lamb` on float32 states and `weight32`."""

    has_master = True
    arrays = (*Lamb.arrays, "weight32")
    aux = (*Lamb.aux, "weight32")


@operator("multi_lars")
class LarsRates(Operator):
    """LARS's rate for each layer: `lr * eta * |w| / (|g| + wd * |w| + eps)`, or `lr` where a norm is 0."""

    eta: float
    eps: float
    rescale_grad: float = 1.0

    accepts = FLOATS

    def forward(
        self, xp: Backend, lrs: Array, weights_sum_sq: Array, grads_sum_sq: Array, wds: Array
    ) -> Array:
        size, pull = xp.sqrt(weights_sum_sq), xp.sqrt(grads_sum_sq)
        trust = self.eta * size / (pull * self.rescale_grad + wds * size + self.eps)
        return xp.where((size > 0) & (pull > 0), lrs * trust, lrs)
