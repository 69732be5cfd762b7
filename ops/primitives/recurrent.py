"""A recurrent cell run along whole sequences of (time, batch, units), from the first step to the last.

`h2h = h @ w.T + bias`, with the gates side by side. The states are `h`, and for an LSTM `c`. A `projection`
narrows `h`. Where `active` (time, batch, 1) is False, a sequence keeps its states.
"""

from typing import Any

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.primitives.base import Operands, Results, primitive
from mxparams.ops.primitives.cells import Arrays, Cell

_STEP = 1 << 17  # products that take as long as the Python code of a step


def _work(call: Operands) -> int:
    steps, batch, _ = call.arrays[0].shape
    return steps * (batch * call.w.size + _STEP)


def _histories(call: Operands) -> Results:
    steps, batch, width = call.i2h.shape
    saved = call.cell.saved + (call.projection is not None), steps, batch, width // call.cell.gates
    shapes = [saved, *((steps + 1, *state.shape) for state in (call.h, call.c) if state is not None)]
    return [(shape, call.i2h.dtype) for shape in shapes]


def _gradients(call: Operands) -> Results:
    gates = (*call.dy.shape[:2], call.w.shape[0]), call.dy.dtype
    return [gates, gates, call.projection, *(state for state in (call.dh, call.dc) if state is not None)]


def split_gates(array: Array, cell: Cell) -> list[Array]:
    """A view of each gate."""
    units = array.shape[-1] // cell.gates
    return [array[..., gate * units : (gate + 1) * units] for gate in range(cell.gates)]


def present(*arrays: Array) -> list[Array]:
    """Those that are not None."""
    return [array for array in arrays if array is not None]


def assign(targets: Arrays, values: Arrays) -> None:
    """Write each value but None to its target."""
    for target, value in zip(targets, values, strict=True):
        if value is not None:
            target[...] = value


@primitive(_histories, work=_work)
def rnn_sweep(
    xp: Backend, i2h: Array, w: Array, bias: Array, projection: Array, active: Array, h: Array,
    c: Array = None, *, cell: Cell,
) -> tuple[Array, ...]:  # fmt: skip
    """The values saved for the gradient, and each state's history: its first value, and each step's."""
    (steps, batch, width), states = i2h.shape, present(h, c)
    saved = xp.empty((cell.saved + (projection is not None), steps, batch, width // cell.gates), i2h.dtype)
    histories = [xp.empty((steps + 1, *state.shape), i2h.dtype) for state in states]
    assign([history[0] for history in histories], states)
    for t in range(steps):
        new, values = cell.step(
            xp, split_gates(i2h[t], cell), split_gates(states[0] @ w.T + bias, cell), states
        )
        if projection is not None:
            new, values = [new[0] @ projection.T, *new[1:]], [*values, new[0]]
        states = _where_active(xp, active, t, new, states)
        assign([*saved[:, t], *(history[t + 1] for history in histories)], [*values, *states])
    return saved, *histories


@primitive(_gradients, work=_work)
def rnn_sweep_grad(
    xp: Backend, dy: Array, w: Array, projection: Array, active: Array, saved: Array, hs: Array, dh: Array,
    cs: Array = None, dc: Array = None, *, cell: Cell,
) -> tuple[Array, ...]:  # fmt: skip
    """The gradients of `i2h`, `h2h`, `projection` and the first states. `dh` and `dc` are of the last."""
    d_i2h = xp.empty((*dy.shape[:2], len(w)), dy.dtype)
    d_h2h = d_i2h if cell.sums_parts else xp.empty_like(d_i2h)
    d_projection, d_states = None if projection is None else xp.zeros_like(projection), present(dh, dc)
    for t in reversed(range(len(dy))):
        d_next = _where_active(xp, active, t, [d_states[0] + dy[t], *d_states[1:]], [0, 0])
        if projection is not None:
            d_projection += d_next[0].T @ saved[-1, t]
            d_next = [d_next[0] @ projection, *d_next[1:]]
        states = [history[t] for history in present(hs, cs)]
        of_input, of_state, direct = cell.step_grad(xp, d_next, states, saved[: cell.saved, t])
        assign(split_gates(d_i2h[t], cell), of_input)
        if not cell.sums_parts:
            assign(split_gates(d_h2h[t], cell), of_state)
        dh = d_h2h[t] @ w if direct[0] is None else d_h2h[t] @ w + direct[0]
        d_states = _where_active(xp, active, t, [dh, *direct[1:]], d_states)
    return d_i2h, d_h2h, d_projection, *d_states


def _where_active(xp: Backend, active: Array, t: int, new: Arrays, old: Any) -> list[Array]:
    return [*new] if active is None else [xp.where(active[t], *pair) for pair in zip(new, old)]
