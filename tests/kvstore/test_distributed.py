"""Two real MPI processes on this machine."""

import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import mxparams as mx
from mxparams.kvstore import mpi
from tests.training.launching import MPIEXEC, bits, launch, outcome, train

needs_mpi = pytest.mark.skipif(not (MPIEXEC and find_spec("mpi4py")), reason="needs the extra `dist`")
KINDS = ["module", "trainer"]


@needs_mpi
def test_stores_sum_over_workers_and_start_from_the_first(tmp_path):
    (tmp_path / "rows").write_text("".join(f"{label} 0:1\n" for label in range(4)))
    done = launch(Path(__file__).with_name("workers.py"), tmp_path / "rows", workers=2)
    assert (done.returncode, done.stdout.count("agrees")) == (0, 2), done.stderr


@needs_mpi
@pytest.mark.parametrize(("kind", "kvstore"), [("module", "dist_sync"), ("trainer", "dist_device_sync")])
def test_two_workers_with_half_of_every_batch_match_one_process(kind, kvstore, tmp_path):
    (alone,) = outcome(tmp_path / "one", kind=kind, kvstore="local")
    first, second = outcome(tmp_path / "two", 2, kind=kind, kvstore=kvstore)
    assert bits(first) == bits(second)
    assert (first.pop("parallelism"), first.pop("numFinishedModel")) == (2, 2)
    for name in first.keys() - {"score"}:  # rank 0 validates on its own half
        np.testing.assert_allclose(first[name], alone[name], rtol=1e-5, atol=1e-5, err_msg=name)


@needs_mpi
@pytest.mark.parametrize("kind", KINDS)
def test_killing_a_worker_ends_the_job_and_it_resumes_exactly(kind, tmp_path):
    assert train(tmp_path / "killed", 2, kind=kind, noisy=True, fault=["kill", 7]).returncode != 0
    assert (tmp_path / "killed-0005.params").exists()
    assert list(tmp_path.glob("*.npz")) == []
    resumed, straight = (
        outcome(tmp_path / name, 2, kind=kind, noisy=True) for name in ("killed", "straight")
    )
    assert list(map(bits, resumed)) == list(map(bits, straight))


@needs_mpi
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"kind": "module", "fault": ["raise", 2]}, "ValueError: a worker's own error"),
        ({"kind": "trainer", "fault": ["exit", 2]}, "worker 1 of 2 exited with 3"),
        ({"kind": "module", "unequal": True}, "the same number of batches"),
    ],
)
def test_a_fault_ends_the_job_with_its_error(settings, words, tmp_path):
    done = train(tmp_path / "net", 2, **settings)
    assert done.returncode != 0
    assert words in done.stderr


@needs_mpi
def test_a_worker_that_ends_before_it_makes_a_store_does_not_leave_the_others_waiting(tmp_path):
    (tmp_path / "early.py").write_text(
        "import os, signal, mxnet as mx\n"
        "signal.alarm(60)\n"
        "if os.environ.get('PMI_RANK', os.environ.get('PMIX_RANK')) == '0':\n"
        "    mx.kv.create('dist_sync').init(0, mx.nd.ones(1))\n"
    )
    done = launch(tmp_path / "early.py", workers=2)
    assert done.returncode != 0
    assert "worker 1 is ending" in done.stderr


@pytest.fixture
def without_mpi(monkeypatch):
    monkeypatch.setitem(sys.modules, "mpi4py", None)
    mpi.join.cache_clear()
    yield monkeypatch
    mpi.join.cache_clear()


def test_with_no_launcher_it_is_one_worker_and_needs_no_mpi(without_mpi):
    store, out = mx.kv.create("dist_sync"), mx.nd.zeros(2)
    store.init("w", out)
    store.pushpull("w", [mx.nd.ones(2)] * 3, out)
    assert (store.rank, store.num_workers, out.asnumpy().tolist()) == (0, 1, [3, 3])


@pytest.mark.parametrize(
    ("name", "words"), [("PMI_SIZE", r"mxparams\[dist\]"), ("DMLC_NUM_WORKER", "mpiexec")]
)
def test_workers_that_cannot_be_connected_do_not_train_alone(without_mpi, name, words):
    without_mpi.setenv(name, "2")
    with pytest.raises(mx.MXNetError, match=words):
        mx.kv.create("dist_sync")


@needs_mpi
def test_a_workers_child_is_alone_unless_it_is_launched_anew(tmp_path):
    (tmp_path / "child.py").write_text(
        "import mxnet; print('team of', mxnet.kv.create('dist_sync').num_workers)"
    )
    child = [sys.executable, "-m", "mxparams", "run", str(tmp_path / "child.py")]
    (tmp_path / "job.py").write_text(
        "import subprocess, mxparams\n"
        "if mxparams.kv.create('dist_sync').rank == 0:\n"
        f"    subprocess.run({child}, check=True, close_fds=False)\n"
        f"    subprocess.run({[str(MPIEXEC), '-n', '2', *child]}, check=True)\n"
    )
    done = launch(tmp_path / "job.py", workers=2)
    assert done.returncode == 0, done.stderr
    assert sorted(filter(str.isdigit, done.stdout)) == ["1", "2", "2"]
