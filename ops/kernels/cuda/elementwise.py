"""Traced array code as one kernel."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import cupy
import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.recurrent import present
from mxparams.ops.primitives.tracing import Traced, trace

C_TYPES = {"float16": "float16", "float32": "float", "float64": "double"}

_FUNCTIONS = """
__device__ F maximum(F x, F y) { return x > y || x != x ? x : y; }  // a NaN on either side wins, as in NumPy
__device__ F minimum(F x, F y) { return x < y || x != x ? x : y; }
__device__ F where(F test, F x, F y) { return test != 0 ? x : y; }
__device__ F sign(F x) { return x != x ? x : F((x > 0) - (x < 0)); }"""


class Fused:
    """`rule(xp, *arrays)` as a kernel. It is traced once for each set of dtypes; a None stays None."""

    def __init__(self, rule: Callable[..., Any]) -> None:
        self._rule = rule
        self._traces: dict[tuple[Any, ...], tuple[Traced, tuple[Any, ...]]] = {}

    def traced(self, arrays: Sequence[Array]) -> tuple[Traced, tuple[Any, ...]]:
        """The steps for such arrays, and the values of their parameters."""
        key = tuple(None if array is None else array.dtype for array in arrays)
        if key not in self._traces:

            def with_gaps(xp: Backend, *terms: Any) -> Any:
                rest = iter(terms)
                return self._rule(xp, *(None if dtype is None else next(rest) for dtype in key))

            found = trace(with_gaps, present(*key))
            self._traces[key] = found.without_values(), found.parameters
        return self._traces[key]

    def __call__(self, *arrays: Array, out: Array = None, dtype: Any = None) -> Any:
        """One pass, which may change the arrays. Results lie in memory as the first of the largest does."""
        program, parameters = self.traced(arrays)
        given = present(*arrays)
        shape = np.broadcast_shapes(*(array.shape for array in given))
        model = max(given, key=lambda array: array.size)
        order = memory_order(model) if model.shape == shape else tuple(range(len(shape)))
        results = [
            empty_in_order(shape, dtype or given[0].dtype, order) if out is None else out
            for _ in program.results
        ]
        written = dict(program.writes)
        inputs = [array for number, array in enumerate(given) if number not in written]
        outputs = [*(given[number] for number in written), *results]
        if order != tuple(range(len(shape))):  # neighbouring threads must touch neighbouring addresses
            inputs, outputs = (
                [cupy.broadcast_to(array, shape).transpose(order) for array in group]
                for group in (inputs, outputs)
            )
        if outputs:
            _kernel(program, tuple(result.dtype for result in results))(*inputs, *parameters, *outputs)
        return results[0] if len(results) == 1 else results or None


def elementwise(call: Operands) -> Callable[..., Any]:
    """A rule in one pass."""
    fused, shape = Fused(call.rule), call.shape
    if np.broadcast_shapes(*(array.shape for array in call.arrays)) == shape:
        return partial(fused, dtype=call.dtype)
    return lambda *arrays: fused(*(cupy.broadcast_to(array, shape) for array in arrays), dtype=call.dtype)


def add(call: Operands) -> Callable[..., Array]:
    """Unlike CuPy's own sum, it goes through memory in order, whatever the layout."""
    return lambda x, y, out=None: _add(x, y, out=out)


_add = Fused(lambda xp, x, y: [x + y])


def memory_order(array: Array) -> Shape:
    """The axes, from the one with the longest stride."""
    if array.flags.c_contiguous or 0 in array.strides:
        return tuple(range(array.ndim))
    return tuple(sorted(range(array.ndim), key=lambda axis: -abs(array.strides[axis])))


def empty_in_order(shape: Shape, dtype: Any, order: Shape) -> Array:
    """A new array with this `memory_order`."""
    array = cupy.empty([shape[axis] for axis in order], dtype)
    return array if list(order) == sorted(order) else array.transpose(*map(order.index, range(len(order))))


def preamble(precision: np.dtype) -> str:
    """The type `F`, and the functions that steps call."""
    return f"typedef {C_TYPES[precision.name]} F;{_FUNCTIONS}"


def steps(program: Traced) -> str:
    """The C++ statements that compute `v0`, `v1`, ..."""
    return "\n".join(f"const F v{number} = {step};" for number, step in enumerate(program.steps))


def declared_parameters(program: Traced) -> list[str]:
    """CuPy's declarations of `p0`, `p1`, ..."""
    return [f"{dtype} p{number}" for number, dtype in enumerate(program.parameters)]


@cache
def _kernel(program: Traced, dtypes: tuple[np.dtype, ...]) -> Any:
    stores = [(f"a{number}", program.dtypes[number], value) for number, value in program.writes]
    stores += [(f"r{number}", dtypes[number], value) for number, (_, value) in enumerate(program.results)]
    read = [f"{dtype} a{n}" for n, dtype in enumerate(program.dtypes) if n not in dict(program.writes)]
    assignments = [f"{name} = {C_TYPES[dtype.name]}({value});" for name, dtype, value in stores]
    return cupy.ElementwiseKernel(
        ", ".join(read + declared_parameters(program)),
        ", ".join(f"{dtype} {name}" for name, dtype, _ in stores),
        "\n".join([steps(program), *assignments]),
        "mxparams_fused",
        preamble=preamble(program.precision),
    )
