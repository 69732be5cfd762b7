"""Running a graph for a front end: as a Program where it can be one, and otherwise on the interpreter."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mxparams.executor.collective import backward_together, meetings
from mxparams.executor.compiler import compiled
from mxparams.executor.compiler.executable import Executable, Frame
from mxparams.executor.modes import Mode
from mxparams.executor.pending import any_pending, later, pending
from mxparams.executor.plan import Plan
from mxparams.executor.tape import (
    Leaf,
    Out,
    Record,
    backpropagate,
    dense_gradient,
    mark_constants,
    origin_of,
    record_aliases,
    renumber,
)
from mxparams.executor.values import Spec, Value, new_value
from mxparams.executor.watching import Watcher
from mxparams.ops.declaration import Array
from mxparams.ops.primitives.elementwise import reorder


def call_graph(
    plan: Plan, variables: Sequence[Value], mode: Mode, watch: Watcher | None = None, cls: type[Value] = Value
) -> list[Any]:
    """The graph as a function, whose results have memory of their own. They come from one record."""
    sources = [*map(origin_of, variables)] if mode.recording else []
    if not any(sources):
        mode, sources = mode.but(recording=False), []
    interprets = watch or (pending and any_pending(variables))
    executable = None if interprets else compiled(plan, variables, mode, tuple(map(bool, sources)))
    if executable is None:
        return _own_copies(plan.run(variables, mode, watch), cls, mode.recording)

    results, frame = executable.forward([value._data for value in variables])
    outputs = [_copy(result, spec, cls) for result, spec in zip(results, executable.output_specs)]
    if sources:
        record = ProgramRecord(Rerun(plan, _snapshot(plan, variables), mode), executable, frame, sources)
        mark_constants(record, variables, executable.saves_input)
        for index, value in enumerate(outputs):
            value._origin = (record, index)
    return outputs


class Rerun(NamedTuple):
    """What it takes to put a Program's forward pass on the tape after all, one operator at a time."""

    plan: Plan
    variables: list[Value]
    mode: Mode

    def __call__(self, executable: Executable, frame: Frame) -> list[Any]:
        """The outputs. Random numbers and users' code are taken from the first run."""
        return self.plan.run(self.variables, self.mode.but(recording=True), done=executable.effects(frame))


class ProgramRecord(Record):
    """A whole graph on the tape, with its frame as the memo. Once expanded, it only renames its outputs."""

    __slots__ = ("_executable", "_rerun")

    def __init__(self, rerun: Rerun, executable: Executable, frame: Frame, sources: list[Any]) -> None:
        super().__init__(sources, [value._spec for value in rerun.variables], executable.output_specs)
        self._rerun, self._executable, self.memo = rerun, executable, frame

    @property
    def is_alias(self) -> bool:
        return self.memo is None

    def passes_gradient(self, is_reached: bool) -> bool:
        return is_reached or self._executable.adds_own_gradient

    def gradients(
        self, grads: list[Array], wanted: list[bool], out: Out | None = None, last: bool = False
    ) -> list[Array]:
        heads = [self._executable.device.run(dense_gradient, *pair) for pair in zip(grads, self.specs)]
        frame = self.memo if last else self.memo.copy()
        buffers = [*map(out, self.sources, self.input_specs)] if out else [None] * len(wanted)
        found = self._executable.backward(frame, heads, buffers)
        return [gradient if needed else None for gradient, needed in zip(found, wanted)]

    def expand(self) -> None:
        if self.memo is not None:
            number, sources = self.number, [*map(origin_of, self._rerun(self._executable, self.memo))]
            renumber(sources, below=number)
            super().__init__(sources, self.specs, self.specs)
            self.number = number

    def copy_data(self) -> None:
        for slot, is_parameter in enumerate(self._rerun.plan.is_parameter if self.memo else (), 1):
            if not is_parameter and self.memo[slot] is not None:
                self.memo[slot] = self._executable.device.run(self.memo[slot].copy)

    def release(self) -> None:
        super().release()
        del self._rerun


Pass = tuple[Sequence[Array], Callable[[list[Array]], Any]]
"""The outputs of a bound graph, and its backward pass, which takes a dense gradient or None for each.

An output that waits for other devices is still a `Value`.
"""


class BoundGraph:
    """A plan on fixed variables, some of which are leaves. `heads` are the outputs that get a gradient."""

    def __init__(self, plan: Plan, variables: list[Value], heads: Sequence[int]) -> None:
        self._plan, self._variables, self._heads = plan, variables, tuple(heads)
        self._arrays = [value._data for value in variables]
        self._wanted = tuple(origin_of(value) is not None for value in variables)
        self._leaves: list[tuple[int, Leaf]] = [
            (i, v._origin[0]) for i, v in enumerate(variables) if v._origin
        ]
        self._buffers = [
            value._origin[0].buffer(value._spec) if value._origin else None for value in variables
        ]
        self._by_mode: dict[Mode, tuple[Executable | None, bool]] = {}

    def forward(self, mode: Mode, watch: Watcher | None) -> Pass:
        """Run on the variables' present values. `mode` does not record; that is decided here."""
        plan, variables = self._plan, self._variables
        if mode not in self._by_mode and not watch:
            self._by_mode[mode] = self._compile(mode)
        executable, records = (None, False) if watch else self._by_mode[mode]
        if executable is None:
            results = plan.run(variables, mode.but(recording=bool(self._leaves)), watch)
            arrays = [value if any_pending([value]) else value._data for value in results]
            return arrays, lambda grads: _on_tape(results, grads, watch)

        outputs, frame = executable.forward(self._arrays)
        if records:
            return outputs, lambda grads: self._deliver(executable, frame, grads)
        if not self._leaves:
            return outputs, lambda grads: None
        rerun = Rerun(plan, _snapshot(plan, variables), mode)
        return outputs, lambda grads: _on_tape(rerun(executable, frame), grads, None)

    def _compile(self, mode: Mode) -> tuple[Executable | None, bool]:
        """The executable for a mode, and whether it has a backward pass."""
        if len({leaf for _, leaf in self._leaves}) < len(self._leaves):  # variables share a gradient array
            return None, False
        # Outside training, a graph with gradients for its data is differentiated, as in style transfer.
        # Any other is only scored, so it records nothing, and runs again if `backward` comes after all.
        if any(mode.training or not self._plan.is_parameter[index] for index, _ in self._leaves):
            recording = mode.but(recording=True)
            return compiled(self._plan, self._variables, recording, self._wanted, self._heads), True
        return compiled(self._plan, self._variables, mode), False

    def _deliver(self, executable: Executable, frame: Frame, head_grads: list[Array]) -> None:
        found = executable.backward(frame.copy(), head_grads, self._buffers)
        for index, leaf in self._leaves:
            leaf.deliver(found[index])


def _on_tape(outputs: Sequence[Value], grads: list[Array], watch: Watcher | None) -> None:
    if (pending or meetings) and not watch:
        given = [None if g is None else new_value(g, y._spec) for g, y in zip(grads, outputs)]
        if backward_together(outputs, given, True):
            return
    heads = [(origin, grad) for origin, grad in zip(map(origin_of, outputs), grads) if origin]
    backpropagate(heads, True, None, watch.gradients if watch else None)


def _snapshot(plan: Plan, variables: Sequence[Value]) -> list[Value]:
    """The variables as they are now. Data are copied, since users refill them; parameters are not."""
    return [
        new_value(
            v._data if stays or origin_of(v) else v._spec.device.run(v._data.copy), v._spec, origin_of(v)
        )
        for v, stays in zip(variables, plan.is_parameter)
    ]


def _own_copies(values: Sequence[Value], cls: type[Value], records: bool) -> list[Value]:
    if any_pending(values):
        specs = [value._spec for value in values]
        return later(lambda *ready: _own_copies(ready, cls, records), values, specs, cls, records)
    outputs = [_copy(value._data, value._spec, cls) for value in values]
    if records:
        record_aliases(values, outputs)
    return outputs


def _copy(array: Array, spec: Spec, cls: type[Value]) -> Value:
    """A value with memory of its own, in the plain layout."""
    device = spec.device
    if spec.storage != "default" or array.flags.c_contiguous:
        return new_value(device.run(array.copy), spec, None, cls)
    return new_value(device.run(lambda: reorder(device.xp, array, layout="plain")), spec, None, cls)
