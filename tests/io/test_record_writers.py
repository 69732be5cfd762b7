"""What becomes of records whose writer is not closed, and of labels that float32 cannot hold."""

import multiprocessing
import os
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

import mxparams as mx
from mxparams.io.record_index import RecordIndex
from mxparams.recordio import MXIndexedRecordIO, MXRecordIO, pack, unpack
from tests.processes import ROOT

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
KEPT = []


@pytest.fixture(autouse=True)
def _old_records(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written(b"old", 3).close()


def written(record, count=2):
    writer = MXIndexedRecordIO("idx", "rec", "w")
    for key in range(count):
        writer.write_idx(key, record)
    return writer


def found():
    with MXIndexedRecordIO("idx", "rec", "r") as reader:
        return [reader.read_idx(key) for key in reader.keys]


def write_and(ending, keep=False):
    writer = written(b"new")
    if keep:
        KEPT.append(writer)
    if ending == "raise":
        raise KeyboardInterrupt
    if ending != "return":
        {"exit": sys.exit, "_exit": os._exit}[ending[0]](ending[1])


@needs_fork
@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize("ending", ["return", "raise", ("exit", 0), ("exit", 1), ("_exit", 0), ("_exit", 1)])
def test_a_child_leaves_its_records_if_it_ends_well(ending, keep):
    child = multiprocessing.get_context("fork").Process(target=write_and, args=(ending, keep))
    child.start()
    child.join()
    assert (child.exitcode == 0) == (ending == "return" or ending[1] == 0)
    assert found() == ([b"old"] * 3 if child.exitcode else [b"new"] * 2)
    assert sorted(os.listdir()) == ["idx", "rec"]


@pytest.mark.parametrize(
    ("ending", "kept"), [("pass", b"new"), ("1 / 0", b"old"), ("sys.exit('no')", b"old")]
)
def test_a_program_leaves_its_records_if_it_ends_well(ending, kept):
    source = f"import sys, mxparams as mx; w = mx.recordio.MXRecordIO('rec', 'w'); w.write(b'new'); {ending}"
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-c", source], env=environment, capture_output=True)
    assert MXRecordIO("rec", "r").read() == kept


def test_an_error_that_is_caught_further_out_keeps_the_old_records():
    with pytest.warns(UserWarning, match="rec keeps its old records") as caught:
        try:  # noqa: SIM105
            write_and("raise")
        except KeyboardInterrupt:
            pass
        try:
            write_and("raise")
        except KeyboardInterrupt as error:
            str(error)
    assert (len(caught), found()) == (2, [b"old"] * 3)


def close_finally(error):
    writer = written(b"new")
    try:
        raise error
    finally:
        writer.close()


def close_by_context(error):
    with closing(written(b"new")):
        raise error


@pytest.mark.parametrize("close", [close_finally, close_by_context])
def test_closing_on_the_way_out_of_a_failure_loses_neither_version(close):
    with pytest.warns(UserWarning, match=r"rec\.partial"), pytest.raises(KeyboardInterrupt):
        close(KeyboardInterrupt)
    assert found() == [b"old"] * 3
    assert MXIndexedRecordIO("idx.partial", "rec.partial", "r").read_idx(1) == b"new"
    with pytest.raises(StopIteration):
        close(StopIteration)
    assert found() == [b"new"] * 2


def test_a_script_that_handles_its_error_and_closes_gets_its_records():
    writer = written(b"new")
    try:
        raise KeyboardInterrupt
    except KeyboardInterrupt:
        writer.close()
    assert found() == [b"new"] * 2


def test_an_error_that_ends_the_loop_is_no_failure():
    def write_all(records):
        writer = MXRecordIO("rec", "w")
        try:
            while True:
                writer.write(next(records))
        except StopIteration:
            pass

    write_all(iter([b"new"]))
    assert MXRecordIO("rec", "r").read() == b"new"


@needs_fork
def test_readers_see_the_records_of_an_open_writer():
    writer = written(pack((0, 1, 0, 0), b"new"))
    assert [record[-3:] for record in found()] == [b"new"] * 2
    assert len(RecordIndex("rec", None, 1, 0)) == 2
    writer.close()


def test_a_forgotten_writer_does_not_undo_a_later_one():
    forgotten = written(b"first")
    written(b"second").close()
    del forgotten
    assert found() == [b"second"] * 2


@needs_fork
def test_a_child_does_not_read_new_records_by_an_old_index():
    reader = MXIndexedRecordIO("idx", "rec", "r")
    written(b"new and longer").close()
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(reader.read_idx(1) != b"new and longer")
    )
    child.start()
    child.join()
    assert (child.exitcode, reader.read_idx(1)) == (0, b"old")


def test_an_iterators_index_follows_a_rewritten_file():
    written(pack((0, 1, 0, 0), b"old")).close()
    index = RecordIndex("rec", "idx", 1, 0)
    written(pack((0, 1, 0, 0), b"new and longer")).close()
    assert index.read(np.array([1]))[0][2] == b"new and longer"
    written(pack((0, 1, 0, 0), b"more"), 5).close()
    with pytest.raises(mx.MXNetError, match="rec: it was rewritten, with 5 records for 2"):
        index.read(np.array([1]))


@pytest.mark.parametrize(
    "label", [2**24 + 1, -(2**24) - 1, 2.0**24 + 1, [0.5, 2**24 + 1], np.int64(2**60 + 1), 1e300]
)
def test_a_whole_label_that_would_change_is_refused(label):
    with pytest.raises(mx.MXNetError, match=r"the label .* would come back as"):
        pack((0, label, 0, 0), b"")


@pytest.mark.parametrize("label", [0.1, 2**24, 2**24 + 2, 2**24 + 0.5, 1e20, np.inf, np.nan, [0.1, 2**30]])
def test_other_labels_are_rounded(label):
    np.testing.assert_array_equal(unpack(pack((0, label, 0, 0), b""))[0].label, np.float32(label))
