"""`.params` files: a list of array records, each in one of four versions, and then their names.

Reading walks all the headers first. So a damaged file is refused before any array is allocated,
and each array is then read straight into its own buffer.
"""

import io
import math
import struct
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from mxparams._formats.atomic import atomic_write
from mxparams._formats.files import HEAD_SIZE, FilePath, reading, wrong_format
from mxparams.ops.errors import InvalidValue, MXNetError, add_location, require

MAX_DIMENSIONS = 32

BFLOAT16 = np.dtype([("bfloat16", "<u2")])  # NumPy has no such type; MXNet spells it this way
# A type's code in the file is its position here.
DTYPES = (
    *map(np.dtype, ["<f4", "<f8", "<f2", "u1", "<i4", "i1", "<i8", "?", "<i2", "<u2", "<u4", "<u8"]),
    BFLOAT16,
)
_STORAGE_TYPES = ("default", "row_sparse", "csr")  # the position is also the number of index arrays
_FILE_MAGIC = struct.pack("<Q", 0x112)
_VERSIONS = {0xF993FAC8: 1, 0xF993FAC9: 2, 0xF993FACA: 3}
_MAGICS = {version: magic for magic, version in _VERSIONS.items()}
_SMALLEST_RECORD = 4

Shape = tuple[int, ...]


class Record(NamedTuple):
    """One array. A sparse one has its stored `values`, and `aux`: (indices,) or (indptr, indices)."""

    values: np.ndarray
    shape: Shape
    stype: str = "default"
    aux: tuple[np.ndarray, ...] = ()
    device: tuple[int, int] = (1, 0)  # MXNet's device type code, and the device's id
    version: int = 2  # 0 is the oldest; 3 has NumPy's shapes, where () is a scalar


class Block(NamedTuple):
    """Where the elements of a dense array lie in the file."""

    dtype: np.dtype
    shape: Shape
    offset: int
    nbytes: int


class Header(NamedTuple):
    """A `Record` without its data."""

    values: Block
    shape: Shape
    stype: str
    aux: tuple[Block, ...]
    device: tuple[int, int]
    version: int


class Reader:
    """Takes headers and records from a seekable stream, never trusting a size that it reads."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._size = stream.seek(0, io.SEEK_END)
        self._position = stream.seek(0)

    def contents(self) -> tuple[list[Header], list[str]]:
        """The headers of a whole file, and its names: one for each array, or none."""
        head = self._stream.read(HEAD_SIZE)
        if not head.startswith(_FILE_MAGIC):
            raise wrong_format(head, "a .params file")
        self._stream.seek(0)
        _, _, count = self._numbers("3Q")
        require(
            count * _SMALLEST_RECORD <= self._size - self._position,
            f"truncated or damaged: {self._size} bytes cannot hold {count} arrays",
        )
        headers: list[Header] = []
        try:
            while len(headers) < count:
                headers.append(self.header())
        except MXNetError as error:
            raise add_location(error, f"array {len(headers) + 1} of {count}") from None
        return headers, self._names(count)

    def header(self) -> Header:
        """The header at the current position, which moves on past that record's data."""
        (first,) = self._numbers("I")
        version = _VERSIONS.get(first, 0)
        (storage,) = self._numbers("i") if version >= 2 else (0,)
        require(0 <= storage < len(_STORAGE_TYPES), f"unknown storage type {storage}")
        if storage:
            self._shape()  # the values' shape, which is stale if MXNet was still computing them
        shape = self._shape() if version else self._dimensions(first, "I")
        require(shape or version == 3, "it was saved uninitialized, with no shape and no data")
        device = self._numbers("2i")
        dtype = self._dtype()
        aux_layouts = [(self._dtype(), self._shape()) for _ in range(storage)]
        row = shape[1:] if _STORAGE_TYPES[storage] == "row_sparse" else ()
        values = self._block(dtype, (math.prod(aux_layouts[-1][1]), *row) if storage else shape)
        aux = tuple(self._block(*layout) for layout in aux_layouts)
        return Header(values, shape, _STORAGE_TYPES[storage], aux, device, version)

    def record(self, header: Header) -> Record:
        """Read the data that a header describes."""
        aux = tuple(map(self._array, header.aux))
        record = Record(
            self._array(header.values), header.shape, header.stype, aux, header.device, header.version
        )
        if aux:
            _check_sparse(record)
        return record

    def _names(self, arrays: int) -> list[str]:
        (count,) = self._numbers("Q")
        require(count in (0, arrays), f"damaged: it has {arrays} arrays but {count} names")
        names = []
        for _ in range(count):
            (length,) = self._numbers("Q")
            raw = self._take(length)
            try:
                names.append(raw.decode())
            except UnicodeDecodeError:
                raise InvalidValue(f"damaged: the name {raw[:40]!r} is not UTF-8") from None
        return names

    def _advance(self, size: int) -> None:
        if size > self._size - self._position:
            raise InvalidValue(
                f"truncated or damaged: {size} bytes are needed at byte {self._position}, "
                f"but the data ends at {self._size}"
            )
        self._position += size

    def _take(self, size: int) -> bytes:
        self._advance(size)
        data = self._stream.read(size)
        require(len(data) == size, "the file shrank while it was being read")
        return data

    def _numbers(self, layout: str) -> tuple[Any, ...]:
        layout = "<" + layout
        return struct.unpack(layout, self._take(struct.calcsize(layout)))

    def _shape(self) -> Shape:
        return self._dimensions(self._numbers("i")[0], "q")

    def _dimensions(self, ndim: int, code: str) -> Shape:
        if not 0 <= ndim <= MAX_DIMENSIONS:
            raise InvalidValue(f"impossible number of dimensions {ndim} (the limit is {MAX_DIMENSIONS})")
        shape = self._numbers(f"{ndim}{code}")
        # An empty array takes no room in the file, so the file's length does not bound its other sizes.
        if min(shape, default=0) < 0 or math.prod(filter(None, shape)) >= 2**60:
            raise InvalidValue(f"impossible shape {shape}")
        return shape

    def _dtype(self) -> np.dtype:
        (code,) = self._numbers("i")
        require(0 <= code < len(DTYPES), f"unknown dtype code {code}")
        return DTYPES[code]

    def _block(self, dtype: np.dtype, shape: Shape) -> Block:
        block = Block(dtype, shape, self._position, math.prod(shape) * dtype.itemsize)
        self._advance(block.nbytes)
        self._stream.seek(self._position)
        return block

    def _array(self, block: Block) -> np.ndarray:
        array = np.empty(block.shape, block.dtype)
        self._stream.seek(block.offset)
        filled = self._stream.readinto(_raw(array))  # type: ignore[attr-defined]
        require(filled == block.nbytes, "the file shrank while it was being read")
        return array


def _raw(array: np.ndarray) -> memoryview:
    """The bytes of an array in C order; a view of them where it is contiguous."""
    return array.ravel().view(np.uint8).data


def _check_sparse(record: Record) -> None:
    """Refuse indices that would make later code read or write outside the array."""
    shape, indices = record.shape, record.aux[-1]
    damaged = f"damaged {record.stype} array of shape {shape}"
    is_csr = record.stype == "csr"
    require(len(shape) == 2 if is_csr else shape, f"{damaged}: wrong number of dimensions")
    require(
        all(part.ndim == 1 and part.dtype.kind == "i" for part in record.aux),
        f"{damaged}: its indices are not lists of integers",
    )
    limit = shape[1] if is_csr else shape[0]
    require(((indices >= 0) & (indices < limit)).all(), f"{damaged}: an index is outside [0, {limit})")
    if is_csr:
        indptr = record.aux[0]
        require(
            indptr.size == shape[0] + 1
            and indptr[0] == 0
            and indptr[-1] == indices.size
            and (indptr[:-1] <= indptr[1:]).all(),
            f"{damaged}: indptr does not rise from 0 to {indices.size} in {shape[0]} steps",
        )


def _packed_shape(shape: Shape) -> bytes:
    require(
        len(shape) <= MAX_DIMENSIONS, f"cannot save {len(shape)} dimensions; the limit is {MAX_DIMENSIONS}"
    )
    return struct.pack(f"<i{len(shape)}q", len(shape), *shape)


def _packed_dtype(dtype: np.dtype) -> bytes:
    if dtype not in DTYPES:
        raise InvalidValue(f"a .params file cannot hold dtype {dtype}")
    return struct.pack("<i", DTYPES.index(dtype))


def _pieces(record: Record) -> list[bytes | memoryview]:
    # Only version 3 can hold a scalar, and MXNet reads sparse arrays in version 2 alone.
    version = 3 if not record.aux and (record.version == 3 or not record.shape) else 2
    header = struct.pack("<Ii", _MAGICS[version], _STORAGE_TYPES.index(record.stype))
    if record.aux:
        header += _packed_shape(record.values.shape)
    header += _packed_shape(record.shape) + struct.pack("<2i", *record.device)
    header += _packed_dtype(record.values.dtype)
    for part in record.aux:
        header += _packed_dtype(part.dtype) + _packed_shape(part.shape)
    return [header, _raw(record.values), *map(_raw, record.aux)]


def write(stream: BinaryIO, records: Iterable[Record], count: int, names: Sequence[str] = ()) -> None:
    """Write a whole file. `records` may be lazy, so that one array at a time leaves its device."""
    stream.write(_FILE_MAGIC + struct.pack("<2Q", 0, count))
    for record in records:
        stream.writelines(_pieces(record))
    stream.write(struct.pack("<Q", len(names)))
    for name in names:
        encoded = name.encode()
        stream.write(struct.pack("<Q", len(encoded)) + encoded)


def read(stream: BinaryIO) -> tuple[list[Record], list[str]]:
    """The records and names of a whole file."""
    reader = Reader(stream)
    headers, names = reader.contents()
    return [reader.record(header) for header in headers], names


def save(path: FilePath, records: Sequence[Record], names: Sequence[str] = ()) -> None:
    """Save records, and one name for each or none, all or nothing."""
    require(len(names) in (0, len(records)), f"{len(names)} names for {len(records)} arrays")
    with atomic_write(path) as stream:
        write(stream, records, len(records), names)


def load(path: FilePath) -> tuple[list[Record], list[str]]:
    """The records and names in the file at `path`."""
    with reading(path) as stream:
        return read(stream)


def load_headers(path: FilePath) -> tuple[list[Header], list[str]]:
    """The headers and names in the file at `path`, without reading its data."""
    with reading(path) as stream:
        return Reader(stream).contents()


def record_to_bytes(record: Record) -> bytearray:
    """One record with no container, as in a pickled array."""
    return bytearray().join(_pieces(record))


def record_from_bytes(buffer: bytes | bytearray | memoryview) -> Record:
    """The inverse of `record_to_bytes`."""
    reader = Reader(io.BytesIO(buffer))
    return reader.record(reader.header())
