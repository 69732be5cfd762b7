"""The products and factorizations of `mx.np`."""

import numpy as np

from tests.ops.table import WIDE_FLOATS, Case, edge, refuses, samples


def regular(draw, batch=None, size=None):
    """Matrices far from singular."""
    batch, size = draw.shape(0, 2, 2) if batch is None else batch, size or draw.integer(1, 3)
    return (draw.array((*batch, size, size), -0.3, 0.3) + np.diag(np.arange(size) + 2)).astype(draw.dtype)


def symmetric(draw):
    matrices = regular(draw)
    return matrices + matrices.swapaxes(-1, -2)


@samples("_np_dot", WIDE_FLOATS)
def dot(draw):
    left, right = draw.choice(
        ((3,), (3,)), ((2, 3), (3, 4)), ((2, 2, 3), (3,)), ((2, 3), (2, 3, 2)), ((), (2,))
    )
    return Case(draw.array(left), draw.array(right))


@samples("_npi_matmul", WIDE_FLOATS)
def matmul(draw):
    left = draw.choice((3,), (2, 3), (2, 2, 3), (2, 1, 4, 3))
    right = draw.choice((3,), (3, 2), (2, 3, 2), (1, 3, 1))
    both_broadcast = len(left) == 4 and right[0] == 2  # MXNet's gradient is then wrong
    return Case(draw.array(left), draw.array(right)).but(wrt=() if both_broadcast else None)


@samples("_npi_matmul", WIDE_FLOATS)
def both_batches_broadcast(draw):
    return Case(draw.array((2, 1, 4, 3)), draw.array((2, 3, 2))).but(wrt=())


@samples("_npi_tensordot", WIDE_FLOATS)
def tensordot(draw):
    first, second = draw.choice(((1,), (2,)), ((2, 0), (0, 1)), ((-1, 1), (0, -1)))
    return Case(draw.array((2, 3, 4)), draw.array((4, 2, 3)), a_axes_summed=first, b_axes_summed=second)


@samples("_npi_tensordot_int_axes", WIDE_FLOATS)
def tensordot_ends(draw):
    shared = draw.shape(0, 2)
    return Case(
        draw.array(draw.shape(1, 2) + shared), draw.array(shared + draw.shape(1, 1)), axes=len(shared)
    )


@samples("_npi_einsum", WIDE_FLOATS)
def einsum(draw):
    subscripts, *shapes = draw.choice(
        ("ij,jk", (2, 3), (3, 4)),
        ("bij,bkj->bik", (2, 2, 3), (2, 4, 3)),
        ("ii->i", (3, 3)),
        ("ij->", (2, 3)),
        ("...j,j", (2, 2, 3), (3,)),
        ("i,ij,j->", (2,), (2, 3), (3,)),
        ("ij,k->ki", (2, 3), (2,)),
        ("...i,...i->...", (2, 1, 3), (4, 3)),
    )
    broadcasts = subscripts.count("...") > 2  # MXNet's gradient is then wrong
    return Case(*map(draw.array, shapes), subscripts=subscripts).but(wrt=() if broadcasts else None)


@samples("_npi_cholesky", WIDE_FLOATS)
def factor(draw):
    return Case(symmetric(draw))


@samples("_npi_svd", WIDE_FLOATS)
def svd(draw):
    return Case(regular(draw, size=3)[..., : draw.integer(1, 3), :].copy()).but(tolerance=10)


@samples("_npi_solve", WIDE_FLOATS)
def solve(draw):
    matrices, columns = regular(draw), draw.shape(0, 1)
    case = Case(matrices, draw.array(matrices.shape[:-1] + columns))
    return case.but(wrt=None if columns else ())  # MXNet has no gradient for vectors


@samples("_npi_tensorinv", WIDE_FLOATS)
def tensorinv(draw):
    shape, ind = draw.choice(((2, 3, 6), 2), ((6, 3, 2), 1))
    return Case(regular(draw, (), 6).reshape(shape), ind=ind)


@samples("_npi_tensorsolve", WIDE_FLOATS)
def tensorsolve(draw):
    system, right = regular(draw, (), 6).reshape(2, 3, 6), draw.array((2, 3))
    return Case(system, right) if draw.flag() else Case(system.transpose(2, 0, 1).copy(), right, a_axes=(0,))


@samples("_npi_pinv _npi_pinv_scalar_rcond", WIDE_FLOATS)
def pinv(draw):
    matrices = regular(draw, size=3)[..., : draw.integer(1, 3)].copy()
    if "scalar" in draw.operator:
        return Case(matrices, rcond=1e-6).but(wrt=())
    return Case(matrices, np.array(1e-6, draw.dtype)).but(wrt=())


@samples("_npi_eig _npi_eigvals", WIDE_FLOATS)
def eig(draw):
    matrices = np.triu(regular(draw))  # so that the order and the signs do not depend on LAPACK's version
    return Case(matrices).but(wrt=())


@samples("_npi_eigvalsh _npi_eigh", WIDE_FLOATS)
def eigh(draw):
    return Case(regular(draw), UPLO=draw.choice("L", "U")).but(wrt=(), tolerance=10)


edge("_np_dot _npi_matmul", Case(np.zeros((2, 0), "float32"), np.zeros((0, 3), "float32")).but(wrt=()))
refuses("_np_dot _npi_matmul", Case([[1, 2]], [[1, 2]]), "shape")
refuses("_npi_einsum", Case([[1, 2]], subscripts="ijk"), "subscripts")
refuses("_npi_einsum", Case([1, 2], [1, 2, 3], subscripts="i,i"), "broadcast")
refuses("_npi_solve", Case([[1, 2], [2, 4]], [1, 1]), "singular")
refuses("_npi_eig _npi_eigvals", Case([[0, 1], [-1, 0]]), "complex")
refuses("_npi_svd", Case([[1], [2]]), "rows")
