"""Rows of one text file meet their own labels in another, or the files are refused."""

import random

import pytest

import mxparams as mx

ROWS, LABELS = ["7,1", "8,1", "9,1", "10,1"], ["70", "80", "90", "100"]
PAIRS = [(7, 70), (8, 80), (9, 90), (10, 100)]


@pytest.fixture
def pairs(tmp_path):
    def read(rows, labels):
        for name, content in (("x", rows), ("y", labels)):
            (tmp_path / name).write_text("".join(f"{line}\n" for line in content))
        batches = mx.io.CSVIter(data_csv=tmp_path / "x", data_shape=2, label_csv=tmp_path / "y", batch_size=1)
        return [(batch.data[0][0, 0].asscalar(), batch.label[0].asscalar()) for batch in batches]

    return read


def spliced(lines, index, new, replaced=0):
    return [*lines[:index], new, *lines[index + replaced :]]


@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        (["w,h", *ROWS], LABELS),
        (["Title", "", "w,h", *ROWS], ["kind", *LABELS]),
        (spliced(ROWS, 2, ""), [*LABELS, ""]),
        (spliced(ROWS, 2, ","), LABELS),
        (spliced(ROWS, 2, ","), spliced(LABELS, 2, "")),
        ([*ROWS, ",", ","], ["# kinds", *LABELS]),
        ([f"{row}\n" for row in ROWS], spliced(LABELS, 1, "")),
    ],
)
def test_lines_that_shift_nothing_are_passed_over(rows, labels, pairs):
    assert pairs(rows, labels) == PAIRS


@pytest.mark.parametrize(
    ("rows", "labels", "cause"),
    [
        (["w,h", *ROWS], ["0", *LABELS], "y: line 1: this may be a header"),
        (["0,1", *ROWS], ["kind", *LABELS], "x: line 1: this may be a header"),
        (ROWS, ["2", *LABELS], "y: line 1: this may be a header"),
        (spliced(ROWS, 2, ",", 1), LABELS, "x: line 3: there is no row here"),
        (["w,h", ",", *ROWS[1:]], LABELS, "x: line 2: there is no row here"),
        (spliced(ROWS, 1, "#8,1", 1), LABELS, "x: line 2: there is no row here"),
        (ROWS, spliced(LABELS, 1, "", 1), "y: line 2: there is no row here"),
        (spliced(ROWS, 2, "", 1), spliced(LABELS, 1, "", 1), "x: line 3: .* lacks one elsewhere"),
        (["w,h", *ROWS], ["0", *LABELS, "110"], "x: line 1: this line is passed over"),
        (ROWS, LABELS[:2], "y: it has 2 rows of labels, but .* has 4"),
    ],
)
def test_files_that_do_not_line_up_are_refused(rows, labels, cause, pairs):
    with pytest.raises(mx.MXNetError, match=cause):
        pairs(rows, labels)


def test_a_numeric_first_row_is_data_where_the_lengths_agree(pairs):
    assert pairs(["w,h", "0,1", *ROWS], ["0", *LABELS]) == [(0, 0), *PAIRS]


def test_missing_cells_never_shift_a_label(pairs):
    rng, refused = random.Random(0), 0
    for _ in range(200):
        rows = ["," if rng.random() < 0.2 else row for row in ROWS]
        labels = ["" if rng.random() < 0.2 else label for label in LABELS]
        try:
            assert set(pairs(rows, labels)) <= set(PAIRS), (rows, labels)
        except mx.MXNetError:
            refused += 1
    assert 0 < refused < 200


def test_libsvm_labels_are_paired_alike(tmp_path):
    (tmp_path / "x").write_text("0 0:1\n# 0 0:2\n0 0:3\n")
    (tmp_path / "y").write_text("0 1:1\n0 1:2\n0 1:3\n")
    files = {"data_libsvm": tmp_path / "x", "label_libsvm": tmp_path / "y"}
    with pytest.raises(mx.MXNetError, match="x: line 2: there is no row here"):
        mx.io.LibSVMIter(**files, data_shape=1, label_shape=2, batch_size=1)
