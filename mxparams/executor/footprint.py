"""An estimate of the memory that a graph's forward pass takes, before any fusion."""

import math
from collections.abc import Iterable, Mapping
from itertools import compress

from mxparams.executor.graph import Entry, Graph, Node
from mxparams.executor.values import Spec


def peak_bytes(graph: Graph, specs: Mapping[Entry, Spec], learned: Iterable[Node]) -> int:
    """The most that the operators' results take at one time, with what the gradients of `learned` need."""
    kept, total, peak = {*graph.heads, *_saved(graph, learned)}, 0, 0

    def size(entry: Entry) -> int:
        spec = specs[entry]
        return math.prod(spec.shape) * spec.dtype.itemsize if entry[0].op and spec.shape is not None else 0

    for node, entries in graph.entries_around.items():
        total += sum(map(size, entries[len(node.inputs) :]))
        peak = max(peak, total)
        total -= sum(size(entry) for entry in set(entries) - kept if graph.neighbours[entry][-1] is node)
    return peak


def _saved(graph: Graph, learned: Iterable[Node]) -> list[Entry]:
    """What the nodes between those variables and the outputs keep for their gradients."""
    downstream = set(learned)
    for node in graph.nodes:
        if any(source in downstream for source, _ in node.inputs):
            downstream.add(node)
    reached, saved = {node for node, _ in graph.heads}, list[Entry]()
    for node in reversed(graph.nodes):
        if node.op and node.op.differentiable and node in reached and node in downstream:
            op = node.op.implementation()
            reached.update(source for source, _ in node.inputs)
            saved += compress(node.inputs, op.saves_input)
            saved += graph.entries_around[node][len(node.inputs) :] if op.saves_outputs else ()
    return saved
