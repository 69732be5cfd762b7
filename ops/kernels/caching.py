"""Keeping numba's machine code on disk. A cache that is stale, damaged or full costs only time."""

import hashlib
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import platformdirs

_KERNELS = Path(__file__).parent
_SAMPLERS = _KERNELS.parent / "random/rejection.py"  # compiled too


def cached(njit: Callable[..., Any], function: Callable[..., Any]) -> Any:
    """`njit(function)`, with its machine code kept on disk if there is a folder for it."""
    # numba names its files after the function, and notices no change to a helper in another file.
    function.__qualname__ += f"_{_edition()}"
    dispatcher = njit(function)
    # There may be no folder to write to, or no dispatcher: NUMBA_DISABLE_JIT leaves a function as it is.
    with suppress(RuntimeError, AttributeError):
        dispatcher.enable_caching()
        dispatcher._cache = _Forgiving(dispatcher._cache)
    return dispatcher


class _Forgiving:
    """numba's cache of one function, whose faults, under `cache=True`, would end a training run."""

    def __init__(self, kept: Any) -> None:
        self._kept = kept

    def __getattr__(self, name: str) -> Any:
        return getattr(self._kept, name)

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return self._kept.load_overload(*arguments)
        except Exception:  # a damaged file fails in many ways
            with suppress(OSError):
                self._kept.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):  # the disk is full, or a damaged file could not be replaced
            self._kept.save_overload(*arguments)


@cache
def _edition() -> str:
    sources = [
        _KERNELS / "jit.py",
        _SAMPLERS,
        *sorted(_KERNELS.glob("cpu/*.py")),
    ]
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:8]


def module_from(source: str) -> Any:
    """Our own generated source as a module. Only with a file can numba find its machine code again."""
    name = f"mxparams_kernel_{hashlib.sha256(source.encode()).hexdigest()[:24]}"
    try:
        path = str(_written(f"{name}.py", source.encode()))
    except (OSError, RuntimeError):  # the latter if the user has no home folder
        path = f"<{name}>"
    module = sys.modules[name] = ModuleType(name)  # numba's cache looks it up there
    exec(compile(source, path, "exec"), vars(module))
    return module


def _written(name: str, contents: bytes) -> Path:
    path = (platformdirs.user_cache_path("mxparams") / name).absolute()
    if not (path.is_file() and path.read_bytes() == contents):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as drafts:
            Path(drafts, name).write_bytes(contents)
            Path(drafts, name).replace(path)  # other processes may be reading it
    return path
