import tracemalloc

import numpy as np
import pytest

from mxparams import MXNetError
from mxparams._formats import csv_rows, libsvm, recordio

ROWS = [[1.5, -2, 300], [4, 0.25, 6]]
CLEAN = "1.5,-2,3e2\n4,.25,6\n"


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "data.txt").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "data.txt"

    return save


def read_csv(path, width=3, dtype="float32"):
    return np.concatenate(list(csv_rows.read_rows(path, width, np.dtype(dtype)))).tolist()


def read_libsvm(path):
    rows = libsvm.parse_rows([line for _, line in libsvm.row_lines(path)], 3)
    return [part.tolist() for part in rows]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.strip(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        *[CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\r\r\n", "\n\n  \n", ",\n", "\n,,\n")],
        *[CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ", ",\t", "   ", "; ", " \t")],
        '"1.5", "-2","3e2"\n"4",".25","6"\n',
        "x1,x2,x3\n" + CLEAN,
        "größe,b,c\n".encode("cp1252") + CLEAN.encode(),
        'Results for 2024\nExported,2024-01-02\n\n"a, first",b,c\n' + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "# 3 columns\n" + CLEAN + "# end\n\x1a",
    ],
)
def test_csv_as_people_save_it(content, saved):
    assert read_csv(saved(content)) == ROWS


@pytest.mark.parametrize(
    ("content", "width", "cause"),
    [
        ("1,5;2,5;3\n", 3, "line 1: column 1: '1,5' is not a number; use a decimal point"),
        ('"1,5",2,3\n', 3, "line 1: column 1: .* decimal point"),
        ("1,5\n2,5\n", 1, "line 1: the row has 2 values.*comma"),
        (CLEAN + "\n7,,9\n", 3, "line 4: column 2: the cell is empty"),
        (CLEAN + "7,8,\n", 3, "line 3: column 3: the cell is empty"),
        (CLEAN + "7,8\n", 3, "line 3: the row has 2 values, but the shape asks for 3"),
        ("cat,2,3\n" + CLEAN, 3, "line 1: column 1: 'cat' is not a number"),
        ("cat,2\n1,2\n", 2, "line 1: column 1: 'cat' is not a number"),
        ("NA,NA,NA\n" + CLEAN, 3, "line 1: column 1: 'NA'"),
        ("1\n#DIV/0!\n2\n", 1, "line 2: column 1: '#DIV/0!'"),
        ('""\n2\n', 1, "line 1: column 1: the cell is empty"),
        ("$1\n2\n", 1, "line 1: column 1"),
        ("cat\ndog\n", 1, "line 1: found 'cat' and no row of numbers"),
    ],
)
def test_ambiguous_csv_names_the_line(content, width, cause, saved):
    with pytest.raises(MXNetError, match=rf"data\.txt: {cause}"):
        read_csv(saved(content), width)


def test_integers_are_exact_or_refused(saved):
    assert read_csv(saved(f"{2**62 + 1},2.0,-3e2\n"), dtype="int64") == [[2**62 + 1, 2, -300]]
    for cell in ("1.5", str(2**31), "nan"):
        with pytest.raises(MXNetError, match="not a whole number that fits int32"):
            read_csv(saved(f"1,2,{cell}\n"), dtype="int32")


def test_numbered_columns_warn(saved):
    with pytest.warns(UserWarning, match="line 1: it looks like a header"):
        assert read_csv(saved("0,1,2\n" + CLEAN)) == [[0, 1, 2], *ROWS]


def test_a_folder_is_read_in_order_of_names(tmp_path):
    for name, content in {"b": "h\n2\n", "a": "h\n1", "_SUCCESS": "", ".a.crc": "junk"}.items():
        (tmp_path / name).write_text(content)
    assert read_csv(tmp_path, 1) == [[1], [2]]
    assert read_csv(f"{tmp_path / 'b'};{tmp_path / 'a'}", 1) == [[2], [1]]


def test_memory_does_not_grow_with_the_file(saved):
    def peak(rows):
        path = saved(("1," * 199 + "1\n") * rows)
        tracemalloc.start()
        try:
            assert sum(len(block) for block in csv_rows.read_rows(path, 200, np.dtype("f4"))) == rows
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(5000) < 1.2 * peak(500)


@pytest.mark.parametrize(
    "content",
    [
        "+1 0:.5 2:3\n-2\n",
        "\ufeff# about\r\n1\tqid:4  2:3 0:0.5 # first\r\n\r\n-2",
        "1 0:.5 2:3\n-2\n".encode("utf-16"),
    ],
)
def test_libsvm_as_people_save_it(content, saved):
    assert read_libsvm(saved(content)) == [[1, -2], [0.5, 3], [0, 2], [0, 2, 2]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 3:1", r"index 3 is outside \[0, 3\); if the file counts from 1"),
        ("1 -1:1 2:1", "index -1 is outside"),
        ("1 1:1 1:2", "index 1 occurs twice"),
        ("1 1:0,5", "expected INDEX:VALUE, found '1:0,5'"),
        ("0:1 1:1", "a row starts with one number"),
    ],
)
def test_bad_libsvm_names_the_line(line, cause, saved):
    with pytest.raises(MXNetError, match=rf"data\.txt: line 2: {cause}"):
        read_libsvm(saved(f"1 0:1\n{line}\n"))


def test_record_index(saved):
    assert list(recordio.read_index(saved("\ufeff1\t0\r\n\r\n2 16"), int)) == [(1, 0), (2, 16)]
    with pytest.raises(MXNetError, match=r"data\.txt: line 2: expected a key, a tab and a byte offset"):
        list(recordio.read_index(saved("1\t0\n2\t1.0\tcat.jpg\n"), int))


@pytest.mark.parametrize("separator", [",", " ", " ; "])
def test_a_very_long_line_is_counted_and_not_parsed(separator, saved, monkeypatch):
    path = saved(separator.join(["1.5"] * 40_000))
    assert read_csv(path, 40_000) == [[1.5] * 40_000]
    monkeypatch.delattr(csv_rows, "_parse_row")
    with pytest.raises(MXNetError, match="line 1: the row has 40000 values, but the shape asks for 3"):
        read_csv(path)
