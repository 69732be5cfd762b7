"""Watching the arrays inside a running graph: `mx.mon`."""

import logging
import math
import re
from collections.abc import Callable
from typing import Any

from mxparams import ndarray as nd
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType
from mxparams.ops.printing import printable


def _root_mean_square(array: NDArray) -> NDArray:
    return nd.norm(array) / math.sqrt(array.size)


class Monitor:
    """Every `interval` batches, applies `stat_func` to the outputs and parameters that match `pattern`.

    `stat_func` returns an NDArray or a list of some; the default is the root mean square.
    `monitor_all` adds the operators' inputs. Call `tic` before a batch and `toc` after it.
    """

    def __init__(
        self,
        interval: int,
        stat_func: Callable | None = None,
        pattern: str = ".*",
        sort: bool = False,
        monitor_all: bool = False,
    ) -> None:
        self.interval, self.sort, self.monitor_all = interval, sort, monitor_all
        self.stat_func = stat_func or _root_mean_square
        self.re_prog = re.compile(pattern)
        self.step, self.activated = 0, False
        self.exes: list[Any] = []
        self.queue: list[tuple[int, str, Any]] = []

    def install(self, exe: Any) -> None:
        """Watch an executor."""
        exe.set_monitor_callback(self.stat_helper, self.monitor_all)
        self.exes.append(exe)

    def stat_helper(self, name: str, array: NDArray) -> None:
        """Take note of an array, if this batch and this name are watched."""
        if self.activated and self.re_prog.match(name):
            self.queue.append((self.step, name, self.stat_func(array)))

    def tic(self) -> None:
        """Start a batch."""
        if self.step % self.interval == 0:
            self.activated, self.queue = True, []
        self.step += 1

    def toc(self) -> list[tuple[int, str, str]]:
        """End a batch, and return its (step, name, statistics as text)."""
        if not self.activated:
            return []
        for exe in self.exes:
            for name, array in (*exe.arg_dict.items(), *exe.aux_dict.items()):
                self.stat_helper(name, array)
        notes, self.queue, self.activated = self.queue, [], False
        if self.sort:
            notes.sort(key=lambda note: note[1])
        return [(step, name, _as_text(statistics)) for step, name, statistics in notes]

    def toc_print(self) -> None:
        """End a batch, and log its statistics."""
        for step, name, statistics in self.toc():
            logging.info("Batch: %7d %-30s %s", step, printable(name), statistics)


def _as_text(statistics: Any) -> str:
    arrays = statistics if isinstance(statistics, list) else [statistics]
    if not all(isinstance(array, NDArray) for array in arrays):
        raise InvalidType(f"Monitor: stat_func must return an NDArray or a list of some, not {statistics!r}")
    return "".join(f"{array.asscalar() if array.shape == (1,) else array.asnumpy()!s}\t" for array in arrays)
