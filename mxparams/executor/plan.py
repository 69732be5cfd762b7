"""`Plan`: a graph laid out as a list of steps. `Plan.run`, the taped interpreter, suits every graph."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from functools import lru_cache, partial
from itertools import compress
from typing import Any, NamedTuple

from mxparams.executor.devices import Device, device_of
from mxparams.executor.dispatch import apply, call_for, copy_to_device
from mxparams.executor.graph import Entry, Graph, Node
from mxparams.executor.inference import infer_dtypes, infer_shapes
from mxparams.executor.modes import Mode
from mxparams.executor.pending import any_pending
from mxparams.executor.tape import Record, record
from mxparams.executor.values import Spec, Value, new_value, spec_of
from mxparams.executor.walk import in_bulk
from mxparams.executor.watching import Watcher
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import MXNetError, add_location
from mxparams.ops.shapes import ShapeRules, known

Done = Mapping[Node, tuple[list[Array], Any]]
"""The outputs and the memo of some nodes."""

# Inputs may never repeat a shape. So a graph keeps so many plans, or more of them if they are short.
_MOST_PLANS, _MOST_NODES = 64, 1 << 14
_LONG = 200  # steps


class Step(NamedTuple):
    """One operator, and the numbered slots that it reads, fills and may empty afterwards.

    The slots are in tuples, which the garbage collector soon stops visiting.
    """

    node: Node
    op: Any
    inputs: tuple[int, ...]
    outputs: slice
    last_used: tuple[int, ...]
    like: Sequence[Spec]
    device: Device
    borrows: tuple[int, ...] = ()  # places among the inputs: variables of which no output may be a view


class Plan:
    """The steps of a graph. `specs` gives each entry's device and, as far as known, its shape and dtype."""

    def __init__(self, graph: Graph, specs: Mapping[Entry, Spec]) -> None:
        self._graph = graph
        self.executables: dict[Any, Any] = {}  # the compiler's notes
        self.is_parameter = [node in graph.parameters for node in graph.variables]
        self._slots = slots = {(node, 0): slot for slot, node in enumerate(graph.variables)}
        steps = []
        for node in graph.nodes:
            if node.op is not None:
                entries = graph.entries_around[node][len(node.inputs) :]
                outputs = slice(len(slots), len(slots) + len(entries))
                slots.update(zip(entries, range(outputs.start, outputs.stop)))
                # An operator with no inputs may owe its shape to those that use it, as an RNN's first state.
                like = () if node.inputs else [specs[entry] for entry in entries]
                inputs = self._slots_of(node.inputs)
                op: Any = node.op.for_one_node()
                steps.append(Step(node, op, inputs, outputs, (), like, specs[node, 0].device))
        self.heads = self._slots_of(graph.heads)
        self.head_specs = [specs[entry] for entry in graph.heads]
        self._blank = [None] * (len(slots) - len(graph.variables))
        self.crosses_devices = len({spec.device for spec in specs.values()}) > 1
        self.steps = self._note_last_uses(self._note_borrowing(steps))

    def run(
        self, variables: Sequence[Value], mode: Mode, watch: Watcher | None = None, done: Done | None = None
    ) -> list[Any]:
        """The graph's outputs, which may be views of the variables, in any memory order.

        Nodes that are `done` have run before, and are only recorded.
        """
        with in_bulk() if len(self.steps) >= _LONG else nullcontext():
            return self._run(variables, mode, watch, done or {})

    def _run(self, variables: Sequence[Value], mode: Mode, watch: Watcher | None, done: Done) -> list[Any]:
        slots: list[Any] = [*variables, *self._blank]
        for node, op, input_slots, output_slots, last_used, like, device, borrows in self.steps:
            inputs = [slots[slot] for slot in input_slots]
            if self.crosses_devices:
                inputs = [
                    v if v._spec.device.mixes_with(device) else copy_to_device(v, device, mode)
                    for v in inputs
                ]
            try:
                if node in done:
                    slots[output_slots] = _record_again(op, inputs, like, mode, *done[node])
                elif op.is_control_flow:
                    slots[output_slots] = op.run(inputs, mode)
                else:
                    slots[output_slots] = apply(op, inputs, (), like, mode, True)
            except MXNetError as error:
                raise add_location(error, node.name) from error.__cause__
            if borrows and mode.recording and not any_pending(slots[output_slots]):
                _stop_viewing(slots[output_slots], [inputs[place]._data for place in borrows])
            if watch is not None:
                watch.step(node, inputs, slots[output_slots])
            for slot in last_used:
                slots[slot] = None
        return [slots[slot] for slot in self.heads]

    def _slots_of(self, entries: Iterable[Entry]) -> tuple[int, ...]:
        return tuple(map(self._slots.__getitem__, entries))

    def _note_borrowing(self, steps: list[Step]) -> list[Step]:
        """A user may overwrite a variable before `backward`, so what a gradient reads is no view of one."""
        variables, saved = len(self._graph.variables), set[int]()
        for place, step in reversed(list(enumerate(steps))):
            outputs = range(step.outputs.start, step.outputs.stop)
            op = step.op.implementation()
            if op.is_control_flow or op.saves_views or not saved.isdisjoint(outputs):
                saved.update(step.inputs)  # any of them may be what the output is a view of
                borrows = tuple(index for index, slot in enumerate(step.inputs) if slot < variables)
                steps[place] = step._replace(borrows=borrows)
            else:
                saved.update(compress(step.inputs, op.saves_input))
        return steps

    def _note_last_uses(self, steps: list[Step]) -> list[Step]:
        needed_later = set(self.heads)
        for place in reversed(range(len(steps))):
            step = steps[place]
            touched = {*step.inputs, *range(step.outputs.start, step.outputs.stop)}
            steps[place] = step._replace(last_used=tuple(touched - needed_later))
            needed_later |= touched
        return steps


def unshared(xp: Backend, result: Array, variables: Sequence[Array]) -> Array:
    """The array, or a copy if it may lie in the memory of one of the variables."""
    is_view = getattr(result, "base", None) is not None
    for array in variables:
        if result is array or (
            is_view and type(array) is type(result) and xp.may_share_memory(result, array)
        ):
            return result.copy()
    return result


def _record_again(
    op: Any, inputs: list[Value], like: Sequence[Spec], mode: Mode, results: list[Array], memo: Any
) -> list[Value]:
    call = call_for(op, [value._spec for value in inputs], like, mode)
    outputs = list(map(new_value, results, call.outputs))
    record(call, inputs, [value._data for value in inputs], outputs, memo)
    return outputs


def _stop_viewing(outputs: list[Value], variables: Sequence[Array]) -> None:
    for value in outputs:
        value._data = value._spec.device.run(unshared, value._spec.device.xp, value._data, variables)
    node = outputs[0]._origin[0] if outputs and outputs[0]._origin else None
    if isinstance(node, Record) and node.outputs:
        node.outputs = [value._data for value in outputs]


class Planner:
    """Runs a graph on inputs of any shapes, and plans it once for each set of them."""

    def __init__(self, graph: Graph) -> None:
        self._plan_for = lru_cache(max(_MOST_PLANS, _MOST_NODES // (len(graph.nodes) + 16)))(
            partial(_new_plan, graph)
        )

    def run(self, variables: Sequence[Value], mode: Mode, watch: Watcher | None = None) -> list[Any]:
        """As `Plan.run`."""
        return self.plan(variables, mode).run(variables, mode, watch)

    def plan(self, variables: Sequence[Value], mode: Mode) -> Plan:
        """The plan for such inputs."""
        return self._plan_for(mode.shape_rules, *[value._spec for value in variables])


def _new_plan(graph: Graph, rules: ShapeRules, *specs: Spec) -> Plan:
    device = specs[0].device if specs else device_of(None)
    given = dict(zip(graph.variables, specs))
    for node, spec in given.items():
        if not spec.device.mixes_with(device):
            raise MXNetError(f"{graph.variables[0].name} is on {device}, but {node.name} is on {spec.device}")
    shapes = infer_shapes(graph, {node: spec.shape for node, spec in given.items()}, rules)
    dtypes = infer_dtypes(graph, {node: spec.dtype for node, spec in given.items()}, shapes)
    settled = {entry: shape for entry, shape in shapes.items() if shape is not None and known(*shape)}
    return Plan(graph, {entry: spec_of(settled.get(entry), dtype, device) for entry, dtype in dtypes.items()})
