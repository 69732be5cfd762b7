"""Functions of two operands, element by element.

Each is written once and declared in up to four forms: for arrays of one shape, for arrays that
broadcast, and with a number on the right or on the left.
"""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import BOOL, FLOAT32, FLOAT64, INT64
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.registry import declare
from mxparams.ops.shapes import broadcast

Rule = Callable[..., Array]


class SameShape(Operator):
    """The form for two arrays of one shape."""

    elementwise = True
    higher_order = "traced"


class Broadcasting(SameShape):
    """The form for two arrays whose axes of size 1 stretch."""

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = broadcast(shapes.lhs, shapes.rhs)


class WithScalar(SameShape):
    """The form for an array and a number, which is first converted to the array's dtype."""

    scalar: float = 1.0
    is_int: bool = True

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if dtypes.peek("data") is None or dtypes.data.kind == "f" or (self.is_int and dtypes.data != BOOL):
            dtypes.same()
        else:
            dtypes.out = INT64 if self.is_int else FLOAT64

    def operand(self, beside: Array) -> Any:
        """The number, as it meets this array."""
        if beside.dtype.kind == "f" or not self.is_int:
            return self.scalar
        whole = np.float64(self.scalar).astype(INT64)
        return whole if beside.dtype == BOOL else whole.astype(beside.dtype)


def binary(summary: str, names: str, forward: Rule, *gradients: Rule, changes: tuple[type, ...] = ()) -> None:
    """Declare the forms of a function.

    `names` lists, between bars, the names of each form; it may leave one empty or stop early.
    `gradients` are those of `lhs` and `rhs`, with parameters chosen by name as for any `backward`.
    The classes of `changes` override members of every form.
    """

    def changed(base: type[Operator]) -> Any:
        return type(base.__name__, (*changes, base), {}) if changes else base

    same, stretching, right, left = [*(form.strip() for form in names.split("|")), "", ""][:4]
    members = {"forward": forward, **({"backward": _array_backward(*gradients)} if gradients else {})}
    if same:
        declare(same, changed(SameShape), f"{summary}, for arrays of one shape.", **members)
    if stretching:
        declare(stretching, changed(Broadcasting), f"{summary}, with broadcasting.", **members)
    for form, array_side, number_side in ((right, "lhs", "rhs"), (left, "rhs", "lhs")):
        if form:
            rule = gradients[array_side == "rhs"] if gradients else None
            base = _scalar_form(forward, rule, array_side, number_side)
            declare(form, changed(base), f"{summary}, where {number_side} is the number `scalar`.")


def _needs(rule: Rule) -> tuple[str, ...]:
    return rule.__code__.co_varnames[: rule.__code__.co_argcount]


def _asking_for(names: list[str], function: Any) -> Any:
    """The function, showing the executor these parameters in place of its `*values`."""
    function.__signature__ = inspect.Signature(
        [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in names]
    )
    return function


def _array_backward(*rules: Rule) -> Rule:
    names = sorted({*_needs(rules[0]), *_needs(rules[1])})

    def backward(wanted: list[bool], *values: Any) -> list[Array]:
        given = dict(zip(names, values))
        return [rule(*map(given.get, _needs(rule))) if use else None for rule, use in zip(rules, wanted)]

    return _asking_for(["wanted", *names], backward)


def _scalar_form(function: Rule, rule: Rule | None, array_side: str, number_side: str) -> type[WithScalar]:
    class Form(WithScalar):
        def forward(self, xp: Backend, data: Array) -> Array:
            number = self.scalar if data.dtype is FLOAT32 else self.operand(data)
            return function(xp, data, number) if array_side == "lhs" else function(xp, number, data)

    if rule is not None:
        names = ["data" if name == array_side else name for name in _needs(rule) if name != number_side]

        def backward(self: WithScalar, *values: Any) -> Array:
            given = dict(zip(names, values))
            given.update({array_side: given.get("data"), number_side: self.operand(given["grad"])})
            return rule(*map(given.get, _needs(rule)))

        Form.backward = _asking_for(names, backward)
    return Form


def _divide(xp: Backend, lhs: Array, rhs: Array) -> Array:
    if xp.result_type(lhs, rhs).kind == "f":
        return lhs / rhs
    return (lhs - xp.fmod(lhs, rhs)) // rhs  # as in C, towards 0, and exact for all of int64


def _remainder(xp: Backend, lhs: Array, rhs: Array) -> Array:
    if xp is np or xp.result_type(lhs, rhs).kind != "f":
        return xp.mod(lhs, rhs)
    rest = xp.fmod(lhs, rhs)  # CuPy's `mod` is `lhs - floor(lhs / rhs) * rhs`, which rounds
    return xp.where((rest != 0) & ((rest < 0) != (rhs < 0)), rest + rhs, rest)


def _power(xp: Backend, lhs: Array, rhs: Array) -> Array:
    return lhs**rhs if xp.result_type(lhs, rhs).kind == "f" else xp.power(lhs * 1.0, rhs * 1.0)


# fmt: off
binary("`lhs + rhs`",
       """elemwise_add _add _plus _Plus _sparse_elemwise_add
        | broadcast_add broadcast_plus _sparse_broadcast_add _sparse_broadcast_plus
        | _plus_scalar _PlusScalar""",
       lambda xp, lhs, rhs: lhs + rhs, lambda grad: grad, lambda grad: grad)
binary("The sum of two gradients", "_grad_add |", lambda xp, lhs, rhs: lhs + rhs)
binary("`lhs - rhs`",
       """elemwise_sub _sub _minus _Minus _sparse_elemwise_sub
        | broadcast_sub broadcast_minus _sparse_broadcast_sub _sparse_broadcast_minus
        | _minus_scalar _MinusScalar | _rminus_scalar _RMinusScalar""",
       lambda xp, lhs, rhs: lhs - rhs, lambda grad: grad, lambda grad: -grad)
binary("`lhs * rhs`",
       """elemwise_mul _mul _Mul _sparse_elemwise_mul | broadcast_mul _sparse_broadcast_mul
        | _mul_scalar _MulScalar""",
       lambda xp, lhs, rhs: lhs * rhs, lambda grad, rhs: grad * rhs, lambda grad, lhs: grad * lhs)
binary("`lhs / rhs`",
       """elemwise_div _div _Div _sparse_elemwise_div | broadcast_div _sparse_broadcast_div
        | _div_scalar _DivScalar | _rdiv_scalar _RDivScalar""",
       _divide, lambda grad, rhs: grad / rhs, lambda grad, lhs, rhs: -grad * lhs / (rhs * rhs))
binary("`lhs / rhs`, which on sparse arrays skips what lhs does not store", "_scatter_elemwise_div |",
       _divide, lambda grad, rhs: grad / rhs, lambda grad, lhs, rhs: -grad * lhs / (rhs * rhs))
binary("`lhs + rhs`, which on a sparse array changes only what is stored", "| | _scatter_plus_scalar",
       lambda xp, lhs, rhs: lhs + rhs, lambda grad: grad, lambda grad: grad)
binary("`lhs - rhs`, which on a sparse array changes only what is stored", "| | _scatter_minus_scalar",
       lambda xp, lhs, rhs: lhs - rhs, lambda grad: grad, lambda grad: -grad)
binary("The remainder of `lhs / rhs` with the sign of rhs, or 0 where rhs is 0",
       "_mod _Mod | broadcast_mod | _mod_scalar _ModScalar | _rmod_scalar _RModScalar",
       lambda xp, lhs, rhs: xp.where(xp.equal(rhs, 0), 0, _remainder(xp, lhs, rhs)),
       lambda grad: grad if grad.dtype.kind == "f" else None,
       lambda xp, grad, lhs, rhs: -grad * xp.floor(lhs / rhs) if grad.dtype.kind == "f" else None)
binary("`lhs ** rhs`",
       "_power _Power | broadcast_power | _power_scalar _PowerScalar | _rpower_scalar _RPowerScalar",
       _power, lambda xp, grad, lhs, rhs: grad * rhs * _power(xp, lhs, rhs - 1),
       lambda xp, grad, lhs, out: grad * out * xp.log(lhs))
binary("The greater of lhs and rhs", "_maximum _Maximum | broadcast_maximum | _maximum_scalar _MaximumScalar",
       lambda xp, lhs, rhs: xp.maximum(lhs, rhs),
       lambda grad, lhs, rhs: grad * (lhs >= rhs), lambda grad, lhs, rhs: grad * (lhs < rhs))
binary("The lesser of lhs and rhs", "_minimum _Minimum | broadcast_minimum | _minimum_scalar _MinimumScalar",
       lambda xp, lhs, rhs: xp.minimum(lhs, rhs),
       lambda grad, lhs, rhs: grad * (lhs <= rhs), lambda grad, lhs, rhs: grad * (lhs > rhs))
binary("`sqrt(lhs ** 2 + rhs ** 2)`", "_hypot _Hypot | broadcast_hypot | _hypot_scalar _HypotScalar",
       lambda xp, lhs, rhs: xp.hypot(lhs * 1.0, rhs * 1.0),
       lambda grad, lhs, out: grad * lhs / out, lambda grad, rhs, out: grad * rhs / out)
# fmt: on


def _predicate(name: str, meaning: str, function: str) -> None:
    title = name.title()
    names = f"_{name} _{title} | broadcast_{name} | _{name}_scalar _{title.replace('_', '')}Scalar"
    binary(f"1 where {meaning}, and 0 elsewhere", names, lambda xp, lhs, rhs: getattr(xp, function)(lhs, rhs))


_predicate("equal", "`lhs == rhs`", "equal")
_predicate("not_equal", "`lhs != rhs`", "not_equal")
_predicate("greater", "`lhs > rhs`", "greater")
_predicate("greater_equal", "`lhs >= rhs`", "greater_equal")
_predicate("lesser", "`lhs < rhs`", "less")
_predicate("lesser_equal", "`lhs <= rhs`", "less_equal")
_predicate("logical_and", "neither lhs nor rhs is 0", "logical_and")
_predicate("logical_or", "lhs or rhs is not 0", "logical_or")
_predicate("logical_xor", "just one of lhs and rhs is 0", "logical_xor")
