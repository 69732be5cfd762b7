"""`AttrScope`: attributes for all the symbols made in a block."""

import threading
from collections.abc import Mapping
from typing import Self

from mxparams.name import HasCurrent
from mxparams.ops.errors import InvalidValue


class _Current(threading.local):
    def __init__(self) -> None:
        self.value = AttrScope()


class AttrScope(metaclass=HasCurrent):
    """In a `with` block, gives every new symbol these attributes. Scopes nest, and the inner one wins."""

    _current: _Current

    def __init__(self, **kwargs: str) -> None:
        for key, value in kwargs.items():
            if not isinstance(value, str):
                raise InvalidValue(f"the attribute {key} must be text, but it is {value!r}")
        self._attr = kwargs
        self._outer: list[tuple[AttrScope, dict[str, str]]] = []

    def get(self, attr: Mapping[str, str] | None) -> dict[str, str]:
        """The scope's attributes, overridden by these."""
        inherited = self._outer[-1][1] if self._outer else {}
        return {**inherited, **self._attr, **(attr or {})}

    def __enter__(self) -> Self:
        outer = AttrScope._current.value
        self._outer.append((outer, outer.get(None)))
        AttrScope._current.value = self
        return self

    def __exit__(self, *exception: object) -> None:
        AttrScope._current.value = self._outer.pop()[0]


AttrScope._current = _Current()
