"""Operators that turn any value into a loss, or stop its gradient."""

import math
from typing import Any, Literal

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.registry import operator


class Identity(Operator):
    """The base of operators that differ only in their gradient."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return data


@operator("MakeLoss")
class MakeLoss(Operator):
    """Passes its input on, and gives every element the gradient `grad_scale / divisor`.

    The divisor is 1 for normalization "null", the number of rows for "batch" (all axes but the last),
    and for "valid" the number of elements above `valid_thresh`.
    """

    grad_scale: float = 1.0
    valid_thresh: float = 0.0
    normalization: Literal["null", "batch", "valid"] = "null"

    accepts = FLOATS
    memo_views_inputs = False

    def forward(self, xp: Backend, data: Array, *, memo: Any) -> Array:
        if self.normalization == "valid":
            memo.divisor = xp.count_nonzero(data > self.valid_thresh)
        else:
            memo.divisor = math.prod(data.shape[:-1]) if self.normalization == "batch" else 1
        memo.dtype = data.dtype
        return data

    def backward(self, xp: Backend, memo: Any) -> Array:
        divisor = max(int(memo.divisor), 1) if xp is np else xp.maximum(memo.divisor, 1)
        return xp.asarray(self.grad_scale / divisor, memo.dtype)


@operator("make_loss", "_sparse_make_loss")
class UnitLoss(Identity):
    """Passes its input on, and gives every element the gradient 1."""

    def list_outputs(self) -> tuple[str, ...]:
        return ("loss",)

    def backward(self, xp: Backend) -> Array:
        return xp.ones(())


@operator("BlockGrad", "stop_gradient", "_sparse_stop_gradient")
class BlockGrad(Identity):
    """Passes its input on, and lets no gradient back."""
