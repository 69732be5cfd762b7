"""Array code that many operators share, and the few things that NumPy and CuPy spell differently."""

import math
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.options import Shape
from mxparams.ops.primitives.sums import summed


def scipy(xp: Backend, name: str) -> Any:
    """A part of SciPy ("special", "linalg", "sparse"), or CuPy's version of it."""
    if not isinstance(xp, ModuleType):
        return xp  # a tracer has these functions itself
    return import_module(f"scipy.{name}" if xp is np else f"cupyx.scipy.{name}")


def distinct(xp: Backend, values: Array) -> Array:
    """`unique`, by sorting. NumPy's own hashes them first, which takes many times as long."""
    ranked = xp.sort(values, axis=None)
    return ranked[_starts_of_runs(xp, ranked)]


def merged(xp: Backend, runs: Sequence[Array]) -> tuple[Array, Array]:
    """`unique` of some sorted vectors together, and where in it each of their values lies."""
    values = xp.concatenate(runs)
    order = values.argsort(kind="stable") if xp is np else values.argsort()  # a stable sort merges runs
    ranked, places = values[order], xp.empty(len(values), np.int64)
    is_first = _starts_of_runs(xp, ranked)
    places[order] = is_first.cumsum() - 1
    return ranked[is_first], places


def _starts_of_runs(xp: Backend, ranked: Array) -> Array:
    is_first = xp.ones(len(ranked), bool)
    is_first[1:] = ranked[1:] != ranked[:-1]
    return is_first


def zeros_to_sum_in(xp: Backend, shape: Shape, dtype: np.dtype, out: Array = None) -> Array:
    """Zeros wide enough for sums of a dtype. They may overwrite `out`, a contiguous array of their size."""
    if dtype.itemsize < 4:  # CuPy has no atomic addition for these
        return xp.zeros(shape, np.promote_types(dtype, np.float32))
    if out is None:
        return xp.zeros(shape, dtype)
    out.fill(0)
    return out.reshape(shape)


def scatter_add(xp: Backend, shape: Shape, key: Any, values: Array, out: Array = None) -> Array:
    """Zeros with `values` added at `key`, where repeated indices accumulate. It may overwrite `out`."""
    total = zeros_to_sum_in(xp, shape, values.dtype, out)
    xp.add.at(total, key, values.astype(total.dtype, copy=False))
    return total.astype(values.dtype, copy=False)


def sum_to_shape(xp: Backend, array: Array, shape: Shape) -> Array:
    """The array in this shape: reshaped if the sizes agree, else summed or broadcast to it."""
    if array.shape == shape:
        return array
    if array.size == math.prod(shape):
        return array.reshape(shape)
    if array.size == 1 and xp is np:  # as below, in a tenth of the time
        return np.ndarray(shape, array.dtype, array.tobytes(), 0, (0,) * len(shape))
    padded = (1,) * (array.ndim - len(shape)) + shape
    if len(padded) == array.ndim and all(size in (1, have) for size, have in zip(padded, array.shape)):
        axes = tuple(axis for axis, size in enumerate(padded) if size != array.shape[axis])
        return summed(xp, array, axes).reshape(shape)
    return xp.broadcast_to(array, shape)
