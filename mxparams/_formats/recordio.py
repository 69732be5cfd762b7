"""RecordIO: byte strings framed by a magic number, their text index, and the label header."""

import io
import re
import struct
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO, NamedTuple, TypeVar

import numpy as np

from mxparams._formats.files import HEAD_SIZE, FilePath, wrong_format
from mxparams._formats.text import lines
from mxparams.ops.errors import InvalidValue, require

MAGIC = struct.pack("<I", 0xCED7230A)
_LENGTH_BITS = 29
MAX_RECORD = 2**_LENGTH_BITS - 1
_WHOLE, _FIRST, _MIDDLE, _LAST = range(4)
_LABEL_HEADER = struct.Struct("<IfQQ")

Key = TypeVar("Key")


def frame(record: bytes) -> bytes:
    """A record as it lies in the file: cut wherever it holds the magic number at a multiple of 4."""
    require(len(record) <= MAX_RECORD, f"a record of {len(record)} bytes is over the limit of {MAX_RECORD}")
    cuts = [found.start() for found in re.finditer(re.escape(MAGIC), record) if found.start() % 4 == 0]
    starts = [0, *(cut + len(MAGIC) for cut in cuts)]
    flags = [_FIRST, *[_MIDDLE] * (len(cuts) - 1), _LAST] if cuts else [_WHOLE]
    pieces = []
    for flag, start, stop in zip(flags, starts, [*cuts, len(record)]):
        pieces += [MAGIC, struct.pack("<I", flag << _LENGTH_BITS | stop - start), record[start:stop]]
    return b"".join([*pieces, bytes(-len(record) % 4)])


class Reader:
    """Reads records from a seekable stream."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        head = stream.read(HEAD_SIZE)
        if head and not head.startswith(MAGIC):
            raise wrong_format(head, "a RecordIO file")
        stream.seek(0)

    def seek(self, offset: int) -> None:
        """Go to the record at an offset that the index gave."""
        require(offset < self._size, f"truncated, or not this index's file: no record at byte {offset}")
        self._stream.seek(offset)

    def read(self) -> bytes | None:
        """The next record, or None at the end."""
        if self._stream.tell() >= self._size:
            return None
        flag, part = self._part((_WHOLE, _FIRST))
        parts = [part]
        while flag in (_FIRST, _MIDDLE):
            flag, part = self._part((_MIDDLE, _LAST))
            parts.append(part)
        return MAGIC.join(parts)

    def _part(self, allowed_flags: tuple[int, int]) -> tuple[int, bytes]:
        offset = self._stream.tell()
        header = self._stream.read(8)
        flag, length = divmod(int.from_bytes(header[4:], "little"), 2**_LENGTH_BITS)
        if len(header) == 8 and (header[:4] != MAGIC or flag not in allowed_flags):
            raise InvalidValue(f"damaged, or not this index's file: no record starts at byte {offset}")
        if offset + 8 + length > self._size:
            raise InvalidValue(f"truncated: the record at byte {offset} runs past the end, at {self._size}")
        part = self._stream.read(length)
        self._stream.read(-length % 4)
        return flag, part


def index_bytes(entries: Iterable[tuple[object, int]]) -> bytes:
    """The contents of an `.idx` file with these keys and offsets."""
    return "".join(f"{key}\t{offset}\n" for key, offset in entries).encode()


def read_index(path: FilePath, key_type: Callable[[str], Key]) -> Iterator[tuple[Key, int]]:
    """The keys and offsets in an `.idx` file."""
    for line in lines(path, "a RecordIO index"):
        if not (text := line.text.strip()):
            continue
        try:
            key, offset = text.split("\t") if "\t" in text else text.split()
            entry = key_type(key), int(offset)
        except ValueError:
            raise line.error(f"expected a key, a tab and a byte offset, found {text!r:.60}") from None
        if entry[1] < 0:
            raise line.error(f"the offset {offset} is negative")
        yield entry


class IRHeader(NamedTuple):
    """What `pack` puts before a payload. `label` is a number or an array; `flag` counts an array."""

    flag: int
    label: Any
    id: int
    id2: int


def pack(header: Iterable[Any], s: bytes) -> bytes:
    """One record from a `(flag, label, id, id2)` header and a payload."""
    _, label, first_id, second_id = header
    labels = _float32_labels(label)
    flag, single, array = (labels.size, 0.0, labels.tobytes()) if labels.ndim else (0, float(labels), b"")
    try:
        return _LABEL_HEADER.pack(flag, single, first_id, second_id) + array + s
    except struct.error:
        ids = f"{first_id!r}, {second_id!r}"
        raise InvalidValue(f"pack: ids must be integers in [0, 2**64), not {ids}") from None


def _float32_labels(label: Any) -> np.ndarray:
    """Rounding a fraction is sound, but a whole number may be a class or an id, which must not change."""
    with np.errstate(over="ignore"):
        labels = np.asarray(label, "<f4")
    large = np.abs(labels) >= 2**24
    if large.any():
        for given, stored in zip(np.asarray(label)[large].tolist(), labels[large].tolist()):
            given = given if isinstance(given, int) else float(given)
            # Past 2**53 every float is whole, whatever it stands for.
            is_whole = isinstance(given, int) or (given.is_integer() and abs(given) <= 2**53)
            require(
                given == stored or not (is_whole or np.isinf(stored)),
                f"pack: labels are float32, so the label {given} would come back as {stored:.0f}. "
                "Put it in the header's id or id2, or split it into labels of at most 2**24",
            )
    return labels


def unpack(s: bytes) -> tuple[IRHeader, bytes]:
    """The header and payload of a record that `pack` made."""
    require(len(s) >= _LABEL_HEADER.size, f"unpack: a record of {len(s)} bytes is too short for a header")
    header = IRHeader(*_LABEL_HEADER.unpack_from(s))
    start = _LABEL_HEADER.size + 4 * header.flag
    require(len(s) >= start, f"unpack: a record of {len(s)} bytes cannot hold {header.flag} labels")
    if header.flag:
        header = header._replace(label=np.frombuffer(s, "<f4", header.flag, _LABEL_HEADER.size))
    return header, s[start:]
