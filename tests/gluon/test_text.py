"""`contrib.text`."""

import hashlib
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import mxparams as mx
from mxparams.contrib import text

VECTORS = "tea 1 2\ncafé 3 4\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "vectors.txt").write_text(VECTORS, "utf8")
    return tmp_path / "vectors.txt"


def test_tokens_go_by_frequency_and_then_by_spelling():
    counts = text.utils.count_tokens_from_str("b A c\nc  a <pad> d d d", to_lower=True)
    vocabulary = text.vocab.Vocabulary(counts, most_freq_count=3, reserved_tokens=["<pad>"])
    assert vocabulary.idx_to_token == ["<unk>", "<pad>", "d", "a", "c"]
    assert vocabulary.to_indices(["c", "b"]) == [4, 0] and vocabulary.to_tokens(2) == "d"
    with pytest.raises(ValueError, match="5 is no index"):
        vocabulary.to_tokens([5])


@pytest.mark.parametrize("is_numpy", [False, True])
def test_looking_up_changing_and_joining_vectors(path, is_numpy):
    arrays, kind = (mx.np, mx.np.ndarray) if is_numpy else (mx.nd, mx.nd.NDArray)
    with mx.np_shape(is_numpy), mx.np_array(is_numpy):
        own = text.embedding.CustomEmbedding(path, init_unknown_vec=arrays.ones)
        own.update_token_vectors("tea", arrays.array([5, 6]))
        found = own.get_vecs_by_tokens(["Tea", "milk"], lower_case_backup=True)
        joined = text.embedding.CompositeEmbedding(
            text.vocab.Vocabulary(reserved_tokens=["café"]), [own, own]
        )
    assert type(found) is type(joined.idx_to_vec) is kind
    assert found.asnumpy().tolist() == [[5, 6], [1, 1]]
    assert joined.idx_to_vec.asnumpy().tolist() == [[1, 1, 1, 1], [3, 4, 3, 4]]


def test_reserved_tokens_do_not_shift_the_vectors(path):
    own = text.embedding.CustomEmbedding(path, reserved_tokens=["<pad>"])
    assert own.get_vecs_by_tokens(["<pad>", "tea", "café"]).asnumpy().tolist() == [[0, 0], [1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("line", "cause"), [("x 1 2 3", "has 3 numbers"), ("x 1 y", "'y'"), ("x,1,2", "elem_delim")]
)
def test_a_faulty_line_is_named(path, line, cause):
    path.write_text(f"{VECTORS}\n{line}", "utf-8-sig")
    with pytest.raises(mx.MXNetError, match=f"vectors.txt: line 4.*{cause}"):
        text.embedding.CustomEmbedding(path)


@pytest.mark.parametrize(
    ("kind", "name", "archive"),
    [
        (text.embedding.GloVe, "glove.6B.50d.txt", "glove.6B.zip"),
        (text.embedding.FastText, "wiki.de.vec", "wiki.de.zip"),
    ],
)
def test_a_published_file_is_fetched_once(kind, name, archive, path, tmp_path, monkeypatch):
    key = kind.__name__.lower()
    served = tmp_path / "gluon" / "embeddings" / key / archive
    served.parent.mkdir(parents=True)
    with zipfile.ZipFile(served, "w") as zipped:
        zipped.write(path, name)
    monkeypatch.setitem(kind.pretrained_file_name_sha1, name, hashlib.sha1(path.read_bytes()).hexdigest())
    monkeypatch.setitem(
        kind.pretrained_archive_name_sha1, archive, hashlib.sha1(served.read_bytes()).hexdigest()
    )
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        monkeypatch.setenv("MXNET_GLUON_REPO", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("MXNET_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.handle_request, daemon=True).start()
        assert text.embedding.create(key, pretrained_file_name=name).idx_to_token == ["<unk>", "tea", "café"]
    assert kind(name).get_vecs_by_tokens("café").asnumpy().tolist() == [3, 4]
    with pytest.raises(KeyError, match=name):
        kind("nothing.txt")
