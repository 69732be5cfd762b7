"""Dropout."""

from typing import Any, Literal

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Fraction, Shape
from mxparams.ops.random.generator import Generator
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of


def dropout_mask(rng: Generator, shape: Shape, dtype: np.dtype, p: float) -> Array:
    """Factors that are 0 with probability `p`, and whose mean is 1. As in MXNet, `p` of 1 gives NaN."""
    keep = np.float32(1) - np.float32(p)
    mask = (rng.uniform(shape, dtype) <= keep).astype(dtype)
    mask *= 1 / keep
    return mask


@operator("Dropout")
class Dropout(Operator):
    """In training, zeroes each element with probability `p` and scales the others to keep the mean.

    One draw is shared along `axes`. With mode "always" it also drops outside training.
    """

    p: Fraction = 0.5
    mode: Literal["always", "training"] = "training"
    axes: Shape = ()
    cudnn_off: bool | None = False

    hidden_outputs = 1
    accepts = FLOATS
    memo_views_inputs = False
    higher_order = "traced"

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same()
        self._mask_shape(shapes.data)

    def has_effects(self, training: bool) -> bool:
        return self.p > 0 and (training or self.mode == "always")

    def forward(self, xp: Backend, data: Array, *, training: bool, rng: Generator, memo: Any) -> Array:
        if not self.has_effects(training):
            memo.mask = None
            return data
        memo.mask = dropout_mask(rng, self._mask_shape(data.shape), data.dtype, self.p)
        return data * memo.mask

    def backward(self, grad: Array, memo: Any) -> Array:
        return grad if memo.mask is None else grad * memo.mask

    def _mask_shape(self, shape: Shape) -> Shape:
        shared = {axis_of(axis, len(shape), "axes") for axis in self.axes}
        return tuple(1 if axis in shared else size for axis, size in enumerate(shape))
