"""Factorizations and solutions, with NumPy's conventions. Leading axes are a batch."""

import math
from typing import Literal

import numpy as np

from mxparams.ops.declaration import Array, Backend, numbered
from mxparams.ops.dtypes import NUMBERS
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.numpy.bases import variant
from mxparams.ops.options import Positive, Shape
from mxparams.ops.registry import operator
from mxparams.ops.tensor.axes import inverse_order
from mxparams.ops.tensor.axis_rules import at_least_2d, distinct_axes
from mxparams.ops.tensor.linalg_factors import Inverse, Syevd, or_refuse
from mxparams.ops.tensor.linalg_products import Linalg, square_matrices
from mxparams.ops.tensor.products import transposed

variant("_npi_cholesky", "_linalg_potrf")

_INVERSE = Inverse.configure({})


@operator("_npi_svd")
class Svd(Linalg):
    """U, the singular values in falling order, and V, for A with no more rows than columns.

    `U * values @ V` is A, and the largest element of each row of V is positive.
    """

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(3)

    def infer_shape(self, shapes: Shapes) -> None:
        *batch, rows, columns = shapes.outputs[2] = at_least_2d(shapes, "A")
        shapes.outputs[0], shapes.outputs[1] = (*batch, rows, rows), (*batch, rows)
        require(rows <= columns, f"A must not have more rows than columns, but has shape {shapes.A}")

    def forward(self, xp: Backend, A: Array) -> tuple[Array, ...]:
        left, values, right = or_refuse(
            lambda a: xp.linalg.svd(a, False), A, "the SVD of A does not converge"
        )
        if not A.size:
            return left, values, right
        signs = xp.sign(xp.take_along_axis(right, xp.abs(right).argmax(axis=-1)[..., None], axis=-1))
        return left * transposed(signs), values, right * signs

    def backward(self, xp: Backend, grads: list[Array], outs: list[Array]) -> Array:
        (left, values, right), (of_left, of_values, of_right) = outs, grads
        rows, columns = values[..., :, None], values[..., None, :]
        gaps, turns = columns**2 - rows**2, (transposed(left) @ of_left, right @ transposed(of_right))
        of_u, of_v = (xp.where(gaps == 0, 0, (turn - transposed(turn)) / gaps) for turn in turns)
        middle = of_u * columns + rows * of_v + xp.eye(values.shape[-1]) * of_values[..., None]
        outside = xp.where(rows == 0, 0, (of_right - transposed(turns[1]) @ right) / rows)
        return left @ (middle @ right + outside)


def _solve(xp: Backend, matrices: Array, right: Array) -> Array:
    return (
        or_refuse(lambda a: xp.linalg.solve(a, right), matrices, "the matrix is singular")
        if right.size
        else right
    )


def _solve_gradients(xp: Backend, matrices: Array, solution: Array, grad: Array) -> tuple[Array, Array]:
    of_right = _solve(xp, transposed(matrices), grad)
    return -of_right @ transposed(solution), of_right


@operator("_npi_solve")
class Solve(Linalg):
    """X for which `A @ X` is B. With one axis fewer than A, B holds vectors."""

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("B", "out")
        shape = square_matrices(shapes)
        shapes.B = shape[:-1] + shapes.of_rank("B", len(shape) - 1, len(shape))[len(shape) - 1 :]

    def forward(self, xp: Backend, A: Array, B: Array) -> Array:
        return _solve(xp, A, B if B.ndim == A.ndim else B[..., None])

    def backward(self, xp: Backend, grad: Array, A: Array, out: Array) -> tuple[Array, Array]:
        return _solve_gradients(xp, A, *(x if x.ndim == A.ndim else x[..., None] for x in (out, grad)))


@operator("_npi_tensorinv")
class TensorInverse(Linalg):
    """The inverse of the matrix whose rows are the first `ind` axes."""

    ind: Positive = 2

    def infer_shape(self, shapes: Shapes) -> None:
        rows, columns = shapes.a[: self.ind], shapes.a[self.ind :]
        shapes.out = columns + rows
        require(
            math.prod(rows) == math.prod(columns), f"a of shape {shapes.a} is not square at ind {self.ind}"
        )

    def forward(self, xp: Backend, a: Array) -> Array:
        return _INVERSE.forward(xp, _square(a))

    def backward(self, grad: Array, out: Array) -> Array:
        return _INVERSE.backward(_square(grad), _square(out))


def _square(array: Array) -> Array:
    return array.reshape((math.isqrt(array.size),) * 2)


@operator("_npi_tensorsolve")
class TensorSolve(Linalg):
    """x for which `tensordot(a, x, x.ndim)` is b, after the axes `a_axes` of a were moved to its end."""

    a_axes: Shape = ()

    def infer_shape(self, shapes: Shapes) -> None:
        shape = tuple(shapes.a[axis] for axis in self._order(len(shapes.a)))
        shapes.out = shape[len(shapes.b) - len(shape) :]
        size = math.prod(shapes.out)
        fits = math.prod(shapes.b) == size and math.prod(shape) == size * size
        require(fits, f"a of shape {shapes.a} and b of shape {shapes.b} make no square system")

    def forward(self, xp: Backend, a: Array, b: Array) -> Array:
        return _solve(xp, _square(a.transpose(self._order(a.ndim))), b.reshape(b.size, 1))

    def backward(self, xp: Backend, grad: Array, a: Array, out: Array) -> tuple[Array, Array]:
        moved = a.transpose(order := self._order(a.ndim))
        of_a, of_b = _solve_gradients(xp, _square(moved), out.reshape(out.size, 1), grad.reshape(out.size, 1))
        return of_a.reshape(moved.shape).transpose(inverse_order(order)), of_b

    def _order(self, ndim: int) -> Shape:
        staying = sorted({*range(ndim)} - distinct_axes(self.a_axes, ndim))
        return (*staying, *(axis % ndim for axis in self.a_axes))


@operator("_npi_pinv")
class PseudoInverse(Linalg):
    """The pseudo-inverse, in which singular values up to `rcond` times the largest count as 0."""

    hermitian: bool = False

    on_host = True

    def infer_shape(self, shapes: Shapes) -> None:
        *batch, rows, columns = at_least_2d(shapes, "A")
        shapes.out = (*batch, columns, rows)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.same("A", "out")

    def forward(self, xp: Backend, A: Array, rcond: Array) -> Array:
        return or_refuse(
            lambda a: np.linalg.pinv(a, rcond, self.hermitian), A, "the SVD of A does not converge"
        )


@operator("_npi_pinv_scalar_rcond")
class PseudoInverseAtNumber(PseudoInverse):
    """The pseudo-inverse, with a number as `rcond`."""

    rcond: float = 1e-15
    hermitian: bool = False

    def forward(self, xp: Backend, A: Array) -> Array:  # type: ignore[override]
        return super().forward(xp, A, self.rcond)


@operator("_npi_eigvals")
class Eigenvalues(Linalg):
    """The eigenvalues, which must be real."""

    accepts = NUMBERS  # type: ignore[assignment]
    on_host = True

    def infer_shape(self, shapes: Shapes) -> None:
        shape = square_matrices(shapes)
        for index in range(len(shapes.outputs)):
            shapes.outputs[index] = shape if index else shape[:-1]

    def forward(self, xp: Backend, A: Array) -> list[Array]:
        values, vectors = or_refuse(np.linalg.eig, A, "the eigenvalues of A do not converge")
        bound = np.sqrt(np.finfo(values.dtype).eps) * np.abs(values).max(initial=0)
        require((np.abs(values.imag) <= bound).all(), "A has complex eigenvalues, which no dtype can hold")
        return [values.real, vectors.real]


@operator("_npi_eig")
class Eigen(Eigenvalues):
    """The eigenvalues, which must be real, and the eigenvectors as columns."""

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(2)


@operator("_npi_eigvalsh")
class SymmetricEigenvalues(Eigenvalues):
    """The eigenvalues, in rising order, of the symmetric matrix that has A's lower or upper triangle."""

    UPLO: Literal["L", "U"] = "L"

    on_host = False

    def forward(self, xp: Backend, A: Array) -> list[Array]:
        if not A.size:
            return [xp.zeros(A.shape[:-1]), A]
        rows, values = Syevd.configure({}).forward(xp, transposed(A, self.UPLO == "U"))
        return [values, transposed(rows)]


@operator("_npi_eigh")
class SymmetricEigen(SymmetricEigenvalues, Eigen):
    """Those eigenvalues, and the eigenvectors as columns. The largest element of each is positive."""
