"""Reshaping, reordering, broadcasting and repeating."""

import numpy as np

from tests.ops.table import NUMBERS, Case, edge, refuses, samples

BLOCK = np.arange(24, dtype="float32").reshape(2, 3, 4)
SCALAR = np.array(2, "float32")


def some_axes(draw, ndim):
    """At least one axis, each counted from either end."""
    axes = [axis for axis in range(ndim) if draw.flag()] or [ndim - 1]
    return tuple(axis - draw.choice(0, ndim) for axis in axes)


def with_ones(shape, axes):
    return tuple(1 if axis in axes or axis - len(shape) in axes else size for axis, size in enumerate(shape))


@samples("Flatten shape_array size_array", NUMBERS)
def one_array(draw):
    return Case(draw.array(draw.shape(1, 4)))


@samples("expand_dims", NUMBERS)
def expand(draw):
    shape = draw.shape()
    return Case(draw.array(shape), axis=draw.axis(len(shape) + 1))


@samples("squeeze", NUMBERS)
def squeeze(draw):
    shape = draw.shape(1, 4)
    axes = some_axes(draw, len(shape))
    return Case(draw.array(with_ones(shape, axes)), axis=draw.choice(None, axes, axes[0]))


@samples("reshape_like", NUMBERS)
def reshape_like(draw):
    a, b, c = draw.shape(3, 3)
    like, options = draw.choice(
        ((c, a * b), {}),
        ((2, b * c), {"lhs_begin": 1, "rhs_begin": -1}),
        ((b, 1, a, 2), {"lhs_begin": -3, "lhs_end": -1, "rhs_begin": 0, "rhs_end": 3}),
    )
    return Case(draw.array((a, b, c)), draw.array(like, dtype=draw.choice(draw.dtype, "float32")), **options)


edge("expand_dims", Case(SCALAR, axis=0).but(np_shape=True))
edge("Flatten", Case(BLOCK[:0]).but(np_shape=True, expect={"outputs": [np.zeros((0, 12), "float32")]}))
refuses("expand_dims", Case(BLOCK, axis=4), "axis")
refuses("squeeze", Case(BLOCK, axis=1), "axis", "(2, 3, 4)")
refuses("reshape_like", Case(BLOCK, [1, 2]), "(2, 3, 4)", "(2,)")
refuses("reshape_like", Case(BLOCK, BLOCK, lhs_begin=2, lhs_end=1), "lhs_begin")


@samples("transpose", NUMBERS)
def transpose(draw):
    shape = draw.shape(1, 4)
    return Case(draw.array(shape), axes=draw.choice((), tuple(draw.rng.permutation(len(shape)).tolist())))


@samples("SwapAxis", NUMBERS)
def swap(draw):
    shape = draw.shape(1, 4)
    return Case(draw.array(shape), dim1=draw.axis(len(shape)), dim2=draw.axis(len(shape)))


@samples("reverse", NUMBERS)
def reverse(draw):
    shape = draw.shape(1, 4)
    return Case(draw.array(shape), axis=tuple(axis % len(shape) for axis in some_axes(draw, len(shape))))


@samples("depth_to_space space_to_depth", NUMBERS)
def blocks(draw):
    shape, block = np.array(draw.shape(4, 4, largest=2)), draw.integer(1, 3)
    shape *= (1, block**2, 1, 1) if draw.operator == "depth_to_space" else (1, 1, block, block)
    return Case(draw.array(shape), block_size=block)


edge("transpose", Case(BLOCK, axes=(-1, 0, 1)).but(expect={"outputs": [BLOCK.transpose(2, 0, 1)]}))
edge("reverse", Case(BLOCK, axis=-1).but(expect={"outputs": [BLOCK[..., ::-1]]}))
refuses("transpose", Case(BLOCK, axes=(0, 1)), "axes")
refuses("transpose", Case(BLOCK, axes=(0, 1, 1)), "axes")
refuses("SwapAxis", Case(BLOCK, dim2=3), "dim2")
refuses("reverse", Case(BLOCK, axis=3), "axis")
refuses("depth_to_space space_to_depth", Case(BLOCK[None], block_size=2), "block_size")
refuses("depth_to_space space_to_depth", Case(BLOCK[None, :0], block_size=1), "empty")
refuses("depth_to_space space_to_depth", Case(BLOCK[None], block_size=0), "block_size")


@samples("broadcast_to broadcast_axis broadcast_like", NUMBERS)
def stretch(draw):
    shape = draw.shape(1, 4)
    axes = some_axes(draw, len(shape))
    data, sizes = draw.array(with_ones(shape, axes)), tuple(shape[axis] for axis in axes)
    if draw.operator == "broadcast_to":
        return Case(data, shape=tuple(draw.choice(size, size, 0) for size in shape))
    if draw.operator == "broadcast_axis":
        return Case(data, axis=tuple(axis % len(shape) for axis in axes), size=sizes)
    if draw.flag():
        return Case(data, draw.array(shape))
    return Case(data, draw.array((2, *sizes)), lhs_axes=axes, rhs_axes=tuple(range(-len(axes), 0)))


@samples("repeat", NUMBERS)
def repeat(draw):
    shape = draw.shape()
    return Case(draw.array(shape), repeats=draw.integer(1, 3), axis=draw.choice(None, draw.axis(len(shape))))


@samples("tile", NUMBERS)
def tile(draw):
    shape = draw.shape()
    return Case(draw.array(shape), reps=draw.shape(1, 2 if len(shape) == 3 else 3, largest=2))


edge("broadcast_axis", Case([[1], [2]], axis=-1, size=2).but(expect={"outputs": [[[1, 1], [2, 2]]]}))
edge("tile", Case(BLOCK, reps=()))
# MXNet cannot tile more than two axes that are longer than 1.
edge("tile", Case(BLOCK, reps=(2, 2, 2)).but(expect={"outputs": [np.block([[[BLOCK] * 2] * 2] * 2)]}))
refuses("broadcast_to", Case(BLOCK, shape=(2, 3, 8)), "shape", "(2, 3, 4)")
refuses("broadcast_to", Case(BLOCK, shape=(3, 4)), "shape", "(2, 3, 4)")
refuses("broadcast_axis", Case(BLOCK, axis=1, size=6), "(2, 3, 4)")
refuses("broadcast_axis", Case(BLOCK, axis=(0, 1), size=6), "axis", "size")
refuses("broadcast_like", Case([1, 2], [1, 2, 3]), "(2,)", "(3,)")
refuses("repeat", Case(BLOCK, repeats=-1), "repeats")
refuses("tile", Case(BLOCK, reps=(1, 0)), "reps")
