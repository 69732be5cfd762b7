"""Sorting and searching."""

import math

import numpy as np

from tests.ops.table import NUMBERS, Case, edge, refuses, samples

INDEX_DTYPES = ("float32", "int32", "float16", "float64", "uint8", "int64")
TIES = [[1, 3, 3, 0, 1], [2, 2, 2, 2, 2]]


def distinct(draw, shape):
    """No two are equal, since MXNet leaves the order of ties open."""
    return draw.rng.permutation(math.prod(shape)).reshape(shape).astype(draw.dtype)


@samples("argmax argmin", NUMBERS)
def search(draw):
    shape = draw.shape(1, 4)
    return Case(draw.array(shape), axis=draw.axis(len(shape)), keepdims=draw.flag())


@samples("argmax_channel", ("float32", "float64", "float16"))
def search_channels(draw):
    return Case(draw.array(draw.shape(2, 2)))


@samples("sort argsort topk", [dtype for dtype in NUMBERS if dtype != "float16"])  # MXNet refuses that
def ranking(draw):
    shape = draw.shape(1, 3, largest=4)
    axis = draw.choice(None, draw.axis(len(shape)), draw.axis(len(shape)))
    options = {"axis": axis, "is_ascend": draw.flag()}
    if draw.operator != "sort":
        options["dtype"] = draw.choice(*INDEX_DTYPES)
    if draw.operator == "topk":
        options["k"] = draw.integer(0, math.prod(shape) if axis is None else shape[axis])
        options["ret_typ"] = draw.choice("value", "indices", "mask", "both")
    return Case(distinct(draw, shape), **options)


@samples("topk", ("float32",))
def few_of_many(draw):
    return Case(distinct(draw, (2, 24)), k=draw.integer(1, 3), ret_typ="both", is_ascend=draw.flag())


edge("argmax argmin", Case(TIES, axis=1), Case([1, np.nan, 3, np.nan], axis=0))
edge("argmax", Case([[1, 5], [7, 2]]).but(expect={"outputs": [[2]]}))
edge("sort argsort", Case(TIES, axis=-1), Case(TIES, axis=-1, is_ascend=False))
edge("sort", Case(np.array([2, 1], "float16")).but(expect={"outputs": [[1, 2]]}))
edge("topk", Case(TIES, k=2, ret_typ="both"), Case(TIES, k=3, ret_typ="mask", is_ascend=True))
edge("topk", Case([1] * 9 + [2] * 9, k=2).but(expect={"outputs": [[9, 10]]}))
edge("argsort", Case([2, np.nan, 3], is_ascend=False).but(expect={"outputs": [[2, 0, 1]]}))
edge("sort", Case(np.array([-128, 127, 0], "int8"), is_ascend=False))
refuses("argmax argmin sort argsort topk", Case(TIES, axis=2), "axis")
refuses("argmax argmin", Case(np.zeros((2, 0), "float32"), axis=1).but(np_shape=True), "no elements")
refuses("argmax_channel", Case([1, 2]), "2 axes")
refuses("topk", Case(TIES, k=6), "k is 6")
refuses("topk argsort", Case(np.zeros(300), dtype="uint8"), "dtype", "300")
