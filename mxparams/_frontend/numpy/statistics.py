"""Functions that reduce, count, order and multiply."""

from numbers import Integral
from typing import Any

import numpy as np

from mxparams._frontend.numpy.base import Axes, Functions, is_number, only
from mxparams.ops.errors import InvalidValue, Unsupported


def _reduction(operator: str, summary: str) -> Any:
    def function(self: Functions, a: Any, axis: Axes = None, keepdims: bool = False, **kwargs: Any) -> Any:
        return self._call(operator, a, axis=axis, keepdims=keepdims, **kwargs)

    function.__name__, function.__doc__ = operator.removeprefix("_np_"), summary
    return function


def _accumulation(operator: str, summary: str) -> Any:
    def function(
        self: Functions, a: Any, axis: Axes = None, dtype: Any = None, keepdims: bool = False, **kwargs: Any
    ) -> Any:
        return self._call(operator, a, axis=axis, dtype=dtype, keepdims=keepdims, **kwargs)

    function.__name__, function.__doc__ = operator.removeprefix("_np_"), summary
    return function


def _spread(operator: str, summary: str) -> Any:
    def function(
        self: Functions,
        a: Any,
        axis: Axes = None,
        dtype: Any = None,
        out: Any = None,
        ddof: int = 0,
        keepdims: bool = False,
    ) -> Any:
        return self._call(operator, a, axis=axis, dtype=dtype, ddof=ddof, keepdims=keepdims, out=out)

    function.__name__, function.__doc__ = operator.removeprefix("_npi_"), summary
    return function


class Statistics(Functions):
    """Where `**kwargs` is taken, it is for `out`, or for a symbol's `name`."""

    all = _reduction("_np_all", "Whether no value is 0, over some axes.")
    any = sometrue = _reduction("_np_any", "Whether some value is not 0, over some axes.")
    max = amax = _reduction("_np_max", "The greatest value over some axes.")
    min = amin = _reduction("_np_min", "The least value over some axes.")
    sum = _accumulation("_np_sum", "The sum over some axes.")
    prod = product = _accumulation("_np_prod", "The product over some axes.")
    var = _spread("_npi_var", "The variance over some axes, with `ddof` fewer than the count as the divisor.")
    std = _spread("_npi_std", "The root of `var`.")

    def mean(
        self, a: Any, axis: Axes = None, dtype: Any = None, out: Any = None, keepdims: bool = False
    ) -> Any:
        """The mean over some axes."""
        return self._call("_npi_mean", a, axis=axis, dtype=dtype, keepdims=keepdims, out=out)

    def average(
        self, a: Any, axis: Axes = None, weights: Any = None, returned: bool = False, out: Any = None
    ) -> Any:
        """The weighted mean over some axes, and with `returned` the sum of the weights too."""
        inputs = (a,) if weights is None else (a, weights)
        return self._call(
            "_npi_average", *inputs, axis=axis, returned=returned, weighted=len(inputs) > 1, out=out
        )

    def cumsum(
        self, a: Any, axis: int | None = None, dtype: Any = None, out: Any = None, **kwargs: Any
    ) -> Any:
        """The running sum along an axis, or over all elements."""
        return self._call("_np_cumsum", a, axis=axis, dtype=dtype, out=out, **kwargs)

    def trace(
        self, a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, out: Any = None, **kwargs: Any
    ) -> Any:
        """The sum of a diagonal of the matrices in two axes."""
        return self._call("_np_trace", a, offset=offset, axis1=axis1, axis2=axis2, out=out, **kwargs)

    def diff(self, a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Any:
        """The differences of neighbours along an axis, taken n times."""
        only("diff", prepend=(prepend, None), append=(append, None))
        return self._call("_npi_diff", a, n=n, axis=axis)

    def ediff1d(self, ary: Any, to_end: Any = None, to_begin: Any = None) -> Any:
        """The differences of neighbours in the flattened array, between a number or an array at each end."""
        inputs = [ary]
        options: dict[str, Any] = {}
        for name, end in ("to_begin", to_begin), ("to_end", to_end):
            options[f"{name}_arr_given"] = is_array = not (end is None or is_number(end))
            options[f"{name}_scalar"] = None if is_array else end
            inputs += [end] * is_array
        return self._call("_npi_ediff1d", *inputs, **options)

    def percentile(
        self,
        a: Any,
        q: Any,
        axis: Axes = None,
        out: Any = None,
        overwrite_input: Any = None,
        interpolation: str = "linear",
        keepdims: bool = False,
    ) -> Any:
        """The value below which q percent lie, over some axes. q is a number or an array."""
        only("percentile", overwrite_input=(overwrite_input or None, None))
        inputs, number = ((a,), q) if is_number(q) else ((a, q), None)
        options = {"axis": axis, "interpolation": interpolation, "keepdims": keepdims, "q_scalar": number}
        return self._call("_npi_percentile", *inputs, out=out, **options)

    def quantile(self, a: Any, q: Any, *args: Any, **kwargs: Any) -> Any:
        """`percentile`, with q from 0 to 1."""
        return self.percentile(a, q * 100, *args, **kwargs)

    def histogram(
        self,
        a: Any,
        bins: Any = 10,
        range: Any = None,
        normed: Any = None,
        weights: Any = None,
        density: Any = None,
    ) -> Any:
        """The counts and the edges, for an array of edges or for a number of bins over a range."""
        only(
            "histogram",
            normed=(normed or None, None),
            weights=(weights, None),
            density=(density or None, None),
        )
        if isinstance(bins, self._cls):
            return self._call("_npi_histogram", a, bins)
        if range is None or not is_number(bins):
            raise Unsupported("histogram needs an array as bins, or their number and a range, as in MXNet")
        return self._call("_npi_histogram", a, bin_cnt=bins, range=range)

    def bincount(self, x: Any, weights: Any = None, minlength: int = 0) -> Any:
        """How often each whole number occurs, or the sum of its weights."""
        inputs = (x,) if weights is None else (x, weights)
        return self._call("_npi_bincount", *inputs, minlength=minlength, has_weights=len(inputs) > 1)

    def unique(
        self,
        ar: Any,
        return_index: bool = False,
        return_inverse: bool = False,
        return_counts: bool = False,
        axis: int | None = None,
    ) -> Any:
        """The distinct values in order, and as asked for their first places, the inverse and their counts."""
        more = {
            "return_index": return_index,
            "return_inverse": return_inverse,
            "return_counts": return_counts,
        }
        found = self._call("_npi_unique", ar, axis=axis, **more)
        return tuple(found) if isinstance(found, list) else found

    def argmax(self, a: Any, axis: int | None = None, out: Any = None) -> Any:
        """The index of the greatest element along an axis, or else in the flattened array."""
        return self._call("_npi_argmax", a, axis=axis, out=out)

    def argmin(self, a: Any, axis: int | None = None, out: Any = None) -> Any:
        """The index of the least element along an axis, or else in the flattened array."""
        return self._call("_npi_argmin", a, axis=axis, out=out)

    def sort(self, a: Any, axis: int | None = -1, kind: Any = None, order: Any = None) -> Any:
        """The values in order along an axis. Every `kind` of sort is stable."""
        only("sort", order=(order, None))
        return self._call("_npi_sort", a, axis=axis)

    def argsort(self, a: Any, axis: int | None = -1, kind: Any = None, order: Any = None) -> Any:
        """The indices that put the values in order along an axis."""
        only("argsort", order=(order, None))
        return self._call("_npi_argsort", a, axis=axis, dtype="int64")

    def unravel_index(self, indices: Any, shape: Any, order: str = "C") -> Any:
        """For each axis of a shape, the coordinates of some places in the flattened array."""
        only("unravel_index", order=(order, "C"))
        return (
            np.unravel_index(indices, shape)
            if is_number(indices)
            else _rows(self._call("_npi_Custom", indices, op_type="unravel_index_fallback", shape=shape))
        )

    def diag_indices_from(self, arr: Any) -> Any:
        """For each axis, the indices of the main diagonal."""
        return _rows(self._call("_npi_diag_indices_from", arr))

    def dot(self, a: Any, b: Any, out: Any = None, **kwargs: Any) -> Any:
        """Products summed over the last axis of a and the last but one of b, or b's only one."""
        return self._call("_np_dot", a, b, out=out, **kwargs)

    def matmul(self, a: Any, b: Any, out: Any = None) -> Any:
        """The products of matrices in the last two axes; the others broadcast."""
        return self._call("_npi_matmul", a, b, out=out)

    def tensordot(self, a: Any, b: Any, axes: Any = 2) -> Any:
        """Products summed over a pair of lists of axes, or over a's last and b's first axes."""
        if isinstance(axes, Integral):
            return self._call("_npi_tensordot_int_axes", a, b, axes=axes)
        if len(axes) != 2:
            raise InvalidValue(f"tensordot: axes must be a number or a pair, but it is {axes!r}")
        return self._call("_npi_tensordot", a, b, a_axes_summed=axes[0], b_axes_summed=axes[1])

    def inner(self, a: Any, b: Any) -> Any:
        """Products summed over the last axes."""
        return self.tensordot(a, b, (-1, -1))

    def outer(self, a: Any, b: Any) -> Any:
        """The product of every element of a with every one of b, as a matrix."""
        return self.tensordot(a.flatten(), b.flatten(), 0)

    def vdot(self, a: Any, b: Any) -> Any:
        """The sum of the products of corresponding elements."""
        return self.tensordot(a.flatten(), b.flatten(), 1)

    def einsum(self, subscripts: str, *operands: Any, optimize: Any = False, out: Any = None) -> Any:
        """A sum of products in Einstein's notation."""
        return self._call(
            "_npi_einsum", *operands, subscripts=subscripts, optimize=int(bool(optimize)), out=out
        )


def _rows(found: Any) -> Any:
    """An array's rows as a tuple. A symbol's number of rows is unknown, so it stays whole."""
    return tuple(found) if hasattr(found, "shape") else found
