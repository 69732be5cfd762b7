"""Initializers that draw weights at random."""

import math

import numpy as np

from mxparams import ndarray as nd
from mxparams.initializer.base import Initializer, register
from mxparams.initializer.options import choice, number
from mxparams.ndarray import NDArray
from mxparams.ops.errors import require


@register
class Uniform(Initializer):
    """Weights spread evenly over [-scale, scale]."""

    def __init__(self, scale: float = 0.07) -> None:
        super().__init__(scale=scale)
        self.scale = number(self, "scale", scale)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        _draw(arr, self.scale, evenly=True)


@register
class Normal(Initializer):
    """Weights from a normal distribution with mean 0 and standard deviation `sigma`."""

    def __init__(self, sigma: float = 0.01) -> None:
        super().__init__(sigma=sigma)
        self.sigma = number(self, "sigma", sigma, least=0)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        _draw(arr, self.sigma, evenly=False)


@register
class Xavier(Initializer):
    """Weights on the scale `sqrt(magnitude / fan)`, which keeps signals the same size from layer to layer.

    rnd_type: "uniform" draws from [-scale, scale]; "gaussian" takes the scale as standard deviation.
    factor_type: the fan is the number of a unit's inputs ("in"), of its outputs ("out"), or their "avg".
    """

    def __init__(self, rnd_type: str = "uniform", factor_type: str = "avg", magnitude: float = 3) -> None:
        super().__init__(rnd_type=rnd_type, factor_type=factor_type, magnitude=magnitude)
        self.rnd_type = choice(self, "rnd_type", rnd_type, "uniform", "gaussian")
        self.factor_type = choice(self, "factor_type", factor_type, "avg", "in", "out")
        self.magnitude = number(self, "magnitude", magnitude, least=0)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        require(arr.ndim >= 2, f"Xavier needs at least 2 axes, but {name} has shape {arr.shape}")
        outputs, inputs, *window = arr.shape
        fan = {"in": inputs, "out": outputs, "avg": (inputs + outputs) / 2}[self.factor_type]
        if arr.size:
            _draw(arr, math.sqrt(self.magnitude / (fan * math.prod(window))), self.rnd_type == "uniform")


@register
class MSRAPrelu(Xavier):
    """He initialization: Gaussian `Xavier` weights for layers whose (P)ReLU has this negative `slope`."""

    def __init__(self, factor_type: str = "avg", slope: float = 0.25) -> None:
        super().__init__("gaussian", factor_type, 2 / (1 + number(self, "slope", slope) ** 2))
        self._kwargs = {"factor_type": factor_type, "slope": slope}


@register
class Orthogonal(Initializer):
    """`scale` times a matrix with orthonormal rows or columns, made from "uniform" or "normal" noise."""

    def __init__(self, scale: float = 1.414, rand_type: str = "uniform") -> None:
        super().__init__(scale=scale, rand_type=rand_type)
        self.scale = number(self, "scale", scale)
        self.rand_type = choice(self, "rand_type", rand_type, "uniform", "normal")

    def _init_weight(self, name: str, arr: NDArray) -> None:
        noise = nd.empty((arr.shape[0], math.prod(arr.shape[1:])))
        _draw(noise, 1, self.rand_type == "uniform")
        tall, _, wide = np.linalg.svd(noise.asnumpy(), full_matrices=False)
        arr[:] = self.scale * (tall if tall.shape == noise.shape else wide).reshape(arr.shape)


def _draw(arr: NDArray, scale: float, evenly: bool) -> None:
    if evenly:
        nd.random.uniform(-scale, scale, out=arr)
    else:
        nd.random.normal(0, scale, out=arr)
