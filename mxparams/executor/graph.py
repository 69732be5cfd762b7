"""Graphs of operators: the structure behind a Symbol."""

from collections.abc import Collection, Sequence
from functools import cached_property

from mxparams.executor.walk import post_order
from mxparams.ops.declaration import PARAMETER_INPUTS, Operator


class Node:
    """An operator applied to the outputs of other nodes or, with `op` None, a variable.

    `attrs` holds the options as text, as symbol files do, beside users' `__hidden__` attributes.
    """

    __slots__ = ("attrs", "inputs", "name", "op")

    def __init__(
        self, op: Operator | None, name: str, attrs: dict[str, str], inputs: Sequence["Entry"] = ()
    ) -> None:
        self.op, self.name, self.attrs, self.inputs = op, name, attrs, list(inputs)

    @property
    def output_count(self) -> int:
        """How many outputs other nodes can use."""
        return 1 if self.op is None else len(self.op.output_names)

    def output_name(self, index: int) -> str:
        """The name of an output, as in `fc1_output`."""
        return self.name if self.op is None else f"{self.name}_{self.op.output_names[index]}"

    def set_initial_values(self) -> None:
        """Tell the variables that feed this node how they start, unless they say so themselves."""
        for name, (source, _) in zip(self.op.input_names if self.op else (), self.inputs):
            if self.op and source.op is None and name in self.op.initial_values:
                source.attrs.setdefault("__init__", self.op.initial_values[name])


Entry = tuple[Node, int]


class Graph:
    """All the nodes that some outputs depend on, each after its inputs."""

    def __init__(self, heads: Sequence[Entry]) -> None:
        self.heads = list(heads)
        self.nodes = post_order((node for node, _ in heads), lambda node: [n for n, _ in node.inputs])

    @cached_property
    def variables(self) -> list[Node]:
        """Arguments and auxiliary states together."""
        return [node for node in self.nodes if node.op is None]

    @cached_property
    def aux_states(self) -> list[Node]:
        """The variables that an operator updates in place."""
        updated = {
            source
            for node in self.nodes
            if node.op and node.op.aux
            for name, (source, _) in zip(node.op.input_names, node.inputs)
            if name in node.op.aux
        }
        return [node for node in self.variables if node in updated]

    @cached_property
    def arguments(self) -> list[Node]:
        """The variables that are only read."""
        states = set(self.aux_states)
        return [node for node in self.variables if node not in states]

    @cached_property
    def parameters(self) -> set[Node]:
        """The variables that are read only as layers' weights, and the auxiliary states."""
        others = {
            source
            for node in self.nodes
            if node.op
            for name, (source, _) in zip(node.op.input_names, node.inputs)
            if name not in PARAMETER_INPUTS
        }
        return set(self.variables) - others | set(self.aux_states)

    @cached_property
    def entries_around(self) -> dict[Node, tuple[Entry, ...]]:
        """Each node's inputs, and then its outputs."""
        return {node: (*node.inputs, *((node, i) for i in range(node.output_count))) for node in self.nodes}

    @cached_property
    def neighbours(self) -> dict[Entry, list[Node]]:
        """For each entry, in the order of the nodes: the one that gives it, and those that read it."""
        found: dict[Entry, list[Node]] = {}
        for node, entries in self.entries_around.items():
            for entry in entries:
                found.setdefault(entry, []).append(node)
        return found

    def reading_head_gradients(self, learned: Collection[Node]) -> list[int]:
        """The heads whose gradient would reach one of these variables. A loss ignores the one it gets."""
        passing = set(learned)
        for node in self.nodes:
            if (
                node.op
                and node.op.needs_head_gradient
                and any(source in passing for source, _ in node.inputs)
            ):
                passing.add(node)
        return [index for index, (node, _) in enumerate(self.heads) if node in passing]

    def copy_heads(self, replacements: dict[Node, Entry] | None = None) -> list[Entry]:
        """The heads of a copy of the graph, in which some variables are replaced."""
        replacements = replacements or {}
        copies: dict[Node, Node] = {}

        def translate(entries: Sequence[Entry]) -> list[Entry]:
            return [replacements.get(node) or (copies[node], index) for node, index in entries]

        for node in self.nodes:
            copies[node] = Node(node.op, node.name, dict(node.attrs), translate(node.inputs))
        return translate(self.heads)
