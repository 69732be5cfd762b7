"""`Plan`: a graph laid out once as a list of steps, and run many times."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from mxparams.executor.devices import Device, device_of
from mxparams.executor.dispatch import apply, moved
from mxparams.executor.fusion import chains
from mxparams.executor.graph import Entry, Graph, Node
from mxparams.executor.inference import infer_dtypes, infer_shapes
from mxparams.executor.modes import Mode
from mxparams.executor.values import Spec, Value, spec_of
from mxparams.executor.walk import in_bulk
from mxparams.executor.watching import Watcher
from mxparams.ops.errors import MXNetError, located
from mxparams.ops.shapes import known

_MOST_PLANS = 64  # for each graph; its inputs may never repeat a shape
_LONG = 200  # steps


class Step(NamedTuple):
    """One operator, and the numbered slots that it reads, fills and may empty afterwards.

    The slots are in tuples, which the garbage collector soon stops visiting.
    """

    node: Node
    op: Any
    run: Callable[[list[Any], Mode], list[Any]] | None  # in place of `apply`
    inputs: tuple[int, ...]
    outputs: slice
    last_used: tuple[int, ...]
    like: Sequence[Spec]
    device: Device


class Plan:
    """The steps of a graph. `specs` gives each entry's device and, as far as known, its shape and dtype."""

    fuses = True  # the profiler turns this off, to time each operator

    def __init__(self, graph: Graph, specs: Mapping[Entry, Spec]) -> None:
        self._graph, self._specs = graph, specs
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
                run = op.run if op.subgraphs else None
                steps.append(Step(node, op, run, inputs, outputs, (), like, specs[node, 0].device))
        self.heads = self._slots_of(graph.heads)
        self.head_specs = [specs[entry] for entry in graph.heads]
        self._blank = [None] * (len(slots) - len(graph.variables))
        self.crosses_devices = len({spec.device for spec in specs.values()}) > 1
        self.steps = self._note_last_uses(steps)

    @cached_property
    def fused_steps(self) -> list[Step]:
        """The steps for prediction, where each chain runs at once in the place of its last node."""
        steps = {step.node: step for step in self.steps}
        for chain in () if self.crosses_devices else chains(self._graph, self._specs):
            *others, last = chain.nodes
            steps[last] = steps[last]._replace(run=chain.run, inputs=self._slots_of(chain.inputs))
            for node in others:
                del steps[node]
        return self._note_last_uses(list(steps.values()))

    def run(self, variables: Sequence[Value], mode: Mode, watch: Watcher | None = None) -> list[Any]:
        """The graph's outputs, which may be views of the variables, in any memory order."""
        return self.guarded(self._run, variables, mode, watch)

    def guarded(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call what runs the steps. If they are many, the garbage collector waits until it is done."""
        if len(self.steps) < _LONG:
            return function(*args)
        with in_bulk():
            return function(*args)

    def _run(self, variables: Sequence[Value], mode: Mode, watch: Watcher | None) -> list[Any]:
        slots: list[Any] = [*variables, *self._blank]
        only_predicts = not (mode.recording or mode.training or watch)
        steps = self.fused_steps if only_predicts and self.fuses else self.steps
        for node, op, run, input_slots, output_slots, last_used, like, device in steps:
            inputs = [slots[slot] for slot in input_slots]
            if self.crosses_devices:
                inputs = [v if v._spec.device.mixes_with(device) else moved(v, device, mode) for v in inputs]
            try:
                slots[output_slots] = run(inputs, mode) if run else apply(op, inputs, (), like, mode, True)
            except MXNetError as error:
                raise located(error, node.name) from error.__cause__
            if watch is not None:
                watch.step(node, inputs, slots[output_slots])
            for slot in last_used:
                slots[slot] = None
        return [slots[slot] for slot in self.heads]

    def _slots_of(self, entries: Iterable[Entry]) -> tuple[int, ...]:
        return tuple(map(self._slots.__getitem__, entries))

    def _note_last_uses(self, steps: list[Step]) -> list[Step]:
        needed_later = set(self.heads)
        for place in reversed(range(len(steps))):
            step = steps[place]
            touched = {*step.inputs, *range(step.outputs.start, step.outputs.stop)}
            steps[place] = step._replace(last_used=tuple(touched - needed_later))
            needed_later |= touched
        return steps


class Planner:
    """Runs a graph on inputs of any shapes, and plans it once for each set of them."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._plans: dict[Any, Plan] = {}

    def run(self, variables: Sequence[Value], mode: Mode, watch: Watcher | None = None) -> list[Any]:
        """As `Plan.run`."""
        return self.plan(variables, mode).run(variables, mode, watch)

    def plan(self, variables: Sequence[Value], mode: Mode) -> Plan:
        """The plan for such inputs."""
        key = (mode.np_shape, *[value._spec for value in variables])
        if key not in self._plans:
            if len(self._plans) >= _MOST_PLANS:
                del self._plans[next(iter(self._plans))]
            self._plans[key] = self._new_plan([value._spec for value in variables], mode.np_shape)
        return self._plans[key]

    def _new_plan(self, specs: list[Spec], np_shape: bool) -> Plan:
        graph, device = self._graph, specs[0].device if specs else device_of(None)
        given = dict(zip(graph.variables, specs))
        for node, spec in given.items():
            if not spec.device.mixes_with(device):
                raise MXNetError(
                    f"{graph.variables[0].name} is on {device}, but {node.name} is on {spec.device}"
                )
        shapes = infer_shapes(graph, {node: spec.shape for node, spec in given.items()}, np_shape)
        dtypes = infer_dtypes(graph, {node: spec.dtype for node, spec in given.items()}, complete=True)
        settled = {entry: shape for entry, shape in shapes.items() if shape is not None and known(*shape)}
        return Plan(
            graph, {entry: spec_of(settled.get(entry), dtype, device) for entry, dtype in dtypes.items()}
        )
