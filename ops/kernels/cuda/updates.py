"""Optimizer updates, traced from their plain rules: one pass over each array, and many arrays to a launch."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from mxparams.ops import registry
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.kernels.cuda.fusion import Program, fused, fused_together, traced
from mxparams.ops.optim import layerwise
from mxparams.ops.optim.several import Several
from mxparams.ops.optim.torch_rmsprop import TorchRmsprop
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


@dataclass(frozen=True)
class _Rule:
    """A method of an update, as a value that is equal for equal options, so that it is traced once."""

    method: Callable[..., None]
    declaration: type
    options: tuple[tuple[str, Any], ...]

    def __call__(self, xp: Backend, *arrays: Array) -> None:
        self.method(self.declaration(**dict(self.options)), xp, *arrays)


class FusedUpdate(Update):
    """Put before an update whose rule treats each element alone."""

    def parts(self, xp: Backend, function: Any, arrays: Sequence[Array]) -> None:
        options = self.settings()
        rule = _Rule(function.__func__, type(self), tuple(options.items()))
        on_device = any(isinstance(value, xp.ndarray) for value in options.values())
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


def _is_elementwise(plain: type) -> bool:
    """LAMB and the updates with their own `parts` look at norms or at whole rows."""
    if not issubclass(plain, Update) or plain.__module__ == layerwise.__name__:
        return False
    return plain.parts is Update.parts and hasattr(plain, "rule")


def _register(plain: Any, base: type, **members: Any) -> Any:
    faster = type(
        plain.__name__,
        (base, plain),
        {"__module__": __name__, "name": plain.name, "aux": plain.aux, **members},
    )
    return registry.kernel("cuda")(faster)


_fused = {
    plain: _register(plain, FusedUpdate)
    for plain in (*registry.declarations(), TorchRmsprop)
    if _is_elementwise(plain)
}
for _plain in registry.declarations():
    if issubclass(_plain, Several) and _plain.single in _fused:
        _register(_plain, FusedSeveral, single=_fused[_plain.single])
