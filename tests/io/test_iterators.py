import copy
import json
import os
import pickle
import sys
import types

import numpy as np
import pytest

import mxparams as mx
from tests.io.cases import CASES, RECORDED, X, Y, observe, write_files

EXPECTED = json.loads(RECORDED.read_text())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    write_files(tmp_path)
    monkeypatch.chdir(tmp_path)


def epoch(iterator):
    return [batch.data[0].asnumpy().tolist() for batch in iterator]


@pytest.mark.parametrize("name", CASES)
def test_batches_are_mxnets(name):
    observed = observe(mx, name)
    if name == "csr":  # its batches stay sparse here, where MXNet makes them dense
        assert "'csr'" in repr(observed)
        observed = json.loads(json.dumps(observed).replace('"csr"', '"default"'))
    assert observed == EXPECTED[name]


def test_a_description_is_a_pair_with_more():
    description = mx.io.DataDesc("x", (2, 3), np.int32, "TN")
    for twin in (copy.deepcopy(description), pickle.loads(pickle.dumps(description))):
        assert (twin, twin.dtype, twin.layout) == (("x", (2, 3)), np.int32, "TN")
    assert [mx.io.DataDesc.get_batch_axis(layout) for layout in (None, "TN", "C")] == [0, 1, -1]
    assert mx.io.DataDesc.get_list([("x", (2,))], [("x", "int8")])[0].dtype == "int8"


def test_a_subclass_needs_only_the_getters():
    class Countdown(mx.io.io.DataIter):
        left = 3

        def iter_next(self):
            self.left -= 1
            return self.left

        def getdata(self):
            return [mx.nd.array([self.left])]

    assert epoch(Countdown()) == [[2], [1]]
    assert str(next(Countdown())) == "DataBatch: data shapes: [(1,)] label shapes: None"


def test_batches_are_copies_but_data_list_is_live():
    iterator = mx.io.NDArrayIter(Y, None, 7)
    iterator.next().data[0][:] = -1
    iterator.data_list[0][:1] = 5
    iterator.reset()
    assert epoch(iterator) == [[5, *Y[1:]]]


def test_a_shuffle_keeps_large_ids_exact():
    ids = mx.nd.array(Y + 2**40 + 1, dtype="int64")
    assert sorted(epoch(mx.io.NDArrayIter(ids, None, 7, shuffle=True))[0]) == list(Y + 2**40 + 1)


def test_examples_are_counted_and_shuffled_along_the_batch_axis():
    (batch,) = epoch(mx.io.NDArrayIter(X.T, None, 7, shuffle=True, layout="TN"))
    assert sorted(np.transpose(batch).tolist()) == X.tolist()


def test_a_dataset_on_disk_stays_in_step_with_its_labels(monkeypatch):
    class Dataset:
        shape, dtype = X.shape, X.dtype

        def __getitem__(self, key):
            assert (np.diff(key[0]) > 0).all()
            return X[key]

    monkeypatch.setitem(sys.modules, "h5py", types.SimpleNamespace(Dataset=Dataset))
    iterator = mx.io.NDArrayIter(Dataset(), X, 3, shuffle=True)
    iterator.reset()
    pairs = [(batch.data[0].asnumpy().tolist(), batch.label[0].asnumpy().tolist()) for batch in iterator]
    assert [data == label for data, label in pairs] == [True] * 3


def test_a_file_far_shorter_than_a_batch_repeats():
    iterator = mx.io.CSVIter(data_csv="y.csv", data_shape=1, batch_size=16)
    for _ in range(2):
        iterator.reset()
        (batch,) = iterator
        assert (batch.pad, batch.data[0].asnumpy().ravel().tolist()) == (9, [*Y, *Y, 0, 10])


def test_an_error_in_the_background_reaches_the_caller():
    class Broken(mx.io.NDArrayIter):
        def next(self):
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        mx.io.PrefetchingIter(Broken(X)).next()


def test_spare_labels_warn():
    with pytest.warns(UserWarning, match="x.csv;x.csv: it has more rows than the data, which has 7"):
        epoch(csv(label_csv="x.csv;x.csv", label_shape=2))


def csv(**options):
    return mx.io.CSVIter(**{"data_csv": "x.csv", "data_shape": 2, "batch_size": 4, **options})


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: mx.io.NDArrayIter(X, Y[:5]), "'softmax_label' has 5 examples, but 'data' has 7"),
        (lambda: mx.io.NDArrayIter(X, batch_size=0), "batch_size must be a positive integer"),
        (lambda: mx.io.NDArrayIter("x.csv"), "data must be an array"),
        (lambda: mx.io.NDArrayIter([]), "at least one array"),
        (lambda: mx.io.NDArrayIter(X).getdata(), "no current batch"),
        (lambda: mx.io.DataBatch(mx.nd.array(X)), "must be a list"),
        (lambda: epoch(mx.io.ResizeIter(mx.io.NDArrayIter(X, Y, 8, False, "discard"), 1)), "no batches"),
        (lambda: epoch(mx.io.PrefetchingIter([mx.io.NDArrayIter(X), mx.io.NDArrayIter(X[1:])])), "different"),
        (lambda: epoch(csv(data_csv="x.csv;x.csv", label_csv="y.csv")), "y.csv: it has 7 rows of labels"),
        (lambda: csv(data_shape=(3,)), "x.csv: line 1: the row has 2 values"),
        (lambda: csv(data_shape=(0,)), "data_shape must be a tuple, each item an integer of at least 1"),
        (lambda: csv(data_csv=os.devnull), "there are no rows"),
        (lambda: mx.io.MNISTIter(image="images", label="labels"), "11 images do not fill a batch of 128"),
        (lambda: mx.io.MNISTIter(num_parts=2, part_index=2), "part_index 2 must be below"),
        (lambda: mx.io.ImageRecordIter(path_imgrec="x"), "ImageRecordIter: data_shape is required"),
    ],
)
def test_bad_input_is_named(make, cause):
    with pytest.raises(mx.MXNetError, match=cause):
        make()


def test_prefetching_takes_descriptions_of_any_form():
    class Plain(mx.io.NDArrayIter):
        provide_data = [("data", (1, 2), np.float32)]

    assert mx.io.PrefetchingIter(Plain(X)).batch_size == 1
    assert mx.io.PrefetchingIter(Plain(X), [{"data": "x"}]).provide_data == [("x", (1, 2))]


def test_an_unknown_last_batch_handle_drops_no_example():
    with pytest.raises(mx.MXNetError, match=r"'keep' is unknown.* last 3 examples"):
        mx.io.NDArrayIter(X, batch_size=4, last_batch_handle="keep")
