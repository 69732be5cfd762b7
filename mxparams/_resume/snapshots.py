"""The parts of a run as plain data, and back: generators, optimizers, metrics and copies of weights."""

import copy
import random
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mxparams._resume.archive import is_plain
from mxparams.executor import devices
from mxparams.lr_scheduler import LRScheduler
from mxparams.metric import EvalMetric
from mxparams.metric.tallies import Confusion
from mxparams.ndarray import NDArray
from mxparams.optimizer import Optimizer

_FROM_THE_NETWORK = ("param_dict", "sym_info", "idx2name")  # attributes of optimizers


def generators() -> dict[str, Any]:
    """The positions of Python's, NumPy's and every device's random generator."""
    used = devices.with_generators()
    return {
        "python": random.getstate(),
        "numpy": np.random.get_state(),
        "seed": devices._seed,
        "devices": {str(device): (device.kind, device.rng.get_position()) for device in used},
    }


def restore_generators(saved: Mapping[str, Any]) -> None:
    """Go back to what `generators` gave."""
    random.setstate(saved["python"])
    np.random.set_state(saved["numpy"])
    devices.seed(saved["seed"])
    for context, (kind, position) in saved["devices"].items():
        device = devices.device_of(context)
        if device.kind == kind:
            device.rng.set_position(position)
        else:
            warnings.warn(f"{context} ran on {kind} before, so its random numbers will differ", stacklevel=2)


def fields(thing: Any) -> dict[str, Any]:
    """The attributes of an object that are plain data, and those of the schedules and metrics in it."""
    plain, parts = {}, {}
    for name, value in getattr(thing, "__dict__", {}).items():
        if name in _FROM_THE_NETWORK:
            continue
        if is_plain(value):
            plain[name] = value
        elif members := _members(name, value):
            parts[name] = list(map(fields, members))
    return {"plain": plain, "parts": parts}


def restore_fields(thing: Any, saved: Mapping[str, Any]) -> None:
    """Give an object the attributes that `fields` found in one like it."""
    for name, value in saved["plain"].items():
        present = vars(thing).get(name)
        if isinstance(present, dict) and isinstance(value, dict):  # it may be a defaultdict
            value, items = copy.copy(present), value
            value.clear()
            value.update(items)
        elif hasattr(present, "_make") and isinstance(value, tuple):
            value = present._make(value)
        vars(thing)[name] = value
    for name, parts in saved["parts"].items():
        if isinstance(vars(thing).get(name), Confusion):  # two attributes may share an empty one
            vars(thing)[name] = Confusion()
        for member, part in zip(_members(name, vars(thing).get(name)), parts):
            restore_fields(member, part)


def _members(name: str, value: Any) -> list[Any]:
    if name == "lr_scheduler":  # any callable will do as one
        return [value]
    candidates = value if isinstance(value, list | tuple) else [value]
    return [each for each in candidates if isinstance(each, LRScheduler | EvalMetric | Optimizer | Confusion)]


def describe_optimizer(optimizer: Any) -> str:
    """The kinds of an optimizer and of its schedule."""
    schedule = optimizer.lr_scheduler
    return type(optimizer).__name__ + ("" if schedule is None else f" with {type(schedule).__name__}")


def optimizer_states(updaters: Sequence[Any]) -> dict[str, Any]:
    """The counts, settings and schedule of the optimizer that some updaters share, and their states."""
    return {"optimizer": fields(updaters[0].optimizer), "states": [updater.states for updater in updaters]}


def restore_optimizer(updaters: Sequence[Any], saved: Mapping[str, Any]) -> None:
    """Go back to what `optimizer_states` gave."""
    restore_fields(updaters[0].optimizer, saved["optimizer"])
    for updater, states in zip(updaters, saved["states"]):
        updater.states, updater.states_synced = states, {}


def residuals(kvstore: Any) -> dict[Any, NDArray]:
    """What gradient compression has yet to send. Changing the dict changes the store."""
    compression = getattr(kvstore, "_compress", None)
    return {} if compression is None else compression._residuals


def stored(kvstore: Any, key: Any) -> list[NDArray]:
    """A store's own copy of a weight, in a list, if its optimizer updates one."""
    updates = getattr(kvstore, "_updater", None) is not None
    return [kvstore._values[key]] if updates and key in kvstore._values else []


def deviations(copies: Sequence[NDArray], weight: NDArray) -> list[NDArray | None]:
    """The copies of a weight, with None for each that equals it. A mean over devices need not."""
    bits = weight.asnumpy().tobytes() if weight.stype == "default" else None
    return [None if bits is not None and each.asnumpy().tobytes() == bits else each for each in copies]


def restore_copies(copies: Sequence[NDArray], saved: Sequence[Any], weight: NDArray | None = None) -> None:
    """Fill the copies from what `deviations` gave."""
    for target, source in zip(copies, saved):
        (weight if source is None else source).copyto(target)  # type: ignore[union-attr]
