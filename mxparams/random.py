"""Seeding, and the samplers of `mx.nd.random` under their shorter name."""

from numbers import Integral
from typing import Any

from mxparams.context import Context
from mxparams.executor import devices
from mxparams.ndarray import random as _samplers
from mxparams.ops.errors import InvalidValue


def seed(seed_state: int, ctx: Context | str = "all") -> None:
    """Seed all devices, each GPU from its id as well, or one device and the CPU from the seed alone."""
    if not isinstance(seed_state, Integral):
        raise InvalidValue(f"seed_state must be an integer, but it is {seed_state!r}")
    devices.seed(int(seed_state), None if ctx == "all" else Context(ctx))


def __getattr__(name: str) -> Any:
    if name.startswith("__") and name != "__all__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return ["seed", *_samplers.__all__] if name == "__all__" else getattr(_samplers, name)
