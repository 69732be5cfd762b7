"""BatchNorm, LayerNorm and softmax: a pass for each statistic and one for the result, with no temporaries.

Each thread works out its channel's scale for itself, which costs less than a launch would.
"""

import math
from collections.abc import Callable
from typing import Any

import cupy

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.kernels.cuda.elementwise import Fused
from mxparams.ops.kernels.cuda.sums import fused_sums, other_axes
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.elementwise import along, finish
from mxparams.ops.primitives.moments import count_along, standardized_grad
from mxparams.ops.primitives.normalization import bn_scale


def per_channel(axis: int, ndim: int, *arrays: Array) -> list[Array]:
    """The arrays, of which some may be None, in the shape that broadcasts along an axis."""
    return [None if array is None else along(array, axis, ndim) for array in arrays]


def normalized(
    xp: Backend, x: Array, mean: Array, var: Array, gamma: Array, beta: Array, eps: float
) -> Array:
    """`(x - mean) * gamma / sqrt(var + eps) + beta`."""
    return (x - mean) * bn_scale(xp, var, gamma, eps) + beta


def _moments(x: Array, axes: Shape) -> Callable[[Array], tuple[Array, Array]]:
    """Two passes, since `mean(x * x) - mean(x) ** 2` loses the variance of data that is far from 0."""
    count = count_along(x, axes)
    share, spread = Fused(lambda xp, x: [x / count]), Fused(lambda xp, x, mean: [(x - mean) ** 2 / count])

    def run(x: Array) -> tuple[Array, Array]:
        mean = fused_sums(share, axes, x)[0]
        return mean, fused_sums(spread, axes, x, mean)[0]

    return run


def bn_stats(call: Operands) -> Callable[..., Any]:
    """The mean and the variance of each channel."""
    moments = _moments(call.x, other_axes(call))
    return lambda x: [moment.reshape(-1) for moment in moments(x)]


def bn_apply(call: Operands) -> Callable[..., Array]:
    """One pass."""

    @Fused
    def apply(xp: Backend, x: Array, addend: Array, *norm: Array) -> list[Array]:
        return [finish(normalized(xp, x, *norm, call.eps), addend, call.bounds)]  # type: ignore[call-arg]

    def run(
        x: Array, mean: Array, var: Array, gamma: Array, beta: Array, addend: Array = None, out: Array = None
    ) -> Array:
        return apply(x, addend, *per_channel(call.axis, x.ndim, mean, var, gamma, beta), out=out)

    return run


def bn_grad(call: Operands) -> Callable[..., Any]:
    """One pass for both sums, and one for `dx`."""
    axes, eps, (low, high) = other_axes(call), call.eps, call.bounds

    def masked(xp: Backend, dy: Array, x: Array, mean: Array, var: Array, gamma: Array, beta: Array) -> Any:
        if call.passes != "all":
            y = normalized(xp, x, mean, var, gamma, beta, eps)
            dy = xp.where(y > low if call.passes == "positive" else (y >= low) & (y <= high), dy, 0)
        return dy, (x - mean) * bn_scale(xp, var, None, eps)

    @Fused
    def terms(xp: Backend, *arrays: Array) -> list[Array]:
        dy, x_hat = masked(xp, *arrays)
        return [dy, dy * x_hat]

    @Fused
    def grad_input(
        xp: Backend, dy: Array, x: Array, dbeta: Array, dgamma: Array, *norm: Array
    ) -> list[Array]:
        dy, x_hat = masked(xp, dy, x, *norm)
        dx = standardized_grad(dy, x_hat, dbeta, dgamma, count_along(call.x, axes)) if call.from_batch else dy
        return [dx * bn_scale(xp, norm[1], norm[2], eps)]

    def run(
        dy: Array, x: Array, mean: Array, var: Array, gamma: Array, beta: Array, out: Array = None
    ) -> Any:
        norm = per_channel(call.axis, x.ndim, mean, var, gamma, beta)
        dbeta, dgamma = fused_sums(terms, axes, dy, x, *norm)
        dx = grad_input(dy, x, dbeta, dgamma, *norm, out=out) if call.needs_dx else None
        return dx, dgamma.reshape(-1), dbeta.reshape(-1)

    return run


def standardize(call: Operands) -> Callable[..., Any]:
    """LayerNorm and its relatives."""
    moments, root = _moments(call.x, call.axes), Fused(lambda xp, mean, var: [mean, xp.sqrt(var + call.eps)])
    apply = Fused(lambda xp, x, mean, var, gamma, beta: [normalized(xp, x, mean, var, gamma, beta, call.eps)])

    def run(x: Array, gamma: Array, beta: Array) -> tuple[Array, ...]:
        mean, var = moments(x)
        return apply(x, mean, var, gamma[:, None], beta[:, None]), *root(mean, var, dtype=x.dtype)

    return run


def standardize_grad(call: Operands) -> Callable[..., Any]:
    """A pass for the sums over the samples, one for those within each, and one for `dx`."""

    @Fused
    def terms(xp: Backend, dy: Array, x: Array, mean: Array, std: Array, gamma: Array = None) -> list[Array]:
        dy = dy if gamma is None else dy * gamma
        return [dy, dy * (x - mean) / std]

    @Fused
    def grad_input(
        xp: Backend, dy: Array, x: Array, mean: Array, std: Array, gamma: Array, *sums: Array
    ) -> Any:
        count = math.prod(call.x.shape[axis] for axis in call.axes)
        return [standardized_grad(dy * gamma, (x - mean) / std, sums[0], sums[1], count) / std]

    def run(dy: Array, x: Array, gamma: Array, mean: Array, std: Array) -> tuple[Array, ...]:
        dbeta, dgamma = (
            fused_sums(terms, (0, 2), dy, x, mean, std).reshape(2, -1).astype(gamma.dtype, copy=False)
        )
        arrays = dy, x, mean, std, gamma[:, None]
        return grad_input(*arrays, *fused_sums(terms, call.axes, *arrays)), dgamma, dbeta

    return run


def softmax(call: Operands) -> Callable[..., Array]:
    """A pass for the maxima, one for the sums, and one for the result."""
    axis, raised = call.axis % call.x.ndim, Fused(lambda xp, x, top: [xp.exp(x - top)])
    result = Fused(
        lambda xp, x, top, total: [x - top - xp.log(total) if call.log else xp.exp(x - top) / total]
    )

    def run(x: Array) -> Array:
        top = cupy.max(x, axis, keepdims=True)
        return result(x, top, *fused_sums(raised, (axis,), x, top))

    return run


def softmax_grad(call: Operands) -> Callable[..., Array]:
    """A pass for the sums, and one for the result."""
    axis, terms = call.axis % call.y.ndim, Fused(lambda xp, dy, y: [dy if call.log else dy * y])
    result = Fused(lambda xp, dy, y, total: [dy - xp.exp(y) * total if call.log else y * (dy - total)])
    return lambda dy, y: result(dy, y, *fused_sums(terms, (axis,), dy, y))
