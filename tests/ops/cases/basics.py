"""Copying, filling, reshaping, and the two samplers that the initializers stand on."""

import numpy as np

from tests.ops.table import NUMBERS, WIDE_FLOATS, Case, edge, refuses, samples


@samples("_copy zeros_like ones_like", NUMBERS)
def one_array(draw):
    return Case(draw.array(draw.shape()))


@samples("_copyto", NUMBERS)
def copy_without_out(draw):
    data = draw.array(draw.shape())  # MXNet cannot infer this operator's dtype without `out`
    return Case(data).but(expect={"outputs": [data]})


@samples("Cast", NUMBERS)
def cast(draw):
    dtype = draw.choice(*NUMBERS)
    return Case(draw.array(draw.shape(), 0, 9), dtype=dtype).but(tolerance=500 if dtype == "float16" else 1)


@samples("_zeros _ones _full", NUMBERS)
def filled(draw):
    value = {"value": draw.number(0, 9)} if draw.operator == "_full" else {}
    return Case(shape=draw.shape(), dtype=draw.dtype.name, **value)


@samples("Reshape", NUMBERS)
def reshape(draw):
    a, b, c = draw.shape(3, 3)
    codes = draw.choice(
        (-1,), (0, -1), (0, 0, -1, 1), (-2, 1), (-3, 0), (0, -3), (-4, 1, -1, -2), (c, a * b), (1, -1)
    )
    return Case(draw.array((a, b, c)), shape=codes)


BLOCK = np.arange(24, dtype="float32").reshape(2, 3, 4)
edge(
    "Reshape",
    Case(BLOCK, shape=(-1, 0), reverse=True),
    Case(BLOCK, shape=(0, -3), reverse=True),
    Case(BLOCK, shape=(0, 0, -4, -1, 2)),
    Case(BLOCK, target_shape=(4, 0)),
    Case(BLOCK, target_shape=(1, 0), keep_highest=True),
)
refuses("Reshape", Case(BLOCK, shape=(5, 5)), "(2, 3, 4)", "(5, 5)")
refuses("Reshape", Case(BLOCK, shape=(5, -1)), "(2, 3, 4)")
refuses("Reshape", Case(BLOCK, shape=(-1, -1)), "shape")
refuses("Reshape", Case(BLOCK, shape=(0, 0, 0, 0)), "shape")
refuses("_zeros", Case(shape=(2, -3)), "shape")


@samples("_random_uniform")
def uniform(draw):
    return Case(
        low=draw.number(-2, 0), high=draw.number(0.1, 2), shape=draw.shape(largest=6), dtype=draw.dtype.name
    )


@samples("_random_normal", WIDE_FLOATS)
def normal(draw):
    return Case(
        loc=draw.number(-2, 2), scale=draw.number(0.1, 2), shape=draw.shape(largest=6), dtype=draw.dtype.name
    )


refuses("_random_normal", Case(scale=-1, shape=2), "scale")
refuses("_random_uniform", Case(shape=2, dtype="int32"), "int32", "float32")
