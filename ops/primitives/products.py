"""Matrix products."""

import math

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import UNBOUNDED, Operands, primitive
from mxparams.ops.primitives.elementwise import finish


def product_shape(call: Operands) -> Shape:
    """That of the result of `matmul`."""
    rows, columns = call.a.shape[-1 if call.transpose_a else -2], call.b.shape[-2 if call.transpose_b else -1]
    return (*call.a.shape[:-2], rows, columns)


def product_sizes(call: Operands) -> tuple[int, int, int, int]:
    """The number of products, and the height, depth and width of each. With one `b`, there is one."""
    shape = product_shape(call)
    depth = call.b.shape[-1 if call.transpose_b else -2]
    return math.prod(call.b.shape[:-2]), math.prod(shape[call.b.ndim - 2 : -1]), depth, shape[-1]


@primitive(
    lambda call: [(product_shape(call), call.a.dtype)],
    work=lambda call: call.a.size * call.b.shape[-2 if call.transpose_b else -1],
)
def matmul(
    xp: Backend,
    a: Array,
    b: Array,
    bias: Array = None,
    addend: Array = None,
    out: Array = None,
    *,
    transpose_a: bool = False,
    transpose_b: bool = False,
    bounds: tuple[float, float] = UNBOUNDED,
) -> Array:
    """`clip(a @ b + bias + addend, *bounds)`, for two stacks of matrices, or a stack `a` and one matrix."""
    a, b = a.swapaxes(-1, -2) if transpose_a else a, b.swapaxes(-1, -2) if transpose_b else b
    if a.ndim > b.ndim:  # one product of all the rows is faster than one for each matrix
        result = (a.reshape(math.prod(a.shape[:-1]), a.shape[-1]) @ b).reshape(*a.shape[:-1], b.shape[-1])
    else:
        result = a @ b if out is None else xp.matmul(a, b, out=out)
    if bias is not None:
        result += bias
    return finish(result, addend, bounds)
