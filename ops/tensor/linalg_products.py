"""Products of matrices, and division by triangular ones, in the manner of BLAS. Leading axes are a batch."""

from mxparams.ops.backend import scipy
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of, merge_shapes
from mxparams.ops.tensor.axis_rules import at_least_2d
from mxparams.ops.tensor.products import infer_batched_product, product_gradients, transposed
from mxparams.ops.value_checks import require_all


class Linalg(Operator):
    """The base of the `linalg` operators."""

    accepts = FLOATS
    widens_half = True


def square_matrices(shapes: Shapes) -> Shape:
    """The shape of A, whose last two axes must have one size."""
    shape = at_least_2d(shapes, "A")
    require(merge_shapes(shape[-1:], shape[-2:-1]), f"A must hold square matrices, but has shape {shape}")
    shapes.A = (*shape[:-2], shape[-1], shape[-2])
    return shapes.A


def triangle(xp: Backend, array: Array, lower: bool = True) -> Array:
    """Matrices with zeros outside their lower or upper triangle."""
    return xp.tril(array) if lower else xp.triu(array)


def solve_triangular(xp: Backend, factor: Array, rhs: Array, lower: bool) -> Array:
    """`inverse(factor) @ rhs`. Only that triangle of the factor is read."""
    diagonal = factor.diagonal(0, -2, -1)
    require_all(diagonal != 0, diagonal, "a triangular matrix is singular: its diagonal has a 0")
    if factor.ndim == 2 and rhs.size:
        return scipy(xp, "linalg").solve_triangular(factor, rhs, lower=lower, check_finite=False)
    factor = triangle(xp, factor, lower)
    # The general solver takes a batch at once. On an upper triangle it neither pivots nor eliminates.
    if lower:
        return xp.linalg.solve(factor[..., ::-1, ::-1], rhs[..., ::-1, :])[..., ::-1, :]
    return xp.linalg.solve(factor, rhs)


def _scale(array: Array, factor: float) -> Array:
    return array if factor == 1 else array * factor


@operator("_linalg_gemm2", "linalg_gemm2")
class Gemm2(Linalg):
    """`alpha * A @ B`, either of them transposed. The matrices' rows lie along `axis`."""

    transpose_a: bool = False
    transpose_b: bool = False
    alpha: float = 1.0
    axis: int = -2

    higher_order = "traced"

    def infer_shape(self, shapes: Shapes) -> None:
        ndim = len(at_least_2d(shapes, "B" if shapes.peek("A") is None else "A"))
        axis = axis_of(self.axis, ndim)
        require(axis < ndim - 1, f"axis is {self.axis}, but the last axis is that of the columns")
        infer_batched_product(shapes, ("A", "B"), (self.transpose_a, self.transpose_b), axis)

    def forward(self, xp: Backend, A: Array, B: Array) -> Array:
        left = transposed(self._swap_row_axis(A), self.transpose_a)
        right = transposed(self._swap_row_axis(B), self.transpose_b)
        return self._swap_row_axis(_scale(left @ right, self.alpha))

    def backward(self, xp: Backend, grad: Array, A: Array, B: Array, wanted: list[bool]) -> list[Array]:
        grad, A, B = map(self._swap_row_axis, (_scale(grad, self.alpha), A, B))
        gradients = product_gradients(xp, grad, A, B, (self.transpose_a, self.transpose_b), wanted)
        return list(map(self._swap_row_axis, gradients))

    def _swap_row_axis(self, array: Array) -> Array:
        """The array with `axis` in the place of the rows, or back."""
        return array if array is None or self.axis == -2 else array.swapaxes(self.axis, -2)


@operator("_linalg_gemm", "linalg_gemm")
class Gemm(Gemm2):
    """`alpha * A @ B + beta * C`, where A and B may be transposed. The matrices' rows lie along `axis`."""

    beta: float = 1.0
    axis: int = -2

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("out", "C")
        super().infer_shape(shapes)
        shapes.same("out", "C")

    def forward(self, xp: Backend, A: Array, B: Array, C: Array) -> Array:  # type: ignore[override]
        product = super().forward(xp, A, B)
        if self.beta:  # as in BLAS, C is not even read otherwise
            product += _scale(C, self.beta)
        return product

    def backward(self, xp: Backend, grad: Array, A: Array, B: Array, wanted: list[bool]) -> list[Array]:
        return [*super().backward(xp, grad, A, B, wanted), _scale(grad, self.beta)]


@operator("_linalg_syrk", "linalg_syrk")
class Syrk(Linalg):
    """`alpha * A @ A.T`, or with `transpose`, `alpha * A.T @ A`."""

    transpose: bool = False
    alpha: float = 1.0

    higher_order = "traced"

    def infer_shape(self, shapes: Shapes) -> None:
        *batch, rows, columns = at_least_2d(shapes, "A")
        shapes.out = (*batch, columns, columns) if self.transpose else (*batch, rows, rows)

    def forward(self, xp: Backend, A: Array) -> Array:
        return _scale(transposed(A, self.transpose) @ transposed(A, not self.transpose), self.alpha)

    def backward(self, grad: Array, A: Array) -> Array:
        both = _scale(grad + transposed(grad), self.alpha)
        return A @ both if self.transpose else both @ A


class Triangular(Linalg):
    """The base of operators that apply one triangle of A, perhaps transposed, to either side of B."""

    transpose: bool = False
    rightside: bool = False
    lower: bool = True
    alpha: float = 1.0

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("B", "out")
        *batch, rows, columns = at_least_2d(shapes, "B")
        shapes.A = (*batch, columns, columns) if self.rightside else (*batch, rows, rows)
        *batch, size, _ = square_matrices(shapes)
        shapes.B = shapes.out = (*batch, rows, size) if self.rightside else (*batch, size, columns)

    def triangle_gradient(self, xp: Backend, grad: Array, other: Array) -> Array:
        """The gradient of A in its product with `other`."""
        full = transposed(other) @ grad if self.rightside else grad @ transposed(other)
        return triangle(xp, transposed(full, self.transpose), self.lower)


@operator("_linalg_trmm", "linalg_trmm")
class Trmm(Triangular):
    """`alpha * A @ B`, or with `rightside`, `alpha * B @ A`, for a triangular A."""

    def forward(self, xp: Backend, A: Array, B: Array) -> Array:
        return self._product(xp, A, B, self.transpose)

    def backward(self, xp: Backend, grad: Array, A: Array, B: Array) -> tuple[Array, Array]:
        of_triangle = self.triangle_gradient(xp, grad, B) * self.alpha
        return of_triangle, self._product(xp, A, grad, not self.transpose)

    def _product(self, xp: Backend, A: Array, B: Array, transpose: bool) -> Array:
        factor = transposed(triangle(xp, A, self.lower), transpose)
        return _scale(B @ factor if self.rightside else factor @ B, self.alpha)


@operator("_linalg_trsm", "linalg_trsm")
class Trsm(Triangular):
    """The X for which `A @ X`, or with `rightside` `X @ A`, is `alpha * B`, for a triangular A."""

    def forward(self, xp: Backend, A: Array, B: Array) -> Array:
        return _scale(self._solution(xp, A, B, self.transpose), self.alpha)

    def backward(self, xp: Backend, grad: Array, A: Array, out: Array) -> tuple[Array, Array]:
        solved = self._solution(xp, A, grad, not self.transpose)
        return -self.triangle_gradient(xp, solved, out), _scale(solved, self.alpha)

    def _solution(self, xp: Backend, A: Array, B: Array, transpose: bool) -> Array:
        flip = transpose != self.rightside  # X @ A = B is A.T @ X.T = B.T
        factor = transposed(A, flip)
        solution = solve_triangular(xp, factor, transposed(B, self.rightside), self.lower != flip)
        return transposed(solution, self.rightside)
