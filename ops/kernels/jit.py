"""When numba's kernels run, and on which threads. This module does not import numba.

Those that training uses give their plain forms' results bit for bit, so a run may change over at any moment.
"""

import os
from collections.abc import Callable
from functools import cache
from importlib import import_module, util
from itertools import pairwise
from typing import Any

from mxparams.ops.errors import InvalidValue

SETTING = "MXPARAMS_FAST"
PATIENCE = 200_000_000  # bytes of plain work before numba, which takes a second to load, is worth it
WORTHWHILE = 1 << 20  # bytes in one call; on less, numba would never win that second back
SHARE = 1 << 20  # bytes, below which handing work to another thread costs more than it saves

_worked = 0


@cache
def mode() -> str:
    """The setting: auto, always or never. Without numba it is never."""
    chosen = os.environ.get(SETTING) or "auto"
    if chosen not in ("auto", "always", "never"):
        raise InvalidValue(f"{SETTING} must be auto, always or never, but it is {chosen!r}")
    return chosen if util.find_spec("numba") else "never"


def pays_off(nbytes: int) -> bool:
    """Whether to use a compiled kernel for this much work. A small script never gets there."""
    global _worked
    _worked += nbytes if nbytes >= WORTHWHILE else 0
    return mode() != "never" and (_worked > PATIENCE or mode() == "always") and _numba_loads()


def compiled(function: Callable[..., Any], **options: Any) -> Any:
    """A decorator. The machine code is kept on disk, beside the source or in the user's cache."""
    njit = import_module("numba").njit(nogil=True, error_model="numpy", **options)
    return import_module("mxparams.ops.kernels.caching").cached(njit, function)


def inlined(function: Callable[..., Any]) -> Any:
    """`compiled`, for a helper that allocates nothing and becomes part of its callers' loops."""
    return compiled(function, forceinline=True, _nrt=False)


def reordered(function: Callable[..., Any]) -> Any:
    """`inlined`, for a helper whose sums may be taken in any order, and so with vector instructions."""
    return compiled(function, forceinline=True, _nrt=False, fastmath={"reassoc", "contract"})


def in_threads(function: Callable[[slice], Any], count: int, nbytes: int) -> None:
    """Call a function on parts of `range(count)`. Idle threads sleep, so they never compete with BLAS."""
    parts = max(min(thread_count(), nbytes // SHARE, count), 1)
    if parts == 1:
        function(slice(0, count))
        return
    first, *others = (slice(*ends) for ends in pairwise(count * part // parts for part in range(parts + 1)))
    pending = [(_pool().submit(function, part), part) for part in others]
    try:
        function(first)
    finally:
        for future, part in pending:
            if future.cancel():  # its thread has not even begun: the cores are busy
                function(part)
            else:
                future.result()


@cache
def thread_count() -> int:
    """`OMP_NUM_THREADS`, or else the cores that this process may use."""
    setting = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if setting.isdecimal() and int(setting):
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool() -> Any:
    return import_module("concurrent.futures").ThreadPoolExecutor(thread_count() - 1, "mxparams")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # a child has none of the threads


@cache
def _numba_loads() -> bool:
    try:
        import_module("numba")
    except ImportError as error:  # usually it is too old for the installed NumPy
        import_module("warnings").warn(
            f"numba cannot be used, so the plain kernels run: {error}", stacklevel=2
        )
        return False
    return True
