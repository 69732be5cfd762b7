"""The dense layer."""

import math

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Positive
from mxparams.ops.primitives.elementwise import channel_sum
from mxparams.ops.primitives.products import matmul
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN


@operator("FullyConnected", "_sparse_FullyConnected")
class FullyConnected(Operator):
    """Computes `data @ weight.T + bias`, on all axes but the first or, without `flatten`, on the last."""

    num_hidden: Positive
    no_bias: bool = False
    flatten: bool = True

    accepts = FLOATS
    higher_order = "traced"

    def unused_inputs(self) -> tuple[str, ...]:
        return ("bias",) if self.no_bias else ()

    def infer_shape(self, shapes: Shapes) -> None:
        require(shapes.data, "data must have at least one axis")
        if len(shapes.peek("bias") or ()) == 2:  # a row-sparse bias has to be a column
            shapes.bias = (self.num_hidden, 1)
        else:
            shapes.bias = (self.num_hidden,)
        split = 1 if self.flatten else len(shapes.data) - 1
        shapes.weight = (self.num_hidden, math.prod(shapes.data[split:]))
        shapes.out = (*shapes.data[:split], self.num_hidden)
        shapes.data = (*shapes.out[:-1], *[UNKNOWN] * (len(shapes.data) - split))

    def lowers(self) -> bool:
        return True

    def forward(self, xp: Backend, data: Array, weight: Array, bias: Array = None) -> Array:
        x = data if data.ndim > 1 and not self.flatten else self._rows(data)
        if bias is not None and bias.ndim == 2:
            bias = bias.reshape((self.num_hidden,))
        return matmul(xp, x, weight, bias, transpose_b=True)

    def backward(
        self,
        xp: Backend,
        grad: Array,
        data: Array,
        weight: Array,
        wanted: list[bool],
        grad_buffers: list[Array],
    ) -> tuple[Array, ...]:
        dy = self._rows(grad)
        dw = (
            matmul(xp, dy, self._rows(data), None, None, grad_buffers[1], transpose_a=True)
            if wanted[1]
            else None
        )
        dbias = channel_sum(xp, dy, axis=1) if not self.no_bias and wanted[2] else None
        return matmul(xp, grad if grad.ndim > 1 else dy, weight) if wanted[0] else None, dw, dbias

    def _rows(self, array: Array) -> Array:
        if array.ndim == 2:
            return array
        split = 1 if self.flatten else array.ndim - 1
        return array.reshape((math.prod(array.shape[:split]), math.prod(array.shape[split:])))
