"""Statistical checks of a sampler, which is a function from a count to that many samples."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

Sampler = Callable[[int], Any]


def gen_buckets_probs_with_ppf(ppf: Callable[[float], float], nbuckets: int) -> tuple[list[Any], list[float]]:
    """Equally likely intervals of a distribution with this quantile function, and their probabilities."""
    edges = [ppf(share) for share in np.linspace(0, 1, nbuckets + 1)]
    return list(pairwise(edges)), [1 / nbuckets] * nbuckets


def mean_check(generator: Sampler, mu: float, sigma: float, nsamples: int = 1000000) -> bool:
    """Whether the samples' mean is within three standard errors of `mu`."""
    return bool(abs(np.mean(generator(nsamples), dtype=float) - mu) < 3 * sigma / nsamples**0.5)


def var_check(generator: Sampler, sigma: float, nsamples: int = 1000000) -> bool:
    """Whether the variance of normal samples is within three standard errors of `sigma ** 2`."""
    ratio = np.var(generator(nsamples), ddof=1, dtype=float) / sigma**2
    return bool(abs(ratio - 1) < 3 * (2 / (nsamples - 1)) ** 0.5)


def chi_square_check(
    generator: Sampler, buckets: Sequence[Any], probs: Sequence[float], nsamples: int = 1000000
) -> tuple[float, np.ndarray, np.ndarray]:
    """Pearson's p-value, and the observed and expected counts. A bucket is a value, or a (low, high) pair."""
    from scipy.stats import chi2

    samples = np.sort(np.ravel(generator(nsamples)).astype(float))
    bounds = np.array(buckets, float).reshape(len(buckets), -1)
    ends = np.searchsorted(samples, bounds[:, -1], "right" if bounds.shape[1] == 1 else "left")
    observed, expected = ends - np.searchsorted(samples, bounds[:, 0]), nsamples * np.array(probs, float)
    return float(chi2.sf(np.sum((observed - expected) ** 2 / expected), len(probs) - 1)), observed, expected


def verify_generator(
    generator: Sampler,
    buckets: Sequence[Any],
    probs: Sequence[float],
    nsamples: int = 1000000,
    nrepeat: int = 5,
    success_rate: float = 0.2,
    alpha: float = 0.05,
) -> list[float]:
    """Assert that a share `success_rate` of chi-square checks give p above `alpha`, and return all p."""
    p_values = [chi_square_check(generator, buckets, probs, nsamples)[0] for _ in range(nrepeat)]
    if sum(p > alpha for p in p_values) < success_rate * nrepeat:
        raise AssertionError(f"the samples do not fall into {buckets} with the odds {probs}: p is {p_values}")
    return p_values
