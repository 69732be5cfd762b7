import multiprocessing
import os
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import mxparams as mx
from mxparams.recordio import MXIndexedRecordIO, MXRecordIO, pack, unpack
from tests.formats.cases import MAGIC, RECORDS, SAMPLES, write_records


@pytest.fixture
def reader():
    with MXIndexedRecordIO(SAMPLES / "records.idx", SAMPLES / "records.rec", "r") as opened:
        yield opened


def test_writes_the_bytes_that_mxnet_wrote(tmp_path):
    write_records(mx, tmp_path / "records.idx", tmp_path / "records.rec")
    for name in ("records.idx", "records.rec"):
        assert (tmp_path / name).read_bytes() == (SAMPLES / name).read_bytes()


def test_reads_in_order_and_by_key(reader):
    assert list(iter(reader.read, None))[:-2] == RECORDS
    reader.reset()
    assert reader.read() == RECORDS[0]
    assert reader.keys == list(range(0, 90, 10))
    assert reader.read_idx(50) == RECORDS[5]
    reader.seek(20)
    assert reader.read() == RECORDS[2]
    assert unpack(reader.read_idx(70)) == ((0, 2.5, 7, 8), b"payload")
    header, payload = unpack(reader.read_idx(80))
    assert (header.flag, header.label.tolist(), header.id, payload) == (3, [1, 2, 3], 2**40, b"payload")


def test_random_records_survive_a_writer_that_is_only_dropped(tmp_path):
    rng = random.Random(0)
    records = [b"".join(rng.choices([MAGIC, b"\0", b"ab", b"cdef"], k=rng.randrange(9))) for _ in range(300)]
    writer = MXRecordIO(tmp_path / "rec", "w")
    for record in records:
        writer.write(record)
    del writer
    assert list(iter(MXRecordIO(tmp_path / "rec", "r").read, None)) == records


def test_a_reader_serves_copies_and_threads(reader):
    assert pickle.loads(pickle.dumps(reader)).read_idx(60) == RECORDS[6]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(reader.read_idx, [10, 50, 60] * 50)) == [RECORDS[n] for n in (1, 5, 6)] * 50


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_disturbs_neither_reader_nor_writer(reader, tmp_path):
    def child():
        assert reader.read_idx(60) == RECORDS[6]
        with pytest.raises(RuntimeError, match="only the process that opened it"):
            writer.write(b"child")
        writer.close()

    with MXRecordIO(tmp_path / "rec", "w") as writer:
        writer.write(b"before")
        process = multiprocessing.get_context("fork").Process(target=child)
        process.start()
        process.join()
        writer.write(b"after")
    assert (process.exitcode, reader.read()) == (0, RECORDS[0])
    assert list(iter(MXRecordIO(tmp_path / "rec", "r").read, None)) == [b"before", b"after"]


def test_an_error_in_a_with_block_keeps_the_old_file(tmp_path):
    (tmp_path / "rec").write_text("old")
    with (
        pytest.raises(TypeError, match="must be bytes, not str"),
        MXRecordIO(tmp_path / "rec", "w") as writer,
    ):
        writer.write(b"fine")
        writer.write("text")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("rec", "old")]


def test_misuse_is_named(reader, tmp_path):
    writer = MXIndexedRecordIO(tmp_path / "idx", tmp_path / "rec", "w", key_type=str)
    reader.idx[1] = 2
    for action, cause in [
        (lambda: reader.write(b""), "not open for writing"),
        (lambda: reader.read_idx(1), r"records\.rec: .* no record starts at byte 2"),
        (lambda: writer.write_idx("a\tb", b""), "cannot hold the key"),
        (lambda: pickle.dumps(writer), "cannot be pickled"),
        (lambda: MXRecordIO(tmp_path / "rec", "a"), "flag must be"),
        (lambda: unpack(pack((0, [1, 2], 0, 0), b"")[:-1]), "cannot hold 2 labels"),
        (lambda: pack((0, 1, -1, 0), b""), "ids must be integers"),
    ]:
        with pytest.raises(mx.MXNetError, match=cause):
            action()
    with pytest.raises(KeyError, match="has no key 3"):
        reader.read_idx(3)
