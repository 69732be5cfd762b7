"""Sums of traced terms that fill the device.

Each sum is cut into parts with a thread for each, and a second launch adds the parts. There are no atomic
additions, so the digits repeat.
"""

import math
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

import cupy
import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.cuda.elementwise import Fused, declared_parameters, memory_order, preamble, steps
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.recurrent import present
from mxparams.ops.primitives.tracing import Traced

THREADS = 1 << 17  # about as many as a large card runs at once
NARROW_LIMIT = 1 << 30  # elements, up to which indices have 32 bits, which divide much faster
_FEWEST_TERMS = 16  # for a thread, unless the sum is shorter
_WARP = 32

identity = Fused(lambda xp, x: [x])


def index_type(*sizes: int) -> np.dtype:
    """The dtype of indices into arrays of these sizes."""
    return np.dtype("int32" if max(sizes) <= NARROW_LIMIT else "int64")


def fused_sums(terms: Fused, axes: Shape, *arrays: Array) -> Array:
    """The sum of each result of a rule, stacked, in its precision. The `axes` stay, with size 1.

    The other arrays broadcast to the first.
    """
    program, parameters = terms.traced(arrays)
    shape, order = arrays[0].shape, memory_order(arrays[0])
    kept, along = [a for a in range(len(shape)) if a not in axes], [a for a in order if a in axes]
    sums, length = (math.prod(shape[axis] for axis in group) for group in (kept, along))
    # Neighbouring threads must read neighbouring addresses: in one sum, or in the next.
    is_inner = next((axis in axes for axis in reversed(order) if shape[axis] > 1), False)
    parts = max(min(max(THREADS // sums, _WARP * is_inner), length // _FEWEST_TERMS), 1)
    views = [cupy.broadcast_to(array, shape).transpose(kept + along) for array in present(*arrays)]
    partial = cupy.empty((len(program.results), sums, parts), program.precision)
    kernel = _kernel(program, len(kept), len(shape), is_inner, index_type(sums * length))
    kernel(*views, *parameters, sums, length, parts, partial, size=sums * parts)
    total = partial if parts == 1 else partial.sum(axis=2)
    return total.reshape(-1, *(1 if axis in axes else size for axis, size in enumerate(shape)))


def sum_along(call: Operands) -> Callable[[Array], Array]:
    """float16 is summed in float32."""
    shape = [size for axis, size in enumerate(call.x.shape) if axis not in call.axes]
    return lambda x: fused_sums(identity, call.axes, x).reshape(shape).astype(x.dtype, copy=False)


def channel_sum(call: Operands) -> Callable[[Array], Array]:
    """The gradient of a bias."""
    return sum_along(SimpleNamespace(x=call.x, axes=other_axes(call)))


def other_axes(call: Operands) -> Shape:
    """The axes of `x` but `axis`."""
    return tuple(axis for axis in range(call.x.ndim) if axis != call.axis)


@cache
def _kernel(program: Traced, kept: int, ndim: int, is_inner: bool, index: np.dtype) -> Any:
    def locate(flat: str, axes: range) -> str:
        inner = "".join(
            f"at[{a}] = rest % I(x0.shape()[{a}]); rest /= I(x0.shape()[{a}]); " for a in axes[:0:-1]
        )
        return f"{{ I rest = {flat}; {inner}at[{axes[0]}] = rest; }}" if axes else ""

    results = range(len(program.results))
    lines = [
        "const I sum = I(i) / parts, part = I(i) % parts;"
        if is_inner
        else "const I sum = I(i) % sums, part = I(i) / sums;",
        f"ptrdiff_t at[{ndim}]; F totals[{len(results)}] = {{}};",
        locate("sum", range(kept)),
        "for (I term = part; term < length; term += parts) {",
        locate("term", range(kept, ndim)),
        *(f"const F a{number} = F(x{number}[at]);" for number in range(len(program.dtypes))),
        steps(program),
        *(f"totals[{number}] += {value};" for number, (_, value) in enumerate(program.results)),
        "}",
        *(f"partial[({number}LL * sums + sum) * parts + part] = totals[{number}];" for number in results),
    ]
    arrays = [f"raw {dtype} x{number}" for number, dtype in enumerate(program.dtypes)]
    return cupy.ElementwiseKernel(
        ", ".join([*arrays, *declared_parameters(program), f"{index} sums, {index} length, {index} parts"]),
        f"raw {program.precision} partial",
        "\n".join(["typedef decltype(+sums) I;", *lines]),
        "mxparams_sums",
        reduce_dims=False,
        preamble=preamble(program.precision),
    )
