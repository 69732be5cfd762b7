"""`NumpyOperand`: the Python operators and the methods of both `mx.np` arrays and their symbols."""

from collections.abc import Callable
from types import MethodType
from typing import Any, ClassVar, NoReturn

from mxparams._frontend.numpy.base import Axes, only
from mxparams._frontend.numpy.ufuncs import BINARY
from mxparams._frontend.operand import Fluent, Operand, infix
from mxparams.ops.errors import InvalidType, InvalidValue


class _Method(Fluent):
    """A method that calls the `mx.np` function of the same name."""

    def __get__(self, instance: object, owner: Any) -> Callable[..., Any]:
        function = getattr(owner._np, self._name)
        return function if instance is None else MethodType(function, instance)


class _ClassicOnly(Fluent):
    """Hides a method of the classic class."""

    def __get__(self, instance: object, owner: Any) -> NoReturn:
        raise AttributeError(
            f"mxnet.numpy's {owner.__name__} has no attribute {self._name!r}; "
            "use the function in mx.np or mx.npx, or as_nd_ndarray()"
        )


def _both_ways(name: str) -> tuple[Any, Any]:
    return infix(BINARY[name]), infix(BINARY[name], True)


class NumpyOperand(Operand):
    """It comes before the classic class among the bases, and hides the methods that NumPy lacks."""

    __slots__ = ()
    _is_numpy: ClassVar[bool] = True
    _np: ClassVar[Any]  # the functions for this class

    def __init_subclass__(cls, hiding: str = "", **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if hiding:
            fluent = [name for name, member in vars(Operand).items() if isinstance(member, Fluent)]
            for name in {*fluent, *hiding.split()} - vars(NumpyOperand).keys() - vars(cls).keys():
                setattr(cls, name, hidden := _ClassicOnly())
                hidden.__set_name__(cls, name)

    __add__, __radd__ = _both_ways("add")
    __sub__, __rsub__ = _both_ways("subtract")
    __mul__, __rmul__ = _both_ways("multiply")
    __truediv__, __rtruediv__ = __div__, __rdiv__ = _both_ways("true_divide")
    __mod__, __rmod__ = _both_ways("mod")
    __pow__, __rpow__ = _both_ways("power")
    __and__, __rand__ = _both_ways("bitwise_and")
    __or__, __ror__ = _both_ways("bitwise_or")
    __xor__, __rxor__ = _both_ways("bitwise_xor")
    __eq__, __ne__ = infix(BINARY["equal"]), infix(BINARY["not_equal"])
    __lt__, __gt__ = _both_ways("less")
    __le__, __ge__ = _both_ways("less_equal")

    def __neg__(self) -> Any:
        return self._combine(BINARY["multiply"], -1.0, False)

    def __abs__(self) -> Any:
        return self._np.abs(self)

    def __invert__(self) -> Any:
        return self._np.invert(self)

    def __round__(self, n: int = 0) -> Any:
        return self._np.around(self, n)

    def __matmul__(self, other: Any) -> Any:
        return self._np.matmul(self, other)

    def __rmatmul__(self, other: Any) -> Any:
        return self._np.matmul(other, self)

    def as_np_ndarray(self) -> Any:
        """This same object."""
        return self

    def transpose(self, *axes: Any) -> Any:
        """A copy with the axes in an order that is given whole or axis by axis; by default the reverse."""
        return self._np.transpose(self, axes[0] if len(axes) == 1 else axes or None)

    def reshape(self, *sizes: Any, order: str = "C") -> Any:
        """A copy in another shape, given whole or size by size."""
        if not sizes:
            raise InvalidType("reshape needs a shape")
        return self._np.reshape(self, sizes[0] if len(sizes) == 1 else sizes, order)

    def flatten(self, order: str = "C") -> Any:
        """A copy as a vector."""
        return self._np.reshape(self, -1, order)

    def astype(
        self, dtype: Any, order: Any = "K", casting: str = "unsafe", subok: bool = True, copy: bool = True
    ) -> Any:
        """A copy in another dtype. Without `copy`, the array itself if it has that dtype."""
        if order not in (None, "K", "C") or casting != "unsafe" or not subok:
            raise InvalidValue("astype takes only order 'K' or 'C', casting 'unsafe' and subok=True")
        if not copy and hasattr(self, "dtype") and self.dtype == dtype:
            return self
        return self._np._call("_npi_cast", self, dtype="float32" if dtype is None else dtype)

    def copy(self, order: str = "C") -> Any:
        """A copy."""
        only("copy", order=(order, "C"))
        return self._np.copy(self)

    def clip(self, min: Any = None, max: Any = None, out: Any = None) -> Any:
        """The values limited to a range, one of whose ends may be None."""
        return self._np.clip(self, min, max, out)

    def sum(self, axis: Axes = None, dtype: Any = None, out: Any = None, keepdims: bool = False) -> Any:
        """The sum over some axes."""
        return self._np.sum(self, axis, dtype, keepdims, out=out)

    def prod(self, axis: Axes = None, dtype: Any = None, out: Any = None, keepdims: bool = False) -> Any:
        """The product over some axes."""
        return self._np.prod(self, axis, dtype, keepdims, out=out)

    def max(self, axis: Axes = None, out: Any = None, keepdims: bool = False) -> Any:
        """The greatest value over some axes."""
        return self._np.max(self, axis, keepdims, out=out)

    def min(self, axis: Axes = None, out: Any = None, keepdims: bool = False) -> Any:
        """The least value over some axes."""
        return self._np.min(self, axis, keepdims, out=out)

    def all(self, axis: Axes = None, out: Any = None, keepdims: bool = False) -> Any:
        """Whether no value is 0, over some axes."""
        return self._np.all(self, axis, keepdims, out=out)

    def any(self, axis: Axes = None, out: Any = None, keepdims: bool = False) -> Any:
        """Whether some value is not 0, over some axes."""
        return self._np.any(self, axis, keepdims, out=out)

    argmax, argmin, argsort, broadcast_to, cumsum, dot, mean = (_Method() for _ in range(7))
    repeat, round, squeeze, std, swapaxes, take, var = (_Method() for _ in range(7))
