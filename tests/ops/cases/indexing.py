"""Reading and writing at indices."""

import math

import numpy as np

from tests.ops.table import FLOAT32, FLOATS, NUMBERS, Case, edge, refuses, samples

MATRIX = np.arange(6, dtype="float32").reshape(2, 3)


def index_dtype(draw):
    return draw.choice("float32", "int32", "int64", "float64")


def any_indices(draw, shape, size):
    """Indices of which some are outside the axis."""
    return (draw.indices(shape, 3 * size) - size).astype(index_dtype(draw))


@samples("take", NUMBERS)
def take(draw):
    shape, mode = draw.shape(), draw.choice("clip", "wrap", "raise")
    axis = draw.axis(len(shape))
    if mode == "raise":
        indices = draw.indices(draw.shape(1, 2), shape[axis], index_dtype(draw))
    else:
        indices = any_indices(draw, draw.shape(1, 2), shape[axis])
    return Case(draw.array(shape), indices, axis=axis, mode=mode).but(
        wrt=None if draw.dtype in FLOATS else ()
    )


@samples("pick", NUMBERS)
def pick(draw):
    shape = draw.shape()
    axis = draw.axis(len(shape))
    lines = np.zeros(shape).sum(axis, keepdims=draw.flag()).shape or (1,)
    options = {"axis": axis, "keepdims": draw.flag(), "mode": draw.choice("clip", "wrap")}
    return Case(draw.array(shape), any_indices(draw, lines, shape[axis]), **options)


@samples("batch_take", NUMBERS)
def batch_take(draw):
    shape = draw.shape(2, 2)
    return Case(draw.array(shape), any_indices(draw, shape[:-1], shape[-1]).astype("int32"))


@samples("one_hot", NUMBERS)
def one_hot(draw):
    depth, values = draw.integer(1, 4), {"on_value": draw.number(1, 5), "off_value": draw.number(0, 1)}
    return Case(any_indices(draw, draw.shape(1, 2), depth), depth=depth, dtype=draw.dtype.name, **values)


@samples("fill_element_0index", FLOAT32)
def fill_element(draw):
    data = draw.array(draw.shape(2, 2))
    values, columns = draw.array(len(data)), draw.indices(len(data), data.shape[1])
    filled = np.where(np.arange(data.shape[1]) == columns[:, None], values[:, None], data)
    return Case(data, values, columns).but(expect={"outputs": [filled]}, wrt=())  # MXNet needs `out` for this


@samples("_onehot_encode", FLOAT32)
def onehot_encode(draw):
    rows, depth = draw.shape(2, 2)
    columns = draw.indices(rows, depth)
    marks = np.eye(depth, dtype="float32")[columns.astype(int)]
    return Case(columns, draw.array((rows, depth))).but(expect={"outputs": [marks]}, wrt=())  # likewise


edge("take", Case(MATRIX, [0.9, 1.7, -0.5]))
edge("take", Case(MATRIX, np.zeros(0, "float32")).but(np_shape=True, wrt=()))
edge("one_hot", Case([0.9, 1.2], depth=2))
edge("batch_take", Case(MATRIX[None], [[2, 0]]).but(expect={"outputs": [[[2, 3]]]}))
refuses("take", Case(MATRIX, [2], mode="raise"), "indices", "2")
refuses("take", Case(MATRIX, [-1], mode="raise"), "indices", "-1")
refuses("take", Case(MATRIX, [0], axis=2), "axis")
refuses("take", Case(MATRIX[:0], [0]).but(np_shape=True), "size 0")
refuses("pick", Case(MATRIX, [0, 1, 2]), "index", "(3,)")
refuses("pick", Case(MATRIX, [0, 1], axis=None), "axis")
refuses("batch_take", Case(MATRIX, [0, 1, 2]), "indices")
refuses("one_hot", Case([0], depth=-1), "depth")
refuses("fill_element_0index", Case(MATRIX, [1, 1], [0, 3]), "rhs", "3")


def distinct_coordinates(draw, shape):
    """Coordinates of places on the leading axes, and the shape of what they select."""
    leading = shape[: draw.integer(1, len(shape))]
    flat = draw.rng.permutation(math.prod(leading))[: draw.integer(1, 4)]
    coordinates = np.stack(np.unravel_index(flat.reshape(draw.choice((-1,), (1, -1))), leading))
    return coordinates.astype(index_dtype(draw)), coordinates.shape[1:] + shape[len(leading) :]


@samples("gather_nd", NUMBERS)
def gather(draw):
    shape = draw.shape(1, 4)
    coordinates = distinct_coordinates(draw, shape)[0]
    return Case(draw.array(shape), np.concatenate([coordinates, coordinates[..., :1]], axis=-1))


@samples("scatter_nd", NUMBERS)
def scatter(draw):
    shape = draw.shape(1, 4)
    coordinates, selected = distinct_coordinates(draw, shape)
    return Case(draw.array(selected), coordinates, shape=shape)


@samples("_scatter_set_nd", NUMBERS)
def scatter_set(draw):
    shape = draw.shape(1, 4)
    coordinates, selected = distinct_coordinates(draw, shape)
    old, new = draw.array(shape), draw.array(selected)
    result = old.copy()  # MXNet never reads lhs, and counts on it being `out` too
    result[tuple(coordinates.astype(int))] = new
    return Case(old, new, coordinates, shape=shape).but(expect={"outputs": [result]})


@samples("_ravel_multi_index _unravel_index", NUMBERS)
def ravel(draw):
    shape = draw.shape(1, 4)
    flat = draw.indices(draw.integer(1, 4), math.prod(shape), "int64")
    data = flat if draw.operator == "_unravel_index" else np.stack(np.unravel_index(flat, shape))
    return Case(data.astype(draw.dtype), shape=(draw.choice(shape[0], -1), *shape[1:]))


edge("gather_nd", Case(MATRIX, [[-1, 0], [-3, -1]]).but(wrt=()))
edge("_unravel_index", Case([[1, 5]], shape=(2, 3)).but(expect={"outputs": [[[[0, 1]], [[1, 2]]]]}))
refuses("gather_nd", Case(MATRIX, [[0], [3]]), "indices", "3")
refuses("gather_nd", Case(MATRIX, [[0], [0], [0]]), "indices")
refuses("scatter_nd", Case([1], [[2]], shape=(2,)), "indices", "2")
refuses("scatter_nd", Case([1, 2], [[0]], shape=(2,)), "data", "(1,)")
refuses("_ravel_multi_index _unravel_index", Case(MATRIX), "shape")
refuses("_unravel_index", Case([1], shape=(2, 0)), "shape")


@samples("_contrib_index_array", NUMBERS)
def index_array(draw):
    shape = draw.shape()
    axes = tuple(draw.axis(len(shape)) for _ in range(draw.integer(1, 3)))
    return Case(draw.array(shape), axes=draw.choice(None, axes))


@samples("_contrib_index_copy", NUMBERS)
def index_copy(draw):
    shape = draw.shape()
    rows = draw.rng.permutation(shape[0])[: draw.integer(1, shape[0])].astype(index_dtype(draw))
    case = Case(draw.array(shape), rows, draw.array((len(rows), *shape[1:])))
    return case.but(wrt=(0, 2) if draw.dtype in FLOATS else ())


@samples("_contrib_boolean_mask", NUMBERS, static_shape=False)
def boolean_mask(draw):
    shape = draw.shape()
    mask = draw.indices(shape[0], 2, index_dtype(draw))
    mask[draw.axis(len(mask))] = 1
    return Case(draw.array(shape), mask).but(wrt=(0,) if draw.dtype in FLOATS else ())


edge("_contrib_boolean_mask", Case(MATRIX, [1, 0, 1], axis=1).but(expect={"outputs": [[[0, 2], [3, 5]]]}))
refuses("_contrib_index_copy", Case(MATRIX, [2], MATRIX[:1]), "2")
refuses("_contrib_boolean_mask", Case(MATRIX, [1, 0, 1]), "index", "(2,)")
