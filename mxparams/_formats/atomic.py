"""Saving a file, or a set of files, so that a failure or a kill leaves one version whole."""

import errno
import os
import stat
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import BinaryIO

from mxparams._formats import journal
from mxparams._formats.files import FileError, FilePath, file_error, local_path

_SET: ContextVar[list["PendingFile"] | None] = ContextVar("files saved together", default=None)


class PendingFile:
    """A file being written. It replaces `path` on `commit`, and until then lies hidden beside it."""

    stream: BinaryIO

    def __init__(self, path: FilePath) -> None:
        self.name = local_path(path)
        self.target = os.path.realpath(self.name)  # a symlink stays, and its target is replaced
        self._move: journal.Move | None = None
        self._old: os.stat_result | None = None
        try:
            self.stream = self._open()
        except OSError as error:
            raise file_error(error, self.name, "save") from None

    def _open(self) -> BinaryIO:
        with suppress(OSError):  # a set that cannot be finished can still be replaced
            journal.current(self.target)
        with suppress(FileNotFoundError):
            self._old = os.stat(self.name)
        if not os.path.basename(self.name) or (self._old and not stat.S_ISREG(self._old.st_mode)):
            return open(self.name, "wb")  # a pipe or device must not be replaced; a folder fails here
        if self._old and not os.access(self.target, os.W_OK):
            raise PermissionError(errno.EACCES, "the file is read-only")
        try:
            return self._stage_in(os.path.dirname(self.target))
        except OSError as error:
            if not self._old or error.errno not in journal.CANNOT_RENAME:
                raise
        return self._stage_in(tempfile.gettempdir())  # the folder is closed, but the file is writable

    def _stage_in(self, folder: str) -> BinaryIO:
        self._move = journal.Move(journal.staging_name(folder), self.target)
        mode = 0o600 if self._old else 0o666
        return open(self._move.staged, "xb", opener=lambda name, flags: os.open(name, flags, mode))

    @property
    def replaces_data(self) -> bool:
        """Whether an older file with something in it has this name."""
        return bool(self._old and self._old.st_size)

    def show_to_readers(self) -> None:
        """From now on, reading the path gives what has been written so far."""
        if self._move:
            journal.announce(self._move, self.stream)

    @contextmanager
    def guard(self) -> Iterator[BinaryIO]:
        """Give the stream to write to, and discard the file if the block fails."""
        try:
            yield self.stream
        except BaseException as error:
            self.discard()
            if isinstance(error, OSError) and not isinstance(error, FileError):
                raise file_error(error, self.name, "save") from None
            raise

    def seal(self) -> None:
        """End the writing, so that a full disk shows before any old version goes."""
        if self.stream.closed:
            return
        with self.guard() as stream:
            stream.flush()
            if self._move and self._old:
                os.fsync(stream.fileno())  # or a power cut could keep the renaming and lose both versions
                if os.path.dirname(self._move.staged) == os.path.dirname(self.target):
                    _inherit_access(self._move.staged, self._old)
            stream.close()

    def set_aside(self, suffix: str) -> None:
        """Leave the old version, and keep what was written under a longer name if the folder allows."""
        with suppress(OSError):
            self.stream.close()
            if self._move:
                os.replace(self._move.staged, self.target + suffix)
        self.discard()

    def discard(self) -> None:
        """Drop what was written, unless it is committed."""
        with suppress(OSError):
            self.stream.close()
        if self._move:
            with suppress(OSError):
                journal.withdraw(self._move)


def commit(files: Sequence[PendingFile]) -> None:
    """Put finished files in their places: all of them, or none."""
    try:
        for file in files:
            file.seal()
    except BaseException:
        for file in files:
            file.discard()
        raise
    moves = [file._move for file in files if file._move]
    for file in files:
        file._move = None
    try:
        journal.publish(moves)
    except OSError as error:
        raise file_error(error, ", ".join(file.name for file in files), "save") from None


@contextmanager
def saving_together() -> Iterator[None]:
    """Make one set of all that `atomic_write` saves in the block. No file is replaced before its end."""
    if _SET.get() is not None:
        yield
        return
    files: list[PendingFile] = []
    token = _SET.set(files)
    try:
        yield
        commit(files)
    finally:
        _SET.reset(token)
        for file in files:
            file.discard()


def _inherit_access(name: str, old: os.stat_result) -> None:
    """Give a file the owner and mode of the one it replaces, as far as the system allows."""
    if hasattr(os, "chown"):
        for owner in (-1, old.st_uid):  # the group alone needs no privilege
            with suppress(OSError):
                os.chown(name, owner, old.st_gid)
    with suppress(OSError):
        os.chmod(name, stat.S_IMODE(old.st_mode))


@contextmanager
def atomic_write(path: FilePath) -> Iterator[BinaryIO]:
    """A binary stream whose contents replace `path` if the block ends without an error."""
    pending = PendingFile(path)
    with pending.guard() as stream:
        yield stream
    if (files := _SET.get()) is None:
        commit([pending])
    else:
        pending.seal()
        files.append(pending)


def reserve(stream: BinaryIO, nbytes: int) -> None:
    """Ask at once for the blocks of a new file that will have at least this size. Writing is then faster."""
    if nbytes >= 2**20 and hasattr(os, "posix_fallocate"):
        with suppress(OSError):  # a pipe refuses, and a full disk shows in the writing
            os.posix_fallocate(stream.fileno(), 0, nbytes)


def save_bytes(path: FilePath, data: bytes | memoryview) -> None:
    """Replace the file at `path` with `data`, all or nothing."""
    with atomic_write(path) as stream:
        stream.write(data)
