"""Automatic names for symbols. Checkpoints store parameters under them."""

import threading
from collections import Counter
from typing import Any, Self


class HasCurrent(type):
    """Gives a scope's class its `current` attribute."""

    _current: Any

    @property
    def current(cls) -> Any:
        """The older way to read and replace this thread's innermost scope."""
        return cls._current.value

    @current.setter
    def current(cls, scope: Any) -> None:
        cls._current.value = scope


class _Current(threading.local):
    def __init__(self) -> None:
        self.value = NameManager()


class NameManager(metaclass=HasCurrent):
    """Numbers the symbols of each operator: `convolution0`, `convolution1`. A `with` block sets a new one."""

    _current: _Current

    def __init__(self) -> None:
        self._counter: dict[str, int] = Counter()
        self._outer: list[NameManager] = []

    def get(self, name: str | None, hint: str) -> str:
        """The name that the user gave, or else the hint with the next number."""
        if name:
            return name
        self._counter[hint] += 1
        return f"{hint}{self._counter[hint] - 1}"

    def __enter__(self) -> Self:
        self._outer.append(NameManager._current.value)
        NameManager._current.value = self
        return self

    def __exit__(self, *exception: object) -> None:
        NameManager._current.value = self._outer.pop()


class Prefix(NameManager):
    """Puts a prefix before every name, given or automatic."""

    def __init__(self, prefix: str) -> None:
        super().__init__()
        self._prefix = prefix

    def get(self, name: str | None, hint: str) -> str:
        """The usual name, behind the prefix."""
        return self._prefix + super().get(name, hint)


NameManager._current = _Current()
