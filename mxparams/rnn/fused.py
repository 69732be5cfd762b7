"""FusedRNNCell: several layers over a whole sequence in the one operator `RNN`."""

from typing import Any, Literal

from mxparams import ndarray as nd
from mxparams import symbol as sym
from mxparams.initializer.weights import GATES, FusedLayout, FusedRNN
from mxparams.ops.errors import require
from mxparams.rnn.base import BaseRNNCell, RNNParams, Step, Weights, arrange, take, time_axis
from mxparams.rnn.cells import GRUCell, LSTMCell, RNNCell
from mxparams.rnn.containers import BidirectionalCell, SequentialRNNCell
from mxparams.rnn.modifiers import DropoutCell


class FusedRNNCell(BaseRNNCell):
    """Layers of one `mode` (lstm, gru, rnn_tanh or rnn_relu), with all their weights in one vector.

    It can only be unrolled, and gives its last states only with `get_next_state`.
    """

    def __init__(
        self,
        num_hidden: int,
        num_layers: int = 1,
        mode: Literal["rnn_relu", "rnn_tanh", "lstm", "gru"] = "lstm",
        bidirectional: bool = False,
        dropout: float = 0.0,
        get_next_state: bool = False,
        forget_bias: float = 1.0,
        prefix: str | None = None,
        params: RNNParams | None = None,
    ) -> None:
        require(mode in GATES, f"FusedRNNCell: mode must be one of {list(GATES)}, not {mode!r}")
        super().__init__(f"{mode}_" if prefix is None else prefix, params)
        self._num_hidden, self._num_layers, self._mode = num_hidden, num_layers, mode
        self._bidirectional, self._dropout, self._get_next_state = bidirectional, dropout, get_next_state
        self._gate_names, self._directions = GATES[mode], "lr" if bidirectional else "l"
        self._layout = FusedLayout(num_hidden, num_layers, mode, bidirectional)
        initializer = FusedRNN(None, *self._layout, forget_bias)
        self._parameter = self.params.get("parameters", init=initializer)

    @property
    def state_info(self) -> list[Any]:
        shape = (self._num_layers * len(self._directions), 0, self._num_hidden)
        return [{"shape": shape, "__layout__": "LNC"} for _ in range(2 if self._mode == "lstm" else 1)]

    def unpack_weights(self, args: Weights) -> Weights:
        args, name = dict(args), str(self._parameter.name)
        views = self._layout.views(name, take(args, name))
        return args | {self._prefix + part: view.copy() for part, view in views}

    def pack_weights(self, args: Weights) -> Weights:
        args = dict(args)
        first_part = next(iter(self._layout.shapes(0)))
        num_input = take(dict(args), self._prefix + first_part).shape[1]  # a copy: it is taken again below
        pieces = []
        for part, shape in self._layout.shapes(num_input).items():
            name = self._prefix + part
            array = take(args, name)
            require(array.shape == shape, f"{name!r} has shape {array.shape}, but the cell needs {shape}")
            pieces.append(array.reshape((-1,)))
        return args | {str(self._parameter.name): nd.concat(*pieces, dim=0)}

    def _unroll(self, length: int, inputs: Any, states: Any, layout: str, merged: bool | None) -> Step:
        require(time_axis(layout) < 2, f"FusedRNNCell: layout must be 'TNC' or 'NTC', not {layout!r}")

        def swapped(sequence: Any) -> Any:
            return sym.swapaxes(sequence, dim1=0, dim2=1) if time_axis(layout) else sequence

        inputs = swapped(arrange(inputs, length, layout, True))
        states = self.begin_state() if states is None else states
        output, *states = sym.RNN(
            inputs,
            self._parameter,
            states[0],
            states[1] if self._mode == "lstm" else None,
            mode=self._mode,
            state_size=self._num_hidden,
            num_layers=self._num_layers,
            bidirectional=self._bidirectional,
            p=self._dropout,
            state_outputs=self._get_next_state,
            name=f"{self._prefix}rnn",
            attr={"__layout__": "LNC"} if self._get_next_state else None,
        )
        return arrange(swapped(output), length, layout, merged), states

    def unfuse(self) -> SequentialRNNCell:
        """The same network as a stack of cells that can run single steps. Weights move over unpacked."""
        stack = SequentialRNNCell()
        for layer in range(self._num_layers):
            if layer and self._dropout > 0:
                stack.add(DropoutCell(self._dropout, prefix=f"{self._prefix}_dropout{layer - 1}_"))
            cell, *reverse = (self._plain_cell(f"{self._prefix}{way}{layer}_") for way in self._directions)
            if reverse:
                cell = BidirectionalCell(cell, reverse[0], output_prefix=f"{self._prefix}bi_l{layer}_")
            stack.add(cell)
        return stack

    def _plain_cell(self, prefix: str) -> BaseRNNCell:
        if self._mode.startswith("rnn_"):
            return RNNCell(self._num_hidden, self._mode.removeprefix("rnn_"), prefix)
        return (LSTMCell if self._mode == "lstm" else GRUCell)(self._num_hidden, prefix)
