"""`Primitive`, and the `Kernel`s that stand in for its reference."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module
from types import SimpleNamespace
from typing import Any, Literal, NamedTuple

import numpy as np

from mxparams.ops import thresholds
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT16, FLOAT32
from mxparams.ops.options import Shape

Layout = Literal["plain", "channels_last"]
"""The order of an array's axes in memory. Its shape is (batch, channels, ...) in both."""
Operands = Any
"""A call's arguments by name, with an `ArraySpec` for each array. `arrays` has those in order."""
Results = Sequence[tuple[Shape, np.dtype]]

UNBOUNDED = (-math.inf, math.inf)
_MAX_PREPARED = 2048  # calls of each primitive; a program may never repeat a shape


class ArraySpec(NamedTuple):
    """All that the choice of a kernel may know of an array."""

    shape: Shape
    dtype: np.dtype

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)


class Tracer:
    """Takes the place of `xp` to see the primitives that a layer calls."""

    def emit(self, primitive: "Primitive", arrays: Sequence[Any], params: Mapping[str, Any]) -> Any:
        """What a call of the primitive gives."""
        raise NotImplementedError


class Primitive:
    """A function `(xp, *arrays, **params)`. Arrays go by position, in any layout; optional ones may be None.

    results: the shape and dtype of each result. Unless `is_view`, a result is a new array or else `out`,
        a buffer that is offered and need not be used.
    work: the size of a call, for the kernels' floors. By default, that of the first array.
    images: the inputs that a kernel with a layout wants in that layout.
    overwrites: the inputs that may be offered as `out`.
    """

    def __init__(
        self,
        reference: Callable[..., Any],
        results: Callable[[Operands], Results],
        work: Callable[[Operands], int] = lambda call: call.arrays[0].size,
        images: Sequence[str] = (),
        overwrites: Sequence[str] = (),
        is_view: bool = False,
    ) -> None:
        self.name, self.__doc__ = reference.__name__, reference.__doc__
        self.reference, self.results, self.work = reference, results, work
        self.images, self.overwrites, self.is_view = images, overwrites, is_view
        parameters = list(inspect.signature(reference).parameters.values())[1:]
        self.inputs = tuple(p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD)
        self.defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
        self.kernels: list[Kernel] = []
        self._prepared: dict[Any, Callable[..., Any]] = {}

    def __repr__(self) -> str:
        return self.name

    def __call__(self, xp: Backend, *arrays: Array, **params: Any) -> Any:
        if xp is not np and isinstance(xp, Tracer):
            return xp.emit(self, arrays, params)
        specs = [None if array is None else (array.shape, array.dtype) for array in arrays]
        key = (xp, *specs, *params.items())
        run = self._prepared.get(key)
        if run is None:
            call = self.operands(arrays, params)
            run = self._prepared[key] = self.prepare(xp, call, self.choose(xp, call))
        return run(*arrays)

    def prepare(self, xp: Backend, call: Operands, kernel: "Kernel | None") -> Callable[..., Any]:
        """The function of the arrays, from a kernel or else the reference. Layers that are alike share it."""
        key = (kernel, xp, *call.arrays, *call.params.items())
        run = self._prepared.get(key)
        if run is None:
            if len(self._prepared) >= _MAX_PREPARED:
                self._prepared.clear()
            run = self._prepared[key] = kernel.prepare(call) if kernel else self.prepare_reference(xp, call)
        return run

    def operands(self, arrays: Sequence[Any], params: Mapping[str, Any]) -> Operands:
        """The description of a call, defaults included."""
        specs = [None if array is None else ArraySpec(array.shape, array.dtype) for array in arrays]
        named = {**self.defaults, **dict(zip(self.inputs, specs)), **params}
        return SimpleNamespace(arrays=specs, params=params, **named)

    def candidates(self, xp: Backend, call: Operands) -> list["Kernel"]:
        """The kernels that can run a call, best first, whatever their floors."""
        device = "cpu" if xp is np else "cuda"
        if (device == "cpu" and thresholds.mode() == "never") or not self.work(call):
            return []
        return [kernel for kernel in self.kernels if kernel.device == device and kernel.supports(call)]

    def may_have_kernel(self, xp: Backend, work: int) -> bool:
        """Whether this much work reaches the floor of any kernel."""
        device = "cpu" if xp is np else "cuda"
        return any(kernel.device == device and work >= kernel.least_work for kernel in self.kernels)

    def choose(self, xp: Backend, call: Operands) -> "Kernel | None":
        """The kernel for a call on its own. Only shapes, dtypes, parameters and settings decide."""
        work = self.work(call) * (2 if self.images else 1)  # a layer of images seldom comes alone
        if not self.may_have_kernel(xp, work):
            return None
        best = next(iter(self.candidates(xp, call)), None)
        return best if best and work >= best.least_work and best.is_available else None

    def prepare_reference(self, xp: Backend, call: Operands) -> Callable[..., Any]:
        """The reference for a call. It computes float16 in float32, so that sums keep their precision."""
        reference = partial(self.reference, xp, **call.params)
        if self.is_view or not self.inputs or call.arrays[0].dtype != FLOAT16:
            return reference
        dtypes = [result and result[1] for result in self.results(call)]

        def widened(*arrays: Array) -> Any:
            given = (None if name == "out" else array for name, array in zip(self.inputs, arrays))
            found = reference(*(None if array is None else array.astype(FLOAT32) for array in given))
            if len(dtypes) == 1:
                return found.astype(dtypes[0])
            return [None if result is None else result.astype(dtype) for result, dtype in zip(found, dtypes)]

        return widened


def primitive(results: Callable[[Operands], Results], **traits: Any) -> Callable[[Any], Primitive]:
    """Make a reference function a `Primitive`."""
    return lambda reference: Primitive(reference, results, **traits)


def like_first(call: Operands) -> Results:
    """One result, with the shape and dtype of the first array."""
    return [call.arrays[0]]


class Kernel(NamedTuple):
    """A faster form of a primitive.

    function: "cpu.module:name" or "cuda.module:name" in `ops/kernels`, imported on first use. It takes a
        call's `Operands`, and returns the function of the arrays. That is kept, so it holds nothing large.
    floor: the work from which it is worth loading numba. A Program counts all its calls together.
    layout: the one in which it wants its images and writes its result. It must take any other too.
    """

    primitive: Primitive
    function: str
    supports: Callable[[Operands], bool]
    floor: int = 0
    layout: Layout | None = None

    @property
    def device(self) -> str:
        """Where it runs: "cpu" or "cuda"."""
        return self.function.partition(".")[0]

    @property
    def least_work(self) -> int:
        """The floor under the present setting."""
        return thresholds.floor(self.floor)

    @property
    def is_available(self) -> bool:
        """Whether its compiler loads."""
        return self.device != "cpu" or thresholds.numba_loads()

    def prepare(self, call: Operands) -> Callable[..., Any]:
        """The function of the arrays, for such calls."""
        module, _, name = self.function.partition(":")
        return getattr(import_module(f"mxparams.ops.kernels.{module}"), name)(call)
