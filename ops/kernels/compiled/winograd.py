"""Winograd's convolution with compiled transforms, the last of which does the epilogue too."""

import math
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.compiled.convolution import plain, steps_of
from mxparams.ops.kernels.compiled.vectors import LANES, clipped, load, multiply_add, repeated, store
from mxparams.ops.kernels.cpu.winograd import Tiling, along_one_axis, transformed_filters, transforms
from mxparams.ops.kernels.epilogue import Epilogue
from mxparams.ops.kernels.jit import compiled, inlined
from mxparams.ops.nn.windows import Windows


class Winograd:
    """For channels and filters that fill whole vectors. Results lie in memory with the channels innermost."""

    def __init__(self, windows: Windows, filters: int) -> None:
        tiling = Tiling(windows, filters)
        self._size, self._shape = tiling.size, (*windows.counts, filters)
        self._pads = windows.slides[1].pad, windows.slides[2].pad
        self._corners = plain(np.argwhere(np.ones(tiling.reading.counts)) * (1, tiling.size, tiling.size))
        self._blocks = math.ceil(len(self._corners) / tiling.tiles_at_once)
        # As tuples, their sizes are part of their type, and the loops over them are unrolled.
        matrices = along_one_axis(tiling.size)
        self._forth, self._back = (
            tuple(map(tuple, m.astype(np.float32))) for m in (matrices.image, matrices.features.T)
        )

    def __call__(self, data: Array, weight: Array, epilogue: Epilogue) -> Array:
        image, out = plain(data.transpose(0, 2, 3, 1)), np.empty(self._shape, np.float32)
        filters = transformed_filters(transforms(self._size).filters, weight[None]).swapaxes(1, 2)
        steps = steps_of(epilogue, len(weight), (0, 2, 3, 1))
        for corners in np.array_split(self._corners, self._blocks):
            tiles = np.empty((len(filters), len(corners), data.shape[1]), np.float32)
            _transform_tiles(image, corners, self._pads, self._forth, tiles)
            _restore_tiles(tiles @ filters, corners, self._back, out, steps)
        return out.transpose(0, 3, 1, 2)


@inlined
def _combined(factors: Any, array: Array, at: int, step: int) -> Any:
    """The sum of evenly spaced vectors, each times its factor."""
    total = repeated(0)
    for index in range(len(factors)):
        total = multiply_add(repeated(factors[index]), load(array, at + index * step), total)
    return total


@compiled
def _transform_tiles(image: Array, corners: Array, pads: Any, matrix: Any, tiles: Array) -> None:
    _, height, width, channels = image.shape
    side = len(matrix)
    square, half_done = np.empty(side * side * LANES, np.float32), np.empty(side * side * LANES, np.float32)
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
            for i in range(side):
                for j in range(side):
                    store(
                        half_done,
                        (i * side + j) * LANES,
                        _combined(matrix[i], square, j * LANES, side * LANES),
                    )
            for j in range(side):
                for i in range(side):
                    at = ((i * side + j) * len(corners) + tile) * channels + channel
                    store(tiles, at, _combined(matrix[j], half_done, i * side * LANES, LANES))


@compiled
def _restore_tiles(products: Array, corners: Array, matrix: Any, out: Array, steps: Any) -> None:
    scale, shift, addend, low, high = steps
    _, height, width, channels = out.shape
    size, side, point_step = len(matrix), len(matrix[0]), len(corners) * channels
    square, half_done = np.empty(side * side * LANES, np.float32), np.empty(size * side * LANES, np.float32)
    for tile in range(len(corners)):
        sample, top, left = corners[tile, 0], corners[tile, 1], corners[tile, 2]
        for channel in range(0, channels, LANES):
            for point in range(side * side):
                store(square, point * LANES, load(products, point * point_step + tile * channels + channel))
            for i in range(size):
                for j in range(side):
                    store(
                        half_done,
                        (i * side + j) * LANES,
                        _combined(matrix[i], square, j * LANES, side * LANES),
                    )
            for j in range(min(size, width - left)):
                for i in range(min(size, height - top)):
                    at = ((sample * height + top + i) * width + left + j) * channels + channel
                    values = _combined(matrix[j], half_done, i * side * LANES, LANES)
                    values = multiply_add(values, load(scale, channel), load(shift, channel))
                    if addend.size:
                        values = multiply_add(load(addend, at), repeated(1), values)
                    store(out, at, clipped(values, repeated(low), repeated(high)))
