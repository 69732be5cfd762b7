"""Softmax and LayerNorm along the last axis. A row is read again only while it is in cache."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.cpu import formulas
from mxparams.ops.kernels.cpu.elementwise import new_array
from mxparams.ops.kernels.cpu.layouts import plain
from mxparams.ops.kernels.cpu.native import Floats, instruction, native
from mxparams.ops.kernels.cpu.team import split
from mxparams.ops.kernels.cpu.vectors import (
    LANES,
    Builder,
    Vector,
    call_llvm,
    if_less,
    keep_first,
    load_first,
    multiply_add,
    repeated,
    store_first,
)
from mxparams.ops.primitives.base import Operands

BLOCK = 64  # rows whose gradients of gamma and beta are summed apart, whatever the number of threads


@instruction
def _exp(builder: Builder, x: Vector) -> Vector:
    return formulas.exp(formulas.Lanes(builder, x)).code


@instruction
def sum_lanes(builder: Builder, x: Vector) -> float:
    """The sum of a vector's values."""
    total = call_llvm(builder, f"vector.reduce.fadd.v{LANES}f32", ir.FloatType(), ir.FloatType()(0), x)
    total.fastmath.add("reassoc")
    return total


@instruction
def _largest(builder: Builder, x: Vector) -> float:
    largest = call_llvm(builder, f"vector.reduce.fmax.v{LANES}f32", ir.FloatType(), x)
    largest.fastmath.add("nnan")
    return largest


def _by_rows(function: Callable[..., None], call: Operands) -> Callable[..., Array]:
    shape, size, new = call.arrays[0].shape, call.arrays[0].size, new_array(call.arrays[0].shape)

    def run(*arrays: Array) -> Array:
        result = new()
        split(function, size // shape[-1], 16 * size, shape[-1], call.log, *map(plain, arrays), result)
        return result

    return run


def softmax(call: Operands) -> Callable[..., Array]:
    """`y`."""
    return _by_rows(_softmax, call)


@native
def _softmax(first: int, stop: int, size: int, log: bool, x: Floats, y: Floats) -> None:
    for row in range(first * size, stop * size, size):
        largest, total = repeated(-np.inf), repeated(0)
        for j in range(0, size, LANES):  # a NaN is passed over here, and spreads through the sum
            scores = load_first(x + (row + j), size - j)
            scores = if_less(repeated(0), keep_first(repeated(1), size - j), scores, largest)
            largest = if_less(largest, scores, scores, largest)
        largest = repeated(_largest(largest))
        for j in range(0, size, LANES):
            shifted = keep_first(load_first(x + (row + j), size - j) - largest, size - j)
            weights = keep_first(_exp(shifted), size - j)
            store_first(y + (row + j), size - j, shifted if log else weights)
            total = total + weights
        norm = repeated(np.log(sum_lanes(total)) if log else 1 / sum_lanes(total))
        for j in range(0, size, LANES):
            values = load_first(y + (row + j), size - j)
            store_first(y + (row + j), size - j, values - norm if log else values * norm)


def softmax_grad(call: Operands) -> Callable[..., Array]:
    """`dx`."""
    return _by_rows(_softmax_grad, call)


@native
def _softmax_grad(first: int, stop: int, size: int, log: bool, dy: Floats, y: Floats, dx: Floats) -> None:
    for row in range(first * size, stop * size, size):
        total = repeated(0)
        for j in range(0, size, LANES):
            grad = load_first(dy + (row + j), size - j)
            total = total + (grad if log else grad * load_first(y + (row + j), size - j))
        total = repeated(sum_lanes(total))
        for j in range(0, size, LANES):
            grad, out = load_first(dy + (row + j), size - j), load_first(y + (row + j), size - j)
            store_first(dx + (row + j), size - j, grad - _exp(out) * total if log else (grad - total) * out)


def standardize(call: Operands) -> Callable[..., Any]:
    """`y`, the means and the standard deviations."""
    (rows, size, _), new = call.x.shape, new_array(call.x.shape)

    def run(*arrays: Array) -> Any:
        results = new(), np.empty((rows, 1, 1), np.float32), np.empty((rows, 1, 1), np.float32)
        split(_standardize, rows, 8 * rows * size, size, call.eps, *map(plain, arrays), *results)
        return results

    return run


@native
def _standardize(
    first: int, stop: int, size: int, eps: float, x: Floats, gamma: Floats, beta: Floats, y: Floats,
    mean: Floats, std: Floats,
) -> None:  # fmt: skip
    for i in range(first, stop):
        row, total, squares = i * size, repeated(0), repeated(0)
        for j in range(0, size, LANES):
            total = total + load_first(x + (row + j), size - j)
        rough = sum_lanes(total) / np.float32(size)
        center, total = repeated(rough), repeated(0)
        for j in range(0, size, LANES):
            centered = keep_first(load_first(x + (row + j), size - j) - center, size - j)
            total, squares = total + centered, multiply_add(centered, centered, squares)
        mean[i] = rough + sum_lanes(total) / np.float32(size)  # so a row of equal values gives exactly beta
        std[i] = math.sqrt(sum_lanes(squares) / np.float32(size) + eps)
        center, scale = repeated(mean[i]), repeated(np.float32(1) / std[i])
        for j in range(0, size, LANES):
            x_hat = (load_first(x + (row + j), size - j) - center) * scale
            values = multiply_add(x_hat, load_first(gamma + j, size - j), load_first(beta + j, size - j))
            store_first(y + (row + j), size - j, values)


def standardize_grad(call: Operands) -> Callable[..., Any]:
    """`dx`, `dgamma` and `dbeta`."""
    (rows, size, _), new = call.x.shape, new_array(call.x.shape)

    def run(*arrays: Array) -> Any:
        dx, sums = new(), np.zeros((2, -(-rows // BLOCK), size), np.float32)
        split(_standardize_grad, sums.shape[1], 3 * dx.nbytes, rows, size, *map(plain, arrays), dx, *sums)
        return dx, *sums.sum(axis=1)

    return run


@native
def _standardize_grad(
    first: int, stop: int, rows: int, size: int, dy: Floats, x: Floats, gamma: Floats, mean: Floats,
    std: Floats, dx: Floats, dgamma: Floats, dbeta: Floats,
) -> None:  # fmt: skip
    for i in range(first * BLOCK, min(stop * BLOCK, rows)):
        row, block, center, scale = (
            i * size,
            i // BLOCK * size,
            repeated(mean[i]),
            repeated(np.float32(1) / std[i]),
        )
        total = alignment = repeated(0)
        for j in range(0, size, LANES):
            count, at = size - j, block + j
            grad, x_hat = (
                load_first(dy + (row + j), count),
                (load_first(x + (row + j), count) - center) * scale,
            )
            store_first(dgamma + at, count, multiply_add(grad, x_hat, load_first(dgamma + at, count)))
            store_first(dbeta + at, count, grad + load_first(dbeta + at, count))
            grad = grad * load_first(gamma + j, count)
            total, alignment = total + grad, alignment + keep_first(grad * x_hat, count)
        total, alignment = repeated(sum_lanes(total) / size), repeated(sum_lanes(alignment) / size)
        for j in range(0, size, LANES):
            grad = load_first(dy + (row + j), size - j) * load_first(gamma + j, size - j)
            x_hat = (load_first(x + (row + j), size - j) - center) * scale
            store_first(dx + (row + j), size - j, (grad - total - x_hat * alignment) * scale)
