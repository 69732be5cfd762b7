import copy
import pickle

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

import mxparams as mx
from mxparams.ndarray import sparse

DENSE = np.array([[0, 1, 0], [0, 0, 0], [2, 0, 3]], "float32")


@pytest.mark.parametrize(
    "source",
    [
        DENSE.tolist(),
        scipy.sparse.coo_array(DENSE),
        ([1, 2, 3], [1, 0, 2], [0, 1, 1, 3]),
        ([1, 3, 1, 1], [1, 2, 0, 0], [0, 1, 1, 4]),  # out of order, and with a repeat
        (np.float32([3, 1, 2]), ([2, 0, 2], [2, 1, 0])),
    ],
)
def test_ways_to_make_a_csr_matrix(source, ctx):
    matrix = sparse.csr_matrix(source, ctx=ctx)
    assert_array_equal(matrix.asnumpy(), DENSE, strict=True)
    assert_array_equal(matrix.asscipy().toarray(), DENSE)
    assert (matrix * 1).indptr.asnumpy().tolist() == [0, 1, 1, 3]
    assert_array_equal(matrix[-1].asnumpy(), DENSE[2:])
    assert repr(matrix) == f"\n<CSRNDArray 3x3 @{ctx}>"


@pytest.mark.parametrize("stype", ["csr", "row_sparse"])
@pytest.mark.parametrize("seed", range(4))
def test_copies_files_and_writes_keep_storage_and_values(stype, seed, ctx, tmp_path):
    rng = np.random.default_rng(seed)
    values = (rng.integers(1, 9, (5, 4)) * (rng.random((5, 4)) < seed / 4)).astype("float32")
    array = mx.nd.array(values, ctx).tostype(stype)
    mx.nd.save(tmp_path / "a.params", {"a": array})
    twins = [mx.nd.load(tmp_path / "a.params")["a"], pickle.loads(pickle.dumps(array)), copy.deepcopy(array)]
    twins += [array.astype("int8"), array.copyto(mx.cpu(1)), mx.nd.array(array), array + array - array]
    alias = array.detach()
    array += 1
    assert_array_equal(alias.asnumpy(), values + 1)
    for twin in twins:
        twin.check_format()
        assert twin.stype == stype
        assert_array_equal(twin.asnumpy(), values)
    array[:] = 0
    assert alias.data.size == 0


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sparse.csr_matrix(([1, 2], [0, 1], [0, 5, 2]), (2, 2)), "indptr must rise from 0 to 2"),
        (lambda: sparse.csr_matrix(([1], [2], [0, 1]), (1, 2)), "has indices from 2 to 2"),
        (lambda: sparse.row_sparse_array(([[1]], [-1]), (2, 1)), "has indices from -1"),
        (lambda: sparse.row_sparse_array(([[1], [2]], [0]), (2, 1)), "1 indices for 2 values"),
    ],
)
def test_damaged_parts_are_refused_before_they_are_used(make, message):
    for use in (
        lambda x: x.check_format(),
        lambda x: x.asnumpy(),
        lambda x: mx.nd.dot(x, mx.nd.ones((x.shape[1], 1))),
    ):
        with pytest.raises(mx.MXNetError, match=message):
            use(make())
