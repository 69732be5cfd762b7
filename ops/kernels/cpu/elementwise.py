"""Element-wise rules and updates, each in one pass over arrays of any strides."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.kernels.cpu.layouts import channels_last, new_image, plain
from mxparams.ops.kernels.cpu.loops import compile_loop
from mxparams.ops.kernels.cpu.native import aligned
from mxparams.ops.kernels.cpu.team import split
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.tracing import Function, trace

_DRIVER = """
@native
def run(first: int, stop: int, table: Ints, parameters: Floats, arrays: Arrays) -> None:
    front, back = (first, stop) if table[0] == 0 else (0, table[1])
    top, bottom = (first, stop) if table[0] == 1 else (0, table[2])
    left, right = (first, stop) if table[0] == 2 else (0, table[3])
    loop(Box(front, back, top, bottom, left, right), table + 4, parameters, arrays)
"""
_WORTH_ALIGNING = 1 << 14  # elements


class Nest(NamedTuple):
    """How the loop goes over arrays of some strides. Those at `misfits` are first copied by `lay_out`."""

    jobs: int
    table: Array  # the axis that threads share, the three sizes, and each array's three strides
    new: Callable[[], Array]
    misfits: Sequence[int]
    lay_out: Callable[[Array], Array]


def new_array(shape: Shape) -> Callable[[], Array]:
    """A maker of empty float32 arrays in C order."""
    size = math.prod(shape)
    return partial(aligned, size, shape) if size >= _WORTH_ALIGNING else partial(np.empty, shape, np.float32)


def elementwise(call: Operands) -> Callable[..., Any]:
    """The results are channels-last if the first whole argument is."""
    shape, results = call.shape, range(call.count)
    (loop, parameters, cost), size = _loop_of(call.rule, len(call.arrays)), math.prod(shape)
    nest_for = lru_cache(8)(partial(_nest, shape, tuple(array.shape for array in call.arrays), call.count))

    def run(*arrays: Array) -> Any:
        jobs, table, new, misfits, lay_out = nest_for(*[array.strides for array in arrays])
        if misfits:
            arrays = tuple(
                lay_out(np.broadcast_to(x, shape)) if n in misfits else x for n, x in enumerate(arrays)
            )
        found = [new() for _ in results]
        split(loop, jobs, size * cost, table, parameters, (*arrays, *found))
        return found if len(found) > 1 else found[0]

    return run


def update(call: Operands) -> Callable[..., None]:
    """An update in place, of arrays of one size."""
    rule, size = call.rule, call.arrays[0].size
    loop, parameters, cost = _loop_of(call.rule, len(call.arrays))
    table = np.array([2, 1, 1, size, *[0, 0, 1] * len(call.arrays)], np.int64)

    def run(*arrays: Array) -> None:
        for array in arrays:
            if not array.flags.carray:
                return rule(np, *arrays)
        split(loop, size, size * cost, table, parameters, arrays)

    return run


@lru_cache(maxsize=64)  # a new learning rate is a new rule, for weights of every shape
def _loop_of(rule: Function, count: int) -> tuple[Callable[..., None], Array, int]:
    """The loop of a rule of this many arrays, its parameters, and its work for each element, in bytes."""
    traced = trace(rule, [FLOAT32] * count)
    cost = max(4 * (count + len(traced.results)), traced.passes // 4)
    return compile_loop(traced.without_values(), _DRIVER), np.array(traced.parameters, np.float32), cost


def _nest(shape: Shape, shapes: Sequence[Shape], results: int, *strides: Shape) -> Nest:
    steps = [steps_within(shape, *pair) for pair in zip(shapes, strides)]
    axes = [axis for axis, size in enumerate(shape) if size > 1]
    leader = next((step for step in steps if all(step[axis] for axis in axes)), None)
    is_last = len(shape) > 2 and leader is not None and leader[1] == 1
    if is_last:
        axes.sort(key=lambda axis: axis == 1)
    dense = [0] * len(shape)
    for place, axis in enumerate(axes):
        dense[axis] = math.prod(shape[inner] for inner in axes[place + 1 :])
    misfits = [number for number, step in enumerate(steps) if axes and step[axes[-1]] not in (0, 1)]
    while True:
        walked = [dense if number in misfits else step for number, step in enumerate(steps)] + [
            dense
        ] * results
        levels = _merge_axes([(shape[axis], [step[axis] for step in walked]) for axis in axes])
        if len(levels) <= 3:
            break
        misfits.append(next(number for number, step in enumerate(walked) if step != dense))
    sizes, columns = zip(*[(1, [1] * len(walked))] * (3 - len(levels)), *levels)
    shared = max(
        range(3), key=(sizes[0], sizes[1], sizes[2] // 256).__getitem__
    )  # rows are better left whole
    table = np.array([shared, *sizes, *chain(*zip(*columns))], np.int64)
    new, lay_out = (new_image(shape), channels_last) if is_last else (new_array(shape), plain)
    return Nest(sizes[shared], table, new, misfits, lay_out)


def steps_within(shape: Shape, own: Shape, strides: Shape) -> list[int]:
    """An array's strides in elements, once it is broadcast to a shape."""
    return [0] * (len(shape) - len(own)) + [
        stride // 4 if size > 1 else 0 for size, stride in zip(own, strides)
    ]


def _merge_axes(levels: list[tuple[int, list[int]]]) -> list[tuple[int, list[int]]]:
    """Each level is a size and every array's step. Neighbours that all arrays walk as one become one."""
    merged = levels[:1]
    for size, steps in levels[1:]:
        if merged[-1][1] == [size * step for step in steps]:
            size *= merged.pop()[0]
        merged.append((size, steps))
    return merged
