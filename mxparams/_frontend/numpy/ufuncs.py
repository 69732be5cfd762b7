"""Functions element by element."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mxparams._frontend.numpy.base import Functions, is_number, only
from mxparams._frontend.operand import Arithmetic
from mxparams.ops.errors import InvalidType, InvalidValue

_DEFAULTS = {"where": True, "casting": "same_kind", "order": "K", "dtype": None, "subok": True}
_CHOICES = {"casting": ("no", "equiv", "safe", "same_kind", "unsafe"), "subok": (True, False)}


def _arithmetic(name: str, left: str = "") -> Arithmetic:
    """`left` names the operator for a number on the left, if that differs."""
    own = f"_npi_{name}"
    return Arithmetic(own, own, f"{own}_scalar", f"_npi_{left or name}_scalar", getattr(np, name))


BINARY = {
    **{name: _arithmetic(name) for name in "add multiply maximum minimum hypot lcm equal not_equal".split()},
    **{name: _arithmetic(name) for name in ("bitwise_and", "bitwise_or", "bitwise_xor")},
    **{name: _arithmetic(name, f"r{name}") for name in "subtract true_divide mod power".split()},
    **{name: _arithmetic(name, f"r{name}") for name in ("arctan2", "copysign", "ldexp")},
    **{f"less{end}": _arithmetic(f"less{end}", f"greater{end}") for end in ("", "_equal")},
    **{f"greater{end}": _arithmetic(f"greater{end}", f"less{end}") for end in ("", "_equal")},
}
BINARY |= {"divide": BINARY["true_divide"], "remainder": BINARY["mod"]}

_UNARY = """absolute arccos arccosh arcsin arcsinh arctan arctanh bitwise_not cbrt ceil cos cosh degrees exp
    expm1 fix floor isfinite isinf isnan isneginf isposinf log log10 log1p log2 logical_not negative radians
    reciprocal rint sign sin sinh sqrt square tan tanh trunc"""
UNARY = {name: name for name in _UNARY.split()}
UNARY |= {
    "abs": "absolute",
    "fabs": "absolute",
    "invert": "bitwise_not",
    "deg2rad": "radians",
    "rad2deg": "degrees",
}


def _check_keywords(function: str, given: dict[str, Any]) -> None:
    """NumPy's keywords are taken at their defaults. Other values are refused: valid ones as unsupported."""
    for name, value in given.items():
        if name not in _DEFAULTS:
            raise InvalidType(f"{function} has no argument {name!r}")
        if name == "dtype" and value is not None:
            np.dtype(value)
        if value not in _CHOICES.get(name, (value,)) or (name == "order" and not isinstance(value, str)):
            raise InvalidType(f"{function}: {name}={value!r} has no meaning")
        only(function, **{name: (value, _DEFAULTS[name])})


def _unary(cls: Any, name: str) -> Callable[..., Any]:
    operator, apply = f"_npi_{UNARY[name]}", None

    def function(x: Any, out: Any = None, **kwargs: Any) -> Any:
        nonlocal apply
        if type(x) is cls and apply and out is None and not kwargs:
            return apply(x)
        _check_keywords(name, kwargs)
        if is_number(x):
            return getattr(np, UNARY[name])(x)
        apply = cls._function(operator)
        return apply(x, out=out)

    return function


def _binary(cls: Any, name: str) -> Callable[..., Any]:
    arithmetic = BINARY[name]

    def function(x1: Any, x2: Any, out: Any = None, **kwargs: Any) -> Any:
        if kwargs:
            _check_keywords(name, kwargs)
        if isinstance(x1, cls):
            return x1._combine(arithmetic, x2, False, () if out is None else (out,))
        if isinstance(x2, cls):
            return x2._combine(arithmetic, x1, True, () if out is None else (out,))
        return (
            arithmetic.numbers(x1, x2)
            if is_number(x1) and is_number(x2)
            else cls._function(arithmetic.arrays)(x1, x2)
        )

    return function


class Elementwise(Functions):
    """The rows of `UNARY` and `BINARY`, and those functions that take options."""

    def __init__(self, cls: type, call: Callable[..., Any]) -> None:
        super().__init__(cls, call)
        for names, make in (UNARY, _unary), (BINARY, _binary):
            for name in names:
                function = vars(self)[name] = make(cls, name)
                function.__name__ = function.__qualname__ = name
                function.__doc__ = (
                    f"As `numpy.{name}`, with MXNet's dtypes. Numbers alone give NumPy's result."
                )

    def around(self, x: Any, decimals: int = 0, out: Any = None) -> Any:
        """The values rounded to some decimals. Halves go to the even neighbour."""
        return (
            np.around(x, decimals)
            if is_number(x)
            else self._call("_npi_around", x, decimals=decimals, out=out)
        )

    round = round_ = around

    def clip(self, a: Any, a_min: float | None, a_max: float | None, out: Any = None) -> Any:
        """The values limited to a range, one of whose ends may be None."""
        if a_min is None and a_max is None:
            raise InvalidValue("clip needs a_min or a_max")
        if is_number(a):
            return np.clip(a, a_min, a_max)
        low, high = -np.inf if a_min is None else a_min, np.inf if a_max is None else a_max
        return self._call("_npi_clip", a, a_min=low, a_max=high, out=out)

    def nan_to_num(
        self, x: Any, copy: bool = True, nan: float = 0.0, posinf: Any = None, neginf: Any = None
    ) -> Any:
        """The values with a number for NaN and for each infinity. Without `copy`, in place."""
        if is_number(x):
            return np.nan_to_num(x, nan=nan, posinf=posinf, neginf=neginf)
        options = {"copy": copy, "nan": nan, "posinf": posinf, "neginf": neginf}
        return self._call("_npi_nan_to_num", x, out=None if copy else x, **options)

    def where(self, condition: Any, x: Any = None, y: Any = None) -> Any:
        """x where the condition holds, and y elsewhere. Without those two, `nonzero(condition)`."""
        if x is None and y is None:
            return condition.nonzero()
        if is_number(condition):
            return x if condition else y
        if is_number(x) and is_number(y):
            return self._call("_npi_where_scalar2", condition, x=float(x), y=float(y))
        if is_number(x):
            return self._call("_npi_where_lscalar", condition, y, scalar=float(x))
        if is_number(y):
            return self._call("_npi_where_rscalar", condition, x, scalar=float(y))
        return self._call("_npi_where", condition, x, y)

    def polyval(self, p: Any, x: Any) -> Any:
        """The polynomial with the coefficients p, the highest first, at each x."""
        has_arrays = isinstance(p, self._cls) or isinstance(x, self._cls)
        return self._call("_npi_polyval", p, x) if has_arrays else np.polyval(p, x)
