"""Operators that run subgraphs. Each inner step goes through the executor, so the tape gives the gradient."""

import copy
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar, Self, cast

from mxparams.executor import modes
from mxparams.executor.devices import to_host
from mxparams.executor.dispatch import apply, with_zero_gradient
from mxparams.executor.graph import Entry, Graph
from mxparams.executor.inference import infer_dtypes, infer_shapes
from mxparams.executor.modes import Mode
from mxparams.executor.plan import Planner
from mxparams.executor.values import allocate
from mxparams.ops.declaration import Array, Backend, Operator, numbered
from mxparams.ops.errors import MXNetError, Unsupported, require
from mxparams.ops.facts import Dtypes, Facts, Shapes
from mxparams.ops.options import NonNegative, Positive
from mxparams.ops.registry import lookup, operator
from mxparams.ops.shapes import UNKNOWN, NotYetKnown

Places = tuple[NonNegative, ...]
Solve = Callable[[Graph, dict[Entry, Any]], dict[Entry, Any]]


class ControlFlow(Operator):
    """The base of the family. `num_args` counts the subgraphs as well as the inputs."""

    num_args: Positive
    num_outputs: Positive

    subgraph_count: ClassVar[int]
    is_control_flow = True

    def with_subgraphs(self, subgraphs: Sequence[Any]) -> Self:
        require(len(subgraphs) == self.subgraph_count, f"{self.name} needs {self.subgraph_count} subgraph(s)")
        op = type(self)(**self.settings(), subgraphs=tuple(subgraphs))
        fits = self.num_args - len(subgraphs) <= sum(map(len, op.sources())) and all(
            len(places) == len(graph.variables) and set(places) <= set(range(len(op.input_names)))
            for graph, places in zip(subgraphs, op.sources())
        )
        require(fits and op.has_its_outputs(), f"the options of {self.name} do not describe its subgraphs")
        updated = {
            op.input_names[place]
            for graph, places in zip(subgraphs, op.sources())
            for variable, place in zip(graph.variables, places)
            if variable in graph.aux_states
        }
        vars(op).update(aux=tuple(updated), _planners=[Planner(graph) for graph in subgraphs])
        return op

    def for_one_node(self) -> Self:
        return self.with_subgraphs(self.subgraphs)

    def list_inputs(self) -> tuple[str, ...]:
        return tuple(f"data{index}" for index in range(self.num_args - self.subgraph_count))

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(self.num_outputs)

    @cached_property
    def needs_head_gradient(self) -> bool:
        return True

    def forward(self, xp: Backend, *data: Array) -> Array:
        raise Unsupported("it runs only in a graph; use foreach, while_loop or cond of mx.nd.contrib")

    def infer_shape(self, shapes: Shapes) -> None:
        self.relate(shapes, lambda graph, start: infer_shapes(graph, {}, shapes.rules, start), True)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        shapes = vars(self).get("_inner_shapes", {})
        self.relate(dtypes, lambda graph, start: infer_dtypes(graph, {}, shapes.get(graph), start), False)

    def for_shapes(self, shapes: Sequence[Any]) -> Self:
        inner: dict[Graph, dict[Entry, Any]] = {}
        facts = Shapes(self, list(shapes), [None] * self.num_outputs, modes.current.mode.shape_rules)

        def solve(graph: Graph, start: dict[Entry, Any]) -> dict[Entry, Any]:
            inner[graph] = infer_shapes(graph, {}, facts.rules, start)
            return inner[graph]

        with suppress(MXNetError, NotYetKnown):  # the shape rule words what is wrong
            self.relate(facts, solve, True)
        sized = copy.copy(self)
        vars(sized)["_inner_shapes"] = inner
        return sized

    def run(self, inputs: Sequence[Any], mode: Mode) -> list[Any]:
        """The outputs. An input that only a branch not taken reads gets a gradient too, of zero."""
        results = self.compute(inputs, mode)
        return with_zero_gradient(results, inputs) if mode.recording else results

    def compute(self, inputs: Sequence[Any], mode: Mode) -> list[Any]:
        """The outputs, from the subgraphs."""
        raise NotImplementedError

    def sources(self) -> list[Sequence[int]]:
        """For each subgraph, the input of this operator behind each of its variables."""
        raise NotImplementedError

    def has_its_outputs(self) -> bool:
        """Whether the subgraphs have the outputs that the options count."""
        raise NotImplementedError

    def relate(self, facts: Facts[Any], solve: Solve, of_shapes: bool) -> None:
        """Carry what is known into the subgraphs, and what follows there back out."""
        raise NotImplementedError

    def run_subgraph(self, number: int, inputs: Sequence[Any], mode: Mode) -> list[Any]:
        """A subgraph's outputs, from values for this operator's inputs."""
        return vars(self)["_planners"][number].run([inputs[place] for place in self.sources()[number]], mode)

    def relate_subgraph(
        self,
        number: int,
        facts: Facts[Any],
        solve: Solve,
        stacked: dict[tuple[str, int], int],
        outputs: bool = True,
    ) -> None:
        """`relate` for one subgraph. `stacked` gives the length of a first axis that only the outside has."""
        graph = self.subgraphs[number]
        links = [
            ((node, 0), ("inputs", place)) for node, place in zip(graph.variables, self.sources()[number])
        ]
        links += [(head, ("outputs", index)) for index, head in enumerate(graph.heads if outputs else ())]
        start = {}
        for entry, (side, index) in links:
            if (fact := getattr(facts, side).values[index]) is not None:
                start[entry] = (
                    cast(Shapes, facts).rules.stored(fact[1:]) if (side, index) in stacked else fact
                )
        found = solve(graph, start)
        for entry, (side, index) in links:
            fact, slots = found[entry], getattr(facts, side)
            if fact is not None and (side, index) in stacked:
                # A step of a vector may be stored with the shape (1,), so it says nothing more.
                fact = None if len(slots.values[index] or ()) == 1 else (stacked[side, index], *fact)
            slots[index] = fact


class Loop(ControlFlow):
    """Its first `num_out_data` outputs are stacked from all steps, and the rest are its last states."""

    num_out_data: NonNegative

    def state_inputs(self) -> Sequence[int]:
        """The inputs that are the first states."""
        raise NotImplementedError

    def has_its_outputs(self) -> bool:
        return (
            len(self.subgraphs[-1].heads) == self.num_outputs == self.num_out_data + len(self.state_inputs())
        )

    def relate_states(self, facts: Facts[Any]) -> None:
        """A state is alike before and after."""
        for index, place in enumerate(self.state_inputs(), self.num_out_data):
            facts.outputs[index] = facts.inputs.values[place]
            facts.inputs[place] = facts.outputs.values[index]

    def step(self, inputs: list[Any], mode: Mode) -> list[Any]:
        """Run the body, put the new states among the inputs, and return the other outputs."""
        results = self.run_subgraph(self.subgraph_count - 1, inputs, mode)
        for place, state in zip(self.state_inputs(), results[self.num_out_data :]):
            inputs[place] = state
        return results[: self.num_out_data]


@operator("_foreach")
class ForEach(Loop):
    """Runs a subgraph on each step along the first axis of its data, and passes states from step to step."""

    in_state_locs: Places
    in_data_locs: Places
    remain_locs: Places

    subgraph_count = 1

    def sources(self) -> list[Sequence[int]]:
        return [self._sources]

    @cached_property
    def _sources(self) -> list[int]:
        variables = (*self.in_data_locs, *self.in_state_locs, *self.remain_locs)
        return sorted(range(len(variables)), key=variables.__getitem__)

    def state_inputs(self) -> Sequence[int]:
        return range(len(self.in_data_locs), len(self.in_data_locs) + len(self.in_state_locs))

    def relate(self, facts: Facts[Any], solve: Solve, of_shapes: bool) -> None:
        stacked = {}
        if of_shapes:
            places = [("inputs", index) for index in range(len(self.in_data_locs))]
            places += [("outputs", index) for index in range(self.num_out_data)]
            shapes = filter(None, (getattr(facts, side).values[index] for side, index in places))
            stacked = dict.fromkeys(places, next((s[0] for s in shapes if s[0] is not UNKNOWN), UNKNOWN))
        self.relate_states(facts)
        self.relate_subgraph(0, facts, solve, stacked)
        self.relate_states(facts)

    def compute(self, inputs: Sequence[Any], mode: Mode) -> list[Any]:
        current, length = list(inputs), inputs[0]._spec.shape[0]
        pieces = [
            _apply_by_name(
                "SliceChannel",
                [data],
                mode,
                num_outputs=length,
                axis=0,
                squeeze_axis=mode.shape_rules.stored(data._spec.shape[1:]) == data._spec.shape[1:],
            )
            for data in inputs[: len(self.in_data_locs)]
        ]
        steps = []
        for data in zip(*pieces):
            current[: len(data)] = data
            steps.append(self.step(current, mode))
        return [
            *(_stack(column, mode) for column in zip(*steps)),
            *(current[place] for place in self.state_inputs()),
        ]


@operator("_while_loop")
class WhileLoop(Loop):
    """Runs a subgraph while another gives non-zero. Stacked outputs have zeros for the steps not taken."""

    max_iterations: Positive
    cond_input_locs: Places
    func_input_locs: Places
    func_var_locs: Places

    subgraph_count = 2

    def sources(self) -> list[Sequence[int]]:
        return [self.cond_input_locs, self.func_input_locs]

    def state_inputs(self) -> Sequence[int]:
        return [
            self.func_input_locs[place] for place in self.func_var_locs if place < len(self.func_input_locs)
        ]

    def relate(self, facts: Facts[Any], solve: Solve, of_shapes: bool) -> None:
        stacked = {("outputs", index): self.max_iterations for index in range(self.num_out_data * of_shapes)}
        self.relate_states(facts)
        self.relate_subgraph(1, facts, solve, stacked)
        self.relate_states(facts)
        self.relate_subgraph(0, facts, solve, {}, outputs=False)

    def compute(self, inputs: Sequence[Any], mode: Mode) -> list[Any]:
        current = list(inputs)
        steps: list[list[Any]] = []
        while len(steps) < self.max_iterations and _is_true(self.run_subgraph(0, current, mode)):
            steps.append(self.step(current, mode))
        if len(steps) < self.max_iterations and self.num_out_data:
            body = vars(self)["_planners"][1].plan([inputs[place] for place in self.func_input_locs], mode)
            specs = [value._spec for value in steps[0]] if steps else body.head_specs[: self.num_out_data]
            steps += [[allocate(s.shape, s.dtype, s.device) for s in specs]] * (
                self.max_iterations - len(steps)
            )
        return [
            *(_stack(column, mode) for column in zip(*steps)),
            *(current[place] for place in self.state_inputs()),
        ]


@operator("_cond")
class Cond(ControlFlow):
    """Runs one of two subgraphs, by whether a third gives non-zero."""

    cond_input_locs: Places
    then_input_locs: Places
    else_input_locs: Places

    subgraph_count = 3

    def sources(self) -> list[Sequence[int]]:
        return [self.cond_input_locs, self.then_input_locs, self.else_input_locs]

    def has_its_outputs(self) -> bool:
        return [len(graph.heads) for graph in self.subgraphs] == [1, self.num_outputs, self.num_outputs]

    def relate(self, facts: Facts[Any], solve: Solve, of_shapes: bool) -> None:
        for number in range(3):
            self.relate_subgraph(number, facts, solve, {}, outputs=number > 0)

    def compute(self, inputs: Sequence[Any], mode: Mode) -> list[Any]:
        return self.run_subgraph(1 if _is_true(self.run_subgraph(0, inputs, mode)) else 2, inputs, mode)


def _apply_by_name(name: str, inputs: Sequence[Any], mode: Mode, **options: Any) -> list[Any]:
    return apply(lookup(name).configure(options), inputs, mode=mode, share=True)


def _stack(values: Sequence[Any], mode: Mode) -> Any:
    return _apply_by_name("stack", values, mode, num_args=len(values))[0]


def _is_true(results: list[Any]) -> bool:
    condition = results[0]._dense()
    require(condition.size == 1, f"a condition must have one element, but it has shape {condition.shape}")
    return bool(to_host(condition).item())
