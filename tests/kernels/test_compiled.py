"""numba's kernels give their plain forms' results bit for bit, and cost a small script nothing."""

import os

import numpy as np
import pytest

import mxparams as mx
from mxparams.ops.kernels import jit
from mxparams.ops.kernels.cpu.pooling import MaxPooling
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
def both_ways(monkeypatch):
    """The results of a function without the compiled kernels, and with them on three threads."""

    def run(function):
        results = []
        monkeypatch.setattr(jit, "SHARE", 1000)
        monkeypatch.setattr(jit, "thread_count", lambda: 3)
        monkeypatch.setattr(jit, "mode", lambda: "auto")
        for compiled in (False, True):
            asked = []
            monkeypatch.setattr(
                jit, "pays_off", lambda nbytes, use=compiled, log=asked: log.append(nbytes) or use
            )
            results.append(function())
            assert asked
        return results

    return run


@pytest.mark.skipif(os.environ.get(jit.SETTING) == "never", reason="the kernels were chosen without numba")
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


@pytest.mark.parametrize("seed", range(12))
def test_the_gradient_of_max_pooling(seed, both_ways):
    rng = np.random.default_rng(seed)
    kernel, stride = rng.integers(1, 5, 2), rng.integers(1, 4, 2)
    op = MaxPooling.configure(
        {
            "kernel": kernel,
            "stride": stride,
            "pad": rng.integers(0, kernel),
            "pooling_convention": ("valid", "full")[seed % 2],
            "layout": ("NCHW", "NHWC")[seed % 3 == 0],
        }
    )
    # Few distinct values make ties, and the axes lie in memory in any order.
    data = rng.integers(0, 4, rng.integers(4, 14, 4)).astype("float32").transpose(rng.permutation(4))
    out = op.forward(np, data)
    grad = rng.normal(size=out.shape).astype("float32")
    np.testing.assert_array_equal(*both_ways(lambda: op.backward(np, grad, data, out)))


STEPS = """
import os, sys, mxparams as mx
weight, update = mx.nd.ones(2**20), mx.optimizer.get_updater(mx.optimizer.SGD(learning_rate=0.5))
update(0, weight.copy(), weight)
"""


def test_a_small_script_never_loads_numba():
    run_python("-c", STEPS + "assert 'numba' not in sys.modules", MXPARAMS_FAST="auto")


def test_nor_do_many_small_steps():
    script = """
import sys, mxparams as mx
weight, update = mx.nd.ones(2**16), mx.optimizer.get_updater(mx.optimizer.SGD())
for _ in range(1000):
    update(0, weight, weight)
assert "numba" not in sys.modules
"""
    run_python("-c", script, MXPARAMS_FAST="auto")


def test_nor_does_a_single_prediction():
    script = """
import sys, mxparams as mx
layer = mx.sym.Convolution(mx.sym.var("data"), kernel=(9, 9), num_filter=1)
layer.simple_bind(mx.cpu(), grad_req="null", data=(1, 16, 256, 256)).forward()
assert "numba" not in sys.modules
"""
    run_python("-c", script, MXPARAMS_FAST="auto")


def test_it_works_without_a_cache_folder_and_in_a_forked_child():
    child = """
if os.fork() == 0:
    update(0, weight.copy(), weight)
    os._exit(int(weight.max().asscalar() != 0.25))
assert os.wait()[1] == 0 and "numba" in sys.modules
"""
    run_python("-c", STEPS + child, MXPARAMS_FAST="always", OMP_NUM_THREADS="2", XDG_CACHE_HOME=os.devnull)
