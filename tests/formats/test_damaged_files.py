"""Whatever a file holds, each reader gives a value or an `MXNetError` that names the file."""

import gzip
import random
import struct
import tracemalloc

import numpy as np
import pytest

from mxparams import MXNetError
from mxparams._formats import csv_rows, files, libsvm, mnist, params, recordio, states, symbol_json
from tests.formats.cases import SAMPLES
from tests.formats.stand_ins import CLASSES


def read_graph(path):
    with files.reading(path) as stream:
        return symbol_json.loads(stream.read())


def read_records(path):
    with files.reading(path) as stream:
        return list(iter(recordio.Reader(stream).read, None))


def sample(name):
    return (SAMPLES / name).read_bytes()


IMAGES = struct.pack(">4I", 0x803, 3, 2, 2) + bytes(range(12))
READERS = {
    "dense": (params.load, sample("dense.params")),
    "sparse": (params.load, sample("sparse.params")),
    "graph": (read_graph, sample("loop.json")),
    "states": (lambda path: states.load(path, CLASSES), sample("protocol4.states")),
    "records": (read_records, sample("records.rec")),
    "index": (lambda path: list(recordio.read_index(path, int)), sample("records.idx")),
    "csv": (lambda path: list(csv_rows.read_rows(path, 2, np.dtype("i4"))), b'a,b\n1,"2"\n3e1,-4.0\n'),
    "libsvm": (
        lambda path: libsvm.parse_rows([line for _, line in libsvm.row_lines(path)], 9),
        b"1 0:1.5 8:2 # note\n-1 qid:2 3:4\n",
    ),
    "mnist": (lambda path: mnist.read_idx(path, 3), IMAGES),
    "mnist.gz": (lambda path: mnist.read_idx(path, 3), gzip.compress(IMAGES, mtime=0)),
}


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        patch = rng.choice(
            [rng.randbytes(1), b"\xff\xff\xff\x7f", b"\0", b"9", data[rng.randrange(start + 1) :][:6]]
        )
        stop = start + rng.choice([0, len(patch), len(patch), len(patch), 5, len(data)])
        data[start:stop] = patch
    return data


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("kind", READERS)
def test_mutations(kind, tmp_path):
    read, data = READERS[kind]
    path, rng, refusals = tmp_path / "damaged", random.Random(kind), []
    path.write_bytes(data)
    read(path)
    tracemalloc.start()
    try:
        for _ in range(150):
            path.write_bytes(mutated(data, rng))
            try:
                read(path)
            except MXNetError as error:
                refusals.append(str(error))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(refusals) > 30
    assert all(message.startswith(f"{path}: ") for message in refusals)
    assert peak < 8 * 2**20


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\n<!DOCTYPE html>\n<html><body>404</body></html>", "an HTML or XML page"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n", "a Git LFS pointer"),
        (b"PK\x03\x04" + bytes(30), "a zip archive"),
    ],
    ids=["html", "lfs", "zip"],
)
def test_another_kind_of_file_is_recognised(kind, content, cause, tmp_path):
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(MXNetError, match=f"other: not .*: it is {cause}"):
        READERS[kind][0](tmp_path / "other")


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        *[(kind, b"", "it is empty") for kind in ("dense", "graph", "states", "mnist")],
        ("dense", sample("loop.json"), "it is JSON"),
        ("dense", sample("protocol4.states"), "it is a Python pickle"),
        ("graph", sample("dense.params"), r"it is a \.params file"),
        ("states", sample("protocol4.states")[:-9], "truncated"),
        ("records", sample("records.rec")[:-9], "truncated"),
        ("mnist", IMAGES[:-1], "truncated"),
        ("mnist", struct.pack(">2I", 0x801, 1) + b"7", "images and labels swapped"),
    ],
    ids=range(11),
)
def test_mix_ups(kind, content, cause, tmp_path):
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(MXNetError, match=f"other: .*{cause}"):
        READERS[kind][0](tmp_path / "other")


@pytest.mark.parametrize("kind", READERS)
def test_a_missing_file_is_both_kinds_of_error(kind, tmp_path):
    with pytest.raises(MXNetError, match="absent: cannot read: No such file") as caught:
        READERS[kind][0](tmp_path / "absent")
    assert isinstance(caught.value, FileNotFoundError)


def test_remote_paths_are_refused_by_name():
    with pytest.raises(NotImplementedError, match="s3://bucket/x: remote files"):
        files.local_path("s3://bucket/x")
