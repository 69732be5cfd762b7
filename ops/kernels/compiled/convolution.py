"""Compiled convolutions with their epilogues. Results lie in memory as (channels, batch, *sizes)."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.compiled import products
from mxparams.ops.kernels.compiled.vectors import LANES
from mxparams.ops.kernels.epilogue import Epilogue
from mxparams.ops.kernels.jit import in_threads
from mxparams.ops.nn.windows import Slide, Windows
from mxparams.ops.options import Shape

_NOTHING = np.empty(0, np.float32)
_PRODUCTS_PER_BYTE = 4  # that take as long as moving it


class Dense:
    """A convolution with one group, over windows (channels, batch, *sizes) of any rank.

    Each padded row is dealt out into one for each remainder of the stride, so that the values which
    neighbouring windows read are neighbours too.
    """

    def __init__(self, windows: Windows, filters: int) -> None:
        self._windows, (*outer, across) = windows, windows.slides
        pitch = math.ceil(windows.padded_shape[-1] / across.stride)
        self._dealt_shape = (*windows.padded_shape[:-1], across.stride, pitch)
        channel_step, *steps = (math.prod(self._dealt_shape[i + 1 :]) for i in range(len(windows.slides)))
        x = np.arange(0, across.span, across.dilate)
        self._taps = _offsets(
            np.arange(windows.shape[0]) * channel_step,
            *(np.arange(s.kernel) * s.dilate * step for s, step in zip(outer, steps)),
            x % across.stride * pitch + x // across.stride,
        )
        self._axes = (  # a list of every place would make memory grow with the number of shapes
            *(np.arange(count) * s.stride * step for s, count, step in zip(outer, windows.counts, steps)),
            np.arange(windows.counts[-1]),
        )

    def __call__(self, data: Array, weight: Array, epilogue: Epilogue) -> Array:
        places = _offsets(*self._axes)
        filters, count = len(weight), len(places)
        out = np.empty(filters * count, np.float32)
        arguments = (
            self._dealt(data.swapaxes(0, 1)),
            self._taps,
            places,
            plain(weight).reshape(filters, -1),
            out,
        )
        steps = steps_of(epilogue, filters)
        in_shares(lambda share: products.dense(*arguments, steps, share), filters, count, weight.size * count)
        return out.reshape(filters, *self._windows.counts).swapaxes(0, 1)

    def _dealt(self, image: Array) -> Array:
        if all(slide == Slide() for slide in self._windows.slides):
            return plain(image).reshape(-1)
        memory = np.zeros(math.prod(self._dealt_shape) + LANES, np.float32)  # a vector may read past the end
        inside: Any = (slice(None), *self._windows.interior[1:-1])
        rows = memory[:-LANES].reshape(self._dealt_shape)[inside]
        across = self._windows.slides[-1]
        for first in range(across.stride):
            values, (start, remainder) = (
                image[..., first :: across.stride],
                divmod(first + across.pad, across.stride),
            )
            rows[..., remainder, start : start + values.shape[-1]] = values
        return memory


class Depthwise:
    """A two-dimensional convolution with one filter for each channel.

    Each plane is padded, and dealt out into one smaller plane for each remainder of the strides. Then a
    tap of the filter reads one run of memory for the whole output.
    """

    def __init__(self, windows: Windows, filters: int) -> None:
        self._counts, (_, down, across) = windows.counts, windows.slides
        height, pitch = (math.ceil(n / s.stride) for n, s in zip(windows.padded_shape[2:], (down, across)))

        def rows(y: Array) -> Array:
            return (y % down.stride * across.stride * height + y // down.stride) * pitch

        def columns(x: Array) -> Array:
            return x % across.stride * height * pitch + x // across.stride

        taps = np.add.outer(
            rows(np.arange(0, down.span, down.dilate)), columns(np.arange(0, across.span, across.dilate))
        )
        self._layout = (
            rows(np.arange(windows.shape[2]) + down.pad),
            columns(np.arange(windows.shape[3]) + across.pad),
            taps.reshape(-1),
            across.stride,
            (down.stride * across.stride * height + 1) * pitch,
            pitch,
            *windows.counts[1:],
        )

    def __call__(self, data: Array, weight: Array, epilogue: Epilogue) -> Array:
        image, channels = plain(data.swapaxes(0, 1)), len(weight)
        out = np.empty(channels * math.prod(self._counts), np.float32)
        arguments = image, self._layout, plain(weight), out, steps_of(epilogue, channels)
        in_threads(
            lambda part: products.depthwise(*arguments, part.start, part.stop),
            channels * len(data),
            image.nbytes + out.nbytes,
        )
        return out.reshape(channels, *self._counts).swapaxes(0, 1)


def finished(data: Array, epilogue: Epilogue) -> Array:
    """The epilogue alone, in a new array."""
    image = plain(data.swapaxes(0, 1))
    out, steps = np.empty(image.shape, np.float32), steps_of(epilogue, len(image))
    arguments = image.reshape(-1), image[0].size, out.reshape(-1), steps
    in_threads(
        lambda part: products.finish_planes(*arguments, part.start, part.stop), len(image), 2 * out.nbytes
    )
    return out.swapaxes(0, 1)


def in_shares(function: Callable[[Any], None], filters: int, places: int, work: int) -> None:
    """Split `work` products among threads, by filters or by places, in whole vectors.

    A share is (first filter, end of the filters, first place, end of the places).
    """
    longer = max(filters, places)

    def run(part: slice) -> None:
        ends = part.start * LANES, min(part.stop * LANES, longer)
        function((*ends, 0, places) if longer == filters else (0, filters, *ends))

    in_threads(run, math.ceil(longer / LANES), work // _PRODUCTS_PER_BYTE)


def _offsets(*axes: Array) -> Array:
    """Where the points of a grid lie in memory, given that along each axis."""
    return reduce(np.add.outer, axes).reshape(-1)


def plain(array: Array) -> Array:
    """Contiguous and writable, since numba would compile anew for any other kind of array."""
    return array if array.flags.carray else array.copy()


def steps_of(epilogue: Epilogue, channels: int, order: Shape = ()) -> tuple[Any, ...]:
    """An epilogue as the loops take it, for a result whose axes lie in this order, or channels first."""
    scale, shift, addend, bounds = epilogue
    return (
        np.ones(channels, np.float32) if scale is None else plain(scale),
        np.zeros(channels, np.float32) if shift is None else plain(shift),
        _NOTHING
        if addend is None
        else plain(addend.transpose(order) if order else addend.swapaxes(0, 1)).reshape(-1),
        *map(np.float32, bounds),
    )
