"""Gradient descent: plain, with momentum, Nesterov's, and by sign alone."""

from typing import Any, ClassVar

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.optim.update import OFF, Update, blend, scaled, with_master
from mxparams.ops.registry import operator


def _downhill(op: Any, xp: Backend, weight: Array, grad: Array) -> Array:
    """A new array: `lr * (clipped gradient + wd * weight)`. On a GPU, lr and wd may be arrays."""
    if op.clip_gradient < 0:
        step = grad * (op.lr * op.rescale_grad)
    else:
        step = scaled(xp, grad, op.rescale_grad, op.clip_gradient)
        step *= op.lr
    if not isinstance(op.wd, float) or op.wd:
        step += weight * (op.lr * op.wd)
    return step


@operator("sgd_update", "_sparse_sgd_update")
class Sgd(Update):
    """A step of gradient descent: `weight - lr * (grad + wd * weight)`."""

    lr: float
    wd: float = 0.0
    rescale_grad: float = 1.0
    clip_gradient: float = OFF
    lazy_update: bool = True

    def rule(self, xp: Backend, weight: Array, grad: Array) -> None:
        weight -= _downhill(self, xp, weight, grad)


class WithMomentum(Update):
    """The options of the rules that keep a velocity."""

    lr: float
    momentum: float = 0.0
    wd: float = 0.0
    rescale_grad: float = 1.0
    clip_gradient: float = OFF


@operator("sgd_mom_update", "_sparse_sgd_mom_update")
class SgdMomentum(WithMomentum):
    """A step along a velocity: `mom = momentum * mom - lr * (grad + wd * weight)`, then `weight + mom`."""

    lazy_update: bool = True

    def rule(self, xp: Backend, weight: Array, grad: Array, mom: Array) -> None:
        mom *= self.momentum
        mom -= _downhill(self, xp, weight, grad)
        weight += mom


@operator("nag_mom_update")
class Nesterov(WithMomentum):
    """A step with Nesterov's momentum, which looks ahead along the new velocity.

    As in MXNet, when the weight is updated in place, the decay in the velocity is that of the new weight.
    """

    in_place: ClassVar[bool] = True

    def forward(self, xp: Backend, *arrays: Array, out: Array) -> Array:
        op = self if out is arrays[0] or self.has_master else _NesterovIntoCopy(**self.settings())
        return Update.forward(op, xp, *arrays, out=out)

    def rule(self, xp: Backend, weight: Array, grad: Array, mom: Array) -> None:
        step = _downhill(self, xp, weight, grad)
        mom *= self.momentum
        mom -= step
        step -= mom * self.momentum
        weight -= step
        if self.wd and self.in_place:
            step *= self.lr * self.wd
            mom += step


class _NesterovIntoCopy(Nesterov):
    in_place = False


@operator("signsgd_update")
class SignSgd(Update):
    """A step of size `lr` against the gradient's sign, which neither rescaling nor clipping changes."""

    lr: float
    wd: float = 0.0
    rescale_grad: float = 1.0
    clip_gradient: float = OFF

    def rule(self, xp: Backend, weight: Array, grad: Array) -> None:
        weight *= 1 - self.lr * self.wd
        weight -= _sign(grad) * self.lr


@operator("signum_update")
class Signum(WithMomentum):
    """A step of size `lr` along the sign of a velocity. `wd_lh` shrinks the weight apart from that."""

    wd_lh: float = 0.0

    def rule(self, xp: Backend, weight: Array, grad: Array, mom: Array) -> None:
        downhill = scaled(xp, grad, -self.rescale_grad, self.clip_gradient)
        downhill -= weight * self.wd
        blend(mom, self.momentum, downhill)
        weight *= 1 - self.lr * self.wd_lh
        weight += _sign(mom) * self.lr


def _sign(array: Array) -> Array:
    """Unlike `xp.sign`, this gives 0 for NaN, so that the weight stays finite."""
    return (array > 0).astype(array.dtype) - (array < 0)


MixedSgd = operator("mp_sgd_update")(with_master(Sgd, "MixedSgd"))
MixedSgdMomentum = operator("mp_sgd_mom_update")(with_master(SgdMomentum, "MixedSgdMomentum"))
MixedNesterov = operator("mp_nag_mom_update")(with_master(Nesterov, "MixedNesterov"))
