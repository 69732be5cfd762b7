"""Uniform and normal samples. On the host they are MXNet's own for the same seed."""

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.options import Shape
from mxparams.ops.random.generator import Generator
from mxparams.ops.registry import operator
from mxparams.ops.tensor.creation import Source


class Sampler(Source):
    """The base of samplers whose parameters are options. With no shape at all they give one sample."""

    accepts = FLOATS
    default_shape = (1,)


@operator("_random_uniform", "random_uniform", "uniform")
class Uniform(Sampler):
    """Samples spread evenly from `low` up to `high`."""

    low: float = 0.0
    high: float = 1.0
    shape: Shape | None = None
    ctx: str = ""
    dtype: np.dtype | None = None

    def forward(self, xp: Backend, *, rng: Generator, out_shape: Shape, out_dtype: np.dtype) -> Array:
        low, high = np.float32(self.low), np.float32(self.high)  # MXNet holds them so for every dtype
        samples = rng.uniform(out_shape, out_dtype)
        samples *= high - low
        samples += low
        return samples


@operator("_random_normal", "random_normal", "normal")
class Normal(Sampler):
    """Samples of the normal distribution with mean `loc` and standard deviation `scale`."""

    loc: float = 0.0
    scale: float = 1.0
    shape: Shape | None = None
    ctx: str = ""
    dtype: np.dtype | None = None

    def check(self) -> None:
        super().check()
        require(self.scale >= 0, f"scale must not be negative, but it is {self.scale}")

    def forward(self, xp: Backend, *, rng: Generator, out_shape: Shape, out_dtype: np.dtype) -> Array:
        return rng.normal(out_shape, out_dtype) * np.float32(self.scale) + np.float32(self.loc)
