"""The switches that change how operators run. Each thread has its own."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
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


@contextmanager
def switched(**changes: bool) -> Iterator[None]:
    """Change some switches inside a `with` block, or a decorated function."""
    previous = {name: switch(name, value) for name, value in changes.items()}
    try:
        yield
    finally:
        current.mode = current.mode.but(**previous)
