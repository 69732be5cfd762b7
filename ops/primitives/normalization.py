"""Batch normalization. `axis` is that of the channels, and a `gamma` of None is 1."""

import math
from typing import Literal

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.masking import zero_unless
from mxparams.ops.primitives.base import UNBOUNDED, Operands, Results, like_first, primitive
from mxparams.ops.primitives.elementwise import along, finish
from mxparams.ops.primitives.moments import moments, standardized_grad, sum_of_products


def _per_channel(call: Operands) -> Results:
    return [((call.x.shape[call.axis],), np.promote_types(call.x.dtype, FLOAT32))] * 2


def _other_axes(x: Array, axis: int) -> tuple[int, ...]:
    return tuple(other for other in range(x.ndim) if other != axis)


def bn_scale(xp: Backend, var: Array, gamma: Array, eps: float) -> Array:
    """`gamma / sqrt(var + eps)`."""
    return (1 if gamma is None else gamma) / xp.sqrt(var + eps)


@primitive(_per_channel, images=("x",))
def bn_stats(xp: Backend, x: Array, *, axis: int) -> tuple[Array, Array]:
    """The mean and the variance of each channel."""
    _, mean, var = moments(xp, x, _other_axes(x, axis))
    return mean.reshape(-1), var.reshape(-1)


@primitive(like_first, images=("x", "addend"), overwrites=("x",))
def bn_apply(
    xp: Backend,
    x: Array,
    mean: Array,
    var: Array,
    gamma: Array,
    beta: Array,
    addend: Array = None,
    out: Array = None,
    *,
    axis: int,
    eps: float,
    bounds: tuple[float, float] = UNBOUNDED,
) -> Array:
    """`clip((x - mean) * gamma / sqrt(var + eps) + beta + addend, *bounds)`."""
    y = xp.subtract(x, along(mean, axis, x.ndim), out=out)
    y *= along(bn_scale(xp, var, gamma, eps), axis, x.ndim)
    y += along(beta, axis, x.ndim)
    return finish(y, addend, bounds)


@primitive(lambda call: [*like_first(call), *_per_channel(call)], images=("dy", "x"), overwrites=("dy",))
def bn_grad(
    xp: Backend,
    dy: Array,
    x: Array,
    mean: Array,
    var: Array,
    gamma: Array,
    beta: Array,
    out: Array = None,
    *,
    axis: int,
    eps: float,
    from_batch: bool,
    needs_dx: bool = True,
    passes: Literal["all", "positive", "within"] = "all",
    bounds: tuple[float, float] = UNBOUNDED,
) -> tuple[Array, Array, Array]:
    """`dx` (None unless needed), `dgamma` and `dbeta`. `from_batch`: mean and variance are those of `x`.

    `dy` `passes` only where the result was "positive" (relu) or "within" `bounds` (clip).
    """
    axes = _other_axes(x, axis)
    if passes != "all":
        y, (low, high) = bn_apply.reference(xp, x, mean, var, gamma, beta, axis=axis, eps=eps), bounds
        dy = zero_unless(xp, y > low if passes == "positive" else (y >= low) & (y <= high), dy)
    x_hat = x - along(mean, axis, x.ndim)
    x_hat *= along(bn_scale(xp, var, None, eps), axis, x.ndim)
    dbeta, dgamma = sum_of_products(xp, axes, dy), sum_of_products(xp, axes, dy, x_hat)
    dx = None
    if needs_dx:
        count = math.prod(x.shape[other] for other in axes)
        dx = standardized_grad(dy, x_hat, dbeta, dgamma, count) if from_batch else dy
        dx = dx * along(bn_scale(xp, var, gamma, eps), axis, x.ndim)
    return dx, dgamma.reshape(-1), dbeta.reshape(-1)
