"""Symbol JSON as plain, checked data. What the operators mean is for `mxparams.symbol` to say."""

import graphlib
import io
import json
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from mxparams._formats.files import HEAD_SIZE, recognise, wrong_format
from mxparams._formats.text import decoded
from mxparams.ops.errors import InvalidValue, MXNetError, add_location, require

CURRENT_VERSION = 10901  # major * 10000 + minor * 100 + patch
UNVERSIONED = 800
MAX_NESTING = 200  # a plain graph has 5 levels, and each subgraph within another adds 4

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
# MXNet's reader knows no other escapes.
_ESCAPES = str.maketrans({'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"})
_LONGEST_INLINE_LIST = 10

Entry = tuple[int, int, int]  # a node's position, which of its outputs, and how often that was mutated


class NodeData(NamedTuple):
    """An operator, or a variable if `op` is None. `num_outputs` matters only for writing."""

    op: str | None
    name: str
    attrs: dict[str, str]
    inputs: list[Entry]
    subgraphs: Sequence["GraphData"] = ()
    num_outputs: int = 1


class GraphData(NamedTuple):
    """Nodes, each after its inputs, and the graph's outputs."""

    nodes: list[NodeData]
    heads: list[Entry]
    version: int = CURRENT_VERSION
    np_shape: bool = False  # whether its shapes write an unknown size as -1, and not as 0


def loads(source: str | bytes) -> GraphData:
    """Parse and check symbol JSON of any version. Bytes may be UTF-8, UTF-16 or UTF-32."""
    text = source.removeprefix("\ufeff") if isinstance(source, str) else _decode(source)
    if not text.lstrip().startswith("{"):
        raise wrong_format(text[:HEAD_SIZE].encode(errors="replace"), "symbol JSON")
    _check_nesting(text)
    try:
        document = json.loads(text, strict=False)  # MXNet writes control characters raw
    except ValueError as error:
        raise InvalidValue(f"truncated or damaged JSON: {error}") from None
    graph = _graph(document, _version(document))
    return graph._replace(np_shape=_field(document, "attrs", dict, {}).get("is_np_shape") == ["int", 1])


def _decode(data: bytes) -> str:
    if recognise(data[:HEAD_SIZE]) and not data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        raise wrong_format(data, "symbol JSON")
    try:
        return decoded(io.BytesIO(data)).read()
    except UnicodeDecodeError as error:
        raise InvalidValue(f"not symbol JSON: byte {error.start} is not valid {error.encoding}") from None


def _check_nesting(text: str) -> None:
    """Python's parser recurses, and can crash the process if a script raised the recursion limit."""
    brackets = re.sub(r"[^][{}]+", "", _STRING.sub("", text))
    codes = np.frombuffer(brackets.encode(), np.uint8)
    steps = np.where((codes == ord("[")) | (codes == ord("{")), np.int8(1), np.int8(-1))
    depth = steps.cumsum(dtype=np.int32).max(initial=0)
    require(depth <= MAX_NESTING, f"the JSON nests {depth} levels deep, and the limit is {MAX_NESTING}")


def _version(document: dict[str, Any]) -> int:
    match _field(document, "attrs", dict, {}).get("mxnet_version"):
        case None:
            return UNVERSIONED
        case [_, int(version)] | int(version):
            return version
        case other:
            raise InvalidValue(f'mxnet_version should look like ["int", 10901], not {other!r:.60}')


def _field(mapping: object, key: str, kind: type, default: object = None) -> Any:
    if not isinstance(mapping, dict):
        raise InvalidValue(f"expected a JSON object, found {mapping!r:.60}")
    value = mapping.get(key)
    if value is None:
        require(default is not None, f'"{key}" is missing')
        return default
    if not isinstance(value, kind):
        raise InvalidValue(f'"{key}" should be a {kind.__name__}, not {value!r:.60}')
    return value


def _graph(document: object, version: int) -> GraphData:
    items = _field(document, "nodes", list)
    nodes: list[NodeData] = []
    try:
        for item in items:
            nodes.append(_node(item, len(items), version))
    except MXNetError as error:
        raise add_location(error, f"node {len(nodes)}") from None
    heads = [_entry(head, len(nodes)) for head in _field(document, "heads", list)]
    graph = GraphData(nodes, heads, version)
    in_order = all(source < place for place, node in enumerate(nodes) for source, _, _ in node.inputs)
    return graph if in_order else _sorted(graph)


def _node(item: object, count: int, version: int) -> NodeData:
    op, name = _field(item, "op", str), _field(item, "name", str)
    attrs = {
        key: value if isinstance(value, str) else str(value)
        for spelling in ("param", "attr", "attrs")
        for key, value in _field(item, spelling, dict, {}).items()
    }
    inputs = [_entry(entry, count) for entry in _field(item, "inputs", list)]
    if op == "null" and inputs:
        raise InvalidValue(f"the variable {name!r} has inputs")
    subgraphs = [_graph(subgraph, version) for subgraph in _field(item, "subgraphs", list, [])]
    return NodeData(None if op == "null" else op, name, attrs, inputs, subgraphs)


def _entry(entry: object, count: int) -> Entry:
    if not isinstance(entry, list) or len(entry) not in (2, 3) or not all(map(_is_count, entry)):
        raise InvalidValue(f"an input or head should be [node, output, version], not {entry!r:.60}")
    if entry[0] >= count:
        raise InvalidValue(f"{entry} refers to node {entry[0]}, but there are only {count} nodes")
    return entry[0], entry[1], entry[2] if len(entry) == 3 else 0


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 0


def _sorted(graph: GraphData) -> GraphData:
    """Renumber a graph that was edited by hand, so that every node follows its inputs."""
    needs = {place: [source for source, _, _ in node.inputs] for place, node in enumerate(graph.nodes)}
    try:
        order = list(graphlib.TopologicalSorter(needs).static_order())
    except graphlib.CycleError as error:
        names = " -> ".join(repr(graph.nodes[place].name) for place in error.args[1][:10])
        raise InvalidValue(f"the graph has a cycle: {names}") from None
    places = {old: new for new, old in enumerate(order)}

    def moved(entries: list[Entry]) -> list[Entry]:
        return [(places[source], output, version) for source, output, version in entries]

    nodes = [graph.nodes[old]._replace(inputs=moved(graph.nodes[old].inputs)) for old in order]
    return GraphData(nodes, moved(graph.heads), graph.version)


def dumps(graph: GraphData) -> str:
    """The text that MXNet 1.9.1 writes for this graph, space for space."""
    np_shape = '"is_np_shape": ["int", 1], ' * graph.np_shape
    version = f'"attrs": {{{np_shape}"mxnet_version": ["int", {graph.version}]}}'
    return _enclosed("{}", [*_graph_fields(graph), version])


def _graph_fields(graph: GraphData) -> list[str]:
    variables = [place for place, node in enumerate(graph.nodes) if node.op is None]
    row_starts = list(accumulate((node.num_outputs for node in graph.nodes), initial=0))
    return [
        f'"nodes": {_enclosed("[]", [_node_text(node) for node in graph.nodes])}',
        f'"arg_nodes": {_numbers_text(variables)}',
        f'"node_row_ptr": {_numbers_text(row_starts)}',
        f'"heads": {_numbers_text([list(head) for head in graph.heads])}',
    ]


def _node_text(node: NodeData) -> str:
    attrs = _attrs_text(*node.attrs.items()) if node.attrs else ""
    inputs = _field_text("inputs", _numbers_text(list(map(list, node.inputs))) if node.inputs else "[]")
    text = f'{{\n  "op": {_quoted(node.op or "null")}, \n  "name": {_quoted(node.name)}{attrs}{inputs}'
    if node.subgraphs:
        subgraphs = [_enclosed("{}", _graph_fields(subgraph)) for subgraph in node.subgraphs]
        text += _field_text("subgraphs", _enclosed("[]", subgraphs))
    return text + "\n}"


def _field_text(name: str, value: str) -> str:
    """A field of a node, after its first."""
    return f', \n"{name}": {value}'.replace("\n", "\n  ")


@lru_cache(maxsize=256)  # layers repeat their options
def _attrs_text(*attrs: tuple[str, str]) -> str:
    pairs = [f"{_quoted(key)}: {_quoted(value)}" for key, value in sorted(attrs)]
    return _field_text("attrs", _enclosed("{}", pairs, inline=len(pairs) == 1))


def _numbers_text(items: list[Any]) -> str:
    return str(items) if len(items) <= _LONGEST_INLINE_LIST else _enclosed("[]", list(map(str, items)))


def _enclosed(brackets: str, items: list[str], inline: bool = False) -> str:
    if inline or not items:
        return brackets[0] + ", ".join(items) + brackets[1]
    body = ("\n" + ", \n".join(items)).replace("\n", "\n  ")
    return f"{brackets[0]}{body}\n{brackets[1]}"


def _quoted(text: str) -> str:
    return f'"{text if text.isidentifier() else text.translate(_ESCAPES)}"'
