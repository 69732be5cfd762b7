"""Operators that report on an array: its shape, whether it is finite, how its values are spread."""

import math
from typing import ClassVar

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator, numbered
from mxparams.ops.dtypes import FLOAT32, INT64
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import Positive
from mxparams.ops.registry import operator
from mxparams.ops.value_checks import require_all


class Summary(Operator):
    """The base of operators that give one value, of the dtype `gives`."""

    gives: ClassVar[np.dtype] = INT64

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (1,)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.gives


@operator("shape_array")
class ShapeArray(Summary):
    """The shape of the input, as int64."""

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (len(shapes.data),)

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.array(data.shape, INT64)


@operator("size_array")
class SizeArray(Summary):
    """The number of elements of the input, as int64."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.full(1, data.size, INT64)


class Finiteness(Summary):
    """The base of the checks for overflow. Without `init_output`, a 0 that `out` already holds stays."""

    init_output: bool = True

    gives = FLOAT32

    def verdict(self, xp: Backend, arrays: tuple[Array, ...], out: Array) -> Array:
        """`out`, cleared if any value is infinite or NaN."""
        if self.init_output:
            out.fill(1)
        for array in arrays:
            out[...] = xp.where(xp.isfinite(array).all(), out, 0)
        return out


@operator("all_finite")
class AllFinite(Finiteness):
    """1 if no value is infinite or NaN, and else 0."""

    def forward(self, xp: Backend, data: Array, *, out: Array) -> Array:
        return self.verdict(xp, (data,), out)


@operator("multi_all_finite")
class MultiAllFinite(Finiteness):
    """1 if no value of any input is infinite or NaN, and else 0."""

    num_arrays: Positive = 1
    init_output: bool = True

    count_option = "num_arrays"

    def list_inputs(self) -> tuple[str, ...]:
        return tuple(f"array_{index}" for index in range(self.num_arrays))

    def forward(self, xp: Backend, *data: Array, out: Array) -> Array:
        return self.verdict(xp, data, out)


@operator("_contrib_allclose")
class AllClose(Summary):
    """1 if `|a - b| <= atol + rtol * |b|` everywhere, and else 0."""

    rtol: float = 1e-5
    atol: float = 1e-8
    equal_nan: bool = True

    gives = np.dtype("uint8")
    widens_half = True

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = ()
        shapes.same("a", "b")

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.gives
        dtypes.same("a", "b")

    def forward(self, xp: Backend, a: Array, b: Array) -> Array:
        return xp.isclose(a, b, self.rtol, self.atol, self.equal_nan).all()


@operator("_histogram")
class Histogram(Operator):
    """How many values fall in each bin, and the bins' edges: `bins`, or `bin_cnt` equal parts of `range`."""

    bin_cnt: Positive | None = None
    range: tuple[float, ...] | None = None

    index_inputs = ("bins",)

    def check(self) -> None:
        require((self.bin_cnt is None) == (self.range is None), "bin_cnt and range must be given together")
        ends = (0, 0) if self.range is None else self.range
        ordered = len(ends) == 2 and -math.inf < ends[0] <= ends[1] < math.inf
        require(ordered, f"range {ends} must be two finite numbers, the lower first")

    def unused_inputs(self) -> tuple[str, ...]:
        return ("bins",) if self.bin_cnt else ()

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(2)

    def infer_shape(self, shapes: Shapes) -> None:
        count = self.bin_cnt or shapes.of_rank("bins", 1)[0] - 1
        require(count > 0, "bins must hold at least two edges")
        shapes.outputs[0], shapes.outputs[1] = (count,), (count + 1,)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.outputs[0] = INT64
        dtypes.outputs[1] = dtypes.data

    def forward(self, xp: Backend, data: Array, bins: Array = None) -> tuple[Array, Array]:
        if self.range and self.bin_cnt:
            low, high = self.range if self.range[0] < self.range[1] else np.add(self.range, (-0.5, 0.5))
            steps = xp.arange(self.bin_cnt + 1)
            bins = (high * steps + low * steps[::-1]) / self.bin_cnt
            bins = bins.astype(data.dtype) if data.dtype.kind == "f" else bins
        else:
            require_all(bins[1:] >= bins[:-1], bins[1:], "the edges in bins must not decrease")
        ordered = xp.sort(data.ravel())
        below = xp.searchsorted(ordered, bins)
        below[-1:] = xp.searchsorted(ordered, bins[-1:], side="right")  # the last bin has both its edges
        return xp.diff(below), bins
