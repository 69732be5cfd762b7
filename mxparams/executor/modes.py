"""The switches that change how operators run. Each thread has its own."""

import threading
from contextlib import ContextDecorator
from functools import cache


class Mode:
    """One setting of the switches. There is one object for each, so it makes a cheap cache key."""

    __slots__ = ("np_shape", "recording", "training")

    def __init__(self, recording: bool, training: bool, np_shape: bool) -> None:
        self.recording, self.training, self.np_shape = recording, training, np_shape

    def but(self, **changes: bool) -> "Mode":
        """This mode with some switches changed."""
        return mode_of(*(bool(changes.get(name, getattr(self, name))) for name in _SWITCHES))


_SWITCHES = ("recording", "training", "np_shape")
mode_of = cache(Mode)


class _Current(threading.local):
    mode = mode_of(False, False, False)


current = _Current()


def switch(name: str, value: bool) -> bool:
    """Set one switch for this thread, and return its previous setting."""
    previous = getattr(current.mode, name)
    current.mode = current.mode.but(**{name: value})
    return previous


class switched(ContextDecorator):
    """Changes some switches inside a `with` block, or a decorated function. It can be entered again."""

    def __init__(self, **changes: bool) -> None:
        self._changes = changes
        self._previous: list[dict[str, bool]] = []

    def __enter__(self) -> None:
        self._previous.append({name: getattr(current.mode, name) for name in self._changes})
        current.mode = current.mode.but(**self._changes)

    def __exit__(self, *exception: object) -> None:
        current.mode = current.mode.but(**self._previous.pop())

    def _recreate_cm(self) -> "switched":
        return switched(**self._changes)  # a decorated function may run in several threads
