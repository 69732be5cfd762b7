"""Running traced array code as one kernel: over arrays, summed along axes, or over many arrays at once."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.dtypes import FLOAT32, FLOAT64
from mxparams.ops.kernels.cuda.tracing import Term, Trace
from mxparams.ops.options import Shape

C_TYPES = {"float16": "float16", "float32": "float", "float64": "double"}

Function = Callable[..., Any]


class Program(NamedTuple):
    """A traced function. It reads the arrays `a0`, `a1`, ... and the parameters `p0`, `p1`, ..."""

    precision: np.dtype
    dtypes: tuple[np.dtype, ...]
    parameters: tuple[Any, ...]
    steps: str
    writes: tuple[tuple[int, str], ...]  # the arrays that it changes, and the names of their new values
    results: tuple[tuple[np.dtype, str], ...]

    @property
    def preamble(self) -> str:
        """The definition of `F`."""
        return f"typedef {C_TYPES[self.precision.name]} F;"

    def declared(self, arrays: Sequence[int]) -> list[str]:
        """CuPy's declarations of some arrays, and of all parameters."""
        kinds = [value.dtype if _is_array(value) else self.precision for value in self.parameters]
        return [f"{self.dtypes[n]} a{n}" for n in arrays] + [f"{kind} p{n}" for n, kind in enumerate(kinds)]


def traced(function: Function, arguments: Sequence[Any]) -> tuple[Program, list[Array]]:
    """The program of `function(xp, *arguments)`, and the distinct arrays among the arguments."""
    arrays = {id(value): value for value in arguments if _is_array(value)}
    places = {key: _Place(number, array.dtype) for number, (key, array) in enumerate(arrays.items())}
    key = tuple(places.get(id(value), value) for value in arguments)
    try:
        return _cached_trace(function, key), list(arrays.values())
    except TypeError:  # the function holds an array, such as a learning rate on the device
        return _trace(function, key), list(arrays.values())


def fused(function: Function, *arguments: Any) -> Any:
    """`function(xp, *arguments)` in one pass. It may change its arrays, and return one result or several."""
    program, arrays = traced(function, arguments)
    written = [number for number, _ in program.writes]
    shape = np.broadcast_shapes(*(array.shape for array in arrays))
    results = [import_module("cupy").empty(shape, dtype) for dtype, _ in program.results]
    read = [array for number, array in enumerate(arrays) if number not in written]
    _elementwise(_without_values(program))(
        *read, *program.parameters, *(arrays[n] for n in written), *results
    )
    return results[0] if len(results) == 1 else results


def fused_sum(function: Function, axes: Shape, *arguments: Any) -> Array:
    """The sum of `function(xp, *arguments)` along axes, which stay with size 1. It is float32 or float64."""
    program, arrays = traced(function, arguments)
    shape = np.broadcast_shapes(*(array.shape for array in arrays))
    total = import_module("cupy").empty(
        [1 if a in axes else n for a, n in enumerate(shape)], program.precision
    )
    return _summing(_without_values(program))(*arrays, *program.parameters, total, axis=axes, keepdims=True)


def fused_together(program: Program, groups: Sequence[Sequence[Array]]) -> None:
    """Run a program that only changes its arrays on many groups of contiguous arrays, in one launch."""
    ends = np.cumsum([group[0].size for group in groups]).tolist()
    rows = [(start, *(array.data.ptr for array in group)) for start, group in zip([0, *ends], groups)]
    table = _on_device(tuple(rows), groups[0][0].device.id)
    _together(_without_values(program))(table, len(rows), *program.parameters, size=ends[-1])


class _Place(NamedTuple):
    number: int
    dtype: np.dtype


def _is_array(value: Any) -> bool:
    return hasattr(value, "strides") and not isinstance(value, np.generic)


def _trace(function: Function, arguments: tuple[Any, ...]) -> Program:
    trace = Trace()
    places = dict.fromkeys(value for value in arguments if isinstance(value, _Place))
    terms = {place: trace.step(f"F(a{place.number})", place.dtype) for place in places}
    before = {place: term.name for place, term in terms.items()}
    returned = function(trace, *(terms[value] if isinstance(value, _Place) else value for value in arguments))
    results = [returned] if isinstance(returned, Term) else returned or ()
    dtypes = tuple(place.dtype for place in places)
    return Program(
        FLOAT64 if FLOAT64 in dtypes else FLOAT32,
        dtypes,
        tuple(trace.parameters),
        "\n".join(trace.lines),
        tuple((place.number, term.name) for place, term in terms.items() if term.name != before[place]),
        tuple((term.dtype, term.name) for term in results),
    )


_cached_trace = lru_cache(maxsize=512)(_trace)


def _without_values(program: Program) -> Program:
    """What decides the kernel's source: of an array among the parameters its dtype, of a number nothing."""
    return program._replace(
        parameters=tuple(_Typed(p.dtype) if _is_array(p) else 0 for p in program.parameters)
    )


class _Typed(NamedTuple):
    dtype: np.dtype
    strides: tuple[()] = ()


@cache
def _elementwise(program: Program) -> Any:
    stores = [(f"a{number}", program.dtypes[number], value) for number, value in program.writes]
    stores += [(f"r{number}", dtype, value) for number, (dtype, value) in enumerate(program.results)]
    read = [number for number in range(len(program.dtypes)) if number not in dict(program.writes)]
    return import_module("cupy").ElementwiseKernel(
        ", ".join(program.declared(read)),
        ", ".join(f"{dtype} {name}" for name, dtype, _ in stores),
        "\n".join(
            [program.steps, *(f"{name} = {C_TYPES[dtype.name]}({value});" for name, dtype, value in stores)]
        ),
        "mxparams_fused",
        preamble=program.preamble,
    )


@cache
def _summing(program: Program) -> Any:
    declared = program.declared(range(len(program.dtypes)))
    names = [item.split()[1] for item in declared]
    head = f"__device__ F term({', '.join(f'F {name}' for name in names)})"
    term = f"{head} {{\n{program.steps}\nreturn {program.results[0][1]};\n}}"
    return import_module("cupy").ReductionKernel(
        ", ".join(declared),
        f"{program.precision} total",
        f"term({', '.join(f'F({name})' for name in names)})",
        "a + b",
        "total = a",
        "0",
        "mxparams_fused_sum",
        reduce_type=C_TYPES[program.precision.name],
        preamble=f"{program.preamble}\n{term}",
    )


@cache
def _together(program: Program) -> Any:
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
        program.steps,
        *(f"a{number} = {types[number]}({value});" for number, value in program.writes),
    ]
    return import_module("cupy").ElementwiseKernel(
        ", ".join(["raw int64 table", "int64 rows", *program.declared(())]),
        "",
        "\n".join(lines),
        "mxparams_fused_together",
        preamble=program.preamble,
        no_return=True,
    )


@lru_cache(maxsize=64)
def _on_device(rows: tuple[tuple[int, ...], ...], device_id: int) -> Array:
    """Weights keep their addresses, so their table is sent once and not in every step."""
    return import_module("cupy").asarray(np.array(rows, np.int64))
