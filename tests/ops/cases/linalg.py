"""Matrix products, factorizations and diagonals."""

import numpy as np

from tests.ops.table import NUMBERS, WIDE_FLOATS, Case, edge, refuses, samples

MATRIX = np.arange(6, dtype="float32").reshape(2, 3)
SINGULAR = [[1, 2], [2, 4]]


def flipped(shape, really):
    return shape[::-1] if really else shape


def batch(draw):
    return draw.shape(0, 2, largest=2)


def flags(draw, names):
    return {name: draw.flag() for name in names.split()}


def regular(draw):
    """Square matrices that are far from singular, as are their triangles."""
    size = draw.integer(1, 4)
    return draw.array((*batch(draw), size, size), -0.5, 0.5) + 2 * np.eye(size, dtype=draw.dtype)


@samples("dot", WIDE_FLOATS)
def dot(draw):
    inner, options = draw.shape(1, 1), flags(draw, "transpose_a transpose_b")
    rows, columns = draw.shape(0, 2), draw.shape(0, 2)
    options = options if rows or columns else dict.fromkeys(options, False)
    lhs = inner + rows if options["transpose_a"] else rows + inner
    rhs = columns + inner if options["transpose_b"] else inner + columns
    return Case(draw.array(lhs), draw.array(rhs), **options)


@samples("batch_dot _linalg_gemm _linalg_gemm2", WIDE_FLOATS)
def batched_product(draw):
    (rows, inner, columns), options = draw.shape(3, 3), flags(draw, "transpose_a transpose_b")
    shapes = [
        flipped((rows, inner), options["transpose_a"]),
        flipped((inner, columns), options["transpose_b"]),
    ]
    if draw.operator == "batch_dot":
        leading = draw.shape(1, 2)
        return Case(*(draw.array(leading + shape) for shape in shapes), **options)
    if draw.operator == "_linalg_gemm":
        shapes.append((rows, columns))
        options["beta"] = draw.choice(0, 1, draw.number(-2, 2))
    leading = batch(draw)
    axis = draw.integer(0, len(leading))
    arrays = [draw.array((*leading[:axis], shape[0], *leading[axis:], shape[1])) for shape in shapes]
    return Case(*arrays, alpha=draw.number(-2, 2), axis=axis - draw.choice(0, len(leading) + 2), **options)


@samples("khatri_rao", WIDE_FLOATS)
def khatri_rao(draw):
    columns = draw.integer(1, 3)
    return Case(*(draw.array((rows, columns)) for rows in draw.shape(1, 3)))


@samples("_linalg_syrk", WIDE_FLOATS)
def syrk(draw):
    return Case(draw.array(draw.shape(2, 4)), transpose=draw.flag(), alpha=draw.number(-2, 2))


@samples("_linalg_trmm _linalg_trsm", WIDE_FLOATS)
def triangular(draw):
    factor, options = regular(draw), flags(draw, "transpose rightside lower")
    shape = flipped((factor.shape[-1], draw.integer(1, 3)), options["rightside"])
    return Case(factor, draw.array(factor.shape[:-2] + shape), alpha=draw.number(-2, 2), **options)


edge(
    "dot",
    Case(MATRIX.astype("float16"), MATRIX.T.astype("float16")).but(expect={"outputs": [[[5, 14], [14, 50]]]}),
)
refuses("dot", Case(MATRIX, MATRIX), "lhs", "(2, 3)")
refuses("dot batch_dot", Case(MATRIX.astype("int32"), MATRIX.T.astype("int32")), "int32")
refuses("batch_dot", Case(MATRIX, MATRIX.T), "3 axes")
refuses("batch_dot _linalg_gemm2", Case(MATRIX[None], MATRIX[None]), "(1, 2, 3)", "multiplied")
refuses("batch_dot _linalg_gemm2", Case(np.ones((2, 1, 1)), np.ones((1, 1, 1))), "(2, 1, 1)", "multiplied")
refuses("_linalg_gemm2", Case(MATRIX, MATRIX.T, axis=-1), "axis")
refuses("_linalg_gemm", Case(MATRIX, MATRIX.T, MATRIX), "(2, 3)", "(2, 2)")
refuses("khatri_rao", Case(MATRIX, MATRIX.T), "arg1")
refuses("_linalg_trmm _linalg_trsm", Case(SINGULAR, MATRIX.T), "A", "(3, 3)")
refuses("_linalg_trsm", Case([[1, 0], [1, 0]], MATRIX), "singular")


@samples("_linalg_inverse _linalg_det _linalg_slogdet", WIDE_FLOATS)
def invertible(draw):
    return Case(regular(draw)[..., :: draw.choice(1, -1)]).but(tolerance=5)


@samples("_linalg_sumlogdiag", WIDE_FLOATS)
def positive_diagonal(draw):
    return Case(regular(draw))


@samples("_linalg_potri", WIDE_FLOATS)
def factor(draw):
    lower = draw.flag()
    return Case((np.tril if lower else np.triu)(regular(draw)), lower=lower)


# Their gradients are symmetric, and so hold only for symmetric changes: see tensor/test_gradients.py.
@samples("_linalg_potrf", WIDE_FLOATS)
def positive_definite(draw):
    root = regular(draw)
    return Case(root @ root.swapaxes(-1, -2), lower=draw.flag()).but(smooth=False)


@samples("_linalg_syevd", WIDE_FLOATS)
def symmetric(draw):
    half = regular(draw)
    apart = np.diag(3 * np.arange(half.shape[-1], dtype=draw.dtype))
    return Case(half + half.swapaxes(-1, -2) + apart).but(smooth=False, tolerance=5)


@samples("_linalg_gelqf", WIDE_FLOATS)
def wide(draw):
    square = regular(draw)
    return Case(square[..., : draw.integer(1, square.shape[-1]), :])


edge("_linalg_slogdet", Case(SINGULAR).but(wrt=()))
refuses("_linalg_inverse", Case(SINGULAR), "singular")
refuses("_linalg_potrf", Case([[1, 2], [2, 1]]), "positive definite")
refuses("_linalg_potri", Case([[1, 0], [1, 0]]), "singular")
refuses("_linalg_gelqf", Case(MATRIX.T), "rows", "(3, 2)")
for name in [
    "inverse",
    "det",
    "slogdet",
    "sumlogdiag",
    "potrf",
    "potri",
    "syevd",
    "extractdiag",
    "extracttrian",
]:
    refuses(f"_linalg_{name}", Case(MATRIX), "square", "(2, 3)")


@samples("diag", NUMBERS)
def diag(draw):
    shape = draw.shape(1, 4)
    if len(shape) == 1:
        return Case(draw.array(shape), k=draw.integer(-2, 2))
    first, second = (
        axis - draw.choice(0, len(shape)) for axis in draw.rng.permutation(len(shape))[:2].tolist()
    )
    return Case(
        draw.array(shape), k=draw.integer(1 - shape[first], shape[second] - 1), axis1=first, axis2=second
    )


@samples("_linalg_extractdiag _linalg_extracttrian _linalg_makediag _linalg_maketrian", WIDE_FLOATS)
def part_of_square(draw):
    side, options = draw.integer(1, 3), {"offset": draw.choice(0, draw.integer(-2, 2))}
    shape = (side + abs(options["offset"]),) * 2
    if "trian" in draw.operator:
        options["lower"] = draw.flag()
    if "make" in draw.operator:
        shape = (side * (side + 1) // 2 if "trian" in draw.operator else side,)
    return Case(draw.array(batch(draw) + shape), **options)


edge("diag", Case(MATRIX, k=3).but(np_shape=True, wrt=()))
refuses("diag", Case(MATRIX, k=4), "k is 4")
refuses("diag", Case(MATRIX, axis1=1), "axis1")
refuses("_linalg_extractdiag _linalg_extracttrian", Case(SINGULAR, offset=2), "offset")
refuses("_linalg_maketrian", Case([1, 2]), "triangle")
