"""Matrix products on cuBLAS, which reads transposed and strided operands where they lie."""

import math
from collections.abc import Callable

import cupy
import numpy as np
from cupy_backends.cuda.libs import cublas

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT16, FLOAT32, FLOAT64
from mxparams.ops.kernels.cuda.elementwise import Fused
from mxparams.ops.kernels.cuda.normalization import normalized
from mxparams.ops.primitives.base import UNBOUNDED, Operands
from mxparams.ops.primitives.elementwise import finish
from mxparams.ops.primitives.products import product_shape

_CUDA_TYPES = {FLOAT32: 0, FLOAT64: 1, FLOAT16: 2}  # cudaDataType


def gemm(a: Array, b: Array, out: Array, accumulate: bool = False) -> Array:
    """`out = a @ b`, or `+=`, for matrices or equal stacks. The rows of `out` must be contiguous.

    float16 is summed in float32.
    """
    precision = np.promote_types(out.dtype, FLOAT32)
    alpha, beta = np.ones((), precision), np.array(accumulate, precision)
    a, b = (x if _lead(x) or _lead(x.swapaxes(-1, -2)) else x.copy() for x in (a, b))
    # cuBLAS is column-major, so it is asked for `out.T = b.T @ a.T`.
    cublas.gemmStridedBatchedEx(
        cupy.cuda.device.get_cublas_handle(),
        *(cublas.CUBLAS_OP_N if _lead(x) else cublas.CUBLAS_OP_T for x in (b, a)),
        *(b.shape[-1], a.shape[-2], a.shape[-1]),
        *(alpha.ctypes.data, *_described(b), *_described(a), beta.ctypes.data, *_described(out)),
        math.prod(out.shape[:-2]),
        _CUDA_TYPES[precision],
        cublas.CUBLAS_GEMM_DEFAULT,
    )
    return out


def _lead(matrices: Array) -> int:
    """The elements from one row to the next, or 0 unless each row is contiguous and follows the last."""
    (rows, columns), (down, across) = matrices.shape[-2:], matrices.strides[-2:]
    lead = columns if rows == 1 else down // matrices.itemsize
    is_forward = min(matrices.strides) >= 0
    return lead if is_forward and lead >= columns and (columns == 1 or across == matrices.itemsize) else 0


def _described(matrices: Array) -> tuple[int, ...]:
    stride = matrices.strides[0] // matrices.itemsize if matrices.ndim == 3 else 0
    lead = _lead(matrices) or _lead(matrices.swapaxes(-1, -2))
    return matrices.data.ptr, _CUDA_TYPES[matrices.dtype], lead, stride


def epilogue(bounds: tuple[float, float], eps: float = 0) -> Callable[..., Array]:
    """The steps that are fused into a layer, as one pass over its result. `norm` is as in `bn_apply`."""

    @Fused
    def steps(xp: Backend, y: Array, addend: Array, bias: Array = None, *norm: Array) -> None:
        z = y if bias is None else y + bias
        if norm and norm[0] is not None:
            z = normalized(xp, z, *norm, eps)  # type: ignore[call-arg]
        y[...] = finish(z, addend, bounds)

    def run(y: Array, *arrays: Array) -> Array:
        if bounds != UNBOUNDED or any(array is not None for array in arrays):
            steps(y, *arrays)
        return y

    return run


def matmul(call: Operands) -> Callable[..., Array]:
    """One product and at most one more pass."""
    shape, finished, is_stack = product_shape(call), epilogue(call.bounds), call.b.ndim > 2

    def matrices(x: Array) -> Array:
        return x.reshape(-1, *x.shape[-2 if is_stack else -1 :])

    def run(a: Array, b: Array, bias: Array = None, addend: Array = None, out: Array = None) -> Array:
        a, b = a.swapaxes(-1, -2) if call.transpose_a else a, b.swapaxes(-1, -2) if call.transpose_b else b
        y = out if out is not None and out.flags.c_contiguous else cupy.empty(shape, a.dtype)
        gemm(matrices(a), matrices(b), matrices(y))
        return finished(y, addend, bias)

    return run
