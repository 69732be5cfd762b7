"""Random shapes and arrays. They follow `numpy.random.seed`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams.context import Context
from mxparams.ops.errors import InvalidValue, Unsupported, require
from mxparams.ops.options import Shape
from mxparams.test_utils.references import assign_each


def rand_shape_nd(num_dim: int, dim: Any = 10, allow_zero_size: bool = False) -> Shape:
    """A shape of `num_dim` axes with sizes up to `dim`."""
    least = 0 if allow_zero_size else 1
    return tuple(np.random.randint(least, dim + 1, num_dim).tolist())


def rand_shape_2d(dim0: int = 10, dim1: int = 10, allow_zero_size: bool = False) -> Shape:
    """A shape of two axes, each with its own largest size."""
    return rand_shape_nd(1, dim0, allow_zero_size) + rand_shape_nd(1, dim1, allow_zero_size)


def rand_shape_3d(dim0: int = 10, dim1: int = 10, dim2: int = 10, allow_zero_size: bool = False) -> Shape:
    """A shape of three axes, each with its own largest size."""
    return rand_shape_2d(dim0, dim1, allow_zero_size) + rand_shape_nd(1, dim2, allow_zero_size)


def random_arrays(*shapes: Shape) -> Any:
    """Normal float32 values: one NumPy array for one shape, and otherwise a list."""
    drawn = [np.asarray(np.random.standard_normal(shape), np.float32) for shape in shapes]
    return drawn[0] if len(shapes) == 1 else drawn


def random_uniform_arrays(
    *shapes: Shape, low: float = 0.0, high: float = 1.0, dtype: Any = np.float32
) -> list[np.ndarray]:
    """A NumPy array of uniform values for each shape."""
    return [np.asarray(np.random.uniform(low, high, shape), dtype) for shape in shapes]


def random_sample(population: Any, k: int) -> list[Any]:
    """`k` different members of a sequence."""
    require(0 <= k <= len(population), f"cannot pick {k} out of {len(population)}")
    return [population[index] for index in np.random.permutation(len(population))[:k]]


def rand_ndarray(
    shape: Shape,
    stype: str = "default",
    density: float | None = None,
    dtype: Any = None,
    modifier_func: Callable[[Any], Any] | None = None,
    shuffle_csr_indices: bool = False,
    distribution: str | None = None,
    ctx: Context | None = None,
) -> Any:
    """A random NDArray: normal values if it is dense, and as `rand_sparse_ndarray` gives otherwise."""
    if stype == "default":
        return nd.array(random_arrays(shape), ctx, dtype)
    options: dict[str, Any] = dict(modifier_func=modifier_func, shuffle_csr_indices=shuffle_csr_indices)
    array, _ = rand_sparse_ndarray(shape, stype, density, dtype, distribution, ctx=ctx, **options)
    return array


def rand_sparse_ndarray(
    shape: Shape,
    stype: str,
    density: float | None = None,
    dtype: Any = None,
    distribution: str | None = None,
    data_init: float | None = None,
    rsp_indices: Any = None,
    modifier_func: Callable[[Any], Any] | None = None,
    shuffle_csr_indices: bool = False,
    ctx: Context | None = None,
) -> tuple[Any, tuple[Any, ...]]:
    """A sparse array of values from [0, 1), and its parts.

    The parts are (values, rows) for "row_sparse", and (indptr, indices, values) for "csr". `data_init` sets
    all values, and `modifier_func` maps those of a "row_sparse" array.
    """
    density = np.random.rand() if density is None else density
    require(0 <= density <= 1, f"density must be from 0 to 1, but it is {density}")
    dtype = dtype or np.float32

    def values(*sizes: int) -> np.ndarray:
        drawn = np.random.rand(*sizes)
        return (drawn if data_init is None else np.full(sizes, data_init)).astype(dtype)

    if stype == "row_sparse" and distribution in (None, "uniform"):
        rows = np.flatnonzero(np.random.rand(shape[0]) < density) if rsp_indices is None else rsp_indices
        data = assign_each(values(len(rows), *shape[1:]), modifier_func)
        return nd.sparse.row_sparse_array((data, rows), shape, ctx, dtype), (data, rows)
    if stype != "csr":
        raise InvalidValue(f"there are no random {stype!r} arrays with the distribution {distribution!r}")
    rows, columns = np.divmod(_csr_positions(shape, density, distribution or "uniform"), shape[1])
    if shuffle_csr_indices:
        columns = columns[np.lexsort((np.random.rand(len(rows)), rows))]
    indptr = np.searchsorted(rows, np.arange(shape[0] + 1))
    array = nd.sparse.csr_matrix((values(len(rows)), columns, indptr), shape, ctx, dtype)
    return array, (array.indptr, array.indices, array.data)


def create_sparse_array(
    shape: Shape,
    stype: str,
    data_init: float | None = None,
    rsp_indices: Any = None,
    dtype: Any = None,
    modifier_func: Callable[[Any], Any] | None = None,
    density: float = 0.5,
    shuffle_csr_indices: bool = False,
) -> Any:
    """The array of `rand_sparse_ndarray`, for rows given in any order."""
    rows = None if rsp_indices is None else np.sort(rsp_indices)
    array, _ = rand_sparse_ndarray(
        shape, stype, density, dtype, None, data_init, rows, modifier_func, shuffle_csr_indices
    )
    return array


def create_sparse_array_zd(
    shape: Shape,
    stype: str,
    density: float,
    data_init: Any = None,
    rsp_indices: Any = None,
    dtype: Any = None,
    modifier_func: Any = None,
    shuffle_csr_indices: bool = False,
) -> Any:
    """As `create_sparse_array`, but a "row_sparse" array has no rows beside those of `rsp_indices`."""
    density = 0 if stype == "row_sparse" else density
    return create_sparse_array(
        shape, stype, data_init, rsp_indices, dtype, modifier_func, density, shuffle_csr_indices
    )


def _csr_positions(shape: Shape, density: float, distribution: str) -> np.ndarray:
    """The flat indices of the stored elements, in order."""
    count = round(shape[0] * shape[1] * density)
    if distribution == "uniform":
        rng = np.random.default_rng(np.random.randint(2**31))  # it picks few of many without listing them
        return np.sort(rng.choice(shape[0] * shape[1], count, replace=False))
    if distribution != "powerlaw":
        raise Unsupported(f"the distribution must be 'uniform' or 'powerlaw', but it is {distribution!r}")
    # Every row has one element, and each is twice as long as the last until the count is used up.
    require(count >= 2 * shape[0], f"a power law needs two elements a row, but the density gives {count}")
    further = np.minimum(2.0 ** np.arange(1, shape[0] + 1).clip(max=62), shape[1]).astype(int) - 1
    lengths = 1 + np.diff(np.minimum(further.cumsum(), count - shape[0]), prepend=0)
    return np.concatenate([row * shape[1] + np.arange(length) for row, length in enumerate(lengths)])
