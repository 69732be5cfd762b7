"""Pooling. A window's maximum or sum is taken one axis at a time, and padding is never made."""

import itertools
import math
from functools import cached_property
from typing import Any, ClassVar, Literal

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.nn.windows import Slide, channel_axis, slides_of
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, replaced
from mxparams.ops.tensor.masking import zero_unless

Axes = dict[int, Slide]


class Pool(Operator):
    """What both versions of the operator compute. The newer one declares the remaining options."""

    kernel: Shape = ()
    pool_type: Literal["avg", "lp", "max", "sum"] = "max"
    global_pool: bool = False
    pooling_convention: Literal["full", "same", "valid"] = "valid"
    stride: Shape = ()
    pad: Shape = ()

    accepts = FLOATS
    widens_half = True
    rewards_ties: ClassVar[bool] = False
    """Whether each of a window's largest values gets its gradient, rather than the first alone."""

    def check(self) -> None:
        if not self.global_pool:
            padded = any(slide.pad for slide in self.slides)
            require(self.pooling_convention != "same" or not padded, "pooling_convention 'same' takes no pad")

    @cached_property
    def slides(self) -> tuple[Slide, ...]:
        """How the window moves along each axis, unless the pooling is global."""
        ndim = len(self.kernel)  # MXNet overlooks further strides and pads
        return slides_of(self.kernel, self.stride[:ndim], (), self.pad[:ndim])

    def infer_shape(self, shapes: Shapes) -> None:
        data = shapes.of_rank("data", *((3, 4, 5) if self.global_pool else (len(self.kernel) + 2,)))
        axes = self.axes(data)
        shapes.out = tuple(self._count(axes[i], size) if i in axes else size for i, size in enumerate(data))
        shapes.data = tuple(UNKNOWN if axis in axes else size for axis, size in enumerate(shapes.out))

    def axes(self, shape: Shape) -> Axes:
        """The axes to pool along, and how."""
        spatial = [axis for axis in range(1, len(shape)) if axis != self._channel_axis(len(shape))]
        return dict(
            zip(spatial, [Slide(shape[axis]) for axis in spatial] if self.global_pool else self.slides)
        )

    def forward(self, xp: Backend, data: Array) -> Array:
        if self.pool_type == "max":
            return self.window_maxima(xp, data)
        if self.pool_type == "lp":
            return self._root(xp, self.window_sums(xp, data ** self._power()))
        sums = self.window_sums(xp, data)
        return sums / self._window_sizes(xp, data) if self.pool_type == "avg" else sums

    def backward(self, xp: Backend, grad: Array, data: Array, out: Array) -> Array:
        if self.pool_type == "max":
            return self.spread_to_maxima(xp, grad, data, out)
        if self.pool_type == "lp" and (lower := self._power() - 1):
            return data**lower * self.spread(xp, xp.where(out == 0, 0, grad / out**lower), data)
        return self.spread(xp, grad / self._window_sizes(xp, data) if self.pool_type == "avg" else grad, data)

    def window_maxima(self, xp: Backend, data: Array) -> Array:
        """The largest value in each window; the lowest number for a window that holds only padding."""
        return self._reduce(xp, data, "max", xp.maximum, xp.finfo(data.dtype).min)

    def window_sums(self, xp: Backend, data: Array) -> Array:
        """The sum of each window."""
        return self._reduce(xp, data, "sum", xp.add, 0)

    def spread(self, xp: Backend, grad: Array, data: Array) -> Array:
        """The gradient of `window_sums`."""
        if self.global_pool:
            return xp.broadcast_to(grad, data.shape)
        for axis, slide in reversed(self.axes(data.shape).items()):
            total = xp.zeros_like(data, shape=replaced(grad.shape, axis, data.shape[axis]))
            for windows, places in slide.taps(data.shape[axis], grad.shape[axis]):
                target = total[_along(axis, places)]
                target += grad[_along(axis, windows)]
            grad = total
        return grad

    def spread_to_maxima(self, xp: Backend, grad: Array, data: Array, out: Array) -> Array:
        """The gradient of `window_maxima`."""
        axes = self.axes(data.shape)
        if all(
            out.shape[axis] == 1 and (s.kernel, s.pad) == (data.shape[axis], 0) for axis, s in axes.items()
        ):
            largest = data == out
            return zero_unless(
                xp, largest if self.rewards_ties else _first_along(xp, largest, list(axes)), grad
            )
        taps = [
            axes[axis].taps(size, out.shape[axis]) if axis in axes else [(slice(None), slice(None))]
            for axis, size in enumerate(data.shape)
        ]
        total, unclaimed = xp.zeros_like(data), xp.empty_like(out)
        unclaimed[...] = grad
        for tap in itertools.product(*taps):
            windows, places = zip(*tap)
            remaining, target = unclaimed[windows], total[places]
            wins = data[places] == out[windows]
            target += zero_unless(xp, wins, remaining)
            if not self.rewards_ties:
                remaining[...] = zero_unless(xp, ~wins, remaining)
        return total

    def _reduce(self, xp: Backend, data: Array, method: str, combine: Any, neutral: float) -> Array:
        axes = self.axes(data.shape)
        if self.global_pool:
            return getattr(data, method)(axis=tuple(axes), keepdims=True)
        for axis, slide in axes.items():
            size = data.shape[axis]
            count = self._count(slide, size)
            if count == 1 and slide.pad == 0:
                data = getattr(data[_along(axis, slice(slide.kernel))], method)(axis=axis, keepdims=True)
                continue
            taps = [(windows, data[_along(axis, places)]) for windows, places in slide.taps(size, count)]
            taps.sort(key=lambda tap: -tap[1].shape[axis])
            if len(taps) > 1 and taps[1][1].shape[axis] == count:  # two that reach every window can start
                data, taps = combine(taps[0][1], taps[1][1]), taps[2:]
            else:
                data = xp.full_like(data, neutral, shape=replaced(data.shape, axis, count))
            for windows, values in taps:
                target = data[_along(axis, windows)]
                combine(target, values, out=target)
        return data

    def _count(self, slide: Slide, size: int) -> int:
        if self.global_pool:
            return 1
        count = slide.count(size, round_up=self.pooling_convention == "full")
        return (size + slide.stride - 1) // slide.stride if self.pooling_convention == "same" else count

    def _window_sizes(self, xp: Backend, data: Array) -> Array:
        """What an average divides by. The part of a window beyond the padding never counts."""
        sizes: Any = 1
        for axis, slide in self.axes(data.shape).items():
            size, count = data.shape[axis], self._count(slide, data.shape[axis])
            margin = self._counted_margin(slide)
            if margin >= slide.pad and (count - 1) * slide.stride + slide.kernel <= size + slide.pad + margin:
                sizes = sizes * slide.kernel
                continue
            starts = xp.arange(count, dtype=data.dtype) * slide.stride - slide.pad
            lengths = xp.minimum(starts + slide.kernel, size + margin) - xp.maximum(starts, -margin)
            sizes = sizes * xp.maximum(lengths, 1).reshape(replaced((1,) * data.ndim, axis, -1))
        return sizes

    def _root(self, xp: Backend, sums: Array) -> Array:
        return xp.cbrt(sums) if self._power() == 3 else sums ** (1 / self._power())

    def _power(self) -> int:
        return 1

    def _channel_axis(self, ndim: int) -> int:
        return 1

    def _counted_margin(self, slide: Slide) -> int:
        return slide.pad


@operator("Pooling")
class Pooling(Pool):
    """Reduces each window to its maximum, mean, sum or `p_value`-norm; `global_pool` takes all of the image.

    The last window must fit ("valid"), may hang over the end ("full"), or starts within the image ("same").
    """

    cudnn_off: bool = False
    pooling_convention: Literal["full", "same", "valid"] = "valid"
    stride: Shape = ()
    pad: Shape = ()
    p_value: int | None = None
    count_include_pad: bool | None = None
    layout: Literal["NCDHW", "NCHW", "NCW", "NDHWC", "NHWC", "NWC"] | None = None

    @property
    def hidden_outputs(self) -> int:  # type: ignore[override]
        """MXNet keeps the places of the maxima in one, where oneDNN does the work."""
        return int(self.pool_type == "max" and bool(self.kernel) and (self.layout or "NC").startswith("NC"))

    def check(self) -> None:
        super().check()
        require(
            self.pool_type != "lp" or self._power() > 0,
            f"pool_type 'lp' needs a p_value of at least 1, but it is {self.p_value}",
        )

    def _power(self) -> int:
        return self.p_value or 0

    def _channel_axis(self, ndim: int) -> int:
        return channel_axis(self.layout, ndim)

    def _counted_margin(self, slide: Slide) -> int:
        return 0 if self.count_include_pad is False else slide.pad


@operator("Pooling_v1")
class PoolingV1(Pool):
    """The older `Pooling`: its padding holds zeros, and an average always divides by the kernel's size."""

    pool_type: Literal["avg", "max", "sum"] = "max"
    global_pool: bool = False
    pooling_convention: Literal["full", "valid"] = "valid"
    stride: Shape = ()
    pad: Shape = ()

    rewards_ties = True

    def window_maxima(self, xp: Backend, data: Array) -> Array:
        if self.global_pool or not any(self.pad):
            return super().window_maxima(xp, data)
        padded = xp.pad(data, [(pad, pad) for pad in (0, 0, *self.pad)])
        return self.configure(self.settings() | {"pad": ()}).window_maxima(xp, padded)

    def _counted_margin(self, slide: Slide) -> int:
        return slide.pad + slide.stride


def _along(axis: int, part: slice) -> tuple[slice, ...]:
    return (*[slice(None)] * axis, part)


def _first_along(xp: Backend, marks: Array, axes: list[int]) -> Array:
    """Only the first of the marks along these axes, which are neighbours."""
    before, within, after = (
        marks.shape[: axes[0]],
        marks.shape[axes[0] : axes[-1] + 1],
        marks.shape[axes[-1] + 1 :],
    )
    flat = marks.reshape(math.prod(before), math.prod(within), math.prod(after))
    return (flat.argmax(axis=1)[:, None] == xp.arange(flat.shape[1])[:, None]).reshape(marks.shape)
