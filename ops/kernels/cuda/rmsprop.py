"""`TorchRmsprop` as one CUDA kernel, which reads and writes each array once."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from mxparams.ops.declaration import Array

SCALARS = ("lr", "alpha", "fresh", "epsilon", "wd", "momentum", "rescale_grad", "limit")


class Source(NamedTuple):
    """The text of an element-wise kernel on arrays of the type `T`."""

    inputs: str
    outputs: str
    body: str


def source(double: bool, centered: bool, momentum: bool) -> Source:
    """The kernel for one mix of options. It computes in float32, unless the arrays are float64."""
    body = f"""
        typedef {"double" if double else "float"} F;
        const F w = F(weight);
        F g = F(grad) * rescale_grad;
        if (limit >= 0) g = g > limit ? limit : g < -limit ? -limit : g;
        if (wd != 0) g += wd * w;
        F v = alpha * F(square) + fresh * g * g;
        square = T(v);
    """
    if centered:
        body += """
        const F m = alpha * F(mean) + fresh * g;
        mean = T(m);
        v -= m * m;
        if (v < 0) v = 0;
        """
    body += "F u = g / (sqrt(v) + epsilon);"
    if momentum:
        body += "u += momentum * F(buffer); buffer = T(u);"
    body += "weight = T(w - lr * u);"
    inputs = ["T grad", *(f"{'float64' if double else 'float32'} {name}" for name in SCALARS)]
    outputs = ["T weight", "T square", *["T mean"] * centered, *["T buffer"] * momentum]
    return Source(", ".join(inputs), ", ".join(outputs), body)


def scalars(op: Any) -> tuple[float, ...]:
    """The values of `SCALARS`."""
    return op.lr, op.alpha, 1 - op.alpha, op.epsilon, op.wd, op.momentum, op.rescale_grad, op.clip_gradient


def fused_step(op: Any, weight: Array, grad: Array, states: Sequence[Array]) -> None:
    """Update the weight and the states in place."""
    _kernel(weight.dtype.itemsize == 8, op.centered, bool(op.momentum))(grad, *scalars(op), weight, *states)


@cache
def _kernel(double: bool, centered: bool, momentum: bool) -> Any:
    import cupy

    return cupy.ElementwiseKernel(*source(double, centered, momentum), "mxparams_rmsprop")
