"""The backward pass as data. It takes the tape's steps, and sums gradients in the tape's order."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, compress, pairwise, starmap
from typing import Any

from mxparams.executor.call import Call
from mxparams.executor.compiler.lower import Application
from mxparams.executor.compiler.program import Program, Var
from mxparams.executor.rules import is_identity
from mxparams.executor.tape import dense_gradient
from mxparams.ops.declaration import Array
from mxparams.ops.primitives.elementwise import add


class Backward:
    """An operator's `backward`. Its arguments are, with None for what it does not read:

    the outputs' gradients, the inputs, the outputs, the memo, and a buffer for each input's gradient.
    """

    def __init__(self, call: Call, wanted: list[bool], is_reached: bool) -> None:
        op = call.kernel
        self.call, self.name, self.rule = call, f"_backward_{op.name}", call.rule(tuple(wanted))
        self._wanted = wanted
        has_none = (*op.index_inputs, *op.aux)
        self.places = [
            place for place, name in enumerate(op.input_names) if wanted[place] and name not in has_none
        ]
        """The inputs whose gradients are its results."""
        ends = accumulate([0, len(call.outputs), len(call.inputs), len(call.outputs)])
        self._grads, self._inputs, self._outputs = starmap(slice, pairwise(ends))
        self._memo = self._outputs.stop
        is_single = len(call.outputs) == 1 and (is_reached or not call.reads_gradient)
        self._direct = (
            call.direct_backward(wanted, ["grad", *op.input_names, "out", "memo"]) if is_single else None
        )

    def run(self, *arrays: Array) -> Any:
        """The gradients."""
        found = self._direct(arrays) if self._direct else self._general(arrays)
        if len(self.places) == 1 and (gradient := found[self.places[0]]) is not None:
            return gradient
        results = [dense_gradient(found[place], self.call.inputs[place]) for place in self.places]
        return results[0] if len(results) == 1 else results

    def _general(self, arrays: tuple[Array, ...]) -> list[Array]:
        call, grads, memo = self.call, arrays[self._grads], self._memo
        if call.reads_gradient:
            grads = tuple(map(dense_gradient, grads, call.outputs))
        saved = arrays[self._inputs], arrays[self._outputs], arrays[memo]
        return call.backward(call.xp, grads, *saved, self._wanted, arrays[memo + 1 :])


def differentiate(
    program: Program, applications: Sequence[Application], wanted: Sequence[bool], heads: Sequence[int] | None
) -> None:
    """Add the backward pass, from the gradients of the outputs at `heads` to those of the wanted inputs."""
    recorded = set(compress(program.inputs, wanted))
    uses = Counter([*program.outputs, *(var for step in applications for var in step.inputs)])
    buffers = {var: Var(program, var.shape, var.dtype) for var in recorded if uses[var] == 1}
    for step in applications:
        if not recorded.isdisjoint(step.inputs):
            recorded.update(step.outputs)

    grads: dict[Var, Var] = {}

    def arrive(var: Var, grad: Var | None) -> None:
        if grad is not None:
            program.begin(program.backward, "", "_grad_add")
            grads[var] = add(program, grads[var], grad) if var in grads else grad

    for index, var in enumerate(program.outputs):
        is_given = var in recorded and (heads is None or index in heads)
        program.head_grads.append(Var(program, var.shape, var.dtype) if is_given else None)
        arrive(var, program.head_grads[-1])
    for step in reversed(applications):
        op, needed = step.call.kernel, [var in recorded for var in step.inputs]
        arriving = [grads.pop(var, None) for var in step.outputs]
        if any(needed) and op.differentiable and (any(arriving) or op.adds_own_gradient()):
            program.adds_own_gradient |= op.adds_own_gradient()
            program.begin(program.backward, step.node, f"_backward_{step.call.op.name}")
            found = _gradients(program, step, arriving, needed, [*map(buffers.get, step.inputs)])
            for var, grad in zip(step.inputs, found):
                arrive(var, grad)
    program.grads = [*map(grads.get, program.inputs)]
    program.buffers = [*map(buffers.get, program.inputs)]


def _gradients(
    program: Program, step: Application, arriving: list[Any], wanted: list[bool], buffers: list[Any]
) -> list[Var | None]:
    call, op = step.call, step.call.kernel
    if call.lowers:
        return call.backward(program, arriving, step.inputs, step.outputs, step.memo, wanted, buffers)
    backward = Backward(call, wanted, any(arriving))
    if backward.rule and is_identity(backward.rule, step.outputs[0].dtype):
        return [arriving[0] if needed else None for needed in wanted]
    args = [
        *(grad if call.reads_gradient else None for grad in arriving),
        *(var if is_saved else None for var, is_saved in zip(step.inputs, op.saves_input)),
        *(var if op.saves_outputs else None for var in step.outputs),
        step.memo,
        *(buffers if call.fills_gradients else ()),
    ]
    found = {at: Var(program, step.inputs[at].shape, step.inputs[at].dtype) for at in backward.places}
    program.append(backward, args, list(found.values()), effects=op.has_effects(call.mode.training))
    return [*map(found.get, range(len(wanted)))]
