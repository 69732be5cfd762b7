"""Functions of one array, element by element. Each line gives the function and then its gradient."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mxparams.ops.backend import scipy
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.registry import declare
from mxparams.ops.thresholds import floor

Rule = Callable[..., Array]


class Unary(Operator):
    """The base of the family."""

    widens_half = elementwise = True
    higher_order = "traced"


def unary(names: str, summary: str, function: Rule | str, backward: Rule | None = None, **more: Any) -> None:
    """Declare a function of real numbers, given as code or by its name in NumPy."""

    def forward(xp: Backend, data: Array) -> Array:
        real = data if data.dtype.kind == "f" else data.astype(xp.float64)
        return getattr(xp, function)(real) if isinstance(function, str) else function(xp, real)

    declare(names, Unary, summary, forward=forward, **({"backward": backward} if backward else {}), **more)


def exact(names: str, summary: str, forward: Rule, backward: Rule) -> None:
    """Declare a function that integers need not leave their type for."""
    declare(names, Unary, summary, forward=forward, backward=backward)


def rounding(names: str, summary: str, function: Rule) -> None:
    """Declare a step function. It leaves integers as they are, and has no gradient."""
    declare(
        names, Unary, summary, forward=lambda xp, data: function(xp, data) if data.dtype.kind == "f" else data
    )


def sigmoid(xp: Backend, x: Array) -> Array:
    """The logistic function, in one new array."""
    result = xp.negative(x, out=xp.empty_like(x))
    xp.exp(result, out=result)
    result += 1
    return xp.reciprocal(result, out=result)


def relu(xp: Backend, data: Array) -> Array:
    """`max(x, 0)`, which keeps NaN."""
    if xp is np and data.size > floor(4096) and data.dtype.kind == "f":
        return data.clip(0, math.inf)  # slower to start than `maximum`, and then twice as fast
    return xp.maximum(data, 0)


def relu_gradient(xp: Backend, grad: Array, out: Array) -> Array:
    """The gradient of `relu`'s input."""
    if xp is not np or out.dtype.kind != "f":
        return grad * xp.sign(out)  # it passes NaN on, as MXNet does
    slope = out.clip(0, 1, out=np.empty_like(out))  # the same, several times faster
    np.ceil(slope, out=slope)
    slope *= grad
    return slope


def _sign(xp: Backend, x: Array) -> Array:
    return (x > 0).astype(x.dtype) - (x < 0)


def _round_away(xp: Backend, x: Array) -> Array:
    whole = xp.trunc(x)
    return whole + xp.sign(x) * (xp.abs(x - whole) >= 0.5)


def _round_down(xp: Backend, x: Array) -> Array:
    below = xp.floor(x)
    return below + (x - below > 0.5)


LN2, LN10, ROOT_PI = math.log(2), math.log(10), math.sqrt(math.pi)

# fmt: off
exact("abs _sparse_abs", "The absolute value.",
      lambda xp, data: xp.abs(data), lambda xp, grad, data: grad * xp.sign(data))
exact("negative _sparse_negative", "The value with its sign changed.",
      lambda xp, data: -data, lambda grad: -grad)
exact("square _sparse_square", "The square.",
      lambda xp, data: data * data, lambda grad, data: grad * 2 * data)
exact("relu _sparse_relu", "The value where it is positive, and 0 elsewhere.", relu, relu_gradient)

unary("sigmoid _sparse_sigmoid", "`1 / (1 + exp(-x))`.", sigmoid, lambda grad, out: grad * out * (1 - out))
unary("softsign", "`x / (1 + |x|)`.", lambda xp, x: x / (1 + xp.abs(x)),
      lambda xp, grad, data: grad / (1 + xp.abs(data)) ** 2)
unary("reciprocal", "`1 / x`.", "reciprocal", lambda grad, data: -grad / (data * data))
unary("sqrt _sparse_sqrt", "The square root.", "sqrt", lambda grad, out: grad * 0.5 / out)
unary("rsqrt _sparse_rsqrt", "One over the square root.", lambda xp, x: 1 / xp.sqrt(x),
      lambda grad, out: grad * -0.5 * out * out * out)
unary("cbrt _sparse_cbrt", "The cube root.", "cbrt", lambda grad, out: grad / (3 * out * out))
unary("rcbrt", "One over the cube root.", lambda xp, x: 1 / xp.cbrt(x),
      lambda grad, data, out: grad * out / (-3 * data))

unary("exp _sparse_exp", "The exponential function.", "exp", lambda grad, out: grad * out)
unary("expm1 _sparse_expm1", "`exp(x) - 1`, exact near 0.", "expm1",
      lambda xp, grad, data: grad * xp.exp(data))
unary("log _sparse_log", "The natural logarithm.", "log", lambda grad, data: grad / data)
unary("log2 _sparse_log2", "The logarithm to base 2.", "log2", lambda grad, data: grad / (data * LN2))
unary("log10 _sparse_log10", "The logarithm to base 10.", "log10", lambda grad, data: grad / (data * LN10))
unary("log1p _sparse_log1p", "`log(1 + x)`, exact near 0.", "log1p", lambda grad, data: grad / (1 + data))

unary("sin _sparse_sin", "The sine of radians.", "sin", lambda xp, grad, data: grad * xp.cos(data))
unary("cos _sparse_cos", "The cosine of radians.", "cos", lambda xp, grad, data: -grad * xp.sin(data))
unary("tan _sparse_tan", "The tangent of radians.", "tan", lambda grad, out: grad * (1 + out * out))
unary("arcsin _sparse_arcsin", "The inverse sine.", "arcsin",
      lambda xp, grad, data: grad / xp.sqrt(1 - data * data))
unary("arccos _sparse_arccos", "The inverse cosine.", "arccos",
      lambda xp, grad, data: -grad / xp.sqrt(1 - data * data))
unary("arctan _sparse_arctan", "The inverse tangent.", "arctan", lambda grad, data: grad / (1 + data * data))
unary("degrees _sparse_degrees", "Radians as degrees.", lambda xp, data: data * (180 / math.pi),
      lambda grad: grad * (180 / math.pi))
unary("radians _sparse_radians", "Degrees as radians.", lambda xp, data: data * (math.pi / 180),
      lambda grad: grad * (math.pi / 180))

unary("sinh _sparse_sinh", "The hyperbolic sine.", "sinh", lambda xp, grad, data: grad * xp.cosh(data))
unary("cosh _sparse_cosh", "The hyperbolic cosine.", "cosh", lambda xp, grad, data: grad * xp.sinh(data))
unary("tanh _sparse_tanh", "The hyperbolic tangent.", "tanh", lambda grad, out: grad * (1 - out * out))
unary("arcsinh _sparse_arcsinh", "The inverse hyperbolic sine.", "arcsinh",
      lambda xp, grad, data: grad / xp.sqrt(data * data + 1))
unary("arccosh _sparse_arccosh", "The inverse hyperbolic cosine.", "arccosh",
      lambda xp, grad, data: grad / xp.sqrt(data * data - 1))
unary("arctanh _sparse_arctanh", "The inverse hyperbolic tangent.", "arctanh",
      lambda grad, data: grad / (1 - data * data))

unary("erf", "The error function.", lambda xp, x: scipy(xp, "special").erf(x),
      lambda xp, grad, data: grad * (2 / ROOT_PI) * xp.exp(-data * data))
unary("erfinv", "The inverse of the error function.", lambda xp, x: scipy(xp, "special").erfinv(x),
      lambda xp, grad, out: grad * (ROOT_PI / 2) * xp.exp(out * out))
unary("gamma _sparse_gamma", "The gamma function.", lambda xp, x: scipy(xp, "special").gamma(x),
      lambda xp, grad, data, out: grad * out * scipy(xp, "special").digamma(data), higher_order=None)
unary("gammaln _sparse_gammaln", "The logarithm of the gamma function's absolute value.",
      lambda xp, x: scipy(xp, "special").gammaln(x),
      lambda xp, grad, data: grad * scipy(xp, "special").digamma(data), higher_order=None)

unary("sign _sparse_sign", "1, 0 or -1, by the sign.", _sign)
unary("logical_not", "1 where the value is 0, and 0 elsewhere.", lambda xp, x: x == 0)
rounding("ceil _sparse_ceil", "The nearest whole number at or above.", lambda xp, x: xp.ceil(x))
rounding("floor _sparse_floor", "The nearest whole number at or below.", lambda xp, x: xp.floor(x))
rounding("trunc _sparse_trunc", "The whole part.", lambda xp, x: xp.trunc(x))
rounding("fix _sparse_fix", "The nearest whole number towards 0.", lambda xp, x: xp.trunc(x))
rounding("round _sparse_round", "The nearest whole number; halves go away from 0.", _round_away)
rounding("rint _sparse_rint", "The nearest whole number; halves go down.", _round_down)

# Straight-through estimators: gradients pass as if these were the identity.
exact("_contrib_round_ste _sparse__contrib_round_ste", "`round`, with a gradient of 1.",
      lambda xp, data: _round_away(xp, data) if data.dtype.kind == "f" else data, lambda grad: grad)
exact("_contrib_sign_ste _sparse__contrib_sign_ste", "`sign`, with a gradient of 1.",
      lambda xp, data: _sign(xp, data), lambda grad: grad)
# fmt: on
