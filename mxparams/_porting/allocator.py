"""Telling glibc to keep freed memory, as MXNet's own pool did."""

import os
import sys

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's numbers for these two settings


def keep_freed_memory() -> None:
    """Otherwise each step's arrays go back to the system, and the next step pays to fault them in again."""
    tuned_by_user = any(name.startswith(("MALLOC_", "GLIBC_TUNABLES")) for name in os.environ)
    if sys.platform != "linux" or tuned_by_user:
        return
    import ctypes

    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(_MMAP_THRESHOLD, 32 << 20)  # the most that it allows
        set_option(_TRIM_THRESHOLD, 256 << 20)
