"""Cells whose states are feature maps, and whose projections are convolutions."""

from collections.abc import Callable
from typing import Any

from mxparams import symbol as sym
from mxparams.initializer.weights import GATES
from mxparams.ops.errors import require
from mxparams.rnn.base import RNNParams, Step
from mxparams.rnn.cells import ProjectingCell
from mxparams.rnn.gates import gru_step, lstm_step
from mxparams.symbol import Symbol

Pair = tuple[int, int]


def _leaky_relu(data: Symbol, **kwargs: Any) -> Symbol:
    return sym.LeakyReLU(data, act_type="leaky", slope=0.2, **kwargs)


class BaseConvRNNCell(ProjectingCell):
    """A cell with `num_hidden` channels, for steps of shape `input_shape`, batch size included.

    The `i2h_` options shape the input's convolution. The state's is padded so that it keeps its size.
    """

    _default_prefix = ""

    def __init__(
        self,
        input_shape: tuple[int, ...],
        num_hidden: int,
        h2h_kernel: Pair = (3, 3),
        h2h_dilate: Pair = (1, 1),
        i2h_kernel: Pair = (3, 3),
        i2h_stride: Pair = (1, 1),
        i2h_pad: Pair = (1, 1),
        i2h_dilate: Pair = (1, 1),
        i2h_weight_initializer: Any = None,
        h2h_weight_initializer: Any = None,
        i2h_bias_initializer: Any = "zeros",
        h2h_bias_initializer: Any = "zeros",
        activation: str | Callable = _leaky_relu,
        prefix: str | None = None,
        params: RNNParams | None = None,
        conv_layout: Any = "NCHW",
    ) -> None:
        require(all(size % 2 for size in h2h_kernel), f"h2h_kernel must have odd sizes, not {h2h_kernel}")
        super().__init__(
            num_hidden,
            activation,
            self._default_prefix if prefix is None else prefix,
            params,
            i2h_weight=i2h_weight_initializer,
            h2h_weight=h2h_weight_initializer,
            i2h_bias=i2h_bias_initializer,
            h2h_bias=h2h_bias_initializer,
        )
        self._conv_layout = conv_layout
        same_size = tuple(gap * (size // 2) for size, gap in zip(h2h_kernel, h2h_dilate))
        self._i2h: Any = {"kernel": i2h_kernel, "stride": i2h_stride, "pad": i2h_pad, "dilate": i2h_dilate}
        self._h2h: Any = {"kernel": h2h_kernel, "stride": (1, 1), "pad": same_size, "dilate": h2h_dilate}
        probe = sym.Convolution(sym.Variable("data"), num_filter=num_hidden, layout=conv_layout, **self._i2h)
        _, (shape,), _ = probe.infer_shape(data=input_shape)
        self._state_shape = (0, *shape[1:])

    @property
    def state_info(self) -> list[Any]:
        return [
            {"shape": self._state_shape, "__layout__": self._conv_layout} for _ in range(self._num_states)
        ]

    def _project(self, inputs: Symbol, states: Any, name: str) -> tuple[Symbol, Symbol]:
        both: Any = {"num_filter": self._num_hidden * self._num_gates, "layout": self._conv_layout}
        return (
            sym.Convolution(inputs, self._iW, self._iB, name=f"{name}i2h", **self._i2h, **both),
            sym.Convolution(states[0], self._hW, self._hB, name=f"{name}h2h", **self._h2h, **both),
        )


class ConvRNNCell(BaseConvRNNCell):
    """Elman's cell with convolutions."""

    _default_prefix = "ConvRNN_"
    _gate_names = GATES["rnn_tanh"]


class ConvLSTMCell(BaseConvRNNCell):
    """An LSTM with convolutions."""

    _default_prefix = "ConvLSTM_"
    _gate_names = GATES["lstm"]
    _num_states = 2

    def __call__(self, inputs: Any, states: Any) -> Step:
        name, channels = self._next_step_name(), self._conv_layout.index("C")
        return lstm_step(*self._project(inputs, states, name), states, name, self._activate, axis=channels)


class ConvGRUCell(BaseConvRNNCell):
    """A GRU with convolutions."""

    _default_prefix = "ConvGRU_"
    _gate_names = GATES["gru"]

    def __call__(self, inputs: Any, states: Any) -> Step:
        name, channels = self._next_step_name(), self._conv_layout.index("C")
        split: Any = {} if channels == 1 else {"axis": channels}  # MXNet's graph leaves axis 1 unsaid
        return gru_step(*self._project(inputs, states, name), states, name, self._activate, **split)
