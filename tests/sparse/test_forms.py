import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mxparams as mx
from tests.ops import golden_files, running
from tests.sparse.cases import CASES, run


@pytest.mark.parametrize("label", CASES)
def test_values_and_storage_are_mxnets(label, ctx):
    (result, stype), (expected, expected_stype) = (
        run(mx, *CASES[label], ctx),
        golden_files.read("sparse_forms")[label],
    )
    assert stype == expected_stype
    running.assert_same(result, expected, CASES[label][1], label)


def peak_bytes(step):
    step()
    tracemalloc.start()
    step()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "adagrad"])
def test_a_step_of_a_large_embedding_touches_only_its_rows(optimizer):
    vectors = mx.sym.Embedding(
        mx.sym.var("data"), input_dim=500_000, output_dim=8, sparse_grad=True, name="table"
    )
    module = mx.mod.Module(mx.sym.MakeLoss(vectors), label_names=None)
    module.bind([("data", (3,))])
    module.init_params(mx.init.One())
    module.init_optimizer(optimizer=optimizer)

    def step():
        module.forward_backward(mx.io.DataBatch([mx.nd.array([7, 499_999, 7])]))
        module.update()

    assert peak_bytes(step) < 100_000
    changed = np.flatnonzero(module.get_params()[0]["table_weight"].asnumpy()[:, 0] != 1)
    assert changed.tolist() == [7, 499_999]


def test_a_huge_matrix_is_never_made_dense():
    columns = 10**12
    matrix = mx.nd.sparse.csr_matrix(([2, 3, 4], [5, columns - 1, 5], [0, 2, 3]), (2, columns))
    weight = mx.nd.sparse.row_sparse_array(([[10], [100]], [5, columns - 1]), (columns, 1))
    weight.attach_grad()
    with mx.autograd.record():
        scores = mx.nd.dot(abs(-matrix) * 2, weight)
    scores.backward()
    assert_allclose(scores.asnumpy(), [[640], [80]])
    assert (weight.grad.indices.asnumpy().tolist(), weight.grad.data.asnumpy().tolist()) == (
        [5, columns - 1],
        [[12], [6]],
    )
    assert (matrix + matrix)[1].sum().asscalar() == 8


def test_a_gradient_is_sparse_only_if_all_its_sources_are():
    data, weight = mx.sym.var("data"), mx.sym.var("weight")
    looked_up = mx.sym.Embedding(data, weight, 5, 2, sparse_grad=True).sum()
    for graph, stype, total in (
        (looked_up + looked_up * 2, "row_sparse", 6),
        (looked_up + weight.sum(), "default", 12),
    ):
        executor = graph.simple_bind(mx.cpu(), {"weight": "add"}, data=(1,))
        for _ in range(2):
            executor.forward(is_train=True)
            executor.backward(mx.nd.ones(1))
        gradient = executor.grad_dict["weight"]
        assert (gradient.stype, gradient.asnumpy().sum()) == (stype, 2 * total)


@pytest.mark.parametrize("stype", ["csr", "row_sparse"])
@pytest.mark.parametrize("seed", range(20))
def test_random_patterns_give_the_dense_results(seed, stype, ctx):
    rng = np.random.default_rng(seed)
    height, width = rng.integers(1, 6, 2).tolist()
    mask = (height, width if stype == "csr" else 1)
    a, b, c = (rng.normal(size=(height, width)) * (rng.random(mask) < rng.choice([0, 0.4, 1])) for _ in "abc")
    dense = [mx.nd.array(values, ctx) for values in (a, b, c)]
    top, left = int(rng.integers(height)), int(rng.integers(width))
    factors = [
        mx.nd.array(rng.uniform(1, 2, shape), ctx) for shape in ((height, 1), (1, width), (1,), a.shape)
    ]

    def results(a, b, c):
        found = [a - b, a * b, mx.nd.add_n(a, b, c), mx.nd.concat(a, b, c, dim=0), mx.nd.sum(a, axis=1)]
        found += [mx.nd.broadcast_div(a, factor) for factor in factors] + [mx.nd.elemwise_mul(factors[-1], a)]
        return [
            *found,
            mx.nd.slice(a, (top, left), (None, None)),
            mx.nd.slice(a, (0, 0), (top + 1, left + 1)),
        ]

    for found, expected in zip(results(*(x.tostype(stype) for x in dense)), results(*dense), strict=True):
        if found.stype != "default":
            found.check_format()
        np.testing.assert_allclose(found.asnumpy(), expected.asnumpy(), 1e-6, 1e-6)
