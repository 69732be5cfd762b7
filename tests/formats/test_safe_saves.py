import errno
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from mxparams import MXNetError
from mxparams._formats.atomic import atomic_write, save_bytes

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs fork, signals and file modes")

# Saves each kind of file in a forked child that may write only 1,000 bytes. Where SIGXFSZ is not
# ignored, the system kills that child in the middle of its write.
SAVE_EACH_KIND = """
import os, resource, signal, sys
import mxparams as mx
from mxparams._formats import states

def records():
    writer = mx.recordio.MXIndexedRecordIO("idx", "rec", "w")
    for key in range(50):
        writer.write_idx(key, bytes(100))
    writer.close()

array, graph = mx.nd.array([0] * 5000), mx.sym.var("x" * 5000)
saves = [
    lambda: mx.nd.save("params", [array]),
    lambda: graph.save("json"),
    lambda: states.save("states", {0: array}, {}),
    records,
]
for save in saves:
    if not os.fork():
        signal.signal(signal.SIGXFSZ, getattr(signal, sys.argv[1]))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        try:
            save()
        except mx.MXNetError as error:
            print(error, flush=True)
        sys.exit()
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""
KINDS = ["params", "json", "states", "rec"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]), "PYTHONDONTWRITEBYTECODE": "1"}


def save_each_kind(folder, disposition):
    for name in [*KINDS, "idx"]:
        (folder / name).write_text("old")
    command = [sys.executable, "-c", SAVE_EACH_KIND, disposition]
    output = subprocess.check_output(command, cwd=folder, env=ENVIRONMENT, text=True)
    assert [(folder / name).read_text() for name in [*KINDS, "idx"]] == ["old"] * 5
    return output.splitlines()


def test_a_full_disk_raises_and_leaves_no_litter(tmp_path):
    output = save_each_kind(tmp_path, "SIG_IGN")
    assert output[::2] == [f"{name}: cannot save: File too large" for name in KINDS]
    assert sorted(os.listdir(tmp_path)) == sorted([*KINDS, "idx"])


def test_death_in_mid_write_keeps_the_old_file(tmp_path):
    assert save_each_kind(tmp_path, "SIG_DFL") == [str(-signal.SIGXFSZ)] * len(KINDS)


def test_an_interrupted_save_changes_nothing(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(tmp_path / "file") as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("file", "old")]


def test_links_and_modes_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    link.symlink_to("real")
    save_bytes(link, b"first")
    (tmp_path / "plain").touch()
    assert real.stat().st_mode == (tmp_path / "plain").stat().st_mode
    real.chmod(0o640)
    save_bytes(link, b"second")
    assert (link.is_symlink(), real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (
        True,
        b"second",
        0o640,
    )


@pytest.mark.parametrize("name", ["é 模型 #1?%s;\n", "x" * 255])
def test_any_name(name, tmp_path):
    save_bytes(tmp_path / name, b"data")
    assert os.listdir(tmp_path) == [name]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save_bytes(tmp_path / "pipe", b"data")
        assert reader.read() == b"data"


@pytest.mark.parametrize(("name", "cause"), [("absent/file", "No such file"), ("", "Is a directory")])
def test_a_bad_place_is_named(name, cause, tmp_path):
    with pytest.raises(MXNetError, match=f"{name}: cannot save: {cause}"):
        save_bytes(tmp_path / name, b"")
    assert not os.listdir(tmp_path)


def test_a_read_only_file_is_not_replaced(tmp_path):
    path = tmp_path / "file"
    path.touch(0o444)
    if os.access(path, os.W_OK):
        pytest.skip("this user may write to any file")
    with pytest.raises(MXNetError, match="read-only"):
        save_bytes(path, b"new")


def test_a_disk_that_fails_late_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.EIO, "Input/output error")

    (tmp_path / "file").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(MXNetError, match="Input/output error"):
        save_bytes(tmp_path / "file", b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_device_is_written_directly():
    with atomic_write(os.devnull) as stream:
        assert stream.write(b"all of it") == 9
