"""Symbols to and from MXNet's JSON. Graphs of older versions are upgraded as they load."""

import re
import warnings
from collections import Counter

from mxparams._formats import symbol_json
from mxparams._formats.symbol_json import CURRENT_VERSION, GraphData, NodeData
from mxparams._frontend.shape_rules import is_np_shape
from mxparams.executor.graph import Entry, Graph, Node
from mxparams.executor.walk import in_bulk, post_order
from mxparams.ops import registry
from mxparams.ops.errors import InvalidValue, MXNetError, add_location
from mxparams.symbol.attributes import HIDDEN_KEYS

# The first file versions that needed no upgrade in each respect.
_LISTS_AUX_STATES = 900
_HAS_INITIAL_VALUES = 904
_HAS_NEGATIVE_AXES = 905


@in_bulk()
def from_json(text: str | bytes) -> list[Entry]:
    """The outputs of the graph in JSON of any MXNet version."""
    return _heads(symbol_json.loads(text))


@in_bulk()
def to_json(heads: list[Entry], remove_amp_cast: bool = True) -> str:
    """A graph as MXNet 1.9.1 writes it, by default without the casts of automatic mixed precision."""
    return symbol_json.dumps(_data(heads, remove_amp_cast))


def _data(heads: list[Entry], remove_amp_cast: bool) -> GraphData:
    sources: dict[Node, list[Entry]] = {}

    def parents(node: Node) -> list[Node]:
        if node.op is None:
            return []
        sources[node] = (
            [_before_amp_casts(*entry) for entry in node.inputs] if remove_amp_cast else node.inputs
        )
        return [source for source, _ in sources[node]]

    nodes = post_order((node for node, _ in heads), parents)
    places = {node: place for place, node in enumerate(nodes)}
    updates: Counter[Node] = Counter()  # an input's version is how often it has been updated in place
    written = []
    for node in nodes:
        if node.op is None:
            written.append(NodeData(None, node.name, node.attrs, []))
            continue
        inputs = []
        for name, (source, index) in zip(node.op.input_names, sources[node]):
            if name in node.op.aux:
                updates[source] += 1
            inputs.append((places[source], index, updates.get(source, 0)))
        outputs = node.output_count + node.op.hidden_outputs
        subgraphs = [_data(graph.heads, remove_amp_cast) for graph in node.op.subgraphs]
        written.append(NodeData(node.op.name, node.name, node.attrs, inputs, subgraphs, outputs))
    written_heads = [(places[node], index, 0) for node, index in heads]
    return GraphData(written, written_heads, np_shape=is_np_shape())


def _before_amp_casts(node: Node, index: int) -> Entry:
    while node.op and node.op.name in ("amp_cast", "amp_multicast"):
        node, index = node.inputs[index]
    return node, index


def _heads(graph: GraphData) -> list[Entry]:
    if graph.version > CURRENT_VERSION:
        warnings.warn(
            f"the graph was saved by MXNet {graph.version}, which is newer than {CURRENT_VERSION}",
            stacklevel=5,
        )
    nodes: list[Node] = []
    for data in graph.nodes:
        if is_np_shape() and not graph.np_shape and "__shape__" in data.attrs:
            data.attrs["__shape__"] = re.sub(r"\b0\b", "-1", data.attrs["__shape__"])  # it meant unknown
        try:
            nodes.append(_node(data, _entries(data.inputs, nodes), graph.version))
        except MXNetError as error:
            raise add_location(error, f"node {data.name!r}") from None
    if not graph.heads:
        raise InvalidValue('the graph has no outputs: "heads" is empty')
    return _entries(graph.heads, nodes)


def _entries(listed: list[symbol_json.Entry], nodes: list[Node]) -> list[Entry]:
    entries = [(nodes[place], index) for place, index, _ in listed]
    for node, index in entries:
        if index >= node.output_count:
            raise InvalidValue(
                f"output {index} of {node.name!r} is used, but it has only {node.output_count}"
            )
    return entries


def _node(data: NodeData, inputs: list[Entry], version: int) -> Node:
    attrs = dict(data.attrs)
    if version < CURRENT_VERSION:
        attrs = {f"__{key}__" if key in HIDDEN_KEYS else key: value for key, value in attrs.items()}
    if data.op is None:
        return Node(None, data.name, attrs)

    declaration = registry.lookup(data.op)
    input_attrs = _take_input_attributes(attrs) if version < CURRENT_VERSION else []
    if version < _HAS_NEGATIVE_AXES and data.op in ("argmax", "argmin") and attrs.get("axis") == "-1":
        del attrs["axis"]  # it meant all axes
    counted = {declaration.count_option: len(inputs)} if declaration.count_option else {}
    op = declaration.configure(counted | attrs)
    count_option = "num_args" if data.subgraphs else declaration.count_option
    # Checked before the inputs are named, which takes memory. Some operators count fewer than they take.
    if count_option and getattr(op, count_option, 0) > len(inputs) + len(data.subgraphs):
        raise InvalidValue(f"{count_option} is {getattr(op, count_option)}, but it has {len(inputs)} inputs")
    op = op.with_subgraphs([Graph(_heads(graph)) for graph in data.subgraphs])

    if version < _LISTS_AUX_STATES:
        unlisted = op.input_names[len(inputs) :]
        inputs += [(Node(None, f"{data.name}_{name}", dict(attrs)), 0) for name in unlisted]
    if len(inputs) != len(op.input_names):
        raise InvalidValue(f"{op.name} has {len(inputs)} inputs, but takes {list(op.input_names)}")
    sources = {name: source for name, (source, _) in zip(op.input_names, inputs)}
    for name, key, value in input_attrs:
        if name not in sources or sources[name].op is not None:
            raise InvalidValue(f"{name}_{key} is set, but {op.name} has no variable as its input {name!r}")
        sources[name].attrs[f"__{key}__"] = value
    node = Node(op, data.name, attrs, inputs)
    if version < _HAS_INITIAL_VALUES:
        node.set_initial_values()
    return node


def _take_input_attributes(attrs: dict[str, str]) -> list[tuple[str, str, str]]:
    """Remove attributes such as `weight_lr_mult`, and return the input, key and value of each."""
    return [
        (name.removesuffix(f"_{key}"), key, attrs.pop(name))
        for name in list(attrs)
        for key in HIDDEN_KEYS
        if name.endswith(f"_{key}")
    ]
