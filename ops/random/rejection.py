"""Gamma and Poisson samples by rejection, with the methods and the rounding that give MXNet's values.

How many words a sample takes is known only once it is drawn, so this is scalar code. Python runs it, until
a process has drawn enough to pay for loading numba. Every constant has its type, so both give the same bits.
"""

import math
import sys
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT16
from mxparams.ops.primitives.base import like_first, primitive
from mxparams.ops.random.streams import BLOCK, Streams, run_lengths, step
from mxparams.ops.thresholds import floor

f32, f64 = np.float32, np.float64
Stream = tuple[Array, Array]  # a row of `Streams.blocks`, and its position as an array of one

LOWEST_REJECTED_RATE = 12  # below it, uniform values are multiplied instead
HIGHEST_RATE = 2**20  # above it, float32 rounding visibly bends the distribution

_LOG_FACTORIALS = np.array([math.lgamma(n + 1) for n in range(7)], f32)
# Samples that take Python about as long as it takes to load numba, and then to load this kernel.
_WORTH_NUMBA, _WORTH_A_KERNEL = 1 << 15, 1 << 10
_drawn = 0


def draw(streams: Streams, out: Array, alpha: Array, beta: Array, counts: bool) -> Array:
    """Fill `out` with gamma samples or, with `counts`, with Poisson counts at those rates.

    Where alpha is negative the sample is beta. A rate above `HIGHEST_RATE` is left there, negated.
    """
    global _drawn
    _drawn += out.size
    parameters = np.empty((2, *out.shape))
    parameters[0], parameters[1] = alpha, beta
    enough = _WORTH_A_KERNEL if "numba" in sys.modules else _WORTH_NUMBA
    is_half, is_hot = alpha.dtype == FLOAT16, _drawn >= floor(enough)
    arrays = out.reshape(-1), parameters.reshape(2, -1), run_lengths(out.size)
    streams.start(len(arrays[2]))
    fill_by_rejection(np, *arrays, streams=streams, is_half=is_half, counts=counts, is_hot=is_hot)
    return out


@primitive(like_first)
def fill_by_rejection(
    xp: Backend,
    samples: Array,
    parameters: Array,
    lengths: Array,
    *,
    streams: Streams,
    is_half: bool,
    counts: bool,
    is_hot: bool,
) -> Array:
    """`draw`, in place. `is_hot` only chooses the kernel."""
    fill_runs(
        0, len(lengths), streams.blocks, streams.positions, samples, parameters, lengths, is_half, counts
    )
    return samples


def fill_runs(
    first: int,
    stop: int,
    blocks: Array,
    positions: Array,
    out: Array,
    parameters: Array,
    lengths: Array,
    is_half: bool,
    counts: bool,
) -> None:
    """`draw`, for the runs of these streams."""
    real = out.dtype.type
    for number in range(first, stop):
        stream = blocks[number], positions[number : number + 1]
        for index in range(number * lengths[0], number * lengths[0] + lengths[number]):
            alpha, beta = parameters[0, index], parameters[1, index]
            value = _gamma(stream, real, alpha, beta, is_half) if alpha >= 0 else real(beta)
            out[index] = _poisson(stream, f32(value)) if counts else value


def _word(stream: Stream) -> int:
    state, position = stream
    if position[0] == BLOCK:
        step(state)
        position[0] = 0
    word = int(state[position[0]])
    position[0] += 1
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return word ^ (word >> 18)


def _uniform(stream: Stream, real: Any) -> Any:
    """One value of `to_unit`."""
    if real(1 + 2.0**-30) == 1:
        return min(real(_word(stream) * 2.0**-32), real(1 - 2.0**-24))
    return min(real((_word(stream) + _word(stream) * 2.0**32) * 2.0**-64), real(1 - 2.0**-53))


def _gamma(stream: Stream, real: Any, alpha: float, beta: float, is_half: bool) -> Any:
    """Marsaglia and Tsang's method. For alpha < 1 it draws with alpha + 1, and scales by u ** (1 / alpha)."""
    d = real(_narrow(alpha + (2 / 3 if alpha < 1 else -1 / 3), is_half))
    one, root, cube = real(1), real(math.sqrt(9 * f64(d))), real(1)
    while d < math.inf:
        x = real(2) * _uniform(stream, real) - one
        y = real(2) * _uniform(stream, real) - one
        radius = x * x + y * y
        if not 0 < radius <= 1:
            continue
        normal = y * np.sqrt(real(-2 * math.log(f64(radius))) / radius)  # the polar method
        if normal > -root:
            base = real(1 + f64(one / root * normal))
            cube, n, u = base * base * base, f64(normal), _uniform(stream, real)
            if cube > 0 and math.log1p(-f64(u)) < 0.5 * n * n + d * (1 - f64(cube) + math.log(f64(cube))):
                break
    sample = real(_narrow(f64(real(d * cube * beta)), is_half))
    if alpha < 1:
        power = real(_narrow(1 / alpha, is_half))
        return real(f64(sample) * math.pow(f64(_uniform(stream, real)), f64(power)))
    return sample


def _narrow(value: float, is_half: bool) -> float:
    """What meets a float16 in MXNet becomes one. We round as it does, unless that overflows."""
    if not (is_half and value < 65520):
        return value
    unit = 2.0 ** max(math.frexp(value)[1] - 11, -24)
    return np.rint(value / unit) * unit


def _poisson(stream: Stream, rate: np.float32) -> np.float32:
    """Knuth's product of uniform values for low rates, and rejection from a Cauchy curve for the others."""
    if rate < LOWEST_REJECTED_RATE:
        events, product, least = 0, _uniform(stream, f32), f32(math.exp(-f64(rate)))
        while product > least:
            events, product = events + 1, product * _uniform(stream, f32)
        return f32(events)
    if not rate <= HIGHEST_RATE:
        return -rate
    log_rate = f32(math.log(f64(rate)))
    peak = rate * log_rate - _stirling(rate + f32(1))
    while True:
        cauchy = f32(math.tan(f64(f32(3.1415926) * _uniform(stream, f32))))
        count = np.floor(np.sqrt(rate + rate) * cauchy + rate)
        if count >= 0:
            log_factorial = _LOG_FACTORIALS[int(count)] if count < 7 else _stirling(count + f32(1))
            density = f32(math.exp(f64(count * log_rate - log_factorial - peak)))
            if _uniform(stream, f32) <= f32(0.9) * (f32(1) + cauchy * cauchy) * density:
                return count


def _stirling(x: np.float32) -> np.float32:
    """log(gamma(x)) for x >= 8. It rounds as glibc's `lgammaf` does, which decides trials at high rates."""
    inverse = f32(1) / x
    tail = f32(math.log(2 * math.pi) / 2 - 0.5) + inverse * (f32(1 / 12) - inverse * inverse / f32(360))
    return (x - f32(0.5)) * (f32(math.log(f64(x))) - f32(1)) + tail


HELPERS = (_word, _uniform, _gamma, _narrow, _poisson, _stirling)
