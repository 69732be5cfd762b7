"""Java's `NDArray`: its own members, beside the operators."""

from collections.abc import Callable, Iterator
from types import MethodType
from typing import Any

import numpy as np

from mxparams import context
from mxparams import ndarray as nd
from mxparams._frontend import operand
from mxparams.javaapi.basics import Shape
from mxparams.javaapi.functions import OperatorFunctions, static_function
from mxparams.javaapi.members import ArrayMembers, combining, in_place, in_shape
from mxparams.javaapi.operands import is_operand, native
from mxparams.ops.errors import InvalidType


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


class NDArray(ArrayMembers, OperatorFunctions):
    """Java's view of an `mx.nd` array, which is its `nd`. Every operator is a static method of the class.

    `NDArray(array)` wraps an `mx.nd`, NumPy or CuPy array without copying. `NDArray(values, shape, ctx)`
    copies flat values, as float32 unless they are a NumPy array of float64, which stands for `double[]`.
    """

    __slots__ = ()

    def __init__(self, values: Any, shape: Any = None, ctx: context.Context | None = None) -> None:
        if shape is None and ctx is None and is_operand(values):
            array = values if isinstance(values, nd.NDArray) else native("values", values)
        else:
            doubles = isinstance(values, np.ndarray) and values.dtype == np.float64
            array = nd.array(values, ctx, np.float64 if doubles else None)
            array = array if shape is None else in_shape(array, shape)
        if not isinstance(array, nd.NDArray):
            raise InvalidType(f"an NDArray needs values, which {array!r} does not have")
        self._nd = array

    # Static members.

    empty, zeros, ones = _creating(nd.empty), _creating(nd.zeros), _creating(nd.ones)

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

    # Java's words for the operators.

    add, addInplace = combining(operand.ADD), in_place(operand.ADD)
    subtract, subtractInplace = combining(operand.SUBTRACT), in_place(operand.SUBTRACT)
    multiply, multiplyInplace = combining(operand.MULTIPLY), in_place(operand.MULTIPLY)
    div, divInplace = combining(operand.DIVIDE), in_place(operand.DIVIDE)
    pow, powInplace = combining(operand.POWER), in_place(operand.POWER)
    mod, modInplace = combining(operand.MODULO), in_place(operand.MODULO)

    # Views.

    @_AlsoOperator
    def slice(self, start: int, stop: int | None = None) -> "NDArray":
        """A view of the rows from `start` up to `stop`, or of the one row `start`, keeping its axis."""
        return self._rows(start, stop)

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
