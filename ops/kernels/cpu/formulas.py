"""The functions of traced steps, on vectors. The transcendental ones are within 3 units of the last place."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir

from mxparams.ops.kernels.cpu import vectors
from mxparams.ops.kernels.cpu.vectors import INT32, LANES, VECTOR, Builder, call_llvm

_BITS = ir.VectorType(INT32, LANES)
_ROUNDER = 1.5 * 2**23  # adding it leaves a whole number in the lowest bits
_LN2_HIGH = 355 / 512  # so short that its multiples are exact
_LN2_LOW = math.log(2) - _LN2_HIGH
# fmt: off
_LOG_ERFC = (-1.12837917, -0.636619382, -0.102777833, 0.0191530736, 0.000160379094, -0.00166701148,
             0.000632828645, -0.000117639117, 9.25604055e-06)  # a minimax fit of log(erfc(x)) / x on [0, 4]
# fmt: on


def _binary(name: str, *leading: str) -> tuple[Any, Any]:
    def emit(self: "Lanes", *operands: Any) -> "Lanes":
        return Lanes(self.builder, getattr(self.builder, name)(*leading, *map(self.code_of, operands)))

    return lambda self, other: emit(self, self, other), lambda self, other: emit(self, other, self)


class Lanes:
    """A vector in the code that is being built. Arithmetic on it adds instructions, each rounded alone."""

    def __init__(self, builder: Builder, code: Any) -> None:
        self.builder, self.code = builder, code

    __add__, __radd__ = _binary("fadd")
    __sub__, __rsub__ = _binary("fsub")
    __mul__, __rmul__ = _binary("fmul")
    __truediv__, __rtruediv__ = _binary("fdiv")
    __lt__, __gt__ = _binary("fcmp_ordered", "<")
    __le__, __ge__ = _binary("fcmp_ordered", "<=")
    __eq__, __ne__ = _binary("fcmp_ordered", "==")[0], _binary("fcmp_unordered", "!=")[0]

    def __neg__(self) -> "Lanes":
        return Lanes(self.builder, self.builder.fneg(self.code))

    def code_of(self, operand: Any) -> Any:
        """The LLVM value of a vector or a number."""
        return operand.code if isinstance(operand, Lanes) else VECTOR([float(operand)] * LANES)

    def through(self, emit: Callable[..., Any], *others: Any) -> "Lanes":
        """The result of an instruction of `vectors.py`."""
        return Lanes(self.builder, emit(self.builder, self.code, *map(self.code_of, others)))


def F(x: Any) -> Any:
    """A comparison as 0 or 1. Anything else stays."""
    return where(x, 1, 0) if isinstance(x, Lanes) and x.code.type != VECTOR else x


def where(test: Lanes, x: Any, y: Any) -> Lanes:
    """`x` where the test holds or is not 0, and else `y`."""
    mask = test != 0 if test.code.type == VECTOR else test
    return Lanes(test.builder, test.builder.select(mask.code, test.code_of(x), test.code_of(y)))


def _of_llvm(name: str) -> Callable[..., Lanes]:
    return lambda x, *more: x.through(
        lambda b, *codes: call_llvm(b, f"{name}.v{LANES}f32", VECTOR, *codes), *more
    )


sqrt, fabs, pow, _copysign = map(_of_llvm, ("sqrt", "fabs", "pow", "copysign"))


def maximum(x: Lanes, y: Lanes) -> Lanes:
    """A NaN on either side wins, as in NumPy."""
    return x.through(vectors.maximum, y)


def minimum(x: Lanes, y: Lanes) -> Lanes:
    """Likewise."""
    return where(y == y, where(y < x, y, x), y)


def sign(x: Lanes) -> Lanes:
    """1, 0, -1 or NaN."""
    return where(x > 0, 1, where(x < 0, -1, fabs(x)))


def exp(x: Lanes) -> Lanes:
    """`2**n * exp(r)`, with the power in two factors, so that it reaches subnormal numbers and infinity."""
    vanishes = x < -104  # as masked scores do; rounding down to 0 is slow on some CPUs
    n, rest = _reduce(where(vanishes, 0, where(x > 89, 89, x)))
    half = _copysign(Lanes(x.builder, x.code_of(64)), n)
    return where(vanishes, 0, (rest + 1) * _two_to(n - half) * _two_to(half))


def expm1(x: Lanes) -> Lanes:
    """`2**n * expm1(r) + (2**n - 1)`, halved on the way since 2**128 is no float32."""
    n, rest = _reduce(x.through(vectors.clipped, -18, 89))
    half = _two_to(n - 1)
    return where(n == 0, rest, 2 * _fma(half, rest, half - 0.5))


def tanh(x: Lanes) -> Lanes:
    """`-e / (e + 2)`, with `e = expm1(-2x)`."""
    e = expm1(-2 * fabs(x))
    return _copysign(e / (e + 2), x)


def erf(x: Lanes) -> Lanes:
    """`-expm1(log(erfc(x)))`."""
    size = fabs(x).through(vectors.clipped, 0, 4)
    return _copysign(expm1(size * _polynomial(size, _LOG_ERFC)), x)


def log(x: Lanes) -> Lanes:
    """`n * log(2) + log(1 + f)`, by the series of `2 * atanh(f / (2 + f))`."""
    is_subnormal = x < 2.0**-126
    n, mantissa = _frexp(where(is_subnormal, x * 2.0**23, x))
    n, f = n - where(is_subnormal, 23, 0), mantissa - 1
    s = f / (f + 2)
    series = s * s * _polynomial(s * s, [2 / k for k in (3, 5, 7, 9)])
    result = _fma(n, _LN2_HIGH, f - _fma(s, f - series, n * -_LN2_LOW))
    return where(x > 0, where(x == math.inf, x, result), where(x == 0, -math.inf, math.nan))


def log1p(x: Lanes) -> Lanes:
    """`log(1 + x)`, plus what the rounding of that sum lost."""
    total = x + 1
    lost = (x - (total - 1)) / total
    return log(total) + where(lost == lost, lost, 0)


def _fma(x: Lanes, y: Any, addend: Any) -> Lanes:
    return x.through(vectors.multiply_add, y, addend)


def _polynomial(x: Lanes, coefficients: Sequence[float]) -> Any:
    first, *others = coefficients
    return _fma(x, _polynomial(x, others), first) if others else first


def _reduce(x: Lanes) -> tuple[Lanes, Lanes]:
    """`n` and `expm1(r)`, where `x = n * log(2) + r`."""
    n = _fma(x, 1 / math.log(2), _ROUNDER) - _ROUNDER
    r = _fma(n, -_LN2_LOW, _fma(n, -_LN2_HIGH, x))
    return n, _fma(r * r, _polynomial(r, [1 / math.factorial(k) for k in range(2, 8)]), r)


def _two_to(n: Lanes) -> Lanes:
    builder = n.builder
    exponent = builder.bitcast((n + (_ROUNDER + 127)).code, _BITS)
    return Lanes(builder, builder.bitcast(builder.shl(exponent, _BITS([23] * LANES)), VECTOR))


def _frexp(x: Lanes) -> tuple[Lanes, Lanes]:
    """`n` and `m`, where `x = 2**n * m` and `m` lies between `sqrt(1/2)` and `sqrt(2)`."""
    builder, width = x.builder, _BITS([23] * LANES)
    bits, lowest = (builder.bitcast(x.code_of(value), _BITS) for value in (x, math.sqrt(0.5)))
    n = builder.ashr(builder.sub(bits, lowest), width)
    mantissa = builder.bitcast(builder.sub(bits, builder.shl(n, width)), VECTOR)
    return Lanes(builder, builder.sitofp(n, VECTOR)), Lanes(builder, mantissa)
