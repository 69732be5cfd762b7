"""The operators that exist for sparse arrays. tests/sparse has the sparse forms of all the others."""

import numpy as np

from tests.ops.table import FLOAT32, NUMBERS, Case, refuses, samples


def gappy(draw, shape):
    """Values of which about half the rows, and half of the rest, are zero."""
    kept = (draw.rng.rand(*shape) < 0.6) & (draw.rng.rand(shape[0], 1) < 0.6)
    return draw.array(shape, 1, 3) * kept


@samples("cast_storage", NUMBERS)
def cast(draw):
    source, target = draw.choice(
        *((a, b) for a in ("default", "csr", "row_sparse") for b in {a: 0, "default": 0})
    )
    source, target = (target, source) if draw.flag() else (source, target)
    return Case(gappy(draw, draw.shape(2, 2, 5)), stype=target).but(stypes=(source,), wrt=())


@samples("_sparse_retain", FLOAT32)
def retain(draw):
    rows = np.unique(draw.indices(3, 5))
    return Case(gappy(draw, (5, 2)), rows).but(stypes=("row_sparse",), wrt=(0,))


@samples("_contrib_getnnz", FLOAT32)
def count(draw):
    return Case(gappy(draw, draw.shape(2, 2, 5)), axis=draw.choice(None, 1)).but(stypes=("csr",), wrt=())


@samples("_contrib_SparseEmbedding", FLOAT32)
def embedding(draw):
    case = Case(draw.indices(draw.shape(), 4), draw.array((4, 2), 1, 2), input_dim=4, output_dim=2)
    return case.but(stypes=("default", "row_sparse"), wrt=(1,))


refuses("cast_storage", Case([1, 2], stype="csr"), "csr", "(2,)")
refuses("_sparse_retain", Case([[1], [2]], [2]).but(stypes=("row_sparse",)), "indices", "0 to 1")
