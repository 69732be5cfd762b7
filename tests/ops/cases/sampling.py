"""Random samples and densities. tensor/test_random.py has long draws, and the distributions."""

import numpy as np

from tests.ops.table import FLOATS, WIDE_FLOATS, Case, edge, refuses, samples

# The range from which each parameter is drawn.
DISTRIBUTIONS = {
    "uniform": {"low": (-2, 0), "high": (0.1, 2)},
    "normal": {"loc": (-2, 2), "scale": (0.5, 2)},
    "exponential": {"lam": (0.5, 3)},
    "gamma": {"alpha": (0.5, 3), "beta": (0.5, 2)},
    "poisson": {"lam": (0.5, 5)},
    "negative_binomial": {"k": (1, 5), "p": (0.2, 0.9)},
    "generalized_negative_binomial": {"mu": (0.5, 4), "alpha": (0.2, 1)},
}

for name, ranges in DISTRIBUTIONS.items():

    @samples(f"_random_{name} _random_{name}_like")
    def with_numbers(draw, name=name, ranges=ranges):
        numbers = {key: (draw.integer if key == "k" else draw.number)(*span) for key, span in ranges.items()}
        if draw.operator.endswith("_like"):
            return Case(draw.array(draw.shape(largest=5)), **numbers)
        return Case(shape=draw.shape(largest=5), dtype=draw.dtype.name, **numbers)

    @samples(f"_sample_{name}")
    def with_arrays(draw, name=name, ranges=ranges):
        shape, dtype = draw.shape(1, 2), draw.choice({}, *({"dtype": dtype} for dtype in FLOATS))
        arrays = [draw.array(shape, *span) for span in ranges.values()]
        return Case(*arrays, shape=draw.shape(0, 2), **dtype)

    @samples(f"_random_pdf_{name}", WIDE_FLOATS)
    def density(draw, name=name, ranges=ranges):
        shape = draw.shape(1, 2)
        sample = draw.array(shape + draw.shape(0, 2), 0.1, 4)
        case = Case(sample, *(draw.array(shape, *span) for span in ranges.values()), is_log=draw.flag())
        if name in ("normal", "exponential", "gamma"):
            return case
        sample[...] = sample.round()  # a count has no gradient
        return case.but(wrt=range(1, len(case.inputs)))


@samples("_random_pdf_dirichlet", WIDE_FLOATS)
def dirichlet(draw):
    shape, categories = draw.shape(0, 2), draw.integer(2, 4)
    weights = draw.array((*shape, *draw.shape(0, 1), categories), 0.5, 2)
    alpha = draw.array((*shape, categories), 0.5, 3)
    return Case(weights / weights.sum(-1, keepdims=True), alpha, is_log=draw.flag()).but(tolerance=5)


@samples("_random_randint", ("int32", "int64"))
def randint(draw):
    reach = draw.choice(5, 2**30, 2**30 if draw.dtype == "int32" else 2**61)
    dtype = {} if draw.dtype == "int32" and draw.flag() else {"dtype": draw.dtype.name}
    return Case(
        low=-draw.integer(0, reach), high=draw.integer(1, reach), shape=draw.shape(largest=5), **dtype
    )


@samples("_sample_multinomial", WIDE_FLOATS)
def multinomial(draw):
    weights = draw.array(draw.shape(1, 3, largest=5), 0.1, 1)
    options = {
        "shape": draw.shape(0, 2),
        "get_prob": draw.flag(),
        "dtype": draw.choice("int32", "uint8", *FLOATS),
    }
    return Case(weights / weights.sum(-1, keepdims=True), **options)


@samples("_shuffle", ("float32", "int32", "float16", "uint8"))
def shuffle(draw):
    return Case(draw.array(draw.shape())).but(wrt=())


@samples("_sample_unique_zipfian")
def zipfian(draw):
    return Case(range_max=draw.integer(3, 50), shape=draw.shape(2, 2))


edge("_random_uniform _random_exponential", Case(shape=200))
edge("_sample_gamma", Case([0, 1, 0, 2, 3], [1, 0, 0, np.nan, 1]))
edge("_sample_exponential _sample_poisson", Case([0, 1]))
edge("_sample_negative_binomial", Case([0, 1, 0, 4], [0.5, 1, 1, 0.5], shape=3))
edge("_sample_generalized_negative_binomial", Case([0, 0, 20, 20], [0, 1, 0, 1], shape=3))
edge("_random_randint", Case(low=0, high=9, shape=200))
edge("_random_pdf_poisson", Case([0, 2], [1, 3]))
edge("_random_pdf_poisson", Case([0, 1], [0, 0]).but(expect={"outputs": [[1, 0]]}))
edge("_sample_multinomial", Case([0, 1e-9, 0], shape=3).but(expect={"outputs": [[1, 1, 1]]}))
refuses("_random_uniform _random_gamma", Case(shape=2, dtype="int32"), "int32", "float32")
refuses("_sample_poisson", Case([1], dtype="int32"), "int32", "float32")
refuses("_random_normal", Case(scale=-1), "scale")
refuses("_random_normal_like", Case([1], scale=-1), "scale")
refuses("_random_gamma", Case(alpha=0), "alpha")
refuses("_random_exponential _random_poisson", Case(lam=-1), "lam")
refuses("_random_poisson", Case(lam=1e30), "too large")
refuses("_random_negative_binomial", Case(p=1.5), "p must")
refuses("_random_generalized_negative_binomial", Case(mu=-1), "mu")
refuses("_sample_gamma", Case([1, 2], [1, -3]), "beta", "-3")
refuses("_sample_gamma", Case([np.inf], [1]), "alpha", "inf")
refuses("_sample_poisson", Case([np.nan]), "lam", "nan")
refuses("_sample_uniform _sample_normal", Case([1, 2], [3]), "(2,)", "(1,)")
refuses("_random_randint", Case(low=3, high=3), "low", "high")
refuses("_random_randint", Case(low=0, high=2**40), "high", "int32")
refuses("_sample_multinomial", Case(np.ones(300, "float32") / 300, dtype="uint8"), "dtype", "300")
refuses("_sample_unique_zipfian", Case(range_max=2, shape=(1, 3)), "range_max")
refuses("_random_pdf_exponential", Case([[1, 2]], [1, 2]), "lam", "(1,)")
