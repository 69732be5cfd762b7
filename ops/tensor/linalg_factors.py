"""Factorizations, inverses and determinants, in the manner of LAPACK. Leading axes are a batch."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array, Backend, numbered
from mxparams.ops.errors import InvalidValue, require
from mxparams.ops.facts import Shapes
from mxparams.ops.registry import operator
from mxparams.ops.tensor.axis_rules import at_least_2d
from mxparams.ops.tensor.linalg_products import Linalg, solve_triangular, square_matrices, triangle
from mxparams.ops.tensor.products import transposed


def or_refuse(function: Callable[[Array], Any], A: Array, problem: str) -> Any:
    """`function(A)`, or an error with this text if LAPACK gives up."""
    try:
        return function(A)
    except np.linalg.LinAlgError:
        raise InvalidValue(problem) from None


def _symmetrize(xp: Backend, array: Array) -> Array:
    """The symmetric matrices that have this lower triangle."""
    return xp.tril(array) + transposed(xp.tril(array, -1))


def _identity_like(xp: Backend, array: Array) -> Array:
    return xp.broadcast_to(xp.eye(array.shape[-1], dtype=array.dtype), array.shape)


def _for_each_matrix(values: Array, A: Array) -> Array:
    return values.reshape((*A.shape[:-2], 1, 1))


class SquareToSquare(Linalg):
    """The base of operators that give a square matrix for each square matrix."""

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same()
        shapes.out = square_matrices(shapes)


class Cholesky(SquareToSquare):
    """The base of operators on a Cholesky factor. It is L, or with `lower` off its transpose."""

    lower: bool = True

    unlisted = ("lower",)

    def as_lower(self, array: Array) -> Array:
        """The matrices as they are for a lower factor, or back."""
        return transposed(array, not self.lower)


@operator("_linalg_potrf", "linalg_potrf")
class Potrf(Cholesky):
    """The lower triangular L for which `L @ L.T` is A, which is symmetric and positive definite."""

    def forward(self, xp: Backend, A: Array) -> Array:
        return self.as_lower(or_refuse(xp.linalg.cholesky, self.as_lower(A), "A is not positive definite"))

    def backward(self, xp: Backend, grad: Array, out: Array) -> Array:
        upper = transposed(self.as_lower(out))
        half = solve_triangular(xp, upper, _symmetrize(xp, upper @ self.as_lower(grad)), lower=False)
        return 0.5 * solve_triangular(xp, upper, transposed(half), lower=False)


@operator("_linalg_potri", "linalg_potri")
class Potri(Cholesky):
    """The inverse of `A @ A.T`, where A is a lower triangular factor such as `potrf` gives."""

    def forward(self, xp: Backend, A: Array) -> Array:
        inverse = self._inverse(xp, A)
        return transposed(inverse) @ inverse

    def backward(self, xp: Backend, grad: Array, A: Array, out: Array) -> Array:
        full = out @ (grad + transposed(grad)) @ transposed(self._inverse(xp, A))
        return self.as_lower(-triangle(xp, full))

    def _inverse(self, xp: Backend, A: Array) -> Array:
        return solve_triangular(xp, self.as_lower(A), _identity_like(xp, A), lower=True)


@operator("_linalg_inverse", "linalg_inverse")
class Inverse(SquareToSquare):
    """The inverse of each matrix."""

    higher_order = "traced"

    def forward(self, xp: Backend, A: Array) -> Array:
        return or_refuse(xp.linalg.inv, A, "A is singular, so it has no inverse")

    def backward(self, grad: Array, out: Array) -> Array:
        return -(transposed(out) @ grad @ transposed(out))


@operator("_linalg_gelqf", "linalg_gelqf")
class Gelqf(Linalg):
    """Q with orthonormal rows, and then the lower triangular L for which `L @ Q` is A."""

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(2)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("A", "out")
        *batch, rows, columns = at_least_2d(shapes, "A")
        shapes.outputs[1] = (*batch, rows, rows)
        require(rows <= columns, f"A must not have more rows than columns, but has shape {shapes.A}")

    def forward(self, xp: Backend, A: Array) -> list[Array]:
        return [transposed(factor) for factor in xp.linalg.qr(transposed(A))]

    def backward(self, xp: Backend, grads: list[Array], outs: list[Array]) -> Array:
        rows, upper = outs[0], transposed(outs[1])
        coupling = _symmetrize(xp, upper @ grads[1] - grads[0] @ transposed(rows))
        return solve_triangular(xp, upper, grads[0] + coupling @ rows, lower=False)


@operator("_linalg_syevd")
class Syevd(Linalg):
    """The eigenvectors of a symmetric A as rows, and then their eigenvalues, in rising order.

    The largest element of each eigenvector is positive.
    """

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(2)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("A", "out")
        shapes.out = square_matrices(shapes)
        shapes.outputs[1] = shapes.A[:-1]

    def forward(self, xp: Backend, A: Array) -> tuple[Array, Array]:
        values, columns = or_refuse(xp.linalg.eigh, A, "the eigenvalues of A do not converge")
        rows = transposed(columns)
        largest = xp.take_along_axis(rows, xp.abs(rows).argmax(axis=-1)[..., None], axis=-1)
        return rows * xp.sign(largest), values

    def backward(self, xp: Backend, grads: list[Array], outs: list[Array]) -> Array:
        rows, values = outs
        turn = grads[0] @ transposed(rows)
        least_gap = 1e-30 if rows.itemsize == 4 else 1e-100  # keeps it finite where eigenvalues are equal
        gaps = xp.maximum(values[..., :, None] - values[..., None, :], least_gap)
        middle = _symmetrize(xp, (turn - transposed(turn)) / (2 * gaps))
        return transposed(rows) @ (middle + _identity_like(xp, rows) * grads[1][..., None]) @ rows


class SquareToNumber(Linalg):
    """The base of operators that give numbers for each square matrix."""

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.outs = square_matrices(shapes)[:-2]


@operator("_linalg_sumlogdiag", "linalg_sumlogdiag")
class SumLogDiag(SquareToNumber):
    """The sum of the logarithms of each matrix's diagonal."""

    def forward(self, xp: Backend, A: Array) -> Array:
        return xp.log(A.diagonal(0, -2, -1)).sum(axis=-1)

    def backward(self, xp: Backend, grad: Array, A: Array) -> Array:
        return xp.where(xp.eye(A.shape[-1], dtype=bool), _for_each_matrix(grad, A) / A, 0)


@operator("_linalg_det", "linalg_det")
class Det(SquareToNumber):
    """The determinant of each matrix."""

    hidden_outputs = 2

    def list_outputs(self) -> tuple[str, ...]:
        return ("output0",)

    def forward(self, xp: Backend, A: Array) -> Array:
        return xp.linalg.det(A)

    def backward(self, xp: Backend, grad: Array, A: Array, out: Array) -> Array:
        if xp is np and out.all():
            return _for_each_matrix(grad * out, A) * transposed(np.linalg.inv(A))
        # The cofactors exist even where the inverse does not.
        finite = xp.isfinite(A).all(axis=(-2, -1), keepdims=True)  # `svd` refuses the others
        left, values, right = xp.linalg.svd(xp.where(finite, A, 0))
        others = xp.where(xp.eye(A.shape[-1], dtype=bool), 1, values[..., None]).prod(axis=-2, keepdims=True)
        sign = xp.sign(xp.linalg.det(left) * xp.linalg.det(right))
        return xp.where(finite, _for_each_matrix(grad * sign, A) * ((left * others) @ right), np.nan)


@operator("_linalg_slogdet", "linalg_slogdet")
class SLogDet(SquareToNumber):
    """The sign of each matrix's determinant, and the logarithm of its absolute value."""

    hidden_outputs = 2

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(2)

    def forward(self, xp: Backend, A: Array) -> tuple[Array, ...]:
        return tuple(xp.linalg.slogdet(A))

    def backward(self, xp: Backend, grads: list[Array], A: Array, outs: list[Array]) -> Array:
        regular = _for_each_matrix(outs[0] != 0, A)  # a singular matrix gets no gradient
        inverse = xp.linalg.inv(xp.where(regular, A, _identity_like(xp, A)))
        return _for_each_matrix(grads[1], A) * regular * transposed(inverse)
