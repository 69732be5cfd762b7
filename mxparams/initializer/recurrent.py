"""Initializers for recurrent layers, and the layout of the vector that holds a fused layer's weights."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from mxparams.initializer.base import InitDesc, Initializer, create, register
from mxparams.initializer.options import choice, number
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidValue, require
from mxparams.ops.options import Shape

GATES = {"rnn_relu": ("",), "rnn_tanh": ("",), "lstm": ("_i", "_f", "_c", "_o"), "gru": ("_r", "_z", "_o")}


class FusedLayout(NamedTuple):
    """Where each gate's weights and biases lie in the `parameters` of the operator `RNN`."""

    num_hidden: int
    num_layers: int
    mode: str
    bidirectional: bool

    def shapes(self, num_input: int) -> dict[str, Shape]:
        """The name and shape of each part, in the vector's order."""
        hidden, directions = self.num_hidden, "lr" if self.bidirectional else "l"
        parts: dict[str, Shape] = {}
        places = product(range(self.num_layers), directions, ("i2h", "h2h"), GATES[self.mode])
        for kind, (layer, direction, source, gate) in product(("weight", "bias"), places):
            layer_input = hidden * len(directions) if layer else num_input
            width = hidden if source == "h2h" else layer_input
            name = f"{direction}{layer}_{source}{gate}_{kind}"
            parts[name] = (hidden, width) if kind == "weight" else (hidden,)
        return parts

    def views(self, name: str, vector: NDArray) -> Iterator[tuple[str, NDArray]]:
        """The name of each part, and a view of it."""
        fixed, with_one = (sum(map(math.prod, self.shapes(width).values())) for width in (0, 1))
        num_input, rest = divmod(vector.size - fixed, with_one - fixed)
        require(num_input > 0 and not rest, f"{name!r} has {vector.size} values, which do not fit {self}")
        end = 0
        for part, shape in self.shapes(num_input).items():
            start, end = end, end + math.prod(shape)
            yield part, vector[start:end].reshape(shape)


@register
class LSTMBias(Initializer):
    """An LSTM's bias: `forget_bias` for the forget gate, which is the second of four, and 0 elsewhere."""

    def __init__(self, forget_bias: float = 1.0) -> None:
        super().__init__(forget_bias=forget_bias)
        self.forget_bias = number(self, "forget_bias", forget_bias)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        gate = len(arr) // 4
        arr[:] = 0
        arr[gate : 2 * gate] = self.forget_bias


@register
class FusedRNN(Initializer):
    """Fills the one vector of a fused recurrent layer gate by gate, as if each were an array of its own.

    init: the initializer for the parts; None takes that of the whole network.
    mode: "lstm", "gru", "rnn_tanh" or "rnn_relu". An LSTM's forget gates get the bias `forget_bias`.
    """

    def __init__(
        self,
        init: Initializer | str | None,
        num_hidden: int,
        num_layers: int,
        mode: str,
        bidirectional: bool = False,
        forget_bias: float = 1.0,
    ) -> None:
        self._init = create(init) if isinstance(init, str) else init
        self._layout = FusedLayout(num_hidden, num_layers, choice(self, "mode", mode, *GATES), bidirectional)
        self._forget_bias = number(self, "forget_bias", forget_bias)
        for size in ("num_hidden", "num_layers"):
            number(self, size, getattr(self._layout, size), least=1)
        described = self._init and self._init.dumps()
        super().__init__(init=described, **self._layout._asdict(), forget_bias=forget_bias)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        overall = getattr(name, "global_init", None)
        fill = self._init or overall
        if fill is None or fill is self:
            raise InvalidValue(
                f"FusedRNN needs an `init` to fill {name}, since no other initializer is in charge"
            )
        for part, view in self._layout.views(name, arr):
            if part.endswith("_f_bias"):
                view[:] = self._forget_bias
            else:
                fill(InitDesc(part, global_init=overall), view)
