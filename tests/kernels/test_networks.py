"""Whole convolutional graphs on the compiled kernels."""

import os
import subprocess
import sys

import numpy as np
import pytest

import mxparams as mx

pytest.importorskip("numba")
sym = mx.sym


def results(graph):
    executor, rng = graph.simple_bind(mx.cpu(), data=(3, 16, 9, 7)), np.random.default_rng(0)
    for array in executor.arg_arrays:
        array[:] = rng.normal(size=array.shape)
    (out,) = executor.forward(is_train=True)
    executor.backward(mx.nd.array(rng.normal(size=out.shape)))
    return [array.asnumpy() for array in (out, *executor.grad_arrays, executor.forward()[0])]


@pytest.fixture
def assert_as_the_references(set_fast, monkeypatch):
    def check(graph):
        set_fast("always")
        compiled = results(graph)
        set_fast("never")
        monkeypatch.setenv("MXPARAMS_PASSES", "off")
        for found, expected in zip(compiled, results(graph)):
            np.testing.assert_allclose(found, expected, rtol=0, atol=1e-4 * abs(expected).max())

    return check


def test_a_residual_network(assert_as_the_references):
    def layer(x, **options):
        x = sym.Convolution(x, kernel=(3, 3), pad=(1, 1), num_filter=16, no_bias=True, **options)
        return sym.BatchNorm(x, fix_gamma=False)

    x = sym.relu(layer(sym.var("data")))
    x = sym.Concat(x, sym.relu(layer(sym.clip(layer(x, num_group=16), 0, 1)) + x))
    x = sym.Deconvolution(layer(x, stride=(2, 2)), kernel=(2, 3), stride=(2, 2), num_filter=5)
    assert_as_the_references(sym.Pooling(x, kernel=(3, 3), stride=(2, 2)))


@pytest.mark.parametrize(
    ("convolving", "pooling"),
    [
        ({}, {}),
        ({}, {"global_pool": True}),
        ({"stride": (2, 2)}, {}),
        ({}, {"pool_type": "sum"}),
        ({}, {"pad": (1, 1)}),
        ({}, {"pooling_convention": "full", "kernel": (1, 1), "stride": (5, 5)}),
    ],
)
def test_pooling_goes_before_a_convolution_only_where_they_commute(
    convolving, pooling, assert_as_the_references
):
    x = sym.Convolution(sym.var("data"), kernel=(1, 1), num_filter=7, **convolving)
    options = {"kernel": (2, 2), "stride": (2, 2), "pool_type": "avg", **pooling}
    assert_as_the_references(sym.Pooling(x, **options))


def test_a_small_network_does_not_load_numba():
    script = """
import sys
import mxparams as mx
x = mx.sym.var("data")
for filters in (20, 50):
    x = mx.sym.Pooling(mx.sym.Convolution(x, kernel=(5, 5), num_filter=filters), kernel=(2, 2), stride=(2, 2))
mx.sym.FullyConnected(x, num_hidden=10).simple_bind(mx.cpu(), data=(4, 1, 28, 28)).forward()[0].asnumpy()
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | {"MXPARAMS_FAST": "auto"})
