"""Compiled functions on raw pointers, typed by their annotations.

An array of any shape, read-only or not, arrives as the address of its first element, and None as a null
pointer. So a function is compiled once and a call costs little. Nothing is checked: the caller lays out
its arrays, as `layouts.py` does.
"""

import ctypes
import inspect
import operator
from collections.abc import Callable
from typing import Annotated, Any, get_args

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import NativeValue, lower_builtin, models, register_model, unbox

from mxparams.ops.declaration import Array
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.kernels.jit import compiled
from mxparams.ops.options import Shape

CACHE_LINE = 64  # bytes


class Pointer(types.CPointer):
    """It has `p[i]`, `p + i`, and is true unless it is null."""


register_model(Pointer)(models.PointerModel)
Floats = Annotated[Any, Pointer(types.float32)]
Ints = Annotated[Any, Pointer(types.int64)]
_SCALARS = {int: types.int64, float: types.float32, bool: types.boolean, None: types.void}


@unbox(Pointer)
def _unbox_pointer(kind: Pointer, array: Any, c: Any) -> Any:
    pointer = c.context.get_value_type(kind)
    field = cgutils.pointer_add(c.builder, array, object.__basicsize__, pointer.as_pointer())  # PyArray_DATA
    address = cgutils.alloca_once_value(c.builder, pointer(None))
    with c.builder.if_then(c.builder.icmp_unsigned("!=", array, c.pyapi.borrow_none())):
        c.builder.store(c.builder.load(field), address)
    return NativeValue(c.builder.load(address))


def _numba_type(annotation: Any) -> Any:
    if hasattr(annotation, "_fields"):
        return types.BaseTuple.from_types(
            [*map(_numba_type, annotation.__annotations__.values())], annotation
        )
    return _SCALARS.get(annotation) or get_args(annotation)[1]


def _signature(function: Callable[..., Any], skip: int = 0) -> Any:
    *parameters, result = list(inspect.get_annotations(function).values())[skip:]
    return _numba_type(result)(*map(_numba_type, parameters))


class Native:
    """A function that is compiled on first use, by Python or by other compiled code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._signature, self._dispatcher = _signature(function), compiled(function, _nrt=False)
        self._entry: Any = None

    @global_compiler_lock
    def _compile(self) -> Callable[..., Any]:
        if self._entry is None:
            self._entry = self._dispatcher.compile(self._signature)
            self._dispatcher.disable_compile()  # a caller's constants must not make further versions
        return self._entry

    @property
    def _numba_type_(self) -> Any:
        self._compile()
        return types.Dispatcher(self._dispatcher)

    def __call__(self, *arguments: Any) -> Any:
        return (self._entry or self._compile())(*arguments)


def native(function: Callable[..., Any]) -> Callable[..., Any]:
    """A decorator. A `float` is a float32, and a NamedTuple may be passed as a plain tuple."""
    return Native(function)


def declare(key: Any, signature: Any, emit: Callable[..., Any]) -> None:
    """Let compiled code call `key`, which stands for the LLVM code of `emit(builder, *arguments)`."""
    infer_global(key, types.Function(type("Template", (ConcreteTemplate,), dict(key=key, cases=[signature]))))
    lower_builtin(key, *signature.args)(
        lambda context, builder, _, arguments: emit(builder, *arguments) or context.get_dummy_value()
    )


def instruction(emit: Callable[..., Any]) -> Callable[..., Any]:
    """A decorator. Compiled code leaves out the first argument, LLVM's builder; instructions pass it."""
    declare(emit, _signature(emit, skip=1), emit)
    return emit


for _pointer in map(_numba_type, (Floats, Ints)):
    declare(operator.add, _pointer(_pointer, types.int64), lambda builder, p, i: builder.gep(p, [i]))
    declare(bool, types.boolean(_pointer), cgutils.is_not_null)


def aligned(size: int, shape: Shape | None = None, strides: Shape | None = None) -> Array:
    """A new float32 array that begins a cache line, so that its vectors straddle none."""
    memory = np.empty(4 * size + CACHE_LINE, np.uint8)
    skipped = -ctypes.addressof(ctypes.c_char.from_buffer(memory)) % CACHE_LINE  # type: ignore[arg-type]
    return np.ndarray(shape or size, FLOAT32, memory, skipped, strides)
