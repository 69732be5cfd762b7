"""Comparing arrays, with tolerances that follow their dtypes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mxparams.ndarray import NDArray
from mxparams.ops.dtypes import ALL, FLOAT64, FLOATS
from mxparams.symbol import Symbol

Tolerance = float | Mapping[np.dtype, float] | None


def default_dtype() -> Any:
    """The dtype of test data."""
    return np.float32


def default_rtols() -> dict[np.dtype, float]:
    """The relative tolerance for each dtype."""
    return _by_dtype(1e-2, 1e-4, 1e-5)


def default_atols() -> dict[np.dtype, float]:
    """The absolute tolerance for each dtype."""
    return _by_dtype(1e-1, 1e-3, 1e-20)


def default_numeric_eps() -> dict[np.dtype, float]:
    """The step of finite differences for each float dtype."""
    return dict(zip(FLOATS, (2**-6, 2**-9, 2**-14)))


def effective_dtype(dat: Any) -> np.dtype:
    """The precision in which an array was computed. Here that is always its dtype."""
    return np.dtype(dat.dtype)


def get_tolerance(dat: Any, tol: Tolerance, default_tol: Mapping[np.dtype, float]) -> float:
    """The tolerance for an array, from a number, a table by dtype, or else the default table."""
    if tol is None or isinstance(tol, Mapping):
        return {**default_tol, **(tol or {})}[effective_dtype(dat)]
    return tol


def get_tols(x: Any, y: Any, rtol: Tolerance, atol: Tolerance) -> tuple[float, float]:
    """The relative and absolute tolerance for two arrays. The coarser dtype decides."""
    pair = [side if hasattr(side, "dtype") else np.asarray(side) for side in (x, y)]
    return (
        max(get_tolerance(side, rtol, default_rtols()) for side in pair),
        max(get_tolerance(side, atol, default_atols()) for side in pair),
    )


def get_rtol(rtol: float | None = None, dtype: Any = FLOAT64) -> float:
    """The given relative tolerance, or the dtype's."""
    return default_rtols()[np.dtype(dtype)] if rtol is None else rtol


def get_atol(atol: float | None = None, dtype: Any = FLOAT64) -> float:
    """The given absolute tolerance, or the dtype's."""
    return default_atols()[np.dtype(dtype)] if atol is None else atol


def same(a: Any, b: Any) -> bool:
    """Whether two arrays have the same shape and exactly the same values."""
    return np.array_equal(a, b)


def almost_equal(
    a: Any,
    b: Any,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    use_broadcast: bool = True,
) -> bool:
    """Whether `|a - b| <= atol + rtol * |b|` everywhere. The default tolerances are float64's."""
    if not use_broadcast:
        _assert_same_shape(a, b)
    return bool(np.allclose(*_aligned(a, b), get_rtol(rtol), get_atol(atol), equal_nan))


def assert_almost_equal(
    a: Any,
    b: Any,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    names: tuple[str, str] = ("a", "b"),
    equal_nan: bool = False,
    use_broadcast: bool = True,
    mismatches: tuple[int, int] = (10, 10),
) -> None:
    """Raise `AssertionError`, listing the worst places, unless `|a - b| <= atol + rtol * |b|` everywhere."""
    if not use_broadcast:
        _assert_same_shape(a, b)
    assert_almost_equal_with_err(a, b, rtol, atol, 0, names, equal_nan, mismatches)


def assert_almost_equal_with_err(
    a: Any,
    b: Any,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    etol: float | None = None,
    names: tuple[str, str] = ("a", "b"),
    equal_nan: bool = False,
    mismatches: tuple[int, int] = (10, 10),
) -> None:
    """As `assert_almost_equal`, but a share `etol` of the elements may be further apart."""
    relative, absolute = get_tols(a, b, rtol, atol)
    first, second = _aligned(a, b)
    wrong = ~np.isclose(first, second, relative, absolute, equal_nan)
    if wrong.sum() <= (etol or 0) * wrong.size:
        return
    with np.errstate(all="ignore"):
        gaps = np.abs(first[wrong].astype(float) - second[wrong])
    worst = np.argwhere(wrong)[np.argsort(gaps)[::-1][: mismatches[0]]].tolist()
    lines = [f"  at {i}: {names[0]} is {first[tuple(i)]}, {names[1]} is {second[tuple(i)]}" for i in worst]
    summary = f"{wrong.sum()} of {wrong.size} elements differ beyond rtol={relative}, atol={absolute}"
    raise AssertionError("\n".join([summary, *lines]))


def assert_allclose(a: Any, b: Any, rtol: float = 1e-07, atol: float = 0, equal_nan: bool = True) -> None:
    """`assert_almost_equal` with the defaults of NumPy's function of this name."""
    assert_almost_equal(a, b, rtol, atol, equal_nan=equal_nan)


def assert_almost_equal_ignore_nan(
    a: Any, b: Any, rtol: Tolerance = None, atol: Tolerance = None, names: tuple[str, str] = ("a", "b")
) -> None:
    """As `assert_almost_equal`, leaving out the places where either array has NaN."""
    first, second = _aligned(a, b)
    kept = ~(np.isnan(first) | np.isnan(second))
    assert_almost_equal(first[kept], second[kept], rtol, atol, names)


def compare_ndarray_tuple(t1: Any, t2: Any, rtol: Tolerance = None, atol: Tolerance = None) -> None:
    """`assert_almost_equal` through nested tuples. None on either side matches anything."""
    if isinstance(t1, tuple) and t2 is not None:
        for first, second in zip(t1, t2):
            compare_ndarray_tuple(first, second, rtol, atol)
    elif t1 is not None and t2 is not None:
        assert_almost_equal(t1, t2, rtol, atol)


def same_array(array1: NDArray, array2: NDArray) -> bool:
    """Whether two NDArrays are the same memory."""
    first, second, device = array1._data, array2._data, array1._spec.device
    if first is second:
        return True
    if array1.context != array2.context or first.shape != second.shape:
        return False

    def start_together() -> bool:
        return bool(device.xp.may_share_memory(first.ravel()[:1], second.ravel()[:1]))

    return array1.stype == array2.stype == "default" and device.run(start_together)


def same_symbol_structure(sym1: Symbol, sym2: Symbol) -> bool:
    """Whether two graphs have the same operators in the same order."""
    first, second = ([node.op and node.op.name for node in symbol._graph.nodes] for symbol in (sym1, sym2))
    return first == second


def _by_dtype(*for_floats: float) -> dict[np.dtype, float]:
    exact: tuple[np.dtype, ...] = (*ALL, np.dtype("uint32"), np.dtype("uint64"))
    return dict.fromkeys(exact, 0.0) | dict(zip(FLOATS, for_floats))


def _assert_same_shape(a: Any, b: Any) -> None:
    if np.shape(a) != np.shape(b):
        raise AssertionError(f"the shapes differ: {np.shape(a)} and {np.shape(b)}")


def _aligned(a: Any, b: Any) -> tuple[np.ndarray, np.ndarray]:
    first, second = np.broadcast_arrays(np.atleast_1d(a), np.atleast_1d(b))
    return first, second
