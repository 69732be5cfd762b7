"""Lists of `(name, array)` pairs. The names with an underscore are MXNet's, and scripts import them."""

import sys
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams._frontend.wrapper import unwrapping
from mxparams.ops.errors import InvalidType, require

NamedArrays = list[tuple[str, Any]]


def is_on_disk(array: object) -> bool:
    """Whether this is an h5py dataset, which is read a batch at a time."""
    h5py = sys.modules.get("h5py")
    return h5py is not None and isinstance(array, h5py.Dataset)


def is_csr(array: object) -> bool:
    """Whether this is an NDArray with compressed sparse rows."""
    return getattr(array, "stype", None) == "csr"


@unwrapping
def _init_data(data: Any, allow_empty: bool, default_name: str) -> NamedArrays:
    """An array, or a list or dict of them, as named NDArrays in the order of their names."""
    if data is None:
        data = []
    elif hasattr(data, "shape"):
        data = [data]
    if isinstance(data, list | tuple):
        names = [default_name] if len(data) == 1 else [f"_{n}_{default_name}" for n in range(len(data))]
        data = dict(zip(names, data))
    if not isinstance(data, dict):
        raise InvalidType(
            f"{default_name} must be an array, or a list or dict of arrays, not {type(data).__name__}"
        )
    require(data or allow_empty, f"{default_name} needs at least one array")
    return [(name, _as_array(name, data[name])) for name in sorted(data)]


def _as_array(name: str, value: Any) -> Any:
    if isinstance(value, nd.NDArray) or is_on_disk(value):
        return value
    if hasattr(value, "tocsr"):
        return _from_scipy(value.tocsr(), None)
    try:
        return nd.array(value)
    except (TypeError, ValueError) as error:
        raise InvalidType(f"{name!r}: {error}") from error


def _from_scipy(matrix: Any, ctx: Any) -> Any:
    matrix = matrix.sorted_indices()
    parts = matrix.data, matrix.indices, matrix.indptr
    return nd.sparse.csr_matrix(parts, shape=matrix.shape, ctx=ctx, dtype=matrix.dtype)


def _has_instance(data: NamedArrays, dtype: type) -> bool:
    """Whether any of the arrays is of this class."""
    return any(isinstance(array, dtype) for _, array in data)


def _getdata_by_idx(data: NamedArrays, idx: np.ndarray, axis: int = 0) -> NamedArrays:
    """The arrays with their examples in the order `idx`. Those on disk stay as they are."""
    return [(name, array if is_on_disk(array) else _reordered(array, idx, axis)) for name, array in data]


def _reordered(array: Any, order: np.ndarray, axis: int) -> Any:
    if is_csr(array):
        return _from_scipy(array.asscipy()[order], array.context)
    values = array.asnumpy().take(order, axis)
    # MXNet's shuffle turns everything into float32, and networks get bound to that. Large ids are spared.
    too_large = values.dtype.kind in "iu" and (values.astype(np.float32) != values).any()
    return nd.array(values, array.context, values.dtype if too_large else np.float32)
