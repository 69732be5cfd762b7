"""Opening users' files so that every failure names the file and the cause."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from mxparams._formats import journal
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError, Unsupported, add_location

FilePath = str | bytes | os.PathLike[str]

HEAD_SIZE = 64  # enough of a file's start for `recognise`

# What people find under a data file's name after a mix-up or a failed download.
_SIGNATURES = {
    rb"\Z": "empty",
    journal.UNFINISHED: "left from a save that was cut short while it overwrote the file",
    rb"\x12\x01\0{6}": "a .params file",
    rb"\x0a\x23\xd7\xce": "a RecordIO file",
    rb"\0\0\x08[\x01\x03]": "an MNIST idx file",
    rb"\x80[\x02-\x05]": "a Python pickle (a .states file, perhaps)",
    rb"version https://git-lfs": "a Git LFS pointer (`git lfs pull` fetches the real file)",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|body|\?xml)": "an HTML or XML page (a failed download?)",
    rb"PK\x03\x04": "a zip archive (such as .npz, .xlsx or a PyTorch checkpoint)",
    rb"\x1f\x8b|BZh[1-9]|\xfd7zXZ": "compressed (unpack it first)",
    rb"\x93NUMPY": "a NumPy .npy file",
    rb"\x89HDF": "an HDF5 file",
    rb"\x89PNG|\xff\xd8\xff": "an image",
    rb'(?s).{4}\0{4}\{"': "a safetensors file",
    rb'(\xef\xbb\xbf)?\s*\{\s*"': "JSON (a symbol file, perhaps)",
}


class FileError(MXNetError, OSError):
    """The system could not read or write a file."""


class MissingFile(FileError, FileNotFoundError):
    """A file, or the folder for one, does not exist."""


def local_path(path: FilePath) -> str:
    """The path as text. URLs other than file:// are refused."""
    if not isinstance(path, str | bytes | os.PathLike):
        raise InvalidType(f"a file name must be a string or a path, not {type(path).__name__}")
    name = os.fsdecode(path).removeprefix("file://")
    if re.match(r"(s3|hdfs|viewfs|azure|https?)://", name):
        raise Unsupported(f"{name}: remote files are not supported; use a local copy")
    if "\0" in name:
        raise InvalidValue(f"{name!r}: a file name cannot hold a NUL character")
    return name


def file_error(error: OSError, name: str, action: str) -> FileError:
    """The system's error as an `MXNetError` that keeps its `errno`."""
    kind = MissingFile if isinstance(error, FileNotFoundError) else FileError
    result = kind(f"{name}: cannot {action}: {error.strerror or error}")
    result.errno = error.errno
    return result


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Lead any error of reading inside the block with the file's name."""
    try:
        yield
    except MXNetError as error:
        add_location(error, name)
        raise
    except OSError as error:
        raise file_error(error, name, "read") from None


@contextmanager
def reading(path: FilePath) -> Iterator[BinaryIO]:
    """Open a file as a seekable stream. Errors inside the block name it."""
    name = local_path(path)
    with naming(name), open_current(name) as stream:
        yield seekable(stream)


def open_current(name: str) -> BinaryIO:
    """Open the version of a file that belongs with the others of its set."""
    try:
        return open(journal.current(name), "rb")
    except FileNotFoundError:  # its writer may just have put it in place
        return open(journal.current(name), "rb")


def version_of(stream: BinaryIO) -> tuple[int, int, int]:
    """What changes when an open file's name is given to another file, or the file is written to."""
    status = os.fstat(stream.fileno())
    return status.st_ino, status.st_size, status.st_mtime_ns


def seekable(stream: BinaryIO) -> BinaryIO:
    """The stream itself or, if it is a pipe, all that it holds."""
    return stream if stream.seekable() else io.BytesIO(stream.read())


def recognise(head: bytes) -> str | None:
    """What a file that starts with these bytes is, if that is well known."""
    return next((kind for pattern, kind in _SIGNATURES.items() if re.match(pattern, head)), None)


def wrong_format(head: bytes, expected: str) -> InvalidValue:
    """The error for a file of another kind than `expected`."""
    kind = recognise(head[:HEAD_SIZE])
    found = f"it is {kind}" if kind else f"it starts with {head[:16]!r}"
    return InvalidValue(f"not {expected}: {found}")
