"""Arrays that are derived from a weight, and kept for as long as it holds the same values.

A kept copy tells whether it does. Comparing is exact and costs far less than deriving, while counting writes
would miss those made through NumPy, DLPack or another library's view.
"""

import weakref
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array

_kept: dict[Any, tuple[Array, Array]] = {}  # the weight's bits, and the result


def derived(function: Callable[[Array, Any], Array], weight: Array, option: Hashable) -> Array:
    """`function(weight, option)`, for a float32 weight. The result is only to be read."""
    key, bits = (function, id(weight), option), weight.view(np.uint32)
    known = _kept.get(key)
    if known is None:
        weakref.finalize(weight, _kept.pop, key, None)
    if known is None or not np.array_equal(known[0], bits):
        known = _kept[key] = bits.copy(), function(weight, option)
    return known[1]
