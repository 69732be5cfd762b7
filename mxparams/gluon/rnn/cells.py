"""Elman, LSTM and GRU cells.

A cell projects its input (`i2h`) and its first state (`h2h`) to all of its gates at once, and combines the
two by its rule. The rules also serve the convolutional cells.
"""

from typing import Any, ClassVar

from mxparams.gluon.rnn.base import HybridRecurrentCell, Step
from mxparams.initializer.weights import GATES


class ProjectingCell(HybridRecurrentCell):
    """A cell with the four parameters of the two projections, by default fully connected."""

    _gate_names: ClassVar[Any]
    _num_states = 1
    _channel_axis = 1
    _activation: Any = "tanh"
    _recurrent_activation: Any = "sigmoid"
    _hidden_size: int

    def _add_dense(self, hidden_size: int, input_size: int, *initializers: Any) -> None:
        self._hidden_size, self._input_size = hidden_size, input_size
        width = hidden_size * len(self._gate_names)
        shapes = dict(i2h_weight=(width, input_size), h2h_weight=(width, hidden_size))
        self._add_parameters(shapes | dict(i2h_bias=(width,), h2h_bias=(width,)), *initializers)

    def _add_parameters(self, shapes: dict[str, Any], *initializers: Any) -> None:
        for (name, shape), init in zip(shapes.items(), initializers, strict=True):
            setattr(self, name, self.params.get(name, init=init, shape=shape, allow_deferred_init=True))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._describe()})"

    def _describe(self) -> str:
        shape = self._reg_params["i2h_weight"].shape
        return f"{shape[self._channel_axis] or None} -> {shape[0]}"

    def state_info(self, batch_size: int = 0) -> list[Any]:
        return [dict(shape=(batch_size, self._hidden_size), __layout__="NC") for _ in range(self._num_states)]

    def hybrid_forward(
        self, F: Any, inputs: Any, states: Any, i2h_weight: Any, h2h_weight: Any, i2h_bias: Any, h2h_bias: Any
    ) -> Step:
        seen = self._project(F, "i2h", inputs, i2h_weight, i2h_bias)
        held = self._project(F, "h2h", states[0], h2h_weight, h2h_bias)
        return self._rule(F, seen, held, states)

    def _project(self, F: Any, which: str, data: Any, weight: Any, bias: Any) -> Any:
        width = self._hidden_size * len(self._gate_names)
        return F.FullyConnected(data, weight, bias, num_hidden=width, name=self._node(which))

    def _rule(self, F: Any, seen: Any, held: Any, states: Any) -> Step:
        """One step, from the projections of the input (`seen`) and of the first state (`held`)."""
        raise NotImplementedError

    def _node(self, role: str) -> str:
        return f"t{self._counter}_{role}"

    def _gates(self, F: Any, data: Any, role: str) -> Any:
        return F.split(data, len(self._gate_names), self._channel_axis, name=self._node(role))

    def _squash(self, F: Any, data: Any, role: str, is_gate: bool = False) -> Any:
        activation = self._recurrent_activation if is_gate else self._activation
        return self._get_activation(F, data, activation, name=self._node(role))

    def _add(self, F: Any, role: str, left: Any, right: Any) -> Any:
        return F.elemwise_add(left, right, name=self._node(role))

    def _multiply(self, F: Any, role: str, left: Any, right: Any) -> Any:
        return F.elemwise_mul(left, right, name=self._node(role))


class ElmanRule(ProjectingCell):
    """The activation of the projections' sum."""

    _gate_names = GATES["rnn_tanh"]

    def _rule(self, F: Any, seen: Any, held: Any, states: Any) -> Step:
        output = self._squash(F, self._add(F, "plus0", seen, held), "out")
        return output, [output]


class LSTMRule(ProjectingCell):
    """The states are the output and the memory."""

    _gate_names, _num_states = GATES["lstm"], 2
    _output_role = "out"

    def _rule(self, F: Any, seen: Any, held: Any, states: Any) -> Step:
        parts = self._gates(F, self._add(F, "plus0", seen, held), "slice")
        admit = self._squash(F, parts[0], "i", is_gate=True)
        keep = self._squash(F, parts[1], "f", is_gate=True)
        new = self._squash(F, parts[2], "c")
        emit = self._squash(F, parts[3], "o", is_gate=True)
        kept, admitted = self._multiply(F, "mul0", keep, states[1]), self._multiply(F, "mul1", admit, new)
        memory = self._add(F, "state", kept, admitted)
        output = self._multiply(F, self._output_role, emit, self._squash(F, memory, "activation0"))
        return output, [output, memory]


class GRURule(ProjectingCell):
    """cuDNN's form: the reset gate acts after the state's projection."""

    _gate_names = GATES["gru"]

    def _rule(self, F: Any, seen: Any, held: Any, states: Any) -> Step:
        seen, held = self._gates(F, seen, "i2h_slice"), self._gates(F, held, "h2h_slice")
        recall = self._squash(F, self._add(F, "plus0", seen[0], held[0]), "r_act", is_gate=True)
        keep = self._squash(F, self._add(F, "plus1", seen[1], held[1]), "z_act", is_gate=True)
        recalled = self._multiply(F, "mul0", recall, held[2])
        new = self._squash(F, self._add(F, "plus2", seen[2], recalled), "h_act")
        admit = F._internal._rminus_scalar(keep, scalar=1, name=self._node("minus0"))
        admitted, kept = self._multiply(F, "mul1", admit, new), self._multiply(F, "mul20", keep, states[0])
        output = self._add(F, "out", admitted, kept)
        return output, [output]


class RNNCell(ElmanRule):
    """Elman's cell. `input_size` may be left at 0 for the first batch to settle."""

    def __init__(
        self,
        hidden_size: int,
        activation: Any = "tanh",
        i2h_weight_initializer: Any = None,
        h2h_weight_initializer: Any = None,
        i2h_bias_initializer: Any = "zeros",
        h2h_bias_initializer: Any = "zeros",
        input_size: int = 0,
        prefix: str | None = None,
        params: Any = None,
    ) -> None:
        super().__init__(prefix, params)
        self._activation = activation
        weights = i2h_weight_initializer, h2h_weight_initializer
        self._add_dense(hidden_size, input_size, *weights, i2h_bias_initializer, h2h_bias_initializer)

    def _alias(self) -> str:
        return "rnn"

    def _describe(self) -> str:
        return f"{super()._describe()}, {self._activation}"


class _Gated(ProjectingCell):
    def __init__(
        self,
        hidden_size: int,
        i2h_weight_initializer: Any = None,
        h2h_weight_initializer: Any = None,
        i2h_bias_initializer: Any = "zeros",
        h2h_bias_initializer: Any = "zeros",
        input_size: int = 0,
        prefix: str | None = None,
        params: Any = None,
        activation: Any = "tanh",
        recurrent_activation: Any = "sigmoid",
    ) -> None:
        """`recurrent_activation` is that of the gates. `input_size` may be left for the first batch."""
        super().__init__(prefix, params)
        self._activation, self._recurrent_activation = activation, recurrent_activation
        biases = i2h_bias_initializer, h2h_bias_initializer
        self._add_dense(hidden_size, input_size, i2h_weight_initializer, h2h_weight_initializer, *biases)


class LSTMCell(_Gated, LSTMRule):
    """Long short-term memory. Its states are the output and the memory."""

    def _alias(self) -> str:
        return "lstm"


class GRUCell(_Gated, GRURule):
    """The gated recurrent unit, in cuDNN's form."""

    def _alias(self) -> str:
        return "gru"
