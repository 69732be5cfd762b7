"""`_Symbol`: what stands for an `mx.np` array in a graph."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from numbers import Integral
from typing import Any

from mxparams._frontend.numpy.methods import NumpyOperand
from mxparams._frontend.numpy.modules import Numpy
from mxparams.ops import registry
from mxparams.ops.errors import InvalidType, OutOfRange
from mxparams.symbol import composing
from mxparams.symbol.symbol import Symbol

_KEEP, _DROP, _KEEP_REST = -2, -3, -4  # codes of `npx.reshape`


@cache
def _function(name: str) -> Callable[..., Any]:
    return symbol_function(registry.lookup(name), name, "mxparams.symbol.numpy")


def call(name: str, /, *inputs: Any, **options: Any) -> Any:
    """Apply the operator of this name."""
    if options.get("ctx") == "":
        del options["ctx"]
    return _function(name)(*inputs, **options)


class _Symbol(NumpyOperand, Symbol, hiding="asscalar broadcast_like expand_dims split_v2"):  # type: ignore[misc]
    """A symbol with NumPy's methods. Brackets index the array, unless it is a group of several."""

    __module__ = "mxparams.symbol.numpy"
    __hash__ = object.__hash__
    _function = staticmethod(_function)

    __iadd__, __isub__ = NumpyOperand.__add__, NumpyOperand.__sub__
    __imul__, __itruediv__ = NumpyOperand.__mul__, NumpyOperand.__truediv__

    @property
    def num_outputs(self) -> int:
        """How many arrays it stands for."""
        return len(self._heads)

    @property
    def T(self) -> Any:
        """The axes in reverse order."""
        return call("_np_transpose", self)

    def as_nd_ndarray(self) -> Any:
        """The classic symbol for the same outputs."""
        return Symbol(self._heads)

    def __len__(self) -> int:
        if self.num_outputs == 1:
            raise InvalidType(f"{self} is one array of unknown length, and no group")
        return self.num_outputs

    def __iter__(self) -> Iterator["_Symbol"]:
        return iter([self[index] for index in range(len(self))])

    def __getitem__(self, key: Any) -> Any:
        if self.num_outputs > 1:
            return super().__getitem__(key)
        items = key if isinstance(key, tuple) else (key,)
        if not all(isinstance(item, Integral | slice) for item in items):
            raise OutOfRange(
                f"a symbol is indexed only with integers and slices, as in MXNet, not with {key!r}"
            )
        if not items:
            return self
        parts = [item if isinstance(item, slice) else slice(item, item + 1 or None) for item in items]
        begin, end, step = zip(*((part.start, part.stop, part.step) for part in parts))
        codes = [_KEEP if isinstance(item, slice) else _DROP for item in items]
        part = call("_npi_slice", self, begin=begin, end=end, step=step)
        return call("_npi_reshape", part, newshape=(*codes, _KEEP_REST)) if _DROP in codes else part


symbol_function = partial(composing.symbol_function, _Symbol)
_Symbol._np, Symbol._numpy_class = Numpy(_Symbol, call), _Symbol
