"""Nested plain data and arrays as a zip file: `contents.json`, and a member for each array. No pickle.

In the JSON, a list is a list, and an object has one key, which says what it stands for.
"""

import io
import json
import zipfile
from typing import Any

import numpy as np

from mxparams.ndarray import NDArray, saving
from mxparams.ndarray.records import to_bytes
from mxparams.ops.errors import InvalidType, InvalidValue

_CONTENTS = "contents.json"


def is_plain(value: Any) -> bool:
    """Whether an archive can hold this."""
    if isinstance(value, dict):
        return all(map(is_plain, value.items()))
    if isinstance(value, list | tuple):
        return all(map(is_plain, value))
    if isinstance(value, np.ndarray | np.generic):
        return not value.dtype.hasobject
    return value is None or isinstance(value, int | float | str | bytes | NDArray)


def dumps(value: Any) -> bytes:
    """The archive of a value."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        contents = json.dumps(_encoded(value, archive))
        archive.writestr(zipfile.ZipInfo(_CONTENTS), contents)
    return stream.getvalue()


def loads(source: Any, key: str | None = None) -> Any:
    """The value in some bytes or in a file; with `key`, only that entry of a dict. Checksums are checked."""
    try:
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
            contents = json.loads(archive.read(_CONTENTS))
            return _decoded(contents if key is None else dict(contents["dict"])[key], archive)
    except MemoryError:
        raise
    except Exception as error:  # a damaged zip file fails in many ways
        raise InvalidValue(f"it is damaged ({type(error).__name__}: {error})") from None


def _encoded(value: Any, archive: zipfile.ZipFile) -> Any:
    def member(extension: str, data: Any) -> str:
        name = f"{len(archive.filelist)}.{extension}"
        archive.writestr(zipfile.ZipInfo(name), data)
        return name

    if isinstance(value, dict):
        return {"dict": [[_encoded(key, archive), _encoded(item, archive)] for key, item in value.items()]}
    if isinstance(value, list | tuple):
        items = [_encoded(item, archive) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if not is_plain(value):
        raise InvalidType(f"a checkpoint holds numbers, text, arrays, lists and dicts, but not {value!r}")
    if isinstance(value, np.ndarray | np.generic):
        stream = io.BytesIO()
        np.save(stream, value, allow_pickle=False)
        return {"numpy" if isinstance(value, np.ndarray) else "scalar": member("npy", stream.getvalue())}
    if isinstance(value, NDArray):
        return {"ndarray": member("nd", to_bytes(value))}
    return {"bytes": member("bin", value)} if isinstance(value, bytes) else value


def _decoded(value: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(value, list):
        return [_decoded(item, archive) for item in value]
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    if kind in ("dict", "tuple"):
        items = _decoded(content, archive)
        return dict(items) if kind == "dict" else tuple(items)
    data = archive.read(content)
    if kind in ("numpy", "scalar"):
        array = np.load(io.BytesIO(data), allow_pickle=False)
        return array if kind == "numpy" else array[()]
    return saving.from_bytes(data) if kind == "ndarray" else data
