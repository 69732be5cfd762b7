"""Data sets and samplers. The published ones are small stand-ins, from a local server."""

import gzip
import hashlib
import io
import struct
import tarfile
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

import mxparams as mx
from mxparams.gluon.contrib.data import IntervalSampler, text
from mxparams.gluon.data import ArrayDataset, SimpleDataset, vision


def sha1(contents):
    return hashlib.sha1(contents).hexdigest()


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Puts a data set's file in the repository, and returns its name and hash."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    monkeypatch.setenv("MXNET_GLUON_REPO", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("MXNET_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def put(namespace, name, contents):
        folder = tmp_path / "gluon" / "dataset" / namespace
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
        return name, sha1(contents)

    yield put
    server.shutdown()
    server.server_close()


def test_mnist_is_fetched_once(publish, monkeypatch, tmp_path):
    digits = np.random.RandomState(0).randint(0, 256, (2, 28, 28), np.uint8)
    files = {
        "data": struct.pack(">4I", 2051, 2, 28, 28) + digits.tobytes(),
        "label": struct.pack(">2I2B", 2049, 2, 7, 4),
    }
    for role, contents in files.items():
        monkeypatch.setattr(vision.MNIST, f"_test_{role}", publish("mnist", role, gzip.compress(contents)))
    for _ in range(2):
        picture, label = vision.MNIST(train=False)[1]
        assert (picture.dtype, label, type(label)) == (np.uint8, 4, np.int32)
        np.testing.assert_array_equal(picture.asnumpy(), digits[1, ..., None])
        publish("mnist", "data", b"gone")


def test_a_missing_data_set_says_what_to_put_where(publish, tmp_path):
    with pytest.raises(mx.MXNetError) as caught:
        vision.FashionMNIST()
    assert str(tmp_path / "home/datasets/fashion-mnist/train-images-idx3-ubyte.gz") in str(caught.value)


def test_cifar_is_unpacked_again_if_damaged(publish, monkeypatch, tmp_path):
    row, archive = bytes([3, 77] + [10] * 1024 + [20] * 1024 + [30] * 1024), io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        member = tarfile.TarInfo("cifar/train.bin")
        member.size = len(row)
        tar.addfile(member, io.BytesIO(row))
    monkeypatch.setattr(vision.CIFAR100, "_archive_file", publish("cifar100", "a.tar.gz", archive.getvalue()))
    monkeypatch.setattr(vision.CIFAR100, "_train_data", [("train.bin", sha1(row))])
    picture, label = vision.CIFAR100(tmp_path / "mine")[0]
    assert (picture.shape, picture[5, 6].asnumpy().tolist(), label) == ((32, 32, 3), [10, 20, 30], 3)
    (tmp_path / "mine/train.bin").write_bytes(row[:9])
    assert vision.CIFAR100(tmp_path / "mine", fine_label=True)[0][1] == 77


def test_wikitext_pairs_tokens_with_their_successors(publish, monkeypatch):
    words, archive = b" b a <unk> \n \n c b \n", io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("wikitext-2/wiki.test.tokens", words)
    _, archive_hash = publish("wikitext-2", "wikitext-2-v1.zip", archive.getvalue())
    monkeypatch.setattr(text.WikiText2, "_archive_hash", archive_hash)
    monkeypatch.setattr(text.WikiText2, "_hashes", {"test": sha1(words)})
    wiki = text.WikiText2(segment="test", seq_len=3)
    assert wiki.vocabulary.to_tokens([0, 1, 2, 3, 4]) == ["<unk>", "<eos>", "b", "a", "c"]
    assert (len(wiki), [part.asnumpy().tolist() for part in wiki[1]]) == (2, [[1, 4, 2], [4, 2, 1]])


def test_folders_are_classes(pictures):
    for number, path in enumerate(["dog/a.PNG", "cat/b.png", "cat/._b.png", "cat/notes.txt"]):
        (pictures / "pets" / path).parent.mkdir(parents=True, exist_ok=True)
        (pictures / f"{number}.png").rename(pictures / "pets" / path)
    with pytest.warns(UserWarning, match="left out"):
        pets = vision.ImageFolderDataset("pets", flag=0)
    assert pets.synsets == ["cat", "dog"]
    assert [(picture.shape, label) for picture, label in pets] == [((17, 27, 1), 0), ((14, 30, 1), 1)]


def test_views_of_a_data_set():
    numbers = SimpleDataset(range(8))
    assert [list(numbers.shard(3, index)) for index in range(3)] == [[0, 1, 2], [3, 4, 5], [6, 7]]
    assert list(numbers.filter(lambda number: number % 2).take(3)) == [1, 3, 5]
    assert list(ArrayDataset([1, 2], "ab").transform_first(float, lazy=False)) == [(1.0, "a"), (2.0, "b")]
    assert list(numbers.sample(IntervalSampler(8, 3))) == [0, 3, 6, 1, 4, 7, 2, 5]
    assert len(IntervalSampler(8, 3, rollover=False)) == 3
    with pytest.raises(mx.MXNetError, match=r"\[2, 3\]"):
        ArrayDataset([1, 2], "abc")
