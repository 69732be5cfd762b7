"""Java's `NDArray`: its own members, beside the operators."""

from collections.abc import Callable, Iterator
from types import MethodType
from typing import Any, Self

import numpy as np

from mxparams import context
from mxparams import ndarray as nd
from mxparams.frontend import operand
from mxparams.javaapi.basics import Context, DType, Shape
from mxparams.javaapi.functions import OperatorFunctions, static_function
from mxparams.javaapi.operands import is_operand, native
from mxparams.ndarray.saving import to_bytes
from mxparams.ops.errors import InvalidType, require


def _plain(value: Any) -> Any:
    return native("the operand", value) if is_operand(value) else value


def _combining(arithmetic: operand.Arithmetic, reflected: bool = False) -> Callable[[Any, Any], "NDArray"]:
    def method(lhs: Any, rhs: Any) -> "NDArray":
        """Combine two arrays, or an array and a number, element by element."""
        first, second = (rhs, lhs) if reflected else (lhs, rhs)
        return NDArray(arithmetic(_plain(first), _plain(second)))

    return method


def _in_place(arithmetic: operand.Arithmetic) -> Callable[[Any, Any], "NDArray"]:
    def method(self: "NDArray", other: Any) -> "NDArray":
        """Combine this array with another, or with a number, in place, and return it."""
        self.nd._combine(arithmetic, _plain(other), False, (self.nd,))
        return self

    return method


def _creating(create: Callable[..., nd.NDArray]) -> "staticmethod[..., NDArray]":
    def function(shape: Any, ctx: Any = None, dtype: Any = None) -> "NDArray":
        if isinstance(shape, context.Context):
            shape, ctx = ctx, shape
        return NDArray(create(shape, ctx, dtype))

    function.__doc__ = f"{create.__doc__} Give (shape, ctx, dtype), or (ctx, shape)."
    return staticmethod(function)


class _AlsoOperator:
    """An instance method whose name, on the class, is an operator's function."""

    def __init__(self, method: Callable[..., "NDArray"]) -> None:
        self._method = method

    def __get__(self, instance: object, owner: type) -> Callable[..., Any]:
        if instance is None:
            return static_function(owner, self._method.__name__)
        return MethodType(self._method, instance)


class NDArray(OperatorFunctions):
    """Java's view of an `mx.nd` array, which is its `nd`. Every operator is a static method of the class.

    `NDArray(array)` wraps an `mx.nd`, NumPy or CuPy array without copying. `NDArray(values, shape, ctx)`
    copies flat values, as float32 unless they are a NumPy array of float64, which stands for `double[]`.
    """

    __slots__ = ()
    __array_priority__ = 2000.0

    def __init__(self, values: Any, shape: Any = None, ctx: context.Context | None = None) -> None:
        if shape is None and ctx is None and is_operand(values):
            array = values if isinstance(values, nd.NDArray) else native("values", values)
        else:
            doubles = isinstance(values, np.ndarray) and values.dtype == np.float64
            array = nd.array(values, ctx, np.float64 if doubles else None)
            shape = Shape(array.shape if shape is None else shape)
            require(array.size == shape.product(), f"{array.size} values do not fill the shape {shape}")
            array = array if array.shape == shape else array.reshape(shape)
        if not isinstance(array, nd.NDArray):
            raise InvalidType(f"an NDArray needs values, which {array!r} does not have")
        self._nd = array

    # Static members.

    empty, zeros, ones = _creating(nd.empty), _creating(nd.zeros), _creating(nd.ones)
    power = staticmethod(_combining(operand.POWER))
    maximum = staticmethod(_combining(operand.MAXIMUM))
    minimum = staticmethod(_combining(operand.MINIMUM))
    waitall = staticmethod(nd.waitall)

    @staticmethod
    def full(shape: Any, value: float, ctx: context.Context | None = None) -> "NDArray":
        """A new array filled with a value: float32, unless that is a `numpy.float64`."""
        return NDArray(nd.full(shape, value, ctx, np.float64 if isinstance(value, np.float64) else None))

    @staticmethod
    def array(sourceArr: Any, shape: Any, ctx: context.Context | None = None) -> "NDArray":
        """A float32 array from flat values."""
        return NDArray(nd.array(sourceArr, ctx), shape, ctx)

    @staticmethod
    def arrayWithDouble(sourceArr: Any, shape: Any, ctx: context.Context | None = None) -> "NDArray":
        """A float64 array from flat values."""
        return NDArray(nd.array(sourceArr, ctx, np.float64), shape, ctx)

    @staticmethod
    def arange(
        start: float,
        stop: float,
        step: float = 1,
        repeat: int = 1,
        ctx: context.Context | None = None,
        dType: Any = None,
    ) -> "NDArray":
        """Evenly spaced values from `start` up to `stop`, each `repeat` times."""
        return NDArray(nd.arange(start, stop, step, repeat, ctx=ctx, dtype=dType))

    @staticmethod
    def onehotEncode(indices: "NDArray", out: "NDArray") -> "NDArray":
        """Fill each row of `out` with zeros and a one at that row's index, and return `out`."""
        nd.onehot_encode(_plain(indices), _plain(out))
        return out

    # Arithmetic. The comparisons also work on the class, with the array as their first argument.

    add = __add__ = __radd__ = _combining(operand.ADD)
    multiply = __mul__ = __rmul__ = _combining(operand.MULTIPLY)
    subtract = __sub__ = _combining(operand.SUBTRACT)
    div = __truediv__ = _combining(operand.DIVIDE)
    pow = __pow__ = _combining(operand.POWER)
    mod = __mod__ = _combining(operand.MODULO)
    __rsub__, __rtruediv__ = _combining(operand.SUBTRACT, True), _combining(operand.DIVIDE, True)
    __rpow__, __rmod__ = _combining(operand.POWER, True), _combining(operand.MODULO, True)
    addInplace = __iadd__ = _in_place(operand.ADD)
    subtractInplace = __isub__ = _in_place(operand.SUBTRACT)
    multiplyInplace = __imul__ = _in_place(operand.MULTIPLY)
    divInplace = __itruediv__ = _in_place(operand.DIVIDE)
    powInplace, modInplace = _in_place(operand.POWER), _in_place(operand.MODULO)
    equal, notEqual = _combining(operand.EQUAL), _combining(operand.NOT_EQUAL)
    greater, greaterEqual = _combining(operand.GREATER), _combining(operand.GREATER_EQUAL)
    lesser, lesserEqual = _combining(operand.LESSER), _combining(operand.LESSER_EQUAL)

    def __neg__(self) -> "NDArray":
        return NDArray(-self.nd)

    # What it is.

    def shape(self) -> Shape:
        """The size of each axis."""
        return Shape(self.nd.shape)

    def size(self) -> int:
        """The number of elements."""
        return self.nd.size

    def dtype(self) -> DType:
        """The element type."""
        return DType.of(self.nd.dtype)

    def context(self) -> Context:
        """The device that holds the array."""
        return Context(self.nd.context)

    def toString(self) -> str:
        """The values, shape and device as text."""
        return "<disposed NDArray>" if self._nd is None else repr(self._nd).lstrip()

    def equals(self, other: object) -> bool:
        """Whether the other array has the same shape and values."""
        return isinstance(other, NDArray) and np.array_equal(self.nd.asnumpy(), other.nd.asnumpy())

    def hashCode(self) -> int:
        """A hash of the shape and the present values."""
        return hash((self.nd.shape, (self.toFloat64Array() + 0.0).tobytes()))  # adding 0 turns -0 into 0

    __repr__, __eq__, __hash__ = toString, equals, hashCode

    # Its values.

    def toArray(self) -> np.ndarray:
        """A flat float32 copy."""
        return self.nd.asnumpy().reshape(-1).astype(np.float32, copy=False)

    def toFloat64Array(self) -> np.ndarray:
        """A flat float64 copy."""
        return self.nd.asnumpy().reshape(-1).astype(np.float64, copy=False)

    def toScalar(self) -> float:
        """The one element of the array."""
        return float(self.nd)

    toFloat64Scalar = toScalar

    def serialize(self) -> bytes:
        """The array in MXNet's binary form."""
        return bytes(to_bytes(self.nd))

    def set(self, other: Any) -> Self:
        """Overwrite the values with a number, another array or flat values, and return this array."""
        values = _plain(other)
        if isinstance(other, NDArray):
            other.copyTo(self)
        elif np.ndim(values):
            self.nd[...] = NDArray(nd.array(values, dtype=self.nd.dtype), self.shape()).nd
        else:
            self.nd[...] = values
        return self

    def waitToRead(self) -> None:
        """Wait until the device has computed the array."""
        self.nd.wait_to_read()

    # Views and copies.

    @_AlsoOperator
    def slice(self, start: int, stop: int | None = None) -> "NDArray":
        """A view of the rows from `start` up to `stop`, or of the one row `start`, keeping its axis."""
        stop = start + 1 if stop is None else stop
        require(0 <= start < stop <= len(self.nd), f"there are no rows {start} to {stop} in {self.shape()}")
        return NDArray(self.nd[start:stop])

    @_AlsoOperator
    def reshape(self, dims: Any) -> "NDArray":
        """A view in another shape."""
        return NDArray(self.nd.reshape(Shape(dims)))

    def __len__(self) -> int:
        return len(self.nd)

    def __bool__(self) -> bool:
        return True  # as any Java reference; otherwise `__len__` would decide

    def __iter__(self) -> Iterator["NDArray"]:
        return map(NDArray, self.nd)

    def __getitem__(self, key: Any) -> "NDArray":
        return NDArray(self.nd[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        self.nd[key] = value

    def at(self, idx: int) -> "NDArray":
        """A view of one row, without the first axis."""
        return NDArray(self.nd[idx])

    def T(self) -> "NDArray":
        """A copy with the axes in reverse order."""
        return NDArray(self.nd.transpose())

    def asType(self, dtype: Any) -> "NDArray":
        """A copy in another dtype."""
        return NDArray(self.nd.astype(dtype))

    def copy(self) -> "NDArray":
        """A copy on the same device."""
        return NDArray(self.nd.copy())

    def copyTo(self, other: Any) -> "NDArray":
        """Copy into an array of the same shape, or to a new array on a device, and return the copy."""
        copy = self.nd.copyto(_plain(other))
        return other if isinstance(other, NDArray) else NDArray(copy)

    def asInContext(self, context: Context) -> "NDArray":
        """The array itself if it is on this device, and otherwise a copy there."""
        return self if context == self.nd.context else self.copyTo(context)

    # Java frees memory by hand. Python does it when the last reference goes.

    def dispose(self) -> None:
        """Let go of the memory. This object cannot be used afterwards."""
        self._nd = None

    def disposeDeps(self) -> Self:
        """This array. It holds none of the arrays that it was computed from."""
        return self

    def disposeDepsExcept(self, arr: Any) -> Self:
        """As `disposeDeps`."""
        return self
