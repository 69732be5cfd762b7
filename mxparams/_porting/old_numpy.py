"""Putting back the names that NumPy has removed since MXNet's time, without importing NumPy early."""

import builtins
import re
from functools import wraps
from operator import attrgetter
from typing import Any

from mxparams._porting.import_hooks import after_import

_RENAMED = {
    "AxisError": "exceptions.AxisError",
    "ComplexWarning": "exceptions.ComplexWarning",
    "Inf": "inf",
    "Infinity": "inf",
    "NAN": "nan",
    "NaN": "nan",
    "PINF": "inf",
    "RankWarning": "exceptions.RankWarning",
    "VisibleDeprecationWarning": "exceptions.VisibleDeprecationWarning",
    "alltrue": "all",
    "bool8": "bool_",
    "cfloat": "complex128",
    "complex_": "complex128",
    "cumproduct": "cumprod",
    "float_": "float64",
    "infty": "inf",
    "int0": "intp",
    "longfloat": "longdouble",
    "mat": "asmatrix",
    "product": "prod",
    "round_": "round",
    "row_stack": "vstack",
    "sometrue": "any",
    "string_": "bytes_",
    "trapz": "trapezoid",
    "typeDict": "sctypeDict",
    "uint0": "uintp",
    "unicode_": "str_",
}

# What NumPy says when code relies on a behaviour of its own arrays, which cannot be put back.
_BEYOND_REPAIR = re.compile(
    r"only 0-dimensional arrays can be converted|Python integer -?\d+ out of bounds|Unable to avoid copy"
    r"|'numpy.ndarray' object has no attribute '(tostring|ptp|itemset|newbyteorder)'"
    r"|was removed (in the|from the ndarray class in) NumPy 2"
)


class _Casts:
    """`np.cast`, which gave a converting function for each dtype."""

    def __init__(self, np: Any) -> None:
        self._np = np

    def __getitem__(self, dtype: Any) -> Any:
        return lambda values: self._np.asarray(values).astype(dtype)


def explain(error: BaseException) -> None:
    """Add the remedy to an error that only a newer NumPy raises."""
    if type(error).__module__ == "builtins" and _BEYOND_REPAIR.search(str(error)):
        error.add_note(
            "mxparams: the NumPy of MXNet's time allowed this. Change the line, or pip install 'numpy<2'."
        )


def _old_names(np: Any) -> dict[str, object]:
    """The removed names that have no new name."""
    import math
    import warnings

    def asfarray(a: Any, dtype: Any = float) -> Any:
        return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else float)

    return {
        **{kind.__name__: kind for kind in (bool, complex, float, int, object, str)},
        "NINF": -math.inf,
        "NZERO": -0.0,
        "PZERO": 0.0,
        "alen": lambda a: len(np.atleast_1d(a)),
        "asfarray": asfarray,
        "asscalar": lambda a: a.item(),
        "cast": _Casts(np),
        "in1d": lambda *args, **kwargs: np.isin(*args, **kwargs).ravel(),
        "long": int,
        "math": math,
        "msort": lambda a: np.sort(a, axis=0),
        "unicode": str,
        "warnings": warnings,
    }


def removed_names(np: Any) -> dict[str, str | None]:
    """Each name that is restored, and what NumPy calls it now, if anything."""
    return {**dict.fromkeys(_old_names(np)), **_RENAMED, "fromstring": "frombuffer"}


def _with_binary_mode(np: Any, text_mode: Any) -> Any:
    """`fromstring` as it was. Without a separator it read raw bytes, as scripts do for MNIST and images."""

    @wraps(text_mode)
    def fromstring(string: Any, dtype: Any = float, count: int = -1, sep: str = "") -> Any:
        if sep:
            return text_mode(string, dtype, count, sep=sep)
        return np.frombuffer(string.encode() if isinstance(string, str) else string, dtype, count).copy()

    return text_mode if hasattr(text_mode, "__wrapped__") else fromstring


def _with_ragged_lists(np: Any, strict: Any) -> Any:
    """`save` as it was. It stored arrays of different lengths as objects, as Sockeye's checkpoints need."""

    @wraps(strict)
    def save(file: Any, arr: Any, *args: Any, **kwargs: Any) -> None:
        if isinstance(arr, list | tuple):
            try:
                arr = np.asanyarray(arr)
            except ValueError:
                arr = np.array(arr, dtype=object)
        strict(file, arr, *args, **kwargs)

    return save


def _with_interpolation(function: Any) -> Any:
    """`percentile` or one of its kin, with the old name for its option `method`."""

    @wraps(function)
    def renaming(*args: Any, interpolation: str | None = None, **kwargs: Any) -> Any:
        return function(*args, **kwargs, **({"method": interpolation} if interpolation else {}))

    return renaming


def _restore(np: Any) -> None:
    present = set(vars(np))  # not hasattr: NumPy warns when it is asked for some removed names
    names = {old: attrgetter(new)(np) for old, new in _RENAMED.items() if old not in present}
    names |= {old: value for old, value in _old_names(np).items() if old not in present}
    vars(np).update(names, fromstring=_with_binary_mode(np, np.fromstring))
    np.save = _with_ragged_lists(np, np.save)
    for name in "percentile", "quantile", "nanpercentile", "nanquantile":
        if not hasattr(function := getattr(np, name), "__code__"):  # a plain function is ours already
            setattr(np, name, _with_interpolation(function))
    np.__all__ += [name for name in names if not hasattr(builtins, name)]
    if not hasattr(np.lib, "pad"):  # NumPy 2
        np.lib.pad = np.pad
        np.set_printoptions(legacy="1.25")  # a list of scalars prints as [0.5], not [np.float32(0.5)]


def restore_numpy_names() -> None:
    """Make `np.int`, `np.asscalar` and the like work: now, or as soon as NumPy is imported."""
    after_import("numpy".__eq__, _restore)
