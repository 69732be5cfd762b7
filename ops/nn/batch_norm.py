"""Batch normalization."""

from typing import Any

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOAT32, FLOATS
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.nn.moments import count_along, moments, summed, through_moments
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of, replaced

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
    widens_half = True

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
        shape, axes = self._layout(data)
        if training and self.fix_gamma and getattr(gamma.flags, "writeable", True):
            gamma[...] = 1  # as MXNet does, so that weight decay leaves no other value in checkpoints
        memo.from_batch = training and not self.use_global_stats
        if memo.from_batch:
            centered, memo.mean, memo.variance = self.moments_of(xp, data, axes)
        else:
            centered, memo.mean, memo.variance = None, moving_mean.reshape(shape), moving_var.reshape(shape)
        memo.inverse_std = 1 / xp.sqrt(memo.variance + self.eps)
        memo.scale = memo.inverse_std if self.fix_gamma else memo.inverse_std * gamma.reshape(shape)
        result = self.standardize(data, centered, beta.reshape(shape), memo)
        return (result, memo.mean.copy(), self._spread(memo).copy()) if self.output_mean_var else result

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
        by_data, by_gamma, by_beta = self.gradients(xp, grad, data, memo, wanted[0])
        if memo.from_batch:
            for moving, current in (moving_mean, memo.mean), (moving_var, memo.variance):
                moving[...] = self.momentum * moving + (1 - self.momentum) * current.reshape(-1)
        return by_data, None if self.fix_gamma else by_gamma, by_beta

    def moments_of(self, xp: Backend, data: Array, axes: Shape) -> tuple[Array, Array, Array]:
        """The centered data, for `standardize` to overwrite, their mean and their variance."""
        return moments(xp, data, axes)

    def standardize(self, data: Array, centered: Array, beta: Array, memo: Any) -> Array:
        """The output."""
        if centered is None:
            result = data * memo.scale
            result += beta - memo.mean * memo.scale
            return result
        centered *= memo.scale
        centered += beta
        return centered

    def gradients(self, xp: Backend, grad: Array, data: Array, memo: Any, by_data: bool) -> tuple[Array, ...]:
        """Those of the data, if it is asked for, of gamma and of beta."""
        axes, centered = self._layout(data)[1], data - memo.mean
        by_beta, by_gamma = summed(xp, axes, grad), summed(xp, axes, grad, centered) * memo.inverse_std
        if not (by_data and memo.from_batch):
            return grad * memo.scale if by_data else None, by_gamma, by_beta
        # The values are only centered, so the factor that standardizes them joins the other one.
        result = through_moments(
            grad, centered, by_beta, by_gamma * memo.inverse_std, count_along(data, axes)
        )
        result *= memo.scale
        return result, by_gamma, by_beta

    def _layout(self, data: Array) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The shape in which a value for each channel broadcasts, and the other axes."""
        axis = self._channel_axis(data.ndim)
        return replaced((1,) * data.ndim, axis, data.shape[axis]), replaced(tuple(range(data.ndim)), axis)

    def _state_per_channel(self, facts: Any, value: Any) -> None:
        for name in PER_CHANNEL:
            setattr(facts, name, value)
        for index in range(1, len(facts.outputs)):
            facts.outputs[index] = value

    def _channel_axis(self, ndim: int) -> int:
        return axis_of(1, ndim, "the axis of the channels")

    def _spread(self, memo: Any) -> Array:
        return memo.variance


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

    def _spread(self, memo: Any) -> Array:
        return memo.inverse_std


@operator("BatchNorm_v1")
class BatchNormV1(BatchNormalization):
    """The older `BatchNorm`, whose channels are on axis 1 and whose output "var" is the variance."""

    own_states = BatchNormalization.aux
