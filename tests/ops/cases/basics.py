"""Copying, filling, and reshaping."""

import numpy as np

from tests.ops.table import FLOAT32, NUMBERS, Case, edge, refuses, samples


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


@samples("_CrossDeviceCopy", NUMBERS, documented_signature=False)
def copy_between_devices(draw):
    data = draw.array(draw.shape())  # in MXNet only a bound graph's own planner runs it
    return Case(data).but(expect={"outputs": [data]})


@samples("_identity_with_attr_like_rhs", NUMBERS)
def identity_like(draw):
    shape = draw.shape()
    return Case(draw.array(shape), draw.array(shape))


# On a CPU, MXNet casts only from float32 with these two.


@samples("amp_cast", FLOAT32)
def amp_cast(draw):
    return Case(draw.array(draw.shape()), dtype=draw.choice("float16", "float32")).but(tolerance=50)


@samples("amp_multicast", FLOAT32)
def amp_multicast(draw):
    count = draw.integer(1, 3)
    return Case(*(draw.array(draw.shape()) for _ in range(count)), num_outputs=count, cast_narrow=draw.flag())


HALF, SINGLE, DOUBLE, WHOLE = (np.array([3], dtype) for dtype in ("float16", "float32", "float64", "int32"))
edge(
    "amp_cast",
    Case(HALF, dtype="float32").but(expect={"outputs": [SINGLE]}),
    Case(WHOLE, dtype="float16").but(expect={"outputs": [WHOLE]}),
)
edge(
    "amp_multicast",
    Case(HALF, SINGLE, DOUBLE, num_outputs=3).but(expect={"outputs": [SINGLE, SINGLE, DOUBLE]}),
    Case(WHOLE, SINGLE, HALF, num_outputs=3, cast_narrow=True).but(expect={"outputs": [WHOLE, HALF, HALF]}),
)


@samples("_zeros_without_dtype")
def zeros_without_dtype(draw):
    shape = draw.shape()  # in MXNet only a graph can settle its dtype
    return Case(shape=shape).but(expect={"outputs": [np.zeros(shape, "float32")]})


edge("_zeros_without_dtype", Case(shape=1, dtype=4).but(expect={"outputs": [WHOLE * 0]}))


def as_held(draw, number):
    """For float16, MXNet cuts a start or step down to a whole number. We do not; see the edge case."""
    return int(number) if draw.dtype == "float16" else number


@samples("_arange", NUMBERS)
def arange(draw):
    start, step = draw.number(5, 9), draw.choice(1, 2, 1.5, 1 if draw.dtype == "uint8" else -1)
    start, step = as_held(draw, start), as_held(draw, step)
    stop = round(start + step * draw.number(0.5, 4), 2)
    return Case(start=start, stop=stop, step=step, repeat=draw.integer(1, 2), dtype=draw.dtype.name)


@samples("_contrib_arange_like", NUMBERS)
def arange_like(draw):
    shape = draw.shape()
    options = {name: as_held(draw, draw.number(0.5, 3)) for name in ("start", "step")}
    options["repeat"] = draw.integer(1, 2)
    return Case(draw.array(shape), axis=draw.choice(None, draw.axis(len(shape))), **options)


@samples("_linspace", NUMBERS, documented_signature=False)
def linspace(draw):
    ends = {"start": draw.number(0, 9), "stop": draw.number(0, 9)}
    return Case(**ends, num=draw.integer(1, 6), endpoint=draw.flag(), dtype=draw.dtype.name)


@samples("_eye", NUMBERS)
def eye(draw):
    return Case(N=draw.integer(1, 4), M=draw.integer(0, 4), k=draw.integer(-4, 4), dtype=draw.dtype.name)


edge("_arange", Case(start=3).but(expect={"outputs": [[0, 1, 2]]}))
edge("_arange", Case(start=0.5, stop=1.5, step=0.5, dtype="float16").but(expect={"outputs": [[0.5, 1]]}))
refuses("_arange", Case(start=0, stop=3, step=0), "step")
refuses("_arange", Case(start=3, stop=0), "start", "stop")
refuses("_arange", Case(start=0, stop=np.inf), "stop")
refuses("_arange", Case(start=0, stop=3, repeat=0), "repeat")
refuses("_linspace", Case(start=0, stop=1, num=-1), "num")
refuses("_eye", Case(N=-1), "N")


@samples("_set_value")
def set_value(draw):
    value = draw.number(-9, 9)  # MXNet runs it only with `out`
    return Case(src=value).but(expect={"outputs": [[value]]})
