"""The reductions of `mx.np`, and its operators that count."""

import numpy as np

from tests.ops.table import FLOATS, NUMBERS, WIDE_FLOATS, Case, edge, refuses, samples


def some_axes(draw, ndim):
    axes = tuple(axis - draw.choice(0, ndim) for axis in range(ndim) if draw.flag())
    return draw.choice(None, axes, axes)


def reduced(draw, low=-2, high=2, **options):
    shape = draw.shape(0, 4)
    return Case(
        draw.array(shape, low, high), axis=some_axes(draw, len(shape)), keepdims=draw.flag(), **options
    )


@samples("_np_sum _np_max _np_min _npi_mean", ("float32", "int32", "float16", "float64", "int64"))
def plain(draw):
    return reduced(draw)


@samples("_np_sum _npi_mean", ("float32", "int8"))
def in_another_dtype(draw):
    return reduced(draw, dtype="float64")


@samples("_np_prod", ("float32", "int64", "float64"))
def product(draw):
    return reduced(draw, 0.8, 1.2)


@samples("_np_all _np_any", (*NUMBERS, "bool"))
def truths(draw):
    return reduced(draw, 0, 1).but(wrt=())


@samples("_npi_var _npi_std", WIDE_FLOATS)
def spread(draw):
    shape = (*draw.shape(0, 2), draw.integer(2, 4))
    axis = draw.choice(None, -1, (*range(len(shape)),))
    # MXNet's gradient is always 0.
    return Case(draw.array(shape), axis=axis, ddof=draw.integer(0, 1), keepdims=draw.flag()).but(wrt=())


@samples("_npi_argmax _npi_argmin", NUMBERS)
def search(draw):
    shape = draw.shape()
    return Case(draw.array(shape), axis=draw.choice(None, draw.axis(len(shape)))).but(wrt=())


@samples("_npi_average", WIDE_FLOATS)
def average(draw):
    shape = draw.shape()
    axis = draw.integer(0, len(shape) - 1)
    weights = draw.choice([], [draw.array(shape, 1, 2)], [draw.array((shape[axis],), 1, 2)])
    return Case(draw.array(shape), *weights, axis=axis, weighted=bool(weights))


@samples("_npi_percentile", ("float32", "float64", "int32"))
def percentile(draw):
    shape, how = draw.shape(), draw.choice("linear", "lower", "higher", "midpoint", "nearest")
    options = dict(
        axis=draw.choice(None, draw.integer(0, len(shape) - 1)), interpolation=how, keepdims=draw.flag()
    )
    if draw.flag():
        return Case(draw.array(shape, 0, 9), q_scalar=draw.number(1, 99), **options).but(wrt=())
    return Case(draw.array(shape, 0, 9), draw.array((2,), 1, 99, "float32"), **options).but(wrt=())


@samples("_npi_norm", WIDE_FLOATS)
def norm(draw):
    shape = draw.shape(2, 3)
    options = draw.choice(
        dict(flag=-2),
        dict(axis=(draw.axis(len(shape)),), ord=draw.choice(1, 2, 3)),
        dict(axis=(0, 1), flag=1),
    )
    return Case(draw.array(shape, 0.5, 2), keepdims=draw.flag(), **options)


@samples("_npi_norm", WIDE_FLOATS)
def matrix_norm(draw):
    data = draw.array((2, 3, 3))
    order, flag = draw.choice((1, -1), (-1, -1), (np.inf, -1), (2, 0), (-2, 0), (2, 2))
    expected = np.linalg.norm(data, "nuc" if flag == 2 else order, (2, 0))
    return Case(data, ord=order, flag=flag, axis=(2, 0)).but(expect={"outputs": [expected]})


@samples("_npx_nonzero", NUMBERS, static_shape=False)
def nonzero(draw):
    return Case(draw.indices(draw.shape(), 2, draw.dtype)).but(wrt=())


@samples("_npi_unique", ("float32", "int32", "float64", "int64"), static_shape=False)
def unique(draw):
    shape, extras = draw.shape(), {f"return_{name}": draw.flag() for name in ("index", "inverse", "counts")}
    return Case(draw.indices(shape, 3, draw.dtype), axis=draw.choice(None, 0), **extras).but(wrt=())


@samples("_npi_bincount", ("int32", "int64"), static_shape=False)
def counts(draw):
    weights = [draw.array((6,), dtype="float32")] * draw.flag()
    options = dict(minlength=draw.integer(0, 7), has_weights=bool(weights))
    return Case(draw.indices((6,), 4, draw.dtype), *weights, **options).but(wrt=())


@samples("_npi_share_memory", FLOATS)
def apart(draw):
    return Case(draw.array(draw.shape()), draw.array(draw.shape())).but(wrt=())


edge("_np_sum _npi_mean _np_max", Case(np.array([[True, False], [True, True]]), axis=1))
edge("_np_sum", Case(np.zeros((2, 0), "float32"), axis=1).but(wrt=()))
edge("_np_prod", Case(np.zeros((2, 0), "float32"), axis=1).but(expect={"outputs": [[1, 1]]}))  # MXNet: 0
edge("_np_max _np_min", Case([[1, 3, 3], [0, 0, 2]], axis=1))
edge("_npi_average", Case([[1, 2], [3, 5]], [1, 3], axis=1, returned=True).but(wrt=()))
edge("_npi_var", Case([1, 3]).but(expect={"outputs": [1], "grads": [[-0.576308, 0.576308]]}))
refuses("_np_sum _np_max _npi_var _np_all", Case([1, 2], axis=1), "axis")
refuses("_np_sum _np_max", Case([1, 2], initial=1), "initial")
refuses("_np_max _npi_argmax", Case(np.zeros((2, 0), "float32"), axis=1), "no elements")
refuses("_npi_percentile", Case([1, 2], q_scalar=101), "from 0 to 100")
refuses("_npi_bincount", Case(np.array([1, -1])), "negative")
