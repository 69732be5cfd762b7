"""Running traced array code as one kernel: over arrays, summed along axes, or over many arrays at once."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.tracing import Traced, trace

C_TYPES = {"float16": "float16", "float32": "float", "float64": "double"}

_FUNCTIONS = """
__device__ F maximum(F x, F y) { return x > y || x != x ? x : y; }  // a NaN on either side wins, as in NumPy
__device__ F minimum(F x, F y) { return x < y || x != x ? x : y; }
__device__ F where(F test, F x, F y) { return test != 0 ? x : y; }
__device__ F sign(F x) { return x != x ? x : F((x > 0) - (x < 0)); }"""


def elementwise(call: Operands) -> Callable[..., Any]:
    """A rule in one pass. It may change its arrays, and have any number of results."""
    traced = trace(call.rule, [array.dtype for array in call.arrays])
    kernel, written = _elementwise(traced.without_values()), [number for number, _ in traced.writes]
    empty = import_module("cupy").empty

    def run(*arrays: Array) -> Any:
        results = [empty(call.shape, call.dtype) for _ in traced.results]
        read = [array for number, array in enumerate(arrays) if number not in written]
        kernel(*read, *traced.parameters, *(arrays[number] for number in written), *results)
        return results[0] if len(results) == 1 else results or None

    return run


def fused_together(program: Traced, groups: Sequence[Sequence[Array]]) -> None:
    """Run a program that only changes its arrays on many groups of contiguous arrays, in one launch."""
    ends = np.cumsum([group[0].size for group in groups]).tolist()
    rows = [(start, *(array.data.ptr for array in group)) for start, group in zip([0, *ends], groups)]
    table = _on_device(tuple(rows), groups[0][0].device.id)
    _together(program.without_values())(table, len(rows), *program.parameters, size=ends[-1])


def _preamble(program: Traced) -> str:
    return f"typedef {C_TYPES[program.precision.name]} F;{_FUNCTIONS}"


def _steps(program: Traced) -> str:
    return "\n".join(f"const F v{number} = {step};" for number, step in enumerate(program.steps))


def _declared(program: Traced, arrays: Sequence[int]) -> list[str]:
    """CuPy's declarations of some arrays, and of all parameters."""
    parameters = [f"{dtype} p{number}" for number, dtype in enumerate(program.parameters)]
    return [f"{program.dtypes[number]} a{number}" for number in arrays] + parameters


@cache
def _elementwise(program: Traced) -> Any:
    stores = [(f"a{number}", program.dtypes[number], value) for number, value in program.writes]
    stores += [(f"r{number}", dtype, value) for number, (dtype, value) in enumerate(program.results)]
    read = [number for number in range(len(program.dtypes)) if number not in dict(program.writes)]
    return import_module("cupy").ElementwiseKernel(
        ", ".join(_declared(program, read)),
        ", ".join(f"{dtype} {name}" for name, dtype, _ in stores),
        "\n".join(
            [_steps(program), *(f"{name} = {C_TYPES[dtype.name]}({value});" for name, dtype, value in stores)]
        ),
        "mxparams_fused",
        preamble=_preamble(program),
    )


@cache
def _together(program: Traced) -> Any:
    width, types = len(program.dtypes) + 1, [C_TYPES[dtype.name] for dtype in program.dtypes]
    # A row of the table is where a group starts among all elements, and the addresses of its arrays.
    lines = [
        "long long row = 0;",
        "for (long long end = rows; end - row > 1;) {",
        "  const long long middle = (row + end) / 2;",
        f"  if (table[middle * {width}] <= i) row = middle; else end = middle;",
        "}",
        f"const long long at = i - table[row * {width}];",
        *(f"{kind}& a{n} = (({kind}*)table[row * {width} + {n + 1}])[at];" for n, kind in enumerate(types)),
        _steps(program),
        *(f"a{number} = {types[number]}({value});" for number, value in program.writes),
    ]
    return import_module("cupy").ElementwiseKernel(
        ", ".join(["raw int64 table", "int64 rows", *_declared(program, ())]),
        "",
        "\n".join(lines),
        "mxparams_fused_together",
        preamble=_preamble(program),
        no_return=True,
    )


@lru_cache(maxsize=64)
def _on_device(rows: tuple[tuple[int, ...], ...], device_id: int) -> Array:
    """Weights keep their addresses, so their table is sent once and not in every step."""
    return import_module("cupy").asarray(np.array(rows, np.int64))
