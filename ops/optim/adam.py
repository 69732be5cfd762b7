"""Adam and its relatives, which keep moving averages of the gradient and of its size."""

import math
from typing import Any, ClassVar

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.optim.update import OFF, Update, as_float32, blend, blend_square, scaled, with_master
from mxparams.ops.options import Fraction
from mxparams.ops.registry import operator


def adam_direction(
    op: Any, xp: Backend, grad: Array, mean: Array, var: Array, epsilon: float, weight: Array = None
) -> Array:
    """Update both averages, and return a new array: `mean / (sqrt(var) + epsilon)`.

    Given the weight, its decay counts as part of the gradient.
    """
    beta1, beta2 = as_float32(op.beta1), as_float32(op.beta2)
    share = 1 - beta1 or 1  # the mean's share of the gradient comes free with the rescaling
    decay = 0 if weight is None else op.wd * share
    work = scaled(xp, grad, op.rescale_grad * share, op.clip_gradient * share, weight, decay)
    if beta1 < 1:
        mean *= beta1
        mean += work
    xp.square(work, out=work)
    work *= (1 - beta2) / share**2
    var *= beta2
    var += work
    xp.sqrt(var, out=work)
    work += epsilon
    return xp.divide(mean, work, out=work)


class Moments(Update):
    """The options that come first in most of these rules."""

    lr: float
    beta1: Fraction = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8
    wd: float = 0.0


@operator("adam_update", "_sparse_adam_update")
class Adam(Moments):
    """A step of Adam. The caller folds the correction for the averages' bias into `lr`."""

    rescale_grad: float = 1.0
    clip_gradient: float = OFF
    lazy_update: bool = True

    def rule(self, xp: Backend, weight: Array, grad: Array, mean: Array, var: Array) -> None:
        step = adam_direction(self, xp, grad, mean, var, self.epsilon, weight)
        step *= self.lr
        weight -= step


class _AdamWRule(Moments):
    eta: float
    clip_gradient: float = OFF
    rescale_grad: float = 1.0

    def rule(self, xp: Backend, weight: Array, grad: Array, mean: Array, var: Array) -> None:
        step = adam_direction(self, xp, grad, mean, var, self.epsilon)
        step *= self.eta * self.lr
        weight *= 1 - self.eta * self.wd
        weight -= step


_MixedAdamWRule = with_master(_AdamWRule, "_MixedAdamWRule")


@operator("_adamw_update")
class AdamW(Moments):
    """A step of Adam with the weight decay apart from the gradient, and both scaled by `eta`.

    `rescale_grad` is an array of one value. If that is 0, infinite or NaN, nothing changes.
    """

    eta: float
    clip_gradient: float = OFF

    arrays: ClassVar[tuple[str, ...]] = ("weight", "grad", "mean", "var", "rescale_grad")
    aux: ClassVar[tuple[str, ...]] = ("mean", "var")

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.rescale_grad = (1,)
        shapes.same(*self.arrays[:-1], "out")

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if self.has_master:
            super().infer_dtype(dtypes)
        else:
            dtypes.same(*self.arrays[:-1], "out")
        if dtypes.peek("rescale_grad") is None:
            dtypes.rescale_grad = FLOAT32

    def forward(self, xp: Backend, *arrays: Array, out: Array) -> Array:
        *rest, factor = arrays
        factor = float(factor[0]) if xp is np else factor[0].astype(FLOAT32)
        step = (_MixedAdamWRule if self.has_master else _AdamWRule)(**self.settings(), rescale_grad=factor)
        if xp is np and math.isfinite(factor) and factor:
            return step.forward(xp, *rest, out=out)
        if xp is np:
            return rest[0]
        # Asking a GPU for the factor would wait for it, so there a step that was not to be is undone.
        before = [array.copy() for array in (rest[0], *rest[2:])]
        step.forward(xp, *rest, out=out)
        for array, old in zip((out, *rest[2:]), before):
            xp.copyto(array, old, where=(factor == 0) | ~xp.isfinite(factor))
        return out


@operator("_mp_adamw_update")
class MixedAdamW(AdamW):
    """`_adamw_update` on float32 states and `weight32`; the result has the dtype of `weight`."""

    has_master = True
    arrays = ("weight", "grad", "mean", "var", "weight32", "rescale_grad")
    aux = ("mean", "var", "weight32")


@operator("ftml_update")
class Ftml(Update):
    """Step number `t` of Follow the Moving Leader."""

    lr: float
    beta1: float = 0.6
    beta2: float = 0.999
    epsilon: float = 1e-8
    t: int
    wd: float = 0.0
    rescale_grad: float = 1.0
    clip_grad: float = OFF

    def rule(self, xp: Backend, weight: Array, grad: Array, d: Array, v: Array, z: Array) -> None:
        grad = scaled(xp, grad, self.rescale_grad, self.clip_grad, weight, self.wd)
        blend_square(v, self.beta2, grad)
        stiffness = xp.sqrt(v / (1 - as_float32(self.beta2) ** self.t)) + self.epsilon
        stiffness *= 1 - as_float32(self.beta1) ** self.t
        stiffness /= self.lr
        blend(z, self.beta1, grad)
        z -= (stiffness - self.beta1 * d) * weight
        d[...] = stiffness
        xp.divide(-z, d, out=weight)
