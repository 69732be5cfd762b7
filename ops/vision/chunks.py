"""Working in chunks, to bound the memory."""

import numpy as np

from mxparams.ops.declaration import Backend

IN_CACHE = 2**16  # elements
_ON_HOST, _ON_GPU = 2**20, 2**26


def chunks(xp: Backend, count: int, each: int, least: int = 1, on_host: int = _ON_HOST) -> list[slice]:
    """Slices of `count` items that take `each` elements apiece, short enough to bound the memory.

    A slice has at least `least` items, and otherwise at most `on_host` elements. On a GPU it has far more.
    """
    step = max((on_host if xp is np else _ON_GPU) // max(each, 1), least)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]
