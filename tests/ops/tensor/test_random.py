"""The samplers against SciPy's distributions, and against MXNet's long draws."""

import itertools
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from scipy import stats

import mxparams as mx
from mxparams.ops.random.generator import HostGenerator
from tests.ops import golden_files, long_draws

COUNT = 20_000
LEAST_P_VALUE = 1e-4

DISTRIBUTIONS = [
    ("uniform", {"low": -1, "high": 3}, stats.uniform(-1, 4)),
    ("normal", {"loc": 2, "scale": 0.5}, stats.norm(2, 0.5)),
    ("exponential", {"lam": 4}, stats.expon(scale=0.25)),
    ("gamma", {"alpha": 0.6, "beta": 3}, stats.gamma(0.6, scale=3)),
    ("poisson", {"lam": 14.5}, stats.poisson(14.5)),
    ("negative_binomial", {"k": 3, "p": 0.4}, stats.nbinom(3, 0.4)),
    ("generalized_negative_binomial", {"mu": 2, "alpha": 0.25}, stats.nbinom(4, 2 / 3)),
    ("generalized_negative_binomial", {"mu": 2, "alpha": 0}, stats.poisson(2)),
]


@pytest.fixture(autouse=True)
def seeded(ctx):
    mx.random.seed(11)
    with ctx:
        yield


def assert_frequencies(counts, probabilities):
    assert stats.chisquare(counts, np.multiply(probabilities, np.sum(counts))).pvalue > LEAST_P_VALUE


def assert_distributed(samples, distribution):
    edges = np.unique(distribution.ppf(np.linspace(0.05, 0.95, 10)))
    counts = np.bincount(np.searchsorted(edges, samples.asnumpy()), minlength=len(edges) + 1)
    assert_frequencies(counts, np.diff([0, *distribution.cdf(edges), 1]))


@pytest.mark.parametrize(("name", "parameters", "distribution"), DISTRIBUTIONS)
def test_each_form_has_the_distribution(name, parameters, distribution):
    assert_distributed(getattr(mx.nd, f"random_{name}")(**parameters, shape=COUNT), distribution)
    assert_distributed(getattr(mx.nd.random, f"{name}_like")(mx.nd.zeros(COUNT), **parameters), distribution)
    arrays = [mx.nd.array([0.9, value]) for value in parameters.values()]
    assert_distributed(getattr(mx.nd, f"sample_{name}")(*arrays, shape=COUNT)[1], distribution)


@pytest.mark.parametrize("name", long_draws.DRAWS)
def test_long_draws_are_mxnets_and_so_is_what_follows(name):
    with mx.cpu():
        assert long_draws.sums(mx, name) == pytest.approx(golden_files.read("long_draws")[name], abs=1e-5)


def test_a_rate_too_high_for_float32_keeps_its_distribution():
    assert_distributed(mx.nd.random.poisson(1e10, COUNT, "float64"), stats.norm(1e10, 1e5))


def test_a_seed_repeats_every_kind_of_draw():
    def draws(seed):
        mx.random.seed(seed)
        weights = mx.nd.full(10, 0.1)
        arrays = (
            mx.nd.random.gamma(shape=9),
            mx.nd.random.multinomial(weights, 9),
            mx.nd.shuffle(mx.nd.arange(9)),
        )
        return [array.asnumpy().tolist() for array in arrays]

    assert draws(1) == draws(1)
    assert all(first != second for first, second in zip(draws(1), draws(2)))


def test_integers_are_even_and_reach_the_ends_of_int64():
    assert_frequencies(np.bincount(mx.nd.random.randint(-2, 3, COUNT).asnumpy() + 2), [0.2] * 5)
    top = mx.nd.random.randint(2**63 - 2, 2**63, 50, "int64").asnumpy()
    assert set(top.tolist()) == {2**63 - 2, 2**63 - 1}


@pytest.mark.parametrize("rows", [1, 3])
def test_multinomial_follows_each_row_and_skips_what_is_impossible(rows):
    weights = np.array([np.roll([0, 0.5, 0.1, 0, 0.15, 0.25, 0], shift) for shift in range(rows)])
    for drawn, row in zip(mx.nd.random.multinomial(mx.nd.array(weights), COUNT).asnumpy(), weights):
        counts = np.bincount(drawn, minlength=7)
        assert not counts[row == 0].any()
        assert_frequencies(counts[row > 0], row[row > 0])


def test_shuffle_gives_each_order_of_whole_rows_equally_often():
    rows = np.arange(6).reshape(3, 2)
    data, orders = mx.nd.array(rows), [list(map(list, order)) for order in itertools.permutations(rows)]
    found = [orders.index(mx.nd.shuffle(data).asnumpy().tolist()) for _ in range(600)]
    assert_frequencies(np.bincount(found, minlength=6), [1 / 6] * 6)


def test_zipfian_classes_are_distinct_and_log_uniform():
    classes, tries = (
        x.asnumpy() for x in mx.nd._internal._sample_unique_zipfian(range_max=5, shape=(500, 5))
    )
    assert (np.sort(classes) == np.arange(5)).all()
    assert tries.min() >= 5 and tries.mean() > 10
    assert_frequencies(np.bincount(classes[:, 0]), np.diff(np.log([1, 1.5, 2.5, 3.5, 4.5, 5])) / np.log(5))


def test_without_a_shape_there_is_one_sample():
    assert mx.nd.random_uniform().shape == mx.nd.random_randint(0, 3).shape == (1,)


def shuffled(shape, ctx):
    return mx.nd.shuffle(mx.nd.arange(5 * shape, ctx=ctx))


@pytest.mark.parametrize("sampler", [mx.nd.random.uniform, mx.nd.random.normal, mx.nd.random.gamma, shuffled])
def test_threads_share_one_sequence(sampler):
    ctx = mx.current_context()  # each thread has its own

    def draw(_):
        return sampler(shape=4, ctx=ctx).asnumpy().tolist()

    mx.random.seed(3)
    in_turn = list(map(draw, range(1000)))
    mx.random.seed(3)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert sorted(pool.map(draw, range(1000))) == sorted(in_turn)
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("shape", [(), (0,), (0, 2), (1,)])
def test_draws_of_one_value_or_none(shape):
    with mx.np_shape():
        ones = mx.nd.ones(shape)
        for name in "gamma", "poisson", "negative_binomial", "generalized_negative_binomial":
            assert getattr(mx.nd.random, f"{name}_like")(ones).shape == shape
        assert mx.nd.sample_generalized_negative_binomial(ones, ones).shape == shape
        assert mx.nd.shuffle(ones).shape == shape


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_that_is_forked_during_a_draw_can_draw():
    generator, done = HostGenerator(0), threading.Event()

    def keep_drawing():
        while not done.wait(1e-4):
            generator.host_uniform((100_000,))

    with ThreadPoolExecutor(1) as pool:
        pool.submit(keep_drawing)
        children = [get_context("fork").Process(target=generator.permutation, args=[(9,)]) for _ in range(4)]
        for child in children:
            child.start()
        done.set()
    for child in children:
        child.join(20)
        child.kill()
    assert [child.exitcode for child in children] == [0] * 4
