"""Compiling with numba, and how many threads its kernels may use. This module does not import numba."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any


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


@cache
def thread_count() -> int:
    """`OMP_NUM_THREADS`, or else the cores that this process may use."""
    setting = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if setting.isdecimal() and int(setting):
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
