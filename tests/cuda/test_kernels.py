"""Each CUDA kernel gives what its primitive's reference gives on the host, in every dtype and layout."""

import cupy
import numpy as np
import pytest

from mxparams.ops.kernels import table
from mxparams.ops.kernels.cuda import convolution, sums
from mxparams.ops.primitives.cells import GRU, LSTM, Elman
from mxparams.ops.primitives.windows import WindowAxis

TOLERANCES = {"float16": 2e-2, "float32": 1e-4, "float64": 1e-11}
RNG = np.random.default_rng(0)


def draw(*shape):
    return RNG.integers(-16, 17, shape) / 16  # exact in each dtype, and with ties


def convolutions():
    for x, w, window, groups in [
        (draw(3, 2, 6, 5), draw(4, 2, 3, 2), (WindowAxis(3, 2, 1, 1), WindowAxis(2, 1, 2, 3)), 1),
        (draw(2, 4, 3, 3), draw(6, 2, 1, 1), (WindowAxis(),) * 2, 2),
        (draw(3, 3, 5, 4), draw(3, 1, 3, 2), (WindowAxis(3, 1, 1, 1), WindowAxis(2, 3)), 3),
        (draw(1, 4, 7), draw(2, 2, 3), (WindowAxis(3, 3, 2, 2),), 2),
    ]:
        options, dy = (
            dict(window=window, groups=groups),
            draw(len(x), len(w), *map(WindowAxis.count, window, x.shape[2:])),
        )
        bias, mean, var, gamma, beta = draw(5, len(w))
        yield table.conv, [x, w], options
        yield table.conv, [x, w, bias, mean, var + 2, gamma, beta, dy], options | dict(eps=0.1, bounds=(0, 1))
        yield table.conv_grad_input, [dy, w, x], options | dict(shape=x.shape)
        yield table.conv_grad_weight, [dy, x], options | dict(shape=w.shape)


def poolings():
    x = draw(2, 3, 5, 6)
    for window, counts in [
        ((WindowAxis(3, 2, 1, 1), WindowAxis(3, 2)), (3, 3)),
        ((WindowAxis(5), WindowAxis(6)), (1, 1)),
    ]:
        for kind in ("max", "avg", "sum"):
            options = dict(kind=kind, window=window, margins=(0, 0))
            y = table.pool(np, x, counts=counts, **options)
            yield table.pool, [x], options | dict(counts=counts)
            for ties in {False, kind == "max"}:
                yield table.pool_grad, [draw(*y.shape), x, y], options | dict(shape=x.shape, all_ties=ties)


def normalizations():
    x, dy = draw(2, 8, 3, 4, 5)
    for axis in (1, 3):
        mean, var, gamma, beta = draw(4, x.shape[axis])
        options = dict(axis=axis, eps=0.01)
        yield table.bn_stats, [x + 100], dict(axis=axis)
        yield table.channel_sum, [x], dict(axis=axis)
        yield table.bn_apply, [x, mean, var + 2, None, beta, dy], options | dict(bounds=(0, 1))
        for passes, from_batch in [("all", False), ("positive", True), ("within", True)]:
            more = dict(passes=passes, from_batch=from_batch, bounds=(0.01, 0.7))
            yield table.bn_grad, [dy, x, mean, var + 2, gamma, beta], options | more


def rows():
    x, dy = draw(2, 3, 40, 2)
    for axis, log in [(1, False), (-1, True)]:
        yield table.softmax, [x], dict(axis=axis, log=log)
        yield table.softmax_grad, [dy, x], dict(axis=axis, log=log)
    for axes in [(1,), (2,)]:
        statistics = x.max(axes, keepdims=True), abs(dy).max(axes, keepdims=True) + 1
        yield table.standardize, [x, *draw(2, 40)], dict(axes=axes, eps=0.1)
        yield table.standardize_grad, [dy, x, draw(40), *statistics], dict(axes=axes)
    for axes in [(0,), (0, 2), (0, 1, 2)]:
        yield table.sum_along, [draw(50, 3, 40)], dict(axes=axes)
    yield table.add, [x, dy, draw(*x.shape)], {}


def products():
    for a, b in [((3, 4), (4, 5)), ((1, 4), (4, 1)), ((3, 1), (1, 2)), ((2, 3, 4), (2, 4, 5))]:
        for flip_a, flip_b in np.ndindex(2, 2):
            arrays = [draw(*a).swapaxes(-1, -1 - flip_a), draw(*b).swapaxes(-1, -1 - flip_b)]
            yield table.matmul, arrays, dict(transpose_a=flip_a, transpose_b=flip_b)
    yield table.matmul, [draw(2, 3, 4), draw(4, 5), draw(5), draw(2, 3, 5)], dict(bounds=(0, 1))


def sweeps():
    for cell, count in [(LSTM((-0.5, 0.5)), 2), (GRU(), 1), (Elman(False), 1)]:
        w = draw(3 * cell.gates, 3)
        inputs = [draw(4, 2, len(w)), w, draw(len(w)), None, None, *draw(count, 2, 3)]
        yield table.rnn_sweep, inputs, dict(cell=cell)
        if isinstance(cell, LSTM):
            cell = LSTM()  # rounding would move states across the limits
        saved, *histories = table.rnn_sweep(np, *inputs, cell=cell)
        states = [array for history in histories for array in (history, draw(2, 3))]
        yield table.rnn_sweep_grad, [draw(4, 2, 3), w, None, None, saved, *states], dict(cell=cell)


FAMILIES = {
    family.__name__: list(family())
    for family in (convolutions, poolings, normalizations, rows, products, sweeps)
}


def compare(family, dtype, arrange=lambda array: array):
    for primitive, arrays, options in FAMILIES[family]:
        arrays = [None if x is None else x.astype(dtype) for x in arrays]
        expected = primitive.prepare_reference(np, primitive.operands(arrays, options))(*arrays)
        found = primitive(cupy, *(None if x is None else arrange(cupy.asarray(x)) for x in arrays), **options)
        pairs = (
            zip(found, expected, strict=True) if isinstance(expected, list | tuple) else [(found, expected)]
        )
        for ours, theirs in pairs:
            if theirs is not None:
                tolerance, where = TOLERANCES[dtype], f"{primitive} {options}"
                np.testing.assert_allclose(
                    ours.get(), theirs, tolerance, tolerance, err_msg=where, strict=True
                )


def channels_last(array):
    return cupy.moveaxis(cupy.moveaxis(array, 1, -1).copy(), -1, 1) if array.ndim > 2 else array


def reversed_with_gaps(array):
    return cupy.stack([array[::-1]] * 2, axis=-1)[::-1, ..., 0]


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("family", FAMILIES)
def test_dtypes(family, dtype):
    compare(family, dtype)


@pytest.mark.parametrize("arrange", [channels_last, reversed_with_gaps])
@pytest.mark.parametrize("family", FAMILIES)
def test_layouts(family, arrange):
    compare(family, "float32", arrange)


@pytest.mark.parametrize("family", ["convolutions", "rows"])
def test_batches_in_parts_and_wide_indices(family, patch_executor):
    patch_executor(convolution, "MAX_COLUMNS", 1)
    patch_executor(sums, "NARROW_LIMIT", 0)
    compare(family, "float32")


def test_no_kernel_is_left_out():
    calls = [call for family in FAMILIES.values() for call in family]
    chosen = {
        primitive.choose(cupy, primitive.operands(arrays, options)) for primitive, arrays, options in calls
    }
    # The operators' own cases run these two.
    assert {kernel.primitive.name for kernel in set(table.CUDA) - chosen} == {"elementwise", "update"}
