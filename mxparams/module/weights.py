"""Which variables of a graph are layers' weights, and so cannot be left at 0 as labels and states can."""

from collections.abc import Collection, Iterable

from mxparams.executor.graph import PARAMETER_INPUTS, Node, post_order
from mxparams.ops.errors import InvalidValue
from mxparams.symbol import Symbol

_WEIGHT_ENDINGS = ("weight", "bias", "gamma", "beta", "running_mean", "running_var")


def require_weights(symbol: Symbol, unset: Collection[str], inputs: Collection[str]) -> None:
    """Raise if a variable that has no value is a layer's weight or statistic. `inputs` come in batches."""
    if missing := weights_among(symbol, unset, inputs):
        raise InvalidValue(
            f"the checkpoint or the given parameters have no values for {missing}. Check the names, give "
            "them to set_params, or draw them with init_params(initializer, arg_params, aux_params, "
            "allow_missing=True, force_init=True)"
        )


def weights_among(symbol: Symbol, names: Collection[str], inputs: Collection[str]) -> list[str]:
    """Those of these variables that are layers' weights or statistics, in the graph's order."""
    fed: set[Node] = set()  # the nodes that depend on a batch
    operands = []
    for node in symbol._graph.nodes:
        if (node.op is None and node.name in inputs) or any(source in fed for source, _ in node.inputs):
            fed.add(node)
        operands += [source for source in _weight_operands(node) if source not in fed]
    # A weight may reach its layer through a cast, a mask or a concatenation.
    weights = set(post_order(operands, lambda node: [source for source, _ in node.inputs]))
    # In a layer made of plain arithmetic, only the name tells.
    predicting = post_order((node for node, _ in symbol._graph.heads), _predicting_sources)
    weights.update(node for node in predicting if node.name.endswith(_WEIGHT_ENDINGS))
    return [node.name for node in symbol._graph.variables if node in weights and node.name in names]


def _weight_operands(node: Node) -> Iterable[Node]:
    if node.op is None or node.op.name == "Custom":  # a user's `weight` may be that of the examples
        return
    for name, (source, _) in zip(node.op.input_names, node.inputs):
        if name in PARAMETER_INPUTS and not _is_fixed(node, name):
            yield source


def _predicting_sources(node: Node) -> list[Node]:
    """The sources of a node, without those that only a loss reads: `bbox_weight` is a kind of label."""
    if node.op is None or node.op.name in ("MakeLoss", "make_loss"):
        return []
    if "label" in node.op.input_names:
        return [node.inputs[0][0]]
    return [
        source for name, (source, _) in zip(node.op.input_names, node.inputs) if not _is_fixed(node, name)
    ]


def _is_fixed(node: Node, input_name: str) -> bool:
    return input_name == "gamma" and getattr(node.op, "fix_gamma", False)
