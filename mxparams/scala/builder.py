"""What Scala's builders and `FitParams` share: setters that collect keywords."""

from collections.abc import Callable
from typing import Any, TypeVar

Chained = TypeVar("Chained", bound="Builder")


class Builder:
    """Collects keyword arguments through setters, each of which returns the builder."""

    def __init__(self) -> None:
        self._options: dict[str, Any] = {}


class Setter:
    """A builder's method that sets one keyword: to its argument or, if `many`, to the list of them."""

    def __init__(self, keyword: str, many: bool = False) -> None:
        self._keyword, self._many = keyword, many

    def __get__(self, builder: Chained, owner: type) -> Callable[..., Chained]:
        def set_one(value: Any) -> Chained:
            builder._options[self._keyword] = value
            return builder

        def set_many(*values: Any) -> Chained:
            return set_one([value for value in values if value is not None])

        return set_many if self._many else set_one
