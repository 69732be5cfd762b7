"""Refusing bad values in arrays, such as an index out of range.

The host raises at once. A GPU would have to wait for that, so it notes its first bad value, and the error is
raised when any result is next read. Until then the operator goes on, and must stay within its arrays.
"""

from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.errors import InvalidValue, MXNetError

_numbers: dict[tuple[type[MXNetError], str, np.dtype], int] = {}  # of the errors that a GPU may note
_notes: dict[int, Array] = {}  # for each GPU with unread checks: an error's number or 0, and the value


def require_all(holds: Array, values: Array, message: str, error: type[MXNetError] = InvalidValue) -> None:
    """Raise unless `holds` is true for each of the values. A bad one takes the place of {} in the message."""
    if isinstance(holds, np.ndarray | np.generic | bool):
        if not np.all(holds):
            raise error(message.format(np.ravel(values)[np.argmin(holds)]))
        return
    if (note := _notes.get(holds.device.id)) is None:
        note = _notes.setdefault(holds.device.id, import_module("cupy").zeros(2, np.float64))
    _noting()(holds, values, _numbers.setdefault((error, message, values.dtype), len(_numbers) + 1), note)


def raise_noted() -> None:
    """Raise the error that a GPU has noted, once. It waits only for those with unread checks."""
    for device_id in list(_notes):
        if (note := _notes.pop(device_id, None)) is None:
            continue  # another thread has it
        found = note.get()
        if number := found.view(np.int64)[0]:
            error, message, dtype = next(key for key, own in list(_numbers.items()) if own == number)
            value = int(found[1]) if dtype.kind in "iu" else dtype.type(found[1])
            raise error(f"an earlier operator on gpu({device_id}): {message.format(value)}")


def forget_noted() -> list[Array]:
    """Give up the unread checks, and return their arrays."""
    return [_notes.pop(device_id) for device_id in list(_notes)]


@cache
def _noting() -> Any:
    return import_module("cupy").ElementwiseKernel(
        "bool holds, T value, uint64 number",
        "raw float64 note",
        "if (!holds && atomicCAS((unsigned long long*)&note[0], 0ULL, number) == 0) note[1] = double(value);",
        "mxparams_check",
    )
