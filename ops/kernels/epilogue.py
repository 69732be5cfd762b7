"""`Epilogue`: the element-wise steps that follow a layer in prediction, done in the layer's own result."""

import math
from typing import NamedTuple

import numpy as np

from mxparams.ops.declaration import Array

UNBOUNDED = (-math.inf, math.inf)


class Epilogue(NamedTuple):
    """`clip(x * scale + shift + addend, *bounds)`, where the first two go by channel. None skips a step."""

    scale: Array = None
    shift: Array = None
    addend: Array = None
    bounds: tuple[float, float] = UNBOUNDED

    def after(self, bias: Array) -> "Epilogue":
        """The steps that add a bias first."""
        if bias is None:
            return self
        shift = bias if self.scale is None else bias * self.scale
        return self._replace(shift=shift if self.shift is None else shift + self.shift)

    def finish(self, result: Array) -> Array:
        """Overwrite an array (batch, channels, ...) with the outcome."""
        if self.scale is not None:
            result *= by_channel(self.scale, result)
        if self.shift is not None:
            result += by_channel(self.shift, result)
        if self.addend is not None:
            result += self.addend
        return result if self.bounds == UNBOUNDED else result.clip(*self.bounds, out=result)


def by_channel(values: Array, array: Array) -> Array:
    """A value for each channel, in the shape that broadcasts along axis 1 of the array."""
    return np.reshape(values, (-1, *[1] * (array.ndim - 2)))
