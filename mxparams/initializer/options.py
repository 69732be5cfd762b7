"""Checks an initializer's options when it is made, long before a network is there to fill."""

import math
from typing import Any

from mxparams.ops.errors import InvalidValue, require


def number(owner: object, name: str, value: Any, least: float = -math.inf) -> float:
    """An option that must be a finite number."""
    try:
        found = float(value)
    except (TypeError, ValueError):
        found = math.nan
    if not (math.isfinite(found) and found >= least):
        bound = f" of at least {least}" if least > -math.inf else ""
        raise InvalidValue(f"{type(owner).__name__}: {name} must be a finite number{bound}, not {value!r}")
    return found


def choice(owner: object, name: str, value: str, *allowed: str) -> str:
    """An option that must be one of some words."""
    require(value in allowed, f"{type(owner).__name__}: {name} must be one of {allowed}, not {value!r}")
    return value
