"""The kernels of Transformers and recurrent networks against their references, in double precision."""

import os

import numpy as np
import pytest
from scipy import special

from mxparams.ops.kernels import jit, table
from mxparams.ops.primitives.cells import GRU, LSTM, Elman
from mxparams.ops.primitives.elementwise import elementwise
from mxparams.ops.primitives.products import matmul
from mxparams.ops.primitives.recurrent import rnn_sweep, rnn_sweep_grad
from mxparams.ops.primitives.rows import softmax, softmax_grad, standardize, standardize_grad
from tests.kernels.calls import Draw, expected_results

pytest.importorskip("numba")
SEEDS = range(400 if os.environ.get("MXPARAMS_FAST") == "always" else 40)
MODULES = ("cpu.matmul:", "cpu.rows:", "cpu.recurrent:", "cpu.elementwise:elementwise")
KERNELS = [kernel for kernel in table.CPU if kernel.function.startswith(MODULES)]
CELLS = LSTM(), LSTM((-0.3, 0.4), True), GRU(), Elman(False), Elman(True)


def strided(draw, *shape):
    """Also with two axes swapped, one reversed, or as a part of longer rows."""
    first, second = draw.between(0, len(shape) - 1), draw.between(0, len(shape) - 1)
    form = draw.one_of("swapped", "reversed", "part", "usual", "usual")
    if form == "swapped":
        return draw.array(*np.empty(shape).swapaxes(first, second).shape).swapaxes(first, second)
    if form == "part":
        return draw.array(*shape[:-1], shape[-1] + 3)[..., 1:-2]
    return np.flip(draw.array(*shape), first) if form == "reversed" else draw.array(*shape)


def products(draw):
    height, width = draw.one_of(1, 3, 7, 50, 531), draw.one_of(2, 5, 16, 70, 131)
    depth, flips = draw.one_of(1, 9, 130, 600), [draw.one_of(True, False), draw.one_of(True, True, False)]
    of_a, of_b = draw.one_of(((), ()), ((), ()), ((2,), ()), ((3,), (3,)), ((2, 2), (2, 2)))
    a = strided(draw, *of_a, *(height, depth)[:: -1 if flips[0] else 1])
    b = strided(draw, *of_b, *(depth, width)[:: -1 if flips[1] else 1])
    shape = *of_a, height, width
    out = draw.one_of(None, np.full(shape, np.nan, np.float32))
    params = dict(transpose_a=flips[0], transpose_b=flips[1], bounds=draw.bounds())
    yield matmul, (a, b, draw.maybe(width), draw.maybe(*shape), out), params


def mixture(xp, x, y, z):
    return [xp.tanh(x) * y + z, xp.where(x > y, x**3, xp.maximum(y, 0.5)) - z]


def element_wise(draw):
    shape = tuple(draw.one_of(1, 2, 5, 19) for _ in range(draw.between(1, 4)))
    partial = [
        [draw.one_of(1, size, size) for size in shape][draw.between(0, len(shape) - 1) :] for _ in "yz"
    ]
    arrays = [strided(draw, *own) for own in (shape, *partial)]
    draw.rng.shuffle(arrays)
    yield elementwise, arrays, dict(rule=mixture, shape=shape, dtype=np.dtype("f"), count=2)


def rows(draw):
    count, size = draw.one_of(1, 5, 150), draw.one_of(1, 7, 16, 45, 300)
    x, params = strided(draw, 2, count, size), dict(axis=draw.one_of(-1, 2), log=draw.one_of(True, False))
    yield softmax, (draw.laid_out(x * 20 - draw.one_of(0, 500)),), params
    yield softmax_grad, (strided(draw, *x.shape), draw.laid_out(softmax.reference(np, x, **params))), params
    x, gamma, beta = strided(draw, count, size, 1), draw.array(size), draw.array(size)
    yield standardize, (draw.laid_out(x + draw.one_of(0, 10)), gamma, beta), dict(axes=(1,), eps=0.01)
    statistics = standardize.reference(np, x, gamma, beta, axes=(1,), eps=0.01)[1:]
    yield standardize_grad, (strided(draw, *x.shape), x, gamma, *statistics), dict(axes=(1,))


def sweeps(draw):
    cell, steps, batch, units = (
        draw.one_of(*CELLS),
        draw.between(1, 6),
        draw.between(1, 15),
        draw.between(1, 75),
    )
    width, count = cell.gates * units, 1 + isinstance(cell, LSTM)
    w, states = (
        draw.laid_out(draw.array(width, units) / units),
        [strided(draw, batch, units) for _ in range(4)],
    )
    arrays = strided(draw, steps, batch, width), w, draw.array(width), None, None, *states[:count]
    yield rnn_sweep, arrays, dict(cell=cell)
    saved, *histories = map(draw.laid_out, rnn_sweep.reference(np, *arrays, cell=cell))
    pairs = [array for pair in zip(histories, states[2:]) for array in pair]
    yield rnn_sweep_grad, (strided(draw, steps, batch, units), w, None, None, saved, *pairs), dict(cell=cell)


def random_calls(seed):
    for family in (products, element_wise, rows, sweeps):
        for primitive, arrays, params in family(Draw(seed)):
            call = primitive.operands(arrays, params)
            yield from ((k, arrays, params) for k in KERNELS if k.primitive is primitive and k.supports(call))


def listed(found):
    return [x.copy() for x in (found if isinstance(found, tuple | list) else [found]) if x is not None]


def results(kernel, arrays, params):
    return listed(kernel.prepare(kernel.primitive.operands(arrays, params))(*arrays))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_calls(seed):
    for kernel, arrays, params in random_calls(seed):
        expected = expected_results(kernel.primitive, arrays, params)
        expected = listed(expected[0] if kernel.primitive is elementwise else expected)
        for found, wanted in zip(results(kernel, arrays, params), expected, strict=True):
            assert found.dtype == np.float32 and found.shape == wanted.shape
            scale = max(abs(wanted).max(), 20 if kernel.primitive is matmul else 1)  # a clip hides the scale
            np.testing.assert_allclose(found, wanted, 0, 2e-5 * scale, err_msg=kernel.function)


def test_each_row_of_the_table_gets_a_call():
    assert {kernel for seed in SEEDS for kernel, _, _ in random_calls(seed)} == set(KERNELS)


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_the_threads_do_not_change_a_bit(seed, monkeypatch):
    monkeypatch.setattr("mxparams.ops.kernels.cpu.team.SHARE", 1)
    for call in random_calls(seed):
        found = []
        for threads in (3, 1):
            monkeypatch.setattr(jit, "thread_count", lambda threads=threads: threads)
            found.append(results(*call))
        np.testing.assert_equal(*found, call[0].function)


def compiled(primitive, *arrays, **params):
    return results(next(kernel for kernel in KERNELS if kernel.primitive is primitive), arrays, params)[0]


@pytest.mark.parametrize("name", ["exp", "expm1", "log", "log1p", "tanh", "erf", "sign"])
def test_a_function_is_within_three_units_of_the_last_place(name):
    """On all kinds of float32 values: subnormal ones, infinities and NaN too."""
    rng = np.random.default_rng(0)
    edges = np.float32([0, -0.0, 1, -1, np.inf, -np.inf, np.nan, 88.72, 88.73, -103.9, -104.1, 1e-45, 3.4e38])
    bits = rng.integers(1 << 32, size=200_000, dtype=np.uint32).view("f")
    x = np.concatenate([edges, bits, *(rng.uniform(-end, end, 100_000).astype("f") for end in (1, 5, 110))])
    rule = lambda xp, x: [getattr(xp, name)(x)]  # noqa: E731
    found = compiled(elementwise, x, rule=rule, shape=x.shape, dtype=x.dtype, count=1)
    with np.errstate(all="ignore"):
        exact = getattr(special if name == "erf" else np, name)(x.astype(np.float64))
        rounded = exact.astype(np.float32)
    finite = np.isfinite(rounded)
    np.testing.assert_array_equal(found[~finite], rounded[~finite])
    assert (abs(found[finite] - exact[finite]) / np.spacing(abs(rounded[finite]))).max() <= 3


@pytest.mark.parametrize("log", [False, True])
def test_softmax_keeps_masks_and_nan_within_their_rows(log):
    x = np.zeros((5, 19), np.float32)
    x[0, 1:], x[1], x[2, 18], x[3, 0] = -np.inf, -np.inf, np.nan, np.inf
    (expected,) = expected_results(softmax, [x], dict(axis=1, log=log))
    np.testing.assert_allclose(compiled(softmax, x, axis=1, log=log), expected, 1e-6)


def test_a_wide_product_with_a_transposed_operand():
    a, b = Draw(0).array(9, 512), Draw(1).array(9, 1024)
    np.testing.assert_allclose(compiled(matmul, a, b, transpose_a=True), a.T.astype("d") @ b, 0, 1e-5)


def test_a_long_sum_keeps_its_digits():
    a, b = np.full((4, 300_000), 0.1, np.float32), np.ones((300_000, 4), np.float32)
    np.testing.assert_allclose(compiled(matmul, a, b), 30_000, 2e-5)
