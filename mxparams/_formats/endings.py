"""Finishing what a script leaves open, as MXNet's scripts do, and telling a good end from a failure.

Python has no hook that learns a process's exit status, and `os._exit`, by which forked children end, runs
no hook at all. So that and `sys.exit` are wrapped, from the first time that something is left to finish.
"""

import atexit
import dis
import os
import re
import sys
import weakref
from collections.abc import Callable
from functools import cache, wraps
from types import FrameType
from typing import Any

_OPEN: set["Ending"] = set()
_NO_FAILURES = (GeneratorExit, StopIteration, EOFError)  # the usual ends of a loop


class Ending:
    """Calls `finish(failed)` when its owner is dropped or the process ends, unless cancelled."""

    def __init__(self, owner: object, finish: Callable[[bool], None]) -> None:
        _watch_exits()
        self._finish, self._pid = finish, os.getpid()
        self._owner = weakref.ref(owner, self._dropped)
        self.note_progress()
        _OPEN.add(self)

    def note_progress(self) -> None:
        """The work goes on, so earlier errors did not end it."""
        self._survived, self._exit_failed = _last_error(), False
        self._works_in_handler = sys.exception() is not None

    def is_cut_short(self) -> bool:
        """Whether a failure has come since the last progress, and the caller is cleaning up after it."""
        return not self._works_in_handler and _is_unwinding()

    def cancel(self) -> None:
        """The script has finished the work itself."""
        _OPEN.discard(self)

    def _dropped(self, _: object) -> None:
        self._run(_is_leaving_handler(sys._getframe().f_back))

    def _run(self, failed: bool) -> None:
        if self in _OPEN and self._pid == os.getpid():
            self.cancel()
            self._finish(failed or self._exit_failed or _last_error() not in (None, self._survived))


def _is_unwinding() -> bool:
    """Whether the caller is a clean-up, such as a `finally` block, after which a failure goes on."""
    error = sys.exception()
    if error is None or error.__traceback__ is None or isinstance(error, _NO_FAILURES):
        return False
    if isinstance(error, SystemExit) and error.code in (None, 0):
        return False
    frame = error.__traceback__.tb_frame
    coming = (step.opname for step in dis.get_instructions(frame.f_code) if step.offset >= frame.f_lasti)
    # An `except` block that raises or exits of its own accord has still chosen to call.
    ends = ("POP_EXCEPT", "RAISE_VARARGS", "RERAISE", "WITH_EXCEPT_START")
    return next((name for name in coming if name in ends), None) in ends[2:]


def _last_error() -> BaseException | None:
    return getattr(sys, "last_value", None)  # the last that nothing caught


def _is_leaving_handler(frame: FrameType | None) -> bool:
    """Whether a frame is letting go of an exception, and so of the variables of the calls that it ended."""
    if frame is None:
        return False
    if frame.f_globals.get("__name__") == "multiprocessing.process" and frame.f_locals.get("exitcode") == 0:
        return False  # the exception was a SystemExit that meant success
    steps = [step for step in dis.get_instructions(frame.f_code) if step.opname != "EXTENDED_ARG"]
    done = " ".join(step.opname for step in steps if step.offset <= frame.f_lasti)
    coming = next((step.opname for step in steps if step.offset > frame.f_lasti), "")
    unbinds_error = re.search(r"POP_EXCEPT LOAD_CONST STORE_\w+$", done) and coming.startswith("DELETE_")
    return bool(unbinds_error) or done.endswith("POP_EXCEPT")


def _finish_all(failed: bool) -> bool:
    """Say whether all could be finished."""
    succeeded = True
    for ending in list(_OPEN):
        try:
            ending._run(failed)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            succeeded = False
    return succeeded


@cache
def _watch_exits() -> None:
    exit_now, exit_by_raising = os._exit, sys.exit

    @wraps(exit_now)
    def finish_and_exit(status: int) -> None:
        try:
            status = status if _finish_all(status != 0) else status or 1
        finally:
            exit_now(status)

    @wraps(exit_by_raising)
    def note_and_exit(status: Any = None, /) -> None:
        for ending in list(_OPEN):
            ending._exit_failed = status not in (None, 0)
        exit_by_raising(status)

    os._exit, sys.exit = finish_and_exit, note_and_exit  # type: ignore[assignment]


@atexit.register
def _at_exit() -> None:
    if sys._getframe().f_back is None:  # or else multiprocessing calls, and `os._exit` follows
        _finish_all(False)
