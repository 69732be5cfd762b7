"""Iterators' positions, and batches that were read ahead, as plain data for checkpoints."""

from typing import Any

import numpy as np

from mxparams import _homes
from mxparams.io.naming import NAMED_ARRAYS
from mxparams.io.protocol import DataBatch, DataDesc
from mxparams.ops.errors import Unsupported

_MOVES = {"next", "__next__", "iter_next", "reset", "next_sample"}
_DESCRIPTIONS = ("provide_data", "provide_label")


def position_of(data: Any) -> Any:
    """`data.get_position()`, unless its class moves in ways of which that method cannot know."""
    for cls in type(data).__mro__:
        if "get_position" in vars(cls):
            return data.get_position()
        if _MOVES & vars(cls).keys() and not _homes.is_ours(cls):
            break
    remedy = "get_position() and set_position(position)"
    if not hasattr(data, "reset"):
        remedy = "to be wrapped in mx.training.Resumable"
    raise Unsupported(f"{type(data).__name__} cannot restore its position: it needs {remedy}")


def packed(batch: Any) -> Any:
    """A batch, a list of them or None, as dicts of attributes."""
    if batch is None or isinstance(batch, list):
        return batch and list(map(packed, batch))
    names = [*vars(DataBatch(None)), *getattr(batch, "__dict__", ())]
    found = {name: getattr(batch, name, None) for name in names if name != NAMED_ARRAYS}
    for name in _DESCRIPTIONS:
        descs = [desc if isinstance(desc, DataDesc) else DataDesc(*desc) for desc in found[name] or ()]
        found[name] = [(*desc, np.dtype(desc.dtype).name, desc.layout) for desc in descs] or None
    return found


def unpacked(saved: Any) -> Any:
    """The inverse of `packed`."""
    if saved is None or isinstance(saved, list):
        return saved and list(map(unpacked, saved))
    batch = DataBatch(None)
    vars(batch).update(saved)
    for name in _DESCRIPTIONS:
        plain = saved[name] or ()
        descs = [DataDesc(key, shape, np.dtype(kind).type, layout) for key, shape, kind, layout in plain]
        setattr(batch, name, descs or None)
    return batch
