"""Rules for the optimizers that MXNet wrote in Python. `mx.nd` lacks them, so they are not registered."""

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.optim.update import OFF, Update, scaled


class Rule(Update):
    """The options that all of them have."""

    lr: float
    wd: float = 0.0
    rescale_grad: float = 1.0
    clip_gradient: float = OFF


def blend(average: Array, keep: float, value: Array) -> None:
    """Update a moving average. Unlike MXNet's operators, this works out `1 - keep` before rounding."""
    average *= keep
    average += value * (1 - keep)


class AdaDelta(Rule):
    """The step is the gradient, times the ratio of the sizes of past steps and past gradients."""

    rho: float
    epsilon: float

    def rule(self, xp: Backend, weight: Array, grad: Array, grad_square: Array, step_square: Array) -> None:
        step = scaled(xp, grad, self.rescale_grad, self.clip_gradient)
        blend(grad_square, self.rho, step * step)
        step *= xp.sqrt((step_square + self.epsilon) / (grad_square + self.epsilon))
        blend(step_square, self.rho, step * step)
        weight -= step + self.wd * weight


class Adamax(Rule):
    """Adam with a fading maximum of the gradient's size in place of its root mean square."""

    beta1: float
    beta2: float

    def rule(self, xp: Backend, weight: Array, grad: Array, mean: Array, peak: Array) -> None:
        grad = scaled(xp, grad, self.rescale_grad, self.clip_gradient, weight, self.wd)
        blend(mean, self.beta1, grad)
        xp.maximum(peak * self.beta2, abs(grad), out=peak)
        weight -= self.lr * mean / xp.maximum(peak, np.finfo(peak.dtype).tiny)  # or no gradient gives 0 / 0


class Nadam(Rule):
    """Adam that steps along a mix of the gradient and its average. The shares include the bias correction."""

    beta1: float
    beta2: float
    epsilon: float
    grad_share: float
    mean_share: float
    t: int

    varying = (*Rule.varying, "grad_share", "mean_share")

    def rule(self, xp: Backend, weight: Array, grad: Array, mean: Array, var: Array) -> None:
        grad = scaled(xp, grad, self.rescale_grad, self.clip_gradient, weight, self.wd)
        blend(mean, self.beta1, grad)
        blend(var, self.beta2, grad * grad)
        ahead = self.grad_share * grad + self.mean_share * mean
        weight -= self.lr * ahead / (xp.sqrt(var / (1 - self.beta2**self.t)) + self.epsilon)


class DelayCompensated(Rule):
    """Corrects a stale gradient by how far the weight has moved since the last step."""

    lamda: float

    def step(self, xp: Backend, weight: Array, grad: Array, previous: Array) -> Array:
        """The step, without momentum. This also notes the weight in `previous`."""
        grad = scaled(xp, grad, self.rescale_grad, self.clip_gradient)
        grad += self.wd * weight + self.lamda * grad * grad * (weight - previous)
        previous[...] = weight
        return grad * -self.lr


class Dcasgd(DelayCompensated):
    """Delay-compensated gradient descent."""

    def rule(self, xp: Backend, weight: Array, grad: Array, previous: Array) -> None:
        weight += self.step(xp, weight, grad, previous)


class DcasgdMomentum(DelayCompensated):
    """Delay-compensated gradient descent with momentum."""

    momentum: float

    def rule(self, xp: Backend, weight: Array, grad: Array, mom: Array, previous: Array) -> None:
        mom *= self.momentum
        mom += self.step(xp, weight, grad, previous)
        weight += mom
