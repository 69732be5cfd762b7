"""Random samples. Each parameter is a number, or else None and an input; they broadcast to `size`.

On the host all but `gamma`, and `choice` without replacement, give MXNet's values for a seed.
"""

import math
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOAT32, FLOAT64
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.numpy.reduction import GivesInt64
from mxparams.ops.options import NonNegative, Shape
from mxparams.ops.random.distributions import NOT_NEGATIVE, POSITIVE, Limit, check_limits
from mxparams.ops.random.generator import Generator
from mxparams.ops.registry import operator
from mxparams.ops.shapes import broadcast, merge_shapes

Size = tuple[NonNegative, ...] | None


class Sampler(Operator):
    """The base of the family. A sample is `transform(xp, noise, *parameters)`."""

    size: Size = None
    ctx: str = ""

    parameters: ClassVar[tuple[str, ...]]
    limits: ClassVar[dict[str, Limit]] = {}
    prepends_size: ClassVar[bool] = False
    default_shape = ()
    widens_half = True

    def noise(self, xp: Backend, rng: Generator, shape: Shape, *parameters: Any) -> Array:
        """Values that do not depend on the parameters, as far as that can be."""
        return rng.serial_uniform(shape)

    def transform(self, xp: Backend, noise: Array, *parameters: Any) -> Array:
        """The samples."""
        raise NotImplementedError

    def given(self) -> dict[str, float | None]:
        """Each parameter, or None where it is an input."""
        return {name: getattr(self, name) for name in self.parameters}

    def list_inputs(self) -> tuple[str, ...]:
        return ("input1", "input2")[: list(self.given().values()).count(None)]

    def list_outputs(self) -> tuple[str, ...]:
        return ("output0",) if self.hidden_outputs else ("output",)

    def infer_shape(self, shapes: Shapes) -> None:
        common: Shape = ()
        for shape in shapes.inputs:
            common = broadcast(common, shape)
        if self.size is None or self.prepends_size:
            if shapes.inputs or self.size is not None:  # otherwise `out` may say
                shapes.out = (self.size or ()) + common
        else:
            fits = merge_shapes(broadcast(common, self.size), self.size) is not None
            require(fits, f"parameters of shape {common} cannot be broadcast to size {self.size}")
            shapes.out = self.size

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if dtypes.peek("out") is None:
            dtypes.out = getattr(self, "dtype", None) or FLOAT32

    def forward(
        self, xp: Backend, *arrays: Array, rng: Generator, out_shape: Shape, memo: SimpleNamespace
    ) -> Array:
        rest = iter(arrays)
        values = {name: next(rest) if x is None else np.float32(x) for name, x in self.given().items()}
        check_limits(self.limits, values)
        memo.noise, memo.values = self.noise(xp, rng, out_shape, *values.values()), values.values()
        return self.transform(xp, memo.noise, *memo.values)


class Typed(Sampler):
    """With the option `dtype`."""

    dtype: np.dtype | None = FLOAT32


class Differentiable(Sampler):
    """Its samples are smooth functions of the parameters."""

    hidden_outputs = 1

    def slopes(self, xp: Backend, noise: Array, out: Array, *parameters: Any) -> tuple[Any, ...]:
        """The derivative of a sample by each parameter."""
        raise NotImplementedError

    def backward(self, xp: Backend, grad: Array, out: Array, memo: SimpleNamespace) -> list[Array]:
        slopes = self.slopes(xp, memo.noise, out, *memo.values)
        return [grad * slope for slope, number in zip(slopes, self.given().values()) if number is None]


class Bounds(Operator):
    """The parameters of `uniform`, which come first among its options."""

    low: float | None
    high: float | None


@operator("_npi_uniform")
class Uniform(Typed, Bounds):
    """Samples spread evenly from `low` up to `high`."""

    parameters = ("low", "high")

    def transform(self, xp: Backend, noise: Array, *parameters: Any) -> Array:
        low, high = parameters
        return noise * (high - low) + low


class LocationAndScale(Operator):
    """The parameters of the next family, which come first among its options."""

    loc: float | None
    scale: float | None


class Shifted(Differentiable, LocationAndScale):
    """The base of distributions that scale and shift a standard one."""

    parameters = ("loc", "scale")
    limits = {"scale": NOT_NEGATIVE}

    def transform(self, xp: Backend, noise: Array, *parameters: Any) -> Array:
        return noise * parameters[1] + parameters[0]

    def slopes(self, xp: Backend, noise: Array, out: Array, *parameters: Any) -> tuple[Any, ...]:
        return 1, noise


@operator("_npi_normal")
class Normal(Typed, Shifted):
    """Samples of the normal distribution."""

    def noise(self, xp: Backend, rng: Generator, shape: Shape, *parameters: Any) -> Array:
        return rng.serial_normal(shape)


@operator("_npi_uniform_n")
class UniformBatch(Uniform):
    """`size` uniform samples for each element of the parameters."""

    prepends_size = True


@operator("_npi_normal_n")
class NormalBatch(Normal):
    """`size` normal samples for each element of the parameters."""

    prepends_size = True


def _open_uniform(xp: Backend, rng: Generator, shape: Shape) -> Array:
    """Uniform values that have a logarithm."""
    return xp.maximum(rng.serial_uniform(shape), np.float32(2.0**-33))


@operator("_npi_logistic")
class Logistic(Shifted):
    """Samples of the logistic distribution."""

    def noise(self, xp: Backend, rng: Generator, shape: Shape, *parameters: Any) -> Array:
        uniform = _open_uniform(xp, rng, shape)
        return xp.log(uniform) - xp.log(1 - uniform)


@operator("_npi_gumbel")
class Gumbel(Shifted):
    """Samples of Gumbel's distribution."""

    def noise(self, xp: Backend, rng: Generator, shape: Shape, *parameters: Any) -> Array:
        return -xp.log(-xp.log(_open_uniform(xp, rng, shape)))


class FromExponential(Differentiable):
    """The base of distributions whose noise is exponential."""

    def noise(self, xp: Backend, rng: Generator, shape: Shape, *parameters: Any) -> Array:
        return -xp.log(_open_uniform(xp, rng, shape))


class Scale(Operator):
    """The one parameter of the next two."""

    scale: float | None = 1.0


@operator("_npi_exponential")
class Exponential(FromExponential, Scale):
    """Samples of the exponential distribution with the mean `scale`."""

    parameters = ("scale",)
    limits = {"scale": NOT_NEGATIVE}

    def transform(self, xp: Backend, noise: Array, *parameters: Any) -> Array:
        return noise * parameters[0]

    def slopes(self, xp: Backend, noise: Array, out: Array, *parameters: Any) -> tuple[Any, ...]:
        return (noise,)


@operator("_npi_rayleigh")
class Rayleigh(Exponential):
    """Samples of Rayleigh's distribution with the mode `scale`."""

    def noise(self, xp: Backend, rng: Generator, shape: Shape, *parameters: Any) -> Array:
        return xp.sqrt(2 * super().noise(xp, rng, shape))


class Exponent(Operator):
    """The one parameter of the next three."""

    a: float | None = None

    parameters: ClassVar[tuple[str, ...]] = ("a",)
    limits: ClassVar[dict[str, Limit]] = {"a": POSITIVE}


@operator("_npi_weibull")
class Weibull(FromExponential, Exponent):
    """Samples of Weibull's distribution."""

    limits = Exponent.limits

    def transform(self, xp: Backend, noise: Array, *parameters: Any) -> Array:
        return noise ** (1 / parameters[0])

    def slopes(self, xp: Backend, noise: Array, out: Array, *parameters: Any) -> tuple[Any, ...]:
        return (-xp.log(noise) * out / parameters[0] ** 2,)


@operator("_npi_pareto")
class Pareto(Weibull):
    """Samples of Pareto's distribution of the second kind."""

    def transform(self, xp: Backend, noise: Array, *parameters: Any) -> Array:
        return xp.expm1(noise / parameters[0])

    def slopes(self, xp: Backend, noise: Array, out: Array, *parameters: Any) -> tuple[Any, ...]:
        return (-noise * (out + 1) / parameters[0] ** 2,)


@operator("_npi_powerd")
class Power(Sampler, Exponent):
    """Samples from 0 to 1 with the density `a * x ** (a - 1)`."""

    limits = Exponent.limits
    unlisted = ("ctx",)

    def transform(self, xp: Backend, noise: Array, *parameters: Any) -> Array:
        return (1 - noise) ** (1 / parameters[0])


class ShapeAndScale(Operator):
    """The parameters of `gamma`."""

    shape: float | None
    scale: float | None


@operator("_npi_gamma")
class Gamma(Typed, ShapeAndScale):
    """Samples of the gamma distribution."""

    parameters = ("shape", "scale")
    limits = {"shape": ("be finite and positive", lambda x: (x > 0) & (x < np.inf)), "scale": POSITIVE}

    def noise(self, xp: Backend, rng: Generator, shape: Shape, *parameters: Any) -> Array:
        return rng.gamma(shape, FLOAT64, xp.asarray(parameters[0], FLOAT64), xp.ones(()))

    def transform(self, xp: Backend, noise: Array, *parameters: Any) -> Array:
        return noise * parameters[1]


class Odds(Operator):
    """The parameters of `bernoulli`."""

    prob: float | None
    logit: float | None


@operator("_npi_bernoulli")
class Bernoulli(Typed, Odds):
    """1 with the probability `prob`, or with `is_logit` that of the log-odds `logit`, and else 0."""

    is_logit: bool

    @property
    def limits(self) -> dict[str, Limit]:  # type: ignore[override]
        return {} if self.is_logit else {"prob": ("be from 0 to 1", lambda x: (x >= 0) & (x <= 1))}

    def given(self) -> dict[str, float | None]:
        return {"logit": self.logit} if self.is_logit else {"prob": self.prob}

    def transform(self, xp: Backend, noise: Array, *parameters: Any) -> Array:
        return parameters[0] > (xp.log(noise) - xp.log(1 - noise) if self.is_logit else noise)


@operator("_npi_multinomial")
class Multinomial(GivesInt64):
    """How often each outcome comes in n trials. The last one takes the probability that the others leave."""

    n: NonNegative
    pvals: tuple[float, ...] | None = None
    size: Size = None

    def unused_inputs(self) -> tuple[str, ...]:
        return () if self.pvals is None else ("a",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (self.size or ()) + (
            shapes.of_rank("a", 1) if self.pvals is None else (len(self.pvals),)
        )

    def forward(self, xp: Backend, a: Array = None, *, rng: Generator, out_shape: Shape) -> Array:
        bounds = xp.cumsum(xp.asarray(self.pvals) if a is None else a)[:-1]
        if xp is np and bounds.size:
            fits = (np.diff(bounds, prepend=0) >= 0).all() and bounds[-1] <= 1 + 1e-6
            require(fits, "pvals must not be negative, nor add up to more than 1")
        if not (size := math.prod(out_shape)):
            return xp.zeros(out_shape)
        draws = rng.serial_uniform((size // out_shape[-1], self.n), FLOAT64).astype(bounds.dtype)
        if a is None:
            rng.serial_uniform(out_shape[-1:], FLOAT64)  # MXNet draws these too, and drops them
        cells = xp.searchsorted(bounds, draws, "right") + xp.arange(0, size, out_shape[-1])[:, None]
        return xp.bincount(cells.ravel(), minlength=size) if self.n else xp.zeros(size)


@operator("_npi_choice")
class Choice(GivesInt64):
    """Random indices below `a`, or else into the first input. With `weighted`, the last gives their odds."""

    a: NonNegative | None
    size: Size
    ctx: str = ""
    replace: bool = True
    weighted: bool = False

    def list_inputs(self) -> tuple[str, ...]:
        return ("input1", "input2")[: (self.a is None) + self.weighted]

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = self.size or ()
        count = shapes.of_rank("input1", 1)[0] if self.a is None else self.a
        if self.weighted:
            shapes.inputs[-1] = (count,)
        needed = min(math.prod(shapes.out), 1) if self.replace else math.prod(shapes.out)
        require(needed <= count, f"size {self.size} is more than can be drawn from {count} items")

    def forward(self, xp: Backend, *arrays: Array, rng: Generator, out_shape: Shape) -> Array:
        count = len(arrays[0]) if self.a is None else self.a
        if not self.replace:  # the greatest of Gumbel's samples, each shifted by the logarithm of its odds
            keys = xp.log(-xp.log(_open_uniform(xp, rng, (count,))))
            return xp.argsort(keys - xp.log(arrays[-1]) if self.weighted else keys)[: math.prod(out_shape)]
        if self.weighted:
            return xp.searchsorted(xp.cumsum(arrays[-1], dtype=FLOAT32)[:-1], rng.serial_uniform(out_shape))
        return rng.serial_words(out_shape) % np.int64(max(count, 1))
