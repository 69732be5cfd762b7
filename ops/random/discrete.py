"""Random integers, choices and orders."""

import math
from types import SimpleNamespace

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator, numbered
from mxparams.ops.dtypes import FLOAT32, FLOAT64, FLOATS, INT32, INT64
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import NonNegative, Positive, Shape
from mxparams.ops.random.generator import Generator
from mxparams.ops.registry import operator
from mxparams.ops.tensor.creation import Source
from mxparams.ops.tensor.indexing import require_exact_indices, sum_rows_at


@operator("_random_randint", "random_randint")
class RandInt(Source):
    """Integers spread evenly from `low` up to, but without, `high`. They are int32 by default."""

    low: int
    high: int
    shape: Shape | None = None
    ctx: str = ""
    dtype: np.dtype | None = None

    accepts = (INT32, INT64)
    default_shape = (1,)

    def check(self) -> None:
        super().check()
        require(self.low < self.high, f"low must be below high, but they are {self.low} and {self.high}")

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.dtype
        if dtypes.peek("out") is None:
            dtypes.out = INT32
        if dtypes.out in self.accepts:
            span = np.iinfo(dtypes.out)
            fits = span.min <= self.low and self.high - 1 <= span.max
            require(fits, f"low {self.low} and high {self.high} do not fit the dtype {dtypes.out}")

    def forward(self, xp: Backend, *, rng: Generator, out_shape: Shape) -> Array:
        return rng.integers(out_shape, self.low, self.high)


@operator("_sample_multinomial", "sample_multinomial")
class Multinomial(Operator):
    """`shape` indices for each row of probabilities, and with `get_prob` their log-probabilities too."""

    shape: tuple[NonNegative, ...] = ()
    get_prob: bool = False
    dtype: np.dtype = INT32

    accepts = FLOATS
    widens_half = True

    @property
    def differentiable(self) -> bool:
        return self.get_prob

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(1 + self.get_prob)

    def infer_shape(self, shapes: Shapes) -> None:
        require(shapes.data, "data must have at least one axis")
        shapes.outs = shapes.data[:-1] + self.shape
        require(shapes.data[-1], f"data of shape {shapes.data} has no probabilities")
        require_exact_indices(self.dtype, shapes.data[-1])

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.dtype
        if self.get_prob:
            dtypes.outputs[1] = dtypes.data

    def forward(self, xp: Backend, data: Array, *, rng: Generator, memo: SimpleNamespace) -> Array:
        rows = data.reshape(-1, data.shape[-1])
        bounds = rows.cumsum(axis=1, dtype=FLOAT64).astype(FLOAT32)
        points = rng.serial_uniform((len(rows), math.prod(self.shape)))
        # A point at 0, or past a total that was rounded down, must still land on something possible.
        points = xp.minimum(xp.maximum(points, np.finfo(FLOAT32).tiny), bounds[:, -1:])
        memo.places = _first_reaching(xp, bounds, points)
        chosen = memo.places % rows.shape[1]
        return (chosen, xp.log(rows.take(memo.places))) if self.get_prob else chosen

    def backward(self, xp: Backend, grads: list[Array], data: Array, memo: SimpleNamespace) -> Array:
        if not self.get_prob:
            return None
        places = memo.places.ravel()
        return sum_rows_at(xp, (grads[1].ravel() / data.take(places))[:, None], places, data.size)


def _first_reaching(xp: Backend, bounds: Array, points: Array) -> Array:
    """For each point, the flat index of the first bound in its row that is not below it."""
    rows, width = bounds.shape
    if rows == 1:
        return xp.minimum(xp.searchsorted(bounds[0], points), width - 1)
    flat, places = (
        bounds.ravel(),
        xp.zeros(points.shape, xp.int64) + xp.arange(0, rows * width, width)[:, None],
    )
    while width > 1:  # one bisection for all the points
        half = width // 2
        places += half * (flat[half - 1 :].take(places) < points)
        width -= half
    return places


@operator("_shuffle", "shuffle")
class Shuffle(Operator):
    """The input with its first axis in random order."""

    def forward(self, xp: Backend, data: Array, *, rng: Generator) -> Array:
        return data.take(rng.permutation(data.shape), axis=0) if data.ndim else data


@operator("_sample_unique_zipfian")
class UniqueZipfian(Operator):
    """Rows of distinct classes below `range_max`, drawn log-uniformly, and how many draws each row took."""

    range_max: Positive
    shape: Shape | None = None

    on_host = True  # the amount of work depends on the draws

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(2)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = self.shape
        require(len(shapes.out) == 2, f"shape must have two sizes, but it is {shapes.out}")
        shapes.outputs[1] = shapes.out[:1]
        count, most = shapes.out[1], self.range_max
        require(count <= most, f"range_max {most} is too small for {count} distinct classes")

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.outs = INT64

    def forward(self, xp: Backend, *, rng: Generator, out_shape: Shape) -> tuple[Array, Array]:
        log_range = math.log(self.range_max)
        return rng.distinct(out_shape, lambda uniform: np.rint(np.exp(uniform * log_range)).astype(INT64) - 1)
