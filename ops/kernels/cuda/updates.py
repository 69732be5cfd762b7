"""Optimizer updates, traced from their plain rules: one pass over each array, and many arrays to a launch."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.kernels.cuda.fusion import fused, fused_together
from mxparams.ops.kernels.tracing import Program, traced
from mxparams.ops.kernels.update_forms import Rule, register_forms
from mxparams.ops.optim.several import Several
from mxparams.ops.optim.update import Update

Group = list[Array]


class _Waiting(threading.local):
    groups: dict[tuple[Program, int], list[Group]] | None = None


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


class FusedUpdate(Update):
    """Put before an update whose rule treats each element alone."""

    def parts(self, xp: Backend, function: Any, arrays: Sequence[Array]) -> None:
        rule = Rule.of(self, function)
        on_device = any(isinstance(value, xp.ndarray) for _, value in rule.options)
        if _waiting.groups is None or on_device or not all(array.flags.c_contiguous for array in arrays):
            fused(rule, *arrays)
        else:
            program, group = traced(rule, arrays)
            _waiting.groups.setdefault((program, group[0].device.id), []).append(group)


class FusedSeveral(Several):
    """Put before an update of several weights."""

    def forward(self, xp: Backend, *data: Array, outs: list[Array]) -> list[Array]:
        with together():
            return super().forward(xp, *data, outs=outs)


register_forms("cuda", FusedUpdate, FusedSeveral, lambda op, specs: True)
