"""The NDArrays with sparse storage."""

import warnings
from typing import Any, NoReturn

import numpy as np

from mxparams._frontend import operand
from mxparams._frontend.operand import Arithmetic
from mxparams.executor.devices import to_host
from mxparams.executor.values import SparseValue, Value
from mxparams.ndarray import indexing
from mxparams.ndarray.ndarray import NDArray, allocate, call, wrap
from mxparams.ops.backend import scipy
from mxparams.ops.declaration import Array
from mxparams.ops.dtypes import as_dtype
from mxparams.ops.errors import InvalidValue, OutOfRange, Unsupported

_KEEP_SPARSE = (operand.ADD, operand.SUBTRACT, operand.MULTIPLY)


class BaseSparseNDArray(SparseValue, NDArray):
    """An array that stores only some of its elements. An operator with no sparse form takes a dense copy."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"\n<{type(self).__name__} {'x'.join(map(str, self.shape))} @{self.context}>"

    @property
    def data(self) -> NDArray:
        """A copy of the stored values."""
        return self._part(self._data.values)

    @property
    def indices(self) -> NDArray:
        """A copy of the stored rows' numbers or, for csr, of the values' columns."""
        return self._part(self._data.aux[-1])

    @property
    def _num_aux(self) -> int:
        return len(self._data.aux)

    def check_format(self, full_check: bool = True) -> None:
        """Raise if the indices are out of bounds or, with `full_check`, out of order."""
        self._spec.device.run(self._data.check_bounds)
        if full_check:
            self._spec.device.run(self._data.check_order)

    def astype(self, dtype: Any, copy: bool = True) -> NDArray:
        """The array in another dtype, with the same storage."""
        if not copy and as_dtype(dtype) is self._spec.dtype:
            return self
        return self.copyto(allocate(self.shape, as_dtype(dtype), self._spec.device, self.stype))

    def reshape(self, *sizes: Any, **options: Any) -> NoReturn:
        """Not supported: there can be no view of a sparse array in another shape."""
        raise Unsupported(f"a {self.stype} array has no view in another shape; use mx.nd.reshape")

    def __getitem__(self, key: Any) -> NDArray:
        if _is_everything(key):
            return self
        raise InvalidValue(f"a {self.stype} array cannot be indexed with {key!r}; see retain and tostype")

    def __setitem__(self, key: Any, value: Any) -> None:
        if not _is_everything(key):
            raise InvalidValue(f"only the whole of a {self.stype} array can be assigned to, as in `x[:] = y`")
        if isinstance(value, NDArray) and value.shape == self.shape:
            if value is not self:
                value.copyto(self)
        elif np.ndim(value) == 0 and value == 0:
            self._clear()
        else:
            if isinstance(value, np.ndarray):
                warnings.warn("a sparse array is filled through a dense one", RuntimeWarning, stacklevel=2)
            dense = allocate(self.shape, self._spec.dtype, self._spec.device)
            indexing.write(dense, ..., value)
            dense.copyto(self)

    def _combine(self, arithmetic: Arithmetic, other: Any, reflected: bool, out: Any = ()) -> Any:
        if arithmetic in _KEEP_SPARSE and isinstance(other, Value) and other._spec.shape == self.shape:
            arithmetic = arithmetic._replace(arrays=arithmetic.symbols)  # the form that does not broadcast
        return super()._combine(arithmetic, other, reflected, out)

    def _part(self, raw: Array) -> NDArray:
        return wrap(self._spec.device.run(raw.copy), self._spec.device)


class RowSparseNDArray(BaseSparseNDArray):
    """An array most of whose rows are zero: `data` holds the others, and `indices` their numbers."""

    __slots__ = ()

    def retain(self, indices: NDArray, **options: Any) -> Any:
        """The rows that `indices` names, and no others."""
        return call("_sparse_retain", self, indices, **options)


class CSRNDArray(BaseSparseNDArray):
    """Compressed sparse rows: row i has the `data` and `indices` from `indptr[i]` to `indptr[i + 1]`."""

    __slots__ = ()

    @property
    def indptr(self) -> NDArray:
        """A copy of where each row starts, and where the last one ends."""
        return self._part(self._data.aux[0])

    def asscipy(self) -> Any:
        """A copy as a `scipy.sparse.csr_matrix`."""
        self.check_format(full_check=False)
        host = to_host(self._data)
        return scipy(np, "sparse").csr_matrix((host.values, *host.aux[::-1]), self.shape, copy=True)

    def __getitem__(self, key: Any) -> NDArray:
        if isinstance(key, int | np.integer):
            if not -len(self) <= key < len(self):
                raise OutOfRange(f"there is no row {key} in a matrix of shape {self.shape}")
            key = slice(key, key + 1 or None)
        if _is_everything(key) or not isinstance(key, slice) or key.step not in (None, 1):
            return super().__getitem__(key)
        return call("slice", self, begin=(key.start,), end=(key.stop,))


def _is_everything(key: Any) -> bool:
    return key is ... or (isinstance(key, slice) and key == slice(None))


NDArray._sparse_classes = {"row_sparse": RowSparseNDArray, "csr": CSRNDArray}
