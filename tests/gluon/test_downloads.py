"""Downloads, from a server of the test's own."""

import bz2
import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

import mxparams as mx
from mxparams._formats import download as fetching
from mxparams.gluon.model_zoo import model_store, vision
from mxparams.gluon.utils import download

BODY = b"weights" * 1000
SHA1 = hashlib.sha1(BODY).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, body, announced = self.server.answers.pop(0) if self.server.answers else (404, b"", 0)
        self.send_response(status)
        self.send_header("Content-Length", str(announced))
        self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


def whole(body):
    return 200, body, len(body)


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.answers, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        server.pauses, server.retry_after = [], ""
        monkeypatch.setattr(fetching, "time", SimpleNamespace(sleep=server.pauses.append, time=lambda: 0))
        monkeypatch.setenv("MXNET_GLUON_REPO", server.url)
        monkeypatch.setenv("MXNET_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_download_is_retried_until_it_is_whole(server, tmp_path, capsys):
    server.answers += [(503, b"", 0), (200, BODY[:9], len(BODY)), whole(b"other"), whole(BODY)]
    for _ in range(2):
        assert download(f"{server.url}/a.bin", tmp_path, sha1_hash=SHA1) == str(tmp_path / "a.bin")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [BODY]
    assert server.asked == ["/a.bin"] * 4
    assert "a.bin: 100%" in capsys.readouterr().err


def test_only_a_whole_download_overwrites(server, tmp_path):
    path = tmp_path / "a.bin"
    path.write_bytes(b"old")
    server.answers += [(200, BODY[:9], len(BODY)), whole(BODY)]
    with pytest.raises(mx.MXNetError, match=f"{server.url}/a.bin.*put that file at {path}"):
        download(f"{server.url}/a.bin", path, overwrite=True, retries=0)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
    download(f"{server.url}/a.bin", path, overwrite=True)
    assert path.read_bytes() == BODY


def zipped(name, content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr(name, content)
    return archive.getvalue()


@pytest.mark.parametrize(
    ("retry_after", "pauses"),
    [("", [0.25, 0.5, 1]), ("7", [7] * 3), ("Thu, 01 Jan 1970 00:00:09 GMT", [9] * 3), ("9999", [60] * 3)],
)
def test_retries_pause(retry_after, pauses, server, tmp_path):
    server.answers, server.retry_after = [(503, b"", 0)] * 4, retry_after
    with pytest.raises(mx.MXNetError, match="503"):
        download(f"{server.url}/a.bin", tmp_path, retries=3)
    assert server.pauses == pauses


@pytest.mark.parametrize("fetch", [download, mx.test_utils.download])
def test_a_login_page_does_not_pass_for_weights(fetch, server, tmp_path):
    page, path = b"<!DOCTYPE html>Sign in", tmp_path / "net.params"
    server.answers += [whole(page), whole(BODY), whole(page)]
    with pytest.raises(mx.MXNetError, match="it is an HTML"):
        fetch(f"{server.url}/net.params", str(path))
    path.write_bytes(page)  # as MXNet leaves it
    assert Path(fetch(f"{server.url}/net.params", str(path))).read_bytes() == BODY
    assert Path(fetch(f"{server.url}/a.html", str(tmp_path / "a.html"))).read_bytes() == page


@pytest.mark.parametrize("kind", ["zip", "bz2"])
def test_a_damaged_archive_is_neither_kept_nor_trusted(kind, server, tmp_path):
    def get():
        if kind == "zip":
            mx.test_utils.get_zip_data(str(tmp_path), f"{server.url}/a.zip", "a.zip")
        else:
            mx.test_utils.get_bz2_data(str(tmp_path), "rows", f"{server.url}/a.bz2", "a.bz2")

    archive = zipped("rows", BODY) if kind == "zip" else bz2.compress(BODY)
    server.answers += [whole(archive[:-30]), whole(archive)]
    with pytest.raises(mx.MXNetError, match=f"cannot unpack {server.url}/a.{kind}"):
        get()
    assert not list(tmp_path.iterdir())
    (tmp_path / f"a.{kind}").write_bytes(b"left by an earlier run")
    get()
    get()
    assert ((tmp_path / "rows").read_bytes(), len(server.asked)) == (BODY, 2)


def test_pretrained_weights_are_fetched_once(server, tmp_path, monkeypatch):
    net, image = vision.mobilenet0_25(classes=2), mx.nd.ones((1, 3, 32, 32))
    net.initialize(mx.init.Xavier(magnitude=6))
    expected = net(image).asnumpy().tolist()
    net.save_parameters(tmp_path / "source")
    content = (tmp_path / "source").read_bytes()
    monkeypatch.setitem(model_store._model_sha1, "mobilenet0.25", hashlib.sha1(content).hexdigest())
    stem = f"mobilenet0.25-{model_store.short_hash('mobilenet0.25')}"
    server.answers.append(whole(zipped(f"{stem}.params", content)))
    for _ in range(2):
        assert (
            vision.get_model("MobileNet0.25", pretrained=True, classes=2)(image).asnumpy().tolist()
            == expected
        )
    assert server.asked == [f"/gluon/models/{stem}.zip"]
    assert [path.name for path in (tmp_path / "home/models").iterdir()] == [f"{stem}.params"]
    model_store.purge()
    assert not list((tmp_path / "home/models").iterdir())


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((404, b"", 0), "404.*unpack alexnet-44335d1f.params.*home/models/alexnet-44335d1f.params"),
        (whole(b"PK, and no more"), "cannot unpack.*alexnet-44335d1f.zip"),
        (whole(zipped("alexnet-44335d1f.params", "other")), "lack the hash 44335d1f"),
    ],
    ids=["missing", "no archive", "other weights"],
)
def test_weights_that_cannot_be_had_leave_no_file(answer, message, server, tmp_path):
    server.answers.append(answer)
    with pytest.raises(mx.MXNetError, match=message):
        vision.alexnet(pretrained=True)
    assert len(server.asked) == 1
    assert not list(Path(tmp_path, "home/models").iterdir())
