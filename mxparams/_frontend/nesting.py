"""Arrays or symbols in lists within lists."""

from collections.abc import Iterable
from typing import Any

from mxparams._frontend.operand import Operand
from mxparams.ops.errors import InvalidType, kind_of


def leaves(nest: Any, what: str) -> list[Any]:
    """All the members in order. None holds nothing, and a group of symbols counts as its outputs."""
    if isinstance(nest, Operand):
        return list(nest) if _is_group(nest) else [nest]  # type: ignore[call-overload]
    if nest is not None and not isinstance(nest, list | tuple):
        raise InvalidType(f"{what} must be an NDArray, a Symbol or lists of them, not {kind_of(nest)}")
    return [leaf for item in nest or () for leaf in leaves(item, what)]


def nested_like(model: Any, members: Iterable[Any]) -> Any:
    """The next members, in lists shaped as those of the model."""
    members = iter(members)
    if isinstance(model, Operand) and not _is_group(model):
        return next(members)
    return [nested_like(item, members) for item in ([] if model is None else model)]


def _is_group(operand: Any) -> bool:
    return len(getattr(operand, "_heads", ())) > 1
