"""Keeping some elements and zeroing the rest. A product with the mask would keep NaN and infinity."""

import numpy as np

from mxparams.ops.declaration import Array, Backend


def zero_unless(xp: Backend, keep: Array, values: Array) -> Array:
    """`where(keep, values, 0)`."""
    if xp is not np:
        return xp.where(keep, values, 0)
    bits = np.asarray(values).view(f"i{values.dtype.itemsize}")  # several times faster than `np.where`
    return (bits * keep).view(values.dtype)
