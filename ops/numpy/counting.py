"""Operators whose output has a size that depends on the values."""

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator, numbered
from mxparams.ops.dtypes import INT32, INT64, INTEGERS
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.numpy.elementwise import GivesTruths
from mxparams.ops.numpy.reduction import GivesInt64
from mxparams.ops.options import NonNegative
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, replaced
from mxparams.ops.tensor.axis_rules import flat_if_none


@operator("_npx_nonzero", "_npi_nonzero")
class NonZero(GivesInt64):
    """A row of indices for each element that is not 0."""

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (UNKNOWN, max(len(shapes.x), 1))

    def forward(self, xp: Backend, x: Array) -> Array:
        return xp.argwhere(xp.atleast_1d(x))


@operator("_npi_unique")
class Unique(Operator):
    """The distinct values, or slices along an axis, in order. Then, as asked for: where each is first found,
    which of them each of the input's is, and how often each occurs.
    """

    return_index: bool = False
    return_inverse: bool = False
    return_counts: bool = False
    axis: int | None = None

    on_host = True

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(1 + self.return_index + self.return_inverse + self.return_counts)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = replaced(*flat_if_none(shapes.data, self.axis), UNKNOWN)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        for index in range(1, len(dtypes.outputs)):
            dtypes.outputs[index] = INT64
        dtypes.same("data", "out")

    def forward(self, xp: Backend, data: Array) -> list[Array]:
        found = xp.unique(data, self.return_index, self.return_inverse, self.return_counts, self.axis)
        return (
            [found[0], *(indices.ravel() for indices in found[1:])] if isinstance(found, tuple) else [found]
        )


@operator("_npi_bincount")
class BinCount(Operator):
    """How often each whole number occurs, or the sum of its weights."""

    minlength: NonNegative = 0
    has_weights: bool = False

    accepts = INTEGERS
    on_host = True

    def unused_inputs(self) -> tuple[str, ...]:
        return () if self.has_weights else ("weights",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (UNKNOWN,)
        shapes.weights = shapes.of_rank("data", 1)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = dtypes.weights if self.has_weights else max(dtypes.data, INT32)

    def forward(self, xp: Backend, data: Array, weights: Array = None) -> Array:
        require(data.min(initial=0) >= 0, "data must not be negative")
        return np.bincount(data, weights, self.minlength)


@operator("_npi_share_memory")
class ShareMemory(GivesTruths):
    """Whether two arrays overlap in memory."""

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = ()

    def forward(self, xp: Backend, a: Array, b: Array) -> Array:
        return xp.asarray(xp.may_share_memory(a, b))
