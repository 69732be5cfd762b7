"""`mx.nd.np`: the functions of `mx.np`, as `F.np` gives them to a block that runs at once."""

from typing import Any

import numpy as _onp

from mxparams._frontend.numpy.base import only as _only
from mxparams._frontend.numpy.modules import classic_functions as _classic_functions
from mxparams._frontend.numpy.modules import fill_np as _fill_np
from mxparams.executor.devices import device_of as _device_of
from mxparams.ndarray import creation as _creation
from mxparams.ndarray import numpy_array as _front
from mxparams.ndarray.ndarray import NDArray as _NDArray
from mxparams.ndarray.numpy_array import ndarray
from mxparams.ops.errors import InvalidValue as _InvalidValue

_fill_np(globals(), ndarray, _front.array_function)
_classic = _classic_functions("mxparams.ndarray", ndarray, _front.array_function)


def array(object: Any, dtype: Any = None, ctx: Any = None) -> ndarray:
    """A new array with these values. Its dtype is that of the source if it has one, and otherwise float32."""
    if isinstance(object, _NDArray) and not object._is_numpy:
        raise _InvalidValue("array: convert a classic NDArray with as_np_ndarray(), which copies nothing")
    dtype = getattr(object, "dtype", None) if dtype is None else dtype
    if isinstance(object, ndarray):
        return object.astype(dtype).as_in_ctx(_device_of(ctx).context)
    return _creation.array(object, ctx, dtype).as_np_ndarray()


def empty(shape: Any, dtype: Any = None, order: str = "C", ctx: Any = None) -> ndarray:
    """A new array whose values are not meant to be read before they are written."""
    _only("empty", order=(order, "C"))
    return _creation.empty(shape, ctx, dtype).as_np_ndarray()


def genfromtxt(*args: Any, ctx: Any = None, **kwargs: Any) -> ndarray:
    """`numpy.genfromtxt`, as an array on a device."""
    return array(_onp.genfromtxt(*args, **kwargs), ctx=ctx)


def shape(a: Any) -> tuple[int, ...]:
    """The size of each axis."""
    return a.shape if isinstance(a, ndarray) else _onp.shape(a)


def nonzero(a: ndarray) -> tuple[ndarray, ...]:
    """For each axis, the indices of the elements that are not 0."""
    return a.nonzero()


def shares_memory(a: ndarray, b: ndarray, max_work: Any = None) -> bool:
    """Whether two arrays overlap in memory. The answer is always exact."""
    return _front.call("_npi_share_memory", a, b).item()


may_share_memory = shares_memory


def broadcast_arrays(*args: ndarray) -> list[ndarray]:
    """The arrays stretched to their common shape."""
    common = _onp.broadcast_shapes(*(item.shape for item in args))
    return [item if item.shape == common else item.broadcast_to(common) for item in args]


def meshgrid(*xi: ndarray, copy: bool = True, sparse: bool = False, indexing: str = "xy") -> list[ndarray]:
    """For each vector, its values along one axis of their grid. With "xy" the first two axes are swapped."""
    _only("meshgrid", copy=(copy, True), sparse=(sparse, False))
    if indexing not in ("xy", "ij"):
        raise _InvalidValue(f"meshgrid: indexing must be 'xy' or 'ij', not {indexing!r}")
    axes = [1, 0, *range(2, len(xi))] if indexing == "xy" and len(xi) > 1 else range(len(xi))
    return broadcast_arrays(*(x.reshape(-1, *[1] * (len(xi) - 1 - axis)) for x, axis in zip(xi, axes)))
