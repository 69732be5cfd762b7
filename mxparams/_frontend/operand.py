"""`Operand`: the Python operators and the fluent methods of both NDArray and Symbol."""

import math
import operator
from collections.abc import Callable
from numbers import Integral
from types import MethodType
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from mxparams._frontend.wrapper import Wrapper, unwrap
from mxparams.executor.values import Value
from mxparams.ops.errors import InvalidType, InvalidValue, kind_of

NUMBERS = (float, int, np.number, np.bool_)


class Arithmetic(NamedTuple):
    """The operators behind one function of two operands, by what the operands are."""

    arrays: str
    symbols: str
    number_right: str
    number_left: str
    numbers: Callable[[Any, Any], Any]

    def __call__(self, lhs: Any, rhs: Any) -> Any:
        if isinstance(lhs, Operand):
            return lhs._combine(self, rhs, False)
        if isinstance(rhs, Operand):
            return rhs._combine(self, lhs, True)
        if isinstance(lhs, NUMBERS) and isinstance(rhs, NUMBERS):
            return self.numbers(lhs, rhs)
        if isinstance(lhs, Wrapper) or isinstance(rhs, Wrapper):
            return self(unwrap(lhs), unwrap(rhs))
        raise InvalidType(f"{self.arrays} cannot combine {kind_of(lhs)} and {kind_of(rhs)}")


def _test(name: str, mirrored: str, numbers: Callable[[Any, Any], Any]) -> Arithmetic:
    forms = f"broadcast_{name}", f"_{name}", f"_{name}_scalar", f"_{mirrored}_scalar"
    return Arithmetic(*forms, lambda lhs, rhs: int(numbers(lhs, rhs)))


# The spellings matter: a symbol's automatic name comes from them, as in `_plusscalar0`.
ADD = Arithmetic("broadcast_add", "_Plus", "_PlusScalar", "_PlusScalar", operator.add)
SUBTRACT = Arithmetic("broadcast_sub", "_Minus", "_MinusScalar", "_RMinusScalar", operator.sub)
MULTIPLY = Arithmetic("broadcast_mul", "_Mul", "_MulScalar", "_MulScalar", operator.mul)
DIVIDE = Arithmetic("broadcast_div", "_Div", "_DivScalar", "_RDivScalar", operator.truediv)
MODULO = Arithmetic("broadcast_mod", "_Mod", "_ModScalar", "_RModScalar", operator.mod)
POWER = Arithmetic("broadcast_power", "_Power", "_PowerScalar", "_rpower_scalar", operator.pow)
MAXIMUM = Arithmetic("broadcast_maximum", "_Maximum", "_MaximumScalar", "_MaximumScalar", max)
MINIMUM = Arithmetic("broadcast_minimum", "_Minimum", "_MinimumScalar", "_MinimumScalar", min)
HYPOT = Arithmetic("broadcast_hypot", "_Hypot", "_HypotScalar", "_HypotScalar", math.hypot)
EQUAL = _test("equal", "equal", operator.eq)
NOT_EQUAL = _test("not_equal", "not_equal", operator.ne)
GREATER = _test("greater", "lesser", operator.gt)
GREATER_EQUAL = _test("greater_equal", "lesser_equal", operator.ge)
LESSER = _test("lesser", "greater", operator.lt)
LESSER_EQUAL = _test("lesser_equal", "greater_equal", operator.le)
LOGICAL_AND = _test("logical_and", "logical_and", lambda lhs, rhs: bool(lhs and rhs))
LOGICAL_OR = _test("logical_or", "logical_or", lambda lhs, rhs: bool(lhs or rhs))
LOGICAL_XOR = _test("logical_xor", "logical_xor", lambda lhs, rhs: bool(lhs) != bool(rhs))


def infix(arithmetic: Arithmetic, reflected: bool = False) -> Callable[[Any, Any], Any]:
    """The method for a Python operator."""
    return lambda self, other: self._combine(arithmetic, other, reflected)


class Fluent:
    """A method that calls the function of the same name, so that `x.sum(axis=0)` is `sum(x, axis=0)`."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type["Operand"]) -> Callable[..., Any]:
        function = owner._function(self._name)
        return function if instance is None else MethodType(function, instance)


def split_options(array: Any, indices_or_sections: Any, axis: int) -> dict[str, Any]:
    """The options of `_split_v2` for a number of equal parts, or for the indices to cut before."""
    if isinstance(indices_or_sections, Integral):
        shape, count = array._spec.shape if isinstance(array, Value) else (), int(indices_or_sections)
        if count > 0 and -len(shape) <= axis < len(shape) and shape[axis] % count:
            raise InvalidValue(f"split: {count} sections do not divide the axis of size {shape[axis]}")
        return {"indices": [], "sections": indices_or_sections}
    return {"indices": [0, *indices_or_sections], "sections": 0}


class Operand:
    """Something that operators apply to."""

    __slots__ = ()
    __array_priority__ = 1000.0  # so that `np.float32(2) * x` comes here

    _function: ClassVar[Any]  # gives the function of an operator, by its name
    _numpy_class: ClassVar[Any]  # its counterpart in `mx.np`

    def _combine(self, arithmetic: Arithmetic, other: Any, reflected: bool) -> Self:
        raise NotImplementedError

    __add__, __radd__ = infix(ADD), infix(ADD, True)
    __sub__, __rsub__ = infix(SUBTRACT), infix(SUBTRACT, True)
    __mul__, __rmul__ = infix(MULTIPLY), infix(MULTIPLY, True)
    __truediv__, __rtruediv__ = infix(DIVIDE), infix(DIVIDE, True)
    __div__, __rdiv__ = __truediv__, __rtruediv__
    __mod__, __rmod__ = infix(MODULO), infix(MODULO, True)
    __pow__, __rpow__ = infix(POWER), infix(POWER, True)
    __eq__, __ne__ = infix(EQUAL), infix(NOT_EQUAL)
    __gt__, __ge__ = infix(GREATER), infix(GREATER_EQUAL)
    __lt__, __le__ = infix(LESSER), infix(LESSER_EQUAL)
    __hash__ = object.__hash__

    def __neg__(self) -> Self:
        return self._combine(MULTIPLY, -1.0, False)

    def __abs__(self) -> Self:
        return self.abs()

    def as_nd_ndarray(self) -> Self:
        """This same object: it already belongs to the classic interface."""
        return self

    def split_v2(self, indices_or_sections: Any, axis: int = 0, squeeze_axis: bool = False) -> Any:
        """Cut along an axis, into a number of equal parts or before each of some indices."""
        options = split_options(self, indices_or_sections, axis)
        return self._function("_split_v2")(self, axis=axis, squeeze_axis=squeeze_axis, **options)

    abs = Fluent()
    arccos = Fluent()
    arccosh = Fluent()
    arcsin = Fluent()
    arcsinh = Fluent()
    arctan = Fluent()
    arctanh = Fluent()
    argmax = Fluent()
    argmax_channel = Fluent()
    argmin = Fluent()
    argsort = Fluent()
    broadcast_axes = Fluent()
    cbrt = Fluent()
    ceil = Fluent()
    clip = Fluent()
    cos = Fluent()
    cosh = Fluent()
    degrees = Fluent()
    depth_to_space = Fluent()
    diag = Fluent()
    exp = Fluent()
    expm1 = Fluent()
    fix = Fluent()
    flip = Fluent()
    floor = Fluent()
    log = Fluent()
    log10 = Fluent()
    log1p = Fluent()
    log2 = Fluent()
    log_softmax = Fluent()
    max = Fluent()
    mean = Fluent()
    min = Fluent()
    nanprod = Fluent()
    nansum = Fluent()
    norm = Fluent()
    one_hot = Fluent()
    ones_like = Fluent()
    pad = Fluent()
    pick = Fluent()
    prod = Fluent()
    radians = Fluent()
    rcbrt = Fluent()
    reciprocal = Fluent()
    relu = Fluent()
    repeat = Fluent()
    reshape_like = Fluent()
    rint = Fluent()
    round = Fluent()
    rsqrt = Fluent()
    shape_array = Fluent()
    sigmoid = Fluent()
    sign = Fluent()
    sin = Fluent()
    sinh = Fluent()
    size_array = Fluent()
    slice = Fluent()
    slice_axis = Fluent()
    slice_like = Fluent()
    softmax = Fluent()
    softmin = Fluent()
    sort = Fluent()
    space_to_depth = Fluent()
    split = Fluent()
    sqrt = Fluent()
    square = Fluent()
    sum = Fluent()
    swapaxes = Fluent()
    take = Fluent()
    tan = Fluent()
    tanh = Fluent()
    tile = Fluent()
    topk = Fluent()
    transpose = Fluent()
    trunc = Fluent()
    zeros_like = Fluent()
