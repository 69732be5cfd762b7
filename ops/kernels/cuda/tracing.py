"""Turning element-wise array code into CUDA C++, by running it once on terms that write down each step.

A `Trace` takes the place of `xp`, and its `Term`s that of the arrays. All arithmetic is done in the type `F`:
float32, or float64 if any array has that dtype. So float16 is only ever a way to store values.
"""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

_FUNCTIONS = {
    **{name: f"{name}({{0}})" for name in ("sqrt", "exp", "expm1", "log", "log1p", "tanh", "erf")},
    "abs": "fabs({0})",
    "square": "{0} * {0}",
    "sign": "{0} != {0} ? {0} : F(({0} > 0) - ({0} < 0))",
    "negative": "-{0}",
    "add": "{0} + {1}",
    "subtract": "{0} - {1}",
    "multiply": "{0} * {1}",
    "divide": "{0} / {1}",
    "power": "pow({0}, {1})",
    "maximum": "{0} > {1} || {0} != {0} ? {0} : {1}",  # a NaN on either side wins, as in NumPy
    "minimum": "{0} < {1} || {0} != {0} ? {0} : {1}",
    "where": "{0} != 0 ? {1} : {2}",
    **{
        name: f"F({{0}} {sign} {{1}})"
        for name, sign in dict(lt="<", le="<=", gt=">", ge=">=", eq="==", ne="!=").items()
    },
}


class Trace:
    """The steps so far. Numbers become the kernel's parameters, so a new learning rate compiles nothing."""

    def __init__(self) -> None:
        self.lines: list[str] = []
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
        self.lines.append(f"const F v{len(self.lines)} = {expression};")
        return Term(self, f"v{len(self.lines) - 1}", dtype)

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
