"""Reading and writing RecordIO files, in order or by key."""

import os
import threading
import warnings
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, ClassVar, Self

from mxparams._formats import recordio as framing
from mxparams._formats.atomic import PendingFile, commit
from mxparams._formats.endings import Ending
from mxparams._formats.files import FilePath, local_path, naming, open_current, seekable, version_of
from mxparams._formats.recordio import IRHeader, pack, unpack
from mxparams.io import pictures
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError, require

__all__ = ["IRHeader", "MXIndexedRecordIO", "MXRecordIO", "pack", "pack_img", "unpack", "unpack_img"]


class _Input:
    """An open file of records. After a fork it reopens, so that processes do not share a position."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._location = os.path.abspath(path)
        self._open()

    def _open(self) -> None:
        with naming(self._path), ExitStack() as cleanup:
            stream = cleanup.enter_context(open_current(self._location))
            self._version = version_of(stream)
            self._reader = framing.Reader(seekable(stream))
            cleanup.pop_all()
        self._stream, self._pid, self._lock = stream, os.getpid(), threading.Lock()

    def would_reopen_another(self) -> bool:
        """Whether this is a child process, in which the name now stands for a newer file."""
        if self._pid == os.getpid():
            return False
        with naming(self._path), open_current(self._location) as stream:
            return version_of(stream) != self._version

    def read(self, offset: int | None = None) -> bytes | None:
        if offset is None:
            require(self._pid == os.getpid(), f"{self._path}: in a child process, call reset() before read()")
        elif self._pid != os.getpid():
            self._open()
        with self._lock, naming(self._path):
            if offset is not None:
                self._reader.seek(offset)
            return self._reader.read()

    def seek(self, offset: int) -> None:
        if self._pid != os.getpid():
            self._open()
        with naming(self._path):
            self._reader.seek(offset)

    def close(self) -> None:
        self._stream.close()


class _Output:
    """A file of records, and perhaps its index. Both replace their old versions only at the end."""

    _by_target: ClassVar = weakref.WeakValueDictionary[str, "_Output"]()

    def __init__(self, owner: object, path: str, index_path: str | None) -> None:
        self._pid = os.getpid()
        self.size = 0
        self._files = [PendingFile(path)]
        if index_path is not None:
            with self._files[0].guard():
                self._files.append(PendingFile(index_path))
        if os.path.isfile(target := self._files[0].target) or not os.path.exists(target):
            if earlier := self._by_target.get(target):  # left open, it would replace this one at the end
                earlier.discard()
            self._by_target[target] = self
        for file in self._files:
            file.show_to_readers()
        self._ending = Ending(owner, self._finish)

    def write(self, record: bytes, key: object = None) -> None:
        name = self._files[0].name
        require(self._pid == os.getpid(), f"{name}: only the process that opened it may write to it")
        require(
            not self._files[0].stream.closed,
            f"{name}: cannot go on after a failed write, or once another writer has opened it",
        )
        pieces = [framing.frame(record), b"" if key is None else framing.index_bytes([(key, self.size)])]
        try:
            for file, piece in zip(self._files, pieces):
                with file.guard() as stream:
                    stream.write(piece)
                    stream.flush()  # else a forked child would write the buffer a second time
        except BaseException:
            self.discard()
            raise
        self.size += len(pieces[0])
        self._ending.note_progress()

    def discard(self) -> None:
        self._ending.cancel()
        if self._pid == os.getpid():
            for file in self._files:
                file.discard()

    def close(self) -> None:
        self._ending.cancel()
        self._finish(self._ending.is_cut_short(), keep_part=True)

    def _finish(self, failed: bool, keep_part: bool = False) -> None:
        if self._pid != os.getpid() or self._files[0].stream.closed:
            return
        if not (failed and self._files[0].replaces_data):
            commit(self._files)
            return
        name = self._files[0].name
        message = f"{name} keeps its old records, since a failure ended the writing"
        if keep_part:  # the script asked for these too
            for file in self._files:
                file.set_aside(".partial")
            message += f"; the new ones go to {name}.partial"
        self.discard()
        warnings.warn(message, stacklevel=1)


class MXRecordIO:
    """Reads (`flag='r'`) or writes (`flag='w'`) a RecordIO file, record after record.

    What is written takes the file's place when the writer is closed or dropped, or the process ends.
    If a failure ends the writing, an older file stays.
    """

    idx_path: FilePath | None = None

    def __init__(self, uri: FilePath, flag: str) -> None:
        require(flag in ("r", "w"), f"flag must be 'r' or 'w', not {flag!r}")
        self.uri = local_path(uri)
        self.flag = flag
        self.writable = flag == "w"
        self.is_open = False
        self.open()

    def open(self) -> None:
        """Open the file at its start. A writer begins a new, empty file."""
        self.close()
        index_path = None if self.idx_path is None else local_path(self.idx_path)
        self._file: Any = _Output(self, self.uri, index_path) if self.writable else _Input(self.uri)
        self._close = self._file.close if self.writable else weakref.finalize(self, self._file.close)
        self.is_open = True

    def close(self) -> None:
        """Finish with the file."""
        if self.is_open:
            self.is_open = False
            self._close()

    def reset(self) -> None:
        """Go back to the first record. A writer begins a new, empty file."""
        self.close()
        self.open()

    def read(self) -> bytes | None:
        """The next record, or None at the end of the file."""
        return self._opened_for("r").read()

    def write(self, buf: bytes) -> None:
        """Append a record."""
        self._opened_for("w").write(_record_bytes(buf))

    def _opened_for(self, flag: str) -> Any:
        if not self.is_open or self.flag != flag:
            raise MXNetError(f"{self.uri}: it is not open for {'writing' if flag == 'w' else 'reading'}")
        return self._file

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        if error_type and self.writable and self.is_open:
            self._file.discard()
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        require(
            not (self.writable and self.is_open),
            f"{self.uri}: an open writer cannot be pickled, because its copy would overwrite the file",
        )
        return {name: value for name, value in vars(self).items() if name not in ("_file", "_close")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, is_open=False)
        if state["is_open"]:
            self.open()


class MXIndexedRecordIO(MXRecordIO):
    """A RecordIO file with an index at `idx_path`. `keys` lists its keys and `idx` maps them to offsets."""

    idx_path: FilePath

    def __init__(
        self, idx_path: FilePath, uri: FilePath, flag: str, key_type: Callable[[Any], Any] = int
    ) -> None:
        self.idx_path = idx_path
        self.key_type = key_type
        super().__init__(uri, flag)

    def open(self) -> None:
        super().open()
        entries = [] if self.writable else list(framing.read_index(self.idx_path, self.key_type))
        self.idx = dict(entries)
        self.keys = [key for key, _ in entries]

    def _reader(self) -> _Input:
        if self._opened_for("r").would_reopen_another():
            self.open()  # with the index that belongs to it
        return self._file

    def seek(self, idx: Any) -> None:
        """Make the record with this key the next one to be read."""
        self._reader().seek(self._offset(idx))

    def tell(self) -> int:
        """The offset at which the next record will be written."""
        return self._opened_for("w").size

    def read_idx(self, idx: Any) -> bytes:
        """The record with this key."""
        return self._reader().read(self._offset(idx))  # type: ignore[return-value]

    def write_idx(self, idx: Any, buf: bytes) -> None:
        """Append a record under a key."""
        key, offset = self.key_type(idx), self.tell()
        if not str(key).strip() or set(str(key)) & set("\t\r\n"):
            raise InvalidValue(
                f"{self.uri}: an index cannot hold the key {key!r}: it is blank, or has a tab or newline"
            )
        self._file.write(_record_bytes(buf), key)
        self.idx[key] = offset
        self.keys.append(key)

    def _offset(self, key: Any) -> int:
        if key not in self.idx:
            raise KeyError(f"{local_path(self.idx_path)} has no key {key!r}")
        return self.idx[key]


def _record_bytes(buf: object) -> bytes:
    if not isinstance(buf, bytes | bytearray | memoryview):
        raise InvalidType(f"a record must be bytes, not {type(buf).__name__}")
    return bytes(buf)


def pack_img(header: Any, img: Any, quality: int = 95, img_fmt: str = ".jpg") -> bytes:
    """One record from a header and BGR pixels. `quality` is JPEG's, or PNG's level of compression."""
    return pack(header, pictures.encode(img, img_fmt, quality))


def unpack_img(s: bytes, iscolor: int = pictures.UNCHANGED) -> tuple[IRHeader, Any]:
    """A record's header, and its pixels as a NumPy array in BGR order. `iscolor` is a flag of OpenCV's."""
    header, encoded = unpack(s)
    with naming(f"the record with id {header.id}"):
        return header, pictures.decode(encoded, iscolor)
