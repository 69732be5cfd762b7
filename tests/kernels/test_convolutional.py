"""The kernels of convolutional networks against their primitives' references, in double precision."""

import os

import numpy as np
import pytest

from mxparams.ops.kernels import jit
from mxparams.ops.primitives.normalization import bn_grad
from mxparams.ops.primitives.pooling import pool, pool_grad
from mxparams.ops.primitives.windows import WindowAxis
from tests.kernels.calls import KERNELS, expected_results, kernels_for, random_calls, results

pytest.importorskip("numba")
SEEDS = range(
    400 if os.environ.get("MXPARAMS_FAST") == "always" else 40
)  # `make test-fast` has the long sweep


@pytest.mark.parametrize("seed", SEEDS)
def test_random_calls(seed):
    for primitive, arrays, params in random_calls(seed):
        expected = expected_results(primitive, arrays, params)
        for kernel in kernels_for(primitive, arrays, params):
            for found, wanted in zip(results(kernel, arrays, params), expected, strict=True):
                assert (found is None) == (wanted is None)
                if wanted is not None:
                    assert found.dtype == np.float32 and found.shape == wanted.shape
                    depth = arrays[1][0].size if primitive.name == "conv" else 1  # a clip hides the scale
                    tolerance = 2e-5 * max(abs(wanted[abs(wanted) < 1e30]).max(initial=1), 4 * depth**0.5)
                    np.testing.assert_allclose(
                        found, wanted.clip(-3.4028235e38), 1e-6, tolerance, err_msg=kernel.function
                    )


def test_each_row_of_the_table_is_the_best_for_some_call():
    best = {kernel for seed in SEEDS for call in random_calls(seed) for kernel in kernels_for(*call)[:1]}
    assert best == set(KERNELS)


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_the_threads_do_not_change_a_bit(seed, monkeypatch):
    monkeypatch.setattr("mxparams.ops.kernels.cpu.team.SHARE", 1)
    for primitive, arrays, params in random_calls(seed):
        for kernel in kernels_for(primitive, arrays, params):
            found = []
            for threads in (3, 1):
                monkeypatch.setattr(jit, "thread_count", lambda threads=threads: threads)
                found.append([np.copy(result) for result in results(kernel, arrays, params)])
            np.testing.assert_equal(*found, kernel.function)


def best_result(primitive, *arrays, **params):
    arrays = [None if array is None else np.float32(array) for array in arrays]
    return results(kernels_for(primitive, arrays, params)[0], arrays, params)[0].ravel()


def test_max_pooling_keeps_nan_and_infinity_and_routes_no_nan_to_the_losers():
    params, x = (
        dict(kind="max", window=(WindowAxis(2, 2),)),
        [[[np.nan, 1, 1, np.nan, -np.inf, -np.inf, 1, 2]]],
    )
    y = best_result(pool, x, counts=(4,), **params)
    np.testing.assert_array_equal(y, [np.nan, np.nan, -np.inf, 2])
    dx = best_result(pool_grad, [[[1, 1, 1, np.nan]]], x, [[y]], shape=(1, 1, 8), **params)
    np.testing.assert_array_equal(dx, [0, 0, 0, 0, 1, 0, 0, np.nan])


@pytest.mark.parametrize("passes", ["positive", "within"])
def test_a_masked_gradient_spreads_no_nan(passes):
    params = dict(axis=1, eps=0, from_batch=False, passes=passes, bounds=(0, 6))
    dx = best_result(bn_grad, [[np.nan], [2]], [[-1], [1]], [0], [1], None, [0], **params)
    np.testing.assert_array_equal(dx, [0, 2])
