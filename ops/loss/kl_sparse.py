"""The sparseness penalty of sparse autoencoders."""

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Fraction
from mxparams.ops.registry import operator
from mxparams.ops.thresholds import floor

_WORTH_SHARING = 2**15  # elements; adding fewer costs less than broadcasting the sum


@operator("IdentityAttachKLSparseReg")
class IdentityAttachKLSparseReg(Operator):
    """Passes sigmoid activations on, and adds a gradient that draws each unit's mean to a target.

    The backward pass first updates `moving_avg`, the running mean of each column, and then adds the
    derivative of `penalty * KL(sparseness_target || moving_avg)`.
    """

    sparseness_target: Fraction = 0.1
    penalty: float = 0.001
    momentum: Fraction = 0.9

    aux = own_states = ("moving_avg",)
    initial_values = {"moving_avg": '["zero", {}]'}
    accepts = FLOATS
    widens_half = True

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("data", "out")
        require(len(shapes.data) >= 2, f"data must have shape (batch, units, ...), but has {shapes.data}")
        shapes.moving_avg = (shapes.data[1],)

    def adds_own_gradient(self) -> bool:
        return True

    def forward(self, xp: Backend, data: Array, moving_avg: Array) -> Array:
        return data

    def backward(self, grad: Array, data: Array, moving_avg: Array) -> Array:
        total = data.sum((0, *range(2, data.ndim)) if data.ndim > 2 else 0)
        total *= (1 - self.momentum) * len(total) / (data.size or 1)
        moving_avg *= self.momentum
        moving_avg += total
        target, penalty = self.sparseness_target, self.penalty
        dkl = penalty * (1 - target) / (1 - moving_avg) - penalty * target / moving_avg
        if grad.strides[0] == 0 and grad.size > floor(_WORTH_SHARING):
            grad = grad[:1]  # a loss gives all samples one gradient, so one sum serves them all
        return grad + (dkl.reshape(-1, *[1] * (data.ndim - 2)) if data.ndim > 2 else dkl)
