"""A graph with its weights, shapes and dtypes: what a target writes out."""

import glob
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams import symbol as sym
from mxparams._formats.files import FilePath, local_path
from mxparams._frontend import shape_rules
from mxparams._frontend.nesting import flatten
from mxparams.context import cpu
from mxparams.executor.graph import Entry, Graph, Node
from mxparams.executor.inference import infer_dtypes, infer_shapes
from mxparams.executor.walk import post_order
from mxparams.module.checkpoint import load_checkpoint
from mxparams.ops.dtypes import as_dtype
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError, kind_of, require
from mxparams.ops.loss.outputs import OutputLayer
from mxparams.ops.options import Shape
from mxparams.ops.shapes import UNKNOWN, known
from mxparams.symbol import Symbol
from mxparams.symbol.inference import read_shape, settled
from mxparams.util import is_np_array

Arrays = dict[str, np.ndarray]
Axes = Mapping[str, Collection[int]]  # for some inputs, the axes whose sizes may change
OpenShape = tuple[int | None, ...]

_SEQUENCE_RANK = 3  # an input with more axes holds pictures


class Network:
    """A Symbol for prediction.

    inputs: by name, a shape or an example.
    dtypes: those of inputs that have no example. The default is what the weights imply, or float32.
    """

    def __init__(
        self,
        symbol: Symbol,
        params: Mapping[str, Any],
        inputs: Mapping[str, Any],
        dtypes: Mapping[str, Any] | None = None,
    ) -> None:
        self.graph = Graph(symbol.handle)
        self.nodes = needed_nodes(self.graph)
        """The variables and layers that the predictions need, each after its inputs."""
        self.is_numpy = shape_rules.is_np_shape() or any(
            node.op.name.startswith("_np") for node in self.nodes if node.op
        )
        names = {node.name for node in self.graph.variables}
        self.weights = {
            name: _as_array(array)
            for name, array in unmarked(params).items()
            if name in names and name not in inputs
        }
        self._check_inputs({**inputs, **(dtypes or {})}.keys(), inputs.keys())
        self._examples = {name: _as_array(x) for name, x in inputs.items() if hasattr(x, "dtype")}
        with self.shape_rules():
            self.inputs: dict[str, Any] = {
                name: self._examples[name].shape if name in self._examples else read_shape(name, shape)
                for name, shape in inputs.items()
            }
        """The shape of each input, in the order in which the exported model takes them."""
        try:
            self.shapes = self.infer_shapes(self.inputs)
        except MXNetError as error:
            raise InvalidValue(
                f"the network does not take inputs of the shapes {self.inputs}: {error}"
            ) from None
        unsettled = [
            n.name + (f" ({n.op.name})" if n.op else "") for n in self.nodes if not settled(self.shapes[n, 0])
        ]
        require(not unsettled, f"the shapes of {', '.join(unsettled[:10])} do not follow from the inputs'")
        given = {name: as_dtype(dtype) for name, dtype in (dtypes or {}).items()}
        given |= {name: array.dtype for name, array in (self.weights | self._examples).items()}
        self.dtypes = infer_dtypes(self.graph, self._by_node(given), self.shapes)

    def _check_inputs(self, named: Collection[str], given: Collection[str]) -> None:
        free = list(dict.fromkeys(n.name for n in self.graph.variables if n.name not in self.weights))
        for name in named:
            require(name in free, f"the graph has no input {name!r}; its inputs are {', '.join(free[:20])}")
        missing = [name for name in input_names(self.graph, self.weights) if name not in given]
        listed = ", ".join(missing[:20])
        require(not missing, f"there is neither a weight nor a shape (--shape NAME=SIZES) for {listed}")

    def _by_node(self, by_name: Mapping[str, Any]) -> dict[Node, Any]:
        return {node: by_name[node.name] for node in self.graph.variables if node.name in by_name}

    def shape_rules(self) -> Any:
        """The block in which this graph's operators run."""
        return shape_rules.np_shape(self.is_numpy)

    def entry(self, name: str) -> Entry:
        """The key of a variable in `shapes` and `dtypes`."""
        return next(node for node in self.graph.variables if node.name == name), 0

    def infer_shapes(self, inputs: Mapping[str, Shape]) -> dict[Entry, Any]:
        """The shape of every entry for inputs of these shapes."""
        given = {name: array.shape for name, array in self.weights.items()} | dict(inputs)
        rules = shape_rules.NUMPY if self.is_numpy else shape_rules.CLASSIC
        return infer_shapes(self.graph, self._by_node(given), rules)

    def open_shapes(self, dynamic: Axes) -> dict[Entry, OpenShape]:
        """The shapes, with None for each size that may change when these axes of the inputs do."""
        if not any(dynamic.values()):
            return self.shapes
        found = self.infer_shapes(self.resized(dynamic, lambda size: UNKNOWN))
        return {
            entry: tuple(
                size if known(size) and size == given else None for size, given in zip(found[entry], shape)
            )
            if found[entry] is not None and len(found[entry]) == len(shape)
            else (None,) * len(shape)
            for entry, shape in self.shapes.items()
            if shape is not None
        }

    def resized(self, axes: Axes, change: Any) -> dict[str, Shape]:
        """The inputs' shapes, with `change(size)` along these axes."""
        return {
            name: tuple(
                change(size) if axis in axes.get(name, ()) else size for axis, size in enumerate(shape)
            )
            for name, shape in self.inputs.items()
        }

    def flexible(self, axes: Axes) -> Axes:
        """Those of these axes that can have another size, alone or with other inputs' axes of their size."""
        sizes = {(name, axis): self.inputs[name][axis] for name in axes for axis in axes[name]}

        def can_change(name: str, axis: int) -> bool:
            size = sizes[name, axis]
            equal = {key: [at for at in axes[key] if sizes[key, at] == size] for key in axes}
            groups = [{name: [axis]}, {key: [axis] for key in equal if axis in equal[key]}, equal]
            others = [2 * size, size // 2][: 1 + (size > 1)]
            return any(
                self.fits(self.resized(group, lambda _, n=other: n)) for group in groups for other in others
            )

        return {name: [axis for axis in axes[name] if can_change(name, axis)] for name in axes}

    def usual_axes(self) -> Iterator[Axes]:
        """What may change by default, best first: the sizes of batches and sequences, of batches, or none."""
        batches = {name: range(len(shape))[:1] for name, shape in self.inputs.items()}
        sequences = {
            name: range(len(shape)) for name, shape in self.inputs.items() if len(shape) <= _SEQUENCE_RANK
        }
        yield from map(self.flexible, (batches | sequences, batches, {}))

    def fits(self, inputs: Mapping[str, Shape]) -> bool:
        """Whether the graph takes inputs of these shapes."""
        try:
            self.infer_shapes(inputs)
        except MXNetError:
            return False
        return True

    @cached_property
    def random_outputs(self) -> list[bool]:
        """For each output, whether it depends on random numbers."""
        return [any(map(draws_numbers, needed_nodes(Graph([head])))) for head in self.graph.heads]

    def sample_inputs(self, shapes: Mapping[str, Shape] | None = None) -> Arrays:
        """Seeded inputs, by default of the shapes in `inputs`. Examples are repeated to fill them."""
        rng, limits, arrays = np.random.default_rng(0), self.index_limits(), {}
        for name, shape in (shapes or self.inputs).items():
            dtype = self.dtypes[self.entry(name)]
            if name in self._examples:
                example = self._examples[name]
                arrays[name] = example[np.ix_(*(np.arange(n) % old for n, old in zip(shape, example.shape)))]
            elif name in limits or dtype.kind != "f":
                limit = limits.get(name, 100)
                arrays[name] = rng.integers(min(1, limit - 1), limit, shape)
            else:
                arrays[name] = rng.random(shape)
            arrays[name] = np.asarray(arrays[name], dtype)
        return arrays

    def index_limits(self) -> dict[str, int]:
        """For the variables that end up as indices or lengths, a bound that is safe."""
        limits: dict[Node, int] = {}
        for node in reversed(self.nodes):
            for name, (source, _) in zip(node.op.input_names if node.op else (), node.inputs):
                if node.op and name in node.op.index_inputs and not re.search("like|Crop", node.op.name):
                    limit = getattr(node.op, "input_dim", 2)
                elif node in limits and len(node.inputs) == 1:
                    limit = limits[node]
                else:
                    continue
                limits[source] = min(limit, limits.get(source, limit))
        return {node.name: limit for node, limit in limits.items() if node.op is None}

    def with_heads(self, heads: Sequence[Entry], inputs: Mapping[str, np.ndarray]) -> "Network":
        """A network with the same weights and other outputs, for those of the examples that it reads."""
        names = {node.name for node in Graph(heads).variables}
        with self.shape_rules():
            return Network(
                Symbol(heads), self.weights, {name: x for name, x in inputs.items() if name in names}
            )

    def run(self, inputs: Mapping[str, np.ndarray], heads: Sequence[Entry] | None = None) -> list[np.ndarray]:
        """Our own predictions, or the values of other entries."""
        graph, given = _with_blank_labels(heads or self.graph.heads), self.weights | dict(inputs)
        rules = shape_rules.NUMPY if self.is_numpy else shape_rules.CLASSIC
        own = [node for node in graph.variables if node.name in given]
        shapes = infer_shapes(graph, {node: given[node.name].shape for node in own}, rules)
        dtypes = infer_dtypes(graph, {node: self.dtypes[node, 0] for node in own}, shapes)
        with self.shape_rules():
            arrays = {
                node.name: nd.array(given[node.name], cpu(), dtypes[node, 0])
                if node.name in given
                else nd.zeros(shapes[node, 0], cpu(), dtypes[node, 0])
                for node in graph.variables
            }
            return [y.asnumpy() for y in Symbol(graph.heads).bind(cpu(), arrays, aux_states=arrays).forward()]


def _with_blank_labels(heads: Sequence[Entry]) -> Graph:
    """A graph on the same variables, in which each loss layer has a new one as its label.

    The shape of a label that is reshaped first, as in language models, would not follow from the data's.
    """
    copies: dict[Node, Node] = {}
    for number, node in enumerate(needed_nodes(Graph(heads))):
        inputs = [(copies[source], index) for source, index in read_inputs(node)]
        inputs += [(Node(None, f"label/{number}", {}), 0)] * (len(node.inputs) - len(inputs))
        copies[node] = Node(node.op, node.name, node.attrs, inputs) if node.op else node
    return Graph([(copies[node], index) for node, index in heads])


def read_inputs(node: Node) -> list[Entry]:
    """The inputs that a layer's prediction reads: a loss layer leaves out its label."""
    return node.inputs[:1] if isinstance(node.op, OutputLayer) else node.inputs


def needed_nodes(graph: Graph) -> list[Node]:
    """The nodes that the predictions depend on."""
    return post_order((node for node, _ in graph.heads), lambda node: [n for n, _ in read_inputs(node)])


def input_names(graph: Graph, weights: Collection[str]) -> list[str]:
    """The variables that the predictions read, and that are no weights."""
    return list(dict.fromkeys(n.name for n in needed_nodes(graph) if not n.op and n.name not in weights))


def draws_numbers(node: Node) -> bool:
    """Whether a layer gives other values each time, even in prediction."""
    op = node.op
    return bool(op and "rng" in op.schema().forward_needs and not op.aux and op.has_effects(False))


def unmarked(params: Mapping[str, Any]) -> dict[str, Any]:
    """Weights by their variables' names, without `arg:` and `aux:`."""
    return {re.sub("^(arg|aux):", "", name): array for name, array in params.items()}


def load_prefix(prefix: FilePath, epoch: int | None = None) -> tuple[Symbol, dict[str, Any]]:
    """A checkpoint's graph and weights; by default those of its last epoch."""
    prefix = local_path(prefix)
    if file := re.fullmatch(r"(.*)-(symbol\.json|\d+\.params)", prefix):
        raise InvalidValue(f"{prefix} is one file of a checkpoint; give their prefix, {file[1]}")
    if os.path.isdir(prefix) and not os.path.exists(f"{prefix}-symbol.json"):
        graphs = sorted(glob.glob(os.path.join(glob.escape(prefix), "*-symbol.json")))
        found = " or ".join(path.removesuffix("-symbol.json") for path in graphs)
        raise InvalidValue(
            f"{prefix} is a folder; " + (f"give a prefix, {found}" if found else "it has no checkpoint")
        )
    if epoch is None:
        numbers = [
            path[len(prefix) + 1 : -len(".params")] for path in glob.glob(f"{glob.escape(prefix)}-*.params")
        ]
        epoch = max((int(number) for number in numbers if number.isdecimal()), default=0)
    symbol, arguments, states = load_checkpoint(prefix, epoch)
    return symbol, arguments | states


def network_of(model: Any, inputs: Any, params: Any = None, dtypes: Any = None) -> Network:
    """The network of a Symbol or a HybridBlock. `inputs` is a dict, or a list in the model's order."""
    from mxparams.gluon import HybridBlock

    if not isinstance(inputs, Mapping | list):
        inputs = [inputs]
    if isinstance(model, HybridBlock):
        require(params is None, "a block brings its own weights, so params must be None")
        return _traced(model, inputs, dtypes)
    if not isinstance(model, Symbol):
        raise InvalidType(f"the model must be a Symbol or a HybridBlock, not {kind_of(model)}")
    params = unmarked(params or {})
    if not isinstance(inputs, Mapping):
        inputs = name_inputs(model, params, inputs)
    return Network(model, params, inputs, dtypes)


def name_inputs(symbol: Symbol, weights: Collection[str], inputs: Sequence[Any]) -> dict[str, Any]:
    """What is given in the order of a Symbol's inputs, by name. Labels may be left out."""
    with_labels = [name for name in dict.fromkeys(symbol.list_inputs()) if name not in weights]
    needed = input_names(Graph(symbol.handle), weights)
    for names in (needed, with_labels):
        if len(names) == len(inputs):
            return dict(zip(names, inputs))
    raise InvalidValue(
        f"{len(inputs)} input(s) were described, but {len(needed)} have no weight: {', '.join(needed[:20])}"
    )


def _traced(block: Any, inputs: Any, dtypes: Any) -> Network:
    if not isinstance(inputs, Mapping):
        inputs = {"data" if len(inputs) == 1 else f"data{number}": x for number, x in enumerate(inputs)}
    variables = [sym.var(name).as_np_ndarray() if is_np_array() else sym.var(name) for name in inputs]
    if block._cached_graph:  # it knows how its inputs nest, and which of them were None
        traced, symbol = block._cached_graph
        if len(traced) > len(inputs):  # labels may be left out
            traced = [x for x in traced if x.name in input_names(Graph(symbol.handle), ())]
        require(len(traced) == len(inputs), f"{block.name} takes {len(traced)} input(s), not {len(inputs)}")
        renamed = {old.handle[0][0]: new.handle[0] for old, new in zip(traced, variables)}
        heads = Graph(symbol.handle).copy_heads(renamed)
    else:
        heads = [entry for output in flatten([block(*variables)]) for entry in output.handle]
    symbol, weights = Symbol(heads), block.collect_params()
    params = {name: weights[name]._reduce() for name in symbol.list_inputs() if name in weights}
    return Network(symbol, params, inputs, dtypes)


def _as_array(array: Any) -> np.ndarray:
    return array.asnumpy() if hasattr(array, "asnumpy") else np.asarray(array)
