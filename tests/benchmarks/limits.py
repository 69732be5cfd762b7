"""What this machine can do at best, as workloads of a known size."""

import numpy as np

from tests.benchmarks.measure import workload

SIDE, VALUES = 1536, 2**26
GIGAFLOP, GIGABYTES = 2 * SIDE**3 / 1e9, 2 * 4 * VALUES / 1e9  # in one step of each


@workload
def gemm(rng):
    matrix, product = np.ones((2, SIDE, SIDE), np.float32)
    other = matrix.copy()
    return lambda: np.matmul(matrix, other, out=product), float


@workload
def bandwidth(rng):
    """Reads and writes an array that is far larger than the caches."""
    values = np.ones(VALUES, np.float32)
    return lambda: np.negative(values, out=values), float
