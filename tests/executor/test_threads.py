"""What threads and forks share."""

import gc
import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import mxparams as mx
from mxparams import javaapi
from mxparams.executor.walk import in_bulk


def in_threads(function, count):
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(function, range(count)))
    finally:
        sys.setswitchinterval(usual)


def test_the_garbage_collector_comes_back_on():
    def pause(_):
        for _ in range(200):
            with in_bulk():
                pass

    in_threads(pause, 100)
    assert gc.isenabled()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_during_a_pause_collects_garbage():
    paused, done = threading.Event(), threading.Event()

    @in_bulk()
    def wait():
        paused.set()
        done.wait()

    thread = threading.Thread(target=wait)
    thread.start()
    paused.wait()
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(not gc.isenabled()))
    child.start()
    child.join()
    done.set()
    thread.join()
    assert child.exitcode == 0


@pytest.mark.parametrize("hybridized", [False, True])
def test_a_block_from_its_first_call_on_and_with_many_shapes(hybridized):
    net = mx.gluon.nn.Dense(3)
    net.initialize()
    net.hybridize(hybridized)
    found = in_threads(lambda n: net(mx.nd.full((n % 150 + 1, 200), n)).asnumpy(), 450)
    for n, rows in enumerate(found):
        np.testing.assert_allclose(rows[-1], n * net.weight.data().asnumpy().sum(axis=1), 1e-3, 1e-3)


def test_a_predictor_answers_each_caller(tmp_path):
    graph = mx.sym.broadcast_mul(mx.sym.var("data"), mx.sym.var("scale_weight", shape=(1, 64)))
    mx.model.save_checkpoint(str(tmp_path / "net"), 0, graph, {"scale_weight": mx.nd.full((1, 64), 2)}, {})
    inputs = [javaapi.DataDesc("data", javaapi.Shape([1, 64]), javaapi.DType.Float32(), "NC")]
    predictor = javaapi.Predictor(tmp_path / "net", inputs)

    def predict(n):
        return set(predictor.predictWithNDArray([mx.nd.full((n % 11 + 1, 64), n)])[0].toArray())

    assert in_threads(predict, 400) == [{2 * n} for n in range(400)]
