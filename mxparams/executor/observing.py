"""Observers, such as the profiler, are told of every operator and instruction that runs."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from mxparams.executor.devices import Device

observers: list[Callable[[str, float, float], None]] = []
"""Each is called with a name, and with the `time.perf_counter()` of its start and its end."""


class _Within(threading.local):
    prefix = ""


_within = _Within()


def run_observed(name: str, device: Device, function: Callable[..., Any], *args: Any) -> Any:
    """Call array code, wait for the device, and report the time."""
    start = time.perf_counter()
    result = function(*args)
    device.synchronize()
    _report(name, start)
    return result


@contextmanager
def observed_within(owner: str) -> Iterator[None]:
    """Report a user's operator as `owner::pure_python`, and each that it calls as `owner::name`."""
    outer, _within.prefix, start = _within.prefix, f"{owner}::", time.perf_counter()
    try:
        yield
        _report("pure_python", start)
    finally:
        _within.prefix = outer


def _report(name: str, start: float) -> None:
    end = time.perf_counter()
    for observer in observers:
        observer(_within.prefix + name, start, end)
