"""Reductions, and reports on an array's values."""

import numpy as np

from tests.ops.table import FLOATS, NUMBERS, Case, edge, refuses, samples

NAN, INF = np.nan, np.inf


def any_axes(draw, ndim):
    axes = tuple(axis - draw.choice(0, ndim) for axis in range(ndim) if draw.flag())
    return draw.choice(None, draw.axis(ndim), axes, axes)


@samples("sum mean max min nansum", NUMBERS)
def reduction(draw):
    shape = draw.shape(1, 4)
    axis = any_axes(draw, len(shape))
    return Case(draw.array(shape), axis=axis, keepdims=draw.flag(), exclude=draw.flag())


@samples("prod nanprod", NUMBERS)
def product(draw):
    shape = draw.shape(1, 3, largest=2)
    axis = any_axes(draw, len(shape))
    return Case(draw.array(shape, 0.5, 2), axis=axis, keepdims=draw.flag(), exclude=draw.flag())


@samples("cumsum", ("float32", "int32", "float64", "int64"))
def running_sum(draw):
    shape, options = draw.shape(), draw.choice({}, {"dtype": "float64"})
    return Case(draw.array(shape), axis=draw.choice(None, draw.integer(0, len(shape) - 1)), **options)


edge("cumsum", Case([[1, 2]], axis=-1).but(expect={"outputs": [[[1, 3]]]}))  # MXNet refuses a negative axis


@samples("_square_sum", FLOATS)
def square_sum(draw):
    data, axis, keepdims = draw.array(draw.shape(2, 2)), draw.axis(2), draw.flag()
    expected = (data * data).sum(axis, keepdims=keepdims)  # MXNet has it for sparse arrays only
    return Case(data, axis=axis, keepdims=keepdims).but(expect={"outputs": [expected]})


@samples("norm", FLOATS)
def norm(draw):
    shape = draw.shape(1, 4)
    return Case(
        draw.array(shape), ord=draw.integer(1, 2), axis=any_axes(draw, len(shape)), keepdims=draw.flag()
    )


@samples("moments", FLOATS)
def moments(draw):
    shape = draw.shape(1, 4)
    return Case(draw.array(shape), axes=any_axes(draw, len(shape)) or 0, keepdims=draw.flag())


edge("max min", Case([[1, 3, 3], [0, 0, 2]], axis=1), Case([1, NAN, 2]).but(wrt=()))
edge("nansum nanprod", Case([[2, NAN, 3], [NAN, NAN, NAN]], axis=1))
edge("sum max norm", Case([1, 2]).but(np_shape=True))
edge("norm", Case([3e30, 4e30]), Case([3, 0], ord=1))
edge("norm", Case([0, 0]).but(expect={"outputs": [[0]], "grads": [[0, 0]]}))
edge("norm", Case([3, 4], out_dtype="float64").but(expect={"outputs": [np.array([5.0])]}))
edge("moments", Case([[1, 3], [5, 7]]).but(expect={"outputs": [[4], [5]]}))
refuses("sum mean max min prod nansum nanprod norm", Case([1, 2], axis=1), "axis")
refuses("sum", Case([[1]], axis=(1, -1)), "twice")
refuses("max min", Case(np.zeros((2, 0), "float32"), axis=1).but(np_shape=True), "no elements")
refuses("norm", Case([1], ord=3), "ord")
refuses("moments", Case([1], axes=1), "axes")


def perhaps_infinite(draw):
    data = draw.array(draw.shape())
    data.flat[-1] = draw.choice(0, 0, 0, NAN, -INF)
    return data


@samples("all_finite multi_all_finite", FLOATS)
def finite(draw):
    count = 1 if draw.operator == "all_finite" else draw.integer(1, 3)
    options = {} if draw.operator == "all_finite" else {"num_arrays": count}
    return Case(*(perhaps_infinite(draw) for _ in range(count)), **options).but(wrt=())


@samples("_contrib_allclose", FLOATS)
def allclose(draw):
    data = draw.array(draw.shape(), 1, 2)
    other = data + draw.choice(0, 0.0625, 1)
    data.flat[0] = other.flat[0] = draw.choice(1, NAN)
    options = {"rtol": draw.choice(0, 0.1), "atol": draw.choice(0, 0.1), "equal_nan": draw.flag()}
    return Case(data, other, **options).but(wrt=(), np_shape=True)


@samples("_histogram", FLOATS)
def histogram(draw):
    data = draw.array(draw.shape(largest=4))
    if draw.flag():
        return Case(data, np.sort(draw.array(draw.integer(2, 5)))).but(wrt=())
    return Case(data, bin_cnt=draw.integer(1, 5), range=(draw.number(-2, 0), draw.number(0.1, 2))).but(wrt=())


edge(
    "_histogram",
    Case([0, 1, 2, 3, 4, NAN], bin_cnt=3, range=(0, 3)).but(wrt=()),
    Case([1, 1, 2], bin_cnt=2, range=(1, 1)).but(wrt=()),
    Case(np.arange(7, dtype="int32"), bin_cnt=3, range=(0, 6)),
)
refuses("_histogram", Case([1], bin_cnt=2), "range")
refuses("_histogram", Case([1], bin_cnt=2, range=(1, 0)), "range")
refuses("_histogram", Case([1], [2, 1]), "bins")
