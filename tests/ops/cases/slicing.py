"""Slices, windows, padding and sequences."""

import numpy as np

from tests.ops.table import FLOATS, NUMBERS, Case, edge, refuses, samples

BLOCK = np.arange(24, dtype="float32").reshape(2, 3, 4)
IMAGE = BLOCK[None]


def ranges(draw, shape):
    """Options for a slice that is not empty, and its shape."""
    parts = []
    for size in shape[: draw.integer(1, len(shape))]:
        part = slice(0)
        while not range(size)[part]:
            begin, end = (draw.choice(None, draw.integer(-size, size + 1)) for _ in "be")
            part = slice(begin, end, draw.choice(None, 1, 2, -1, -2))
        parts.append(part)
    begin, end, step = zip(*((part.start, part.stop, part.step) for part in parts))
    return {"begin": begin, "end": end, "step": step if any(step) else ()}, np.empty(shape)[
        tuple(parts)
    ].shape


@samples("slice", NUMBERS)
def read(draw):
    shape = draw.shape(1, 3, largest=4)
    return Case(draw.array(shape), **ranges(draw, shape)[0])


@samples("_slice_assign", NUMBERS)
def write(draw):
    shape = draw.shape(1, 3, largest=4)
    options, part = ranges(draw, shape)
    return Case(draw.array(shape), draw.array(part), **options)


@samples("_slice_assign_scalar", NUMBERS)
def fill(draw):
    shape = draw.shape(1, 3, largest=4)
    return Case(draw.array(shape), scalar=draw.number(0, 9), **ranges(draw, shape)[0])


@samples("slice_axis", NUMBERS)
def one_axis(draw):
    shape = draw.shape(1, 3, largest=4)
    axis = draw.axis(len(shape))
    size = shape[axis]
    begin = draw.integer(0, size - 1)
    end = draw.integer(begin + 1, size)
    end = draw.choice(end, end - size or None)
    return Case(draw.array(shape), axis=axis, begin=draw.choice(begin, begin - size), end=end)


@samples("slice_like", NUMBERS)
def like(draw):
    shape = draw.shape(1, 3, largest=4)
    axes = tuple(axis - draw.choice(0, len(shape)) for axis in range(len(shape)) if draw.flag())
    return Case(draw.array(shape), draw.array([draw.integer(1, size) for size in shape]), axes=axes)


@samples("Crop", ("float32",))
def window(draw):
    size, offset = draw.shape(2, 2), (draw.integer(0, 2), draw.integer(0, 2))
    data = draw.array(
        (*draw.shape(2, 2, largest=2), *(a + b + draw.integer(0, 1) for a, b in zip(size, offset)))
    )
    options = {"offset": offset, "center_crop": draw.flag()}
    return (
        Case(data, h_w=size, **options) if draw.flag() else Case(data, draw.array((1, 2, *size)), **options)
    )


edge("slice", Case(BLOCK, begin=(1, 2), end=(2, 2)).but(np_shape=True), Case(BLOCK, begin=(-9,), end=(9,)))
edge("slice_like", Case(BLOCK, np.ones((1, 2), "float32"), axes=(0, 1)))
refuses("slice _slice_assign_scalar", Case(BLOCK, begin=(0,), end=(1,), step=(0,)), "step")
refuses("slice", Case(BLOCK, begin=(0, 0), end=(1,)), "begin", "end")
refuses("slice", Case([1], begin=(0, 0), end=(1, 1)), "begin")
refuses("_slice_assign", Case(BLOCK, BLOCK, begin=(0,), end=(1,)), "rhs", "(1, 3, 4)")
refuses("slice_axis", Case(BLOCK, axis=1, begin=0, end=4), "end")
refuses("slice_axis", Case(BLOCK, axis=1, begin=2, end=2), "begin")
refuses("slice_like", Case([1], [1, 2]), "shape_like")
refuses("Crop", Case(IMAGE), "h_w")
refuses("Crop", Case(IMAGE, h_w=(2, 2), offset=(2, 0)), "offset")


@samples("Pad", FLOATS)
def pad(draw):
    mode, sides = draw.choice("constant", "edge", "reflect"), draw.shape(2, 3)
    widths = [draw.integer(0, side - 1 if mode == "reflect" else 2) for side in sides for _ in "ba"]
    data = draw.array((*draw.shape(2, 2, largest=2), *sides))
    return Case(data, mode=mode, pad_width=(0, 0, 0, 0, *widths), constant_value=draw.number(-2, 2))


edge("Pad", Case([1, 2], mode="edge", pad_width=(2, 1)).but(expect={"outputs": [[1, 1, 1, 2, 2]]}))
refuses("Pad", Case(IMAGE, mode="reflect", pad_width=(0, 0, 0, 0, 3, 0, 0, 0)), "pad_width")
refuses("Pad", Case(IMAGE, mode="edge", pad_width=(1, 1)), "pad_width")
refuses("Pad", Case([1], mode="edge", pad_width=(1, -1)), "pad_width")


@samples("SequenceLast SequenceMask SequenceReverse", NUMBERS)
def sequences(draw):
    shape = draw.shape(3 if draw.operator == "SequenceReverse" else 2, 4)
    options = {"axis": 0 if draw.operator == "SequenceReverse" else draw.integer(0, 1)}
    if draw.operator == "SequenceMask":
        options["value"] = draw.number(0, 9)
    if draw.choice(True, False, False):
        data = draw.array(shape)
        if draw.operator == "SequenceLast":  # without lengths MXNet may crash
            return Case(data, **options).but(expect={"outputs": [data.take(-1, options["axis"])]})
        return Case(data, **options)
    steps, batch = shape[options["axis"]], shape[1 - options["axis"]]
    lengths = draw.indices(batch, steps, draw.choice("float32", "int32")) + 1
    return Case(draw.array(shape), lengths, use_sequence_length=True, **options).but(
        wrt=(0,) if draw.dtype.kind == "f" else ()
    )


edge("SequenceMask SequenceReverse", Case(BLOCK, [0, 2, 1], use_sequence_length=True).but(wrt=(0,)))
edge(
    "SequenceReverse",
    Case([[1, 2, 3], [4, 5, 6]], [2, 3], use_sequence_length=True, axis=1).but(
        expect={"outputs": [[[2, 1, 3], [6, 5, 4]]]}
    ),
)
refuses("SequenceLast SequenceReverse", Case(BLOCK, [1, 3, 1], use_sequence_length=True), "sequence_length")
refuses("SequenceLast SequenceMask", Case(BLOCK, [1, 1], use_sequence_length=True), "sequence_length", "(3,)")
refuses("SequenceLast SequenceMask SequenceReverse", Case([1, 2]), "2 axes")
