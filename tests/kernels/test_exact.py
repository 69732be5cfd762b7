"""numba's updates and random streams give their references' results bit for bit."""

import os

import numpy as np
import pytest

import mxparams as mx
from mxparams.ops.kernels import jit
from tests.processes import run_python

pytest.importorskip("numba")

OPTIMIZERS = {
    "sgd": {"momentum": 0.9, "clip_gradient": 0.5},
    "nag": {"momentum": 0.9},
    "adam": {},
    "rmsprop": {"centered": True},
    "ftrl": {},
    "signum": {},
    "gpurmsprop": {"momentum": 0.5},
}


@pytest.fixture
def both_ways(monkeypatch, set_fast):
    """The results of a function without the compiled kernels, and with them on three threads."""

    def run(function):
        results = []
        monkeypatch.setattr("mxparams.ops.kernels.cpu.team.SHARE", 1000)
        monkeypatch.setattr(jit, "thread_count", lambda: 3)
        for mode in ("never", "always"):
            set_fast(mode)
            results.append(function())
        return results

    return run


@pytest.mark.parametrize(
    ("name", "dtype"), [*((name, "float32") for name in OPTIMIZERS), ("adam", "float64")]
)
def test_updates(name, dtype, both_ways):
    def train():
        rng = np.random.default_rng(len(name))
        shape = (int(rng.integers(50, 90)), int(rng.integers(50, 90)))
        weight = mx.nd.array(rng.normal(size=shape), dtype=dtype)
        update = mx.optimizer.get_updater(
            mx.optimizer.create(name, wd=0.01, rescale_grad=0.3, **OPTIMIZERS[name])
        )
        for _ in range(3):
            update(0, mx.nd.array(rng.normal(size=shape), dtype=dtype), weight)
        return weight.asnumpy()

    np.testing.assert_array_equal(*both_ways(train))


def test_the_random_streams_go_on_where_the_plain_code_left_them(both_ways):
    def draw():
        mx.random.seed(3)
        sizes = np.random.default_rng(0).integers(1, [50, 5000, 900_000, 70_000, 3, 1_500_000])
        return [
            sampler(shape=int(size)).asnumpy() for size in sizes for sampler in (mx.nd.uniform, mx.nd.normal)
        ]

    np.testing.assert_equal(*both_ways(draw))


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_python_and_numba_reject_the_same_trials(both_ways, dtype):
    def draw():
        mx.random.seed(3)
        a, b = mx.nd.array(np.exp(np.random.default_rng(0).normal(0, 2, (2, 300))), dtype=dtype)
        return [
            mx.nd.sample_gamma(a, b, shape=3, dtype=dtype).asnumpy(),
            mx.nd.sample_generalized_negative_binomial(a * 9, b.clip(0, 2), shape=3).asnumpy(),
            mx.nd.uniform(shape=900).asnumpy(),
        ]

    np.testing.assert_equal(*both_ways(draw))


STEP = """
import os, sys, mxparams as mx
weight, update = mx.nd.ones(SIZE), mx.optimizer.get_updater(mx.optimizer.SGD(learning_rate=0.5))
update(0, weight.copy(), weight)
"""


def test_many_small_steps_never_load_numba():
    more = """
for _ in range(1000): update(0, weight, weight)
mx.nd.random.gamma(shape=1000), mx.nd.random.poisson(shape=1000)
assert "numba" not in sys.modules
"""
    run_python("-c", STEP.replace("SIZE", "2**14") + more, MXPARAMS_FAST="auto")


def test_the_references_run_where_numba_is_turned_off():
    more = "assert weight.max().asscalar() == 0.5 and 'mxparams.ops.kernels.cpu' not in sys.modules"
    run_python("-c", STEP.replace("SIZE", "2**20") + more, MXPARAMS_FAST="always", NUMBA_DISABLE_JIT="1")


def test_it_works_without_a_cache_folder_and_in_a_forked_child():
    child = """
if os.fork() == 0:
    update(0, weight.copy(), weight)
    os._exit(int(weight.max().asscalar() != 0.25))
assert os.wait()[1] == 0 and "numba" in sys.modules
"""
    settings = dict(MXPARAMS_FAST="always", OMP_NUM_THREADS="2", XDG_CACHE_HOME=os.devnull)
    run_python("-c", STEP.replace("SIZE", "2**20") + child, **settings)
