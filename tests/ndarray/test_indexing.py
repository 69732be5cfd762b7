"""Indexing on the tape and in graphs, against NumPy."""

import numpy as np
import pytest

import mxparams as mx

VALUES = np.arange(24, dtype="float32").reshape(2, 3, 4)
KEYS = [
    1,
    (1, 2, 3),
    (slice(None), slice(None, None, -2)),
    (..., None, slice(1, 3)),
    (np.int64(-1), [0, 0, 2]),
    ([0, 1], slice(None), [[3], [1]]),
    (slice(None), np.array([True, False, True])),
    VALUES % 5 == 0,
    True,
]


def recorded(function, ctx):
    x = mx.nd.array(VALUES, ctx)
    x.attach_grad()
    with mx.autograd.record():
        return x, function(x)


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_gradient_of_a_part(key, ctx):
    x, y = recorded(lambda x: x[key] ** 2, ctx)
    y.backward()
    expected = np.zeros_like(VALUES)
    np.add.at(expected, key, 2 * VALUES[key])
    np.testing.assert_array_equal(x.grad.asnumpy(), expected)


@pytest.mark.parametrize("key", KEYS[:4], ids=str)
def test_a_recorded_part_becomes_a_graph(key):
    graph = mx.sym.load_json(mx.autograd.get_symbol(recorded(lambda x: x[key] * 2, mx.cpu())[1]).tojson())
    (found,) = graph.eval(**{graph.list_arguments()[0]: mx.nd.array(-VALUES)})
    np.testing.assert_array_equal(found.asnumpy(), np.atleast_1d(-2 * VALUES[key]))


def test_a_recorded_write_becomes_a_graph_with_its_indices():
    def write(x):
        target = mx.nd.ones((3, 3, 4))
        target[[2, 0]] = x
        return target

    graph = mx.autograd.get_symbol(recorded(write, mx.cpu())[1])
    arrays = [mx.nd.zeros((3, 3, 4)), mx.nd.array(VALUES), mx.nd.array([1, 2])]
    grads = [mx.nd.empty(array.shape) for array in arrays]
    executor = graph.bind(mx.cpu(), arrays, grads)
    np.testing.assert_array_equal(executor.forward()[0].asnumpy(), [np.zeros((3, 4)), *VALUES])
    executor.backward(mx.nd.arange(3).reshape((3, 1, 1)).broadcast_to((3, 3, 4)) + 1)
    assert [grad.asnumpy()[:, 0, 0].tolist() for grad in grads[:2]] == [[1, 0, 0], [2, 3]]


def test_a_key_is_never_code():
    with pytest.raises(mx.MXNetError, match="key cannot hold"):
        mx.sym._internal._getitem(mx.sym.var("x"), key="print(1)")
