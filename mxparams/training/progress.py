"""A progress bar that stays below whatever else the script writes."""

import logging
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from time import perf_counter
from typing import Any, Self

from mxparams.training.train_state import EPOCH, LOSS, SCORE, THROUGHPUT

_SECONDS_APART = 0.2  # reading the loss makes a GPU wait, so it is not done in every step
_WITH_TOTAL = "{desc} |{bar}| {n}/{total}, {remaining} left{postfix}"
_WITHOUT_TOTAL = "{desc}: {n} batches{postfix}"


class Progress:
    """Shows a state's loss, score and throughput. Use it in a `with`, and call `update` after each step.

    batches: how many an epoch has. Without it, the length of the epoch before is used.
    show: by default, whether standard error is a terminal.
    """

    def __init__(
        self, state: Mapping[str, Any], batches: int | None = None, show: bool | None = None
    ) -> None:
        self._state, self._batches = state, batches
        self._show = _is_terminal(sys.stderr) if show is None else show
        self._bar: Any = None
        self._shown_epoch = None
        self._epoch, self._done, self._due = state[EPOCH], 0, 0.0
        self._visible, self._line_is_open = False, False
        self._undo = ExitStack()

    def __enter__(self) -> Self:
        if self._show:
            self._file = sys.stderr
            self._guard_streams()
        return self

    def __exit__(self, *error: object) -> None:
        with self._undo:
            if self._bar is not None:
                self._bar.leave = not self._line_is_open
                if self._bar.leave:
                    self._draw()
                self._bar.close()
            self._bar, self._visible = None, False

    def update(self, done: int | None = None) -> None:
        """Count one more batch, or say how many of this epoch's are done."""
        if not self._show:
            return
        if self._state[EPOCH] != self._epoch:
            self._epoch, self._batches, self._done = self._state[EPOCH], self._done or self._batches, 0
        self._done = self._done + 1 if done is None else done
        if perf_counter() >= self._due and not self._line_is_open:
            self._draw()
            self._due = perf_counter() + _SECONDS_APART

    def _draw(self) -> None:
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(file=self._file, bar_format=" ", miniters=1, dynamic_ncols=True, smoothing=0)
        if self._shown_epoch != self._epoch:
            self._bar.bar_format = " "  # `reset` draws
            self._bar.reset()
            self._shown_epoch, self._bar.initial = self._epoch, self._done
        self._describe()
        self._bar.refresh()
        self._visible = True

    def _describe(self) -> None:
        bar, state = self._bar, self._state
        bar.total = self._batches if self._batches and self._done <= self._batches else None
        bar.n, bar.bar_format = self._done, _WITH_TOTAL if bar.total else _WITHOUT_TOTAL
        bar.desc = f"epoch {self._epoch}"
        bar.postfix = f"loss {state[LOSS]:.4g}, score {state[SCORE]:.4g}, {state[THROUGHPUT]:,.0f} records/s"

    def _guard_streams(self) -> None:
        """Make `print` and the log handlers take the bar away before they write."""
        screens = [self._file, sys.stdout] if _is_terminal(sys.stdout) else [self._file]
        loggers = [logging.root, *logging.root.manager.loggerDict.values()]
        handlers = {handler for logger in loggers for handler in getattr(logger, "handlers", ())}
        for owner, name in [(sys, "stdout"), (sys, "stderr"), *((handler, "stream") for handler in handlers)]:
            stream = vars(owner).get(name)
            if isinstance(stream, _Guarded):  # of a handler that was made under an earlier bar
                stream = stream.stream
            if any(stream is screen for screen in screens):
                self._undo.callback(setattr, owner, name, stream)
                setattr(owner, name, _Guarded(stream, self))

    def _make_room(self, text: str) -> None:
        if self._visible:
            self._visible = False
            self._bar.clear()
        self._line_is_open = not text.endswith("\n")


class _Guarded:
    """A stream that tells the bar before it writes."""

    def __init__(self, stream: Any, progress: Progress) -> None:
        self.stream, self._progress = stream, progress

    def write(self, text: str) -> Any:
        if text:
            self._progress._make_room(text)
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


def _is_terminal(stream: Any) -> bool:
    return hasattr(stream, "isatty") and stream.isatty()
