"""Draws that span many streams, and many blocks of each. MXNet's interpreter reads this too."""

import numpy as np


def _spread(nd, low, high, dtype="float32"):
    return nd.array(np.random.RandomState(1).uniform(low, high, 700), dtype=dtype)


DRAWS = {
    "gamma": lambda nd: nd.random.gamma(0.4, 3, shape=150_001),
    "gamma in float64": lambda nd: nd.random.gamma(_spread(nd, 0, 4), _spread(nd, 1, 2), 3, "float64"),
    "gamma in float16": lambda nd: nd.sample_gamma(*[_spread(nd, 0.5, 4, "float16")] * 2),
    "poisson": lambda nd: nd.random.poisson(_spread(nd, 0, 30), 25),
    "poisson at a high rate": lambda nd: nd.random.poisson(1e6, shape=3000),
    "negative binomial": lambda nd: nd.random.negative_binomial(_spread(nd, 0, 9), _spread(nd, 0.1, 1), 2),
    "generalized": lambda nd: nd.sample_generalized_negative_binomial(
        _spread(nd, 1, 40), _spread(nd, -1, 2).relu()
    ),
    "shuffled vector": lambda nd: nd.shuffle(nd.arange(300_000)),
    "shuffled rows": lambda nd: nd.shuffle(nd.arange(300_000).reshape((-1, 1))),
    "many zipfian rows": lambda nd: nd._internal._sample_unique_zipfian(range_max=9, shape=(1100, 4))[0],
    "zipfian tries": lambda nd: nd._internal._sample_unique_zipfian(range_max=900, shape=(3, 500))[1],
}


def sums(mx, name):
    """Weighted sums of a draw's values, and of those that both kinds of stream give after it."""
    mx.random.seed(21)
    arrays = DRAWS[name](mx.nd), mx.nd.random.uniform(shape=2**16), mx.nd.shuffle(mx.nd.arange(50))
    values = [array.asnumpy().ravel().astype("float64") for array in arrays]
    return [float((x - x.mean()) @ np.cos(np.arange(len(x))) / x.std() / len(x) ** 0.5) for x in values]
