"""One step of an LSTM or a GRU, forwards or backwards, as one kernel."""

from functools import cached_property
from typing import Any

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.kernels.cuda.fusion import fused
from mxparams.ops.kernels.cuda.layers import sigmoid
from mxparams.ops.nn import cells, rnn
from mxparams.ops.registry import kernel


def _lstm_step(xp: Backend, earlier: Array, *parts: Array) -> tuple[Array, ...]:
    """It leaves the gates in the first four parts, which are those from the input."""
    for number, (gate, from_state) in enumerate(zip(parts[:4], parts[4:])):
        gate[...] = xp.tanh(gate + from_state) if number == 2 else sigmoid(xp, gate + from_state)
    admit, forget, candidate, emit = parts[:4]
    memory = forget * earlier + admit * candidate
    return emit * xp.tanh(memory), memory


def _lstm_back(xp: Backend, by_hidden: Array, by_memory: Array, earlier: Array, *parts: Array) -> Array:
    admit, forget, candidate, emit, *slopes = parts
    shown = xp.tanh(forget * earlier + admit * candidate)
    by_memory = by_memory + by_hidden * emit * (1 - shown * shown)
    slopes[0][...] = by_memory * candidate * admit * (1 - admit)
    slopes[1][...] = by_memory * earlier * forget * (1 - forget)
    slopes[2][...] = by_memory * admit * (1 - candidate * candidate)
    slopes[3][...] = by_hidden * shown * emit * (1 - emit)
    return by_memory * forget


class _FusedLstm(cells.LongShortTermMemory):
    def step(self, xp: Backend, from_input: Array, from_state: Array, states: cells.States) -> Any:
        return tuple(fused(_lstm_step, states[1], *from_input, *from_state)), (from_input, states[1])

    def back(self, xp: Backend, grads: cells.States, kept: Any, to_input: Array, to_state: Array) -> Any:
        return None, fused(_lstm_back, *grads, kept[1], *kept[0], *to_input)


def _gru_step(xp: Backend, earlier: Array, *parts: Array) -> Array:
    reset, update, candidate, *from_state = parts
    reset[...], update[...] = sigmoid(xp, reset + from_state[0]), sigmoid(xp, update + from_state[1])
    candidate[...] = xp.tanh(candidate + reset * from_state[2])
    return candidate + update * (earlier - candidate)


def _gru_back(xp: Backend, grad: Array, earlier: Array, recalled: Array, *parts: Array) -> Array:
    (reset, update, candidate), to_input, to_state = parts[:3], parts[3:6], parts[6:]
    to_input[2][...] = grad * (1 - update) * (1 - candidate * candidate)
    to_state[2][...] = to_input[2] * reset
    to_input[1][...] = to_state[1][...] = grad * (earlier - candidate) * update * (1 - update)
    to_input[0][...] = to_state[0][...] = to_state[2] * recalled * (1 - reset)
    return grad * update


class _FusedGru(cells.GatedRecurrentUnit):
    def step(self, xp: Backend, from_input: Array, from_state: Array, states: cells.States) -> Any:
        return (fused(_gru_step, states[0], *from_input, *from_state),), (
            states[0],
            from_state[2],
            from_input,
        )

    def back(self, xp: Backend, grads: cells.States, kept: Any, to_input: Array, to_state: Array) -> Any:
        return (fused(_gru_back, grads[0], *kept[:2], *kept[2], *to_input, *to_state),)


@kernel("cuda", lambda op, specs: op.mode == "gru" or (op.mode == "lstm" and not op.cell.limits))
class RNN(rnn.RNN):
    @cached_property
    def cell(self) -> cells.Cell:
        return _FusedGru() if self.mode == "gru" else _FusedLstm(None, False)
