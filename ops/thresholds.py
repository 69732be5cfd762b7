"""The setting `MXPARAMS_FAST`, and the sizes from which a fast path takes over from the plain one."""

import os
import warnings
from functools import cache
from importlib import import_module, util

from mxparams.ops.errors import InvalidValue

SETTING = "MXPARAMS_FAST"


@cache
def mode() -> str:
    """The setting: auto, always or never."""
    chosen = os.environ.get(SETTING) or "auto"
    if chosen not in ("auto", "always", "never"):
        raise InvalidValue(f"{SETTING} must be auto, always or never, but it is {chosen!r}")
    return chosen


def floor(size: int) -> int:
    """A size from which a fast path is taken. It is 0 under "always", which is how tests reach them all."""
    return 0 if mode() == "always" else size


@cache
def numba_loads() -> bool:
    """Import numba, which takes about half a second. Some platforms have none, and a user may turn it off."""
    if not util.find_spec("numba"):
        return False
    try:
        numba = import_module("numba")
    except ImportError as error:  # usually it is too old for the installed NumPy
        warnings.warn(f"numba cannot be used, so the plain kernels run: {error}", stacklevel=2)
        return False
    return not numba.config.DISABLE_JIT
