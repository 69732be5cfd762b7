"""Functions element by element, with the dtypes of `mx.np`."""

import math
from collections.abc import Callable

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import BOOL, FLOAT32, FLOATS, INT32, INTEGERS, NUMBERS
from mxparams.ops.errors import InvalidType, InvalidValue
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.masking import zero_unless
from mxparams.ops.numpy.bases import variant
from mxparams.ops.registry import declare, operator
from mxparams.ops.shapes import broadcast
from mxparams.ops.tensor.binary import binary


def promoted(first: np.dtype, second: np.dtype) -> np.dtype:
    """The dtype in which two meet. Unlike in NumPy, a float of any width wins over an integer."""
    if (first.kind == "f") != (second.kind == "f"):
        return first if first.kind == "f" else second
    return INT32 if (common := np.promote_types(first, second)) == np.int16 else common


class Promoting(Operator):
    """For two arrays whose dtypes may differ."""

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if any(dtype is None for dtype in dtypes.inputs.values):
            dtypes.same()
        dtypes.out = promoted(*dtypes.inputs)


class ExactScalar(Operator):
    """The number keeps its fraction beside an array of integers."""

    def operand(self, beside: Array) -> float:
        """The number as it was given."""
        return vars(self).get("scalar", 1.0)


class GivesFloats(ExactScalar):
    """Where no input is a float, the output is float32."""

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if any(dtype is None for dtype in dtypes.inputs.values):
            dtypes.same(*self.input_names)
        dtypes.out = max((d for d in dtypes.inputs if d.kind == "f"), key=FLOATS.index, default=FLOAT32)


class GivesTruths(Operator):
    """The output is boolean."""

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if dtypes.peek("out") is not None and dtypes.out != BOOL:
            raise InvalidType(f"out must have dtype bool, but it has {dtypes.out}")
        dtypes.out = BOOL
        if len(dtypes.inputs) > 1 and any(dtype is None for dtype in dtypes.inputs.values):
            dtypes.same(*self.input_names)


class Whole(Operator):
    """For integers and truths only. The output has the first input's dtype."""

    accepts = (*INTEGERS, BOOL)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.same()


_AS_THEY_ARE = """arccos arccosh arcsin arcsinh arctan arctanh cbrt ceil cos cosh degrees exp expm1 fix floor
    log log10 log1p log2 negative radians reciprocal rint sign sin sinh sqrt square tan tanh trunc"""
for _name in _AS_THEY_ARE.split():
    variant(f"_npi_{_name}", _name)
variant("_npi_absolute _npi_abs", "abs")
variant("_npi_logical_not", "logical_not", GivesTruths)
variant("_npx_relu", "relu")
variant("_npx_sigmoid", "sigmoid")

_ARITHMETIC = {"add": "plus", "subtract": "minus", "multiply": "mul", "mod": "mod", "power": "power"}
for _name, _classic in _ARITHMETIC.items():
    variant(f"_npi_{_name}", f"broadcast_{_classic}", Promoting)
    variant(f"_npi_{_name}_scalar", f"_{_classic}_scalar")
    if _name not in ("add", "multiply"):
        variant(f"_npi_r{_name}_scalar", f"_r{_classic}_scalar")
variant("_npi_hypot", "broadcast_hypot")
for _name in "equal", "not_equal", "greater", "greater_equal", "less", "less_equal":
    _classic = _name.replace("less", "lesser")
    variant(f"_npi_{_name}", f"broadcast_{_classic}", GivesTruths)
    variant(f"_npi_{_name}_scalar", f"_{_classic}_scalar", GivesTruths, ExactScalar)


def _forms(name: str, reflected: bool = False) -> str:
    return f"| _npi_{name} | _npi_{name}_scalar" + f" | _npi_r{name}_scalar" * reflected


def _by_name(name: str) -> Callable[..., Array]:
    return lambda xp, lhs, rhs: getattr(xp, name)(lhs, rhs)


# fmt: off
binary("`lhs / rhs`, in floats", _forms("true_divide", True), lambda xp, lhs, rhs: lhs / rhs,
       lambda grad, rhs: grad / rhs, lambda grad, rhs, out: -grad * out / rhs, changes=(GivesFloats,))
binary("The angle of the point (rhs, lhs)", _forms("arctan2", True), _by_name("arctan2"),
       lambda grad, lhs, rhs: grad * rhs / (lhs * lhs + rhs * rhs),
       lambda grad, lhs, rhs: -grad * lhs / (lhs * lhs + rhs * rhs))
binary("lhs with the sign of rhs", _forms("copysign", True),
       lambda xp, lhs, rhs: xp.where(rhs >= 0, xp.abs(lhs), -xp.abs(lhs)),
       lambda xp, grad, lhs, rhs: xp.where((lhs >= 0) == (rhs >= 0), grad, -grad), lambda grad: grad * 0)
binary("`lhs * 2 ** rhs`", _forms("ldexp", True), lambda xp, lhs, rhs: lhs * 2.0**rhs,
       lambda grad, rhs: grad * 2.0**rhs, lambda grad, out: grad * out * math.log(2))
# fmt: on
binary("The least common multiple", _forms("lcm"), _by_name("lcm"), changes=(Whole,))
for _name in "and", "or", "xor":
    binary(f"The bitwise {_name}", _forms(f"bitwise_{_name}"), _by_name(f"bitwise_{_name}"), changes=(Whole,))
declare("_npi_bitwise_not", Whole, "Every bit inverted.", forward=lambda xp, x: ~x)

declare("_npi_isnan", GivesTruths, "Where the value is NaN.", forward=lambda xp, x: x != x)
declare("_npi_isinf", GivesTruths, "Where the value is infinite.", forward=lambda xp, x: xp.isinf(x))
declare("_npi_isposinf", GivesTruths, "Where the value is `inf`.", forward=lambda xp, x: x == math.inf)
declare("_npi_isneginf", GivesTruths, "Where the value is `-inf`.", forward=lambda xp, x: x == -math.inf)
declare("_npi_isfinite", GivesTruths, "Where the value is finite.", forward=lambda xp, x: xp.isfinite(x))


@operator("_npi_around")
class Around(Operator):
    """The values rounded to some decimals. Halves go to the even neighbour."""

    decimals: int = 0

    accepts = NUMBERS
    widens_half = True

    def forward(self, xp: Backend, x: Array) -> Array:
        return xp.around(x, self.decimals)


@operator("_npi_nan_to_num")
class NanToNum(Operator):
    """The values with a number for NaN and for each infinity; by default 0 and the dtype's limits."""

    copy: bool = True
    nan: float = 0.0
    posinf: float | None = None
    neginf: float | None = None

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.nan_to_num(data, nan=self.nan, posinf=self.posinf, neginf=self.neginf)

    def backward(self, xp: Backend, grad: Array, data: Array) -> Array:
        return zero_unless(xp, xp.isfinite(data), grad)


class Choosing(Operator):
    """The base of the forms of `where`. All their inputs broadcast."""

    index_inputs = ("condition",)

    def infer_shape(self, shapes: Shapes) -> None:
        common = shapes.condition
        for shape in shapes.inputs:
            common = broadcast(common, shape)
        shapes.out = common


@operator("_npi_where")
class Where(Choosing):
    """x where the condition is not 0, and y elsewhere."""

    higher_order = "linear"

    def forward(self, xp: Backend, condition: Array, x: Array, y: Array) -> Array:
        return xp.where(condition, x, y)

    def backward(self, xp: Backend, grad: Array, condition: Array) -> tuple[Array, ...]:
        return None, xp.where(condition, grad, 0), xp.where(condition, 0, grad)


@operator("_npi_where_lscalar")
class WhereLeftScalar(Choosing):
    """`scalar` where the condition is not 0, and x elsewhere."""

    scalar: float = 0.0

    def forward(self, xp: Backend, condition: Array, x: Array) -> Array:
        return xp.where(condition, np.float64(self.scalar).astype(x.dtype), x)

    def backward(self, xp: Backend, grad: Array, condition: Array) -> tuple[Array, ...]:
        return None, xp.where(condition, 0, grad)


@operator("_npi_where_rscalar")
class WhereRightScalar(Choosing):
    """y where the condition is not 0, and `scalar` elsewhere."""

    scalar: float = 0.0

    def forward(self, xp: Backend, condition: Array, y: Array) -> Array:
        return xp.where(condition, y, np.float64(self.scalar).astype(y.dtype))

    def backward(self, xp: Backend, grad: Array, condition: Array) -> tuple[Array, ...]:
        return None, xp.where(condition, grad, 0)


@operator("_npi_where_scalar2")
class WhereScalars(Choosing):
    """The number `x` where the condition is not 0, and `y` elsewhere, as float32."""

    x: float = 0.0
    y: float = 0.0

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = FLOAT32

    def forward(self, xp: Backend, condition: Array) -> Array:
        return xp.where(condition, np.float32(self.x), np.float32(self.y))


@operator("_npi_polyval")
class Polyval(Operator):
    """The polynomial with the coefficients p, the highest first, at each x."""

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("x", "out")
        shapes.of_rank("p", 1)

    def forward(self, xp: Backend, p: Array, x: Array) -> Array:
        total = xp.zeros_like(x)
        for coefficient in p:
            total = total * x + coefficient
        return total

    def backward(self, xp: Backend, grad: Array, p: Array, x: Array) -> tuple[Array, Array]:
        powers = xp.arange(len(p) - 1, -1, -1).astype(x.dtype)
        return grad.ravel() @ x.reshape(-1, 1) ** powers, grad * self.forward(xp, (p * powers)[:-1], x)


@operator("_npx_constraint_check")
class ConstraintCheck(Operator):
    """True if every element is, and otherwise an error with the text `msg`."""

    msg: str = "Constraint violated."

    accepts = (BOOL,)
    on_host = True

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = ()

    def forward(self, xp: Backend, input: Array) -> Array:
        if not input.all():
            raise InvalidValue(self.msg)
        return xp.ones((), BOOL)
