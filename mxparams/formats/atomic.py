"""Saving a file so that a failure, or a kill, leaves its previous version whole."""

import ctypes
import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from mxparams.formats.files import FileError, FilePath, file_error, local_path

_WORTH_RESERVING = 2**20  # bytes
_KEEP_SIZE = 1  # Linux's FALLOC_FL_KEEP_SIZE


class PendingFile:
    """A file being written. It replaces `path` on `commit`, and until then lies hidden beside it."""

    stream: BinaryIO

    def __init__(self, path: FilePath) -> None:
        self.name = local_path(path)
        self._target = os.path.realpath(self.name)  # a symlink stays, and its target is replaced
        self._temporary: str | None = None
        self._old: os.stat_result | None = None
        try:
            self.stream = self._open()
        except OSError as error:
            raise file_error(error, self.name, "save") from None

    def _open(self) -> BinaryIO:
        with suppress(FileNotFoundError):
            self._old = os.stat(self.name)
        if not os.path.basename(self.name) or (self._old and not stat.S_ISREG(self._old.st_mode)):
            return open(self.name, "wb")  # a pipe or device must not be replaced; a folder fails here
        if self._old and not os.access(self._target, os.W_OK):
            raise PermissionError(errno.EACCES, "the file is read-only")
        # The name does not grow with the target's, which may be as long as the system allows.
        self._temporary = os.path.join(os.path.dirname(self._target), f".mxparams-{os.urandom(6).hex()}.tmp")
        mode = 0o600 if self._old else 0o666
        return open(self._temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode))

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

    def commit(self) -> None:
        """Put the finished file in its place."""
        with self.guard() as stream:
            stream.flush()  # so a full disk shows before the old version goes
            if self._temporary and self._old:
                os.fsync(stream.fileno())  # or a power cut could keep the renaming and lose both versions
                _inherit_access(self._temporary, self._old)
            stream.close()
            if self._temporary:
                os.replace(self._temporary, self._target)

    def discard(self) -> None:
        """Drop what was written."""
        with suppress(OSError):
            self.stream.close()
        if self._temporary:
            with suppress(OSError):
                os.remove(self._temporary)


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
    pending.commit()


def reserve(stream: BinaryIO, nbytes: int) -> None:
    """Ask Linux for a new file's blocks at once, which makes writing it a fifth faster. It is only a hint."""
    # `os.posix_fallocate` would write to every block where the file system cannot reserve, as on NFS.
    if sys.platform == "linux" and nbytes >= _WORTH_RESERVING:
        with suppress(AttributeError):
            ctypes.CDLL(None).fallocate64(
                stream.fileno(), _KEEP_SIZE, ctypes.c_int64(0), ctypes.c_int64(nbytes)
            )


def save_bytes(path: FilePath, data: bytes) -> None:
    """Replace the file at `path` with `data`, all or nothing."""
    with atomic_write(path) as stream:
        stream.write(data)
