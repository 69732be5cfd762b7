"""BatchNorm and LayerNorm: a pass for each statistic and one for the result, with no large temporaries."""

import math
from typing import Any

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.kernels.cuda.fusion import fused, fused_sum
from mxparams.ops.nn import batch_norm, normalization
from mxparams.ops.nn.moments import count_along
from mxparams.ops.options import Shape
from mxparams.ops.registry import kernel


def _scaled(xp: Backend, x: Array, factor: Any) -> Array:
    return x * factor


def _spread(xp: Backend, x: Array, mean: Array, share: float) -> Array:
    return xp.square(x - mean) * share


def _moments(data: Array, axes: Shape) -> tuple[Array, Array]:
    share = 1 / count_along(data, axes)
    mean = fused_sum(_scaled, axes, data, share)
    return mean, fused_sum(_spread, axes, data, mean, share)


def _standardized(xp: Backend, x: Array, mean: Array, inverse_std: Array, gamma: Any, beta: Array) -> Array:
    return ((x - mean) * inverse_std * gamma + beta).astype(x.dtype)


def _aligned(xp: Backend, grad: Array, gamma: Any, x: Array, mean: Array, inverse_std: Array) -> Array:
    return grad * gamma * (x - mean) * inverse_std


def _by_data(
    xp: Backend, grad: Array, gamma: Any, x: Array, mean: Array, inverse_std: Array, *rest: Array
) -> Array:
    """`rest` is the sums of `grad * gamma` and of `_aligned`, and the share of one value in them."""
    total, alignment, share = rest
    taken_back = (total + (x - mean) * inverse_std * alignment) * share
    return ((grad * gamma - taken_back) * inverse_std).astype(x.dtype)


def _has_values(op: Any, specs: Any) -> bool:
    return math.prod(specs[0].shape) > 0 and len(specs[0].shape) > 1


@kernel("cuda", _has_values)
class BatchNorm(batch_norm.BatchNorm):
    widens_half = False

    def moments_of(self, xp: Backend, data: Array, axes: Shape) -> tuple[Array, Array, Array]:
        return None, *_moments(data, axes)

    def standardize(self, data: Array, centered: Array, beta: Array, memo: Any) -> Array:
        return fused(_standardized, data, memo.mean, memo.scale, 1, beta)

    def gradients(self, xp: Backend, grad: Array, data: Array, memo: Any, by_data: bool) -> tuple[Array, ...]:
        axes, statistics = self._layout(data)[1], (data, memo.mean, memo.inverse_std)
        by_beta, by_gamma = fused_sum(_scaled, axes, grad, 1), fused_sum(_aligned, axes, grad, 1, *statistics)
        if not by_data:
            return None, by_gamma, by_beta
        gamma, share = memo.scale / memo.inverse_std, memo.from_batch / count_along(data, axes)
        return (
            fused(_by_data, grad, gamma, *statistics, by_beta * gamma, by_gamma * gamma, share),
            by_gamma,
            by_beta,
        )


@kernel("cuda", _has_values)
class LayerNorm(normalization.LayerNorm):
    widens_half = False

    def forward(self, xp: Backend, data: Array, gamma: Array, beta: Array, *, memo: Any) -> tuple[Array, ...]:
        viewed = data.reshape(self.viewed(data.shape))
        memo.mean, variance = _moments(viewed, self.within)
        std = xp.sqrt(variance + self.eps)
        memo.inverse_std = 1 / std
        result = fused(_standardized, viewed, memo.mean, memo.inverse_std, gamma[:, None], beta[:, None])
        return result.reshape(data.shape), memo.mean.copy(), std

    def backward(self, xp: Backend, grad: Array, data: Array, gamma: Array, memo: Any) -> tuple[Array, ...]:
        shape = self.viewed(data.shape)
        grad, gamma, statistics = (
            grad.reshape(shape),
            gamma[:, None],
            (data.reshape(shape), memo.mean, memo.inverse_std),
        )
        sums = (
            fused_sum(_scaled, self.within, grad, gamma),
            fused_sum(_aligned, self.within, grad, gamma, *statistics),
        )
        return (
            fused(_by_data, grad, gamma, *statistics, *sums, 1 / shape[1]),
            fused_sum(_aligned, (0, 2), grad, 1, *statistics),
            fused_sum(_scaled, (0, 2), grad, 1),
        )
