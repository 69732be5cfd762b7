"""Traced array code as one loop."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.caching import module_from
from mxparams.ops.kernels.jit import in_threads
from mxparams.ops.kernels.tracing import Traced, trace
from mxparams.ops.primitives.base import Operands

_SOURCE = """from numpy import fabs, sign, sqrt, {precision} as F

from mxparams.ops.kernels.jit import compiled


@compiled
def maximum(x, y):
    return x if (x > y) | (x != x) else y


@compiled
def minimum(x, y):
    return x if (x < y) | (x != x) else y


@compiled
def where(test, x, y):
    return x if test else y


@compiled
def run(parameters, {arrays}):
    {setup}
    for i in range(len(x0)):
        {body}
"""


def update(call: Operands) -> Callable[..., None]:
    """An update in place, of arrays of one size."""
    rule, traced = call.rule, trace(call.rule, [array.dtype for array in call.arrays])
    loop, parameters = _loop(traced.without_values()), np.array(traced.parameters, traced.precision)

    def run(*arrays: Array) -> None:
        if not all(array.flags.carray for array in arrays):
            return rule(np, *arrays)
        flat = [array.reshape(-1) for array in arrays]
        in_threads(
            lambda part: loop(parameters, *[x[part] for x in flat]), len(flat[0]), flat[0].nbytes * len(flat)
        )

    return run


@cache
def _loop(program: Traced) -> Any:
    numbers = range(len(program.dtypes))
    body = [f"a{number} = x{number}[i]" for number in numbers]
    body += [f"v{number} = {step}" for number, step in enumerate(program.steps)]
    body += [f"x{number}[i] = {value}" for number, value in program.writes]
    source = _SOURCE.format(
        precision=program.precision,
        arrays=", ".join(f"x{number}" for number in numbers),
        setup="\n    ".join(f"p{number} = parameters[{number}]" for number in range(len(program.parameters))),
        body="\n        ".join(body),
    )
    return module_from(source).run
