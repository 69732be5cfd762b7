"""Traced steps as one compiled loop over planes, rows and vectors of columns."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple

from numba import types
from numba.core import cgutils

from mxparams.ops.kernels.caching import module_from
from mxparams.ops.kernels.cpu.formulas import Lanes
from mxparams.ops.kernels.cpu.native import Floats, Ints, Pointer, instruction
from mxparams.ops.kernels.cpu.vectors import INT, LANES, VECTOR, Builder, load_first, repeated, store_first
from mxparams.ops.primitives.tracing import Traced

_SOURCE = """from mxparams.ops.kernels.cpu.formulas import *
from mxparams.ops.kernels.cpu.loops import Box, loop_over
from mxparams.ops.kernels.cpu.native import Floats, Ints, native


def formula({arguments}):
    {steps}
    return {{{stores}}}


Arrays, loop = loop_over(formula, {read}, {arrays}, {parameters})
{driver}"""


class Box(NamedTuple):
    """Where a loop starts and stops along each of its three axes."""

    front: int
    back: int
    top: int
    bottom: int
    left: int
    right: int


@cache
def compile_loop(program: Traced, driver: str) -> Callable[..., None]:
    """The function `run` of `driver`: source that calls `loop(box, strides, parameters, arrays)`.

    `arrays` are the program's, and then one for each result. `strides` has three for each, in elements. The
    last of them is 1, or 0 in an array that is only read.
    """
    read, parameters = len(program.dtypes), len(program.parameters)
    stores = [*program.writes, *enumerate((name for _, name in program.results), read)]
    source = _SOURCE.format(
        arguments=", ".join([*(f"a{n}" for n in range(read)), *(f"p{n}" for n in range(parameters))]),
        steps="\n    ".join(f"v{number} = {step}" for number, step in enumerate(program.steps)),
        stores=", ".join(f"{number}: {name}" for number, name in stores),
        read=read,
        arrays=read + len(program.results),
        parameters=parameters,
        driver=driver,
    )
    return module_from(source).run


def loop_over(
    formula: Callable[..., dict[int, Lanes]], read: int, count: int, numbers: int
) -> tuple[Any, Any]:
    """The type of `count` arrays, and the loop of a formula of the first `read` and of some numbers."""
    kind: Any = Annotated[Any, types.UniTuple(Pointer(types.float32), count)]

    @instruction
    def loop(builder: Builder, box: Box, strides: Ints, parameters: Floats, arrays: kind) -> None:
        def item(table: Any, index: int) -> Any:
            return builder.load(builder.gep(table, [INT(index)]))

        def moved(pointers: list[Any], index: Any, axis: int) -> list[Any]:
            return [builder.gep(p, [builder.mul(index, step)]) for p, step in zip(pointers, steps[axis::3])]

        front, back, top, bottom, left, right = cgutils.unpack_tuple(builder, box)
        steps = [item(strides, index) for index in range(3 * count)]
        constants = [Lanes(builder, repeated(builder, item(parameters, index))) for index in range(numbers)]
        with cgutils.for_range(builder, back, start=front) as plane:
            planes = moved(cgutils.unpack_tuple(builder, arrays), plane.index, 0)
            with cgutils.for_range(builder, bottom, start=top) as row:
                rows = moved(planes, row.index, 1)
                sources = [_readable(builder, *pair) for pair in zip(rows[:read], steps[2::3])]
                with cgutils.for_range_slice(builder, left, right, INT(LANES)) as (column, _):
                    rest = builder.sub(right, column)
                    values = [Lanes(builder, load_first(builder, p, rest)) for p in moved(sources, column, 2)]
                    for number, value in formula(*values, *constants).items():
                        store_first(builder, builder.gep(rows[number], [column]), rest, value.code)

    return kind, loop


def _readable(builder: Builder, row: Any, step: Any) -> Any:
    """The row or, if it repeats one value, a vector of that. So the inner loop needs no branch."""
    spare = cgutils.alloca_once(builder, VECTOR)
    repeats = builder.icmp_signed("==", step, INT(0))
    with builder.if_then(repeats):
        builder.store(repeated(builder, builder.load(row)), spare)
    return builder.select(repeats, builder.bitcast(spare, row.type), row)
