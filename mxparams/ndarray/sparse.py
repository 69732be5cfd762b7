"""`mx.nd.sparse`: making sparse arrays, and the operators that have a sparse form."""

from numbers import Integral as _Integral
from typing import Any

import numpy as np

from mxparams._frontend.functions import Functions as _Functions
from mxparams._frontend.namespaces import operators_in as _operators_in
from mxparams._frontend.wrapper import unwrapping
from mxparams.context import Context
from mxparams.executor.devices import device_of, is_cupy, to_host
from mxparams.ndarray import creation as _creation
from mxparams.ndarray import ndarray as _front
from mxparams.ndarray.ndarray import NDArray, allocate, wrap
from mxparams.ndarray.sparse_ndarray import BaseSparseNDArray, CSRNDArray, RowSparseNDArray  # noqa: F401
from mxparams.ops.backend import scipy
from mxparams.ops.dtypes import INT64, as_dtype
from mxparams.ops.errors import InvalidValue, kind_of, require
from mxparams.ops.options import NonNegative, Option
from mxparams.ops.sparse.storage import Csr, RowSparse

_SHAPE = Option("shape", tuple[NonNegative, ...], ())


def zeros(stype: str, shape: Any, ctx: Context | None = None, dtype: Any = None) -> Any:
    """An array of this storage with nothing stored."""
    return allocate(_SHAPE.parse(shape), as_dtype(dtype), device_of(ctx), stype)


empty = zeros


def array(source_array: Any, ctx: Context | None = None, dtype: Any = None) -> Any:
    """A copy of a sparse NDArray, or of a SciPy sparse matrix as csr. It keeps its dtype by default."""
    if hasattr(source_array, "tocsr"):
        return _creation.array(source_array, ctx, dtype)
    if not isinstance(source_array, BaseSparseNDArray):
        raise InvalidValue(f"sparse.array takes a sparse array, not {kind_of(source_array)}; see tostype")
    return source_array.copyto(
        zeros(source_array.stype, source_array.shape, ctx, _dtype(source_array, dtype))
    )


@unwrapping
def csr_matrix(arg1: Any, shape: Any = None, ctx: Context | None = None, dtype: Any = None) -> Any:
    """A csr matrix from a dense or sparse one, a shape, `(data, indices, indptr)` or `(data, (row, col))`."""
    if not isinstance(arg1, tuple) or _is_shape(arg1):
        return _converted("csr", arg1, shape, ctx, dtype)
    if len(arg1) == 2:
        data, coordinates = np.asarray(arg1[0]), tuple(np.asarray(part).astype(INT64) for part in arg1[1])
        try:
            matrix = scipy(np, "sparse").coo_matrix(
                (data.astype(np.result_type(data, np.float32)), coordinates), shape
            )
        except (TypeError, ValueError) as error:
            raise InvalidValue(f"csr_matrix: {error}") from None
        return array(matrix, ctx, data.dtype if dtype is None else dtype)
    require(len(arg1) == 3, f"csr_matrix takes (data, indices, indptr), not a tuple of {len(arg1)}")
    values, columns, starts = _parts(arg1, ctx, dtype)
    require(
        values.ndim == 1 and len(starts), "csr_matrix: data must have one axis, and indptr at least one item"
    )
    shape = _SHAPE.parse((len(starts) - 1, _extent(columns)) if shape is None else shape)
    require(len(shape) == 2, f"a csr array cannot have shape {shape}")
    return wrap(Csr(values, (starts, columns), shape, unchecked=True), device_of(ctx))


@unwrapping
def row_sparse_array(arg1: Any, shape: Any = None, ctx: Context | None = None, dtype: Any = None) -> Any:
    """A row_sparse array from a dense or sparse one, a shape, or `(data, indices)`."""
    if not isinstance(arg1, tuple) or _is_shape(arg1):
        return _converted("row_sparse", arg1, shape, ctx, dtype)
    require(len(arg1) == 2, f"row_sparse_array takes (data, indices), not a tuple of {len(arg1)}")
    values, rows = _parts(arg1, ctx, dtype)
    shape = _SHAPE.parse((_extent(rows), *values.shape[1:]) if shape is None else shape)
    values = values if values.size else values.reshape(0, *shape[1:])
    require(
        values.ndim == len(shape), f"data of shape {values.shape} are no rows of an array of shape {shape}"
    )
    return wrap(RowSparse(values, (rows,), shape, unchecked=True), device_of(ctx))


def _converted(stype: str, source: Any, shape: Any, ctx: Context | None, dtype: Any) -> Any:
    if isinstance(source, tuple):
        result = zeros(stype, source, ctx, dtype)
    else:
        result = _creation.array(source, ctx, _dtype(source, dtype))
        result = result if result.stype == stype else result.tostype(stype)
    require(
        shape is None or _SHAPE.parse(shape) == result.shape,
        f"shape is {shape}, but the data have {result.shape}",
    )
    return result


def _parts(parts: tuple[Any, ...], ctx: Context | None, dtype: Any) -> list[Any]:
    """Raw copies of the values, and of the index arrays that follow them."""
    indices = [_creation.array(part, ctx, INT64)._data for part in parts[1:]]
    require(all(part.ndim == 1 for part in indices), "indices and indptr must have one axis")
    return [_creation.array(parts[0], ctx, _dtype(parts[0], dtype))._data, *indices]


def _dtype(source: Any, dtype: Any) -> Any:
    typed = isinstance(source, NDArray | np.ndarray) or is_cupy(source) or hasattr(source, "tocsr")
    return source.dtype if dtype is None and typed else dtype


def _is_shape(parts: tuple[Any, ...]) -> bool:
    return all(isinstance(part, _Integral) for part in parts)


def _extent(indices: Any) -> int:
    require(len(indices), "with no indices, the shape must be given")
    return int(to_host(indices).max()) + 1


add, subtract, multiply, divide = _Functions.add, _Functions.subtract, _Functions.multiply, _Functions.divide
__getattr__, __dir__ = _operators_in(globals(), _front.array_function, "_sparse_")
