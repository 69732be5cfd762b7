"""The rules in which the optimizers of MXNet's Scala package differ from all of its Python ones."""

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.optim.unlisted import Rule, blend
from mxparams.ops.optim.update import scaled


class ScalaAdam(Rule):
    """Adam whose weight decay stays out of the averages. `lr` includes the bias correction, `wd` the rate."""

    beta1: float
    beta2: float
    epsilon: float

    varying = (*Rule.varying, "beta1")

    def rule(self, xp: Backend, weight: Array, grad: Array, mean: Array, var: Array) -> None:
        grad = scaled(xp, grad, self.rescale_grad, self.clip_gradient)
        blend(mean, self.beta1, grad)
        blend(var, self.beta2, grad * grad)
        weight -= self.lr * mean / (xp.sqrt(var) + self.epsilon) + self.wd * weight


class ScalaNesterov(Rule):
    """Nesterov's momentum with a velocity that leaves out the rate, so that a new rate acts at once."""

    momentum: float

    def rule(self, xp: Backend, weight: Array, grad: Array, mom: Array) -> None:
        grad = scaled(xp, grad, self.rescale_grad, self.clip_gradient) + self.wd * weight
        mom *= self.momentum
        mom += grad
        weight -= self.lr * (grad + self.momentum * mom)


class ScalaRmsprop(Rule):
    """Graves's RMSProp, with the weight decay outside the averages."""

    gamma1: float
    gamma2: float

    def rule(self, xp: Backend, weight: Array, grad: Array, n: Array, g: Array, delta: Array) -> None:
        grad = scaled(xp, grad, self.rescale_grad, self.clip_gradient)
        blend(n, self.gamma1, grad * grad)
        blend(g, self.gamma1, grad)
        delta *= self.gamma2
        delta -= self.lr * (grad / xp.sqrt(xp.maximum(n - g * g, 0) + 1e-4) + self.wd * weight)
        weight += delta
