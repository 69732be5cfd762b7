"""Every kernel, best first. A call runs on the first that supports it, and otherwise on the reference."""

from mxparams.ops.dtypes import FLOAT16
from mxparams.ops.primitives.base import Kernel, Operands
from mxparams.ops.primitives.elementwise import elementwise, update


def _always(call: Operands) -> bool:
    return True


def _of_one_wide_dtype(call: Operands) -> bool:
    """numba has no float16."""
    return len({array.dtype for array in call.arrays}) == 1 and call.arrays[0].dtype != FLOAT16


CPU = [
    Kernel(update, "cpu.elementwise:update", _of_one_wide_dtype, floor=1 << 16),
]

CUDA = [
    Kernel(update, "cuda.updates:update", _always),
    Kernel(elementwise, "cuda.elementwise:elementwise", _always),
]

for _kernel in CPU + CUDA:
    _kernel.primitive.kernels.append(_kernel)
