"""`.safetensors` files, through the library of that name. Arrays go as raw bytes, so bfloat16 works too."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from mxparams._formats.atomic import save_bytes
from mxparams._formats.files import HEAD_SIZE, FilePath, reading, wrong_format
from mxparams._formats.params import BFLOAT16, DTYPES
from mxparams.ops.errors import InvalidValue, Unsupported, import_extra, require

_METADATA = "__metadata__"
_ORDER = "mxparams.order.v1"  # the format sorts the arrays, so their first order goes into its metadata
_DTYPES = {f"{dtype.kind.upper()}{8 * dtype.itemsize}": dtype for dtype in DTYPES if dtype.kind in "fiu"}
_DTYPES |= {"BOOL": np.dtype(bool), "BF16": BFLOAT16, "C64": np.dtype("<c8")}


def _library() -> Any:
    safetensors = import_extra("safetensors", "convert", "a .safetensors file")
    if not hasattr(safetensors, "TensorSpec"):
        raise Unsupported(".safetensors files need safetensors 0.8 or later: pip install 'mxparams[convert]'")
    return safetensors


def save(path: FilePath, arrays: Mapping[str, np.ndarray]) -> None:
    """Save arrays, all or nothing."""
    library = _library()
    require(_METADATA not in arrays, f"a .safetensors file cannot hold the name {_METADATA!r}")
    contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    specs = {}  # these hold only addresses, which `contiguous` keeps valid
    for name, array in contiguous.items():
        known = array.dtype in _DTYPES.values()
        require(known, f"a .safetensors file cannot hold {name!r}, of dtype {array.dtype}")
        specs[name] = library.TensorSpec(
            dtype="bfloat16" if array.dtype == BFLOAT16 else array.dtype.name,
            shape=array.shape,
            data_ptr=array.ctypes.data,
            data_len=array.nbytes,
        )
    save_bytes(path, library.serialize(specs, {_ORDER: json.dumps(list(arrays))} if arrays else None))


def load(path: FilePath) -> list[tuple[str, np.ndarray]]:
    """The names and arrays in a file: in the order that `save` was given, or else in the header's."""
    library = _library()
    with reading(path) as stream:
        data = stream.read()
        if data[8:9] != b"{":
            raise wrong_format(data[:HEAD_SIZE], "a .safetensors file")
        try:
            tensors = dict(library.deserialize(data))
        except library.SafetensorError as error:
            raise InvalidValue(f"truncated or damaged: {error}") from None
        return [(name, _array(name, tensors[name])) for name in _names(data)]


def _names(data: bytes) -> list[str]:
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    metadata = header.pop(_METADATA, None) or {}
    try:
        order = json.loads(metadata[_ORDER])
        return order if sorted(order) == sorted(header) else list(header)  # another tool may have edited it
    except (KeyError, TypeError, ValueError):
        return list(header)


def _array(name: str, tensor: Mapping[str, Any]) -> np.ndarray:
    require(tensor["dtype"] in _DTYPES, f"{name!r} has dtype {tensor['dtype']}, which NumPy and MXNet lack")
    try:
        return np.frombuffer(tensor["data"], _DTYPES[tensor["dtype"]]).reshape(tensor["shape"])
    except ValueError as error:
        raise InvalidValue(f"cannot read {name!r}: {error}") from None
