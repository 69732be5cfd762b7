"""Turning element-wise array code into a list of scalar steps, by running it once on terms that note them.

A `Trace` takes the place of `xp`, and its `Term`s that of the arrays. The steps read the same in C++ and in
Python, so CUDA and numba both compile them. All arithmetic is done in the type `F`: float32, or float64 if
any array has that dtype. So float16 is only ever a way to store values.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.dtypes import FLOAT32, FLOAT64

Function = Callable[..., Any]

_SIGNS = dict(
    add="+", subtract="-", multiply="*", divide="/", lt="<", le="<=", gt=">", ge=">=", eq="==", ne="!="
)
_FUNCTIONS = {
    **{name: f"F({{}} {sign} {{}})" for name, sign in _SIGNS.items()},
    **{name: f"{name}({{}})" for name in ("sqrt", "exp", "expm1", "log", "log1p", "tanh", "erf", "sign")},
    **{name: f"{name}({{}}, {{}})" for name in ("maximum", "minimum")},
    "abs": "fabs({})",
    "square": "{0} * {0}",
    "negative": "-{}",
    "power": "pow({}, {})",
    "where": "where({}, {}, {})",
}


class Trace:
    """The steps so far. Numbers become the kernel's parameters, so a new learning rate compiles nothing."""

    def __init__(self) -> None:
        self.steps: list[str] = []  # the n-th is the value of `v{n}`
        self.parameters: list[Any] = []  # numbers, and any real arrays that the code met

    def __getattr__(self, name: str) -> Callable[..., "Term"]:
        if name not in _FUNCTIONS:
            raise AttributeError(f"a fused kernel has no function {name!r}")

        def function(*operands: Any, out: Term | None = None) -> Term:
            dtypes = [operand.dtype for operand in operands if isinstance(operand, Term)]
            result = self.step(_FUNCTIONS[name].format(*map(self.name_of, operands)), np.result_type(*dtypes))
            return result if out is None else out.assign(result)

        return function

    def step(self, expression: str, dtype: np.dtype) -> "Term":
        """A new term with this value."""
        self.steps.append(expression)
        return Term(self, f"v{len(self.steps) - 1}", dtype)

    def name_of(self, operand: Any) -> str:
        """The C++ expression for a term, a number or an array."""
        if isinstance(operand, Term):
            return operand.name
        self.parameters.append(float(operand) if isinstance(operand, Real) else operand)
        return f"F(p{len(self.parameters) - 1})"


def _operators(function: str) -> tuple[Any, Any, Any]:
    return (
        lambda self, other: getattr(self.trace, function)(self, other),
        lambda self, other: getattr(self.trace, function)(other, self),
        lambda self, other: getattr(self.trace, function)(self, other, out=self),
    )


class Term:
    """One element of an array. Changing it in place gives it the name of a later step."""

    __array_ufunc__ = None  # so that `number_or_array * term` comes here
    size = ndim = 1

    def __init__(self, trace: Trace, name: str, dtype: np.dtype) -> None:
        self.trace, self.name, self.dtype = trace, name, dtype

    __add__, __radd__, __iadd__ = _operators("add")
    __sub__, __rsub__, __isub__ = _operators("subtract")
    __mul__, __rmul__, __imul__ = _operators("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _operators("divide")
    __pow__, __rpow__, __ipow__ = _operators("power")
    __lt__, __le__, __gt__, __ge__, __eq__, __ne__ = (
        _operators(n)[0] for n in ("lt", "le", "gt", "ge", "eq", "ne")
    )

    def __neg__(self) -> "Term":
        return self.trace.negative(self)

    def __bool__(self) -> bool:
        raise TypeError("a fused kernel cannot branch on an array's values; use xp.where")

    def __setitem__(self, key: Any, value: Any) -> None:
        if key is not ...:
            raise TypeError("a fused kernel can assign only to a whole array")
        self.assign(value)

    def assign(self, value: Any) -> "Term":
        """Take on a value, and keep the dtype."""
        self.name = self.trace.name_of(value)
        return self

    def astype(self, dtype: Any, copy: bool = True) -> "Term":
        """The same value, to be stored in another dtype."""
        return self if dtype == self.dtype and not copy else Term(self.trace, self.name, np.dtype(dtype))

    def clip(self, low: Any, high: Any, out: "Term | None" = None) -> "Term":
        """The value, held between two others."""
        return self.trace.minimum(self.trace.maximum(self, low), high, out=out)


class Program(NamedTuple):
    """A traced function. It reads the arrays `a0`, `a1`, ... and the parameters `p0`, `p1`, ..."""

    precision: np.dtype
    dtypes: tuple[np.dtype, ...]
    parameters: tuple[Any, ...]
    steps: tuple[str, ...]
    writes: tuple[tuple[int, str], ...]  # the arrays that it changes, and the names of their new values
    results: tuple[tuple[np.dtype, str], ...]

    def without_values(self) -> "Program":
        """What decides a kernel's source: of the parameters, only their dtypes."""
        return self._replace(
            parameters=tuple(getattr(value, "dtype", self.precision) for value in self.parameters)
        )


def traced(function: Function, arguments: Sequence[Any]) -> tuple[Program, list[Array]]:
    """The program of `function(xp, *arguments)`, and the distinct arrays among the arguments."""
    arrays = {id(value): value for value in arguments if _is_array(value)}
    places = {key: _Place(number, array.dtype) for number, (key, array) in enumerate(arrays.items())}
    key = tuple(places.get(id(value), value) for value in arguments)
    try:
        return _cached_trace(function, key), list(arrays.values())
    except TypeError:  # the function holds an array, such as a learning rate on the device
        return _trace(function, key), list(arrays.values())


class _Place(NamedTuple):
    number: int
    dtype: np.dtype


def _is_array(value: Any) -> bool:
    return hasattr(value, "strides") and not isinstance(value, np.generic)


def _trace(function: Function, arguments: tuple[Any, ...]) -> Program:
    trace = Trace()
    places = dict.fromkeys(value for value in arguments if isinstance(value, _Place))
    terms = {place: trace.step(f"F(a{place.number})", place.dtype) for place in places}
    before = {place: term.name for place, term in terms.items()}
    returned = function(trace, *(terms[value] if isinstance(value, _Place) else value for value in arguments))
    results = [returned] if isinstance(returned, Term) else returned or ()
    dtypes = tuple(place.dtype for place in places)
    return Program(
        FLOAT64 if FLOAT64 in dtypes else FLOAT32,
        dtypes,
        tuple(trace.parameters),
        tuple(trace.steps),
        tuple((place.number, term.name) for place, term in terms.items() if term.name != before[place]),
        tuple((term.dtype, term.name) for term in results),
    )


_cached_trace = lru_cache(maxsize=512)(_trace)
