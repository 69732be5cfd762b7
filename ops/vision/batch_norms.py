"""The variants of batch normalization that vision models use."""

from typing import Any

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import Unsupported
from mxparams.ops.masking import zero_unless
from mxparams.ops.nn.batch_norm import BatchNorm, BatchNormalization
from mxparams.ops.options import Positive
from mxparams.ops.registry import operator


@operator("_contrib_SyncBatchNorm")
class SyncBatchNorm(BatchNormalization):
    """`BatchNorm` along axis 1, whose statistics are meant to span the batches of `ndev` devices.

    Here a device's pass ends before the next one's begins, so it trains only with `ndev=1` or with
    `use_global_stats`. Prediction works with any `ndev`. The output "var" is the variance.
    """

    ndev: Positive = 1
    key: str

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
        if training and not self.use_global_stats and self.ndev > 1:
            raise Unsupported(
                f"ndev is {self.ndev}, but sharing statistics between devices is not supported. Set ndev "
                "(num_devices in Gluon) to 1: each device then normalizes its own part of the batch"
            )
        return super().forward(xp, data, gamma, beta, moving_mean, moving_var, training=training, memo=memo)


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
