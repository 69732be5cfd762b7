"""A Program against the taped interpreter."""

import numpy as np
import pytest

import mxparams as mx
from tests.executor.random_graphs import bound_results, cached_results

sym = mx.sym
GRAPHS_IN_A_TEST = 25
each_front_end = pytest.mark.parametrize("results", [bound_results, cached_results])


@each_front_end
@pytest.mark.parametrize("first", range(0, 500, GRAPHS_IN_A_TEST))
def test_without_passes_it_gives_the_same_bits(results, first, ctx, monkeypatch):
    monkeypatch.setenv("MXPARAMS_PASSES", "off")
    for seed in range(first, first + GRAPHS_IN_A_TEST):
        np.testing.assert_equal(results(seed, ctx, False), results(seed, ctx, True), f"seed {seed}")


@each_front_end
@pytest.mark.parametrize("first", range(0, 500, GRAPHS_IN_A_TEST))
def test_with_passes_it_agrees_to_rounding(results, first, ctx):
    for seed in range(first, first + GRAPHS_IN_A_TEST):
        for found, expected in zip(results(seed, ctx, False), results(seed, ctx, True), strict=True):
            tolerance = 2e-4 * max(abs(expected).max(), 1)
            np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance, err_msg=f"seed {seed}")


def test_an_error_names_its_node():
    layer = sym.take(sym.var("data"), sym.var("rows"), mode="raise", name="chosen")
    executor = layer.simple_bind(mx.cpu(), data=(2, 2), rows=(1,))
    with pytest.raises(mx.MXNetError, match="^chosen: take: "):
        executor.forward(rows=mx.nd.array([5]))
