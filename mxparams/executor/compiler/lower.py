"""The forward pass: a layer becomes the primitives that it calls, and any other operator one instruction."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

from mxparams.executor.call import Call
from mxparams.executor.compiler.program import Program, Var
from mxparams.executor.dispatch import call_for
from mxparams.executor.modes import Mode
from mxparams.executor.plan import Plan, Step, unshared
from mxparams.executor.values import Spec
from mxparams.ops.declaration import Array
from mxparams.ops.errors import MXNetError


class Application(NamedTuple):
    """One node as it was lowered. `memo` is a layer's namespace of Vars, or else a Var or None."""

    node: str
    call: Call
    inputs: list[Var]
    outputs: list[Var]
    memo: Any


class Forward:
    """An operator's `forward`, with its memo as a last result. None is a view of the inputs at `borrows`."""

    def __init__(self, call: Call, borrows: Sequence[int]) -> None:
        self.call, self.name, self.rule, self._borrows = call, call.kernel.name, call.rule(), borrows
        self.has_memo = "memo" in call.kernel.schema().forward_needs
        self._is_single = len(call.outputs) == 1 and not self.has_memo

    def run(self, *arrays: Array) -> Any:
        """The results."""
        results, memo = self.call.forward(arrays, (), True)
        if self._borrows:
            variables = [arrays[place] for place in self._borrows]
            results = [unshared(self.call.device.xp, result, variables) for result in results]
        if self._is_single:
            return results[0]
        return [*results, memo] if self.has_memo else results


def lower(plan: Plan, specs: Sequence[Spec], mode: Mode) -> tuple[Program, list[Application]] | None:
    """The forward program for variables of these specs, or None if the plan needs the interpreter."""
    calls = _calls(plan, list(specs), mode)
    if calls is None:
        return None
    program = Program((specs or plan.head_specs)[0].device)
    program.inputs = [Var(program, spec.shape, spec.dtype) for spec in specs]
    slots, applications = list(program.inputs), []
    for step, call in zip(plan.steps, calls):
        program.begin(program.forward, step.node.name, call.op.name)
        inputs = [slots[slot] for slot in step.inputs]
        outputs, memo = _layer(program, call, inputs) if call.lowers else _opaque(program, step, call, inputs)
        applications.append(Application(step.node.name, call, inputs, outputs, memo))
        slots += outputs
    program.outputs = [slots[slot] for slot in plan.heads]
    return program, applications


def _calls(plan: Plan, specs: list[Spec], mode: Mode) -> list[Call] | None:
    if plan.crosses_devices or not plan.heads or any(step.op.is_control_flow for step in plan.steps):
        return None
    calls = []
    for step in plan.steps:
        try:
            call = call_for(step.op, [specs[slot] for slot in step.inputs], step.like, mode)
        except MXNetError:
            return None  # the interpreter words the error
        if type(call) is not Call or call.peers > 1 or any(spec.shape is None for spec in call.outputs):
            return None
        calls.append(call)
        specs += call.outputs
    return calls if all(spec.storage == "default" for spec in specs) else None


def _layer(program: Program, call: Call, inputs: list[Var]) -> tuple[list[Var], Any]:
    extras = {"training": call.mode.training, "memo": SimpleNamespace()}
    needs = {name: extras[name] for name in call.kernel.schema().forward_needs}
    result = call.kernel.forward(program, *inputs, **needs)
    return [result.reshape(call.outputs[0].shape)], extras["memo"]


def _opaque(program: Program, step: Step, call: Call, inputs: list[Var]) -> tuple[list[Var], Any]:
    forward = Forward(call, step.borrows if call.mode.recording else ())
    outputs = [Var(program, spec.shape, spec.dtype) for spec in call.outputs]
    memo = Var(program) if forward.has_memo else None
    effects = call.kernel.has_effects(call.mode.training)
    program.append(forward, inputs, [*outputs, memo] if memo else outputs, effects=effects)
    if effects:
        program.effects[step.node] = outputs, memo
    return outputs, memo
