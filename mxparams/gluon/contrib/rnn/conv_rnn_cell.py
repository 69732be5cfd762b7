"""Recurrent cells whose projections are convolutions, so that their states are maps."""

from typing import Any, ClassVar

from mxparams.gluon.errors import expect
from mxparams.gluon.nn.windows import per_axis
from mxparams.gluon.rnn.cells import ElmanRule, GRURule, LSTMRule, ProjectingCell


def _convolved_size(size: int, kernel: int, pad: int, dilate: int) -> int:
    """An unknown size, which is 0, stays so."""
    return size + 2 * pad - dilate * (kernel - 1) if size else 0


class _ConvCell(ProjectingCell):
    _kind: ClassVar[str]
    _default_layout: ClassVar[str]

    def __init__(
        self,
        input_shape: Any,
        hidden_channels: int,
        i2h_kernel: Any,
        h2h_kernel: Any,
        i2h_pad: Any = 0,
        i2h_dilate: Any = 1,
        h2h_dilate: Any = 1,
        i2h_weight_initializer: Any = None,
        h2h_weight_initializer: Any = None,
        i2h_bias_initializer: Any = "zeros",
        h2h_bias_initializer: Any = "zeros",
        conv_layout: str | None = None,
        activation: Any = "tanh",
        prefix: str | None = None,
        params: Any = None,
    ) -> None:
        """`input_shape` is one sample's at one step. `h2h_kernel` is odd, to keep the state's size."""
        super().__init__(prefix, params)
        self._input_shape, self._hidden_channels, self._activation = input_shape, hidden_channels, activation
        self._conv_layout = conv_layout or self._default_layout
        self._channel_axis = axis = self._conv_layout.index("C")
        kernel, pad, dilate = self._sizes(i2h_kernel), self._sizes(i2h_pad), self._sizes(i2h_dilate)
        own_kernel, own_dilate = self._sizes(h2h_kernel), self._sizes(h2h_dilate)
        expect(all(size % 2 for size in own_kernel), f"{self.name}: h2h_kernel must be odd, not {h2h_kernel}")
        own_pad = tuple(size // 2 * step for size, step in zip(own_kernel, own_dilate))
        self._windows = {
            "i2h": dict(kernel=kernel, pad=pad, dilate=dilate),
            "h2h": dict(kernel=own_kernel, pad=own_pad, dilate=own_dilate),
        }

        def with_channels(sizes: Any, channels: int) -> tuple[int, ...]:
            return (*sizes[: axis - 1], channels, *sizes[axis - 1 :])

        space = list(input_shape)
        in_channels, width = space.pop(axis - 1), hidden_channels * len(self._gate_names)
        state_space = list(map(_convolved_size, space, kernel, pad, dilate))
        self._state_shape = with_channels(state_space, hidden_channels)
        filters = dict(
            i2h_weight=(width, *with_channels(kernel, in_channels)),
            h2h_weight=(width, *with_channels(own_kernel, hidden_channels)),
        )
        self._add_parameters(filters, i2h_weight_initializer, h2h_weight_initializer)
        self._add_parameters(dict(i2h_bias=width, h2h_bias=width), i2h_bias_initializer, h2h_bias_initializer)

    def _sizes(self, value: Any) -> tuple[int, ...]:
        rank = len(self._default_layout) - 2
        sizes = tuple(per_axis(value, rank))
        expect(len(sizes) == rank, f"{self.name}: a window's options take 1 or {rank} numbers, not {value}")
        return sizes

    def _alias(self) -> str:
        return f"conv_{self._kind}"

    def _describe(self) -> str:
        return f"{super()._describe()}, {self._activation}, {self._conv_layout}"

    def state_info(self, batch_size: int = 0) -> list[Any]:
        shape = (batch_size, *self._state_shape)
        return [dict(shape=shape, __layout__=self._conv_layout) for _ in range(self._num_states)]

    def _project(self, F: Any, which: str, data: Any, weight: Any, bias: Any) -> Any:
        options = dict(num_filter=self._hidden_channels * len(self._gate_names), layout=self._conv_layout)
        return F.Convolution(data, weight, bias, **options, **self._windows[which], name=self._node(which))


class Conv1DRNNCell(_ConvCell, ElmanRule):
    """An Elman cell for sequences of signals."""

    _kind, _default_layout = "rnn", "NCW"


class Conv2DRNNCell(_ConvCell, ElmanRule):
    """An Elman cell for sequences of images."""

    _kind, _default_layout = "rnn", "NCHW"


class Conv3DRNNCell(_ConvCell, ElmanRule):
    """An Elman cell for sequences of volumes."""

    _kind, _default_layout = "rnn", "NCDHW"


class Conv1DLSTMCell(_ConvCell, LSTMRule):
    """An LSTM cell for sequences of signals."""

    _kind, _default_layout = "lstm", "NCW"


class Conv2DLSTMCell(_ConvCell, LSTMRule):
    """An LSTM cell for sequences of images."""

    _kind, _default_layout = "lstm", "NCHW"


class Conv3DLSTMCell(_ConvCell, LSTMRule):
    """An LSTM cell for sequences of volumes."""

    _kind, _default_layout = "lstm", "NCDHW"


class Conv1DGRUCell(_ConvCell, GRURule):
    """A GRU cell for sequences of signals."""

    _kind, _default_layout = "gru", "NCW"


class Conv2DGRUCell(_ConvCell, GRURule):
    """A GRU cell for sequences of images."""

    _kind, _default_layout = "gru", "NCHW"


class Conv3DGRUCell(_ConvCell, GRURule):
    """A GRU cell for sequences of volumes."""

    _kind, _default_layout = "gru", "NCDHW"
