"""The time that each operator takes, as a table and as a Chrome trace.

While the profiler is off it costs nothing: it is an observer on the executor only while it runs.
"""

import json
import os
import threading
import time
from collections import defaultdict
from typing import Any, Self

from mxparams import _absent
from mxparams._formats.atomic import save_bytes
from mxparams.executor.observing import observers
from mxparams.ops.errors import InvalidValue, Unsupported, require
from mxparams.ops.printing import printable

Rows = dict[str, dict[str, float]]  # for each operator or task, its value in each column

# MXNet can also time its C interface and its allocator, which do not exist here.
_HINTS = [
    "profile_all",
    "profile_symbolic",
    "profile_imperative",
    "profile_memory",
    "profile_api",
    "aggregate_stats",
    "dump_period",
]
# MXNet's scopes of a marker, with the nearest that a Chrome trace has.
_SCOPES = {"global": "g", "process": "p", "thread": "t", "task": "t", "marker": "t"}
_COLUMNS = {
    "count": "Count",
    "total": "Total Time (ms)",
    "min": "Min Time (ms)",
    "max": "Max Time (ms)",
    "avg": "Avg Time (ms)",
}

_config: dict[str, Any] = {"filename": "profile.json", "continuous_dump": False}
_events: list[dict[str, Any]] = []
_durations: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
_running = False


def set_config(profile_process: str = "worker", **kwargs: Any) -> None:
    """Set `filename`, the trace's file. With `continuous_dump` it is written at every stop too."""
    _check_process(profile_process)
    known = [*_config, *_HINTS]
    for option in kwargs:
        require(option in known, f"set_config: there is no option {option!r}; there are {known}")
    _config.update({key: kwargs[key] for key in _config if key in kwargs})


def set_state(state: str = "stop", profile_process: str = "worker") -> None:
    """Start with "run", and end with "stop"."""
    global _running
    _check_process(profile_process)
    require(state in ("run", "stop"), f"state must be 'run' or 'stop', but it is {state!r}")
    was_running, _running = _running, state == "run"
    if _running != was_running:
        (observers.append if _running else observers.remove)(_note_operator)
    if was_running and not _running and _config["continuous_dump"]:
        dump(finished=False)


def pause(profile_process: str = "worker") -> None:
    """Leave out what follows, until `resume`."""
    set_state("stop", profile_process)


def resume(profile_process: str = "worker") -> None:
    """Go on after `pause`."""
    set_state("run", profile_process)


def dump(finished: bool = True, profile_process: str = "worker") -> None:
    """Write the trace, for chrome://tracing or Perfetto. With `finished`, stop and begin a new one."""
    if finished:
        set_state("stop", profile_process)
    save_bytes(_config["filename"], json.dumps({"traceEvents": _events, "displayTimeUnit": "ms"}).encode())
    if finished:
        _events.clear()


def dumps(reset: bool = False, format: str = "table", sort_by: str = "total", ascending: bool = False) -> str:
    """The count and times of each operator and task, as a "table" or as "json"."""
    require(format in ("table", "json"), f"format must be 'table' or 'json', but it is {format!r}")
    require(sort_by in _COLUMNS, f"sort_by must be one of {list(_COLUMNS)}, but it is {sort_by!r}")
    groups = {}
    for group, durations in _durations.items():
        rows = {name: _statistics(times) for name, times in durations.items()}
        groups[group] = dict(sorted(rows.items(), key=lambda row: row[1][sort_by], reverse=not ascending))
    if reset:
        _durations.clear()
    return _as_json(groups) if format == "json" else _as_table(groups)


def profiler_set_config(mode: str = "symbolic", filename: str = "profile.json") -> None:
    """`set_config` as it was before MXNet 1.2. Both modes time every operator."""
    set_config(filename=filename, continuous_dump=True)


profiler_set_state, dump_profile = set_state, dump


class Domain:
    """A heading for a user's own tasks, counters and markers."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __str__(self) -> str:
        return self.name

    def new_task(self, name: str) -> "Task":
        """A span of time in this domain."""
        return Task(self, name)

    def new_counter(self, name: str, value: float | None = None) -> "Counter":
        """A number in this domain."""
        return Counter(self, name, value)

    def new_marker(self, name: str) -> "Marker":
        """A moment in this domain."""
        return Marker(self, name)

    new_frame = new_task


class _Named:
    def __init__(self, domain: Domain, name: str) -> None:
        self.domain, self.name = domain, name

    def __str__(self) -> str:
        return self.name


class Task(_Named):
    """A span of time, from `start` to `stop`."""

    _start: float | None = None

    def start(self) -> None:
        """Begin the span."""
        self._start = time.perf_counter()

    def stop(self) -> None:
        """End the span, and record it."""
        if self._start is None:
            raise InvalidValue(f"{self.name} was not started")
        _span(self.domain.name, self.name, self._start, time.perf_counter())


Frame = Task


class Event(Task):
    """A task without a domain."""

    def __init__(self, name: str) -> None:
        super().__init__(Domain("event"), name)


class Counter(_Named):
    """A number whose changes are recorded."""

    def __init__(self, domain: Domain, name: str, value: float | None = None) -> None:
        super().__init__(domain, name)
        self.set_value(value or 0)

    def set_value(self, value: float) -> None:
        """Give it a new value."""
        self._value = value
        _record(self.domain.name, self.name, "C", time.perf_counter(), args={self.name: value})

    def increment(self, delta: float = 1) -> Self:
        """Add to it."""
        self.set_value(self._value + delta)
        return self

    def decrement(self, delta: float = 1) -> Self:
        """Take from it."""
        return self.increment(-delta)

    __iadd__, __isub__ = increment, decrement


class Marker(_Named):
    """A moment."""

    def mark(self, scope: str = "process") -> None:
        """Record the present moment, for the "global", "process" or "thread" scope."""
        require(scope in _SCOPES, f"scope must be one of {list(_SCOPES)}, but it is {scope!r}")
        _record(self.domain.name, self.name, "i", time.perf_counter(), s=_SCOPES[scope])


def _note_operator(name: str, start: float, end: float) -> None:
    _span("Custom Operator" if "::" in name else "operator", name, start, end)


def _span(group: str, name: str, start: float, end: float) -> None:
    if _running:
        _durations[group][name].append((end - start) * 1e3)
        _record(group, name, "X", start, dur=(end - start) * 1e6)


def _record(group: str, name: str, phase: str, moment: float, **more: Any) -> None:
    if _running:
        place = {"pid": os.getpid(), "tid": threading.get_ident()}
        _events.append({"name": name, "cat": group, "ph": phase, "ts": moment * 1e6, **place, **more})


def _statistics(times: list[float]) -> dict[str, float]:
    return dict(zip(_COLUMNS, (len(times), sum(times), min(times), max(times), sum(times) / len(times))))


def _as_json(groups: dict[str, Rows]) -> str:
    times: dict[str, Rows] = defaultdict(dict)
    for group, rows in groups.items():
        for name, row in rows.items():
            times[group][name] = {column.title(): value for column, value in row.items()}
    return json.dumps({"Time": times, "Memory": {}, "Unit": {"Time": "ms", "Memory": "kB"}})


def _as_table(groups: dict[str, Rows]) -> str:
    lines = []
    for group, rows in groups.items():
        lines += ["", f"{printable(group):40}" + "".join(f"{title:>17}" for title in _COLUMNS.values())]
        for name, row in rows.items():
            lines.append(f"{printable(name):40}" + "".join(f"{value:17.6g}" for value in row.values()))
    return "\n".join(lines)


def _check_process(process: str) -> None:
    if process != "worker":
        raise Unsupported(f"profile_process={process!r} is not supported: there are no parameter servers")


__getattr__ = _absent.explaining(__name__)
