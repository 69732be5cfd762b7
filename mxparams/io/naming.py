"""The names of a batch's arrays, by which they find a network's inputs in any order."""

import copy
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from mxparams._frontend.wrapper import unwrap

NAMED_ARRAYS = "_named_arrays"  # a batch's attribute: for each role, its (name, array) pairs
_ROLES = ("data", "label")


def with_names(batch: Any, source: Any) -> Any:
    """The batch, knowing the names that the iterator `source` gives its arrays unless it has its own."""
    if isinstance(batch, list):  # one batch for each device
        return [with_names(part, source) for part in batch]
    named = {}
    for role in _ROLES:
        if len(arrays := _arrays(batch, role)) > 1:
            named[role] = list(zip(_names(batch, role) or _described_names(source, role, arrays), arrays))
    if named:
        batch = batch if hasattr(batch, "__dict__") else _copy(batch)
        vars(batch)[NAMED_ARRAYS] = named
    return batch


def in_order(batch: Any, data_names: Sequence[str], label_names: Sequence[str]) -> Any:
    """The batch with these arrays first, in this order. Where it lacks one of the names, positions hold."""
    if isinstance(batch, list):
        return [in_order(part, data_names, label_names) for part in batch]
    for role, wanted in zip(_ROLES, (data_names, label_names)):
        given = _arrays(batch, role)
        if (arrays := unwrap(given)) is not given:  # a batch of the user's own class may hold Java's arrays
            batch = _copy(batch)
            setattr(batch, role, arrays)
        names = _names(batch, role) if len(arrays) > 1 else []
        if names[: len(wanted)] == list(wanted) or not set(wanted) <= set(names):
            continue
        order = [names.index(name) for name in wanted]
        order += [index for index in range(len(names)) if index not in order]
        batch = _copy(batch)
        setattr(batch, role, [arrays[index] for index in order])
        named = {role: [(names[index], arrays[index]) for index in order]}
        setattr(batch, NAMED_ARRAYS, getattr(batch, NAMED_ARRAYS, {}) | named)
    return batch


def _arrays(batch: Any, role: str) -> Sequence[Any]:
    arrays = getattr(batch, role, None)
    return arrays if isinstance(arrays, list | tuple) else ()


def _names(batch: Any, role: str) -> list[str]:
    """The name of each array, or none. A name stays with its array when a script reorders the batch."""
    arrays, named = _arrays(batch, role), getattr(batch, NAMED_ARRAYS, {}).get(role, ())
    name_of = {id(array): name for name, array in named}
    if len(named) == len(arrays) and any(id(array) in name_of for array in arrays):
        return [name if new is old else name_of.get(id(new), name) for new, (name, old) in zip(arrays, named)]
    return _described_names(batch, role, arrays)


def _described_names(owner: Any, role: str, arrays: Sequence[Any]) -> list[str]:
    names = [desc[0] for desc in getattr(owner, f"provide_{role}", None) or ()]
    return names if len(names) == len(arrays) else []


def _copy(batch: Any) -> Any:
    """A copy whose attributes can be set, even of a named tuple."""
    if "data" in getattr(batch, "__dict__", ()):
        return copy.copy(batch)
    return SimpleNamespace(**{name: getattr(batch, name) for name in dir(batch) if not name.startswith("__")})
