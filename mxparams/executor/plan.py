"""`Plan`: a graph laid out once as a list of steps, and run many times."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mxparams.executor.devices import Device
from mxparams.executor.dispatch import apply, moved
from mxparams.executor.graph import Entry, Graph, Node
from mxparams.executor.modes import Mode
from mxparams.executor.values import Spec, Value
from mxparams.executor.watching import Watcher
from mxparams.ops.declaration import Operator
from mxparams.ops.errors import MXNetError, located


class Step(NamedTuple):
    """One operator, and the numbered slots that it reads, fills and may empty afterwards."""

    node: Node
    op: Operator
    inputs: list[int]
    outputs: slice
    last_used: list[int]
    like: list[Spec]
    device: Device


class Plan:
    """The steps of a graph. `specs` gives each entry's device and, as far as known, its shape and dtype."""

    def __init__(self, graph: Graph, specs: Mapping[Entry, Spec]) -> None:
        slots = {(node, 0): slot for slot, node in enumerate(graph.variables)}
        self.steps: list[Step] = []
        for node in graph.nodes:
            if node.op is not None:
                entries = [(node, index) for index in range(node.output_count)]
                outputs = slice(len(slots), len(slots) + len(entries))
                slots.update(zip(entries, range(outputs.start, outputs.stop)))
                # An operator with no inputs may owe its shape to those that use it, as an RNN's first state.
                like = [] if node.inputs else [specs[entry] for entry in entries]
                inputs = [slots[entry] for entry in node.inputs]
                op = node.op.for_one_node()
                self.steps.append(Step(node, op, inputs, outputs, [], like, specs[node, 0].device))
        self._heads = [slots[entry] for entry in graph.heads]
        self._blank = [None] * (len(slots) - len(graph.variables))
        self._crosses_devices = len({spec.device for spec in specs.values()}) > 1

        needed_later = set(self._heads)
        for step in reversed(self.steps):
            touched = {*step.inputs, *range(step.outputs.start, step.outputs.stop)}
            step.last_used.extend(touched - needed_later)
            needed_later |= touched

    def run(self, variables: Sequence[Value], mode: Mode, watch: Watcher | None = None) -> list[Any]:
        """The graph's outputs, which may be views of the variables, in any memory order."""
        slots: list[Any] = [*variables, *self._blank]
        for node, op, input_slots, output_slots, last_used, like, device in self.steps:
            inputs = [slots[slot] for slot in input_slots]
            if self._crosses_devices:
                inputs = [v if v._spec.device.mixes_with(device) else moved(v, device, mode) for v in inputs]
            try:
                slots[output_slots] = apply(op, inputs, (), like, mode, True)
            except MXNetError as error:
                raise located(error, node.name) from error.__cause__
            if watch is not None:
                watch.step(node, inputs, slots[output_slots])
            for slot in last_used:
                slots[slot] = None
        return [slots[slot] for slot in self._heads]
