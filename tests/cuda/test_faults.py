"""Where CuPy and CUDA differ from NumPy, results must not."""

import numpy as np
import pytest

import mxparams as mx
from mxparams import nd

GPU = mx.gpu(0)


def on_gpu(*values, dtype="float32"):
    return nd.array(values, GPU, dtype)


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "rmsprop"])
def test_float16_weights_share_an_update(optimizer):
    def updated(ctx):
        weights = [nd.ones(size, ctx, "float16") for size in (2, 3)]
        updater = mx.optimizer.get_updater(mx.optimizer.create(optimizer, learning_rate=0.125))
        updater([0, 1], [weight * 2 for weight in weights], weights)
        return nd.concat(*weights, dim=0).asnumpy()

    np.testing.assert_allclose(updated(GPU), updated(mx.cpu()), 2e-3)


@pytest.mark.parametrize("stype", ["row_sparse", "csr"])
def test_sparse_arrays_are_reduced(stype):
    x = on_gpu([3, 0], [0, 0], [0, -4]).tostype(stype)
    assert [y.asscalar() for y in (x.sum(), x.norm(), x.mean() * 6)] == pytest.approx([-1, 5, -1])


def test_remainders_are_exact():
    found = on_gpu(2**30, -(2**30), 2**30, 1, 7) % on_gpu(7, 7, -7, np.inf, 0)
    assert found.asnumpy().tolist() == [1, 6, -6, 1, 0]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (
            lambda x: nd.take(x, on_gpu(0, 2), mode="raise"),
            "indices has 2, which is outside an axis of size 2",
        ),
        (lambda x: nd.gather_nd(x, on_gpu([0], [-4])), "indices has -4"),
        (lambda x: x[:, on_gpu(3)], "the index has 3"),
        (lambda x: x[..., [1, 7]], "the index has 7"),
        (lambda x: x.__setitem__([2], 0), "the index has 2"),
        (lambda x: nd.SequenceLast(x, on_gpu(1, 1, 9), True), "sequence_length has 9"),
        (lambda x: nd.softmax_cross_entropy(x, on_gpu(0, 3)), "label holds 3.0"),
    ],
)
@pytest.mark.parametrize("read", [nd.NDArray.asnumpy, nd.NDArray.wait_to_read, lambda _: nd.waitall()])
def test_a_bad_value_raises_once_when_any_result_is_read(mistake, message, read):
    x = nd.ones((2, 3), GPU)
    mistake(x)
    with pytest.raises(mx.MXNetError, match=message):
        read(x + 1)
    assert x[[-2, 1], [2, -3]].asnumpy().shape == (2,)


def test_a_write_may_overlap_its_source():
    x = nd.arange(5000, ctx=GPU)
    x[1:] = x[:-1]
    x[:-1].copyto(x[1:])
    assert x.asnumpy().tolist() == [0, 0, *range(4998)]
