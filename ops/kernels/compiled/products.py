"""The loops of the compiled convolutions. They read the weights where they lie, so none are copied or cached.

`steps` is an epilogue as (scale, shift, addend, low, high), where an empty addend means none.
"""

from typing import Any

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.compiled.vectors import LANES, clipped, item, load, multiply_add, repeated, store
from mxparams.ops.kernels.jit import compiled, inlined, reordered

ROWS = 6  # filters at a time: their sums fill twelve of AVX2's sixteen registers
PANEL_VALUES = 1 << 15  # of gathered windows at a time, to stay in the second-level cache


@inlined
def six_rows(first: int, last: int) -> Any:
    """The numbers of `ROWS` rows. Past the end, the last row is simply done again."""
    return (
        first,
        min(first + 1, last),
        min(first + 2, last),
        min(first + 3, last),
        min(first + 4, last),
        min(first + 5, last),
    )


@inlined
def times_panel(matrix: Array, start: int, rows: Any, depth: int, panel: Array, at: int) -> Any:
    """Six rows of a matrix, each times a panel of `depth` vectors. `start` and `at` say where those begin."""
    s0 = s1 = s2 = s3 = s4 = s5 = repeated(0)
    for index in range(depth):
        values, column = load(panel, at + index * LANES), start + index
        s0 = multiply_add(repeated(item(matrix, rows[0] * depth + column)), values, s0)
        s1 = multiply_add(repeated(item(matrix, rows[1] * depth + column)), values, s1)
        s2 = multiply_add(repeated(item(matrix, rows[2] * depth + column)), values, s2)
        s3 = multiply_add(repeated(item(matrix, rows[3] * depth + column)), values, s3)
        s4 = multiply_add(repeated(item(matrix, rows[4] * depth + column)), values, s4)
        s5 = multiply_add(repeated(item(matrix, rows[5] * depth + column)), values, s5)
    return s0, s1, s2, s3, s4, s5


@inlined
def _finish(out: Array, at: int, sums: Any, channel: int, steps: Any) -> None:
    scale, shift, addend, low, high = steps
    values = multiply_add(sums, repeated(item(scale, channel)), repeated(item(shift, channel)))
    if addend.size:
        values = multiply_add(load(addend, at), repeated(1), values)
    store(out, at, clipped(values, repeated(low), repeated(high)))


@inlined
def _finish_one(out: Array, at: int, total: Any, channel: int, steps: Any) -> None:
    scale, shift, addend, low, high = steps
    value = total * scale[channel] + shift[channel]
    if addend.size:
        value += addend[at]
    out[at] = low if value < low else high if value > high else value


@inlined
def _finish_run(
    values: Array, source: int, count: int, out: Array, target: int, channel: int, steps: Any
) -> None:
    if count < LANES:
        for at in range(count):
            _finish_one(out, target + at, values[source + at], channel, steps)
    else:
        for start in range(0, count, LANES):
            at = min(start, count - LANES)  # the last vector overlaps the one before
            _finish(out, target + at, load(values, source + at), channel, steps)


@inlined
def _gather(image: Array, taps: Array, places: Array, runs: Array, panel: Array) -> None:
    """The windows at `LANES` places, side by side. It writes, and may read, up to a vector too far."""
    count = 0
    for lane in range(LANES):
        if lane == 0 or places[lane] != places[lane - 1] + 1:
            runs[count, 0], runs[count, 1] = lane, places[lane]
            count += 1
    for row in range(len(taps)):
        for run in range(count):  # each overwrites what the one before wrote past its end
            store(panel, row * LANES + runs[run, 0], load(image, taps[row] + runs[run, 1]))


@inlined
def _deal(image: Array, source: int, width: int, stride: int, plane: Array, row: int, columns: Array) -> None:
    """Copy a row of the image to its places in the plane."""
    for first in range(min(stride, width)):
        target = row + columns[first]
        for x in range((width - first + stride - 1) // stride):
            plane[np.uintp(target + x)] = item(image, source + first + x * stride)


@reordered
def _dot(left: Array, right: Array) -> Any:
    total = np.float32(0)
    for index in range(len(left)):
        total += left[index] * right[index]
    return total


@compiled
def dense(
    image: Array, taps: Array, places: Array, weight: Array, out: Array, steps: Any, share: Any
) -> None:
    """`out[f, p] = sum(weight[f, t] * image[taps[t] + places[p]])` for a share of the filters and places."""
    first_filter, filters_end, first_place, places_end = share
    depth, count = len(taps), len(places)
    whole_end = places_end - (places_end - first_place) % LANES
    run = max(PANEL_VALUES // (depth * LANES), 4) * LANES
    panels, runs = np.empty(run * depth + LANES, np.float32), np.empty((LANES, 2), np.intp)
    for start in range(first_place, whole_end, run):
        stop = min(start + run, whole_end)
        for place in range(start, stop, LANES):
            _gather(image, taps, places[place:], runs, panels[(place - start) * depth :])
        for first in range(first_filter, filters_end, ROWS):
            rows = six_rows(first, filters_end - 1)
            for place in range(start, stop, LANES):
                sums = times_panel(weight, 0, rows, depth, panels, (place - start) * depth)
                for index in range(ROWS):
                    _finish(out, rows[index] * count + place, sums[index], rows[index], steps)

    left_over = np.empty((places_end - whole_end, depth), np.float32)  # too few to fill a vector
    for place in range(whole_end, places_end):
        for tap in range(depth):
            left_over[place - whole_end, tap] = item(image, taps[tap] + places[place])
    for row in range(first_filter, filters_end):
        for place in range(whole_end, places_end):
            _finish_one(out, row * count + place, _dot(weight[row], left_over[place - whole_end]), row, steps)


@compiled
def depthwise(image: Array, layout: Any, weight: Array, out: Array, steps: Any, first: int, end: int) -> None:
    """Each of some planes of the image under its channel's filter. `Depthwise` describes the layout."""
    rows, columns, taps, stride, size, pitch, out_height, out_width = layout
    _, batch, height, width = image.shape
    pixels = out_height * out_width
    plane = np.zeros(size + 4 * LANES, np.float32)
    sums = np.empty(out_height * pitch + 4 * LANES, np.float32)
    packed = np.empty(pixels + LANES, np.float32)
    for number in range(first, end):
        channel = number // batch
        for y in range(height):
            source, row = (number * height + y) * width, rows[y]
            if stride == 1:  # the usual strides as constants, which gives vector instructions
                _deal(image, source, width, 1, plane, row, columns)
            elif stride == 2:
                _deal(image, source, width, 2, plane, row, columns)
            else:
                _deal(image, source, width, stride, plane, row, columns)
        for at in range(0, out_height * pitch, 4 * LANES):
            s0 = s1 = s2 = s3 = repeated(0)
            for tap in range(len(taps)):
                factor, source = repeated(item(weight, channel * len(taps) + tap)), taps[tap] + at
                s0 = multiply_add(factor, load(plane, source), s0)
                s1 = multiply_add(factor, load(plane, source + LANES), s1)
                s2 = multiply_add(factor, load(plane, source + 2 * LANES), s2)
                s3 = multiply_add(factor, load(plane, source + 3 * LANES), s3)
            store(sums, at, s0)
            store(sums, at + LANES, s1)
            store(sums, at + 2 * LANES, s2)
            store(sums, at + 3 * LANES, s3)
        for y in range(out_height):  # what a row writes past its end, the next one overwrites
            for x in range(0, out_width, LANES):
                store(packed, y * out_width + x, load(sums, y * pitch + x))
        _finish_run(packed, 0, pixels, out, number * pixels, channel, steps)


@compiled
def finish_planes(image: Array, pixels: int, out: Array, steps: Any, first: int, end: int) -> None:
    """The epilogue on some channels of an image that lies in memory channel by channel."""
    for channel in range(first, end):
        _finish_run(image, channel * pixels, pixels, out, channel * pixels, channel, steps)
