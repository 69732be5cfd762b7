"""Batch normalization."""

from typing import Any

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOAT32, FLOATS
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.primitives.elementwise import update
from mxparams.ops.primitives.normalization import bn_apply, bn_grad, bn_scale, bn_stats
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of

PER_CHANNEL = ("gamma", "beta", "moving_mean", "moving_var")


class BatchNormalization(Operator):
    """What both versions of the operator compute."""

    eps: float = 0.001
    momentum: float = 0.9
    fix_gamma: bool = True
    use_global_stats: bool = False
    output_mean_var: bool = False

    aux = ("moving_mean", "moving_var")
    initial_values = {"moving_mean": '["zero", {}]', "moving_var": '["one", {}]'}
    accepts = FLOATS

    @property
    def hidden_outputs(self) -> int:  # type: ignore[override]
        return 0 if self.output_mean_var else 2

    def list_outputs(self) -> tuple[str, ...]:
        return ("output", "mean", "var") if self.output_mean_var else ("output",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("data", "out")
        self._state_per_channel(shapes, (shapes.data[self._channel_axis(len(shapes.data))],))

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.same("data", "out")
        self._state_per_channel(dtypes, np.promote_types(dtypes.data, FLOAT32))

    def lowers(self) -> bool:
        return not self.output_mean_var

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
        axis = self._channel_axis(data.ndim)
        if training and self.fix_gamma:
            update(xp, gamma, rule=self._reset_gamma)
        memo.from_batch = training and not self.use_global_stats
        mean, var = bn_stats(xp, data, axis=axis) if memo.from_batch else (moving_mean, moving_var)
        memo.norm = mean, var, None if self.fix_gamma else gamma, beta
        y = bn_apply(xp, data, *memo.norm, axis=axis, eps=self.eps)
        return (y, mean.copy(), self._second_moment(xp, var)) if self.output_mean_var else y

    def backward(
        self,
        xp: Backend,
        grad: Array,
        data: Array,
        moving_mean: Array,
        moving_var: Array,
        memo: Any,
        wanted: list[bool],
    ) -> tuple[Array, ...]:
        params = dict(axis=self._channel_axis(data.ndim), eps=self.eps, from_batch=memo.from_batch)
        dx, dgamma, dbeta = bn_grad(xp, grad, data, *memo.norm, needs_dx=wanted[0], **params)
        if memo.from_batch:
            update(xp, moving_mean, moving_var, *memo.norm[:2], rule=self._move_averages)
        return dx, None if self.fix_gamma else dgamma, dbeta

    def _reset_gamma(self, xp: Backend, gamma: Array) -> None:
        """As MXNet does, so that weight decay leaves no other value in checkpoints."""
        if xp is not np or gamma.flags.writeable:
            gamma[...] = 1

    def _move_averages(
        self, xp: Backend, moving_mean: Array, moving_var: Array, mean: Array, var: Array
    ) -> None:
        moving_mean[...] = self.momentum * moving_mean + (1 - self.momentum) * mean
        moving_var[...] = self.momentum * moving_var + (1 - self.momentum) * var

    def _state_per_channel(self, facts: Any, value: Any) -> None:
        for name in PER_CHANNEL:
            setattr(facts, name, value)
        for index in range(1, len(facts.outputs)):
            facts.outputs[index] = value

    def _channel_axis(self, ndim: int) -> int:
        return axis_of(1, ndim, "the axis of the channels")

    def _second_moment(self, xp: Backend, var: Array) -> Array:
        """What the output named "var" holds."""
        return var.copy()


@operator("BatchNorm")
class BatchNorm(BatchNormalization):
    """Standardizes each channel, then scales it by `gamma` (unless `fix_gamma`) and shifts it by `beta`.

    Training uses the batch's statistics, and its backward pass moves `moving_mean` and `moving_var` towards
    them; otherwise those two are used. The output named "var" holds `1 / sqrt(variance + eps)`.
    """

    axis: int = 1
    cudnn_off: bool = False
    min_calib_range: float | None = None
    max_calib_range: float | None = None

    def _channel_axis(self, ndim: int) -> int:
        return axis_of(self.axis, ndim)

    def _second_moment(self, xp: Backend, var: Array) -> Array:
        return bn_scale(xp, var, None, self.eps)


@operator("BatchNorm_v1")
class BatchNormV1(BatchNormalization):
    """The older `BatchNorm`, whose channels are on axis 1 and whose output "var" is the variance."""

    own_states = BatchNormalization.aux
