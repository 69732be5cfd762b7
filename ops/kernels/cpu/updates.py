"""Optimizer updates as one compiled loop, traced from their plain rules. They need the extra `fast`."""

import math
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT16
from mxparams.ops.kernels import jit
from mxparams.ops.kernels.tracing import traced
from mxparams.ops.kernels.update_forms import Rule, register_forms
from mxparams.ops.optim.several import Several
from mxparams.ops.optim.update import Update

SMALLEST = 2048  # elements; below this the plain rule is done before the compiled one has started


class CompiledUpdate(Update):
    """Put before an update whose rule treats each element alone."""

    def parts(self, xp: Backend, function: Any, arrays: Sequence[Array]) -> None:
        if jit.pays_off(arrays[0].nbytes * len(arrays)) and all(array.flags.c_contiguous for array in arrays):
            import_module("mxparams.ops.kernels.compiled.traced").run(
                *traced(Rule.of(self, function), arrays)
            )
        else:
            super().parts(xp, function, arrays)


def _suits(op: Any, specs: Sequence[Any]) -> bool:
    if jit.mode() == "never" or {spec.dtype for spec in specs} != {specs[0].dtype} - {FLOAT16}:
        return False  # numba has no float16
    return jit.mode() == "always" or any(math.prod(spec.shape) >= SMALLEST for spec in specs)


register_forms("cpu", CompiledUpdate, Several, _suits)
