"""`ndarray`: the array of `mx.np`."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NoReturn

import numpy as np

from mxparams._frontend import eager
from mxparams._frontend.array_kinds import require_kind
from mxparams._frontend.numpy.methods import NumpyOperand
from mxparams._frontend.numpy.modules import Numpy
from mxparams._frontend.numpy.ufuncs import BINARY
from mxparams.executor.devices import to_host
from mxparams.executor.dispatch import alias, apply, apply_one
from mxparams.ndarray import indexing, numpy_dispatch
from mxparams.ndarray.ndarray import NDArray, in_place, left_infix
from mxparams.ops import registry
from mxparams.ops.declaration import Operator
from mxparams.ops.errors import InvalidType, Unsupported


class _Unhashable(Unsupported, TypeError):
    """MXNet raises a `NotImplementedError`, where Python's own code expects a `TypeError`."""


@cache
def _function(name: str) -> Callable[..., Any]:
    return array_function(registry.lookup(name), name, "mxparams.numpy")


@cache
def _plain(name: str) -> Operator | None:
    """The operator without options, if it has one or two inputs and one output."""
    op = None if (declaration := registry.lookup(name)).count_option else declaration.configure({})
    return op if op and len(op.input_names) <= 2 and len(op.output_names) == 1 else None


def call(name: str, /, *inputs: Any, out: Any = None, **options: Any) -> Any:
    """Apply an operator. It spares the work of `_function` on arguments, since `Numpy` has sorted them."""
    if (
        out is None
        and not options
        and (op := _plain(name))
        and type(inputs[0]) is type(inputs[-1]) is ndarray
    ):
        return apply_one(ndarray, op, *inputs)
    declaration = registry.lookup(name)
    if declaration.count_option:
        options[declaration.count_option] = len(inputs)
    options.pop("name", None)
    op = declaration.configure(options)
    is_simple = out is None and 0 < len(inputs) <= 2 and len(op.output_names) == 1
    if is_simple and type(inputs[0]) is type(inputs[-1]) is ndarray:
        return apply_one(ndarray, op, *inputs)
    targets = () if out is None else out if isinstance(out, list | tuple) else (out,)
    require_kind(ndarray, name, (*inputs, *targets))
    outputs = apply(op, inputs, targets, cls=ndarray)
    return outputs[0] if len(outputs) == 1 else outputs


class ndarray(NumpyOperand, NDArray, hiding="asscalar broadcast_like expand_dims split_v2 tostype"):  # type: ignore[misc]
    """An array with NumPy's shapes and methods, and MXNet's devices, gradients and dtypes.

    Make one with `mx.np.array`, `zeros` and the like.
    """

    __module__ = "mxparams.numpy"
    __slots__ = ()
    _function = staticmethod(_function)

    __add__, __sub__ = left_infix(BINARY["add"]), left_infix(BINARY["subtract"])
    __mul__, __truediv__ = left_infix(BINARY["multiply"]), left_infix(BINARY["true_divide"])
    __iadd__, __isub__, __imul__ = (in_place(BINARY[name]) for name in ("add", "subtract", "multiply"))
    __itruediv__, __imod__ = in_place(BINARY["true_divide"]), in_place(BINARY["mod"])
    __iand__, __ior__, __ixor__ = (in_place(BINARY[f"bitwise_{name}"]) for name in ("and", "or", "xor"))
    __array_ufunc__, __array_function__ = numpy_dispatch.array_ufunc, numpy_dispatch.array_function

    def __imatmul__(self, other: Any) -> Any:
        return self._np.matmul(self, other, out=self)

    def __hash__(self) -> NoReturn:
        raise _Unhashable("an mx.np array cannot be hashed, since its values can change")

    @property
    def dtype(self) -> np.dtype:
        """The element type."""
        return self._spec.dtype

    @property
    def T(self) -> Any:
        """A copy with the axes in reverse order."""
        return call("_np_transpose", self)

    def as_nd_ndarray(self) -> Any:
        """The classic array on the same memory, with the same place on the tape."""
        return alias(self, NDArray)

    def as_in_ctx(self, ctx: Any) -> Any:
        """The array itself if it is on this device, and otherwise a copy there."""
        return self.as_in_context(ctx)

    def reshape_view(self, *shape: Any, **kwargs: Any) -> Any:
        """A view in another shape, with the codes of `mx.nd.reshape`."""
        return NDArray.reshape(self, *shape, **kwargs)

    def nonzero(self) -> tuple["ndarray", ...]:
        """For each axis, the indices of the elements that are not 0."""
        return tuple(call("_npi_nonzero", self).T)

    def sort(self, axis: int | None = -1, kind: Any = None, order: Any = None) -> None:
        """Put the values in order along an axis, in place."""
        self[...] = self._np.sort(self, axis, kind, order)

    def __setitem__(self, key: Any, value: Any) -> None:
        require_kind(ndarray, "assignment", [value])
        indexing.write(self, key, value)

    # Its values in Python.

    def item(self, *args: Any) -> Any:
        """The only element, or the one at an index, as a Python number."""
        return to_host(self._data).item(*args)

    def tolist(self) -> Any:
        """The values in nested lists."""
        return to_host(self._data).tolist()

    def _only_element(self) -> Any:
        if self.size != 1:
            raise InvalidType(
                f"only an array of one element is a number, but this one has shape {self.shape}"
            )
        return self.item()

    def __index__(self) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise InvalidType(f"only a scalar integer is an index, not {self.dtype} of shape {self.shape}")
        return self.item()

    def __repr__(self) -> str:
        values = np.array2string(to_host(self._data), separator=", ", prefix="array(")
        notes = [f"shape={self.shape}"] * (not self.size and self.ndim > 1)
        notes += [f"dtype={self.dtype}"] * (self.dtype.name not in ("float32", "bool"))
        notes += [f"ctx={self.ctx}"] * (self.ctx.device_type != "cpu")
        return f"array({', '.join([values, *notes])})"

    def __str__(self) -> str:
        return f"{to_host(self._data)!s}" + f" @{self.ctx}" * (
            self.ctx.device_type != "cpu" and self.ndim > 0
        )

    def __format__(self, spec: str) -> str:
        if self.ndim and spec:
            raise InvalidType(
                f"only a scalar takes the format {spec!r}, but this array has shape {self.shape}"
            )
        return str(self) if self.ndim else format(self.item(), spec)


array_function = partial(eager.array_function, ndarray)
ndarray._np, ndarray._class, NDArray._numpy_class = Numpy(ndarray, call), ndarray, ndarray
