"""Inference as users see it: facts given by name or in order, and answers in three lists."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from typing import Any

from mxparams.executor.graph import Entry, Graph, Node
from mxparams.executor.inference import infer_dtypes, infer_shapes
from mxparams.executor.modes import current
from mxparams.ops.dtypes import as_dtype
from mxparams.ops.errors import InvalidType, InvalidValue
from mxparams.ops.options import Shape
from mxparams.ops.printing import printable
from mxparams.ops.shapes import known

Lists = tuple[Any, Any, Any]


def shapes(graph: Graph, args: Sequence[Any], kwargs: Mapping[str, Any], partial: bool) -> Lists:
    """The shapes of the arguments, outputs and auxiliary states."""
    rules = current.mode.shape_rules
    given = {node: read_shape(node.name, shape) for node, shape in _by_node(graph, args, kwargs).items()}
    facts = infer_shapes(graph, given, rules)
    if not partial and _warn_if_open("shape", [e for e, shape in facts.items() if not settled(shape)]):
        return None, None, None
    return _lists(graph, lambda entry: rules.to_user(facts[entry]))


def dtypes(graph: Graph, args: Sequence[Any], kwargs: Mapping[str, Any], partial: bool) -> Lists:
    """The dtypes of the arguments, outputs and auxiliary states."""
    given = {node: as_dtype(dtype) for node, dtype in _by_node(graph, args, kwargs).items()}
    facts = infer_dtypes(graph, given)
    if not partial and _warn_if_open("type", [entry for entry, dtype in facts.items() if dtype is None]):
        return None, None, None
    return _lists(graph, lambda entry: None if facts[entry] is None else facts[entry].type)


def read_shape(name: str, shape: Any) -> Shape | None:
    """A variable's shape as a user gave it, with unknown sizes marked."""
    is_sequence = isinstance(shape, tuple | list)
    if not is_sequence or not all(isinstance(size, Integral) and int(size) >= -1 for size in shape):
        raise InvalidType(f"the shape of {name} must be a tuple of sizes, but it is {shape!r}")
    return current.mode.shape_rules.from_user(shape)


def read_storage(name: str, stype: str) -> str:
    """A variable's kind of storage as a user gave it, checked."""
    if stype not in ("default", "row_sparse", "csr"):
        raise InvalidValue(f"{name}: stype must be 'default', 'row_sparse' or 'csr', but it is {stype!r}")
    return stype


def settled(shape: Shape | None) -> bool:
    """Whether all of a shape is known."""
    return shape is not None and known(*shape)


def _by_node(graph: Graph, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[Node, Any]:
    if args and kwargs:
        raise InvalidValue("give what is known either in the order of list_arguments() or by name, not both")
    names = dict.fromkeys(node.name for node in graph.variables)
    for name in kwargs:
        if name not in names:
            raise InvalidValue(f"the graph has no input {name!r}; its first inputs are {list(names)[:20]}")
    if len(args) > len(graph.arguments):
        raise InvalidValue(f"{len(args)} values were given for {len(graph.arguments)} argument(s)")
    by_name = [(node, kwargs.get(node.name)) for node in graph.variables]
    pairs = zip(graph.arguments, args) if args else by_name
    return {node: value for node, value in pairs if value is not None}


def _lists(graph: Graph, answer: Callable[[Entry], Any]) -> Lists:
    arguments = [answer((node, 0)) for node in graph.arguments]
    outputs = [answer(entry) for entry in graph.heads]
    states = [answer((node, 0)) for node in graph.aux_states]
    return arguments, outputs, states


def _warn_if_open(what: str, open_entries: list[Entry]) -> bool:
    open_entries.sort(key=lambda entry: entry[0].op is not None)  # variables first: users can supply those
    if open_entries:
        names = ", ".join(node.output_name(index) for node, index in open_entries[:10])
        message = f"Cannot decide {what} of {names}; give more of the inputs' {what}s"
        warnings.warn(printable(message), stacklevel=4)
    return bool(open_entries)
