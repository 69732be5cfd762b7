"""Gradients that the table cannot check: at singular points, on constrained inputs, and on large arrays."""

import numpy as np
import pytest

import mxparams as mx


def gradient(function, values, dtype="float64"):
    x = mx.nd.array(values, dtype=dtype)
    x.attach_grad()
    with mx.autograd.record():
        y = function(x)
    y.backward()
    return x.grad.asnumpy()


def assert_matches_differences(function, values, direction):
    ends = [function(mx.nd.array(values + step * direction, dtype="float64")).sum() for step in (1e-6, -1e-6)]
    change = (ends[0] - ends[1]).asscalar() / 2e-6
    assert (gradient(function, values) * direction).sum() == pytest.approx(change, 1e-5)


@pytest.mark.parametrize("product", [mx.nd.prod, mx.nd.nanprod])
def test_a_product_has_a_finite_gradient_at_zero(product, ctx):
    with ctx:
        found = gradient(lambda x: product(x, axis=1), [[2, 0, 3], [0, 0, 5], [1, 2, 4]])
    assert found.tolist() == [[0, 6, 0], [0, 0, 0], [8, 4, 2]]


def test_a_singular_matrix_has_its_cofactors_as_the_gradient_of_det(ctx):
    with ctx:
        found = gradient(mx.nd.linalg.det, [[[1, 2], [2, 4]], [[0, 1], [3, 5]]])
        assert not gradient(lambda x: mx.nd.linalg.slogdet(x)[1], [[1, 2], [2, 4]]).any()
    np.testing.assert_allclose(found, [[[4, -2], [-2, 1]], [[5, -3], [-1, 0]]], atol=1e-12)


def test_a_matrix_with_nan_spoils_only_its_own_gradient_of_det(ctx):
    with ctx:
        found = gradient(mx.nd.linalg.det, [[[1, 2], [2, 4]], [[np.nan, 1], [1, 1]]])
    np.testing.assert_allclose(found, [[[4, -2], [-2, 1]], np.full((2, 2), np.nan)])


@pytest.mark.parametrize(
    "function",
    [
        mx.nd.linalg.potrf,
        lambda x: mx.nd.linalg.potrf(x, lower=False),
        lambda x: mx.nd.linalg.syevd(x)[0],
        lambda x: mx.nd.linalg.syevd(x)[1] ** 2,
    ],
)
def test_functions_of_symmetric_matrices(function, ctx):
    root, half = np.random.RandomState(0).normal(size=(2, 2, 4, 4))
    with ctx:
        assert_matches_differences(
            function, root @ root.swapaxes(1, 2) + np.eye(4), half + half.swapaxes(1, 2)
        )


def test_the_decay_rate_of_a_hawkes_process(ctx):
    rng = np.random.RandomState(0)
    lda, alpha, beta, state, lags = (rng.uniform(0.2, 1, shape) for shape in ((2, 3), 3, 3, (2, 3), (2, 6)))
    with ctx:
        lda, alpha, state, lags, lengths, ends = (
            mx.nd.array(x, dtype="float64") for x in (lda, alpha, state, lags, [6, 4], [7, 8])
        )
        marks = mx.nd.array(rng.randint(0, 3, (2, 6)), dtype="int32")
        assert_matches_differences(
            lambda x: mx.nd.contrib.hawkesll(lda, alpha, x, state, lags, marks, lengths, ends)[0],
            beta,
            rng.normal(size=3),
        )


@pytest.mark.parametrize("dtype", ["float16", "float32"])
@pytest.mark.parametrize("axis", [0, 1])
def test_many_repeated_indices_add_up(axis, dtype, ctx):
    indices = np.random.RandomState(0).randint(0, 7, (50, 20))
    with ctx:
        found = gradient(lambda x: x.take(mx.nd.array(indices), axis), np.zeros((8, 8, 2)), dtype)
    assert (np.moveaxis(found, axis, -1) == np.bincount(indices.ravel(), minlength=8)).all()
