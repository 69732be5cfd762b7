"""Optimizer updates, traced from their plain rules: one pass over each array, and many arrays to a launch."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.cuda.elementwise import elementwise, fused_together
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.tracing import Traced, trace

Group = list[Array]


class _Waiting(threading.local):
    groups: dict[tuple[Traced, int], list[Group]] | None = None


_waiting = _Waiting()


@contextmanager
def together() -> Iterator[None]:
    """Hold back the updates of a block, and launch those of the same rule and options as one at its end.

    Nothing in the block may read what they write, and no array may be updated twice.
    """
    if _waiting.groups is not None:
        yield
        return
    _waiting.groups = {}
    try:
        yield
    finally:
        held, _waiting.groups = _waiting.groups, None
        for (program, device_id), groups in held.items():
            with import_module("cupy").cuda.Device(device_id):
                fused_together(program, groups)


def update(call: Operands) -> Callable[..., None]:
    """An update in place. Within `together` it waits for others of its kind."""
    alone, traced = elementwise(call), trace(call.rule, [array.dtype for array in call.arrays])
    may_wait = all(isinstance(value, float) for value in traced.parameters)  # and not an array on the device

    def run(*arrays: Array) -> None:
        if _waiting.groups is not None and may_wait and all(array.flags.c_contiguous for array in arrays):
            _waiting.groups.setdefault((traced, arrays[0].device.id), []).append(list(arrays))
        else:
            alone(*arrays)

    return run
