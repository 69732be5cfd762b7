"""Recurrent layers: all steps of all levels in one call of the RNN operator."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

from mxparams import ndarray, symbol
from mxparams._frontend.array_kinds import as_default_kind
from mxparams._frontend.shape_rules import is_np_shape
from mxparams._frontend.wrapper import unwrapping
from mxparams.gluon.block import HybridBlock
from mxparams.gluon.errors import Mismatch, expect
from mxparams.gluon.parameter import Parameter, tensor_types
from mxparams.gluon.rnn.cells import GRUCell, LSTMCell, RNNCell
from mxparams.gluon.rnn.containers import BidirectionalCell, HybridSequentialRNNCell
from mxparams.gluon.rnn.modifiers import DropoutCell
from mxparams.initializer.weights import GATES

_CELLS: dict[str, Callable] = {
    "rnn_relu": partial(RNNCell, activation="relu"),
    "rnn_tanh": RNNCell,
    "lstm": LSTMCell,
    "gru": GRUCell,
}


class _RNNLayer(HybridBlock):
    """`layer(inputs)` gives the outputs, and `layer(inputs, states)` the last states too."""

    _mode: str
    _projection_size: int | None = None
    _h2r_initializer: Any = None
    _clipping: dict[str, Any] = {}

    def __init__(
        self,
        hidden_size: int,
        num_layers: int = 1,
        layout: str = "TNC",
        dropout: float = 0,
        bidirectional: bool = False,
        input_size: int = 0,
        i2h_weight_initializer: Any = None,
        h2h_weight_initializer: Any = None,
        i2h_bias_initializer: Any = "zeros",
        h2h_bias_initializer: Any = "zeros",
        dtype: Any = "float32",
        use_sequence_length: bool = False,
        **kwargs: Any,
    ) -> None:
        """`dropout` acts between the levels. `input_size` may be left at 0 for the first batch to settle.

        With `use_sequence_length`, a call takes the length of each sample as its third argument.
        """
        super().__init__(**kwargs)
        expect(layout in ("TNC", "NTC"), f"{self.name}: layout must be 'TNC' or 'NTC', but it is {layout!r}")
        self._hidden_size, self._num_layers, self._input_size = hidden_size, num_layers, input_size
        self._layout, self._dropout, self._dtype = layout, dropout, dtype
        self._dir, self._use_sequence_length = 2 if bidirectional else 1, use_sequence_length
        self.skip_states: bool | None = None

        width, emitted = len(GATES[self._mode]) * hidden_size, self._projection_size or hidden_size
        for level, side in self._passes():
            parts = {
                "i2h_weight": ((width, emitted * self._dir if level else input_size), i2h_weight_initializer),
                "h2h_weight": ((width, emitted), h2h_weight_initializer),
                "i2h_bias": ((width,), i2h_bias_initializer),
                "h2h_bias": ((width,), h2h_bias_initializer),
            }
            if self._projection_size:
                parts["h2r_weight"] = (emitted, hidden_size), self._h2r_initializer
            for part, (shape, init) in parts.items():
                name = f"{side}{level}_{part}"
                param = self.params.get(name, shape=shape, init=init, dtype=dtype, allow_deferred_init=True)
                setattr(self, name, param)

    def _passes(self) -> Iterator[tuple[int, str]]:
        """Each level with each of its directions: "l" is forwards."""
        return product(range(self._num_layers), "lr"[: self._dir])

    def __repr__(self) -> str:
        shown = [
            (f"{self._reg_params['l0_i2h_weight'].shape[1] or None} -> {self._hidden_size}", True),
            (self._layout, True),
            (f"num_layers={self._num_layers}", self._num_layers != 1),
            (f"dropout={self._dropout}", self._dropout),
            ("bidirectional", self._dir == 2),
        ]
        return f"{type(self).__name__}({', '.join(text for text, matters in shown if matters)})"

    def _collect_params_with_prefix(self, prefix: str = "") -> dict[str, Parameter]:
        """Files have the paths from when a layer was a stack of cells."""
        found = super()._collect_params_with_prefix(prefix)
        path = f"{prefix}." if prefix else ""
        for level, side in self._passes():
            start = f"{side}{level}_"
            cell = f"{level}.{side}_cell" if self._dir == 2 else level
            for name in self._reg_params:
                if name.startswith(start):
                    found[f"{path}_unfused.{cell}.{name.removeprefix(start)}"] = found.pop(path + name)
        return found

    def state_info(self, batch_size: int = 0) -> list[dict[str, Any]]:
        """For each state, a dict with its `shape`, `__layout__` and `dtype`."""
        sizes = [self._projection_size or self._hidden_size]
        if self._mode == "lstm":  # the memory is never projected
            sizes.append(self._hidden_size)
        passes = self._num_layers * self._dir
        return [dict(shape=(passes, batch_size, size), __layout__="LNC", dtype=self._dtype) for size in sizes]

    def begin_state(self, batch_size: int = 0, func: Callable = ndarray.zeros, **kwargs: Any) -> list[Any]:
        """The states before the first step, each made by `func(name=..., shape=..., **kwargs)`."""
        infos = enumerate(self.state_info(batch_size))
        return [
            as_default_kind(func(name=f"{self.prefix}h0_{number}", **info | kwargs)) for number, info in infos
        ]

    def cast(self, dtype: Any) -> None:
        self._dtype = dtype
        super().cast(dtype)

    @unwrapping
    def __call__(self, inputs: Any, states: Any = None, sequence_length: Any = None) -> Any:
        if self.skip_states != (states is None):  # the graph has other outputs then
            self.skip_states = states is None
            self._clear_cached_op()
        if isinstance(states, tensor_types):
            states = [states]
        if isinstance(inputs, ndarray.NDArray):
            states = self._checked_states(inputs, states)
        elif states is None:
            states = self.begin_state(-is_np_shape(), func=symbol.zeros)  # a size that is unknown
        if self._use_sequence_length:
            return super().__call__(inputs, states, sequence_length)
        return super().__call__(inputs, states)

    def _checked_states(self, inputs: ndarray.NDArray, states: Any) -> Any:
        if inputs.ndim != 3:
            raise Mismatch(
                f"{self.name} takes input in the layout {self._layout}, not of shape {inputs.shape}"
            )
        batch_size = inputs.shape[self._layout.index("N")]
        if states is None:
            return self.begin_state(batch_size, dtype=inputs.dtype, ctx=inputs.context)
        needed = [info["shape"] for info in self.state_info(batch_size)]
        found = [state.shape for state in states]
        if needed != found:
            raise Mismatch(f"{self.name} needs states of the shapes {needed}, but got {found}")
        return states

    def hybrid_forward(
        self, F: Any, inputs: Any, states: Any, sequence_length: Any = None, **kwargs: Any
    ) -> Any:
        def time_first(array: Any) -> Any:
            return array if self._layout == "TNC" else F.swapaxes(array, 0, 1)

        matrices = ["i2h_weight", "h2h_weight"]
        if self._projection_size:
            matrices.append("h2r_weight")
        pieces = [
            F.reshape(kwargs[f"{side}{level}_{part}"], -1)
            for parts in (matrices, ["i2h_bias", "h2h_bias"])
            for level, side in self._passes()
            for part in parts
        ]
        lengths = {"sequence_length": sequence_length} if self._use_sequence_length else {}
        outputs, *last = F.RNN(
            time_first(inputs),
            F._internal._rnn_param_concat(*pieces, dim=0),
            *states,
            mode=self._mode,
            state_size=self._hidden_size,
            num_layers=self._num_layers,
            bidirectional=self._dir == 2,
            projection_size=self._projection_size,
            p=self._dropout,
            state_outputs=True,
            use_sequence_length=self._use_sequence_length,
            **lengths,
            **self._clipping,
        )
        return time_first(outputs) if self.skip_states else (time_first(outputs), last)

    def _unfuse(self) -> HybridSequentialRNNCell:
        """A stack of cells that computes the same, on the same parameters."""
        plain = not self._projection_size and not any(self._clipping.values())
        expect(plain, f"{self.name} projects or clips its states, which cells cannot do")
        stack = HybridSequentialRNNCell(self.prefix, self.params)
        with stack.name_scope():
            for level in range(self._num_layers):
                if level and self._dropout:
                    stack.add(DropoutCell(self._dropout))
                inherited = dict(i2h_bias_initializer=None, h2h_bias_initializer=None)
                make = partial(_CELLS[self._mode], self._hidden_size, **inherited)
                cells = [make(prefix=f"{side}{level}_") for side in "lr"[: self._dir]]
                stack.add(BidirectionalCell(*cells) if self._dir == 2 else cells[0])
        return stack


class RNN(_RNNLayer):
    """Elman's network, with the activation "relu" or "tanh"."""

    def __init__(
        self,
        hidden_size: int,
        num_layers: int = 1,
        activation: str = "relu",
        layout: str = "TNC",
        dropout: float = 0,
        bidirectional: bool = False,
        i2h_weight_initializer: Any = None,
        h2h_weight_initializer: Any = None,
        i2h_bias_initializer: Any = "zeros",
        h2h_bias_initializer: Any = "zeros",
        input_size: int = 0,
        dtype: Any = "float32",
        **kwargs: Any,
    ) -> None:
        self._mode = f"rnn_{activation}"
        expect(self._mode in _CELLS, f"RNN: activation must be 'relu' or 'tanh', but it is {activation!r}")
        structure = hidden_size, num_layers, layout, dropout, bidirectional, input_size
        weights = i2h_weight_initializer, h2h_weight_initializer
        super().__init__(*structure, *weights, i2h_bias_initializer, h2h_bias_initializer, dtype, **kwargs)


class LSTM(_RNNLayer):
    """Long short-term memory. Its output may be projected to `projection_size`, and its memory clipped."""

    _mode = "lstm"

    def __init__(
        self,
        hidden_size: int,
        *args: Any,
        projection_size: int | None = None,
        h2r_weight_initializer: Any = None,
        state_clip_min: float | None = None,
        state_clip_max: float | None = None,
        state_clip_nan: bool = False,
        **kwargs: Any,
    ) -> None:
        """The other options are those of `GRU`."""
        own: Any = [projection_size, h2r_weight_initializer, state_clip_min, state_clip_max, state_clip_nan]
        # By position, MXNet has these five between the nine shared options and dtype.
        shared, by_position, last = args[:9], args[9:14], args[14:]
        own[: len(by_position)] = by_position
        size, self._h2r_initializer, least, most, clips_nan = own
        self._projection_size = size or None
        self._clipping = dict(
            lstm_state_clip_min=least, lstm_state_clip_max=most, lstm_state_clip_nan=clips_nan
        )
        super().__init__(hidden_size, *shared, *last, **kwargs)


class GRU(_RNNLayer):
    """Gated recurrent units, in cuDNN's form."""

    _mode = "gru"
