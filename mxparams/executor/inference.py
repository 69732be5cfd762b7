"""Shapes, dtypes and storage over a whole graph. The first two are refined both ways, to a fixed point."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import numpy as np

from mxparams.executor.graph import Entry, Graph, Node
from mxparams.ops import dtypes, shapes
from mxparams.ops.declaration import Operator
from mxparams.ops.errors import InvalidValue, MXNetError, add_location
from mxparams.ops.options import Option, Shape
from mxparams.ops.sparse.form import DENSE, Form, form_of

Rule = Callable[[Operator, list[Any], list[Any]], bool]
Start = Mapping[Entry, Any] | None  # what is known of any entries beforehand

_parse_shape = lru_cache(maxsize=1024)(Option("__shape__", Shape | None, None).parse)
_OLD_POOLING = (
    "The shapes fit if pooling rounds its sizes up, as in Caffe and in MXNet of 2015: "
    'for such a network, give each Pooling the option "pooling_convention": "full"'
)


def infer_shapes(
    graph: Graph, given: Mapping[Node, Shape | None], rules: shapes.ShapeRules, start: Start = None
) -> dict[Entry, Any]:
    """What follows for every entry from the given variables, those declared with a shape, and `start`."""
    facts: dict[Entry, Any] = {}
    for node in graph.variables:
        shape = given.get(node)
        if shape is None and "__shape__" in node.attrs:
            shape = rules.from_user(_parse_shape(node.attrs["__shape__"]))
        facts[node, 0] = shape
    facts.update(start or {})

    def solve(ops: Mapping[Node, Operator]) -> dict[Entry, Any]:
        solver = _Solver(graph, lambda op, inputs, outputs: op.refine_shapes(inputs, outputs, rules), ops)
        solver.facts.update(facts)
        solver.solve(graph.nodes)
        return solver.facts

    try:
        return solve({})
    except InvalidValue as error:
        with suppress(MXNetError):
            if (poolings := _poolings_that_round_up(graph)) and solve(poolings):
                error.args = (f"{error}. {_OLD_POOLING}",)
        raise


def _poolings_that_round_up(graph: Graph) -> dict[Node, Operator]:
    """The poolings that name no convention, as MXNet ran them before it had that option."""
    return {
        node: node.op.configure(node.op.settings() | {"pooling_convention": "full"})
        for node in graph.nodes
        if node.op and node.op.name in ("Pooling", "Pooling_v1") and "pooling_convention" not in node.attrs
    }


def infer_dtypes(
    graph: Graph, given: Mapping[Node, np.dtype], shapes: Start = None, start: Start = None
) -> dict[Entry, Any]:
    """What follows for every entry from the given variables.

    With `shapes`, indices get a dtype that holds them. The graph is then about to run, so what stays open is
    float32, unless it is a subgraph, which has a `start`.
    """
    ops = {
        node: node.op.for_shapes([shapes.get(entry) for entry in node.inputs])
        for node in graph.nodes
        if node.op and shapes
    }
    solver = _Solver(graph, Operator.refine_dtypes, ops)
    for node in graph.variables:
        solver.facts[node, 0] = given[node] if node in given else _declared_dtype(node)
    solver.facts.update(start or {})
    solver.solve(graph.nodes)
    for entry, neighbours in graph.neighbours.items() if shapes is not None and start is None else ():
        if solver.facts[entry] is None:
            solver.facts[entry] = dtypes.FLOAT32
            solver.solve(neighbours)
    return solver.facts


def infer_storage(graph: Graph, given: Mapping[Node, str]) -> tuple[dict[Entry, str], dict[Entry, str]]:
    """How every entry is stored, and how its gradient is: sparse only if all that use the entry agree."""
    storage = {(node, 0): given.get(node, DENSE) for node in graph.variables}
    agreed = dict.fromkeys(graph.heads, DENSE)

    @cache
    def rule(op: Operator, *stypes: str) -> tuple[Sequence[str], Sequence[str]]:
        form = form_of(op, list(stypes)) or Form(op, list(stypes))
        return form.output_storage(), form.gradient_storage()

    for node in graph.nodes:
        if node.op is not None:
            outputs, gradients = rule(node.op, *map(storage.get, node.inputs))
            storage.update(zip(graph.entries_around[node][len(node.inputs) :], outputs))
            for entry, stype in zip(node.inputs, gradients):
                if agreed.setdefault(entry, stype) != stype:
                    agreed[entry] = DENSE
    return storage, defaultdict(lambda: DENSE, agreed)


def _declared_dtype(node: Node) -> np.dtype | None:
    code = node.attrs.get("__dtype__", "-1")
    if code != "-1" and not (code.isdecimal() and int(code) < len(dtypes.BY_CODE)):
        raise InvalidValue(f"the variable {node.name} has the dtype code {code!r}, which is not supported")
    return None if code == "-1" else dtypes.BY_CODE[int(code)]


class _Solver:
    """Runs a node's rule again whenever something new is known of an entry that it touches.

    `ops` stand in for the operators of some nodes.
    """

    def __init__(self, graph: Graph, rule: Rule, ops: Mapping[Node, Operator]) -> None:
        self.facts: dict[Entry, Any] = defaultdict(lambda: None)
        self._entries, self._neighbours = graph.entries_around, graph.neighbours
        self._rule, self._ops = rule, ops
        self._answers: dict[Any, tuple[list[tuple[int, Any]], bool]] = {}

    def solve(self, nodes: Iterable[Node]) -> None:
        queue = deque(node for node in nodes if node.op)
        waiting = set(queue)
        while queue:
            node = queue.popleft()
            waiting.discard(node)
            changed, is_done = self._refine(node)
            for entry in changed:
                for other in self._neighbours[entry]:
                    if other.op and other not in waiting and not (other is node and is_done):
                        waiting.add(other)
                        queue.append(other)

    def _refine(self, node: Any) -> tuple[list[Entry], bool]:
        """Apply one rule. Return the entries of which more is known now, and whether the node is done."""
        entries = self._entries[node]
        values = [*map(self.facts.__getitem__, entries)]
        op = self._ops.get(node, node.op)
        key = (op, *values)  # an unrolled network asks the same question at every step
        if (answer := self._answers.get(key)) is None:
            answer = self._answers[key] = self._ask(node, op, values)
        changed, (news, is_done) = [], answer
        for place, value in news:
            old = self.facts[entry := entries[place]]
            is_done &= old is values[place]  # the entry may be there twice
            if old is values[place] or _certainty(value) > _certainty(old):
                self.facts[entry] = value
                changed.append(entry)
        return changed, is_done

    def _ask(self, node: Node, op: Operator, values: list[Any]) -> tuple[list[tuple[int, Any]], bool]:
        """What is news, by its place. A rule is done if it has settled everything from its first input."""
        inputs, outputs = values[: len(node.inputs)], values[len(node.inputs) :]
        try:
            is_complete = self._rule(op, inputs, outputs)
        except MXNetError as error:
            raise add_location(error, f"{node.name} ({op.name})") from None
        facts = inputs + outputs
        news = [
            (place, new)
            for place, (old, new) in enumerate(zip(values, facts))
            if new is not old and (old is None or _certainty(new) > _certainty(old))
        ]
        return news, is_complete and all(map(_is_settled, (values[0], *facts)))


def _is_settled(fact: Any) -> bool:
    return shapes.known(*fact) if isinstance(fact, tuple) else fact is not None


def _certainty(fact: Any) -> int:
    if isinstance(fact, tuple):
        return 1 + len([size for size in fact if size is not shapes.UNKNOWN])
    return int(fact is not None)
