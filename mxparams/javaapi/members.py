"""The members that Java's `NDArray` and Scala's have in common."""

from collections.abc import Callable
from typing import Any, Self, TypeVar, cast

import numpy as np

from mxparams import ndarray as nd
from mxparams._frontend import operand
from mxparams._frontend.wrapper import Wrapper
from mxparams.javaapi.basics import Context, DType, Shape
from mxparams.javaapi.operands import is_operand, native
from mxparams.ndarray.records import to_bytes
from mxparams.ops.errors import require

Array = TypeVar("Array", bound="ArrayMembers")


def unwrap(value: Any) -> Any:
    """An array of any kind as an `mx.nd` array; a number as it is."""
    return native("the operand", value) if is_operand(value) else value


def in_shape(array: nd.NDArray, shape: Any) -> nd.NDArray:
    """The array in a shape that it fills exactly."""
    shape = Shape(shape)
    require(array.size == shape.product(), f"{array.size} values do not fill the shape {shape}")
    return array if array.shape == shape else array.reshape(shape)


def combining(arithmetic: operand.Arithmetic, reflected: bool = False) -> Callable[[Array, Any], Array]:
    """A method for an operation of two operands, of which one may be a number."""

    def method(lhs: Any, rhs: Any) -> Any:
        """Combine two arrays, or an array and a number, element by element."""
        first, second = (rhs, lhs) if reflected else (lhs, rhs)
        wrapper = type(lhs if isinstance(lhs, Wrapper) else rhs)
        result = arithmetic(unwrap(first), unwrap(second))
        return wrapper(result) if issubclass(wrapper, ArrayMembers) else result

    return method


def in_place(arithmetic: operand.Arithmetic) -> Callable[[Array, Any], Array]:
    """The same, writing to the array itself."""

    def method(self: Array, other: Any) -> Array:
        """Combine this array with another, or with a number, in place, and return it."""
        self.nd._combine(arithmetic, unwrap(other), False, (self.nd,))
        return self

    return method


class ArrayMembers(Wrapper):
    """A view of an `mx.nd` array, which is its `nd`. Results are of the same class."""

    __slots__ = ()
    __array_priority__ = 2000.0

    def __init__(self, array: nd.NDArray) -> None:
        self._nd = array

    # Arithmetic. The comparisons also work on the class, with the array as their first argument.

    __add__ = __radd__ = combining(operand.ADD)
    __mul__ = __rmul__ = combining(operand.MULTIPLY)
    __sub__, __rsub__ = combining(operand.SUBTRACT), combining(operand.SUBTRACT, True)
    __truediv__, __rtruediv__ = combining(operand.DIVIDE), combining(operand.DIVIDE, True)
    __pow__, __rpow__ = combining(operand.POWER), combining(operand.POWER, True)
    __mod__, __rmod__ = combining(operand.MODULO), combining(operand.MODULO, True)
    __imod__, __ipow__ = in_place(operand.MODULO), in_place(operand.POWER)
    __iadd__, __isub__ = in_place(operand.ADD), in_place(operand.SUBTRACT)
    __imul__, __itruediv__ = in_place(operand.MULTIPLY), in_place(operand.DIVIDE)
    equal, notEqual = combining(operand.EQUAL), combining(operand.NOT_EQUAL)
    greater, greaterEqual = combining(operand.GREATER), combining(operand.GREATER_EQUAL)
    lesser, lesserEqual = combining(operand.LESSER), combining(operand.LESSER_EQUAL)

    def __neg__(self) -> Self:
        return type(self)(-self.nd)

    waitall = staticmethod(nd.waitall)

    @staticmethod
    def onehotEncode(indices: Any, out: Array) -> Array:
        """Fill each row of `out` with zeros and a one at that row's index, and return `out`."""
        nd.onehot_encode(unwrap(indices), unwrap(out))
        return out

    @classmethod
    def power(cls, lhs: Any, rhs: Any) -> Self:
        """`lhs ** rhs`, where either may be a number."""
        return cls(operand.POWER(unwrap(lhs), unwrap(rhs)))

    @classmethod
    def maximum(cls, lhs: Any, rhs: Any) -> Self:
        """The greater of each pair of elements."""
        return cls(operand.MAXIMUM(unwrap(lhs), unwrap(rhs)))

    @classmethod
    def minimum(cls, lhs: Any, rhs: Any) -> Self:
        """The lesser of each pair of elements."""
        return cls(operand.MINIMUM(unwrap(lhs), unwrap(rhs)))

    @classmethod
    def full(cls, shape: Any, value: float, ctx: Any = None) -> Self:
        """A new array filled with a value: float32, unless that is a `numpy.float64`."""
        return cls(nd.full(shape, value, ctx, np.float64 if isinstance(value, np.float64) else None))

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
        return isinstance(other, ArrayMembers) and np.array_equal(self.nd.asnumpy(), other.nd.asnumpy())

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
        values = unwrap(other)
        if isinstance(other, ArrayMembers):
            other.copyTo(self)
        elif np.ndim(values):
            self.nd[...] = in_shape(nd.array(values, dtype=self.nd.dtype), self.nd.shape)
        else:
            self.nd[...] = values
        return self

    def waitToRead(self) -> None:
        """Wait until the device has computed the array."""
        self.nd.wait_to_read()

    # Views and copies.

    def _rows(self, start: int, stop: int | None) -> Self:
        stop = start + 1 if stop is None else stop
        require(0 <= start < stop <= len(self.nd), f"there are no rows {start} to {stop} in {self.shape()}")
        return type(self)(self.nd[start:stop])

    def at(self, idx: int) -> Self:
        """A view of one row, without the first axis."""
        return type(self)(self.nd[idx])

    def T(self) -> Self:
        """A copy with the axes in reverse order."""
        return type(self)(self.nd.transpose())

    def asType(self, dtype: Any) -> Self:
        """A copy in another dtype."""
        return type(self)(self.nd.astype(dtype))

    def copy(self) -> Self:
        """A copy on the same device."""
        return type(self)(self.nd.copy())

    def copyTo(self, other: Any) -> Self:
        """Copy into an array of the same shape, or to a new array on a device, and return the copy."""
        copy = self.nd.copyto(unwrap(other))
        return cast(Self, other) if isinstance(other, ArrayMembers) else type(self)(copy)

    def asInContext(self, context: Context) -> Self:
        """The array itself if it is on this device, and otherwise a copy there."""
        return self if context == self.nd.context else self.copyTo(context)

    # The JVM frees memory by hand. Python does it when the last reference goes.

    def dispose(self) -> None:
        """Let go of the memory. This object cannot be used afterwards."""
        self._nd = None

    def disposeDeps(self) -> Self:
        """This array. It holds none of the arrays that it was computed from."""
        return self

    def disposeDepsExcept(self, *arrs: Any) -> Self:
        """As `disposeDeps`."""
        return self
