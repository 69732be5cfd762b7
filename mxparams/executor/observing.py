"""Observers, such as the profiler, are told of every operator and instruction that runs."""

import time
from collections.abc import Callable
from typing import Any

from mxparams.executor.devices import Device

observers: list[Callable[[str, float, float], None]] = []
"""Each is called with a name, and with the `time.perf_counter()` of its start and its end."""


def run_observed(name: str, device: Device, function: Callable[..., Any], *args: Any) -> Any:
    """Call array code, wait for the device, and report the time."""
    start = time.perf_counter()
    result = function(*args)
    device.synchronize()
    end = time.perf_counter()
    for observer in observers:
        observer(name, start, end)
    return result
