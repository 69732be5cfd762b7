"""`np.random` and `npx.random`. A parameter is a number or an array, and they broadcast to `size`."""

from typing import Any

import numpy as np

from mxparams._frontend.numpy.base import Functions, is_number, only
from mxparams.ops.errors import InvalidValue


class Sampling(Functions):
    """The base of both."""

    def _sample(self, name: str, parameters: dict[str, Any], size: Any, ctx: Any, **options: Any) -> Any:
        inputs = [value for value in parameters.values() if not is_number(value)]
        numbers = {key: value if is_number(value) else None for key, value in parameters.items()}
        if "dtype" in options and options["dtype"] is None:
            options["dtype"] = "float32"
        size = None if isinstance(size, tuple) and not size else size
        if name != "powerd" or ctx:
            options["ctx"] = ctx or ""
        return self._call(f"_npi_{name}", *inputs, size=size, **numbers, **options)


def _located(name: str, summary: str) -> Any:
    def function(
        self: Sampling, loc: Any = 0.0, scale: Any = 1.0, size: Any = None, ctx: Any = None, out: Any = None
    ) -> Any:
        return self._sample(name, {"loc": loc, "scale": scale}, size, ctx, out=out)

    function.__name__, function.__doc__ = name, summary
    return function


def _scaled(name: str, summary: str) -> Any:
    def function(self: Sampling, scale: Any = 1.0, size: Any = None, ctx: Any = None, out: Any = None) -> Any:
        return self._sample(name, {"scale": scale}, size, ctx, out=out)

    function.__name__, function.__doc__ = name, summary
    return function


def _shaped(name: str, summary: str) -> Any:
    def function(self: Sampling, a: Any, size: Any = None, ctx: Any = None, out: Any = None) -> Any:
        return self._sample(name, {"a": a}, size, ctx, out=out)

    function.__name__, function.__doc__ = name, summary
    return function


class Random(Sampling):
    """`np.random`. Samples are float32, unless `dtype` says otherwise."""

    logistic = _located("logistic", "Samples of the logistic distribution.")
    gumbel = _located("gumbel", "Samples of Gumbel's distribution.")
    exponential = _scaled("exponential", "Exponential samples with the mean `scale`.")
    rayleigh = _scaled("rayleigh", "Samples of Rayleigh's distribution with the mode `scale`.")
    weibull = _shaped("weibull", "Samples of Weibull's distribution.")
    pareto = _shaped("pareto", "Samples of Pareto's distribution of the second kind.")
    power = _shaped("powerd", "Samples from 0 to 1 with the density `a * x ** (a - 1)`.")

    def uniform(
        self,
        low: Any = 0.0,
        high: Any = 1.0,
        size: Any = None,
        dtype: Any = None,
        ctx: Any = None,
        out: Any = None,
    ) -> Any:
        """Samples spread evenly from `low` up to `high`."""
        return self._sample("uniform", {"low": low, "high": high}, size, ctx, dtype=dtype, out=out)

    def normal(
        self,
        loc: Any = 0.0,
        scale: Any = 1.0,
        size: Any = None,
        dtype: Any = None,
        ctx: Any = None,
        out: Any = None,
    ) -> Any:
        """Normal samples with this mean and standard deviation."""
        return self._sample("normal", {"loc": loc, "scale": scale}, size, ctx, dtype=dtype, out=out)

    def gamma(
        self,
        shape: Any,
        scale: Any = 1.0,
        size: Any = None,
        dtype: Any = None,
        ctx: Any = None,
        out: Any = None,
    ) -> Any:
        """Samples of the gamma distribution."""
        return self._sample("gamma", {"shape": shape, "scale": scale}, size, ctx, dtype=dtype, out=out)

    def rand(self, *size: int, **kwargs: Any) -> Any:
        """Samples from 0 up to 1, with the shape given size by size."""
        return self.uniform(size=size, **kwargs)

    def randn(self, *size: int, **kwargs: Any) -> Any:
        """Standard normal samples, with the shape given size by size."""
        return self.normal(size=size, **kwargs)

    def lognormal(
        self,
        mean: Any = 0.0,
        sigma: Any = 1.0,
        size: Any = None,
        dtype: Any = None,
        ctx: Any = None,
        out: Any = None,
    ) -> Any:
        """Samples whose logarithms are normal."""
        return self._call("_npi_exp", self.normal(mean, sigma, size, dtype, ctx, out), out=out)

    def beta(self, a: Any, b: Any, size: Any = None, dtype: Any = None, ctx: Any = None) -> Any:
        """Samples of the beta distribution."""
        if size is None:  # each sample needs two of its own, so both parameters take the common shape
            a, b = a + 0 * b, b + 0 * a
        first, second = (self.gamma(shape, 1, size, "float64", ctx) for shape in (a, b))
        return (first / (first + second)).astype(dtype or "float32")

    def chisquare(self, df: Any, size: Any = None, dtype: Any = None, ctx: Any = None) -> Any:
        """Samples of the chi-squared distribution with `df` degrees of freedom."""
        return self.gamma(df / 2, 2, size, dtype, ctx)

    def multivariate_normal(
        self, mean: Any, cov: Any, size: Any = None, check_valid: Any = None, tol: Any = None
    ) -> Any:
        """`size` normal vectors for each mean and matrix of covariances, in the dtype of the mean."""
        only("multivariate_normal", check_valid=(check_valid, None), tol=(tol, None))
        return self._call("_npi_Custom", mean, cov, op_type="mvn_fallback", size=size)

    def randint(
        self,
        low: int,
        high: Any = None,
        size: Any = None,
        dtype: Any = None,
        ctx: Any = None,
        out: Any = None,
    ) -> Any:
        """Integers from `low` up to `high`, or from 0 up to `low`. They are int64 by default."""
        low, high = (0, low) if high is None else (low, high)
        options = {"shape": () if size is None else size, "dtype": dtype or "int64", "ctx": ctx or ""}
        return self._call("_npi_random_randint", low=low, high=high, out=out, **options)

    def multinomial(self, n: int, pvals: Any, size: Any = None) -> Any:
        """How often each outcome comes in n trials."""
        if isinstance(pvals, self._cls):
            return self._call("_npi_multinomial", pvals, n=n, size=size)
        if np.ndim(pvals) != 1:
            raise InvalidValue(f"multinomial: pvals must be a list of probabilities, but it is {pvals!r}")
        return self._call("_npi_multinomial", n=n, pvals=tuple(map(float, pvals)), size=size)

    def choice(
        self, a: Any, size: Any = None, replace: bool = True, p: Any = None, ctx: Any = None, out: Any = None
    ) -> Any:
        """Elements of a vector, or integers below a number, drawn evenly or with the probabilities p."""
        weights, options = (
            [] if p is None else [p],
            {"size": size, "replace": replace, "weighted": p is not None},
        )
        if is_number(a):
            return self._call("_npi_choice", *weights, a=a, ctx=ctx or "", out=out, **options)
        return self._call("_npi_take", a, self._call("_npi_choice", a, *weights, a=None, **options), out=out)

    def shuffle(self, x: Any) -> None:
        """Put the first axis in random order, in place."""
        self._call("_npi_shuffle", x, out=x)


class MoreRandom(Sampling):
    """`npx.random`."""

    def bernoulli(
        self,
        prob: Any = None,
        logit: Any = None,
        size: Any = None,
        dtype: Any = None,
        ctx: Any = None,
        out: Any = None,
    ) -> Any:
        """1 with a probability, which may be given as its log-odds, and else 0."""
        if (prob is None) == (logit is None):
            raise InvalidValue("bernoulli needs either prob or logit")
        given, other = (
            ({"logit": logit}, {"prob": None}) if prob is None else ({"prob": prob}, {"logit": None})
        )
        return self._sample(
            "bernoulli", given, size, ctx, is_logit=prob is None, dtype=dtype, out=out, **other
        )

    def uniform_n(
        self, low: Any = 0.0, high: Any = 1.0, batch_shape: Any = None, dtype: Any = None, ctx: Any = None
    ) -> Any:
        """`batch_shape` uniform samples for each element of the parameters."""
        return self._sample("uniform_n", {"low": low, "high": high}, batch_shape, ctx, dtype=dtype)

    def normal_n(
        self, loc: Any = 0.0, scale: Any = 1.0, batch_shape: Any = None, dtype: Any = None, ctx: Any = None
    ) -> Any:
        """`batch_shape` normal samples for each element of the parameters."""
        return self._sample("normal_n", {"loc": loc, "scale": scale}, batch_shape, ctx, dtype=dtype)
