"""`NDArray`: an array on a device."""

import builtins
import math
import warnings
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import Any, ClassVar, Self

import numpy as np

from mxparams._formats.params import record_from_bytes
from mxparams._frontend import backward, eager, operand
from mxparams._frontend.array_kinds import require_kind
from mxparams._frontend.operand import NUMBERS, Arithmetic, Operand
from mxparams.context import Context
from mxparams.executor import values
from mxparams.executor.devices import device_of, to_host
from mxparams.executor.dispatch import alias, apply, apply_one, copy_to_device
from mxparams.executor.tape import Leaf
from mxparams.executor.values import Value
from mxparams.ndarray import indexing, records
from mxparams.ndarray.scalars import as_numpy_1_did
from mxparams.ndarray.single import as_numpy_did
from mxparams.ops import registry
from mxparams.ops.declaration import Operator
from mxparams.ops.dtypes import BY_CODE, as_dtype
from mxparams.ops.errors import InvalidType, InvalidValue, kind_of
from mxparams.ops.options import Shape

py_slice = builtins.slice  # MXNet's tests import it
_DTYPE_MX_TO_NP = {-1: None, **{code: dtype.type for code, dtype in enumerate(BY_CODE)}}
_DTYPE_NP_TO_MX = {kind: code for code, kind in _DTYPE_MX_TO_NP.items()}
_STORAGE_TYPE_STR_TO_ID = {"undefined": -1, "default": 0, "row_sparse": 1, "csr": 2}


@cache
def _function(name: str) -> Callable[..., Any]:
    return array_function(registry.lookup(name), name, "mxparams.ndarray")


def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
    """Apply the operator of this name."""
    return _function(name)(*args, **kwargs)


@lru_cache(maxsize=4096)
def _configured(name: str, scalar: float | str | None = None) -> Operator:
    return registry.lookup(name).configure({} if scalar is None else {"scalar": scalar})


def left_infix(arithmetic: Arithmetic) -> Callable[[Any, Any], Any]:
    """`_combine` with the array on the left, and with less to do for the usual operands."""

    def method(self: "NDArray", other: Any) -> Any:
        if (cls := type(self)) is self._class:
            if type(other) is cls:
                return apply_one(cls, _configured(arithmetic.arrays), self, other)
            if type(other) is float and other:
                return apply_one(cls, _configured(arithmetic.number_right, other), self)
        return self._combine(arithmetic, other, False)

    return method


def in_place(arithmetic: Arithmetic) -> Callable[[Any, Any], Any]:
    """The method for an operator such as `+=`."""
    return lambda self, other: self._combine(arithmetic, other, False, (self,))


class NDArray(Value, Operand):
    """An array of one dtype on one device: NumPy's on a CPU, CuPy's on a GPU.

    Make one with `mx.nd.array`, `zeros` and the like. Most operators are methods too, as in `x.sum()`.
    """

    __slots__ = ()
    _function = staticmethod(_function)
    _class: ClassVar[type[Any]]  # that of the dense arrays that its methods return
    writable = True

    def __init__(self, handle: "NDArray | None" = None, writable: bool = True) -> None:
        """Another name for an existing array. None leaves it for `pickle` to fill."""
        if handle is not None:
            if not isinstance(handle, Value):
                raise InvalidType(f"use mx.nd.array to make an NDArray from {kind_of(handle)}")
            self._data, self._spec, self._origin = handle._data, handle._spec, handle._origin

    # What it is.

    @property
    def shape(self) -> Shape:
        """The size of each axis."""
        return self._spec.shape

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self._spec.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self._spec.shape)

    @property
    def dtype(self) -> Any:
        """The element type, as a class such as `numpy.float32`."""
        return self._spec.dtype.type

    @property
    def context(self) -> Context:
        """The device that holds the array."""
        return self._spec.device.context

    ctx = context

    @property
    def stype(self) -> str:
        """The kind of storage: "default", "row_sparse" or "csr"."""
        return self._spec.storage

    @property
    def handle(self) -> Self:
        """What `NDArray(handle)` takes. With no C library behind it, that is the array itself."""
        return self

    def __repr__(self) -> str:
        return f"\n{self.asnumpy()}\n<{type(self).__name__} {'x'.join(map(str, self.shape))} @{self.context}>"

    # Its values in Python.

    def asnumpy(self) -> np.ndarray:
        """A copy as a NumPy array."""
        dense = self._dense()
        host = to_host(dense)
        return as_numpy_did(host.copy() if host is self._data else host)

    def asscalar(self) -> Any:
        """The one element of the array."""
        return self._only_element()

    def _only_element(self) -> Any:
        if self.size != 1:
            raise InvalidValue(f"asscalar needs an array of one element, but this one has shape {self.shape}")
        return as_numpy_1_did(to_host(self._dense()).reshape(-1)[0])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        if copy is False:
            raise InvalidValue("this makes a copy; numpy.from_dlpack shares an NDArray's memory")
        return np.asarray(self.asnumpy(), dtype)

    def __bool__(self) -> bool:
        if self.size > 1:
            raise InvalidValue(f"an array of shape {self.shape} is neither true nor false")
        return self.size == 1 and bool(self._only_element())

    def __float__(self) -> float:
        return float(self._only_element())

    def __int__(self) -> int:
        return int(self._only_element())

    def wait_to_read(self) -> None:
        """Wait until the device has computed the array."""
        self._spec.device.synchronize()

    def __dlpack__(self, **options: Any) -> Any:
        return self._spec.device.run(lambda: self._dense().__dlpack__(**options))

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._dense().__dlpack_device__()

    def to_dlpack_for_read(self) -> Any:
        """A DLPack capsule that shares the array's memory."""
        self.wait_to_read()
        return self.__dlpack__()

    to_dlpack_for_write = to_dlpack_for_read

    def as_np_ndarray(self) -> Any:
        """The `mx.np` array on the same memory, with the same place on the tape."""
        if self.stype != "default":
            raise InvalidValue(
                f"as_np_ndarray: mx.np has no {self.stype} arrays; use tostype('default') first"
            )
        return alias(self, self._numpy_class)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (None,), self.__getstate__()

    def __getstate__(self) -> dict[str, Any]:
        return {"handle": records.to_bytes(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        NDArray.__init__(self, records.from_record(record_from_bytes(state["handle"]), NDArray))

    def __copy__(self) -> Self:
        return self.detach().copy()

    def __deepcopy__(self, memo: Any) -> Self:
        return self.__copy__()

    # Parts and arithmetic.

    def __len__(self) -> int:
        if not self.shape:
            raise InvalidType("a scalar array has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator["NDArray"]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, key: Any) -> "NDArray":
        if isinstance(key, builtins.slice) and key.start is key.stop is key.step is None:
            return self
        return indexing.read(self, key, self._class)

    def __setitem__(self, key: Any, value: Any) -> None:
        indexing.write(self, key, value)

    def _at(self, idx: int) -> "NDArray":
        """`self[idx]`. This and `_slice` are private in MXNet too, yet scripts call them."""
        return self[idx]

    def _slice(self, start: int | None, stop: int | None) -> "NDArray":
        return self[start:stop]

    def slice_assign(self, rhs: "NDArray", begin: Any, end: Any, step: Any) -> "NDArray":
        """Write an array into a slice of this one."""
        return self._function("_slice_assign")(self, rhs, begin=begin, end=end, step=step, out=self)

    def slice_assign_scalar(self, value: float, begin: Any, end: Any, step: Any) -> "NDArray":
        """Fill a slice of this array with a number."""
        return self._function("_slice_assign_scalar")(self, value, begin=begin, end=end, step=step, out=self)

    def _combine(self, arithmetic: Arithmetic, other: Any, reflected: bool, out: Any = ()) -> Self:
        if isinstance(other, Value):
            if out or other._is_numpy is not self._is_numpy:
                require_kind(self._class, arithmetic.arrays, (other, *out))
            op = _configured(arithmetic.arrays)
            first, second = (other, self) if reflected else (self, other)
            return (
                apply(op, (first, second), out, cls=self._class)[0]
                if out
                else apply_one(self._class, op, first, second)
            )
        if isinstance(other, NUMBERS):
            name = arithmetic.number_left if reflected else arithmetic.number_right
            op = _configured(name, float(other) or repr(float(other)))  # as text, -0.0 is not 0.0
            return apply(op, (self,), out, cls=self._class)[0] if out else apply_one(self._class, op, self)
        module, own = ("np", "an mx.np array") if self._is_numpy else ("nd", "an NDArray")
        kind = "a NumPy array" if isinstance(other, np.ndarray) else kind_of(other)
        hint = f"; mx.{module}.array converts it" if isinstance(other, np.ndarray | list) else ""
        raise InvalidType(f"{arithmetic.arrays} cannot combine {own} and {kind}{hint}")

    __add__, __sub__ = left_infix(operand.ADD), left_infix(operand.SUBTRACT)
    __mul__, __truediv__ = left_infix(operand.MULTIPLY), left_infix(operand.DIVIDE)
    __iadd__, __isub__ = in_place(operand.ADD), in_place(operand.SUBTRACT)
    __imul__, __imod__ = in_place(operand.MULTIPLY), in_place(operand.MODULO)
    __itruediv__ = __idiv__ = in_place(operand.DIVIDE)

    # Other shapes.

    @property
    def T(self) -> "NDArray":
        """A copy with the axes in reverse order; with fewer than two axes, the array itself."""
        return self if len(self._spec.shape) < 2 else apply_one(self._class, _configured("transpose"), self)

    def reshape(self, *sizes: Any, shape: Any = None, reverse: bool = False) -> "NDArray":
        """A view in another shape, given whole or size by size, with the codes of `mx.nd.reshape`."""
        if sizes:
            shape = sizes[0] if len(sizes) == 1 else sizes
        if shape is None:
            raise InvalidValue("reshape: shape is required")
        return self._view(
            "Reshape", shape=tuple(shape) if isinstance(shape, list) else shape, reverse=reverse
        )

    def flatten(self, inplace: bool = False) -> "NDArray":
        """The array with all axes but the first made one. With `inplace`, a view."""
        return self._view("Flatten") if inplace else self._function("Flatten")(self)

    def expand_dims(self, axis: int, inplace: bool = False) -> "NDArray":
        """The array with a new axis of size 1. With `inplace`, a view."""
        return self._view("expand_dims", axis=axis) if inplace else self._function("expand_dims")(self, axis)

    def squeeze(self, axis: Any = None, inplace: bool = False) -> "NDArray":
        """The array without some or all of its axes of size 1. With `inplace`, a view."""
        return self._view("squeeze", axis=axis) if inplace else self._function("squeeze")(self, axis)

    def broadcast_to(self, shape: Shape) -> "NDArray":
        """A copy stretched to a shape, which may have more axes in front."""
        added = len(shape) - self.ndim
        return self._function("broadcast_to")(
            self.reshape((1,) * added + self.shape) if added > 0 else self, shape
        )

    def broadcast_like(self, other: "NDArray") -> "NDArray":
        """A copy stretched to the shape of another array."""
        return self.broadcast_to(other._spec.shape)

    def _view(self, name: str, **options: Any) -> "NDArray":
        return apply(registry.lookup(name).configure(options), (self,), share=True, cls=self._class)[0]

    # Copies.

    def astype(self, dtype: Any, copy: bool = True) -> "NDArray":
        """The array in another dtype. Without `copy`, the array itself if it has that dtype."""
        dtype = as_dtype(dtype)
        return self if not copy and dtype is self._spec.dtype else self._function("Cast")(self, dtype=dtype)

    def copy(self) -> Self:
        """A copy on the same device."""
        return apply(_configured("_copyto"), (self,), cls=self._class)[0]

    def copyto(self, other: "NDArray | Context") -> Any:
        """Copy into an array of the same shape, or to a new array on a device, and return the copy."""
        if isinstance(other, Context):
            return copy_to_device(self, device_of(other), cls=self._class)
        if other is self:
            warnings.warn("copyto was given the array itself, and does nothing", RuntimeWarning, stacklevel=2)
            return False
        return apply(_configured("_copyto"), (self,), (other,), cls=self._class)[0]

    def as_in_context(self, context: Context) -> "NDArray":
        """The array itself if it is on this device, and otherwise a copy there."""
        device = device_of(context)
        return self if device is self._spec.device else copy_to_device(self, device, cls=self._class)

    def tostype(self, stype: str) -> "NDArray":
        """A copy with this kind of storage."""
        return self._function("cast_storage")(self, stype=stype)

    # Gradients.

    def attach_grad(self, grad_req: str = "write", stype: str | None = None) -> None:
        """Make this a variable whose gradient `backward` writes or adds to `grad`."""
        spec = self._spec
        grad = (
            self._function("zeros_like")(self.detach())
            if stype is None
            else allocate(spec.shape, spec.dtype, spec.device, stype, cls=self._class)
        )
        self._origin = (Leaf(grad, grad_req), 0)

    @property
    def grad(self) -> Any:
        """The gradient array of a variable, and None for any other array."""
        leaf = self._origin and self._origin[0]
        return leaf.grad if isinstance(leaf, Leaf) and leaf.request != "null" else None

    @property
    def _fresh_grad(self) -> bool:
        return self.grad is not None and self._origin[0].fresh

    @_fresh_grad.setter
    def _fresh_grad(self, fresh: bool) -> None:
        if self.grad is not None:
            self._origin[0].fresh = fresh

    def detach(self) -> Self:
        """A view through which no gradient flows."""
        return alias(self, self._class, keeps_origin=False)

    def backward(
        self, out_grad: "NDArray | None" = None, retain_graph: bool = False, train_mode: bool = True
    ) -> None:
        """Compute the gradients of the variables that this array was recorded from."""
        backward.backward([self], [out_grad], retain_graph, train_mode)


NDArray._class = NDArray

# The executor's functions, with NDArrays as their results.
array_function = partial(eager.array_function, NDArray)
new_value = partial(values.new_value, cls=NDArray)
wrap = partial(values.wrap, cls=NDArray)
allocate = partial(values.allocate, cls=NDArray)
