"""Cells whose projections are fully connected layers."""

from collections.abc import Callable
from typing import Any

from mxparams import symbol as sym
from mxparams.initializer import LSTMBias
from mxparams.initializer.weights import GATES
from mxparams.rnn.base import BaseRNNCell, RNNParams, Step
from mxparams.rnn.gates import gru_step, lstm_step
from mxparams.symbol import Symbol


class ProjectingCell(BaseRNNCell):
    """A cell that projects its input (`i2h`) and its first state (`h2h`) to all of its gates at once."""

    _num_states = 1

    def __init__(
        self, num_hidden: int, activation: str | Callable, prefix: str, params: RNNParams | None, **inits: Any
    ) -> None:
        super().__init__(prefix, params)
        self._num_hidden, self._activation = num_hidden, activation
        self._iW, self._iB, self._hW, self._hB = (
            self.params.get(name, init=inits.get(name))
            for name in ("i2h_weight", "i2h_bias", "h2h_weight", "h2h_bias")
        )

    @property
    def _num_gates(self) -> int:
        return len(self._gate_names)

    @property
    def state_info(self) -> list[Any]:
        return [{"shape": (0, self._num_hidden), "__layout__": "NC"} for _ in range(self._num_states)]

    def _project(self, inputs: Symbol, states: Any, name: str) -> tuple[Symbol, Symbol]:
        width = self._num_hidden * self._num_gates
        return (
            sym.FullyConnected(inputs, self._iW, self._iB, num_hidden=width, name=f"{name}i2h"),
            sym.FullyConnected(states[0], self._hW, self._hB, num_hidden=width, name=f"{name}h2h"),
        )

    def _activate(self, data: Symbol, **kwargs: Any) -> Symbol:
        return self._get_activation(data, self._activation, **kwargs)

    def __call__(self, inputs: Any, states: Any) -> Step:
        name = self._next_step_name()
        i2h, h2h = self._project(inputs, states, name)
        output = self._activate(i2h + h2h, name=f"{name}out")
        return output, [output]


class RNNCell(ProjectingCell):
    """Elman's cell: the activation, a name or a function, of the two projections' sum."""

    _gate_names = GATES["rnn_tanh"]

    def __init__(
        self,
        num_hidden: int,
        activation: str | Callable = "tanh",
        prefix: str = "rnn_",
        params: RNNParams | None = None,
    ) -> None:
        super().__init__(num_hidden, activation, prefix, params)


class LSTMCell(ProjectingCell):
    """Long short-term memory. The forget gate's bias starts at `forget_bias`."""

    _gate_names = GATES["lstm"]
    _num_states = 2

    def __init__(
        self,
        num_hidden: int,
        prefix: str = "lstm_",
        params: RNNParams | None = None,
        forget_bias: float = 1.0,
    ) -> None:
        super().__init__(num_hidden, "tanh", prefix, params, i2h_bias=LSTMBias(forget_bias=forget_bias))

    def __call__(self, inputs: Any, states: Any) -> Step:
        name = self._next_step_name()
        return lstm_step(*self._project(inputs, states, name), states, name, self._activate)


class GRUCell(ProjectingCell):
    """The gated recurrent unit in cuDNN's form: the reset gate acts after the state's projection."""

    _gate_names = GATES["gru"]

    def __init__(self, num_hidden: int, prefix: str = "gru_", params: RNNParams | None = None) -> None:
        super().__init__(num_hidden, "tanh", prefix, params)

    def __call__(self, inputs: Any, states: Any) -> Step:
        name = self._next_step_name()
        return gru_step(*self._project(inputs, states, f"{name}_"), states, name, self._activate)
