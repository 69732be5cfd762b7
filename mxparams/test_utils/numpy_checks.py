"""For tests of `mx.np` code: matrices with real eigenvalues, and a block compared with its graph."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mxparams import autograd
from mxparams.ops.options import Shape
from mxparams.test_utils.comparing import assert_almost_equal
from mxparams.util import use_np


def is_op_runnable() -> bool:
    """Whether comparisons of `mx.np` arrays run on this device. They run on all."""
    return True


def has_tvm_ops() -> bool:
    """Whether some operators come from TVM. None does."""
    return False


def _with_real_eigenvalues(shape: Shape, skew: float) -> np.ndarray:
    """Matrices whose eigenvalues are distinct, and whose eigenvectors are orthogonal unless `skew`."""
    size = shape[-1]
    rotation = np.linalg.qr(np.random.normal(size=shape))[0] if np.prod(shape) else np.zeros(shape)
    values = (np.arange(size) + np.random.uniform(1, 1.5, shape[:-1])) / max(size, 1)
    triangle = np.eye(size) * values[..., None] + np.triu(np.random.uniform(-skew, skew, shape), 1)
    return rotation @ triangle @ rotation.swapaxes(-1, -2)


def new_matrix_with_real_eigvals_nd(shape: Shape) -> np.ndarray:
    """Random well-conditioned square matrices with real eigenvalues."""
    return _with_real_eigenvalues(shape, 0.1)


def new_sym_matrix_with_real_eigvals_nd(shape: Shape) -> np.ndarray:
    """Random well-conditioned symmetric matrices."""
    return _with_real_eigenvalues(shape, 0)


@use_np
def check_gluon_hybridize_consistency(
    net_builder: Callable[..., Any],
    data_l: Sequence[Any],
    numpy_func: Callable[..., Any] | None = None,
    test_grad: bool = True,
    rtol: float = 1e-4,
    atol: float = 1e-4,
) -> None:
    """Assert that a block gives the same output and input gradients once hybridized, and `numpy_func`'s."""
    net = net_builder(prefix="net_")
    net.initialize()

    def results() -> list[Any]:
        inputs = [array.copy() for array in data_l]
        found = [net(*inputs)]
        if test_grad:
            for array in inputs:
                array.attach_grad()
            with autograd.record():
                output = net(*inputs)
            output.backward(output)
            found += [output, *(array.grad for array in inputs)]
        return [array.asnumpy() for array in found]

    eager = results()
    net.hybridize()
    for hybridized, expected in zip(results(), eager):
        assert_almost_equal(hybridized, expected, rtol, atol)
    if numpy_func:
        assert_almost_equal(eager[0], numpy_func(*(array.asnumpy() for array in data_l)), rtol, atol)
