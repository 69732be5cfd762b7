"""One direction of one recurrent layer, run along whole sequences."""

from typing import NamedTuple

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.primitives.cells import Arrays, Cell
from mxparams.ops.primitives.elementwise import channel_sum
from mxparams.ops.primitives.products import matmul
from mxparams.ops.primitives.recurrent import assign, rnn_sweep, rnn_sweep_grad


class Weights(NamedTuple):
    """A sweep's views into the flat parameters, or into their gradient."""

    i2h_bias: Array
    h2h_bias: Array
    i2h: Array
    h2h: Array
    projection: Array = None


class Sweep:
    """Runs a cell over (time, batch, features), and keeps what the way back needs.

    Where `active` (time, batch, 1) is False, a sequence keeps its states and its output is 0.
    """

    def __init__(self, xp: Backend, cell: Cell, reverse: bool, active: Array) -> None:
        self.xp, self.cell, self.order = xp, cell, slice(None, None, -1 if reverse else 1)
        self.active = None if active is None else active[self.order]

    def forward(self, data: Array, states: Arrays, w: Weights) -> tuple[Array, Arrays]:
        """The outputs and the last states."""
        xp, self.x = self.xp, self.xp.ascontiguousarray(data[self.order])
        i2h = matmul(xp, self.x, w.i2h, w.i2h_bias, transpose_b=True)  # one product for all the steps
        self.saved, *self.histories = rnn_sweep(
            xp, i2h, w.h2h, w.h2h_bias, w.projection, self.active, *states, cell=self.cell
        )
        y = self.histories[0][1:] if self.active is None else xp.where(self.active, self.histories[0][1:], 0)
        return y[self.order], [history[-1] for history in self.histories]

    def backward(
        self, dy: Array, d_last: Arrays, w: Weights, dw: Weights, needs_dx: bool
    ) -> tuple[Array, Arrays]:
        """The gradients of the data and of the first states. The weights' go into `dw`."""
        xp, states = self.xp, [array for pair in zip(self.histories, d_last) for array in pair]
        d_i2h, d_h2h, d_projection, *d_first = rnn_sweep_grad(
            xp, dy[self.order], w.h2h, w.projection, self.active, self.saved, *states, cell=self.cell
        )
        for d_gates, x, out in ((d_i2h, self.x, dw.i2h), (d_h2h, self.histories[0][:-1], dw.h2h)):
            out[...] = matmul(xp, _rows(d_gates), _rows(x), None, None, out, transpose_a=True)
        d_bias = channel_sum(xp, d_i2h, axis=2)
        d_h2h_bias = d_bias if self.cell.sums_parts else channel_sum(xp, d_h2h, axis=2)
        assign((dw.i2h_bias, dw.h2h_bias, dw.projection), (d_bias, d_h2h_bias, d_projection))
        return matmul(xp, d_i2h, w.i2h)[self.order] if needs_dx else None, d_first


def _rows(array: Array) -> Array:
    """The array with time and batch as one axis."""
    steps, batch, width = array.shape
    return array.reshape(steps * batch, width)
