"""The forward and backward passes of a bound graph: on the tape or, where nothing can vary, replayed."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from mxparams.executor.call import Call
from mxparams.executor.dispatch import call_for, failure
from mxparams.executor.modes import Mode
from mxparams.executor.plan import Plan, unshared
from mxparams.executor.tape import Leaf, backpropagate, origin_of, zero_gradient
from mxparams.executor.values import Spec, Value, new_value
from mxparams.executor.watching import Watcher
from mxparams.ops.declaration import Array
from mxparams.ops.errors import MXNetError, located


class Pass(NamedTuple):
    """A finished forward pass. `backward` takes a dense gradient, or None, for each output."""

    outputs: list[Value]
    reaches_leaves: list[bool]
    backward: Callable[[list[Array]], Any]


def taped(plan: Plan, variables: Sequence[Value], mode: Mode, watch: Watcher | None) -> Pass:
    """A pass that is recorded as autograd's are. It suits every graph."""
    outputs = plan.run(variables, mode, watch)
    origins = [origin_of(output) for output in outputs]

    def backward(grads: list[Array]) -> None:
        heads = [(origin, grad) for origin, grad in zip(origins, grads) if origin]
        backpropagate(heads, True, None, watch.gradients if watch else None)

    return Pass(outputs, [origin is not None for origin in origins], backward)


class _Stage(NamedTuple):
    """One step of a plan, with all that the tape would work out for it in every pass."""

    name: str
    call: Call
    inputs: tuple[int, ...]
    outputs: slice
    last_used: tuple[int, ...]
    borrows: tuple[int, ...]
    wanted: list[bool] | None  # None if no gradient goes back through it
    into: list[Array] | None


class Replay:
    """Passes on raw arrays, for dense variables on one device and shapes that do not depend on the data."""

    def __init__(self, plan: Plan, variables: Sequence[Value], calls: Sequence[Call]) -> None:
        self._plan, self._device = plan, variables[0]._spec.device
        self._specs = [value._spec for value in variables] + [spec for c in calls for spec in c.outputs]
        self._start = [value._data for value in variables] + [None] * (len(self._specs) - len(variables))
        self._leaves = {slot: value._origin[0] for slot, value in enumerate(variables) if origin_of(value)}

        uses = Counter([*plan.heads, *(slot for step in plan.steps for slot in step.inputs)])
        rooms = {slot: leaf.room(self._specs[slot]) for slot, leaf in self._leaves.items() if uses[slot] == 1}
        recorded, self._stages = set(self._leaves), []
        for step, call in zip(plan.steps, calls):
            wanted = [slot in recorded for slot in step.inputs]
            if any(wanted):
                recorded.update(range(step.outputs.start, step.outputs.stop))
            into = [rooms.get(slot) for slot in step.inputs] if call.fills_gradients else None
            passes = wanted if any(wanted) and call.op.differentiable else None
            self._stages.append(
                _Stage(
                    step.node.name,
                    call,
                    step.inputs,
                    step.outputs,
                    step.last_used,
                    step.borrows,
                    passes,
                    into,
                )
            )
        self._reaches_leaves = [slot in recorded for slot in plan.heads]

    @classmethod
    def of(cls, plan: Plan, variables: Sequence[Value], mode: Mode) -> "Replay | None":
        """The replay of a plan, or None if it needs the tape."""
        specs: list[Spec] = [value._spec for value in variables]
        leaves: list[Leaf] = [value._origin[0] for value in variables if origin_of(value)]
        if plan.crosses_devices or not leaves or len(set(leaves)) < len(leaves):
            return None
        calls = []
        for step in plan.steps:
            if step.run:
                return None
            try:
                call = call_for(step.op, [specs[slot] for slot in step.inputs], step.like, mode)
            except MXNetError:
                return None  # the taped pass words the error
            if type(call) is not Call or any(spec.shape is None for spec in call.outputs):
                return None
            calls.append(call)
            specs += call.outputs
        return cls(plan, variables, calls) if all(spec.storage == "default" for spec in specs) else None

    def run(self) -> Pass:
        """A forward pass on the variables' present values."""
        slots, kept = self._plan.guarded(self._device.run, self._forward)
        outputs = [new_value(slots[slot], self._specs[slot]) for slot in self._plan.heads]
        return Pass(outputs, self._reaches_leaves, partial(self._device.run, self._backward, kept))

    def _forward(self) -> tuple[list[Array], list[Any]]:
        slots, kept = self._start.copy(), []
        for stage in self._stages:
            name, call, inputs, outputs, last_used, borrows, wanted, _ = stage
            arrays = [slots[slot] for slot in inputs]
            try:
                results, memo = call.forward(arrays, (), True)
            except (MXNetError, MemoryError) as error:
                raise located(failure(error, call.op), name) from error.__cause__
            if borrows:
                results = [unshared(call.device.xp, y, [arrays[place] for place in borrows]) for y in results]
            slots[outputs] = results
            if wanted:
                needed = [array if keep else None for array, keep in zip(arrays, call.keeps_input)]
                kept.append((stage, needed, results if call.keeps_outputs else (), memo))
            for slot in last_used:
                slots[slot] = None
        return slots, kept

    def _backward(self, kept: list[Any], head_grads: list[Array]) -> None:
        slots: list[Array] = [None] * len(self._specs)
        _add(slots, self._plan.heads, head_grads)
        for (_, call, inputs, outputs, _, _, wanted, into), arrays, results, memo in reversed(kept):
            grads, reached = slots[outputs], False
            for index, grad in enumerate(grads):
                slots[outputs.start + index] = None
                reached |= grad is not None
                if grad is None and call.reads_gradient:
                    grads[index] = zero_gradient(call.outputs[index])
            if reached or call.op.adds_own_gradient():
                try:
                    _add(slots, inputs, call.backward(call.xp, grads, arrays, results, memo, wanted, into))
                except MXNetError as error:
                    raise located(error, f"the gradient of {call.op.name}") from error.__cause__
        for slot, leaf in self._leaves.items():
            leaf.deliver(slots[slot])


def _add(slots: list[Array], places: Sequence[int], gradients: list[Array]) -> None:
    for place, gradient in zip(places, gradients):
        if gradient is not None:
            slots[place] = gradient if slots[place] is None else slots[place] + gradient
