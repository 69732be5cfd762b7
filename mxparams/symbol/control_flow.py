"""Control flow on Symbols: a Python function is called once, and what it builds becomes a subgraph."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from mxparams._frontend.nesting import leaves, nested_like
from mxparams.attribute import AttrScope
from mxparams.executor.graph import Entry, Graph, Node
from mxparams.executor.walk import post_order
from mxparams.name import NameManager
from mxparams.ops.errors import FailedCheck, InvalidType, require
from mxparams.ops.registry import lookup
from mxparams.symbol.symbol import Symbol, call

_MARK = "__subgraph_name__"
_numbers = count()


def foreach(body: Callable[..., Any], data: Any, init_states: Any, name: str = "foreach") -> tuple[Any, Any]:
    """A loop of `body(step of data, states) -> (outputs, states)` along the first axis.

    Returns the stacked outputs and the last states. Each of these may be a Symbol or nested lists.
    """
    sequences, first_states = _entries(data, "data"), _entries(init_states, "init_states")
    with _Scope(name) as scope:
        steps, states = scope.stand_ins("data", sequences), scope.stand_ins("state", first_states)
        outputs, new_states = body(_shaped_like(data, steps), _shaped_like(init_states, states))
        graph, sources = scope.cut(outputs, new_states)
    state_count = len(leaves(new_states, "states"))
    require(state_count == len(states), f"{name}: the body must give {len(states)} states")
    places = _places(name, [*steps, *states], sources)
    remaining = [place for place in range(len(sources)) if place not in places]
    options = {
        "in_data_locs": places[: len(steps)],
        "in_state_locs": places[len(steps) :],
        "remain_locs": remaining,
    }
    inputs = [*sequences, *first_states, *(sources[place] for place in remaining)]
    results = _node("_foreach", [graph], inputs, num_out_data=len(graph.heads) - len(states), **options)
    return nested_like(outputs, results), nested_like(new_states, results)


def while_loop(
    cond: Callable[..., Any],
    func: Callable[..., Any],
    loop_vars: Any,
    max_iterations: int | None = None,
    name: str = "while_loop",
) -> tuple[Any, Any]:
    """A loop of `func(*loop_vars) -> (outputs, loop_vars)` while `cond(*loop_vars)` is not zero.

    Returns the stacked outputs, with zeros up to `max_iterations` steps, and the last variables.
    """
    require(max_iterations is not None, f"{name}: max_iterations is required")
    first = _entries(loop_vars, "loop_vars")
    require(first, f"{name}: loop_vars must hold at least one Symbol")
    with _Scope(name) as scope:
        variables = scope.stand_ins("var", first)
        arguments = _shaped_like(loop_vars, variables)
        arguments = arguments if isinstance(arguments, list) else [arguments]
        test, test_sources = scope.cut(cond(*arguments))
        outputs, last = func(*arguments)
        body, body_sources = scope.cut(outputs, last)
    require(len(test.heads) == 1, f"{name}: cond must give one Symbol")
    require(len(leaves(last, "loop_vars")) == len(first), f"{name}: func must give {len(first)} loop_vars")
    inputs = list(dict.fromkeys(test_sources + body_sources))
    results = _node(
        "_while_loop",
        [test, body],
        [dict(zip(variables, first)).get(entry, entry) for entry in inputs],
        num_out_data=len(body.heads) - len(first),
        max_iterations=max_iterations,
        cond_input_locs=_places(name, test_sources, inputs),
        func_input_locs=_places(name, body_sources, inputs),
        func_var_locs=_places(name, variables, body_sources),
    )
    return nested_like(outputs, results), nested_like(last, results)


def cond(pred: Symbol, then_func: Callable[[], Any], else_func: Callable[[], Any], name: str = "cond") -> Any:
    """What `then_func()` builds if `pred` is not zero, and otherwise what `else_func()` builds."""
    with _Scope(name) as scope:
        chosen = then_func()
        parts = [scope.cut(pred), scope.cut(chosen), scope.cut(else_func())]
    graphs, sources = [graph for graph, _ in parts], [entries for _, entries in parts]
    counts = [len(graph.heads) for graph in graphs]
    require(counts[0] == 1 and counts[1] == counts[2], f"{name}: pred and the branches give {counts} outputs")
    inputs = list(dict.fromkeys(entry for group in sources for entry in group))
    keys = ("cond_input_locs", "then_input_locs", "else_input_locs")
    options = {key: _places(name, entries, inputs) for key, entries in zip(keys, sources)}
    return nested_like(chosen, _node("_cond", graphs, inputs, **options))


class _Scope(AttrScope):
    """Marks the nodes that are made inside a `with` block, so that they can be told from those outside."""

    def __init__(self, name: str) -> None:
        self._mark = f"{name}{next(_numbers)}"
        super().__init__(**{_MARK: self._mark})

    def stand_ins(self, role: str, entries: Sequence[Entry]) -> list[Entry]:
        """A new variable for each of the values that change from step to step."""
        return [(Node(None, f"{self._mark}_{role}{index}", {}), 0) for index in range(len(entries))]

    def cut(self, *results: Any) -> tuple[Graph, list[Entry]]:
        """A graph of the marked nodes behind the results, and what each of its variables stands for."""

        def inside(node: Node) -> bool:
            return node.op is not None and node.attrs.get(_MARK) == self._mark

        # MXNet cannot load a subgraph that returns one of its inputs, or one value twice.
        heads = [call("identity", Symbol([entry]))._heads[0] for entry in _entries(results, "a result")]
        copies: dict[Node, Node] = {}
        variables: dict[Entry, Node] = {}

        def translated(entry: Entry) -> Entry:
            node, index = entry
            if inside(node):
                return copies[node], index
            if entry not in variables:
                variables[entry] = Node(None, node.output_name(index), {} if node.op else dict(node.attrs))
            return variables[entry], 0

        def marked_inputs(node: Node) -> list[Node]:
            return [source for source, _ in node.inputs if inside(source)]

        for node in post_order((head for head, _ in heads), marked_inputs):
            copies[node] = Node(node.op, node.name, dict(node.attrs), list(map(translated, node.inputs)))
        graph = Graph(list(map(translated, heads)))
        origins = {variable: entry for entry, variable in variables.items()}
        return graph, [origins[node] for node in graph.variables]


def _entries(nest: Any, what: str) -> list[Entry]:
    symbols = leaves(nest, what)
    if not all(isinstance(symbol, Symbol) for symbol in symbols):
        raise InvalidType(f"{what} must hold Symbols; mx.nd.contrib has the forms for NDArrays")
    return [symbol._heads[0] for symbol in symbols]


def _shaped_like(model: Any, entries: Sequence[Entry]) -> Any:
    return nested_like(model, [Symbol([entry]) for entry in entries])


def _places(name: str, entries: Sequence[Entry], among: Sequence[Entry]) -> list[int]:
    places = {entry: place for place, entry in enumerate(among)}
    for node, index in entries:
        if (node, index) not in places:
            raise FailedCheck(f"{name}: the body must use all its arguments, but ignores {node.name}")
    return [places[entry] for entry in entries]


def _node(operator: str, graphs: Sequence[Graph], inputs: Sequence[Entry], **options: Any) -> Any:
    """The outputs of a new node, one by one."""
    options.update(num_args=len(graphs) + len(inputs), num_outputs=len(graphs[-1].heads))
    op = lookup(operator).configure(options).with_subgraphs(graphs)
    attrs = {key: str(value) for key, value in options.items()} | AttrScope._current.value.get(None)
    node = Node(op, NameManager._current.value.get(None, operator), attrs, inputs)
    return iter(Symbol([(node, index) for index in range(node.output_count)]))
