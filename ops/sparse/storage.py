"""Raw sparse arrays: values, and where they lie. Their parts are NumPy's arrays or CuPy's.

Both kinds are values at sorted positions, so most code serves both. For `RowSparse` a position is a row,
and holds a whole slice. For `Csr` it is the flat index of one element.
"""

import math
from collections.abc import Callable
from importlib import import_module
from typing import Any, ClassVar, Self

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import InvalidValue, require
from mxparams.ops.options import Shape
from mxparams.ops.sparse.form import CSR, DENSE, ROWS
from mxparams.ops.tensor.indexing import sum_rows_at


def backend_of(array: Array) -> Backend:
    """NumPy or CuPy, whichever holds a dense array."""
    return np if isinstance(array, np.ndarray | np.generic) else import_module("cupy")


class Sparse:
    """The base of both kinds. `aux` holds the int64 index arrays, in the order of MXNet's files.

    Parts that a user supplied are `unchecked`, and must pass through `tidied` before they are computed with.
    """

    __array_ufunc__ = None  # so that `dense + sparse` comes here
    stype: ClassVar[str]

    def __init__(self, values: Array, aux: tuple[Array, ...], shape: Shape, unchecked: bool = False) -> None:
        self.values, self.aux, self.shape, self.unchecked = values, aux, shape, unchecked

    @classmethod
    def at(cls, positions: Array, values: Array, shape: Shape) -> Self:
        """Values at positions that are sorted and distinct."""
        raise NotImplementedError

    @classmethod
    def cells(cls, dense: Array) -> Array:
        """A dense array as one whose first axis runs over the positions."""
        raise NotImplementedError

    def positions(self) -> Array:
        """Where each of the values lies."""
        raise NotImplementedError

    def picked(self, dense: Array) -> Array:
        """The values, at these positions, of a dense array that broadcasts to this shape."""
        raise NotImplementedError

    def check_bounds(self) -> None:
        """Raise if the index arrays do not fit the values and the shape."""
        raise NotImplementedError

    @classmethod
    def empty(cls, xp: Backend, shape: Shape, dtype: np.dtype) -> Self:
        """All zeros."""
        cls._check_axes(shape)
        cell = shape[1:] if cls is RowSparse else ()
        return cls.at(xp.zeros(0, np.int64), xp.zeros((0, *cell), dtype), shape)

    @classmethod
    def from_dense(cls, dense: Array) -> Self:
        """The positions that are not all zero."""
        xp = backend_of(dense)
        cls._check_axes(dense.shape)
        cells = cls.cells(dense)
        positions = xp.flatnonzero((cells != 0).any(axis=tuple(range(1, cells.ndim))))
        return cls.at(positions, cells[positions], dense.shape)

    @classmethod
    def summed(cls, positions: Array, values: Array, shape: Shape) -> Self:
        """Values at positions in any order, where those at the same one add up."""
        xp = backend_of(values)
        distinct, places = xp.unique(positions, return_inverse=True)
        rows = values.reshape(len(values), math.prod(values.shape[1:]))
        sums = sum_rows_at(xp, rows, places, len(distinct))
        return cls.at(distinct, sums.reshape(len(distinct), *values.shape[1:]), shape)

    @property
    def xp(self) -> Backend:
        """The module of its parts."""
        return backend_of(self.values)

    @property
    def dtype(self) -> np.dtype:
        """The type of the values."""
        return self.values.dtype

    @property
    def size(self) -> int:
        """The number of elements, zeros included."""
        return math.prod(self.shape)

    def check_order(self) -> None:
        """Raise unless the positions are sorted and distinct."""
        require(self._is_sorted(), f"the indices of a {self.stype} array must rise, and never repeat")

    def tidied(self) -> Self:
        """The same array, known to be in bounds and in order."""
        if self.unchecked:
            self.check_bounds()
            if not self._is_sorted():
                return self.summed(self.positions(), self.values, self.shape)
            self.unchecked = False
        return self

    def dense(self) -> Array:
        """A new dense array."""
        tidy, result = self.tidied(), self.xp.zeros(self.shape, self.dtype)
        self.cells(result)[tidy.positions()] = tidy.values
        return result

    def gather(self, positions: Array) -> Array:
        """The values at any positions: zeros where none are stored."""
        xp, stored = self.xp, self.positions()
        if self.stype == ROWS and len(stored) == self.shape[0]:
            return self.values.take(positions, axis=0)
        if not len(stored):
            return xp.zeros(positions.shape + self.values.shape[1:], self.dtype)
        places = xp.minimum(xp.searchsorted(stored, positions), len(stored) - 1)
        found = self.values.take(places, axis=0)
        found[stored[places] != positions] = 0
        return found

    def with_values(self, values: Array) -> Self:
        """Other values at the same positions. Index arrays are never written to, so they are shared."""
        return type(self)(values, self.aux, self.shape, self.unchecked)

    def mapped(self, move: Callable[[Array], Array]) -> Self:
        """The array with a function applied to each part, to move it to another device."""
        return type(self)(move(self.values), tuple(map(move, self.aux)), self.shape, self.unchecked)

    def copy(self) -> Self:
        """A copy."""
        return self.with_values(self.values.copy())

    def astype(self, dtype: Any, copy: bool = True) -> Self:
        """The array in another dtype."""
        return self.with_values(self.values.astype(dtype, copy=copy))

    def become(self, other: "Sparse") -> None:
        """Take over the parts of an array of the same kind, so that all who hold this one see them."""
        self.values, self.aux, self.unchecked = other.values, other.aux, other.unchecked

    def __add__(self, other: Any) -> Any:
        if type(other) is not type(self):
            return self.dense() + as_storage(other, DENSE)
        xp, parts = self.xp, (self.tidied(), other.tidied())
        positions = xp.concatenate([part.positions() for part in parts])
        return self.summed(positions, xp.concatenate([part.values for part in parts]), self.shape)

    __radd__ = __add__

    @classmethod
    def _check_axes(cls, shape: Shape) -> None:
        fits = len(shape) >= 1 if cls is RowSparse else len(shape) == 2
        require(fits, f"a {cls.stype} array cannot have shape {shape}")

    def _is_sorted(self) -> bool:
        positions = self.positions()
        return bool((positions[1:] > positions[:-1]).all())

    def _check_indices(self, indices: Array, axis: int) -> None:
        require(
            len(indices) == len(self.values),
            f"there are {len(indices)} indices for {len(self.values)} values",
        )
        if len(indices) and not 0 <= int(indices.min()) <= int(indices.max()) < self.shape[axis]:
            span = f"{int(indices.min())} to {int(indices.max())}"
            raise InvalidValue(f"a {self.stype} array of shape {self.shape} has indices from {span}")


class RowSparse(Sparse):
    """Some rows of an array; all others are zero."""

    stype = ROWS

    @classmethod
    def at(cls, positions: Array, values: Array, shape: Shape) -> Self:
        return cls(values, (positions,), shape)

    @classmethod
    def cells(cls, dense: Array) -> Array:
        return dense

    def positions(self) -> Array:
        return self.aux[0]

    def picked(self, dense: Array) -> Array:
        return self.xp.broadcast_to(dense, self.shape)[self.positions()]

    def check_bounds(self) -> None:
        require(
            self.values.shape[1:] == self.shape[1:],
            f"rows of {self.values.shape[1:]} do not fit {self.shape}",
        )
        self._check_indices(self.aux[0], 0)

    def filled(self) -> Array:
        """Store every row from now on, and return the values, which then are the dense array."""
        if self.unchecked or len(self.values) != self.shape[0]:
            self.become(self.at(self.xp.arange(self.shape[0]), self.dense(), self.shape))
        return self.values


class Csr(Sparse):
    """A matrix as compressed sparse rows: `aux` is where each row starts, and each value's column."""

    stype = CSR

    @classmethod
    def at(cls, positions: Array, values: Array, shape: Shape) -> Self:
        xp, (rows, columns) = backend_of(values), shape
        starts = xp.searchsorted(positions, xp.arange(rows + 1) * columns)
        firsts = _repeated(xp, xp.arange(rows) * columns, starts, len(positions))  # quicker than `%`
        return cls(values, (starts, positions - firsts), shape)

    @classmethod
    def cells(cls, dense: Array) -> Array:
        return dense.reshape(-1)

    def positions(self) -> Array:
        xp, (rows, columns) = self.xp, self.shape
        return _repeated(xp, xp.arange(rows) * columns, self.aux[0], len(self.values)) + self.columns()

    def picked(self, dense: Array) -> Array:
        height, width = (1, 1, *dense.shape)[-2:]
        places = self.columns() if width > 1 else 0
        return dense.reshape(-1)[self.rows() * width + places if height > 1 else places]

    def columns(self) -> Array:
        """The column of each value."""
        return self.aux[1]

    def rows(self) -> Array:
        """The row of each value."""
        return _repeated(self.xp, self.xp.arange(self.shape[0]), self.aux[0], len(self.values))

    def check_bounds(self) -> None:
        starts, count = self.aux[0], len(self.values)
        fits = len(starts) == self.shape[0] + 1 and int(starts[0]) == 0 and int(starts[-1]) == count
        rises = fits and bool((starts[1:] >= starts[:-1]).all())
        require(rises, f"indptr must rise from 0 to {count}, the number of values, in {self.shape[0]} steps")
        self._check_indices(self.columns(), 1)

    def take_rows(self, rows: Array) -> Self:
        """The matrix made of these rows."""
        xp, (starts, columns) = self.xp, self.aux
        ends = xp.concatenate([xp.zeros(1, np.int64), xp.cumsum(starts[rows + 1] - starts[rows])])
        count = int(ends[-1])
        sources = xp.arange(count) + _repeated(xp, starts[rows] - ends[:-1], ends, count)
        return type(self)(self.values[sources], (ends, columns[sources]), (len(rows), self.shape[1]))


KINDS: dict[str, type[Sparse]] = {kind.stype: kind for kind in (RowSparse, Csr)}


def as_storage(array: Any, stype: str) -> Any:
    """A raw array of any storage in this one. It is the same object if it has that storage already."""
    if getattr(array, "stype", DENSE) == stype:
        return array
    dense = array.dense() if isinstance(array, Sparse) else array
    return dense if stype == DENSE else KINDS[stype].from_dense(dense)


def _repeated(xp: Backend, values: Array, starts: Array, count: int) -> Array:
    """For each of `count` items, the value of the run that it is in."""
    if xp is np:
        return values.repeat(starts[1:] - starts[:-1])
    return values[xp.searchsorted(starts, xp.arange(count), side="right") - 1]  # `repeat` would wait
