"""Joining and splitting."""

import numpy as np

from tests.ops.table import NUMBERS, Case, edge, refuses, samples

BLOCK = np.arange(24, dtype="float32").reshape(2, 3, 4)


def resized(shape, axis, size):
    sizes = list(shape)
    sizes[axis] = size
    return tuple(sizes)


@samples("Concat _rnn_param_concat", NUMBERS)
def concat(draw):
    shape = draw.shape(1, 4)
    dim = draw.axis(len(shape))
    parts = [draw.array(resized(shape, dim, draw.integer(1, 3))) for _ in range(draw.integer(1, 3))]
    return Case(*parts, dim=dim)


@samples("stack", NUMBERS)
def stack(draw):
    shape = draw.shape()
    return Case(*(draw.array(shape) for _ in range(draw.integer(1, 3))), axis=draw.axis(len(shape) + 1))


@samples("add_n", NUMBERS)
def add_n(draw):
    shape = draw.shape()
    return Case(*(draw.array(shape) for _ in range(draw.integer(1, 5))))


@samples("SliceChannel", NUMBERS)
def equal_parts(draw):
    shape, count, squeeze = draw.shape(2, 4), draw.integer(1, 3), draw.flag()
    axis = draw.axis(len(shape))
    data = draw.array(resized(shape, axis, count * (1 if squeeze else draw.integer(1, 2))))
    return Case(data, num_outputs=count, axis=axis, squeeze_axis=squeeze)


@samples("_split_v2", NUMBERS)
def any_parts(draw):
    shape, squeeze = draw.shape(2, 3), draw.flag()
    axis, lengths = draw.axis(len(shape)), draw.shape(1, 3, largest=1 if squeeze else 3)
    if draw.flag():
        size, cuts = lengths[0] * len(lengths), {"indices": (), "sections": len(lengths)}
    else:
        size, cuts = sum(lengths), {"indices": tuple(sum(lengths[:part]) for part in range(len(lengths)))}
    return Case(draw.array(resized(shape, axis, size)), axis=axis, squeeze_axis=squeeze, **cuts)


edge("Concat", Case(BLOCK, BLOCK[:, :0], BLOCK).but(np_shape=True))
edge("stack", Case(np.array(1, "float32"), np.array(2, "float32")).but(np_shape=True))
edge("SliceChannel", Case([1, 2], num_outputs=2, axis=0, squeeze_axis=True).but(np_shape=True))
refuses("Concat", Case(BLOCK, BLOCK[:1]), "arg1", "(1, 3, 4)")
refuses("Concat", Case(BLOCK, BLOCK[0]), "arg1", "(3, 4)")
refuses("Concat", Case([1], [2]), "dim")
refuses("Concat stack add_n", Case(BLOCK, BLOCK.astype("int32")), "int32", "float32")
refuses("stack add_n", Case([1, 2], [3]), "(2,)", "(1,)")
refuses("SliceChannel", Case(BLOCK, num_outputs=2), "num_outputs", "3")
refuses("SliceChannel", Case(BLOCK, num_outputs=0), "num_outputs")
refuses("SliceChannel", Case(BLOCK, num_outputs=2, axis=2, squeeze_axis=True), "squeeze_axis")
refuses("_split_v2", Case(BLOCK, indices=(0, 2, 1)), "indices")
refuses("_split_v2", Case(BLOCK, indices=(0, 4)), "indices")
edge("_split_v2", Case(BLOCK, indices=(), sections=2))
