"""Samples of continuous and counting distributions.

Each is written once and declared in three forms: with numbers as parameters and a `shape`, with numbers
and an array to imitate, and with arrays as parameters. On the host, the samples are MXNet's own for the
same seed.
"""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOAT32, FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import Positive, Shape
from mxparams.ops.random.generator import Generator
from mxparams.ops.registry import operator
from mxparams.ops.tensor.creation import Source
from mxparams.ops.value_checks import require_all

Limit = tuple[str, Callable[[Array], Array]]
POSITIVE: Limit = ("be positive", lambda x: x > 0)
NOT_NEGATIVE: Limit = ("not be negative", lambda x: x >= 0)
FINITE: Limit = ("be finite and not negative", lambda x: (x >= 0) & (x < np.inf))
SCALE: Limit = ("not be negative", lambda x: ~(x < 0))  # NaN gives NaN
PROBABILITY: Limit = ("be above 0 and at most 1", lambda x: (x > 0) & (x <= 1))


class Distribution(Operator):
    """A distribution. Its options are its parameters, in the order in which `draw` takes them."""

    limits: ClassVar[dict[str, Limit]] = {}
    array_limits: ClassVar[dict[str, Limit] | None] = None
    """The limits of the form with arrays, where MXNet gives more values a meaning there."""
    draw: ClassVar[Callable[..., Array]]
    """`draw(xp, rng, shape, dtype, *parameters)`, where the parameters broadcast to the shape."""

    accepts = FLOATS

    @classmethod
    def parameters(cls) -> list[str]:
        """The names of the parameters."""
        return list(inspect.get_annotations(cls))


def check_limits(limits: dict[str, Limit], values: dict[str, Any]) -> None:
    """Raise if a parameter is outside its limit."""
    for name, (wording, holds) in limits.items():
        require_all(holds(values[name]), values[name], f"{name} must {wording}, but it is {{}}")


class WithNumbers(Operator):
    """The base of the forms whose parameters are options."""

    distribution: ClassVar[type[Distribution]]

    def check(self) -> None:
        super().check()
        limits = self.distribution.limits
        check_limits(limits, {name: getattr(self, name) for name in limits})

    def samples(self, xp: Backend, rng: Generator, shape: Shape, dtype: np.dtype) -> Array:
        """Samples for the options, which MXNet holds as float32 for every dtype."""
        numbers = (np.float32(getattr(self, name)) for name in self.distribution.parameters())
        return self.distribution.draw(xp, rng, shape, dtype, *numbers)


class OfShape(WithNumbers, Source):
    """The form with a `shape`. With no shape at all it gives one sample."""

    dtype: np.dtype | None = None

    default_shape = (1,)

    def forward(self, xp: Backend, *, rng: Generator, out_shape: Shape, out_dtype: np.dtype) -> Array:
        return self.samples(xp, rng, out_shape, out_dtype)


class LikeData(WithNumbers):
    """The form that takes shape and dtype from an array."""

    def forward(self, xp: Backend, data: Array, *, rng: Generator) -> Array:
        return self.samples(xp, rng, data.shape, data.dtype)


class WithArrays(Operator):
    """The form that draws `shape` samples for each element of its inputs."""

    shape: tuple[Positive, ...] = ()
    dtype: np.dtype | None = None

    distribution: ClassVar[type[Distribution]]

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same(*self.input_names)
        if shapes.inputs.values[0] is not None:
            shapes.out = shapes.inputs[0] + self.shape
        for index in range(len(shapes.inputs)):
            shapes.inputs[index] = shapes.out[: len(shapes.out) - len(self.shape)]

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.same(*self.input_names)
        dtypes.out = self.dtype
        if dtypes.peek("out") is None:
            dtypes.out = FLOAT32
        require(dtypes.out in FLOATS, f"dtype must be float16, float32 or float64, but it is {dtypes.out}")

    def samples(self, xp: Backend, arrays: tuple[Array, ...], rng: Generator, dtype: np.dtype) -> Array:
        """Samples for these parameters."""
        own = self.distribution.array_limits
        check_limits(self.distribution.limits if own is None else own, dict(zip(self.input_names, arrays)))
        columns = (array.reshape(array.shape + (1,) * len(self.shape)) for array in arrays)
        return self.distribution.draw(xp, rng, arrays[0].shape + self.shape, dtype, *columns)


def _forward_taking(names: list[str]) -> Callable[..., Array]:
    """A `forward` whose signature has these inputs, since that is where an operator declares them."""

    def forward(self: WithArrays, xp: Backend, *arrays: Array, rng: Generator, out_dtype: np.dtype) -> Array:
        return self.samples(xp, arrays, rng, out_dtype)

    own, backend, _, *extras = inspect.signature(forward).parameters.values()
    inputs = [backend.replace(name=name) for name in names]
    vars(forward)["__signature__"] = inspect.Signature([own, backend, *inputs, *extras])
    return forward


def forms(name: str, *aliases: str, arrays: str = "", widens_half: bool = True) -> Callable[[Any], Any]:
    """Declare the three forms of a distribution. `arrays` names the inputs, if not as the options."""

    def declare(distribution: Any) -> Any:
        def form(bases: tuple[type, ...], extent: str, *names: str, **members: Any) -> None:
            summary = f"{inspect.cleandoc(distribution.__doc__)} {extent}"
            body = {"__doc__": summary, "distribution": distribution, **members}
            operator(*names)(type(names[0], bases, body))

        form((OfShape, distribution), "They fill `shape`.", f"_random_{name}", f"random_{name}", *aliases)
        form((LikeData, distribution), "They have the input's shape and dtype.", f"_random_{name}_like")
        inputs = arrays.split() or distribution.parameters()
        form(
            (WithArrays,),
            f"The parameters are the arrays {' and '.join(inputs)}; each element gets `shape` samples.",
            f"_sample_{name}",
            f"sample_{name}",
            forward=_forward_taking(inputs),
            widens_half=widens_half,
        )
        return distribution

    return declare


@forms("uniform", "uniform")
class Uniform(Distribution):
    """Samples spread evenly from `low` up to `high`."""

    low: float = 0.0
    high: float = 1.0

    @staticmethod
    def draw(xp: Backend, rng: Generator, shape: Shape, dtype: np.dtype, low: Array, high: Array) -> Array:
        samples = rng.uniform(shape, dtype)
        samples *= high - low
        samples += low
        return samples


@forms("normal", "normal", arrays="mu sigma")
class Normal(Distribution):
    """Samples of the normal distribution with a mean and a standard deviation."""

    loc: float = 0.0
    scale: float = 1.0

    limits = {"scale": NOT_NEGATIVE}
    array_limits = {}

    @staticmethod
    def draw(xp: Backend, rng: Generator, shape: Shape, dtype: np.dtype, loc: Array, scale: Array) -> Array:
        return rng.normal(shape, dtype) * scale + loc


@forms("exponential")
class Exponential(Distribution):
    """Samples of the exponential distribution with the rate `lam`."""

    lam: float = 1.0

    limits = {"lam": POSITIVE}
    array_limits = {"lam": SCALE}

    @staticmethod
    def draw(xp: Backend, rng: Generator, shape: Shape, dtype: np.dtype, lam: Array) -> Array:
        return -xp.log1p(-rng.uniform(shape, dtype)) / lam


@forms("gamma", widens_half=False)
class Gamma(Distribution):
    """Samples of the gamma distribution with the shape parameter `alpha` and the scale `beta`."""

    alpha: float = 1.0
    beta: float = 1.0

    limits = {"alpha": ("be finite and positive", lambda x: 0 < x < np.finfo(FLOAT32).max), "beta": POSITIVE}
    array_limits = {"alpha": FINITE, "beta": SCALE}

    @staticmethod
    def draw(xp: Backend, rng: Generator, shape: Shape, dtype: np.dtype, alpha: Array, beta: Array) -> Array:
        return rng.gamma(shape, dtype, alpha, beta)


@forms("poisson")
class Poisson(Distribution):
    """Counts of events that occur at the rate `lam`."""

    lam: float = 1.0

    limits = {"lam": NOT_NEGATIVE}

    @staticmethod
    def draw(xp: Backend, rng: Generator, shape: Shape, dtype: np.dtype, lam: Array) -> Array:
        return rng.poisson(shape, lam)


@forms("negative_binomial", widens_half=False)
class NegativeBinomial(Distribution):
    """Counts of the failures before the k-th success, where each try succeeds with the probability `p`."""

    k: int = 1
    p: float = 1.0

    limits = {"k": FINITE, "p": PROBABILITY}

    @staticmethod
    def draw(xp: Backend, rng: Generator, shape: Shape, dtype: np.dtype, k: Array, p: Array) -> Array:
        single = p.astype(FLOAT32).astype(np.float64)
        odds = ((1 - single) / single).astype(FLOAT32)
        narrow = odds.astype(p.dtype)  # as MXNet rounds them, unless float16 overflows
        return rng.gamma_poisson(shape, k, xp.where(xp.asarray(narrow < np.inf), narrow, odds), np.False_)


@forms("generalized_negative_binomial", widens_half=False)
class GeneralizedNegativeBinomial(Distribution):
    """Counts with the mean `mu` and the variance `mu + alpha * mu ** 2`."""

    mu: float = 1.0
    alpha: float = 1.0

    limits = {"mu": FINITE, "alpha": FINITE}

    @staticmethod
    def draw(xp: Backend, rng: Generator, shape: Shape, dtype: np.dtype, mu: Array, alpha: Array) -> Array:
        is_fixed = 1 / alpha == np.inf  # without dispersion the rate is `mu` itself
        spread = alpha + is_fixed
        return rng.gamma_poisson(shape, 1 / spread, spread * mu, is_fixed)
