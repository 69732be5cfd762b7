"""Turning element-wise array code into a list of scalar steps, by running it once on terms that note them.

A `Trace` takes the place of `xp`, and its `Term`s that of the arrays. The steps read the same in C++ and in
Python, so CUDA and numba both compile them. All arithmetic is done in the type `F`: float32, or float64 if
any array has that dtype. So float16 is only ever a way to store values.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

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
    "reciprocal": "F(1) / {}",
    "negative": "-{}",
    "power": "pow({}, {})",
    "where": "where({}, {}, {})",
}
_PASSES = dict(exp=3, log=3, tanh=3, expm1=8, log1p=8, where=8, erf=64)  # NumPy's time, in additions
MOST_PASSES = 2 * max(_PASSES.values())  # of any one operator


class Untraceable(AttributeError):
    """The code does something that a kernel cannot."""


class Trace:
    """The steps so far. Numbers become the kernel's parameters, so a new learning rate compiles nothing."""

    def __init__(self) -> None:
        self.steps: list[str] = []  # the n-th is the value of `v{n}`
        self.parameters: list[Any] = []  # numbers, and any real arrays that the code met

    def __getattr__(self, name: str) -> Callable[..., "Term"]:
        if name not in _FUNCTIONS:
            raise Untraceable(f"a fused kernel has no function {name!r}")

        def function(*operands: Any, out: Term | None = None) -> Term:
            if not any(isinstance(operand, Term) for operand in operands):
                raise Untraceable(f"{name} of plain numbers")
            result = self.step(
                _FUNCTIONS[name].format(*map(self.name_of, operands)), self.result_type(*operands)
            )
            return result if out is None else out.assign(result)

        return function

    def result_type(self, *operands: Any) -> np.dtype:
        """The dtype of the terms among the operands."""
        return np.result_type(*(operand.dtype for operand in operands if isinstance(operand, Term)))

    def empty_like(self, term: "Term") -> "Term":
        """A term to write to."""
        return Term(self, term.name, term.dtype)

    def power(self, base: Any, exponent: Any, out: "Term | None" = None) -> "Term":
        """Small whole powers are products, and a power of 0.5 is a root."""
        if isinstance(exponent, Real) and exponent in (0.5, 1, 2, 3, 4):
            result = self.sqrt(base) if exponent == 0.5 else reduce(self.multiply, [base] * round(exponent))
            return result.astype(base.dtype) if out is None else out.assign(result)
        return self.__getattr__("power")(base, exponent, out=out)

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

    __and__ = __mul__  # comparisons give 0 and 1

    def __getattr__(self, name: str) -> Any:
        raise Untraceable(f"a fused kernel has no method {name!r}")

    def __neg__(self) -> "Term":
        return self.trace.negative(self)

    def __abs__(self) -> "Term":
        return self.trace.abs(self)

    def __bool__(self) -> bool:
        raise Untraceable("a fused kernel cannot branch on an array's values; use xp.where")

    def __setitem__(self, key: Any, value: Any) -> None:
        if key is not ...:
            raise Untraceable("a fused kernel can assign only to a whole array")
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


class Traced(NamedTuple):
    """A traced function. It reads the arrays `a0`, `a1`, ... and the parameters `p0`, `p1`, ..."""

    precision: np.dtype
    dtypes: tuple[np.dtype, ...]
    parameters: tuple[Any, ...]
    steps: tuple[str, ...]
    writes: tuple[tuple[int, str], ...]  # the arrays that it changes, and the names of their new values
    results: tuple[tuple[np.dtype, str], ...]

    @property
    def functions(self) -> list[str]:
        """What each step after the reading of the arrays calls. Arithmetic is "F" or has no such name."""
        return [step.partition("(")[0] for step in self.steps[len(self.dtypes) :]]

    @property
    def passes(self) -> int:
        """About how long the plain code takes, counted in additions of arrays."""
        return sum(_PASSES.get(name, 1) for name in self.functions)

    def without_values(self) -> "Traced":
        """What decides a kernel's source: of the parameters, only their dtypes."""
        return self._replace(
            parameters=tuple(getattr(value, "dtype", self.precision) for value in self.parameters)
        )


def trace(function: Function, dtypes: Sequence[np.dtype]) -> Traced:
    """The steps of `function(xp, *arrays)`, for distinct arrays of these dtypes."""
    xp = Trace()
    terms = [xp.step(f"F(a{number})", dtype) for number, dtype in enumerate(dtypes)]
    results = function(xp, *terms) or ()
    if not all(isinstance(result, Term) for result in results):
        raise Untraceable("a result does not depend on the arrays")
    return Traced(
        FLOAT64 if FLOAT64 in dtypes else FLOAT32,
        tuple(dtypes),
        tuple(xp.parameters),
        tuple(xp.steps),
        tuple((number, term.name) for number, term in enumerate(terms) if term.name != f"v{number}"),
        tuple((term.dtype, term.name) for term in results),
    )
