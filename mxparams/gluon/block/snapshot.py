"""The files of `Block.save`: the weights, and MXNet's JSON tree of the blocks with their traced graphs."""

import json
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import count
from typing import TYPE_CHECKING, Any

from mxparams import symbol
from mxparams._formats.atomic import save_bytes, saving_together
from mxparams._formats.files import reading
from mxparams.gluon.errors import Mismatch

if TYPE_CHECKING:
    from mxparams.gluon.block.base import Block

Entry = dict[str, Any]


def save(network: "Block", prefix: str, is_plain: bool) -> None:
    """Write `prefix-model.json` and `prefix-model.params`: as one set if `save_parameters` is ours."""
    tree = json.dumps(_tree(network, count())).encode()
    with saving_together() if is_plain else nullcontext():
        network.save_parameters(f"{prefix}-model.params")
        save_bytes(f"{prefix}-model.json", tree)


def load(network: "Block", prefix: str) -> None:
    """Give a network the saved weights, graphs and keys of children. It keeps its own names."""
    with reading(f"{prefix}-model.json") as stream:
        try:
            pairs = list(_paired(network, json.load(stream), count()))
            variables = {
                f"{entry['orig_name']}_{name.removeprefix(block.params.prefix)}": param.var()
                for block, entry in pairs
                for name, param in block.params.items()
            }
            changes = [(block, _restored(block, entry, variables)) for block, entry in pairs]
        except (ValueError, KeyError, TypeError) as error:
            raise Mismatch(f"it does not describe a network like {network.name}: {error!r}") from None
    before = [(block, dict(vars(block))) for block, _ in changes]
    for block, attributes in changes:
        vars(block).update(attributes)
    try:
        network.load_parameters(f"{prefix}-model.params")
    except BaseException:
        for block, attributes in before:
            block.__dict__ = attributes
        raise


def _key(block: "Block", numbers: Iterator[int]) -> str:
    return f"{type(block).__name__.lower()}{next(numbers)}"


def _tree(block: Any, numbers: Iterator[int]) -> Entry:
    key = _key(block, numbers)
    entry: Entry = {"orig_name": block.name}
    if hasattr(block, "_cached_graph"):
        entry["hybridized"] = bool(block._cached_graph)
        if block._cached_graph:
            inputs, graph = block._cached_graph
            entry |= {"inputs": [variable.tojson() for variable in inputs], "symbol": graph.tojson()}
            entry |= {"in_format": block._in_format, "out_format": block._out_format}
    entry["children"] = {child.name: place for place, child in block._children.items()}
    for child in block._children.values():
        entry |= _tree(child, numbers)
    return {key: entry}


def _paired(block: "Block", parent: Entry, numbers: Iterator[int]) -> Iterator[tuple["Block", Entry]]:
    entry = parent[_key(block, numbers)]
    yield block, entry
    for child in block._children.values():
        yield from _paired(child, entry, numbers)


def _restored(block: "Block", entry: Entry, variables: dict[str, Any]) -> dict[str, Any]:
    """The attributes that a block takes from its entry."""
    attributes: dict[str, Any] = {}
    if len(entry["children"]) == len(block._children):  # or some have one name, and their keys are lost
        saved_keys = entry["children"].values()
        attributes["_children"] = OrderedDict(zip(saved_keys, block._children.values()))
    if entry.get("hybridized"):
        graph = symbol.load_json(entry["symbol"])
        renamed = graph(**{name: variables[name] for name in graph.list_inputs() if name in variables})
        inputs = [symbol.load_json(text) for text in entry["inputs"]]
        attributes |= {"_cached_graph": (inputs, renamed), "_cached_op": None, "_active": True}
        attributes |= {"_in_format": entry["in_format"], "_out_format": entry["out_format"]}
    return attributes
