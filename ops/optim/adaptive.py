"""Rules that divide each element's step by the size of its past gradients."""

from collections.abc import Callable, Sequence

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.facts import Shapes
from mxparams.ops.optim.update import OFF, Update, as_float32, blend_square, clip, scaled
from mxparams.ops.primitives.elementwise import BLOCK
from mxparams.ops.registry import operator


def _normalized(xp: Backend, grad: Array, square: Array, epsilon: float, lr: float, spare: Array) -> Array:
    """Turn `grad` into `lr * grad / sqrt(square + epsilon)`."""
    xp.add(square, epsilon, out=spare)
    grad /= xp.sqrt(spare, out=spare)
    grad *= lr
    return grad


def variance(xp: Backend, square: Array, mean: Array, out: Array) -> Array:
    """`square - mean ** 2`. Rounding can take that below 0, where its root would be NaN."""
    xp.square(mean, out=out)
    xp.subtract(square, out, out=out)
    return out.clip(0, np.inf, out=out)  # twice as fast as NumPy's `maximum` with a number


@operator("rmsprop_update")
class Rmsprop(Update):
    """A step of RMSProp: `weight - lr * grad / sqrt(n + epsilon)`, where `n` averages `grad ** 2`."""

    lr: float
    gamma1: float = 0.95
    epsilon: float = 1e-8
    wd: float = 0.0
    rescale_grad: float = 1.0
    clip_gradient: float = OFF
    clip_weights: float = OFF

    def rule(self, xp: Backend, weight: Array, grad: Array, n: Array) -> None:
        grad = scaled(xp, grad, self.rescale_grad, self.clip_gradient, weight, self.wd)
        spare = blend_square(n, self.gamma1, grad)
        weight -= _normalized(xp, grad, n, self.epsilon, self.lr, spare)
        clip(xp, weight, self.clip_weights)


@operator("rmspropalex_update")
class CenteredRmsprop(Update):
    """A step of Graves's RMSProp, which divides by the gradient's deviation and has the momentum `gamma2`."""

    lr: float
    gamma1: float = 0.95
    gamma2: float = 0.9
    epsilon: float = 1e-8
    wd: float = 0.0
    rescale_grad: float = 1.0
    clip_gradient: float = OFF
    clip_weights: float = OFF

    def rule(self, xp: Backend, weight: Array, grad: Array, n: Array, g: Array, delta: Array) -> None:
        grad = scaled(xp, grad, self.rescale_grad, self.clip_gradient, weight, self.wd)
        keep = as_float32(self.gamma1)
        spare = grad * (1 - keep)
        g *= keep
        g += spare
        spare *= grad
        n *= keep
        n += spare
        delta *= self.gamma2
        delta -= _normalized(xp, grad, variance(xp, n, g, spare), self.epsilon, self.lr, spare)
        weight += delta
        clip(xp, weight, self.clip_weights)


@operator("_sparse_adagrad_update")
class Adagrad(Update):
    """A step of AdaGrad, where `history` sums the squared gradients. The weight decay stays out of it."""

    lr: float
    epsilon: float = 1e-7
    wd: float = 0.0
    rescale_grad: float = 1.0
    clip_gradient: float = OFF

    def rule(self, xp: Backend, weight: Array, grad: Array, history: Array) -> None:
        grad = scaled(xp, grad, self.rescale_grad, self.clip_gradient)
        spare = grad * grad
        history += spare
        if self.wd:
            weight *= 1 - self.lr * self.wd
        weight -= _normalized(xp, grad, history, self.epsilon, self.lr, spare)


@operator("_contrib_group_adagrad_update")
class GroupAdagrad(Update):
    """A step of AdaGrad with one value of `history` for each row of the weight."""

    lr: float
    rescale_grad: float = 1.0
    clip_gradient: float = OFF
    epsilon: float = 1e-5

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("weight", "grad", "out")
        rows, _ = shapes.of_rank("weight", 2)
        shapes.history = (rows,) if len(shapes.peek("history") or ()) == 1 else (rows, 1)

    def parts(self, xp: Backend, function: Callable[..., None], arrays: Sequence[Array]) -> None:
        rows, width = arrays[0].shape
        step = max(BLOCK // max(width, 1) if xp is np else rows, 1)
        for start in range(0, rows, step):
            function(xp, *[array[start : start + step] for array in arrays])

    def rule(self, xp: Backend, weight: Array, grad: Array, history: Array) -> None:
        grad = scaled(xp, grad, self.rescale_grad, self.clip_gradient)
        spare = (grad * grad).mean(axis=1, keepdims=True)
        history += spare.reshape(history.shape)
        weight -= _normalized(xp, grad, history.reshape(spare.shape), self.epsilon, self.lr, spare)


@operator("ftrl_update", "_sparse_ftrl_update")
class Ftrl(Update):
    """A step of Follow the Regularized Leader. A weight whose `z` is within `lamda1` of 0 becomes 0."""

    lr: float
    lamda1: float = 0.01
    beta: float = 1.0
    wd: float = 0.0
    rescale_grad: float = 1.0
    clip_gradient: float = OFF

    def rule(self, xp: Backend, weight: Array, grad: Array, z: Array, n: Array) -> None:
        grad = scaled(xp, grad, self.rescale_grad, self.clip_gradient)
        old_root = xp.sqrt(n)
        n += grad * grad
        root = xp.sqrt(n)
        z += grad - (root - old_root) * weight / self.lr
        excess = z.clip(-self.lamda1, self.lamda1) - z
        xp.divide(excess, (self.beta + root) / self.lr + self.wd, out=weight)
