"""`.states` files: pickles that name MXNet's classes, read without running code from the file.

Both directions build on the standard library's pure-Python pickle classes, whose steps can be
overridden. The bulk of a file is arrays' bytes, which they copy as fast as the C versions do.
"""

import io
import pickle
import struct
from collections import OrderedDict
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from mxparams._formats.atomic import save_bytes
from mxparams._formats.files import FilePath, reading, wrong_format
from mxparams.ops.errors import InvalidValue, MXNetError, Unsupported, require

_PROTOCOL = 4  # the newest that every Python 3 of MXNet's time reads
_STANDARD_STEPS: dict[int, Any] = pickle._Unpickler.dispatch
# Pickle stops reading at its end, so MXNet neither sees what follows nor carries it, outdated, to a new file.
_APPENDIX_MARK = b"\n.states appendix\n"
APPENDIX_VERSION = 1
_FIRST_OPCODES = (pickle.PROTO, pickle.MARK, pickle.EMPTY_DICT)

# NumPy 1 and 2 both know these two functions under the older name.
_NUMPY_PATHS: dict[Any, str] = {
    np.float32(0).__reduce__()[0]: "numpy.core.multiarray.scalar",
    np.empty(0).__reduce__()[0]: "numpy.core.multiarray._reconstruct",
}


# Stand-ins for the helpers that pickles call. The real ones would allocate any size that the file
# asks for, or build arrays of arbitrary objects.
def _bytes(data: bytes | str = b"", _encoding: str = "latin-1") -> bytes:
    require(isinstance(data, bytes | str), f"damaged: expected bytes, found {type(data).__name__}")
    return data.encode("latin-1") if isinstance(data, str) else data


def _dtype(code: str, *_flags: object) -> np.dtype:
    dtype = np.dtype(code)
    require(dtype.kind in "biuf", f"it holds NumPy data of type {dtype}, and only numbers are allowed")
    return dtype


def _scalar(dtype: np.dtype, data: bytes | str) -> np.generic:
    return np.frombuffer(_bytes(data), dtype)[0]


_HELPERS: dict[str, Any] = {
    "builtins.bytearray": lambda *args: bytearray(_bytes(*args)),
    "builtins.bytes": _bytes,
    "builtins.frozenset": frozenset,
    "builtins.object": object,
    "builtins.set": set,
    "_codecs.encode": _bytes,
    "collections.OrderedDict": OrderedDict,
    "copyreg._reconstructor": lambda cls, _base, _state: object.__new__(cls),
    "numpy.core.multiarray._reconstruct": lambda *_args: np.empty(0),
    "numpy.core.multiarray.scalar": _scalar,
    "numpy.dtype": _dtype,
    "numpy.ndarray": None,  # only ever an argument of _reconstruct
}
_MODULE_SPELLINGS = {
    "__builtin__": "builtins",
    "copy_reg": "copyreg",
    "numpy._core.multiarray": "numpy.core.multiarray",
}


class _Unpickler(pickle._Unpickler):
    stack: list[Any]

    def __init__(self, stream: io.BytesIO, classes: Mapping[str, type]) -> None:
        super().__init__(stream, encoding="latin-1")  # the encoding is for Python 2's strings
        self._allowed = {**_HELPERS, **classes}

    def find_class(self, module: str, name: str) -> Any:
        path = f"{_MODULE_SPELLINGS.get(module, module)}.{name}"
        require(
            path in self._allowed,
            f"refusing to load {path[:200]!r}: optimizer states may hold only arrays, "
            "registered optimizers and learning rate schedulers",
        )
        return self._allowed[path]

    def _build(self) -> None:
        target, state = self.stack[-2:]
        if isinstance(target, np.dtype):
            require(state[1] != ">", "it holds big-endian NumPy data")
            self.stack.pop()  # the rest of a plain number type's state says nothing new
            return
        shared = isinstance(target, type) or any(target is known for known in self._allowed.values())
        require(not shared, "refusing to let the file change a class or a function")
        _STANDARD_STEPS[pickle.BUILD[0]](self)

    def _bytearray(self) -> None:
        # The standard step allocates the stated length before it reads; the one for bytes does not.
        _STANDARD_STEPS[pickle.BINBYTES8[0]](self)
        self.stack.append(bytearray(self.stack.pop()))

    dispatch: ClassVar[dict[int, Any]] = {
        **_STANDARD_STEPS,
        pickle.BUILD[0]: _build,
        pickle.BYTEARRAY8[0]: _bytearray,
    }


class _Pickler(pickle._Pickler):
    def __init__(self, stream: io.BytesIO, paths: Mapping[type, str]) -> None:
        super().__init__(stream, _PROTOCOL)
        self._paths = {**_NUMPY_PATHS, **paths}

    def save_global(self: Any, obj: Any, name: str | None = None) -> None:
        if obj not in self._paths:
            pickle._Pickler.save_global(self, obj, name)  # type: ignore[attr-defined]
            return
        module, _, name = self._paths[obj].rpartition(".")
        self.write(pickle.GLOBAL + f"{module}\n{name}\n".encode())
        self.memoize(obj)


def dumps(value: object, paths: Mapping[type, str]) -> bytes:
    """Pickle `value`, writing each class in `paths` under the dotted path given there."""
    stream = io.BytesIO()
    _Pickler(stream, paths).dump(value)
    return stream.getvalue()


def appendix(entries: Mapping[str, Any]) -> bytes:
    """Plain data to put after a pickle. Of several appendices, the later entries count."""
    return _APPENDIX_MARK + dumps({"version": APPENDIX_VERSION, **entries}, {})


def loads(data: bytes, classes: Mapping[str, type]) -> Any:
    """Unpickle plain data, NumPy numbers and the `classes`, which are keyed by dotted path."""
    return loads_with_appendix(data, classes)[0]


def loads_with_appendix(data: bytes, classes: Mapping[str, type]) -> tuple[Any, dict[str, Any]]:
    """What `loads` gives, and the entries of any `appendix`."""
    if data.startswith(b"\xac\xed\x00\x05"):
        raise InvalidValue(
            "these states are in Java's serialization, which only MXNet's Scala package reads. "
            "Load the checkpoint without them; the optimizer then starts afresh"
        )
    if not data.startswith(_FIRST_OPCODES):
        raise wrong_format(data, "a .states file")
    stream, entries = io.BytesIO(data), {}
    try:
        value = _Unpickler(stream, classes).load()
        while (mark := stream.read(len(_APPENDIX_MARK))) == _APPENDIX_MARK:
            entries.update(_Unpickler(stream, {}).load())
            if entries["version"] != APPENDIX_VERSION:
                raise Unsupported(f"its appendix has version {entries['version']!r:.20}: upgrade mxparams")
        require(not (mark.strip() and _APPENDIX_MARK.startswith(mark)), "truncated: it ends in its appendix")
        return value, entries
    except MXNetError:
        raise
    except (EOFError, struct.error) as error:
        raise InvalidValue("truncated: the pickle ends before it is complete") from error
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise InvalidValue(f"truncated or damaged pickle ({type(error).__name__}: {error})") from error


def save(path: FilePath, value: object, paths: Mapping[type, str]) -> None:
    """`dumps` to a file, all or nothing."""
    save_bytes(path, dumps(value, paths))


def load(path: FilePath, classes: Mapping[str, type]) -> Any:
    """`loads` from a file."""
    with reading(path) as stream:
        return loads(stream.read(), classes)
