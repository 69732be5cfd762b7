"""Optimizer updates, traced from their plain rules: one pass over each array, and many arrays to a launch."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

import cupy
import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.cuda.elementwise import C_TYPES, Fused, declared_parameters, preamble, steps
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.tracing import Traced

Group = list[Array]


class _Waiting(threading.local):
    groups: dict[tuple[Traced, tuple[float, ...], int], list[Group]] | None = None


_waiting = _Waiting()


@contextmanager
def together() -> Iterator[None]:
    """Hold back the updates of a block, and launch those of the same rule and options as one at its end.

    Nothing in the block may read what they write, and no array may be updated twice.
    """
    if _waiting.groups is not None:
        yield
        return
    _waiting.groups = {}
    try:
        yield
    finally:
        held, _waiting.groups = _waiting.groups, None
        for (program, parameters, device_id), groups in held.items():
            with cupy.cuda.Device(device_id):
                _launch(program, parameters, groups)


def update(call: Operands) -> Callable[..., None]:
    """An update in place. Within `together` it waits for others of its kind."""
    alone = Fused(call.rule)
    program, parameters = alone.traced(call.arrays)
    may_wait = all(isinstance(value, float) for value in parameters)  # and not an array on the device

    def run(*arrays: Array) -> None:
        if _waiting.groups is not None and may_wait and all(array.flags.c_contiguous for array in arrays):
            _waiting.groups.setdefault((program, parameters, arrays[0].device.id), []).append(list(arrays))
        else:
            alone(*arrays)

    return run


def _launch(program: Traced, parameters: Sequence[float], groups: Sequence[Group]) -> None:
    ends = np.cumsum([group[0].size for group in groups]).tolist()
    rows = [(start, *(array.data.ptr for array in group)) for start, group in zip([0, *ends], groups)]
    table = _on_device(tuple(rows), groups[0][0].device.id)
    _kernel(program)(table, len(rows), *parameters, min(program.dtypes).type(0), size=ends[-1])


@cache
def _kernel(program: Traced) -> Any:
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
        steps(program),
        *(f"a{number} = {types[number]}({value});" for number, value in program.writes),
    ]
    # CuPy includes the header of float16 only if a parameter has that type.
    unused = f"{min(program.dtypes)} unused"
    return cupy.ElementwiseKernel(
        ", ".join(["raw int64 table", "int64 rows", *declared_parameters(program), unused]),
        "",
        "\n".join(lines),
        "mxparams_updates",
        preamble=preamble(program.precision),
        no_return=True,
    )


@lru_cache(maxsize=64)
def _on_device(rows: tuple[tuple[int, ...], ...], device_id: int) -> Array:
    """Weights keep their addresses, so their table is sent once and not in every step."""
    return cupy.asarray(np.array(rows, np.int64))
