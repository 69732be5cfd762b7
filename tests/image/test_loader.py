"""DataLoader's workers: what they give, and how they fail and end."""

import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import mxparams as mx
from mxparams.contrib.io import DataLoaderIter
from mxparams.gluon.data import ArrayDataset, DataLoader, SimpleDataset
from tests.processes import ROOT

WORKERS = pytest.mark.parametrize("thread_pool", [False, True])


def numbers(action=lambda number: number):
    return SimpleDataset(range(10)).transform(action)


def values(loader):
    return [value for batch in loader for value in batch.asnumpy().tolist()]


def at_five(action):
    return numbers(lambda number: action() if number == 5 else number)


@WORKERS
@pytest.mark.parametrize("keywords", [{}, {"prefetch": 0}, {"auto_reload": True}])
def test_batches_come_in_order_after_an_abandoned_epoch(thread_pool, keywords):
    loader = DataLoader(numbers(), 3, num_workers=3, thread_pool=thread_pool, **keywords)
    next(iter(loader))
    assert values(loader) == values(loader) == list(range(10))


def test_any_batch_travels_and_can_be_written_to():
    batch = {
        "big": mx.nd.arange(1e6),
        "none": np.zeros((0, 2)),
        "sparse": mx.nd.eye(3).tostype("csr"),
        "text": "a",
    }
    (got,) = DataLoader([0], 1, batchify_fn=lambda _: batch, num_workers=1)
    got["big"] += 1
    assert got["big"][-1] == 1e6 and got["none"].shape == (0, 2)
    assert (got["sparse"].stype, got["text"]) == ("csr", "a")


@WORKERS
def test_a_workers_error_is_raised(thread_pool):
    with pytest.raises(KeyError, match="missing"):
        values(DataLoader(at_five(lambda: {}["missing"]), 2, num_workers=2, thread_pool=thread_pool))


def test_an_error_that_cannot_travel_is_described():
    class Local(Exception):
        pass

    def fail():
        raise Local("only here")

    with pytest.raises(mx.MXNetError, match="Local: only here"):
        values(DataLoader(at_five(fail), 2, num_workers=2))


@pytest.mark.parametrize(
    "death, words",
    [(lambda: os.kill(os.getpid(), signal.SIGKILL), "signal 9"), (lambda: os._exit(3), "status 3")],
)
def test_a_dead_worker_is_reported_and_replaced(tmp_path, death, words):
    def die_once():
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            death()
        return 5

    loader = DataLoader(at_five(die_once), 2, num_workers=2)
    with pytest.raises(mx.MXNetError, match=words):
        values(loader)
    assert values(loader) == list(range(10))


@WORKERS
def test_a_stuck_worker_times_out(thread_pool):
    release = threading.Event()
    with pytest.raises(multiprocessing.TimeoutError, match="timeout"):
        values(DataLoader(at_five(release.wait), 2, num_workers=1, thread_pool=thread_pool, timeout=0.2))
    release.set()


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_workers_end_with_their_loader():
    batches = iter(DataLoader(numbers(lambda _: os.getpid()), 1, num_workers=2))
    pid = int(next(batches))
    del batches
    gc.collect()
    assert pid not in [child.pid for child in multiprocessing.active_children()]


def test_workers_draw_different_numbers():
    draws = numbers(lambda _: np.array([np.random.rand(), float(mx.nd.random.uniform())]))
    assert len(np.unique(values(DataLoader(draws, 1, num_workers=2)))) == 20


SCRIPT = """
import multiprocessing, os, sys
import numpy as np
import mxparams as mx

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    vision = mx.gluon.data.vision
    steps = vision.transforms.Compose([vision.transforms.Resize(400), vision.transforms.ToTensor()])
    pictures = vision.ImageRecordDataset("classes.rec").transform_first(steps)
    expected = pictures[6][0].asnumpy()
    loader = mx.gluon.data.DataLoader(pictures, 3, num_workers=2)
    print(np.array_equal(list(loader)[-1][0][0].asnumpy(), expected), flush=True)
    os._exit(0)
"""


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_start_in_any_way_and_end_with_their_parent(pictures, method):
    (pictures / "script.py").write_text(SCRIPT)
    # The output only closes once the workers, which share it, have gone too.
    done = subprocess.run(
        [sys.executable, "script.py", method],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.stdout == "True\n", done.stderr


def test_a_loader_as_an_iterator_pads_its_last_batch():
    batches = DataLoaderIter(DataLoader(ArrayDataset(np.ones((5, 2)), np.arange(5)), 3))
    assert batches.provide_data[0].shape == (3, 2)
    assert [(batch.label[0].asnumpy().tolist(), batch.pad) for batch in batches] == [
        ([0, 1, 2], 0),
        ([3, 4, 0], 1),
    ]


def test_a_forked_process_gets_workers_of_its_own():
    loader = DataLoader(numbers(), 3, num_workers=1, timeout=5)
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(len(values(loader))))
    child.start()
    child.join()
    assert child.exitcode == len(values(loader)) == 10


@pytest.mark.parametrize("example", ["a.jpg", {"label": 1}, None])
def test_examples_that_are_not_numbers_ask_for_a_batchify_fn(example):
    with pytest.raises(TypeError, match=f"examples of type {type(example).__name__} need a batchify_fn"):
        list(DataLoader([(1, example)] * 2, 2))


def test_workers_are_forked_where_python_would_use_a_fork_server(monkeypatch):
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda allow_none: None)
    monkeypatch.setattr(multiprocessing, "get_all_start_methods", lambda: ["forkserver", "fork", "spawn"])
    doubled = mx.gluon.data.SimpleDataset([1, 2]).transform(lambda x: 2 * x)  # which cannot be pickled
    (batch,) = mx.gluon.data.DataLoader(doubled, 2, num_workers=1)
    assert batch.asnumpy().tolist() == [2, 4]
