"""Probability densities. Each is written as its logarithm, and the derivatives of that."""

import math
from collections.abc import Callable
from typing import Any, ClassVar

from mxparams.ops.backend import scipy, sum_to_shape
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import unknown


class Density(Operator):
    """The base of the family. The parameters' axes are the leading ones of the sample."""

    is_log: bool = False

    accepts = FLOATS
    widens_half = True

    logarithm: ClassVar[Callable[..., Array]]
    """`logarithm(xp, x, *parameters)` is that of the density."""
    derivatives: ClassVar[Callable[..., tuple[Array, ...]]]
    """With the same arguments, its derivative for each input; None for a sample that is a count."""

    @classmethod
    def listed_arguments(cls) -> list[str]:
        sample, first, *others = cls.schema().inputs
        return [sample, first, "is_log", *others]

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("sample", "out")
        shapes.same(*self.input_names[1:])
        sample, ndim = shapes.sample, len(shapes.inputs[1])
        require(ndim <= len(sample), f"{self.input_names[1]} has more axes than the sample, {sample}")
        for index in range(1, len(shapes.inputs)):
            shapes.inputs[index] = sample[:ndim]
        shapes.sample = shapes.out = shapes.inputs[1] + unknown(len(sample) - ndim)

    def align_inputs(self, sample: Array, *parameters: Array) -> list[Array]:
        """The inputs, with axes added so that they broadcast."""
        return [
            array.reshape(array.shape + (1,) * (sample.ndim - array.ndim)) for array in (sample, *parameters)
        ]

    def density(self, xp: Backend, *inputs: Array) -> Array:
        """What `forward` returns: the density, or with `is_log` its logarithm."""
        logarithm = self.logarithm(xp, *self.align_inputs(*inputs))
        return xp.broadcast_to(logarithm if self.is_log else xp.exp(logarithm), self.result_shape(inputs[0]))

    def backward(self, xp: Backend, grad: Array, inputs: list[Array], out: Array) -> list[Array]:
        arrays = self.align_inputs(*inputs)
        grad = (grad if self.is_log else grad * out).reshape(self.result_shape(inputs[0]))
        derivatives = zip(self.derivatives(xp, *arrays), arrays)
        return [
            None if derivative is None else sum_to_shape(xp, grad * derivative, array.shape)
            for derivative, array in derivatives
        ]

    def result_shape(self, sample: Array) -> Shape:
        """The shape of the result, with as many axes as the sample."""
        return sample.shape


def _special(xp: Backend) -> Any:
    return scipy(xp, "special")


@operator("_random_pdf_uniform", "random_pdf_uniform")
class UniformDensity(Density):
    """`1 / (high - low)`, for samples that are taken to lie in that range."""

    def forward(self, xp: Backend, sample: Array, low: Array, high: Array) -> Array:
        return self.density(xp, sample, low, high)

    def logarithm(self, xp: Backend, x: Array, low: Array, high: Array) -> Array:
        return -xp.log(high - low)

    def derivatives(self, xp: Backend, x: Array, low: Array, high: Array) -> tuple[Array, ...]:
        return None, 1 / (high - low), 1 / (low - high)


@operator("_random_pdf_normal", "random_pdf_normal")
class NormalDensity(Density):
    """The density of the normal distribution with the mean `mu` and the standard deviation `sigma`."""

    def forward(self, xp: Backend, sample: Array, mu: Array, sigma: Array) -> Array:
        return self.density(xp, sample, mu, sigma)

    def logarithm(self, xp: Backend, x: Array, mu: Array, sigma: Array) -> Array:
        return -0.5 * ((x - mu) / sigma) ** 2 - xp.log(sigma * math.sqrt(math.tau))

    def derivatives(self, xp: Backend, x: Array, mu: Array, sigma: Array) -> tuple[Array, ...]:
        score = (x - mu) / sigma
        return -score / sigma, score / sigma, (score * score - 1) / sigma


@operator("_random_pdf_gamma", "random_pdf_gamma")
class GammaDensity(Density):
    """The density of the gamma distribution. Unlike in the samplers, `beta` is a rate and not a scale."""

    def forward(self, xp: Backend, sample: Array, alpha: Array, beta: Array) -> Array:
        return self.density(xp, sample, alpha, beta)

    def logarithm(self, xp: Backend, x: Array, alpha: Array, beta: Array) -> Array:
        special = _special(xp)
        return alpha * xp.log(beta) - special.gammaln(alpha) + special.xlogy(alpha - 1, x) - beta * x

    def derivatives(self, xp: Backend, x: Array, alpha: Array, beta: Array) -> tuple[Array, ...]:
        return (alpha - 1) / x - beta, xp.log(beta * x) - _special(xp).digamma(alpha), alpha / beta - x


@operator("_random_pdf_exponential", "random_pdf_exponential")
class ExponentialDensity(Density):
    """The density of the exponential distribution with the rate `lam`."""

    def forward(self, xp: Backend, sample: Array, lam: Array) -> Array:
        return self.density(xp, sample, lam)

    def logarithm(self, xp: Backend, x: Array, lam: Array) -> Array:
        return xp.log(lam) - lam * x

    def derivatives(self, xp: Backend, x: Array, lam: Array) -> tuple[Array, ...]:
        return -lam, 1 / lam - x


@operator("_random_pdf_poisson", "random_pdf_poisson")
class PoissonDensity(Density):
    """The probability of each count of events that occur at the rate `lam`."""

    def forward(self, xp: Backend, sample: Array, lam: Array) -> Array:
        return self.density(xp, sample, lam)

    def logarithm(self, xp: Backend, x: Array, lam: Array) -> Array:
        return _special(xp).xlogy(x, lam) - lam - _special(xp).gammaln(x + 1)

    def derivatives(self, xp: Backend, x: Array, lam: Array) -> tuple[Array, ...]:
        return None, x / lam - 1


def _log_negative_binomial(xp: Backend, x: Array, k: Array, p: Array) -> Array:
    special = _special(xp)
    ways = special.gammaln(x + k) - special.gammaln(k) - special.gammaln(x + 1)
    return ways + k * xp.log(p) + special.xlog1py(x, -p)


def _negative_binomial_derivatives(xp: Backend, x: Array, k: Array, p: Array) -> tuple[Array, Array]:
    return _special(xp).digamma(x + k) - _special(xp).digamma(k) + xp.log(p), k / p - x / (1 - p)


@operator("_random_pdf_negative_binomial", "random_pdf_negative_binomial")
class NegativeBinomialDensity(Density):
    """The probability of each count of failures before the k-th success, which has the probability `p`."""

    def forward(self, xp: Backend, sample: Array, k: Array, p: Array) -> Array:
        return self.density(xp, sample, k, p)

    def logarithm(self, xp: Backend, x: Array, k: Array, p: Array) -> Array:
        return _log_negative_binomial(xp, x, k, p)

    def derivatives(self, xp: Backend, x: Array, k: Array, p: Array) -> tuple[Array, ...]:
        return None, *_negative_binomial_derivatives(xp, x, k, p)


@operator("_random_pdf_generalized_negative_binomial", "random_pdf_generalized_negative_binomial")
class GeneralizedNegativeBinomialDensity(Density):
    """The probability of each count, where counts have the mean `mu` and the dispersion `alpha`."""

    def forward(self, xp: Backend, sample: Array, mu: Array, alpha: Array) -> Array:
        return self.density(xp, sample, mu, alpha)

    def logarithm(self, xp: Backend, x: Array, mu: Array, alpha: Array) -> Array:
        return _log_negative_binomial(xp, x, 1 / alpha, 1 / (1 + mu * alpha))

    def derivatives(self, xp: Backend, x: Array, mu: Array, alpha: Array) -> tuple[Array, ...]:
        k, p = 1 / alpha, 1 / (1 + mu * alpha)
        of_k, of_p = _negative_binomial_derivatives(xp, x, k, p)
        return None, -of_p * p * p * alpha, -of_p * p * p * mu - of_k * k * k


@operator("_random_pdf_dirichlet", "random_pdf_dirichlet")
class DirichletDensity(Density):
    """The density of the Dirichlet distribution. The last axis of both inputs is that of the categories."""

    def infer_shape(self, shapes: Shapes) -> None:
        sample = shapes.sample
        shapes.out = sample[:-1]
        require(1 <= len(shapes.alpha) <= len(sample), f"alpha must have from 1 to {len(sample)} axes")
        shapes.alpha = (*sample[: len(shapes.alpha) - 1], sample[-1])

    def align_inputs(self, sample: Array, *parameters: Array) -> list[Array]:
        (alpha,) = parameters
        return [sample, alpha.reshape(*alpha.shape[:-1], *[1] * (sample.ndim - alpha.ndim), alpha.shape[-1])]

    def result_shape(self, sample: Array) -> Shape:
        return (*sample.shape[:-1], 1)

    def forward(self, xp: Backend, sample: Array, alpha: Array) -> Array:
        return self.density(xp, sample, alpha)

    def logarithm(self, xp: Backend, x: Array, alpha: Array) -> Array:
        special = _special(xp)
        each = special.xlogy(alpha - 1, x) - special.gammaln(alpha)
        return each.sum(axis=-1, keepdims=True) + special.gammaln(alpha.sum(axis=-1, keepdims=True))

    def derivatives(self, xp: Backend, x: Array, alpha: Array) -> tuple[Array, ...]:
        digamma = _special(xp).digamma
        return (alpha - 1) / x, xp.log(x) + digamma(alpha.sum(axis=-1, keepdims=True)) - digamma(alpha)
