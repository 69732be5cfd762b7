"""A network as a table or as a picture: `mx.viz`."""

import json
import math
import re
import warnings
from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mxparams.ops.errors import InvalidType, import_extra, require
from mxparams.ops.printing import printable
from mxparams.symbol import Symbol

Node = dict[str, Any]

_PARAMETER_ENDINGS = (
    *("_weight", "_bias", "_gamma", "_beta"),
    *("_moving_mean", "_moving_var", "_running_mean", "_running_var"),
)
_BOX = {"shape": "box", "fixedsize": "true", "width": "1.3", "height": "0.8034", "style": "filled"}
_COLOURS = {
    "null": "#8dd3c7",
    **dict.fromkeys(["Convolution", "FullyConnected"], "#fb8072"),
    **dict.fromkeys(["Activation", "LeakyReLU"], "#ffffb3"),
    "BatchNorm": "#bebada",
    "Pooling": "#80b1d3",
    **dict.fromkeys(["Concat", "Flatten", "Reshape"], "#fdb462"),
    "Softmax": "#b3de69",
}
_OTHER_COLOUR = "#fccde5"
_LABELS = {
    "Convolution": "Convolution\n{kernel}/{stride}, {num_filter}",
    "FullyConnected": "FullyConnected\n{num_hidden}",
    "Activation": "Activation\n{act_type}",
    "LeakyReLU": "LeakyReLU\n{act_type}",
    "Pooling": "Pooling\n{pool_type}, {kernel}/{stride}",
    "Custom": "{op_type}",
}
_LABEL_DEFAULTS = {"kernel": "[]", "stride": "1", "act_type": "Leaky", "pool_type": "max"}


def _graph(symbol: Symbol) -> dict[str, Any]:
    if not isinstance(symbol, Symbol):
        raise InvalidType(f"symbol must be a Symbol, not {type(symbol).__name__}")
    return json.loads(symbol.tojson(), strict=False)  # control characters are raw, as in MXNet's


def _inferred(
    symbol: Symbol, nodes: list[Node], what: str, given: Mapping[str, Any] | None
) -> list[list[Any]]:
    """The shapes or the types of each node's outputs."""
    if given is None:
        return [[] for _ in nodes]
    internals = symbol.get_internals()
    values = getattr(internals, f"infer_{what}")(**given)[1]
    require(values is not None, f"the {what}s of {list(given)} do not determine the rest of the network")
    namesakes: dict[str, deque[list[Any]]] = defaultdict(
        deque
    )  # a block that is called twice repeats its names
    for (node, output), value in zip(internals.handle, values):
        if output == 0:
            namesakes[node.name].append([])
        namesakes[node.name][-1].append(value)
    return [namesakes[node["name"]].popleft() for node in nodes]


def _sizes(shape: Sequence[Any]) -> str:
    return "x".join(map(str, shape))


def _count_without_shapes(node: Node) -> int:
    """The parameters that a layer's options alone account for."""
    options = node.get("attrs", {})
    if node["op"] == "Embedding":
        return int(options["input_dim"]) * int(options["output_dim"])
    width = {"Convolution": "num_filter", "FullyConnected": "num_hidden"}.get(node["op"])
    return int(options[width]) if width and options.get("no_bias") not in ("True", "true", "1") else 0


class _Layer(NamedTuple):
    node: Node
    size: str
    parameters: int
    sources: list[str]


def _layers(symbol: Symbol, shape: Mapping[str, Any] | None) -> tuple[list[_Layer], int]:
    """The first input and each operator, and the total of their parameters."""
    nodes = _graph(symbol)["nodes"]
    shapes = _inferred(symbol, nodes, "shape", shape)
    learned = {name for name in symbol.list_arguments() if not name.endswith("label")} - set(shape or ())
    layers, total, counted = [], 0, set[str]()
    shown = {0} | {index for index, node in enumerate(nodes) if node["op"] != "null"}
    for index in sorted(shown):
        node = nodes[index]
        sources = [source for source, *_ in node["inputs"]]
        if shape is None:
            count = _count_without_shapes(node)
            total += count
        else:
            variables = {nodes[source]["name"]: source for source in sources if nodes[source]["op"] == "null"}
            sizes = {
                name: math.prod(shapes[place][0]) for name, place in variables.items() if name in learned
            }
            count = sum(sizes.values())
            total += sum(size for name, size in sizes.items() if name not in counted)  # shared ones once
            counted.update(sizes)
        outputs = shapes[index]
        size = _sizes(outputs[0][1:]) if len(outputs) == 1 else ""
        layers.append(_Layer(node, size, count, [nodes[at]["name"] for at in sources if at in shown]))
    return layers, total


def print_summary(
    symbol: Symbol,
    shape: Mapping[str, Any] | None = None,
    line_length: int = 120,
    positions: Sequence[float] = (0.44, 0.64, 0.74, 1.0),
) -> None:
    """Print each layer with its output shape, its number of parameters and the layers that feed it.

    Shapes and full counts need the inputs' `shape`. `positions` are the columns' right edges, as
    fractions of the line or in characters.
    """
    layers, total = _layers(symbol, shape)
    edges = [int(edge * line_length if positions[-1] <= 1 else edge) for edge in positions]

    def row(*cells: Any) -> str:
        line = ""
        for cell, edge in zip(cells, edges):
            line = (line + printable(str(cell)))[:edge].ljust(edge)
        return line

    def rows(layer: _Layer) -> str:
        first, *others = layer.sources or [""]
        title = f"{layer.node['name']}({layer.node['op']})"
        return "\n".join(
            [row(title, layer.size, layer.parameters, first), *(row("", "", "", o) for o in others)]
        )

    thin, thick = "_" * line_length, "=" * line_length
    heading = row("Layer (type)", "Output Shape", "Param #", "Previous Layer")
    body = f"\n{thin}\n".join(map(rows, layers))
    print(thin, heading, thick, body, thick, f"Total params: {total}", thin, sep="\n")


def _label(node: Node) -> str:
    if node["op"] not in _LABELS:
        return node["name"]
    options = node.get("attrs", {})
    fields = _LABEL_DEFAULTS | options
    for key in options.keys() & {"kernel", "stride"}:
        fields[key] = _sizes(re.findall(r"\d+", options[key]))
    return _LABELS[node["op"]].format_map(fields)


def _identifiers(names: list[str]) -> list[str]:
    """A distinct name for each node that means nothing to Graphviz: its own, where that will do."""
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        listed = printable(", ".join(repeated))
        warnings.warn(
            f"There are multiple variables with the same name in your graph: {listed}",
            RuntimeWarning,
            stacklevel=3,
        )
    return [
        name if re.fullmatch(r"[\w./-]+", name) and name not in repeated else f"node #{index}"
        for index, name in enumerate(names)
    ]


def plot_network(
    symbol: Symbol,
    title: str = "plot",
    save_format: str = "pdf",
    shape: Mapping[str, Any] | None = None,
    dtype: Mapping[str, Any] | None = None,
    node_attrs: Mapping[str, str] | None = None,
    hide_weights: bool = True,
) -> Any:
    """A `graphviz.Digraph` of the network. The inputs' `shape` and `dtype` give labels to its edges."""
    graphviz = import_extra("graphviz", "viz", "plot_network")

    def as_text(text: str) -> str:
        return graphviz.escape(text.replace("&", "&amp;"))  # Graphviz reads entities in plain labels too

    nodes = _graph(symbol)["nodes"]
    shapes, types = _inferred(symbol, nodes, "shape", shape), _inferred(symbol, nodes, "type", dtype)
    identifiers = _identifiers([node["name"] for node in nodes])
    picture, hidden = graphviz.Digraph(graphviz.escape(title), format=save_format), set()
    for index, node in enumerate(nodes):
        style = _BOX | dict(node_attrs or {}) | {"fillcolor": _COLOURS.get(node["op"], _OTHER_COLOUR)}
        if node["op"] == "null":
            style = {} if node["name"].endswith(_PARAMETER_ENDINGS) else style | {"shape": "oval"}
        if hide_weights and not style:
            hidden.add(index)
        else:
            picture.node(identifiers[index], as_text(_label(node)), **style)
    for identifier, node in zip(identifiers, nodes):
        for source, output, *_ in node["inputs"]:
            if source not in hidden:
                label = "".join(_sizes(found[1:]) for found in shapes[source][output : output + 1])
                label += "".join(f"({found.__name__})" for found in types[source][output : output + 1])
                picture.edge(identifier, identifiers[source], label, dir="back", arrowtail="open")
    return picture
