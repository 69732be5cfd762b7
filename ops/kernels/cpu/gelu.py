"""GELU in single precision, for which SciPy's exact normal distribution is needlessly slow."""

import math

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT64
from mxparams.ops.nn.activation import LeakyReLU
from mxparams.ops.registry import kernel

# Formula 7.1.26 of Abramowitz and Stegun: erfc(z) is exp(-z * z) times this polynomial in 1 / (1 + RATE * z),
# to within 1.5e-7.
RATE = 0.3275911
COEFFICIENTS = (1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592)


@kernel("cpu", lambda op, specs: op.act_type == "gelu" and specs[0].dtype != FLOAT64 and specs[0].shape != ())
class FastGelu(LeakyReLU):
    """Takes the normal distribution from a polynomial."""

    def normal_cdf(self, xp: Backend, data: Array) -> Array:
        base = np.abs(data)
        base *= RATE / math.sqrt(2)
        base += 1
        np.divide(1, base, out=base)
        tail = data * data
        tail *= -0.5
        np.exp(tail, out=tail)
        polynomial = base * (COEFFICIENTS[0] / 2)
        for coefficient in COEFFICIENTS[1:]:
            polynomial += coefficient / 2
            polynomial *= base
        tail *= polynomial
        tail -= data > 0  # so that its size is the lower tail on the left, and 1 less the upper on the right
        return np.abs(tail, out=tail)
