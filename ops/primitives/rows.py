"""Functions of whole sets of values: softmax, and the standardization in LayerNorm and its relatives."""

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import Operands, Results, like_first, primitive
from mxparams.ops.primitives.moments import count_along, moments, standardized_grad, sum_of_products


@primitive(like_first)
def softmax(xp: Backend, x: Array, *, axis: int, log: bool = False) -> Array:
    """`exp(x) / sum(exp(x))` or its logarithm, which stays finite where that reaches 0."""
    y = x - x.max(axis=axis, keepdims=True) if x.size else x.copy()
    if log:
        y -= xp.log(xp.exp(y).sum(axis=axis, keepdims=True))
    else:
        xp.exp(y, out=y)
        y /= y.sum(axis=axis, keepdims=True)
    return y


@primitive(like_first)
def softmax_grad(xp: Backend, dy: Array, y: Array, *, axis: int, log: bool = False) -> Array:
    """`y * (dy - sum(dy * y))` or, for the logarithm, `dy - exp(y) * sum(dy)`."""
    if log:
        dx = xp.exp(y)
        dx *= -dy.sum(axis=axis, keepdims=True)
        dx += dy
    else:
        dx = dy - (dy * y).sum(axis=axis, keepdims=True)
        dx *= y
    return dx


def _with_statistics(call: Operands) -> Results:
    shape = tuple(1 if axis in call.axes else size for axis, size in enumerate(call.x.shape))
    return [call.x, (shape, call.x.dtype), (shape, call.x.dtype)]


@primitive(_with_statistics)
def standardize(
    xp: Backend, x: Array, gamma: Array, beta: Array, *, axes: Shape, eps: float
) -> tuple[Array, Array, Array]:
    """`(x - mean) / std * gamma + beta`, `mean` and `std`. `gamma` goes along the second of three axes."""
    y, mean, variance = moments(xp, x, axes)
    std = xp.sqrt(variance + eps)
    y /= std
    y *= gamma[:, None]
    y += beta[:, None]
    return y, mean, std


@primitive(lambda call: [call.x, call.gamma, call.gamma])
def standardize_grad(
    xp: Backend, dy: Array, x: Array, gamma: Array, mean: Array, std: Array, *, axes: Shape
) -> tuple[Array, Array, Array]:
    """`dx`, `dgamma` and `dbeta`."""
    x_hat = x - mean
    x_hat /= std
    dgamma, dbeta = sum_of_products(xp, (0, 2), dy, x_hat), sum_of_products(xp, (0, 2), dy)
    dy = dy * gamma[:, None]
    sums = sum_of_products(xp, axes, dy), sum_of_products(xp, axes, dy, x_hat)
    dx = standardized_grad(dy, x_hat, *sums, count_along(dy, axes))
    dx /= std
    return dx, dgamma.reshape(-1), dbeta.reshape(-1)
