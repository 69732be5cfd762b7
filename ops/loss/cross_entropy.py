"""The summed cross-entropy of scores and class numbers."""

import math

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.nn.softmax import log_softmax, softmax
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN
from mxparams.ops.value_checks import require_all

LARGEST_LOSS = -math.log(1e-8)  # of one sample: MXNet counts no probability as smaller


@operator("softmax_cross_entropy")
class SoftmaxCrossEntropy(Operator):
    """The sum over the batch of `-log(softmax(data)[label])`, as an array of one value."""

    index_inputs = ("label",)
    accepts = FLOATS
    widens_half = True

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (1,)
        shapes.label = shapes.of_rank("data", 2)[:1]
        shapes.data = (*shapes.label, UNKNOWN)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.same("data", "out")
        if dtypes.peek("label") is None:
            dtypes.label = dtypes.data

    def forward(self, xp: Backend, data: Array, label: Array) -> Array:
        losses = -log_softmax(xp, data, 1)[_chosen(xp, data, label)]
        return xp.minimum(losses, LARGEST_LOSS).sum(keepdims=True)

    def backward(self, xp: Backend, grad: Array, data: Array, label: Array) -> Array:
        result = softmax(xp, data, 1)
        result[_chosen(xp, data, label)] -= 1
        result *= grad
        return result


def _chosen(xp: Backend, data: Array, label: Array) -> tuple[Array, Array]:
    check_classes(xp, label, data.shape[1])
    return xp.arange(len(data)), label.astype(xp.int64)


def check_classes(xp: Backend, label: Array, classes: int) -> None:
    """Refuse labels that name no class."""
    message = f"label holds {{}}, but the classes of data are 0 to {classes - 1}"
    require_all((label >= 0) & (label < classes), label, message)
