"""Winograd's convolution, compiled. Filters are transformed a vector at a time, just before their use."""

import math
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.compiled.convolution import in_shares, plain, steps_of
from mxparams.ops.kernels.compiled.products import ROWS, six_rows, times_panel
from mxparams.ops.kernels.compiled.vectors import LANES, clipped, item, load, multiply_add, repeated, store
from mxparams.ops.kernels.cpu.winograd import Tiling, along_one_axis, unsafe_outputs, windows_at
from mxparams.ops.kernels.epilogue import Epilogue
from mxparams.ops.kernels.jit import compiled, inlined
from mxparams.ops.nn.windows import Windows

TILES_AT_ONCE = 120  # enough to make up for transforming the filters again
ROOM = 6 * 6 * LANES  # for a vector at each point of the largest tile


class Winograd:
    """For channels and filters that fill whole vectors. Results lie in memory with the channels innermost."""

    def __init__(self, windows: Windows, filters: int) -> None:
        self._windows, self._tiling = windows, Tiling(windows, filters)
        tiling = self._tiling
        self._shape, self._pads = (*windows.counts, filters), (windows.slides[1].pad, windows.slides[2].pad)
        # As tuples, the matrices' sizes are part of their type, and the loops over them are unrolled.
        image, weights, features = along_one_axis(tiling.size)
        self._matrices = [tuple(map(tuple, m.astype(np.float32))) for m in (image, weights, features.T)]

    def __call__(self, data: Array, weight: Array, epilogue: Epilogue) -> Array:
        image, weight, out = (
            plain(data.transpose(0, 2, 3, 1)),
            plain(weight),
            np.empty(self._shape, np.float32),
        )
        steps, (for_image, *others) = steps_of(epilogue, len(weight), (0, 2, 3, 1)), self._matrices
        size = self._tiling.size
        all_corners = plain(np.argwhere(np.ones(self._tiling.reading.counts, bool)) * (1, size, size))

        def run(share: Any) -> None:
            first_filter, filters_end, first, end = share
            step = math.ceil((end - first) / math.ceil((end - first) / TILES_AT_ONCE))
            for start in range(first, end, step):
                corners = all_corners[start : min(start + step, end)]
                tiles = _transformed_tiles(image, corners, self._pads, for_image)
                _convolve_tiles(tiles, corners, weight, *others, out, steps, first_filter, filters_end)

        in_shares(run, len(weight), len(all_corners), weight.size * len(all_corners))
        if places := unsafe_outputs(self._windows, self._tiling, image.transpose(3, 0, 1, 2)):
            exact = (
                windows_at(self._windows, image.transpose(3, 0, 1, 2), places)
                @ weight.reshape(len(weight), -1).T
            )
            addend = None if epilogue.addend is None else epilogue.addend.transpose(0, 2, 3, 1)[places]
            out[places] = epilogue._replace(addend=addend).finish(exact)
        return out.transpose(0, 3, 1, 2)


@inlined
def _combined(factors: Any, array: Array, at: int, step: int) -> Any:
    """The sum of evenly spaced vectors, each times its factor."""
    total = repeated(0)
    for index in range(len(factors)):
        total = multiply_add(repeated(factors[index]), load(array, at + index * step), total)
    return total


@inlined
def _transform(matrix: Any, square: Array, start: int, spare: Array, out: Array, at: int, step: int) -> None:
    """Write `matrix @ square @ matrix.T`, for a square of vectors, to evenly spaced places."""
    rows, columns = len(matrix), len(matrix[0])
    for i in range(rows):
        for j in range(columns):
            store(
                spare,
                (i * columns + j) * LANES,
                _combined(matrix[i], square, start + j * LANES, columns * LANES),
            )
    for j in range(rows):
        for i in range(rows):
            store(out, at + (i * rows + j) * step, _combined(matrix[j], spare, i * columns * LANES, LANES))


@compiled
def _transformed_tiles(image: Array, corners: Array, pads: Any, matrix: Any) -> Array:
    """For each point, a matrix (tiles, channels). Gaps keep them in different sets of the cache."""
    _, height, width, channels = image.shape
    side, square, spare = len(matrix), np.empty(ROOM, np.float32), np.empty(ROOM, np.float32)
    tiles = np.empty((side * side, len(corners) * channels + LANES), np.float32)
    for tile in range(len(corners)):
        sample, top, left = corners[tile, 0], corners[tile, 1] - pads[0], corners[tile, 2] - pads[1]
        for channel in range(0, channels, LANES):
            for i in range(side):
                for j in range(side):
                    values = repeated(0)
                    if 0 <= top + i < height and 0 <= left + j < width:
                        values = load(
                            image, ((sample * height + top + i) * width + left + j) * channels + channel
                        )
                    store(square, (i * side + j) * LANES, values)
            _transform(matrix, square, 0, spare, tiles, tile * channels + channel, tiles.shape[1])
    return tiles


@compiled
def _convolve_tiles(
    tiles: Array,
    corners: Array,
    weight: Array,
    forth: Any,
    back: Any,
    out: Array,
    steps: Any,
    first: int,
    end: int,
) -> None:
    """Write the outputs of some tiles under the filters from `first` to `end`."""
    points, count, channels = len(tiles), len(corners), weight.shape[1]
    side_by_side, panels = (
        np.empty(channels * 9 * LANES, np.float32),
        np.empty((points, (channels + 1) * LANES), np.float32),
    )
    products, tile_step = np.empty(count * (points + 1) * LANES, np.float32), (points + 1) * LANES
    square, spare = np.empty(ROOM, np.float32), np.empty(ROOM, np.float32)
    for filter_ in range(first, end, LANES):
        for index in range(channels * 9):
            for lane in range(LANES):
                side_by_side[np.uintp(index * LANES + lane)] = item(
                    weight, (filter_ + lane) * channels * 9 + index
                )
        for channel in range(channels):
            _transform(
                forth, side_by_side, channel * 9 * LANES, spare, panels, channel * LANES, panels.shape[1]
            )
        for point in range(points):
            for tile in range(0, count, ROWS):
                rows = six_rows(tile, count - 1)
                sums = times_panel(
                    tiles, point * tiles.shape[1], rows, channels, panels, point * panels.shape[1]
                )
                for index in range(ROWS):
                    store(products, rows[index] * tile_step + point * LANES, sums[index])
        for tile in range(count):
            _transform(back, products, tile * tile_step, spare, square, 0, LANES)
            _finish(square, len(back), corners[tile], filter_, out, steps)


@inlined
def _finish(square: Array, size: int, corner: Array, channel: int, out: Array, steps: Any) -> None:
    """Write the part of a tile that lies within the output, after the epilogue."""
    scale, shift, addend, low, high = steps
    (_, height, width, channels), sample, top, left = out.shape, corner[0], corner[1], corner[2]
    for i in range(min(size, height - top)):
        for j in range(min(size, width - left)):
            at = ((sample * height + top + i) * width + left + j) * channels + channel
            values = multiply_add(
                load(square, (i * size + j) * LANES), load(scale, channel), load(shift, channel)
            )
            if addend.size:
                values = multiply_add(load(addend, at), repeated(1), values)
            store(out, at, clipped(values, repeated(low), repeated(high)))
