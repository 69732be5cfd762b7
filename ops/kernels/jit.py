"""Compiling with numba, and sharing a kernel's work among threads. This module does not import numba."""

import os
from collections.abc import Callable
from functools import cache
from importlib import import_module
from itertools import pairwise
from typing import Any

SHARE = 1 << 20  # bytes, below which handing work to another thread costs more than it saves


def compiled(function: Callable[..., Any], **options: Any) -> Any:
    """A decorator. The machine code is kept on disk, beside the source or in the user's cache."""
    import numba

    from mxparams.ops.kernels.caching import cached

    return cached(numba.njit(nogil=True, error_model="numpy", **options), function)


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
