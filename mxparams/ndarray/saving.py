"""NDArrays in `.params` files."""

import io
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO

from mxparams._formats import params
from mxparams._formats.atomic import atomic_write, reserve
from mxparams._formats.files import FilePath, naming, reading
from mxparams._frontend.shape_rules import is_np_shape
from mxparams._frontend.wrapper import unwrapping
from mxparams.ndarray.ndarray import NDArray
from mxparams.ndarray.records import from_record, to_record
from mxparams.ops.errors import InvalidType, InvalidValue, kind_of


@unwrapping
def save(fname: FilePath, data: NDArray | Sequence[NDArray] | Mapping[str, NDArray]) -> None:
    """Save an array, a list of arrays or a dict of them. If that fails, an existing file stays whole."""
    if isinstance(data, NDArray):
        data = [data]
    if not isinstance(data, list | tuple | Mapping):
        raise InvalidValue(f"save takes an NDArray, or a list or dict of them, not {kind_of(data)}")
    names = list(data) if isinstance(data, Mapping) else []
    arrays = list(data.values() if isinstance(data, Mapping) else data)
    for name in names:
        if not isinstance(name, str):
            raise InvalidType(f"save: names must be text, but one is {name!r}")
    for key, array in zip(names or range(len(arrays)), arrays):
        if not isinstance(array, NDArray):
            raise InvalidType(f"save: item {key!r} must be an NDArray, but it is {kind_of(array)}")
    with atomic_write(fname) as stream:
        reserve(stream, sum(array._data.nbytes for array in arrays if array.stype == "default"))
        params.write(stream, map(to_record, arrays), len(arrays), names)


def load(fname: FilePath) -> Any:
    """The arrays in a file of any MXNet version: a dict if they have names, and otherwise a list."""
    with reading(fname) as stream:
        return _read(stream)


def load_frombuffer(buf: bytes | bytearray | memoryview) -> Any:
    """As `load`, from a file's contents."""
    if not isinstance(buf, bytes | bytearray | memoryview):
        raise InvalidType(f"load_frombuffer takes bytes, not {kind_of(buf)}")
    with naming("load_frombuffer"):
        return _read(io.BytesIO(buf))


def from_bytes(buffer: bytes | bytearray) -> NDArray:
    """One array as it is stored in a pickle."""
    return from_record(params.record_from_bytes(buffer), NDArray)


def _read(stream: BinaryIO) -> list[NDArray] | dict[str, NDArray]:
    reader = params.Reader(stream)
    headers, names = reader.contents()
    for header in headers:
        _check_shape_mode(header)
    arrays = [from_record(reader.record(header), NDArray) for header in headers]
    return dict(zip(names, arrays)) if names else arrays


def _check_shape_mode(header: params.Header) -> None:
    """A size of 0 means "unknown" in one mode and "empty" in the other. Other shapes mean the same."""
    saved_mode = header.version == 3
    if 0 in header.shape and saved_mode != is_np_shape():
        raise InvalidValue(f"an array of shape {header.shape} must be loaded under mx.np_shape({saved_mode})")
