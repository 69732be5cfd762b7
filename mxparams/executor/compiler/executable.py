"""`Executable`: a Program with its values numbered and its kernels prepared, and the loop that runs it."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from mxparams.executor.compiler.memory import last_uses
from mxparams.executor.compiler.program import Instr, Program, Var
from mxparams.executor.graph import Node
from mxparams.executor.observing import observers, run_observed
from mxparams.executor.values import spec_of
from mxparams.ops.declaration import Array
from mxparams.ops.errors import MXNetError, add_location, out_of_memory
from mxparams.ops.primitives.base import Primitive

Frame = list[Any]
"""The values of one forward pass, by number: those that the backward pass reads. Number 0 is always None."""


class Linked(NamedTuple):
    """An instruction on a frame."""

    run: Callable[..., Any]
    args: Callable[[Frame], Sequence[Any]]
    outs: int | slice
    freed: tuple[int, ...]
    node: str
    label: str


class Executable:
    """It keeps nothing of a call, so it may run in several threads, or twice before `backward`."""

    def __init__(self, program: Program) -> None:
        self.device = program.device
        self.adds_own_gradient = program.adds_own_gradient
        self.output_specs = [spec_of(var.shape, var.dtype, self.device, "default") for var in program.outputs]
        given = [var for var in (*program.head_grads, *program.buffers) if var is not None]
        values = [None, *program.inputs, *given, *(var for instr in program for var in instr.outs)]
        slot = {var: number for number, var in enumerate(values)}
        self._blank = [None] * (len(values) - 1 - len(program.inputs))
        self._outputs = _getter([slot[var] for var in program.outputs])
        self._grads = _getter([slot[var] for var in program.grads])
        self._head_grads = [(index, slot[var]) for index, var in enumerate(program.head_grads) if var]
        read = {var for instr in program.backward for var in instr.args}
        self._buffers = [
            (index, slot[var]) for index, var in enumerate(program.buffers) if var and var in read
        ]
        self._effects = {
            node: ([slot[var] for var in outs], slot[memo]) for node, (outs, memo) in program.effects.items()
        }
        self.saves_input = [var in read for var in program.inputs]
        self._spent = [slot[var] for var in set(program.outputs) - read - set(program.kept_of_effects())]

        needed = set(program.results())
        self._backward = self._link(program.backward, last_uses(program.backward, needed), slot)
        self._forward = self._link(program.forward, last_uses(program.forward, needed), slot)

    def forward(self, inputs: Sequence[Array]) -> tuple[Sequence[Array], Frame]:
        """The outputs, which may be views of anything and in any layout, and the frame for `backward`."""
        frame = [None, *inputs, *self._blank]
        self.device.run(self._evaluate, self._forward, frame)
        outputs = self._outputs(frame)
        for slot in self._spent:
            frame[slot] = None
        return outputs, frame

    def backward(
        self, frame: Frame, head_grads: Sequence[Array], buffers: Sequence[Array]
    ) -> Sequence[Array]:
        """The gradient of each input, or None for zero. It may be computed in that input's buffer.

        Saved values are taken out of the frame as they are used, so pass a copy to keep it.
        """
        for index, slot in self._head_grads:
            frame[slot] = head_grads[index]
        for index, slot in self._buffers:
            frame[slot] = buffers[index]
        self.device.run(self._evaluate, self._backward, frame)
        return self._grads(frame)

    def effects(self, frame: Frame) -> dict[Node, tuple[list[Array], Any]]:
        """The outputs and the memo of each node that must not run again."""
        return {
            node: ([frame[at] for at in outs], frame[memo]) for node, (outs, memo) in self._effects.items()
        }

    def _evaluate(self, code: list[Linked], frame: Frame) -> None:
        if observers:
            code = [
                step._replace(run=partial(run_observed, step.label, self.device, step.run)) for step in code
            ]
        try:
            for run, args, outs, freed, node, label in code:  # noqa: B007
                frame[outs] = run(*args(frame))
                for slot in freed:
                    frame[slot] = None
        except (MXNetError, MemoryError) as error:
            failure = out_of_memory(error) if isinstance(error, MemoryError) else error
            place = label.replace("_backward_", "the gradient of ")
            raise add_location(failure, f"{node}: {place}" if node else place) from error.__cause__

    def _link(self, code: list[Instr], freed: list[list[Var]], slot: dict[Var | None, int]) -> list[Linked]:
        linked = []
        for instr, dead in zip(code, freed):
            first = slot[instr.outs[0]] if instr.outs else 0
            gives_one = len(instr.outs) == 1 or (not instr.outs and isinstance(instr.op, Primitive))
            outs = first if gives_one else slice(first, first + len(instr.outs))
            args, freed_slots = _getter([slot[var] for var in instr.args]), tuple(slot[var] for var in dead)
            linked.append(Linked(self._prepare(instr), args, outs, freed_slots, instr.node, instr.label))
        return linked

    def _prepare(self, instr: Instr) -> Callable[..., Any]:
        if not isinstance(instr.op, Primitive):
            return instr.op.run
        call, xp = instr.operands(), self.device.xp
        return instr.op.prepare(xp, call, instr.kernel or instr.op.choose(xp, call))


def _getter(slots: list[int]) -> Callable[[Frame], Sequence[Any]]:
    if len(slots) > 1:
        return itemgetter(*slots)
    return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))
