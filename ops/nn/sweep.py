"""One direction of one recurrent layer, run along whole sequences."""

from typing import Any, NamedTuple

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.nn.cells import Cell, States


class Weights(NamedTuple):
    """A sweep's views into the flat parameters, or into their gradient. Gates are the first axis."""

    input_bias: Array
    state_bias: Array
    input: Array
    state: Array
    projection: Array = None


class Sweep:
    """Runs a cell over (time, batch, features), and keeps what the way back needs.

    Where `active` (time, batch, 1) is False, a sequence keeps its states and its output is 0.
    """

    def __init__(self, xp: Backend, cell: Cell, reverse: bool, active: Array) -> None:
        self.xp, self.cell, self.reverse, self.active = xp, cell, reverse, active

    def forward(self, data: Array, states: States, weights: Weights) -> tuple[Array, States]:
        """The outputs and the last states."""
        xp, (steps, batch, _) = self.xp, data.shape
        self.data, self.kept, self.unprojected = data, {}, {}
        self.times = range(steps)[:: -1 if self.reverse else 1]

        # What comes from the input is a single product for all steps.
        from_input = _rows(data) @ weights.input.swapaxes(1, 2)
        from_input += weights.input_bias + weights.state_bias * self.cell.adds_both_parts
        from_input = from_input.reshape(self.cell.gates, steps, batch, from_input.shape[2])
        recurrent = weights.state.swapaxes(1, 2)

        # With the first state at the proper end, one array holds the hidden state before and after each step.
        history = xp.empty((steps + 1, *states[0].shape), data.dtype)
        self.before, after = (history[1:], history[:-1]) if self.reverse else (history[:-1], history[1:])
        history[-1 if self.reverse else 0] = states[0]
        states = tuple(state.copy() for state in states)  # the caller may overwrite its own before `backward`
        for time in self.times:
            from_state = states[0] @ recurrent
            if not self.cell.adds_both_parts:
                from_state += weights.state_bias
            new, self.kept[time] = self.cell.step(xp, from_input[:, time], from_state, states)
            if weights.projection is not None:
                self.unprojected[time] = new[0]
                new = (new[0] @ weights.projection.T, *new[1:])
            states = self._where_active(time, new, states)
            after[time] = states[0]
        return after if self.active is None else xp.where(self.active, after, 0), states

    def backward(self, grad: Array, grads: States, weights: Weights, found: Weights) -> tuple[Array, States]:
        """The gradients of the gates' input part and of the first states. The weights' go into `found`."""
        xp, (gates, units, _) = self.xp, weights.state.shape
        to_input = xp.empty((gates, *grad.shape[:2], units), grad.dtype)
        to_state = to_input if self.cell.adds_both_parts else xp.empty_like(to_input)
        for time in reversed(self.times):
            arriving = self._where_active(time, (grads[0] + grad[time], *grads[1:]), (0,) * len(grads))
            if weights.projection is not None:
                found.projection[...] += arriving[0].T @ self.unprojected[time]
                arriving = (arriving[0] @ weights.projection, *arriving[1:])
            direct = self.cell.back(xp, arriving, self.kept[time], to_input[:, time], to_state[:, time])
            by_hidden = (to_state[:, time] @ weights.state).sum(axis=0)
            if direct[0] is not None:
                by_hidden += direct[0]
            grads = self._where_active(time, (by_hidden, *direct[1:]), grads)

        to_input, to_state = _rows(to_input), _rows(to_state)
        xp.matmul(to_input.swapaxes(1, 2), _rows(self.data), out=found.input)
        xp.matmul(to_state.swapaxes(1, 2), _rows(self.before), out=found.state)
        found.input_bias[...] = to_input.sum(axis=1, keepdims=True)
        same = self.cell.adds_both_parts
        found.state_bias[...] = found.input_bias if same else to_state.sum(axis=1, keepdims=True)
        return to_input, grads

    def _where_active(self, time: int, new: States, old: tuple[Any, ...]) -> States:
        if self.active is None:
            return new
        return tuple(self.xp.where(self.active[time], *pair) for pair in zip(new, old))


def _rows(array: Array) -> Array:
    """The array with time and batch as one axis."""
    *first, steps, batch, width = array.shape
    return array.reshape(*first, steps * batch, width)
