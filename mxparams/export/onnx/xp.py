"""The part of NumPy's namespace that operators' array code may use on Tensors. It is passed as their `xp`."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from mxparams.export.onnx.tensor import (
    Size,
    Tensor,
    constant,
    dims_of,
    elementwise,
    emit,
    is_fixed,
    real,
    tensor,
)
from mxparams.export.onnx.tensor import fmod as fmod
from mxparams.export.onnx.tensor import result_type as result_type
from mxparams.export.onnx.tensor import where as where
from mxparams.ops.dtypes import BOOL, INT64
from mxparams.ops.primitives.windows import moved
from mxparams.ops.tensor.axis_rules import along

_LARGEST_FILLED = 1024  # elements of a constant that is written out in full

_OF_REALS = dict(
    exp="Exp", log="Log", sqrt="Sqrt", reciprocal="Reciprocal", floor="Floor", ceil="Ceil", rint="Round",
    sin="Sin", cos="Cos", tan="Tan", arcsin="Asin", arccos="Acos", arctan="Atan", erf="Erf",
    sinh="Sinh", cosh="Cosh", tanh="Tanh", arcsinh="Asinh", arccosh="Acosh", arctanh="Atanh",
)  # fmt: skip
_OPERATORS = dict(
    add="add", subtract="sub", multiply="mul", divide="truediv", true_divide="truediv", power="pow",
    floor_divide="floordiv", mod="mod", remainder="mod", matmul="matmul", negative="neg", invert="invert",
    abs="abs", absolute="abs", fabs="abs", bitwise_and="and_", bitwise_or="or_", bitwise_xor="xor",
    equal="eq", not_equal="ne", less="lt", less_equal="le", greater="gt", greater_equal="ge",
)  # fmt: skip
_METHODS = "all any argmax argmin clip max mean min prod ravel reshape sum swapaxes take transpose"
_FROM_NUMPY = "bool_ finfo float16 float32 float64 iinfo inf int8 int32 int64 nan pi uint8"
_FORMULAS: dict[str, Callable[..., Any]] = {
    "maximum": partial(elementwise, "Max"),
    "minimum": partial(elementwise, "Min"),
    "fmax": lambda x, y: where((x > y) | (y != y), x, y),
    "fmin": lambda x, y: where((x < y) | (y != y), x, y),
    "sign": partial(elementwise, "Sign"),
    "square": lambda x, dtype=None: tensor(x, dtype) * tensor(x, dtype),
    "trunc": lambda x: where(x < 0, elementwise("Ceil", x), elementwise("Floor", x)),
    "cbrt": lambda x: elementwise("Sign", x) * abs(x) ** (1 / 3),
    "hypot": lambda x, y: elementwise("Sqrt", real(x * x + y * y)),
    "log2": lambda x: elementwise("Log", x) / math.log(2),
    "log10": lambda x: elementwise("Log", x) / math.log(10),
    "degrees": lambda x: x * (180 / math.pi),
    "radians": lambda x: x * (math.pi / 180),
    "isnan": lambda x: x != x,
    "isinf": lambda x: abs(real(x)) == math.inf,
    "isfinite": lambda x: abs(real(x)) < math.inf,
    "logical_not": lambda x: ~tensor(x, BOOL),
    "logical_and": lambda x, y: tensor(x, BOOL) & tensor(y, BOOL),
    "logical_or": lambda x, y: tensor(x, BOOL) | tensor(y, BOOL),
    "logical_xor": lambda x, y: tensor(x, BOOL) != tensor(y, BOOL),
    "ascontiguousarray": tensor,
    "asarray": tensor,
    "expand_dims": Tensor.unsqueezed,
    "zeros": lambda shape, dtype=float: full(shape, 0, dtype),
    "ones": lambda shape, dtype=float: full(shape, 1, dtype),
    "zeros_like": lambda x: full(x.shape, 0, x.dtype),
    "ones_like": lambda x: full(x.shape, 1, x.dtype),
    "full_like": lambda x, value: full(x.shape, value, x.dtype),
    "eye": lambda *args, **kwargs: constant(np.eye(*args, **kwargs)),
    "tri": lambda rows, columns, k, dtype: (arange(columns) <= arange(rows)[:, None] + k).astype(dtype),
    "around": lambda x, decimals: elementwise("Round", real(x) * 10.0**decimals) / 10.0**decimals,
    "tril": lambda x, k=0: emit("Trilu", x, np.int64(k), upper=0, dims=x.dims),
    "triu": lambda x, k=0: emit("Trilu", x, np.int64(k), upper=1, dims=x.dims),
}


def __getattr__(name: str) -> Any:
    if name in _OF_REALS:
        return lambda x: elementwise(_OF_REALS[name], real(x))
    if name in _OPERATORS:
        return lambda x, *others: getattr(operator, _OPERATORS[name])(_operand(x, *others), *others)
    if name in _METHODS.split():
        return lambda x, *args, **kwargs: getattr(tensor(x), name)(*args, **kwargs)
    if name in _FROM_NUMPY.split():
        return getattr(np, name)
    if name in _FORMULAS:
        return _FORMULAS[name]
    raise AttributeError(f"ONNX has nothing for NumPy's {name}")


def _operand(x: Any, *others: Any) -> Any:
    return x if any(isinstance(other, Tensor) for other in others) else tensor(x)


def log1p(x: Tensor) -> Tensor:
    """Exact near 0, where the rounding of `1 + x` cancels in the quotient."""
    whole = 1 + x
    log = elementwise("Log", whole)
    return where(whole == 1, x, where(abs(x) < 1, log * x / (whole - 1), log))


def expm1(x: Tensor) -> Tensor:
    exp = elementwise("Exp", x)
    return where(exp == 1, x, where(abs(x) < 1, (exp - 1) * x / elementwise("Log", exp), exp - 1))


def arctan2(y: Any, x: Any) -> Tensor:
    y, x = (real(tensor(each, result_type(y, x))) for each in (y, x))
    angle = where((x == 0) & (y == 0), 0, elementwise("Atan", y / x))
    return where(x < 0, where(y < 0, angle - math.pi, angle + math.pi), angle)


def nan_to_num(x: Tensor, nan: float, posinf: float | None, neginf: float | None) -> Tensor:
    if x.dtype.kind != "f":
        return x
    high, low = np.nan_to_num(np.array([np.inf, -np.inf], x.dtype), posinf=posinf, neginf=neginf)
    return where(x != x, nan, where(x == math.inf, high, where(x == -math.inf, low, x)))


def full(shape: Any, value: Any, dtype: Any = None) -> Tensor:
    shape, value = shape if isinstance(shape, tuple | list) else (shape,), tensor(value, dtype)
    if value.value is not None and is_fixed(shape) and math.prod(shape) <= _LARGEST_FILLED:
        return constant(np.full(shape, value.value))
    return broadcast_to(value, shape)


def broadcast_to(x: Tensor, shape: Sequence[Size]) -> Tensor:
    return emit("Expand", x, shape, dims=dims_of(shape))


def arange(count: Size, dtype: Any = INT64) -> Tensor:
    if is_fixed([count]) and count <= _LARGEST_FILLED:
        return constant(np.arange(count), dtype)
    return emit("Range", np.int64(0), tensor(count, INT64), np.int64(1), dims=dims_of([count])).astype(dtype)


def array(values: Any, dtype: Any = None) -> Tensor:
    return stack([tensor(value, dtype) for value in values]) if len(values) else constant(values, dtype)


def concatenate(arrays: Sequence[Any], axis: int = 0) -> Tensor:
    parts = [tensor(x, result_type(*arrays)) for x in arrays]
    if all(x.value is not None for x in parts):
        return constant(np.concatenate([x.value for x in parts], axis))
    columns = [*zip(*(x.dims for x in parts))]
    dims = [next((size for size in sizes if size is not None), None) for sizes in columns]
    dims[axis] = sum(columns[axis]) if is_fixed(columns[axis]) else None
    return emit("Concat", *parts, axis=axis, dims=tuple(dims)) if len(parts) > 1 else parts[0]


def stack(arrays: Sequence[Tensor], axis: int = 0) -> Tensor:
    return concatenate([x.unsqueezed(axis) for x in arrays], axis)


def moveaxis(x: Tensor, source: int, destination: int) -> Tensor:
    return x.transpose(moved(tuple(range(x.ndim)), source % x.ndim, destination % x.ndim))


def flip(x: Tensor, axis: Any = None) -> Tensor:
    axes = range(x.ndim) if axis is None else np.ravel(axis) % x.ndim
    return x[tuple(slice(None, None, -1 if at in axes else 1) for at in range(x.ndim))]


def roll(x: Tensor, shift: Any, axis: Any = None) -> Tensor:
    if axis is None:
        return roll(x.ravel(), shift, 0).reshape(x.shape)
    for steps, at in np.broadcast(shift, axis):
        x = x.take((arange(x.shape[at]) - int(steps)) % x.shape[at], int(at))
    return x


def diff(x: Tensor, n: int = 1, axis: int = -1) -> Tensor:
    for _ in range(n):
        x = x[along(axis % x.ndim, slice(1, None))] - x[along(axis % x.ndim, slice(-1))]
    return x


def tile(x: Tensor, reps: Sequence[Size]) -> Tensor:
    x = x[(None,) * (len(reps) - x.ndim)]
    reps = [1] * (x.ndim - len(reps)) + [*reps]
    return emit("Tile", x, reps, dims=dims_of([*map(operator.mul, x.shape, reps)]))


def repeat(x: Tensor, repeats: Size, axis: int | None = None) -> Tensor:
    x, axis = (x.ravel(), 0) if axis is None else (x, axis % x.ndim)
    copies = tile(x.unsqueezed(axis + 1), [repeats, *[1] * (x.ndim - axis - 1)])
    return copies.reshape(*x.shape[:axis], x.shape[axis] * repeats, *x.shape[axis + 1 :])


def cumsum(x: Tensor, axis: int | None = None, dtype: Any = None) -> Tensor:
    x = tensor(x.ravel() if axis is None else x, dtype)
    return emit("CumSum", x, np.int64(axis or 0), dims=x.dims)


def pad(x: Tensor, margins: Sequence[Any], mode: str = "constant", constant_values: Any = 0) -> Tensor:
    before, after = zip(*margins)
    if is_fixed(before + after) and not any(before + after):
        return x
    value = constant(constant_values, x.dtype) if mode == "constant" else None
    dims = dims_of([size + low + high for size, (low, high) in zip(x.shape, margins)])
    return emit("Pad", x, before + after, value, mode=mode, dims=dims)


def take_along_axis(x: Tensor, indices: Tensor, axis: int) -> Tensor:
    return emit("GatherElements", x, indices, axis=axis, dims=indices.dims)


def top_k(x: Tensor, count: Size, axis: int = -1, largest: bool = True) -> list[Tensor]:
    """The sorted values and their indices; of equal ones the earlier comes first. NumPy lacks it."""
    dims = [*x.dims]
    dims[axis] = dims_of([count])[0]
    return emit("TopK", x, [count], axis=axis, largest=largest, dtype=[None, INT64], dims=[tuple(dims)] * 2)
