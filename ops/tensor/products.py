"""Matrix products."""

import math
from typing import Literal

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import InvalidValue, require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Positive, Shape
from mxparams.ops.primitives.products import matmul
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, known, merge_shapes, replaced
from mxparams.ops.thresholds import floor

_SMALL = 1 << 10  # elements of operands whose product takes less time than choosing a kernel


def transposed(matrices: Array, really: bool = True) -> Array:
    """Each matrix in the last two axes transposed, if `really`."""
    return matrices.swapaxes(-1, -2) if really else matrices


def product_gradients(
    xp: Backend, grad: Array, lhs: Array, rhs: Array, flips: tuple[bool, bool], wanted: list[bool]
) -> list[Array]:
    """The gradients of `lhs @ rhs`, where `flips` says which operands were transposed first."""

    def product(a: Array, transpose_a: bool, b: Array, transpose_b: bool) -> Array:
        if xp is np and a.shape[-2 if transpose_a else -1] == 1:  # `matmul` is slow at a depth of 1
            return np.einsum("...ik,...kj->...ij", transposed(a, transpose_a), transposed(b, transpose_b))
        return matmul(xp, a, b, transpose_a=transpose_a, transpose_b=transpose_b)

    # Each is formed in the layout of its operand, so that nothing has to be reordered afterwards.
    of_lhs = (rhs, flips[1], grad, True) if flips[0] else (grad, False, rhs, not flips[1])
    of_rhs = (grad, True, lhs, flips[0]) if flips[1] else (lhs, not flips[0], grad, False)
    return [product(*operands) if needed else None for operands, needed in zip((of_lhs, of_rhs), wanted)]


def infer_batched_product(
    shapes: Shapes, names: tuple[str, str], flips: tuple[bool, bool], axis: int
) -> None:
    """State the shapes of a product of matrices, whose rows lie along `axis` and columns along the last."""
    ndim = len(shapes.peek(names[0]) or getattr(shapes, names[1]))
    operands = [shapes.of_rank(name, ndim) for name in names]
    left, right = (_flipped(shape, axis, flip) for shape, flip in zip(operands, flips))
    # Without the axes that the result keeps, the two have the same shape.
    shared = merge_shapes(replaced(left[:-1], axis, left[-1]), right[:-1])
    if shared is None:
        given = " and ".join(f"{name} of shape {shape}" for name, shape in zip(names, operands))
        raise InvalidValue(f"{given} cannot be multiplied")
    shapes.out = (*replaced(shared, axis, left[axis]), right[-1])
    left, right = (*shapes.out[:-1], shared[axis]), replaced(shapes.out, axis, shared[axis])
    for name, shape, flip in zip(names, (left, right), flips):
        setattr(shapes, name, _flipped(shape, axis, flip))


def _flipped(shape: Shape, axis: int, really: bool) -> Shape:
    return (*replaced(shape[:-1], axis, shape[-1]), shape[axis]) if really else shape


class Product(Operator):
    """The base of `dot` and `batch_dot`."""

    transpose_a: bool = False
    transpose_b: bool = False
    forward_stype: Literal["csr", "default", "row_sparse"] | None = None

    accepts = FLOATS
    widens_half = True
    higher_order = "traced"

    def lowers(self) -> bool:
        return True


@operator("dot", "_sparse_dot")
class Dot(Product):
    """Products summed over the last axis of lhs and the first of rhs; transposing picks the other end."""

    def infer_shape(self, shapes: Shapes) -> None:
        lhs, rhs = shapes.lhs, shapes.rhs
        require(lhs and rhs, "lhs and rhs must each have an axis")
        left, rows = (lhs[0], lhs[1:]) if self.transpose_a else (lhs[-1], lhs[:-1])
        right, columns = (rhs[-1], rhs[:-1]) if self.transpose_b else (rhs[0], rhs[1:])
        agree = not known(left, right) or left == right
        require(agree, f"lhs of shape {lhs} and rhs of shape {rhs} cannot be multiplied")
        shapes.out = rows + columns
        shapes.lhs = (right, *rows) if self.transpose_a else (*rows, right)
        shapes.rhs = (*columns, left) if self.transpose_b else (left, *columns)

    def forward(self, xp: Backend, lhs: Array, rhs: Array) -> Array:
        left, right = (lhs, rhs) if lhs.ndim == rhs.ndim == 2 else self._matrices(lhs, rhs)
        if xp is np and left.size + right.size < floor(_SMALL):
            return (left.T if self.transpose_a else left).dot(right.T if self.transpose_b else right)
        return matmul(xp, left, right, transpose_a=self.transpose_a, transpose_b=self.transpose_b)

    def backward(self, xp: Backend, grad: Array, lhs: Array, rhs: Array, wanted: list[bool]) -> list[Array]:
        left, right = self._matrices(lhs, rhs)
        grad = grad.reshape((left.shape[self.transpose_a], right.shape[not self.transpose_b]))
        return product_gradients(xp, grad, left, right, (self.transpose_a, self.transpose_b), wanted)

    def _matrices(self, lhs: Array, rhs: Array) -> tuple[Array, Array]:
        return _matrix(lhs, 1 if self.transpose_a else -1), _matrix(rhs, -1 if self.transpose_b else 1)


def _matrix(array: Array, split: int) -> Array:
    if array.ndim == 2:
        return array
    return array.reshape((math.prod(array.shape[:split]), math.prod(array.shape[split:])))


@operator("batch_dot")
class BatchDot(Product):
    """The products of corresponding matrices, which are the last two of at least three axes."""

    def infer_shape(self, shapes: Shapes) -> None:
        ndim = len(shapes.lhs)
        require(ndim >= 3, f"lhs and rhs must have at least 3 axes, not {ndim}")
        if known(shapes.lhs[-1], shapes.of_rank("rhs", ndim)[-2]):  # MXNet concludes nothing until then
            infer_batched_product(shapes, ("lhs", "rhs"), (self.transpose_a, self.transpose_b), ndim - 2)

    def forward(self, xp: Backend, lhs: Array, rhs: Array) -> Array:
        return matmul(xp, lhs, rhs, transpose_a=self.transpose_a, transpose_b=self.transpose_b)

    def backward(self, xp: Backend, grad: Array, lhs: Array, rhs: Array, wanted: list[bool]) -> list[Array]:
        return product_gradients(xp, grad, lhs, rhs, (self.transpose_a, self.transpose_b), wanted)


@operator("khatri_rao")
class KhatriRao(Operator):
    """The Kronecker product of matrices, column by column."""

    num_args: Positive

    count_option = "num_args"
    unlisted = ("num_args",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.of_rank("out", 2)
        for index in range(self.num_args):
            shapes.inputs[index] = (UNKNOWN, shapes.out[1])
            shapes.out = (UNKNOWN, shapes.inputs[index][1])
        shapes.out = (math.prod(shape[0] for shape in shapes.inputs), UNKNOWN)

    def forward(self, xp: Backend, *args: Array) -> Array:
        return math.prod(self._spread(args))

    def backward(self, grad: Array, inputs: list[Array]) -> list[Array]:
        factors = self._spread(inputs)
        grad = grad.reshape([len(matrix) for matrix in inputs] + [grad.shape[1]])
        gradients = []
        for index in range(self.num_args):
            others = tuple(axis for axis in range(self.num_args) if axis != index)
            gradients.append((grad * math.prod(factors[axis] for axis in others)).sum(axis=others))
        return gradients

    def _spread(self, matrices: Array) -> list[Array]:
        """The matrices with their rows each on an axis of its own."""
        return [
            matrix.reshape(len(matrix), *[1] * (self.num_args - 1 - index), matrix.shape[1])
            for index, matrix in enumerate(matrices)
        ]
