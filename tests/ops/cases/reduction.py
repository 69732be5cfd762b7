from tests.ops.table import NUMBERS, Case, refuses, samples


@samples("sum mean", NUMBERS)
def reduction(draw):
    shape = draw.shape(1, 4)
    axes = tuple(axis - draw.choice(0, len(shape)) for axis in range(len(shape)) if draw.flag())
    axis = draw.choice(None, draw.axis(len(shape)), axes, axes)
    return Case(draw.array(shape), axis=axis, keepdims=draw.flag(), exclude=draw.flag())


refuses("sum mean", Case([1, 2], axis=1), "axis")
