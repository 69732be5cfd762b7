"""Gamma and Poisson samples by rejection, with the methods and the rounding that give MXNet's values.

How many words a sample takes is known only once it is drawn, so a stream's samples come one after the other.
The streams go side by side: each round makes one trial in every stream.
"""

import math
from itertools import pairwise
from typing import Protocol

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.dtypes import FLOAT16, FLOAT32, FLOAT64
from mxparams.ops.random.streams import BLOCK, Streams, run_lengths, to_unit

LOWEST_REJECTED_RATE = 12  # below it, uniform values are multiplied instead
HIGHEST_RATE = 2**20  # above it, float32 rounding visibly bends the distribution

_LOG_GAMMA = np.array([math.inf, *map(math.lgamma, range(1, 8))], FLOAT32)
_MANY_STREAMS = 200
_PI = np.float32(3.1415926)


class Sampler(Protocol):
    """Samples in the making, numbered from 0."""

    lookahead: int  # the most uniform values that one trial takes

    def trial(self, index: Array, uniform: Array, at: Array) -> tuple[Array, Array]:
        """Try for these samples, each with the values from `uniform[at]` on.

        Returns how many values each trial took, and whether its sample is finished.
        """


def run(streams: Streams, sampler: Sampler, count: int, dtype: np.dtype) -> None:
    """Finish `count` samples on uniform values of this dtype."""
    lengths, width = run_lengths(count), dtype.itemsize // 4
    stops = lengths.cumsum()
    following = stops - lengths
    size = min(BLOCK // width, 8 * int(lengths[0]) + sampler.lookahead)
    uniform, starts = np.empty((len(lengths), size), dtype), np.arange(len(lengths)) * size
    while (following < stops).any():
        to_unit(streams.peek(len(lengths), size * width), uniform)
        places = starts.copy()
        active = np.flatnonzero(following < stops)
        index, at, stop, last = following[active], places[active], stops[active], starts[active] + size
        last -= sampler.lookahead
        while len(active):
            taken, finished = sampler.trial(index, uniform.reshape(-1), at)
            at += taken
            index += finished
            if not (goes_on := (index < stop) & (at <= last)).all():
                following[active], places[active] = index, at
                active, index, at, stop, last = (x[goes_on] for x in (active, index, at, stop, last))
        streams.advance((places - starts) * width)


class Gamma:
    """Marsaglia and Tsang's method. For alpha < 1 it draws with alpha + 1, and scales by u ** (1 / alpha)."""

    lookahead = 4

    def __init__(self, alpha: Array, beta: Array, dtype: np.dtype) -> None:
        self._alpha, self._beta, self._is_small = alpha.astype(FLOAT64), beta, alpha < 1
        self._coarse = FLOAT16 if alpha.dtype == FLOAT16 else dtype  # what meets a float16 becomes one
        self._d = (self._alpha + np.where(self._is_small, 2 / 3, -1 / 3)).astype(self._coarse).astype(dtype)
        self._root = np.sqrt(9 * self._d.astype(FLOAT64)).astype(dtype)
        self._cubes, self._boosts = np.zeros((2, len(alpha)), dtype)

    def trial(self, index: Array, uniform: Array, at: Array) -> tuple[Array, Array]:
        """See `Sampler`."""
        x, y, root = 2 * uniform[at] - 1, 2 * uniform[1:][at] - 1, self._root[index]
        radius = x * x + y * y
        normal = y * np.sqrt(-2 * _log(radius) / radius)  # the polar method; NaN outside the circle
        is_tested = normal > -root
        base = (1 + (1 / root * normal).astype(FLOAT64)).astype(uniform.dtype)
        self._cubes[index] = cube = base * base * base
        self._boosts[index] = uniform[3:][at]
        normal, cube = normal.astype(FLOAT64), cube.astype(FLOAT64)
        bound = 0.5 * normal * normal + self._d[index] * (1 - cube + np.log(cube))
        accepted = is_tested & (np.log1p(-uniform[2:][at], dtype=FLOAT64) < bound)
        return 2 + is_tested + (accepted & self._is_small[index]), accepted

    def samples(self, index: Array = slice(None)) -> Array:
        """The finished samples."""
        samples = self._narrow(self._d[index] * self._cubes[index] * self._beta[index])
        if (small := self._is_small[index]).any():
            power = self._narrow(1 / self._alpha[index][small])
            samples[small] *= np.power(self._boosts[index][small], power, dtype=FLOAT64)
        return samples

    def _narrow(self, values: Array) -> Array:
        """The values as MXNet rounds them, unless that overflows."""
        rounded = values.astype(self._coarse, copy=False)
        if self._coarse == FLOAT16:
            rounded = np.where(rounded < np.inf, rounded, values)
        return rounded.astype(self._d.dtype, copy=False)


class Poisson:
    """Knuth's product of uniform values for low rates, and rejection from a Cauchy curve for the others.

    A rate above `HIGHEST_RATE` takes no values, and its count stays 0.
    """

    def __init__(self, rates: Array, highest: float = LOWEST_REJECTED_RATE) -> None:
        self.rates, self.counts = rates.astype(FLOAT32), np.zeros(len(rates))
        highest = min(highest, LOWEST_REJECTED_RATE)
        self.lookahead = int(highest + 7 * math.sqrt(highest)) + 9  # too few once in 10 ** 12 samples
        self._offsets = np.arange(self.lookahead)[:, None]

    def trial(self, index: Array, uniform: Array, at: Array) -> tuple[Array, Array]:
        """See `Sampler`."""
        rates = self.rates[index]
        is_low = rates < LOWEST_REJECTED_RATE
        taken, finished = np.zeros(len(index), np.int64), np.ones(len(index), bool)
        for method, suits in (self._multiply, is_low), (self._reject, ~is_low & (rates <= HIGHEST_RATE)):
            if len(own := suits.nonzero()[0]):
                self.counts[index[own]], taken[own], finished[own] = method(rates[own], uniform, at[own])
        return taken, finished

    def _multiply(self, rates: Array, uniform: Array, at: Array) -> tuple[Array, Array, Array]:
        products, floor = uniform[self._offsets + at], np.exp(-rates, dtype=FLOAT64).astype(FLOAT32)
        if len(at) < _MANY_STREAMS:
            np.multiply.accumulate(products, out=products)
        else:  # faster than NumPy's `accumulate` along an outer axis
            for before, row in pairwise(products):
                row *= before
        counts = (products[:-1] > floor).view(np.uint8).sum(axis=0, dtype=np.uint8)
        return counts, counts + 1, True

    def _reject(self, rates: Array, uniform: Array, at: Array) -> tuple[Array, Array, Array]:
        cauchy = np.tan(_PI * uniform[at], dtype=FLOAT64).astype(FLOAT32)
        counts, log_rates = np.floor(np.sqrt(2 * rates) * cauchy + rates), _log(rates)
        is_tested = counts >= 0
        peak = rates * log_rates - _stirling(rates + 1)
        log_factorials = np.where(
            counts < 7, _LOG_GAMMA.take(counts.astype(np.int64) + 1, mode="clip"), _stirling(counts + 1)
        )
        chance = 0.9 * (1 + cauchy * cauchy) * np.exp(counts * log_rates - log_factorials - peak)
        return counts, 1 + is_tested, is_tested & (uniform[1:][at] <= chance)


class GammaPoisson(Poisson):
    """Counts at rates that are gamma samples. Where `is_fixed`, the rate is beta itself."""

    def __init__(self, alpha: Array, beta: Array, is_fixed: Array) -> None:
        super().__init__(beta)
        self._gamma, self._has_rate = Gamma(alpha, beta, FLOAT32), is_fixed.copy()

    def trial(self, index: Array, uniform: Array, at: Array) -> tuple[Array, Array]:
        """See `Sampler`."""
        taken, finished = np.zeros(len(index), np.int64), np.zeros(len(index), bool)
        has_rate = self._has_rate[index]
        if len(own := (~has_rate).nonzero()[0]):
            taken[own], self._has_rate[index[own]] = self._gamma.trial(index[own], uniform, at[own])
            self.rates[index[own]] = self._gamma.samples(index[own])
        if len(own := has_rate.nonzero()[0]):
            taken[own], finished[own] = super().trial(index[own], uniform, at[own])
        return taken, finished


def _log(values: Array) -> Array:
    """The logarithm, rightly rounded; NumPy's in float32 is not, and differs among processors."""
    return np.log(values, dtype=FLOAT64).astype(values.dtype, copy=False)


def _stirling(x: Array) -> Array:
    """log(gamma(x)) for x >= 8. It rounds as glibc's `lgammaf` does, which decides trials at high rates."""
    inverse = 1 / x
    tail = math.log(2 * math.pi) / 2 - 0.5 + inverse * (1 / 12 - inverse * inverse / 360)
    return (x - 0.5) * (_log(x) - 1) + tail
