"""Values of an ONNX graph, with the methods of an array. Operators' own array code runs on them."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from mxparams.export.network import OpenShape
from mxparams.ops.dtypes import BOOL, FLOAT16, FLOAT32, FLOAT64, INT32, INT64
from mxparams.ops.errors import Unsupported

Size = Any  # an int or, where it is known only when the model runs, a scalar Tensor
_LATER: Any = None
_END = np.iinfo(np.int64).max

# The dtypes for which ONNX Runtime has kernels, where it lacks some. It widens float16 by itself.
_KERNELS = {
    name: tuple(map(np.dtype, codes.split()))
    for codes, names in {
        "f4": """Acos Acosh Asin Asinh Atan Atanh AveragePool Conv ConvTranspose Cosh Elu Erf GRU Selu Sinh
            GlobalAveragePool GlobalMaxPool HardSigmoid InstanceNormalization LRN LSTM LeakyRelu MaxRoiPool
            PRelu RNN Resize Softplus Softsign Tan GridSample Det""",
        "f8 f4": "Ceil Cos Exp Floor IsInf IsNaN Log Reciprocal Round Sigmoid Sin Sqrt Tanh",
        "i4 f8 f4": "Relu",
        "i4 i8 f8 f4": """Abs Add ArgMax ArgMin Clip CumSum DepthToSpace Div Greater GreaterOrEqual Less
            LessOrEqual MatMul Max Min Mod Mul Neg Pow ReduceMax ReduceMin ReduceProd ReduceSum Sign Sub TopK
            Trilu Where""",
    }.items()
    for name in names.split()
}
# Constants are folded, since runtimes fuse quantized layers only if their scales are stored.
_FOLDS: dict[str, Any] = dict(
    Add=np.add, Sub=np.subtract, Mul=np.multiply, Div=np.divide, Max=np.maximum, Min=np.minimum, Abs=np.abs,
    Neg=np.negative, Floor=np.floor, Ceil=np.ceil, Round=np.rint, Less=np.less, Greater=np.greater,
)  # fmt: skip


class NeedsFixedSize(Unsupported):
    """A rule has to know a size that was to stay open."""


class Step:
    """One node of the ONNX graph."""

    def __init__(self, kind: str, inputs: list["Tensor | None"], attributes: dict[str, Any]) -> None:
        self.kind, self.inputs, self.attributes = kind, inputs, attributes
        self.outputs: list[Tensor] = []
        self.name = ""


class Tensor:
    """An input, a constant with its `value`, or an output of `step`. `dims` has None for an open size."""

    __array_ufunc__ = None  # NumPy's arrays and scalars defer to our reflected operators

    def __init__(self, dtype: Any, dims: Any, step: Step | None = None, value: Any = None) -> None:
        self.dtype, self.dims, self.step, self.value = np.dtype(dtype), dims, step, value
        self.name = ""
        self.unrounded: tuple[Tensor, Tensor] | None = None
        """For the int32 result of a quantized layer: the real numbers that it counts, and their unit."""

    @property
    def ndim(self) -> int:
        return len(self.dims)

    @property
    def shape(self) -> tuple[Size, ...]:
        sizes = emit("Shape", self, dtype=INT64, dims=(self.ndim,))
        return tuple(sizes[axis] if size is None else size for axis, size in enumerate(self.dims))

    @property
    def size(self) -> Size:
        return math.prod(self.shape)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def T(self) -> "Tensor":
        return self.transpose()

    def __len__(self) -> int:
        return operator.index(self.shape[0])

    def __iter__(self) -> Iterator["Tensor"]:
        return (self[index] for index in range(len(self)))

    def __index__(self) -> int:
        if self.value is None:
            raise NeedsFixedSize("it needs a size that is fixed")
        return self.value.item()

    def __bool__(self) -> bool:
        return bool(self.__index__())

    def copy(self) -> "Tensor":
        return self

    def astype(self, dtype: Any, copy: bool = True, order: str = "K") -> "Tensor":
        if self.dtype == dtype:
            return self
        if self.value is not None:
            return constant(self.value.astype(dtype))
        return emit("Cast", self, to=np.dtype(dtype), dtype=dtype, dims=self.dims)

    def reshape(self, *shape: Any) -> "Tensor":
        sizes = [*shape[0]] if len(shape) == 1 and isinstance(shape[0], tuple | list) else [*shape]
        if self.value is not None and is_fixed(sizes):
            return constant(self.value.reshape(sizes))
        dims = dims_of(sizes)
        if dims.count(None) == 1 and 0 not in dims:
            rest = math.prod(size for size in dims if size)
            sizes = [size or (self.size // rest if is_fixed(self.dims) else -1) for size in dims]
            dims = dims_of(sizes)
        if dims == self.dims and dims.count(None) <= 1:
            return self
        return emit("Reshape", self, sizes, dims=dims, allowzero=0 in dims or None)

    def ravel(self) -> "Tensor":
        return self.reshape(-1)

    def transpose(self, *axes: Any) -> "Tensor":
        axes = (*axes[0],) if len(axes) == 1 and isinstance(axes[0], tuple | list) else axes
        order = [axis % self.ndim for axis in axes or reversed(range(self.ndim))]
        if order == sorted(order):
            return self
        if self.value is not None:
            return constant(self.value.transpose(order))
        return emit("Transpose", self, perm=order, dims=tuple(self.dims[axis] for axis in order))

    def swapaxes(self, first: int, second: int) -> "Tensor":
        order = [*range(self.ndim)]
        order[first], order[second] = order[second], order[first]
        return self.transpose(order)

    def take(self, indices: Any, axis: int | None = None) -> "Tensor":
        if axis is None:
            return self.ravel().take(indices, 0)
        indices, axis = tensor(indices, INT64), axis % self.ndim
        if self.value is not None and indices.value is not None:
            return constant(self.value.take(indices.value, axis))
        dims = (*self.dims[:axis], *indices.dims, *self.dims[axis + 1 :])
        return emit("Gather", self, indices, axis=axis, dims=dims)

    def __getitem__(self, key: Any) -> "Tensor":
        """Basic indexing, in which one index may be an array."""
        items = [*key] if isinstance(key, tuple) else [key]
        rest = [slice(None)] * (self.ndim - sum(item is not None and item is not ... for item in items))
        at = next((place for place, item in enumerate(items) if item is ...), len(items))
        items[at : at + 1] = rest
        picks = [item for item in items if item is not None and not isinstance(item, slice)]
        if len(picks) > 1 and any(np.ndim(item) for item in picks):
            raise Unsupported("it indexes with an array beside another index")
        result = self
        for item, axis in zip(items[::-1], _axes_indexed(items)[::-1]):
            if item is None:
                result = result.unsqueezed(axis)
            elif isinstance(item, slice):
                result = result._sliced(axis, item)
            else:
                result = result.take(item, axis)
        return result

    def unsqueezed(self, axis: int) -> "Tensor":
        axis %= self.ndim + 1
        dims = (*self.dims[:axis], 1, *self.dims[axis:])
        return self.reshape(dims) if self.value is not None else emit("Unsqueeze", self, [axis], dims=dims)

    def _sliced(self, axis: int, part: slice) -> "Tensor":
        start, stop, step, size = part.start, part.stop, part.step or 1, self.dims[axis]
        if start is None and stop is None and step == 1:
            return self
        has_bounds = not isinstance(start, Tensor) and not isinstance(stop, Tensor)
        if has_bounds and self.value is not None:
            return constant(self.value[(slice(None),) * axis + (part,)])
        count = len(range(size)[part]) if has_bounds and size is not None else None
        start = (0 if step > 0 else -1) if start is None else start
        stop = (_END if step > 0 else -_END) if stop is None else stop
        dims = (*self.dims[:axis], count, *self.dims[axis + 1 :])
        return emit("Slice", self, [start], [start if count == 0 else stop], [axis], [step], dims=dims)

    def reduced(self, kind: str, axis: Any, keepdims: bool) -> "Tensor":
        axes = [axis % self.ndim for axis in (range(self.ndim) if axis is None else np.ravel(axis).tolist())]
        kept = (1 if at in axes else size for at, size in enumerate(self.dims) if keepdims or at not in axes)
        return emit(kind, self, axes, keepdims=keepdims, dims=tuple(kept)) if axes else self

    def sum(self, axis: Any = None, dtype: Any = None, keepdims: bool = False) -> "Tensor":
        return self._accumulator(dtype).reduced("ReduceSum", axis, keepdims)

    def prod(self, axis: Any = None, dtype: Any = None, keepdims: bool = False) -> "Tensor":
        return self._accumulator(dtype).reduced("ReduceProd", axis, keepdims)

    def _accumulator(self, dtype: Any) -> "Tensor":
        return self.astype(dtype or (self.dtype if self.dtype.kind == "f" else INT64))

    def mean(self, axis: Any = None, keepdims: bool = False) -> "Tensor":
        return real(self).reduced("ReduceMean", axis, keepdims)

    def max(self, axis: Any = None, keepdims: bool = False) -> "Tensor":
        return self.reduced("ReduceMax", axis, keepdims)

    def min(self, axis: Any = None, keepdims: bool = False) -> "Tensor":
        return self.reduced("ReduceMin", axis, keepdims)

    def all(self, axis: Any = None, keepdims: bool = False) -> "Tensor":
        return self.astype(BOOL).min(axis, keepdims)

    def any(self, axis: Any = None, keepdims: bool = False) -> "Tensor":
        return self.astype(BOOL).max(axis, keepdims)

    def argmax(self, axis: int | None = None, keepdims: bool = False) -> "Tensor":
        return self._searched("ArgMax", axis, keepdims)

    def argmin(self, axis: int | None = None, keepdims: bool = False) -> "Tensor":
        return self._searched("ArgMin", axis, keepdims)

    def _searched(self, kind: str, axis: int | None, keepdims: bool) -> "Tensor":
        data, axis = (self.ravel(), 0) if axis is None else (self, axis)
        return emit(kind, data, axis=axis, keepdims=keepdims, dtype=INT64, dims=data.max(axis, keepdims).dims)

    def clip(self, low: Any, high: Any) -> "Tensor":
        if np.ndim(low) or np.ndim(high):
            return elementwise("Min", elementwise("Max", self, low), high)
        return elementwise("Clip", self, low, high)

    def __neg__(self) -> "Tensor":
        return elementwise("Neg", self)

    def __abs__(self) -> "Tensor":
        return elementwise("Abs", self)

    def __invert__(self) -> "Tensor":
        return elementwise("Not" if self.dtype == BOOL else "BitwiseNot", self)

    def __ne__(self, other: Any) -> "Tensor":  # type: ignore[override]
        return ~(self == other)

    __hash__ = object.__hash__

    # The rest of the operators come from `_BINARY`.
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _LATER
    __pow__ = __floordiv__ = __mod__ = __matmul__ = __and__ = __or__ = _LATER
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = _LATER


def _axes_indexed(items: list[Any]) -> list[int]:
    return [sum(item is not None for item in items[:place]) for place in range(len(items))]


def constant(value: Any, dtype: Any = None) -> Tensor:
    """A number or an array, as an initializer."""
    with np.errstate(all="ignore"):
        array = np.asarray(value) if dtype is None else np.asarray(value).astype(dtype, copy=False)
    return Tensor(array.dtype, array.shape, value=array)


def tensor(value: Any, dtype: Any = None) -> Tensor:
    """A Tensor, an array or a number, as a Tensor of this dtype."""
    return value.astype(dtype or value.dtype) if isinstance(value, Tensor) else constant(value, dtype)


def real(x: Any) -> Tensor:
    """Integers as float64, as NumPy's functions of real numbers take them."""
    x = tensor(x)
    return x if x.dtype.kind == "f" else x.astype(FLOAT64)


def is_fixed(sizes: Sequence[Size] | None) -> bool:
    """Whether all these sizes are numbers."""
    return sizes is not None and not any(size is None or isinstance(size, Tensor) for size in sizes)


def dims_of(sizes: Sequence[Size]) -> OpenShape:
    """A shape with None for what is known only when the model runs."""
    return tuple(int(size) if is_fixed([size]) and size >= 0 else None for size in sizes)


def vector(sizes: Sequence[Size]) -> Tensor:
    """Sizes or axes as the int64 input that ONNX takes them in."""
    if is_fixed(sizes):
        return constant(sizes, INT64)
    parts = [tensor(size, INT64).reshape(1) for size in sizes]
    return parts[0] if len(parts) == 1 else emit("Concat", *parts, axis=0, dims=(len(parts),))


def emit(kind: str, *inputs: Any, dtype: Any = None, dims: Any = None, **attributes: Any) -> Any:
    """Add an ONNX operator, and return its output. For several, `dtype` and `dims` are lists.

    The default dtype is the first input's. An input may be a list of sizes, and None leaves out an input or
    an attribute. Where ONNX Runtime has no kernel for the dtype, the operator runs in the nearest that has.
    """
    given = [x if x is None else vector(x) if isinstance(x, list | tuple) else tensor(x) for x in inputs]
    data = given[kind == "Where"] if given else None
    own = work = data.dtype if data is not None else None
    if own is not None and own != FLOAT16 and own not in _KERNELS.get(kind, (own,)):
        work = next((wider for wider in _KERNELS[kind] if np.can_cast(own, wider)), FLOAT32)
        work = FLOAT64 if work == FLOAT32 and FLOAT64 in _KERNELS[kind] else work
        for place, x in enumerate(given):
            is_setting = isinstance(inputs[place], list | tuple) or (kind == "Where" and place == 0)
            if x is not None and x.dtype == own and not is_setting:
                given[place] = x.astype(work)
    step = Step(kind, given, {name: value for name, value in attributes.items() if value is not None})
    specs = [*zip(dtype, dims)] if isinstance(dtype, list) else [(dtype, dims)]
    step.outputs = [Tensor(work if each is None else each, shape, step) for each, shape in specs]
    results = [y.astype(own) if each is None else y for y, (each, _) in zip(step.outputs, specs)]
    return results if isinstance(dtype, list) else results[0]


def result_type(*operands: Any) -> np.dtype:
    """NumPy 2's promotion, in which a Python number gives way to an array of its kind."""
    typed = [x.dtype for x in operands if hasattr(x, "dtype")]
    dtype = np.result_type(*typed or operands)
    for number in (x for x in operands if not hasattr(x, "dtype")):
        if isinstance(number, float) and dtype.kind != "f":
            dtype = FLOAT64
        elif not isinstance(number, bool) and dtype == BOOL:
            dtype = INT64
    return dtype


def broadcast_dims(*operands: Tensor) -> Any:
    """The `dims` of an element-wise result."""
    if any(x.dims is None for x in operands):
        return None
    rank = max(x.ndim for x in operands)
    columns = zip(*((1,) * (rank - x.ndim) + x.dims for x in operands))
    return tuple(
        next((n for n in sizes if n not in (1, None)), None if None in sizes else 1) for sizes in columns
    )


def elementwise(kind: str, *operands: Any, dtype: Any = None, **attributes: Any) -> Tensor:
    """An ONNX operator on operands that are promoted to one dtype, and broadcast."""
    inputs = [tensor(x, result_type(*operands)) for x in operands]
    if kind in _FOLDS and all(x.value is not None for x in inputs) and inputs[0].dtype.kind == "f":
        with np.errstate(all="ignore"):
            return constant(_FOLDS[kind](*(x.value for x in inputs)))
    return emit(kind, *inputs, dtype=dtype, dims=broadcast_dims(*inputs), **attributes)


def where(condition: Any, x: Any, y: Any) -> Tensor:
    inputs = tensor(condition, BOOL), tensor(x, result_type(x, y)), tensor(y, result_type(x, y))
    if all(each.value is not None for each in inputs):
        return constant(np.where(*(each.value for each in inputs)))
    return emit("Where", *inputs, dims=broadcast_dims(*inputs))


def _nonzero(divisor: Any) -> Any:
    """Dividing integers by 0 would stop the runtime."""
    return divisor + (divisor == 0)


def fmod(x: Any, y: Any) -> Tensor:
    return elementwise("Mod", x, y if result_type(x, y).kind == "f" else _nonzero(y), fmod=1)


def _mod(x: Any, y: Any) -> Tensor:
    if result_type(x, y).kind != "f":
        return elementwise("Mod", x, _nonzero(y))
    rest = fmod(x, y)
    return where((rest != 0) & ((rest < 0) != (y < 0)), rest + y, rest)


def _floor_divide(x: Any, y: Any) -> Tensor:
    if result_type(x, y).kind == "f":
        return elementwise("Round", (x - _mod(x, y)) / y)
    quotient = elementwise("Div", x - _mod(x, y), _nonzero(y))
    return quotient if isinstance(y, int) and y else quotient * (y != 0)


def _divide(x: Any, y: Any) -> Tensor:
    return elementwise("Div", x if result_type(x, y).kind == "f" else real(x), y)


def _matmul(x: Any, y: Any) -> Tensor:
    x, y = tensor(x, result_type(x, y)), tensor(y, result_type(x, y))
    batch = broadcast_dims(*(Tensor(operand.dtype, operand.dims[:-2]) for operand in (x, y)))
    return emit("MatMul", x, y, dims=(*batch, *x.dims[-2:-1], *y.dims[1:][-1:]))


def _plain(kind: str, dtype: Any = None) -> Callable[[Any, Any], Tensor]:
    return lambda x, y: elementwise(kind, x, y, dtype=dtype)


def _bitwise(kind: str) -> Callable[[Any, Any], Tensor]:
    return lambda x, y: elementwise(kind if result_type(x, y) == BOOL else f"Bitwise{kind}", x, y)


_BINARY = {
    "add": _plain("Add"),
    "sub": _plain("Sub"),
    "mul": _plain("Mul"),
    "pow": _plain("Pow"),
    "truediv": _divide,
    "floordiv": _floor_divide,
    "mod": _mod,
    "matmul": _matmul,
    "and": _bitwise("And"),
    "or": _bitwise("Or"),
    "xor": _bitwise("Xor"),
    "eq": _plain("Equal", BOOL),
    "lt": _plain("Less", BOOL),
    "le": _plain("LessOrEqual", BOOL),
    "gt": _plain("Greater", BOOL),
    "ge": _plain("GreaterOrEqual", BOOL),
}
_NEUTRAL = {"add": 0, "mul": 1}


def _operator(name: str, reflected: bool) -> Callable[[Tensor, Any], Tensor]:
    def method(self: Tensor, other: Any) -> Tensor:
        is_neutral = isinstance(other, int | float) and other == _NEUTRAL.get(name)
        keeps_dtype = self.dtype.kind == "f" or (isinstance(other, int) and self.dtype in (INT32, INT64))
        if is_neutral and keeps_dtype:
            return self
        return _BINARY[name](other, self) if reflected else _BINARY[name](self, other)

    return method


for _name in _BINARY:
    setattr(Tensor, f"__{_name}__", _operator(_name, False))
    setattr(Tensor, f"__r{_name}__", _operator(_name, True))
