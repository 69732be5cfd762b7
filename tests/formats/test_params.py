import io
import struct
import tracemalloc

import numpy as np
import pytest

from mxparams import MXNetError
from mxparams._formats import params
from tests.formats.cases import DENSE, MATRIX, SAMPLES


def container(*records):
    return struct.pack("<3Q", 0x112, 0, len(records)) + b"".join(records) + struct.pack("<Q", 0)


def test_reads_every_dtype():
    records, names = params.load(SAMPLES / "dense.params")
    assert names == list(DENSE)
    for record, expected in zip(records, DENSE.values(), strict=True):
        np.testing.assert_array_equal(record.values, expected, strict=True)
        assert record.values.flags.writeable


def test_reads_sparse_records():
    (rows, csr, no_rows, empty_csr), names = params.load(SAMPLES / "sparse.params")
    assert (names, rows.stype, csr.stype, rows.shape, csr.shape) == ([], "row_sparse", "csr", (4, 3), (4, 3))
    assert (rows.values.tolist(), rows.aux[0].tolist()) == (MATRIX[[0, 2]].tolist(), [0, 2])
    assert [part.tolist() for part in (csr.values, *csr.aux)] == [[2, 3, 4], [0, 1, 1, 3, 3], [1, 0, 2]]
    assert (no_rows.values.shape, empty_csr.values.shape) == ((0, 3), (0,))


@pytest.mark.parametrize("name", ["dense", "sparse", "numpy_shapes"])
def test_writes_the_bytes_that_mxnet_wrote(name, tmp_path):
    sample = SAMPLES / f"{name}.params"
    params.save(tmp_path / "copy", *params.load(sample))
    assert (tmp_path / "copy").read_bytes() == sample.read_bytes()


def test_each_record_has_its_own_version():
    tail = struct.pack("<3i2f", 2, 1, 0, 1.5, -2)
    oldest = struct.pack("<3I", 2, 1, 2) + tail
    first = struct.pack("<Ii2q", 0xF993FAC8, 2, 2, 1) + tail
    records, _ = params.read(io.BytesIO(container(oldest, first) + b"trailing bytes"))
    assert [(r.version, r.device, r.values.tolist()) for r in records] == [
        (0, (2, 1), [[1.5, -2]]),
        (1, (2, 1), [[1.5], [-2]]),
    ]


@pytest.mark.parametrize("values", [MATRIX.T, MATRIX[::2, 1], MATRIX[:, :0], np.array(3, "i8")])
def test_any_layout_of_an_array_survives(values):
    data = params.record_to_bytes(params.Record(values, values.shape))
    np.testing.assert_array_equal(params.record_from_bytes(data).values, values, strict=True)


def test_memory_is_that_of_the_arrays_and_headers_need_none(tmp_path):
    path, values = tmp_path / "large", np.ones((1000, 1000), "f4")
    params.save(path, [params.Record(values, values.shape)] * 2, ["a", "b"])
    tracemalloc.start()
    try:
        headers, names = params.load_headers(path)
        header_peak = tracemalloc.get_traced_memory()[1]
        params.load(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (names, headers[0].values) == (["a", "b"], (values.dtype, values.shape, 64, values.nbytes))
    assert header_peak < 0.1 * values.nbytes
    assert peak < 1.1 * path.stat().st_size


@pytest.mark.parametrize(
    ("sample", "offset", "patch", "cause"),
    [
        ("dense", 16, struct.pack("<Q", 2**60), f"cannot hold {2**60} arrays"),
        ("dense", 28, struct.pack("<i", 7), "array 1 of 8: unknown storage type 7"),
        ("dense", 32, struct.pack("<i", 33), "dimensions 33 .the limit is 32"),
        ("dense", 32, struct.pack("<i", 0), "uninitialized"),
        ("dense", 36, struct.pack("<q", -2), r"impossible shape \(-2, 3\)"),
        ("dense", 36, struct.pack("<2q", 2**62, 0), "impossible shape"),
        ("dense", 36, struct.pack("<q", 2**40), "truncated or damaged"),
        ("dense", 60, struct.pack("<i", 99), "unknown dtype code 99"),
        ("dense", -1, b"\xff", "not UTF-8"),
        ("sparse", 124, struct.pack("<q", 4), r"an index is outside \[0, 4\)"),
        ("sparse", 240, struct.pack("<q", 9), "indptr does not rise"),
        ("sparse", -8, struct.pack("<Q", 1), "4 arrays but 1 names"),
    ],
)
def test_damage_is_named(sample, offset, patch, cause, tmp_path):
    data = bytearray((SAMPLES / f"{sample}.params").read_bytes())
    offset %= len(data)
    data[offset : offset + len(patch)] = patch
    (tmp_path / "bad.params").write_bytes(data)
    with pytest.raises(MXNetError, match=rf"bad\.params: .*{cause}"):
        params.load(tmp_path / "bad.params")


def test_every_truncation_is_refused():
    data = (SAMPLES / "dense.params").read_bytes()
    for size in range(8, len(data)):
        with pytest.raises(MXNetError, match="truncated"):
            params.read(io.BytesIO(data[:size]))


def test_a_sparse_records_values_follow_from_its_indices():
    """MXNet writes the values' shape before it waits for them, so there it may say that there are none."""
    header = struct.pack("<Ii", 0xF993FAC9, 1) + struct.pack("<i2q", 2, 0, 3) + struct.pack("<i2q", 2, 2, 3)
    header += struct.pack("<3i", 1, 0, 0) + struct.pack("<2iq", 6, 1, 1)
    reader = params.Reader(io.BytesIO(header + struct.pack("<3fq", 4, 5, 6, 1)))
    record = reader.record(reader.header())
    assert (record.values.tolist(), record.aux[0].tolist()) == ([[4, 5, 6]], [1])
