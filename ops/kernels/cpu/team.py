"""Sharing a layer's jobs among threads. A layer may take less time than waking a thread does.

So a thread that runs out of work spins for a moment before it sleeps. Queues carry the work and keep it
right; the counters only end the spinning, at a time when Python's lock is likely to be free.
"""

import os
import platform
from collections.abc import Callable
from functools import cache
from queue import SimpleQueue
from threading import Thread
from typing import Any

import numpy as np
from llvmlite import ir

from mxparams.ops.kernels import jit
from mxparams.ops.kernels.cpu.native import Ints, instruction, native
from mxparams.ops.kernels.cpu.vectors import Builder, call_llvm

SHARE = 1 << 18  # bytes of work, below which another thread costs more than it saves
PATIENCE, HEAD_START = 6000, 120  # rounds of spinning, of some 25 ns each

_posted, _finished = np.zeros((2, 16), np.int64)  # in cache lines of their own


class Task:
    """Parts of a range of jobs, each for the first thread that comes."""

    def __init__(
        self, function: Callable[..., None], count: int, parts: int, arguments: tuple[Any, ...]
    ) -> None:
        self._function, self._arguments, self._total = function, arguments, parts
        self._parts = iter([(count * part // parts, count * (part + 1) // parts) for part in range(parts)])
        self.outcomes: SimpleQueue[Exception | None] = SimpleQueue()

    def work(self) -> bool:
        """Run parts until none is left. Returns whether it had some and not all, as on a core of its own."""
        taken = 0
        for first, stop in self._parts:
            taken += 1
            try:
                self._function(first, stop, *self._arguments)
                self.outcomes.put(None)
            except Exception as error:
                self.outcomes.put(error)
        return 0 < taken < self._total


def split(function: Callable[..., None], count: int, nbytes: int, *arguments: Any) -> None:
    """Call `function(first, stop, *arguments)` on parts of `range(count)`."""
    parts = min(jit.thread_count(), nbytes // SHARE, count)
    if parts < 2:
        return function(0, count, *arguments)
    task, tasks, finished = Task(function, count, parts, arguments), _tasks(), int(_finished[0])
    for _ in range(parts - 1):
        tasks.put(task)
    _posted[0] += 1
    task.work()
    if task.outcomes.qsize() < parts:
        _spin(None, _finished, finished + parts - 1, 0)
    for error in filter(None, [task.outcomes.get() for _ in range(parts)]):
        raise error


@cache
def _tasks() -> SimpleQueue[Task]:
    tasks: SimpleQueue[Task] = SimpleQueue()
    _spin(None, _posted, 0, 0)  # compiled before any thread needs it
    for _ in range(jit.thread_count() - 1):
        Thread(target=_serve, args=(tasks,), name="mxparams", daemon=True).start()
    return tasks


def _serve(tasks: SimpleQueue[Task]) -> None:
    while True:
        if tasks.get().work():
            _spin(_finished, _posted, int(_posted[0]) + tasks.empty(), HEAD_START)


@instruction
def _poll(builder: Builder, counter: Ints) -> int:
    """Its value, after a pause. Yielding the core instead would cost a whole time slice on a busy machine."""
    if platform.machine().lower() in ("x86_64", "amd64"):
        call_llvm(builder, "x86.sse2.pause", ir.VoidType())
    return [builder.load_atomic(counter, "acquire", 8) for _ in range(32)][-1]


@instruction
def _increment(builder: Builder, counter: Ints) -> int:
    return builder.atomic_rmw("add", counter, counter.type.pointee(1), "release")


@native
def _spin(signal: Ints, counter: Ints, goal: int, delay: int) -> None:
    """Count up the `signal`, and wait a while for the `counter` to reach the `goal`."""
    if signal:
        _increment(signal)
    for _ in range(PATIENCE):
        if _poll(counter) >= goal:
            break
    for _ in range(delay):
        _poll(counter)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_tasks.cache_clear)  # a child has none of the threads
