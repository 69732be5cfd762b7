"""Element-wise runs and shared weights' gradients, against NumPy on the taped interpreter."""

import os

import numpy as np
import pytest

import mxparams as mx
from tests.executor.random_graphs import bound_results, cached_results
from tests.processes import run_python

pytest.importorskip("numba")
sym = mx.sym


@pytest.mark.parametrize("seed", range(60 if os.environ.get("MXPARAMS_FAST") == "always" else 6))
def test_random_graphs(seed, set_fast, monkeypatch):
    monkeypatch.setattr("mxparams.executor.compiler.elementwise.WORTH_A_LOOP", 0)
    results = bound_results if seed % 3 else cached_results
    set_fast("never")
    expected = results(seed, mx.cpu(), True)
    set_fast("always")
    for found, wanted in zip(results(seed, mx.cpu(), False), expected, strict=True):
        np.testing.assert_allclose(found, wanted, 0, 2e-4 * max(abs(wanted).max(), 1))


def trained(graph, interpreted, **shapes):
    """The output and the gradients, and the labels of the Program's instructions."""
    executor, rng = graph.simple_bind(mx.cpu(), **shapes), np.random.default_rng(0)
    if interpreted:
        executor.set_monitor_callback(lambda name, array: None)
    for array in executor.arg_arrays:
        array[:] = rng.normal(0, 0.3, array.shape)
    (output,) = executor.forward(True)
    executor.backward(mx.nd.array(rng.normal(size=output.shape)))
    programs = executor._plan.executables.values()
    labels = [step.label for program in programs for step in program._forward + program._backward]
    return [array.asnumpy() for array in (output, *executor.grad_arrays)], labels


@pytest.mark.parametrize("cell", [mx.rnn.LSTMCell, mx.rnn.GRUCell])
def test_an_unrolled_cell_has_one_product_for_each_weights_gradient(cell, set_fast):
    graph, _ = cell(20).unroll(12, sym.var("x"), merge_outputs=True)
    set_fast("always")
    found, labels = trained(graph, False, x=(5, 12, 30))
    set_fast("never")
    for pair in zip(found, trained(graph, True, x=(5, 12, 30))[0], strict=True):
        np.testing.assert_allclose(*pair, 1e-4, 1e-5)
    assert sum("_backward_FullyConnected" in label for label in labels) < 3 * 12  # and not 6 for each step
    assert labels.count("Activation") < 12  # a step that is like no other keeps its operators


def test_only_a_run_that_pays_gets_a_loop(set_fast):
    set_fast("auto")
    large = sym.sigmoid(sym.var("x")) * 2
    small = sym.sqrt(sym.abs(sym.sum(large)))
    _, labels = trained(small, False, x=(512, 1024))
    assert labels[:4] == ["sigmoid+_mul_scalar", "sum", "abs", "sqrt"]


@pytest.mark.parametrize("name", ["relu", "sigmoid", "softsign", "tanh", "erf", "smooth_l1"])
def test_eager_calls_of_large_arrays(name):
    """In float32 they have a kernel, forward or backward, and in float64 none."""
    values, found = np.random.default_rng(0).normal(size=(2, 600, 1000)).astype("f"), []
    values[0, 0, :3] = np.nan, np.inf, -np.inf
    for dtype in ("float32", "float64"):
        x = mx.nd.array(values[0], dtype=dtype)
        x.attach_grad()
        with mx.autograd.record():
            y = getattr(mx.nd, name)(x).T
        y.backward(mx.nd.array(values[1].T, dtype=dtype))
        found.append([y.asnumpy().T, x.grad.asnumpy()])
    np.testing.assert_allclose(*found, 1e-5, 2e-6)


TRAINING = """
import sys, mxparams as mx
net = mx.gluon.nn.HybridSequential()
net.add(*(mx.gluon.nn.Dense(WIDTH, "tanh") for _ in range(3)), mx.gluon.nn.LayerNorm())
net.initialize()
trainer = mx.gluon.Trainer(net.collect_params(), "adam")
for hybridized in (False, True):
    net.hybridize(hybridized)
    with mx.autograd.record():
        y = net(mx.nd.ones((16, WIDTH))).softmax()
    y.backward()
    trainer.step(16)
assert ("numba" in sys.modules) == (WIDTH > 100)
"""


@pytest.mark.parametrize("width", [64, 200])
def test_the_size_of_the_whole_network_decides_whether_numba_loads(width):
    run_python("-c", TRAINING.replace("WIDTH", str(width)), MXPARAMS_FAST="auto")
