"""Four functions that MXNet wrote in Python. In a graph each is a `Custom` node of a reserved `op_type`."""

import math

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.numpy.bases import Rearranging
from mxparams.ops.options import NonNegative
from mxparams.ops.random.generator import Generator
from mxparams.ops.shapes import broadcast
from mxparams.ops.tensor.linalg_factors import Potrf
from mxparams.ops.value_checks import require_all

Sizes = tuple[NonNegative, ...]


class Fallback(Operator):
    """The base of the family."""

    op_type: str

    name = "Custom"


class Resize(Fallback, Rearranging):
    """An array of a new shape, filled with the elements over and over, or with zeros if there are none."""

    new_shape: Sizes

    def forward(self, xp: Backend, a: Array) -> Array:
        places = xp.arange(math.prod(self.new_shape)).reshape(self.new_shape)
        return a.ravel()[places % a.size] if a.size else xp.zeros(self.new_shape, a.dtype)


class UnravelIndex(Fallback):
    """For each axis of `shape`, the coordinates of some places in the flattened array."""

    shape: Sizes

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (len(self.shape), *shapes.indices)

    def forward(self, xp: Backend, indices: Array) -> Array:
        inside = (indices >= 0) & (indices < math.prod(self.shape))
        require_all(inside, indices, f"the index {{}} is outside the shape {self.shape}")
        strides = [math.prod(self.shape[axis + 1 :]) for axis in range(len(self.shape))]
        return xp.stack(
            [indices.astype(np.int64) // stride % size for stride, size in zip(strides, self.shape)]
        )


class EmptyLike(Fallback):
    """Zeros in the shape of the input, and in its dtype unless another is given."""

    dtype: np.dtype | None = None
    order: str = "C"
    subok: bool = False
    shape: Sizes | None = None

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.dtype or dtypes.prototype

    def forward(self, xp: Backend, prototype: Array, *, out_dtype: np.dtype) -> Array:
        return xp.zeros(prototype.shape, out_dtype)


class MultivariateNormal(Fallback):
    """`size` normal vectors for each mean and matrix of covariances."""

    size: Sizes | None = None

    accepts = FLOATS
    widens_half = True

    def infer_shape(self, shapes: Shapes) -> None:
        mean, cov = shapes.mean, shapes.cov
        require(
            mean and cov[-2:] == mean[-1:] * 2, f"cov of shape {cov} does not suit a mean of shape {mean}"
        )
        shapes.out = (self.size or ()) + broadcast(mean, cov[:-1])

    def forward(self, xp: Backend, mean: Array, cov: Array, *, rng: Generator, out_shape: Sizes) -> Array:
        factor = Potrf.configure({}).forward(xp, cov)
        return mean + (factor @ rng.serial_normal((*out_shape, 1)))[..., 0]


BY_OP_TYPE = {
    "resize_fallback": Resize,
    "unravel_index_fallback": UnravelIndex,
    "empty_like_fallback": EmptyLike,
    "mvn_fallback": MultivariateNormal,
}
