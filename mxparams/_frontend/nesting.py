"""Arrays or symbols in lists within lists."""

from collections.abc import Iterable
from typing import Any

from mxparams._frontend.operand import Operand
from mxparams.ops.errors import InvalidType, kind_of


def flatten(nest: Any) -> list[Any]:
    """All that is in nested lists and tuples, in order."""
    return [leaf for item in nest for leaf in flatten(item)] if isinstance(nest, list | tuple) else [nest]


def leaves(nest: Any, what: str) -> list[Any]:
    """The arrays or symbols in order. None holds nothing, and a group of symbols counts as its outputs."""
    members = [item for item in flatten(nest) if item is not None]
    for item in members:
        if not isinstance(item, Operand):
            raise InvalidType(f"{what} must be an NDArray, a Symbol or lists of them, not {kind_of(item)}")
    return [leaf for item in members for leaf in (item if _is_group(item) else [item])]


def nested_like(model: Any, members: Iterable[Any]) -> Any:
    """The next members, in lists shaped as those of the model."""
    members = iter(members)
    if isinstance(model, Operand) and not _is_group(model):
        return next(members)
    return [nested_like(item, members) for item in ([] if model is None else model)]


def _is_group(operand: Any) -> bool:
    return len(getattr(operand, "_heads", ())) > 1
