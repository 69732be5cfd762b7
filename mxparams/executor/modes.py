"""The switches that change how operators run. Each thread has its own."""

import threading
from contextlib import ContextDecorator
from functools import cache
from typing import Any

from mxparams.ops.shapes import ShapeRules


class Mode:
    """One setting of the switches. There is one object for each, so it makes a cheap cache key."""

    __slots__ = ("recording", "shape_rules", "training", "with_scalars")

    def __init__(self, recording: bool, training: bool, shape_rules: ShapeRules) -> None:
        self.recording, self.training, self.shape_rules = recording, training, shape_rules
        rules = shape_rules.with_scalars()
        self.with_scalars: Mode = self if rules is shape_rules else mode_of(recording, training, rules)
        """The mode for `mx.np` arrays, whose shapes are NumPy's whatever the thread's rules are."""

    def but(self, **changes: Any) -> "Mode":
        """This mode with some switches changed."""
        return mode_of(
            bool(changes.get("recording", self.recording)),
            bool(changes.get("training", self.training)),
            changes.get("shape_rules", self.shape_rules),
        )


mode_of = cache(Mode)


class _Current(threading.local):
    mode = mode_of(False, False, ShapeRules())


current = _Current()


def set_default_shape_rules(rules: ShapeRules) -> None:
    """Choose the rules with which every thread starts."""
    _Current.mode = _Current.mode.but(shape_rules=rules)


def switch(name: str, value: Any) -> Any:
    """Set one switch for this thread, and return its previous setting."""
    previous = getattr(current.mode, name)
    current.mode = current.mode.but(**{name: value})
    return previous


class switched(ContextDecorator):
    """Changes some switches inside a `with` block, or a decorated function. It can be entered again."""

    def __init__(self, **changes: Any) -> None:
        self._changes = changes
        self._previous: list[dict[str, Any]] = []

    def __enter__(self) -> None:
        self._previous.append({name: getattr(current.mode, name) for name in self._changes})
        current.mode = current.mode.but(**self._changes)

    def __exit__(self, *exception: object) -> None:
        current.mode = current.mode.but(**self._previous.pop())

    def _recreate_cm(self) -> "switched":
        return switched(**self._changes)  # a decorated function may run in several threads
