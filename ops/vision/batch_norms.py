"""The variants of batch normalization that vision models use."""

from collections.abc import Generator
from typing import Any

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.masking import zero_unless
from mxparams.ops.nn.batch_norm import BatchNorm, BatchNormalization
from mxparams.ops.options import Positive
from mxparams.ops.primitives.elementwise import update
from mxparams.ops.primitives.normalization import bn_apply, bn_grad, bn_scale, bn_stats
from mxparams.ops.registry import operator


@operator("_contrib_SyncBatchNorm")
class SyncBatchNorm(BatchNormalization):
    """`BatchNorm` along axis 1, whose statistics span the batches of `ndev` devices.

    In training, the calls with one `key` wait for each other. As in MXNet, each device counts alike,
    whatever the size of its batch. The output "var" is the variance.
    """

    ndev: Positive = 1
    key: str

    def peers(self, training: bool) -> int:
        return self.ndev if training and not self.use_global_stats else 1

    def forward_together(
        self, xp: Backend, data: Array, gamma: Array, beta: Array, *moving: Array, memo: Any
    ) -> Generator[Any, Array, None]:
        """Yield this device's statistics, receive those of all, and yield the outputs."""
        if self.fix_gamma:
            update(xp, gamma, rule=self._reset_gamma)
        means, variances = (yield xp.stack(bn_stats(xp, data, axis=1))).swapaxes(0, 1)
        mean = means.mean(axis=0)
        var = (variances + (means - mean) ** 2).mean(axis=0)
        memo.stats = mean, var
        y = bn_apply(xp, data, mean, var, gamma, beta, axis=1, eps=self.eps)
        yield (y, mean.copy(), var.copy()) if self.output_mean_var else (y,)

    def backward_together(
        self, xp: Backend, dy: Array, data: Array, gamma: Array, beta: Array, *moving: Array, memo: Any
    ) -> Generator[Any, Array, None]:
        """`std * dx = gamma * (dy - mean(dy) - x_hat * mean(dy * x_hat))`, with means over all devices."""
        params = dict(axis=1, eps=self.eps)
        dx, dgamma, dbeta = bn_grad(xp, dy, data, *memo.stats, gamma, beta, from_batch=False, **params)
        sums = (yield xp.stack([dgamma, dbeta])).mean(axis=0)
        slope, shift = sums * bn_scale(xp, memo.stats[1], gamma, self.eps) / -(data.size // data.shape[1])
        dx = bn_apply(xp, data, *memo.stats, slope, shift, dx, **params)
        update(xp, *moving, *memo.stats, rule=self._move_averages)
        yield dx, None if self.fix_gamma else dgamma, dbeta, None, None


@operator("_contrib_BatchNormWithReLU")
class BatchNormWithReLU(BatchNorm):
    """`BatchNorm`, with negative results set to 0."""

    @property
    def hidden_outputs(self) -> int:  # type: ignore[override]
        return super().hidden_outputs + 1

    def lowers(self) -> bool:
        return False

    def forward(
        self,
        xp: Backend,
        data: Array,
        gamma: Array,
        beta: Array,
        moving_mean: Array,
        moving_var: Array,
        *,
        training: bool,
        memo: Any,
    ) -> Any:
        results = super().forward(
            xp, data, gamma, beta, moving_mean, moving_var, training=training, memo=memo
        )
        normalized = results[0] if self.output_mean_var else results
        xp.maximum(normalized, 0, out=normalized)
        return results

    def backward(  # type: ignore[override]
        self,
        xp: Backend,
        grad: Array,
        out: Array,
        data: Array,
        moving_mean: Array,
        moving_var: Array,
        memo: Any,
        wanted: list[bool],
    ) -> tuple[Array, ...]:
        return super().backward(
            xp, zero_unless(xp, out > 0, grad), data, moving_mean, moving_var, memo, wanted
        )
