"""Max pooling with a compiled gradient. It needs the extra `fast`."""

import math
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.kernels import jit
from mxparams.ops.nn.pooling import Pooling
from mxparams.ops.registry import kernel

SMALLEST = 2**14  # elements


def _suits(op: Pooling, specs: Sequence[Any]) -> bool:
    if jit.mode() == "never" or op.pool_type != "max" or op.global_pool or len(op.kernel) != 2:
        return False
    return math.prod(specs[0].shape) >= (1 if jit.mode() == "always" else SMALLEST)


@kernel("cpu", _suits)
class MaxPooling(Pooling):
    """NumPy needs five passes for each place in the window."""

    def spread_to_maxima(self, xp: Backend, grad: Array, data: Array, out: Array) -> Array:
        if not jit.pays_off(data.nbytes):
            return super().spread_to_maxima(xp, grad, data, out)
        loops = import_module("mxparams.ops.kernels.compiled.pooling")
        return loops.spread_to_maxima(grad, data, out, self.axes(data.shape))
