"""Registries that make initializers, metrics and the like from a name or a JSON description."""

import json
import warnings
from collections.abc import Callable
from typing import Any

from mxparams.ops.errors import FailedCheck, InvalidType, InvalidValue

_REGISTRY: dict[type, dict[str, type]] = {}


class NotRegistered(FailedCheck):
    """An unknown name. MXNet raised `AssertionError` for it."""


def get_registry(base_class: type) -> dict[str, type]:
    """A copy of the table of names and classes registered under a base class."""
    return dict(_REGISTRY.get(base_class, {}))


def get_register_func(base_class: type, nickname: str) -> Callable[..., Any]:
    """A decorator that registers a subclass under its name, in lower case."""
    table = _REGISTRY.setdefault(base_class, {})

    def register(klass: type, name: str | None = None) -> type:
        if not (isinstance(klass, type) and issubclass(klass, base_class)):
            raise InvalidType(f"{klass!r} is no {nickname}: it must be a subclass of {base_class.__name__}")
        key = (name or klass.__name__).lower()
        earlier, table[key] = table.get(key, klass), klass
        if earlier is not klass:
            warnings.warn(f"{klass!r} replaces {earlier!r} as the {nickname} {key!r}", stacklevel=2)
        return klass

    return register


def get_alias_func(base_class: type, nickname: str) -> Callable[..., Any]:
    """A decorator, taking names, that registers a subclass under each of them."""
    add = get_register_func(base_class, nickname)

    def alias(*names: str) -> Callable[[type], type]:
        def decorate(klass: type) -> type:
            for name in names:
                add(klass, name)
            return klass

        return decorate

    return alias


def get_create_func(base_class: type, nickname: str) -> Callable[..., Any]:
    """A factory that takes an instance, a name and arguments, or either of those as a dict or JSON."""
    table = _REGISTRY.setdefault(base_class, {})

    def create(*args: Any, **kwargs: Any) -> Any:
        what, *rest = args or [kwargs.pop(nickname, None)]
        if isinstance(what, str) and what.startswith(("[", "{")):
            what = _from_json(what, nickname)
        if isinstance(what, str):
            if what.lower() not in table:
                raise NotRegistered(f"there is no {nickname} {what!r}; there are {', '.join(sorted(table))}")
            return table[what.lower()](*rest, **kwargs)
        if rest or kwargs:
            raise InvalidType(f"further arguments go only with the name of a {nickname}, not with {what!r}")
        if isinstance(what, base_class):
            return what
        if isinstance(what, dict):
            return create(**what)
        raise InvalidType(f"expected a {nickname} or the name of one, but got {what!r}")

    return create


def _from_json(text: str, nickname: str) -> dict[str, Any]:
    try:
        description = json.loads(text)
        if isinstance(description, dict):
            return description
        name, arguments = description
        return {nickname: name, **arguments}
    except (ValueError, TypeError):
        raise InvalidValue(f'{text!r} describes no {nickname}; write ["name", {{arguments}}]') from None
