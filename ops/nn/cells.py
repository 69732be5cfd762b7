"""One step of each kind of recurrent layer, forwards and backwards.

Gates are arrays of (gates, batch, units), so that each gate is one run of memory.
"""

from typing import Any, ClassVar

from mxparams.ops.declaration import Array, Backend

States = tuple[Array, ...]


class Cell:
    """A kind of recurrent unit. The first of its states is also its output."""

    gates: ClassVar[int] = 1
    adds_both_parts: ClassVar[bool] = True
    """Whether its gates see only the sum of their input's and their state's part."""

    def step(self, xp: Backend, from_input: Array, from_state: Array, states: States) -> tuple[States, Any]:
        """The next states, and what `back` needs. Both parts of the gates may be overwritten."""
        raise NotImplementedError

    def back(self, xp: Backend, grads: States, kept: Any, to_input: Array, to_state: Array) -> States:
        """Fill in the gradients of both parts, and return what reaches the earlier states directly."""
        raise NotImplementedError


class SimpleCell(Cell):
    """A single gate under tanh or a rectifier."""

    def __init__(self, rectified: bool) -> None:
        self.rectified = rectified

    def step(self, xp: Backend, from_input: Array, from_state: Array, states: States) -> tuple[States, Any]:
        total = from_input[0] + from_state[0]
        hidden = xp.maximum(total, 0, out=total) if self.rectified else xp.tanh(total, out=total)
        return (hidden,), hidden

    def back(self, xp: Backend, grads: States, kept: Any, to_input: Array, to_state: Array) -> States:
        xp.multiply(grads[0], kept > 0 if self.rectified else 1 - kept * kept, out=to_input[0])
        return (None,)


class LongShortTermMemory(Cell):
    """The LSTM, with gates in the order input, forget, candidate, output. `limits` clip its memory."""

    gates = 4

    def __init__(self, limits: tuple[float, float] | None, clip_nan: bool) -> None:
        self.limits, self.clip_nan = limits, clip_nan

    def step(self, xp: Backend, from_input: Array, from_state: Array, states: States) -> tuple[States, Any]:
        gates = xp.add(from_input, from_state, out=from_input)
        _squash(xp, gates[:2])
        xp.tanh(gates[2], out=gates[2])
        _squash(xp, gates[3])
        admit, forget, candidate, emit = gates
        memory = forget * states[1]
        memory += admit * candidate
        unclipped = None
        if self.limits:
            at_least, at_most = (xp.fmax, xp.fmin) if self.clip_nan else (xp.maximum, xp.minimum)
            clipped = at_most(at_least(memory, self.limits[0]), self.limits[1])
            memory, unclipped = clipped, clipped == memory
        shown = xp.tanh(memory)
        return (emit * shown, memory), (gates, states[1], shown, unclipped)

    def back(self, xp: Backend, grads: States, kept: Any, to_input: Array, to_state: Array) -> States:
        gates, earlier, shown, unclipped = kept
        admit, forget, candidate, emit = gates
        by_memory = 1 - shown * shown
        by_memory *= emit
        by_memory *= grads[0]
        by_memory += grads[1]
        if unclipped is not None:
            by_memory *= unclipped
        slopes = 1 - gates
        slopes *= gates
        xp.subtract(1, candidate * candidate, out=slopes[2])
        for slope, partner in zip(slopes, (candidate, earlier, admit, shown)):
            slope *= partner
        xp.multiply(slopes[:3], by_memory, out=to_input[:3])
        xp.multiply(slopes[3], grads[0], out=to_input[3])
        return None, by_memory * forget


class GatedRecurrentUnit(Cell):
    """The GRU, with gates in the order reset, update, candidate. The reset acts after the product."""

    gates = 3
    adds_both_parts = False

    def step(self, xp: Backend, from_input: Array, from_state: Array, states: States) -> tuple[States, Any]:
        _squash(xp, xp.add(from_input[:2], from_state[:2], out=from_input[:2]))
        reset, update, candidate = from_input
        candidate += reset * from_state[2]
        xp.tanh(candidate, out=candidate)
        gap = states[0] - candidate
        return (candidate + update * gap,), (from_input, from_state[2], gap)

    def back(self, xp: Backend, grads: States, kept: Any, to_input: Array, to_state: Array) -> States:
        (reset, update, candidate), recalled, gap = kept
        renewed = grads[0] * (1 - update)
        xp.multiply(renewed, 1 - candidate * candidate, out=to_input[2])
        xp.multiply(to_input[2], reset, out=to_state[2])
        xp.multiply(renewed, gap * update, out=to_input[1])
        xp.multiply(to_state[2], recalled * (1 - reset), out=to_input[0])
        to_state[:2] = to_input[:2]
        return (grads[0] * update,)


def _squash(xp: Backend, gates: Array) -> None:
    """The logistic function, in place."""
    xp.exp(xp.negative(gates, out=gates), out=gates)
    gates += 1
    xp.divide(1, gates, out=gates)
