"""The transforms of Winograd's F(tile, kernel), on vectors of channels.

A tile of results is `A.T @ ((G @ w @ G.T) * (B.T @ x @ B)) @ A`. The matrices evaluate polynomials at some
points and at infinity, and interpolate there (Toom-Cook).
"""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numba.core import cgutils

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.cpu.native import Floats, instruction
from mxparams.ops.kernels.cpu.vectors import (
    INT,
    VECTOR,
    Builder,
    Vector,
    absolute,
    if_less,
    load,
    multiply_add,
    store,
)

FORMS = (
    ((2, 2), (3, 3)),
    ((4, 4), (3, 3)),
    ((2, 2), (5, 5)),
    ((1, 2), (1, 7)),
    ((2, 1), (7, 1)),
)
"""The shapes of a tile of results and of the kernel. Compiled code takes an index, the `form`."""
_POINTS = (), (0, 1, -1), (0, 0.625, -0.625, 1.5, -1.5), (0, 1, -1, 0.5, -0.5, 2, -2)  # which round well


class Matrices(NamedTuple):
    """Those along one axis."""

    a: Array
    g: Array
    b: Array


def _matrices(tile: int, kernel: int) -> Matrices:
    span = tile + kernel - 1
    a, g, square = (
        np.vstack([np.vander(_POINTS[max(span // 2 - 1, 0)], terms, increasing=True), np.eye(terms)[-1]])
        for terms in (tile, kernel, span)
    )
    b = np.linalg.inv(square).round(12)
    leading = np.array([column[np.flatnonzero(column)[-1]] for column in b.T])
    return Matrices(a, g * leading[:, None], b / leading)


def _combination(builder: Builder, weights: Array, values: list[Any]) -> Any:
    """A weighted sum. Its even and odd terms go apart, since opposite points share them."""

    def added(terms: list[tuple[float, Any]]) -> Any:
        (weight, total), *others = sorted(terms, key=lambda term: term[0] != 1)
        total = total if weight == 1 else builder.fmul(total, VECTOR(weight))
        for weight, value in others:
            total = multiply_add(builder, value, VECTOR(weight), total)
        return total

    terms = list(zip(weights.astype(np.float32).tolist(), values))
    even, odd = ([term for term in terms[parity::2] if term[0]] for parity in (0, 1))
    if not (even and odd):
        return added(even + odd)
    lead = odd[-1][0]
    return added([(1, added(even)), (lead, added([(weight / lead, value) for weight, value in odd]))])


def _transform(matrix_of: Callable[[Matrices], Array], magnitudes: bool = False) -> Any:
    """The instruction for `y = M @ x @ M.T`, which also gives the least magnitudes in `x`.

    Each grid of vectors has a step for its rows and one for its columns.
    """

    def emit(
        builder: Builder, form: int, x: Floats, x_row: int, x_step: int, y: Floats, y_row: int, y_step: int
    ) -> Vector:
        def at(square: Any, row: Any, step: Any, i: int, j: int) -> Any:
            return builder.gep(square, [builder.add(builder.mul(row, INT(i)), builder.mul(step, INT(j)))])

        def smaller(left: Any, right: Any) -> Any:
            return if_less(builder, left, right, left, right)

        least = cgutils.alloca_once_value(builder, VECTOR(math.inf))
        for number, shapes in enumerate(FORMS):
            down, across = map(matrix_of, map(_matrices, *shapes))
            with builder.if_then(builder.icmp_signed("==", form, INT(number))):
                halves = []
                for i in range(down.shape[1]):
                    line = [load(builder, at(x, x_row, x_step, i, j)) for j in range(across.shape[1])]
                    sizes = [absolute(builder, value) for value in line]
                    builder.store(smaller(builder.load(least), reduce(smaller, sizes)), least)
                    line = sizes if magnitudes else line
                    halves.append([_combination(builder, weights, line) for weights in across])
                for j, column in enumerate(zip(*halves)):
                    for i, weights in enumerate(down):
                        store(builder, at(y, y_row, y_step, i, j), _combination(builder, weights, [*column]))
        return builder.load(least)

    return instruction(emit)


transform_input = _transform(lambda m: m.b.T)
transform_filter = _transform(lambda m: m.g)
transform_output = _transform(lambda m: m.a.T)
transform_output_grad = _transform(lambda m: m.a)
transform_filter_grad = _transform(lambda m: m.g.T)
bound_filter_grad = _transform(lambda m: abs(m.g.T), magnitudes=True)
