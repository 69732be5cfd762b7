"""Scala's `NDArray`, its sparse kind, and `Random`."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any, ClassVar, Self, cast

import numpy as np

from mxparams import context, random
from mxparams import ndarray as nd
from mxparams._formats.files import FilePath
from mxparams._frontend import operand
from mxparams._frontend.wrapper import Wrapper
from mxparams.javaapi.basics import Shape
from mxparams.javaapi.members import ArrayMembers, combining, in_shape
from mxparams.javaapi.operands import native
from mxparams.ndarray.ndarray import call
from mxparams.ndarray.saving import from_bytes
from mxparams.ops.errors import require
from mxparams.scala.boundary import to_python, to_scala
from mxparams.scala.operators import ArrayForms, Operators, RandomOperators


class SparseFormat(StrEnum):
    """How an array is stored."""

    DEFAULT = "default"
    ROW_SPARSE = "row_sparse"
    CSR = "csr"


def _invoke(operator: str, args: Sequence[Any], options: dict[str, Any]) -> "NDArrayFuncReturn":
    result = call(operator, *map(to_python, args), **to_python(options))
    return NDArrayFuncReturn(*result) if isinstance(result, list | tuple) else NDArrayFuncReturn(result)


def _creating(create: Callable[..., nd.NDArray]) -> Callable[..., "NDArray"]:
    def function(shape: Any, *more: Any, ctx: Any = None, dtype: Any = None) -> "NDArray":
        """A new array. Give (shape, ctx, dtype), or the sizes one by one, with a context before them."""
        if isinstance(shape, context.Context):
            return NDArray(create(Shape(*more), shape, dtype))
        if isinstance(shape, int | np.integer):
            return NDArray(create(Shape(int(shape), *more), ctx, dtype))
        return NDArray(create(shape, **{"ctx": ctx, "dtype": dtype} | dict(zip(("ctx", "dtype"), more))))

    return function


def _from_values(values: Any, ctx: Any) -> nd.NDArray:
    doubles = isinstance(values, np.ndarray) and values.dtype == np.float64
    return nd.array(values, ctx, np.float64 if doubles else np.float32)


class NDArray(ArrayMembers, ArrayForms):
    """Scala's view of an `mx.nd` array, which is its `nd`. `NDArray(array)` wraps one without copying."""

    __slots__ = ()

    api: ClassVar["Operators[NDArray, NDArrayFuncReturn]"] = Operators(_invoke, "out")
    random: ClassVar["RandomOperators[NDArrayFuncReturn]"] = RandomOperators(_invoke, "out")
    _invoke = staticmethod(_invoke)

    def __init__(self, array: Any) -> None:
        self._nd = array if isinstance(array, nd.NDArray) else native("the array", array)

    empty = staticmethod(_creating(nd.empty))
    zeros = staticmethod(_creating(nd.zeros))
    ones = staticmethod(_creating(nd.ones))

    @staticmethod
    def array(sourceArr: Any, shape: Any, ctx: context.Context | None = None) -> "NDArray":
        """An array from flat values: float32, unless they are a NumPy array of float64."""
        return NDArray(in_shape(_from_values(sourceArr, ctx), shape))

    @staticmethod
    def toNDArray(sourceArr: Any, ctx: context.Context | None = None) -> "NDArray":
        """An array from nested lists."""
        return NDArray(_from_values(sourceArr, ctx))

    @staticmethod
    def arange(
        start: float,
        stop: float | None = None,
        step: float = 1,
        repeat: int = 1,
        ctx: context.Context | None = None,
        dType: Any = None,
    ) -> "NDArray":
        """Evenly spaced values from `start` up to `stop`, or from 0 up to `start`, each `repeat` times."""
        return NDArray(nd.arange(start, stop, step, repeat, ctx=ctx, dtype=dType))

    @staticmethod
    def concatenate(arrays: Any, *more: Any, axis: int = 0, alwaysCopy: bool = True) -> "NDArray":
        """Join a list of arrays along an axis, or arrays given one by one along the first."""
        if isinstance(arrays, Wrapper):
            arrays, more = [arrays, *more], ()
        options: Any = {"axis": axis, "always_copy": alwaysCopy} | dict(zip(("axis", "always_copy"), more))
        return NDArray(nd.concatenate(to_python(list(arrays)), **options))

    @staticmethod
    def load(fname: FilePath) -> tuple[list[str], list["NDArray"]]:
        """The names in a file, if it has any, and its arrays."""
        found = to_scala(nd.load(fname))
        return (list(found), list(found.values())) if isinstance(found, dict) else ([], found)

    @staticmethod
    def load2Map(fname: FilePath) -> dict[str, "NDArray"]:
        """A file's arrays by name."""
        names, arrays = NDArray.load(fname)
        require(len(names) == len(arrays), f"{fname!s}: its arrays have no names; use load2Array")
        return dict(zip(names, arrays))

    @staticmethod
    def load2Array(fname: FilePath) -> list["NDArray"]:
        """A file's arrays."""
        return NDArray.load(fname)[1]

    @staticmethod
    def save(fname: FilePath, data: Any) -> None:
        """Write a list or a dict of arrays."""
        nd.save(fname, to_python(data))

    @staticmethod
    def deserialize(bytes: bytes) -> "NDArray":
        """The array that `serialize` wrote."""
        return to_scala(from_bytes(bytes))

    __gt__, __ge__ = combining(operand.GREATER), combining(operand.GREATER_EQUAL)
    __lt__, __le__ = combining(operand.LESSER), combining(operand.LESSER_EQUAL)

    def __bool__(self) -> bool:
        return bool(self.nd)  # or `if a > b` would always hold

    def slice(self, start: Any = None, stop: int | None = None) -> "NDArray":
        """A view of the rows from `start` up to `stop`, which may come as a pair, or of the one row."""
        if isinstance(self, dict):  # called on the class: the operator of this name
            return cast(Any, NDArray)._older_form("slice")(self)
        return self._rows(*start) if isinstance(start, tuple) else self._rows(start, stop)

    def reshape(self, dims: Any = None, reverse: bool | None = None) -> "NDArray":
        """A view in another shape."""
        if isinstance(self, dict):
            return cast(Any, NDArray)._older_form("reshape")(self)
        return NDArray(self.nd.reshape(Shape(dims), reverse=bool(reverse)))

    def isDisposed(self) -> bool:
        """Whether `dispose` was called."""
        return self._nd is None

    @property
    def sparseFormat(self) -> SparseFormat:
        """How the array is stored."""
        return SparseFormat(self.nd.stype)

    def isSparse(self) -> bool:
        """Whether only some of the elements are stored."""
        return self.nd.stype != "default"

    def toSparse(self, sfOption: SparseFormat | None = None) -> "SparseNDArray":
        """The array in sparse storage: by default its own kind, or else by rows."""
        require(sfOption != SparseFormat.DEFAULT, "toSparse takes ROW_SPARSE or CSR")
        kept = sfOption is None and self.isSparse()
        return SparseNDArray(self.nd if kept else self.nd.tostype(str(sfOption or "row_sparse")))


class NDArrayFuncReturn(NDArray):
    """An operator's outputs. As in Scala, it also stands for the first of them."""

    __slots__ = ("_others",)

    def __init__(self, first: nd.NDArray, *others: nd.NDArray) -> None:
        self._nd, self._others = first, others

    def apply(self, i: int) -> NDArray:
        """One of the outputs."""
        return to_scala((self.nd, *self._others)[i])

    def head(self) -> NDArray:
        """The first output."""
        return self.apply(0)

    def get(self) -> NDArray:
        """The only output."""
        require(not self._others, f"get: there are {1 + len(self._others)} outputs; pick one by its index")
        return self.head()

    __call__ = __getitem__ = apply


class SparseNDArray(NDArray):
    """An array that stores only some rows, or only some elements of each."""

    __slots__ = ()

    @classmethod
    def csrMatrix(cls, data: Any, indices: Any, indptr: Any, shape: Any, ctx: context.Context) -> Self:
        """A matrix from its values, their columns, and where each row starts."""
        return cls(nd.sparse.csr_matrix((data, indices, indptr), shape, ctx))

    @classmethod
    def rowSparseArray(cls, data: Any, indices: Any, shape: Any, ctx: context.Context) -> Self:
        """An array from some rows and their numbers."""
        return cls(nd.sparse.row_sparse_array(to_python((data, indices)), shape, ctx))

    @classmethod
    def retain(cls, sparseNDArray: NDArray, indices: Any) -> Self:
        """A copy with only these rows."""
        return cls(call("_sparse_retain", sparseNDArray.nd, nd.array(indices)))

    def toDense(self) -> NDArray:
        """A copy with all the elements."""
        return NDArray(self.nd.tostype("default"))

    def getData(self) -> NDArray:
        """The stored values."""
        return NDArray(to_python(self).data)

    def getIndices(self) -> NDArray:
        """Their rows, or in a CSR matrix their columns."""
        return NDArray(to_python(self).indices)

    def getIndptr(self) -> NDArray:
        """Where each row of a CSR matrix starts."""
        return NDArray(to_python(self).indptr)


to_scala.register(nd.NDArray, lambda array: (NDArray if array.stype == "default" else SparseNDArray)(array))
to_scala.register(Wrapper, lambda array: to_scala(array.nd))


class Random:
    """Random arrays. Give a `shape`, or an array to fill as `out`."""

    seed = staticmethod(lambda seedState: random.seed(seedState))

    @staticmethod
    def uniform(
        low: float, high: float, shape: Any = None, ctx: Any = None, out: NDArray | None = None
    ) -> NDArray:
        """Values spread evenly from `low` up to `high`."""
        out = _output(shape, ctx, out)
        nd.random.uniform(low, high, out=out.nd)
        return out

    @staticmethod
    def normal(
        loc: float, scale: float, shape: Any = None, ctx: Any = None, out: NDArray | None = None
    ) -> NDArray:
        """Values with mean `loc` and standard deviation `scale`."""
        out = _output(shape, ctx, out)
        nd.random.normal(loc, scale, out=out.nd)
        return out


def _output(shape: Any, ctx: Any, out: NDArray | None) -> NDArray:
    require((shape is None) != (out is None), "Random: give either a shape or out")
    require(ctx is None or out is None, "Random: out has its own context, so give no ctx")
    return NDArray(nd.empty(shape, ctx)) if out is None else out
