"""The samplers of `mx.np`. With the table's seed, most must give MXNet's values."""

import numpy as np

from tests.ops.table import FLOAT32, Case, refuses, samples


def sampled(draw, names, low=0.5, high=2, **options):
    """Each parameter as a number or as an array."""
    size, inputs = draw.shape(1, 3, 5), []
    for name in names.split():
        options[name] = draw.choice(None, draw.number(low, high))
        inputs += [draw.array(size[-1:], low, high)] * (options[name] is None)
    return Case(*inputs, size=size, **options)


@samples("_npi_uniform _npi_uniform_n", FLOAT32)
def uniform(draw):
    return sampled(draw, "low high", dtype=draw.choice("float32", "float64")).but(wrt=())


@samples("_npi_normal _npi_normal_n _npi_logistic _npi_gumbel", FLOAT32)
def shifted(draw):
    return sampled(draw, "loc scale").but(tolerance=5)


@samples("_npi_exponential _npi_rayleigh", FLOAT32)
def scaled(draw):
    return sampled(draw, "scale")


@samples("_npi_weibull _npi_pareto", FLOAT32)
def shaped(draw):
    return sampled(draw, "a", 1, 3).but(tolerance=5)


@samples("_npi_powerd", FLOAT32)
def power(draw):
    return sampled(draw, "a").but(wrt=())


@samples("_npi_gamma", FLOAT32)
def gamma(draw):
    return sampled(draw, "shape scale").but(wrt=(), random=True)


@samples("_npi_bernoulli", FLOAT32)
def bernoulli(draw):
    given, other = draw.choice(("prob", "logit"), ("logit", "prob"))
    return sampled(draw, given, 0.1, 0.9, is_logit=given == "logit", **{other: None}).but(wrt=())


@samples("_npi_multinomial", ("float32", "float64"), has_symbol=False)
def multinomial(draw):
    odds, options = draw.array((4,), 0.05, 0.24), dict(n=draw.integer(1, 30), size=draw.choice(None, (2, 3)))
    return (Case(odds, **options) if draw.flag() else Case(pvals=tuple(odds.tolist()), **options)).but(wrt=())


@samples("_npi_choice", FLOAT32)
def choice(draw):
    odds, replace = [np.array([0.1, 0.2, 0.05, 0.4, 0.25], "float32")] * draw.flag(), draw.flag()
    case = Case(*odds, a=5, size=draw.shape(1, 2, 2), replace=replace, weighted=bool(odds))
    return case.but(wrt=(), random=not (replace or odds))


refuses("_npi_normal _npi_gumbel", Case(loc=0, scale=-1), "scale")
refuses("_npi_normal", Case([1, 2, 3], loc=None, scale=1, size=(2,)), "broadcast")
refuses("_npi_weibull _npi_pareto _npi_powerd", Case([1, 0]), "a must be positive")
refuses("_npi_bernoulli", Case(prob=1.5, logit=None, is_logit=False), "prob")
refuses("_npi_multinomial", Case(n=1, pvals=(0.7, 0.7, 0.1)), "pvals")
refuses("_npi_choice", Case(a=2, size=(3,), replace=False), "size")
