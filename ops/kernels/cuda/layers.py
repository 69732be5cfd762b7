"""Activations, softmax and losses, with as few passes over memory as their sums allow."""

import math
from typing import Any

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.kernels.cuda.fusion import fused, fused_sum
from mxparams.ops.loss.kl_sparse import IdentityAttachKLSparseReg
from mxparams.ops.loss.make_loss import MakeLoss
from mxparams.ops.nn import activation, softmax
from mxparams.ops.registry import kernel
from mxparams.ops.tensor.unary import relu, relu_gradient, tanh_gradient


def sigmoid(xp: Backend, x: Array) -> Array:
    """The logistic function, in a form that can be traced."""
    return 1 / (1 + xp.exp(-x))


# For each kind: the function, and its gradient from the head gradient and the output.
_ACTIVATIONS: dict[str, Any] = {
    "relu": (relu, relu_gradient),
    "sigmoid": (sigmoid, lambda xp, grad, y: grad * y * (1 - y)),
    "tanh": (lambda xp, x: xp.tanh(x), tanh_gradient),
    "softrelu": (
        lambda xp, x: xp.maximum(x, 0) + xp.log1p(xp.exp(-xp.abs(x))),
        lambda xp, grad, y: -grad * xp.expm1(-y),
    ),
    "softsign": (lambda xp, x: x / (1 + xp.abs(x)), lambda xp, grad, y: grad * xp.square(1 - xp.abs(y))),
}


@kernel("cuda")
class Activation(activation.Activation):
    widens_half = False

    def forward(self, xp: Backend, data: Array, *, memo: Any) -> Array:
        return fused(_ACTIVATIONS[self.act_type][0], data)

    def backward(self, xp: Backend, grad: Array, out: Array, memo: Any) -> Array:
        return fused(_ACTIVATIONS[self.act_type][1], grad, out)


def _leaky(xp: Backend, x: Array, kind: str, slope: float) -> Array:
    if kind == "gelu":
        return x * 0.5 * (1 + xp.erf(x * math.sqrt(0.5)))
    return xp.where(x > 0, x, slope * (x if kind == "leaky" else xp.expm1(x)))


def _leaky_gradient(xp: Backend, grad: Array, x: Array, kind: str, slope: float) -> Array:
    if kind == "gelu":
        return grad * (
            0.5 * (1 + xp.erf(x * math.sqrt(0.5))) + x * xp.exp(-0.5 * x * x) / math.sqrt(2 * math.pi)
        )
    return grad * xp.where(x > 0, 1, slope if kind == "leaky" else slope * xp.exp(x))


@kernel("cuda", lambda op, specs: op.act_type in ("leaky", "elu", "gelu"))
class LeakyReLU(activation.LeakyReLU):
    widens_half = False

    def forward(
        self, xp: Backend, data: Array, gamma: Array = None, *, training: bool, rng: Any, memo: Any
    ) -> Array:
        return fused(_leaky, data, self.act_type, self.slope)

    def backward(self, xp: Backend, grad: Array, data: Array, memo: Any) -> Array:
        return fused(_leaky_gradient, grad, data, self.act_type, self.slope)


def _is_plain_softmax(op: Any, specs: Any) -> bool:
    return not op.use_length and op.dtype is None and (op.temperature or 1) > 0 and 0 not in specs[0].shape


def _raised(xp: Backend, x: Array, largest: Array, temperature: float) -> Array:
    return xp.exp((x - largest) / temperature)


def _product(xp: Backend, first: Array, second: Any) -> Array:
    return first * second


def _largest_and_total(op: Any, data: Array) -> tuple[Array, Array, float]:
    largest, temperature = data.max(axis=op.axis, keepdims=True), op.temperature or 1.0
    return largest, fused_sum(_raised, (op.axis % data.ndim,), data, largest, temperature), temperature


def _probability(xp: Backend, x: Array, largest: Array, total: Array, temperature: float) -> Array:
    return (_raised(xp, x, largest, temperature) / total).astype(x.dtype)


def _through_probability(xp: Backend, grad: Array, y: Array, total: Array, temperature: float) -> Array:
    return (y * (grad - total) / temperature).astype(y.dtype)


def _logarithm(xp: Backend, x: Array, largest: Array, total: Array, temperature: float) -> Array:
    return ((x - largest) / temperature - xp.log(total)).astype(x.dtype)


def _through_logarithm(xp: Backend, grad: Array, y: Array, total: Array, temperature: float) -> Array:
    return ((grad - xp.exp(y) * total) / temperature).astype(y.dtype)


@kernel("cuda", _is_plain_softmax)
class Softmax(softmax.Softmax):
    widens_half = False

    def forward(self, xp: Backend, data: Array, length: Array = None) -> Array:
        return fused(_probability, data, *_largest_and_total(self, data))

    def backward(self, grad: Array, out: Array) -> Array:  # type: ignore[override]
        total = fused_sum(_product, (self.axis % out.ndim,), grad, out)
        return fused(_through_probability, grad, out, total, self.temperature or 1.0)


@kernel("cuda", _is_plain_softmax)
class LogSoftmax(softmax.LogSoftmax):
    widens_half = False

    def forward(self, xp: Backend, data: Array) -> Array:
        return fused(_logarithm, data, *_largest_and_total(self, data))

    def backward(self, xp: Backend, grad: Array, out: Array) -> Array:  # type: ignore[override]
        total = fused_sum(_product, (self.axis % out.ndim,), grad, 1)
        return fused(_through_logarithm, grad, out, total, self.temperature or 1.0)


def _above(xp: Backend, x: Array, threshold: float) -> Array:
    return x > threshold


def _shared_out(xp: Backend, count: Array, scale: float) -> Array:
    return scale / xp.maximum(count, 1)


@kernel("cuda", lambda op, specs: op.normalization == "valid" and 0 not in specs[0].shape and specs[0].shape)
class CountedLoss(MakeLoss):
    def backward(self, xp: Backend, data: Array) -> Array:
        return fused(
            _shared_out, fused_sum(_above, tuple(range(data.ndim)), data, self.valid_thresh), self.grad_scale
        )


def _pull(xp: Backend, average: Array, mean: Array, momentum: float, target: float, penalty: float) -> Array:
    average[...] = momentum * average + (1 - momentum) * mean
    return (penalty * (-target / average + (1 - target) / (1 - average))).astype(mean.dtype)


def _plus(xp: Backend, grad: Array, pull: Array) -> Array:
    return (grad + pull).astype(grad.dtype)


@kernel("cuda", lambda op, specs: 0 not in specs[0].shape)
class SparsenessPenalty(IdentityAttachKLSparseReg):
    widens_half = False

    def backward(self, grad: Array, data: Array, moving_avg: Array) -> Array:
        mean = fused_sum(_product, (0, *range(2, data.ndim)), data, len(moving_avg) / data.size)
        options = self.momentum, self.sparseness_target, self.penalty
        return fused(_plus, grad, fused(_pull, moving_avg, mean.reshape(-1), *options).reshape(mean.shape))
