"""Windows that slide over an image: what convolution, pooling and `im2col` share."""

import itertools
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import InvalidValue, require
from mxparams.ops.options import Shape
from mxparams.ops.shapes import UNKNOWN

Block = tuple[slice, ...]


class WindowAxis(NamedTuple):
    """How a window moves along one axis."""

    kernel: int = 1
    stride: int = 1
    dilate: int = 1
    pad: int = 0

    @property
    def span(self) -> int:
        """The distance that one window covers."""
        return (self.kernel - 1) * self.dilate + 1

    def count(self, size: int, round_up: bool = False) -> int:
        """The number of windows on an axis of this size; `round_up` adds one that hangs over the end."""
        extent = size + 2 * self.pad - self.span
        if size is not UNKNOWN and extent < 0 and self.span > 1:  # an empty axis has no windows
            raise InvalidValue(
                f"kernel spans {self.span}, which exceeds the input's size {size} with pad {self.pad}"
            )
        return (extent + (self.stride - 1) * round_up) // self.stride + 1

    def size(self, count: int) -> int:
        """The size of an axis with this many windows, where that is certain."""
        return count + self.span - 1 - 2 * self.pad if self.stride == 1 else UNKNOWN

    def taps(self, size: int, count: int) -> list[tuple[slice, slice]]:
        """For each place in the kernel: the windows for which it is no padding, and what they read."""
        found = []
        for offset in range(-self.pad, self.span - self.pad, self.dilate):
            first, stop = max(-(offset // self.stride), 0), min((size - 1 - offset) // self.stride + 1, count)
            if first < stop:
                read = slice(first * self.stride + offset, (stop - 1) * self.stride + offset + 1, self.stride)
                found.append((slice(first, stop), read))
        return found


def window_of(kernel: Shape, stride: Shape, dilate: Shape, pad: Shape) -> tuple[WindowAxis, ...]:
    """A checked `WindowAxis` for each axis of these options, of which all but `kernel` may be empty."""
    require(1 <= len(kernel) <= 3, f"kernel must have 1, 2 or 3 sizes, but it is {kernel}")
    options = {"kernel": kernel, "stride": stride, "dilate": dilate, "pad": pad}
    columns = [per_axis(name, values, len(kernel), int(name != "pad")) for name, values in options.items()]
    return tuple(map(WindowAxis, *columns))


def per_axis(name: str, values: Shape, ndim: int, least: int) -> Shape:
    """An option with a value for each axis. `least` is the smallest allowed, and the default."""
    require(len(values) in (0, ndim), f"{name} must have {ndim} sizes as kernel has, but it is {values}")
    require(min(values, default=least) >= least, f"{name} must be at least {least}, but it is {values}")
    return values or (least,) * ndim


def channel_axis(layout: str | None, ndim: int) -> int:
    """Where a layout such as "NHWC" has the channels, in data with this many axes."""
    require(layout is None or len(layout) == ndim, f"layout {layout} does not suit data with {ndim} axes")
    return 1 if layout is None else layout.index("C")


def moved(shape: Shape, source: int, destination: int) -> Shape:
    """The shape with one axis in another place."""
    sizes = list(shape)
    sizes.insert(destination, sizes.pop(source))
    return tuple(sizes)


def move_axis(xp: Backend, array: Array, source: int, destination: int) -> Array:
    """A view with one axis in another place. If it stays, the array may be a tracer's."""
    return array if source == destination else xp.moveaxis(array, source, destination)


class Windows:
    """The windows over images of one shape, (channels, *sizes), with a `WindowAxis` for each of the sizes."""

    def __init__(self, shape: Shape, window: tuple[WindowAxis, ...]) -> None:
        self.shape, self.window = shape, window
        self.kernel = tuple(slide.kernel for slide in window)
        self.counts = tuple(slide.count(size) for slide, size in zip(window, shape[1:]))
        self.padded_shape = (shape[0], *(size + 2 * slide.pad for slide, size in zip(window, shape[1:])))
        self.interior = (..., *(slice(s.pad, s.pad + size) for s, size in zip(window, shape[1:])))

    def padded(self, xp: Backend, image: Array) -> Array:
        """The image with its border of zeros."""
        if self.padded_shape == self.shape:
            # Windows that overlap read each value several times, which is slow across the grain of memory.
            overlaps = any(slide.kernel > slide.stride for slide in self.window)
            return xp.ascontiguousarray(image) if overlaps and image.strides[-1] > image.itemsize else image
        result = xp.zeros(self.padded_shape, image.dtype)
        result[self.interior] = image
        return result

    def view(self, xp: Backend, padded: Array) -> Array:
        """A padded image as (channels, *kernel, *counts), without a copy."""
        first, *steps = padded.strides
        within = [step * slide.dilate for step, slide in zip(steps, self.window)]
        between = [step * slide.stride for step, slide in zip(steps, self.window)]
        shape = (len(padded), *self.kernel, *self.counts)
        return xp.lib.stride_tricks.as_strided(padded, shape, (first, *within, *between))

    def gather(self, xp: Backend, padded: Array, block: Block = ()) -> Array:
        """A matrix with a column for each window in the block: (channels * kernel, windows)."""
        chosen = self.view(xp, padded)[(slice(None),) * (1 + len(self.kernel)) + block]
        rows = len(padded) * math.prod(self.kernel)
        return chosen.reshape(rows, math.prod(chosen.shape[-len(self.counts) :]))

    def scatter(self, xp: Backend, columns: Array, padded: Array, block: Block = ()) -> None:
        """Add each value of such a matrix to the place that `gather` takes it from."""
        chosen = self.view(xp, padded)[(slice(None),) * (1 + len(self.kernel)) + block]
        columns = columns.reshape(chosen.shape)
        counts = chosen.shape[1 + len(self.kernel) :]
        # Windows overlap, so add a tap or a window at a time. Last window first is the same order of sums.
        if math.prod(self.kernel) <= math.prod(counts):
            keys: Any = ((slice(None), *tap) for tap in itertools.product(*map(range, self.kernel)))
        else:
            keys = ((..., *place) for place in itertools.product(*(range(count)[::-1] for count in counts)))
        for key in keys:
            target = chosen[key]
            target += columns[key]

    def blocks(self, most: int) -> Iterator[tuple[Block, slice]]:
        """Runs of at most about this many windows: as an index into `counts`, and into all of them flat."""
        axis = next(axis for axis in range(len(self.counts)) if math.prod(self.counts[axis + 1 :]) <= most)
        size, inner = self.counts[axis], math.prod(self.counts[axis + 1 :])
        if size == 0 or inner == 0:
            return
        step = math.ceil(size / math.ceil(size / (most // inner)))  # even runs, rather than a short last one
        for number, outer in enumerate(itertools.product(*map(range, self.counts[:axis]))):
            for start in range(0, size, step):
                stop = min(start + step, size)
                block = (*(slice(index, index + 1) for index in outer), slice(start, stop))
                yield block, slice((number * size + start) * inner, (number * size + stop) * inner)


windows_of = lru_cache(maxsize=1024)(Windows)  # a network asks for the same ones in every pass
