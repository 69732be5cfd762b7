"""Functions that make arrays. `dtype` is float32 and `ctx` the current one, unless they say otherwise."""

from numbers import Integral
from typing import Any

import numpy as np

from mxparams._frontend.numpy.base import Functions, only
from mxparams.ops.errors import InvalidType, InvalidValue, Unsupported


def _window(name: str) -> Any:
    def function(self: "Creation", M: int, dtype: Any = None, ctx: Any = None) -> Any:
        return self._source(f"_npi_{name}", dtype, ctx, M=M)

    function.__name__, function.__doc__ = name, f"The {name.title()} window of M points."
    return function


class Creation(Functions):
    """Arrays from numbers, or from the shape of another array."""

    def _source(self, name: str, dtype: Any, ctx: Any, order: str = "C", **options: Any) -> Any:
        if order != "C":
            only(name.removeprefix("_npi_"), order=(order, "C"))
        return self._call(name, dtype="float32" if dtype is None else dtype, ctx=ctx or "", **options)

    def zeros(self, shape: Any, dtype: Any = None, order: str = "C", ctx: Any = None) -> Any:
        """An array of zeros."""
        return self._source("_npi_zeros", dtype, ctx, order, shape=shape)

    def ones(self, shape: Any, dtype: Any = None, order: str = "C", ctx: Any = None) -> Any:
        """An array of ones."""
        return self._source("_npi_ones", dtype, ctx, order, shape=shape)

    def full(
        self,
        shape: Any,
        fill_value: Any,
        dtype: Any = None,
        order: str = "C",
        ctx: Any = None,
        out: Any = None,
    ) -> Any:
        """An array filled with a number or a truth, or with an array that broadcasts to its shape."""
        if isinstance(fill_value, self._cls):
            only("full", order=(order, "C"))
            filled = self._call("_npi_broadcast_to", fill_value, shape=shape, out=out)
            return filled if dtype is None else filled.astype(dtype)
        dtype = "bool" if dtype is None and isinstance(fill_value, bool | np.bool_) else dtype
        return self._source("_npi_full", dtype, ctx, order, shape=shape, value=fill_value, out=out)

    def full_like(
        self, a: Any, fill_value: Any, dtype: Any = None, order: str = "C", ctx: Any = None, out: Any = None
    ) -> Any:
        """An array filled with a number, with the shape, and by default the dtype and device, of another."""
        if order != "C":
            only("full_like", order=(order, "C"))
        filled = self._call("_npi_full_like", a, fill_value=fill_value, dtype=dtype, out=out)
        return filled.as_in_ctx(ctx) if ctx and out is None and hasattr(filled, "ctx") else filled

    def zeros_like(
        self, a: Any, dtype: Any = None, order: str = "C", ctx: Any = None, out: Any = None
    ) -> Any:
        """`full_like` with 0. As text, its operator is found sooner."""
        return self.full_like(a, "0", dtype, order, ctx, out)

    def ones_like(self, a: Any, dtype: Any = None, order: str = "C", ctx: Any = None, out: Any = None) -> Any:
        """`full_like` with 1."""
        return self.full_like(a, 1, dtype, order, ctx, out)

    def empty_like(
        self, prototype: Any, dtype: Any = None, order: str = "C", subok: bool = False, shape: Any = None
    ) -> Any:
        """An array like another, whose values are not meant to be read before they are written."""
        only("empty_like", subok=(subok, False), shape=(shape, None))
        return self.full_like(prototype, 0, dtype, order)

    def arange(self, start: Any, stop: Any = None, step: Any = 1, dtype: Any = None, ctx: Any = None) -> Any:
        """Evenly spaced values from `start` up to `stop`, or from 0 up to `start`."""
        start, stop = (0, start) if stop is None else (start, stop)
        if step == 0:
            raise ZeroDivisionError("arange: step must not be 0")
        return self._source("_npi_arange", dtype, ctx, start=start, stop=stop, step=step)

    def linspace(
        self,
        start: Any,
        stop: Any,
        num: int = 50,
        endpoint: bool = True,
        retstep: bool = False,
        dtype: Any = None,
        axis: int = 0,
        ctx: Any = None,
    ) -> Any:
        """`num` evenly spaced values, and with `retstep` their spacing too."""
        values = self._spaced("linspace", start, stop, axis, dtype, ctx, num=num, endpoint=endpoint)
        return (
            (values, (stop - start) / (num - endpoint) if num > endpoint else np.nan) if retstep else values
        )

    def logspace(
        self,
        start: Any,
        stop: Any,
        num: int = 50,
        endpoint: bool = True,
        base: float = 10.0,
        dtype: Any = None,
        axis: int = 0,
        ctx: Any = None,
    ) -> Any:
        """`base` to the power of `num` evenly spaced values."""
        return self._spaced("logspace", start, stop, axis, dtype, ctx, num=num, endpoint=endpoint, base=base)

    def _spaced(
        self, name: str, start: Any, stop: Any, axis: int, dtype: Any, ctx: Any, **options: Any
    ) -> Any:
        only(name, axis=(axis, 0))
        if np.ndim(start) or np.ndim(stop):
            raise Unsupported(f"{name}: start and stop must be numbers, as in MXNet")
        return self._source(f"_npi_{name}", dtype, ctx, start=start, stop=stop, **options)

    def eye(
        self, N: int, M: Any = None, k: int = 0, dtype: Any = None, order: str = "C", ctx: Any = None
    ) -> Any:
        """A matrix with ones on its k-th diagonal."""
        return self._source("_npi_eye", dtype, ctx, order, N=N, M=M, k=k)

    def identity(self, n: int, dtype: Any = None, ctx: Any = None) -> Any:
        """The identity matrix."""
        if not isinstance(n, Integral) or n < 0:
            raise (InvalidValue if isinstance(n, Integral) else InvalidType)(f"identity: n is no size: {n!r}")
        return self._source("_npi_identity", dtype, ctx, shape=(n, n))

    def indices(self, dimensions: Any, dtype: Any = np.int32, ctx: Any = None) -> Any:
        """For each axis of a grid, the index of every place along that axis."""
        return self._source("_npi_indices", dtype, ctx, dimensions=dimensions)

    hanning, hamming, blackman = map(_window, ["hanning", "hamming", "blackman"])
