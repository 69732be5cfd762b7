"""The fused recurrent network: layers of sweeps, with all their weights in one flat array."""

import math
from functools import cached_property
from typing import Any, Literal

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.nn.dropout import dropout_mask
from mxparams.ops.nn.sweep import Sweep, Weights
from mxparams.ops.options import Fraction, Positive, Shape
from mxparams.ops.primitives.cells import GRU, LSTM, Cell, Elman
from mxparams.ops.random.generator import Generator
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN


@operator("RNN")
class RNN(Operator):
    """Runs `num_layers` recurrent layers over data of (time, batch, features), with dropout `p` between them.

    `parameters` holds the weights (input, state, projection) of each layer and direction, and then their
    biases. Past its `sequence_length`, a sequence keeps its states and gives zeros.
    """

    state_size: Positive
    num_layers: Positive
    bidirectional: bool = False
    mode: Literal["gru", "lstm", "rnn_relu", "rnn_tanh"]
    p: Fraction = 0.0
    state_outputs: bool = False
    projection_size: Positive | None = None
    lstm_state_clip_min: float | None = None
    lstm_state_clip_max: float | None = None
    lstm_state_clip_nan: bool = False
    use_sequence_length: bool = False

    index_inputs = ("sequence_length",)
    accepts = FLOATS
    widens_half = True

    def check(self) -> None:
        for name in ("projection_size", "lstm_state_clip_min", "lstm_state_clip_max"):
            require(self.mode == "lstm" or getattr(self, name) is None, f"{name} needs mode 'lstm'")
        low, high = self.lstm_state_clip_min, self.lstm_state_clip_max
        require(
            low is high if low is None or high is None else low <= high,
            f"lstm_state_clip_min and lstm_state_clip_max must form a range, but they are {low} and {high}",
        )

    def unused_inputs(self) -> tuple[str, ...]:
        return ("state_cell",) * (self.mode != "lstm") + ("sequence_length",) * (not self.use_sequence_length)

    def has_effects(self, training: bool) -> bool:
        return training and self.p > 0

    def list_outputs(self) -> tuple[str, ...]:
        names = ("output", "state_output", "statecell_output")
        return names[: 1 + self.state_outputs * (1 + (self.mode == "lstm"))]

    @cached_property
    def cell(self) -> Cell:
        """The unit that every layer is made of."""
        if self.mode == "lstm":
            low, high = self.lstm_state_clip_min, self.lstm_state_clip_max
            return LSTM(None if low is None or high is None else (low, high), self.lstm_state_clip_nan)
        return GRU() if self.mode == "gru" else Elman(rectified=self.mode == "rnn_relu")

    @property
    def directions(self) -> int:
        """The number of sweeps in a layer."""
        return 1 + self.bidirectional

    @property
    def width(self) -> int:
        """The size of a sweep's output."""
        return self.projection_size or self.state_size

    def infer_shape(self, shapes: Shapes) -> None:
        steps, batch, features = shapes.of_rank("data", 3)
        sweeps = self.num_layers * self.directions
        shapes.state = (sweeps, batch, self.width)
        batch = shapes.state[1]
        shapes.state_cell = (sweeps, batch, self.state_size)
        shapes.sequence_length = (batch,)
        shapes.parameters = (sum(math.prod(shape) for _, _, shape in self._layout(features)),)
        shapes.out = (steps, batch, self.directions * self.width)
        for index, name in enumerate(("state", "state_cell")[: len(shapes.outputs) - 1], 1):
            shapes.outputs[index] = getattr(shapes, name)
        shapes.data = (*shapes.out[:2], UNKNOWN)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        super().infer_dtype(dtypes)
        if dtypes.peek("sequence_length") is None:
            dtypes.sequence_length = dtypes.data

    def forward(
        self,
        xp: Backend,
        data: Array,
        parameters: Array,
        state: Array,
        state_cell: Array = None,
        sequence_length: Array = None,
        *,
        training: bool,
        rng: Generator,
        memo: Any,
    ) -> tuple[Array, ...]:
        weights, active = self._unpack(parameters, data.shape[2]), None
        if sequence_length is not None:
            active = (xp.arange(len(data))[:, None] < sequence_length.astype(xp.int64))[..., None]
            data = xp.where(active, data, 0)  # whatever pads the sequences must not reach a gradient
        firsts = list(zip(state) if state_cell is None else zip(state, state_cell))
        memo.sweeps, memo.masks, lasts = [], {}, []
        for layer in range(self.num_layers):
            if layer and training and self.p:
                memo.masks[layer] = dropout_mask(rng, data.shape, data.dtype, self.p) if self.p < 1 else 0
                data = data * memo.masks[layer]
            outputs = []
            for index in self._sweeps_of(layer):
                memo.sweeps.append(Sweep(xp, self.cell, bool(index % self.directions), active))
                output, last = memo.sweeps[index].forward(data, firsts[index], weights[index])
                outputs.append(output)
                lasts.append(last)
            data = xp.concatenate(outputs, axis=2)  # a copy even of one, since the sweep keeps its own
        return data, *map(xp.stack, zip(*lasts))

    def backward(
        self,
        xp: Backend,
        grads: list[Array],
        parameters: Array,
        shapes: list[Shape],
        memo: Any,
        wanted: list[bool],
    ) -> tuple[Array, ...]:
        grad, features = grads[0], shapes[0][2]
        state_shapes = shapes[2 : 3 + (self.mode == "lstm")]
        d_lasts = list(zip(*(grads[1:] or [xp.zeros(shape, grad.dtype) for shape in state_shapes])))
        d_parameters, d_firsts = xp.empty(parameters.shape, parameters.dtype), [None] * len(memo.sweeps)
        weights, d_weights = self._unpack(parameters, features), self._unpack(d_parameters, features)
        for layer in reversed(range(self.num_layers)):
            parts, grad = xp.split(grad, self.directions, axis=2), None
            for index, dy in zip(self._sweeps_of(layer), parts):
                dx, d_firsts[index] = memo.sweeps[index].backward(
                    dy, d_lasts[index], weights[index], d_weights[index], layer > 0 or wanted[0]
                )
                grad = dx if grad is None else grad + dx
            if layer in memo.masks:
                grad = grad * memo.masks[layer]
        return grad, d_parameters, *map(xp.stack, zip(*d_firsts))

    def _sweeps_of(self, layer: int) -> range:
        return range(layer * self.directions, (layer + 1) * self.directions)

    def _layout(self, features: int) -> list[tuple[int, str, Shape]]:
        """What `parameters` holds, in order: the number of a sweep, a field of `Weights`, and its shape."""
        rows = self.cell.gates * self.state_size
        weights: list[tuple[int, str, Shape]] = []
        biases: list[tuple[int, str, Shape]] = []
        for index in range(self.num_layers * self.directions):
            inputs = features if index < self.directions else self.directions * self.width
            weights += [(index, "i2h", (rows, inputs)), (index, "h2h", (rows, self.width))]
            if self.projection_size:
                weights.append((index, "projection", (self.width, self.state_size)))
            biases += [(index, name, (rows,)) for name in ("i2h_bias", "h2h_bias")]
        return weights + biases

    def _unpack(self, flat: Array, features: int) -> list[Weights]:
        sweeps: list[dict[str, Array]] = [{} for _ in range(self.num_layers * self.directions)]
        for index, name, shape in self._layout(features):
            sweeps[index][name], flat = flat[: math.prod(shape)].reshape(shape), flat[math.prod(shape) :]
        return [Weights(**fields) for fields in sweeps]
