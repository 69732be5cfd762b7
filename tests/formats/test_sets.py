"""Files that belong together, and files that cannot be renamed over. `make test-kills` tries harder."""

import errno
import json
import os
import shutil
from pathlib import Path

import pytest

import mxparams as mx
from mxparams._formats import atomic, journal
from mxparams._formats.atomic import save_bytes, saving_together
from mxparams._formats.files import reading
from tests.formats import kills

pytestmark = [
    pytest.mark.skipif(os.name != "posix", reason="needs fork and signals"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]
OLD, NEW = b"old " * 10, b"new " * 20


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(data):
    with saving_together():
        save_bytes("a", data)
        save_bytes("b", data)


def read(name):
    with reading(name) as stream:
        return stream.read()


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("kind", kills.KINDS)
def test_a_kill_at_any_step_leaves_a_whole_set(kind):
    assert set(kills.outcomes(kind, None, by_chance=False)) == {"old", "new"}


@pytest.mark.parametrize("kind", kills.KINDS)
def test_a_full_disk_at_the_last_file_changes_none(kind, monkeypatch):
    def seal(file, seal=atomic.PendingFile.seal):
        if file.name.endswith(last):
            with file.guard():
                raise OSError(errno.ENOSPC, "No space left on device")
        seal(file)

    last = ".states" if "states" in kind else (".idx", ".params")
    prepare, _ = kills.KINDS[kind]
    prepare(1)()
    save_again, before = prepare(2), contents()
    monkeypatch.setattr(atomic.PendingFile, "seal", seal)
    with pytest.raises(mx.MXNetError, match="No space left"):
        save_again()
    assert contents() == before


def cut_short(monkeypatch):
    def replace(source, target, replace=os.replace):
        if target.endswith("b"):
            raise KeyboardInterrupt
        replace(source, target)

    save(OLD)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", replace)
        save(NEW)
    assert (Path("a").read_bytes(), Path("b").read_bytes()) == (NEW, OLD)


def test_a_reader_finishes_the_save(monkeypatch):
    cut_short(monkeypatch)
    assert read("a") == NEW
    assert contents() == {"a": NEW, "b": NEW}


def test_the_notes_of_version_1_are_finished():
    shutil.copytree(Path(__file__).with_name("samples") / "cut_short", ".", dirs_exist_ok=True)
    for path in Path().iterdir():  # a checkout gives files any times
        os.utime(path, (1, 1))
    assert read("a") == NEW
    assert contents() == {"a": NEW, "b": NEW}


@pytest.mark.parametrize("cause", ["was deleted", "has changed since"])
def test_a_set_that_cannot_be_finished_is_refused_by_name(cause, monkeypatch):
    cut_short(monkeypatch)
    if cause == "was deleted":
        os.utime("b", (1, 1))
        next(Path().glob(".*.tmp")).unlink()
    else:
        os.utime("b", (2**32, 2**32))
    for name in "ab":
        with pytest.raises(mx.MXNetError, match=f"a, .*b may not belong together.*{cause}"):
            read(name)
    save(b"again")
    assert read("a") == read("b") == b"again"


def test_a_note_moves_only_hidden_files():
    save(OLD)
    Path("other").write_bytes(NEW)
    Path(journal._note_of("a")).write_text(json.dumps({"version": 1, "files": [["a", "other", 0]]}))
    assert (read("a"), read("other")) == (OLD, NEW)


@pytest.fixture(params=["mounted", "closed"])
def no_renaming(request, monkeypatch, tmp_path, tmp_path_factory):
    def refuse(*_):
        raise OSError(errno.EBUSY, "Device or resource busy")

    def create(name, flags, *args, create=os.open, **options):
        if flags & os.O_EXCL and Path(name).parent == tmp_path:
            raise PermissionError(errno.EACCES, "Permission denied")
        return create(name, flags, *args, **options)

    save(OLD)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("staging")))
    monkeypatch.setattr(os, *(("replace", refuse) if request.param == "mounted" else ("open", create)))


def test_files_that_cannot_be_renamed_over_are_overwritten(no_renaming):
    inode = os.stat("a").st_ino
    for data in (NEW, b"short", b"", OLD, OLD):
        save(data)
        assert contents() == {"a": data, "b": data}
    save_bytes("a", NEW)
    assert (read("a"), os.stat("a").st_ino) == (NEW, inode)


def test_a_disk_too_full_for_overwriting_leaves_the_old_files(no_renaming, monkeypatch):
    def full(source, target):
        target.write(source.read(3))
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfileobj", full)
    with pytest.raises(mx.MXNetError, match="No space left"):
        save(NEW)
    assert contents() == {"a": OLD, "b": OLD}


def test_a_kill_while_overwriting_never_leaves_a_mixed_set_to_read(no_renaming):
    for step in range(1, 100):
        save(OLD)
        if kills.survives([lambda: save(NEW)], step):
            break
        whole = {data for data in map(read, "ab") if not data.startswith(journal.UNFINISHED)}
        assert whole <= {OLD} or whole == {NEW}
    assert step > 5
    Path("a").write_bytes(journal.UNFINISHED + NEW)
    with pytest.raises(mx.MXNetError, match="a save that was cut short"):
        mx.nd.load("a")


def test_states_of_other_weights_are_refused():
    kills.with_states(1)()
    kills.checkpoint(2)()
    with pytest.raises(mx.MXNetError, match=r"set-0001\.states was saved with other weights"):
        kills.read_with_states()
    kills.checkpoint(1)()
    assert kills.read_with_states() == [1, 1, 1]


def test_a_subclass_finds_its_file_at_once():
    class Copying(mx.mod.Module):
        def save_params(self, fname):
            super().save_params(fname)
            shutil.copy(fname, "copy")

    kills.ready(Copying(kills.graph(1), label_names=None), 1).save_checkpoint("set", 1)
    assert read("copy") == read("set-0001.params")
