"""Variational dropout, the projected LSTM, and unrolling by `foreach`."""

from typing import Any

from mxparams import ndarray, symbol
from mxparams.gluon.parameter import tensor_types
from mxparams.gluon.rnn.base import Step
from mxparams.gluon.rnn.cells import LSTMRule
from mxparams.gluon.rnn.modifiers import ModifierCell, expect_steps
from mxparams.gluon.rnn.timeline import Timeline


class VariationalDropoutCell(ModifierCell):
    """Dropout on the input, first state and output of `base_cell`, with the same masks until `reset`."""

    def __init__(
        self, base_cell: Any, drop_inputs: float = 0.0, drop_states: float = 0.0, drop_outputs: float = 0.0
    ) -> None:
        if drop_states:
            expect_steps(base_cell, "dropout on states")
        super().__init__(base_cell)
        self.drop_inputs, self.drop_states, self.drop_outputs = drop_inputs, drop_states, drop_outputs

    def __repr__(self) -> str:
        return f"{type(self).__name__}(p_out = {self.drop_outputs}, p_state = {self.drop_states})"

    def _alias(self) -> str:
        return "vardrop"

    def reset(self) -> None:
        self.drop_inputs_mask = self.drop_states_mask = self.drop_outputs_mask = None
        super().reset()

    def hybrid_forward(self, F: Any, inputs: Any, states: Any) -> Step:
        thinned = [self._thinned(F, "states", state) for state in states[:1]]
        output, following = self.base_cell(self._thinned(F, "inputs", inputs), [*thinned, *states[1:]])
        return self._thinned(F, "outputs", output), following

    def _thinned(self, F: Any, what: str, data: Any) -> Any:
        rate, mask = getattr(self, f"drop_{what}"), f"drop_{what}_mask"
        if not rate:
            return data
        if getattr(self, mask) is None:
            setattr(self, mask, F.Dropout(F.ones_like(data), rate))
        return data * getattr(self, mask)

    def _run(self, timeline: Timeline, inputs: Any, states: Any, options: dict[str, Any]) -> Step:
        if self.drop_states:
            return super()._run(timeline, inputs, states, options)
        F, states = timeline.F, timeline.first_states(self, states)
        inputs = _same_dropout(F, timeline.whole(inputs), self.drop_inputs, timeline.axis)
        merging = options | {"merge_outputs": True}
        outputs, states = self.base_cell.unroll(timeline.length, inputs, states, **merging)
        return timeline.masked(_same_dropout(F, outputs, self.drop_outputs, timeline.axis)), states


class LSTMPCell(LSTMRule):
    """An LSTM whose output, which it also feeds back, is projected to `projection_size`."""

    _output_role = "hidden"

    def __init__(
        self,
        hidden_size: int,
        projection_size: int,
        i2h_weight_initializer: Any = None,
        h2h_weight_initializer: Any = None,
        h2r_weight_initializer: Any = None,
        i2h_bias_initializer: Any = "zeros",
        h2h_bias_initializer: Any = "zeros",
        input_size: int = 0,
        prefix: str | None = None,
        params: Any = None,
    ) -> None:
        super().__init__(prefix, params)
        self._hidden_size, self._projection_size, self._input_size = hidden_size, projection_size, input_size
        width = 4 * hidden_size
        matrices = dict(
            i2h_weight=(width, input_size),
            h2h_weight=(width, projection_size),
            h2r_weight=(projection_size, hidden_size),
        )
        self._add_parameters(matrices, i2h_weight_initializer, h2h_weight_initializer, h2r_weight_initializer)
        self._add_parameters(dict(i2h_bias=width, h2h_bias=width), i2h_bias_initializer, h2h_bias_initializer)

    def _alias(self) -> str:
        return "lstmp"

    def _describe(self) -> str:
        return f"{super()._describe()} -> {self._projection_size}"

    def state_info(self, batch_size: int = 0) -> list[Any]:
        output, memory = super().state_info(batch_size)
        return [output | {"shape": (batch_size, self._projection_size)}, memory]

    def hybrid_forward(  # type: ignore[override]
        self,
        F: Any,
        inputs: Any,
        states: Any,
        i2h_weight: Any,
        h2h_weight: Any,
        h2r_weight: Any,
        i2h_bias: Any,
        h2h_bias: Any,
    ) -> Step:
        weights = i2h_weight, h2h_weight, i2h_bias, h2h_bias
        hidden, (_, memory) = super().hybrid_forward(F, inputs, states, *weights)
        size = self._projection_size
        output = F.FullyConnected(hidden, h2r_weight, num_hidden=size, no_bias=True, name=self._node("out"))
        return output, [output, memory]


def dynamic_unroll(
    cell: Any,
    inputs: Any,
    begin_state: Any,
    drop_inputs: float = 0,
    drop_outputs: float = 0,
    layout: str = "TNC",
    valid_length: Any = None,
) -> Step:
    """As `cell.unroll`, but as a loop in the graph, which therefore takes sequences of any length."""
    axis, is_whole = layout.index("T"), isinstance(inputs, tensor_types)
    F: Any = symbol if isinstance(inputs if is_whole else inputs[0], symbol.Symbol) else ndarray

    def time_first(sequence: Any) -> Any:
        return F.swapaxes(sequence, 0, axis) if axis else sequence

    def step_until_the_end(data: Any, carried: Any) -> Step:
        *old, time = carried
        output, new = cell(data, old)
        is_running = F.broadcast_greater(valid_length, time)
        return output, [*(F.where(is_running, *pair) for pair in zip(new, old)), time + 1]

    inputs = _same_dropout(F, time_first(inputs) if is_whole else F.stack(*inputs), drop_inputs, 0)
    if valid_length is None:
        outputs, states = F.contrib.foreach(cell, inputs, begin_state)
    else:
        start = F.zeros_like(F.slice_axis(valid_length, 0, 0, 1))
        outputs, (*states, _) = F.contrib.foreach(step_until_the_end, inputs, [*begin_state, start])
        outputs = F.SequenceMask(outputs, valid_length, True)
    return time_first(_same_dropout(F, outputs, drop_outputs, 0)), states


def _same_dropout(F: Any, sequence: Any, rate: float, time_axis: int) -> Any:
    """Dropout with one mask for all steps."""
    return F.Dropout(sequence, rate, axes=(time_axis,)) if rate else sequence
