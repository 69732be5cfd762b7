"""Making NDArrays: from Python and NumPy values, from nothing, and from other arrays."""

from collections.abc import Sequence
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np

from mxparams._frontend.wrapper import unwrapping
from mxparams.context import Context
from mxparams.executor.devices import Device, device_holding, device_of, is_cupy
from mxparams.ndarray.indexing import host_array
from mxparams.ndarray.ndarray import NDArray, allocate, call, wrap
from mxparams.ops.dtypes import INT64, as_dtype
from mxparams.ops.errors import InvalidValue, MXNetError
from mxparams.ops.options import NonNegative, Option
from mxparams.ops.sparse.storage import Csr

_SHAPE = Option("shape", tuple[NonNegative, ...], ())


@unwrapping
def array(source_array: Any, ctx: Context | None = None, dtype: Any = None) -> NDArray:
    """A new array with these values. Its dtype is float32 unless one is given or the source is an NDArray."""
    device = device_of(ctx)
    if hasattr(source_array, "tocsr"):
        return _from_scipy(source_array, device, dtype)
    if isinstance(source_array, NDArray):
        return source_array.astype(source_array.dtype if dtype is None else dtype).as_in_context(
            device.context
        )
    source = source_array if is_cupy(source_array) else host_array(source_array, as_dtype(dtype))
    return wrap(device.run(device.receive(source).astype, as_dtype(dtype), "C"), device)


def empty(shape: Any, ctx: Context | None = None, dtype: Any = None, stype: str | None = None) -> NDArray:
    """A new array whose values are not meant to be read before they are written."""
    try:
        return allocate(_SHAPE.parse(shape), as_dtype(dtype), device_of(ctx), stype or "default")
    except MemoryError as error:
        raise MXNetError(f"empty: out of memory. {error}") from None


def zeros(
    shape: Any, ctx: Context | None = None, dtype: Any = None, stype: str | None = None, **kwargs: Any
) -> NDArray:
    """A new array of zeros."""
    if stype not in (None, "default"):
        return empty(shape, ctx, dtype, stype, **kwargs)
    return call("_zeros", shape=shape, ctx=ctx, dtype=as_dtype(dtype), **kwargs)


def ones(shape: Any, ctx: Context | None = None, dtype: Any = None, **kwargs: Any) -> NDArray:
    """A new array of ones."""
    return call("_ones", shape=shape, ctx=ctx, dtype=as_dtype(dtype), **kwargs)


@unwrapping
def full(
    shape: Any, val: Any, ctx: Context | None = None, dtype: Any = None, out: NDArray | None = None
) -> NDArray:
    """A new array, or `out`, filled with a value."""
    result = empty(shape, ctx, dtype) if out is None else out
    result[...] = val
    return result


def arange(
    start: float,
    stop: float | None = None,
    step: float = 1.0,
    repeat: int = 1,
    infer_range: bool | None = None,
    ctx: Context | None = None,
    dtype: Any = None,
) -> NDArray:
    """Evenly spaced values from `start` up to `stop`, each `repeat` times. `infer_range` has no effect."""
    return call("_arange", start=start, stop=stop, step=step, repeat=repeat, ctx=ctx, dtype=as_dtype(dtype))


def linspace(
    start: float, stop: float, num: int, endpoint: bool = True, ctx: Context | None = None, dtype: Any = None
) -> NDArray:
    """`num` evenly spaced values from `start` to `stop`."""
    return call(
        "_linspace", start=start, stop=stop, num=num, endpoint=endpoint, ctx=ctx, dtype=as_dtype(dtype)
    )


def eye(
    N: int, M: int = 0, k: int = 0, ctx: Context | None = None, dtype: Any = None, **kwargs: Any
) -> NDArray:
    """A matrix of N rows and M columns (N, if M is 0) with ones on its k-th diagonal."""
    return call("_eye", N=N, M=M, k=k, ctx=ctx, dtype=as_dtype(dtype), **kwargs)


@unwrapping
def concatenate(arrays: Sequence[NDArray], axis: int = 0, always_copy: bool = True) -> NDArray:
    """The arrays joined along an axis."""
    return arrays[0] if len(arrays) == 1 and not always_copy else call("Concat", *arrays, dim=axis)


@unwrapping
def moveaxis(tensor: NDArray, source: Any, destination: Any) -> NDArray:
    """A copy with some axes in new places."""
    # NumPy works out the order on an array that needs no memory: each axis is marked by its stride.
    marked = np.lib.stride_tricks.as_strided(np.empty(0, np.uint8), (0,) * tensor.ndim, range(tensor.ndim))
    source, destination = ([axes] if isinstance(axes, Integral) else axes for axes in (source, destination))
    return call("transpose", tensor, np.moveaxis(marked, source, destination).strides)


@unwrapping
def onehot_encode(indices: NDArray, out: NDArray) -> NDArray:
    """Fill each row of `out` with zeros and a one at that row's index."""
    return call("_onehot_encode", indices, out, out=out)


def from_numpy(ndarray: Any, zero_copy: bool = True) -> NDArray:
    """An NDArray on a NumPy or CuPy array's memory. As in MXNet, a NumPy array then turns read-only."""
    if not zero_copy:
        return array(ndarray, device_holding(ndarray).context, ndarray.dtype)
    if is_cupy(ndarray) or not ndarray.flags.c_contiguous:  # `shared` refuses the latter
        return shared(ndarray)
    with suppress(ValueError):  # memory that nobody can write to, such as that of bytes, is copied
        ndarray.flags.writeable = True
    result = shared(ndarray.view(np.ndarray) if ndarray.flags.writeable else np.array(ndarray))
    ndarray.flags.writeable = False
    return result


def from_dlpack(dlpack: Any) -> NDArray:
    """An NDArray on the memory of a DLPack capsule, or of an array of PyTorch, NumPy or CuPy."""
    from mxparams.ndarray.dlpack import raw_array

    return shared(raw_array(dlpack))


def shared(raw: Any) -> NDArray:
    """An NDArray on the memory of a raw array."""
    if not raw.flags.c_contiguous:
        raise InvalidValue("only a C-contiguous array can share its memory with an NDArray; copy it first")
    return wrap(raw, device_holding(raw))


def _from_scipy(source: Any, device: Device, dtype: Any) -> NDArray:
    matrix = source.tocsr(copy=True)
    matrix.sum_duplicates()
    values = host_array(matrix.data, as_dtype(matrix.dtype if dtype is None else dtype))
    aux = matrix.indptr.astype(INT64), matrix.indices.astype(INT64)
    return wrap(device.receive(Csr(values, aux, matrix.shape, unchecked=True)), device)
