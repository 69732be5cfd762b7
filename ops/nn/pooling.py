"""Pooling."""

from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.primitives.pooling import Window, pool, pool_grad
from mxparams.ops.primitives.windows import WindowAxis, channel_axis, move_axis, moved, window_of
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN


class Pool(Operator):
    """What both versions of the operator compute. The newer one declares the remaining options."""

    kernel: Shape = ()
    pool_type: Literal["avg", "lp", "max", "sum"] = "max"
    global_pool: bool = False
    pooling_convention: Literal["full", "same", "valid"] = "valid"
    stride: Shape = ()
    pad: Shape = ()

    accepts = FLOATS
    rewards_ties: ClassVar[bool] = False
    """Whether each of a window's largest values gets its gradient, rather than the first alone."""

    def check(self) -> None:
        if not self.global_pool:
            padded = any(slide.pad for slide in self.window)
            require(self.pooling_convention != "same" or not padded, "pooling_convention 'same' takes no pad")

    @cached_property
    def window(self) -> Window:
        """How the window moves along each axis, unless the pooling is global."""
        ndim = len(self.kernel)  # MXNet overlooks further strides and pads
        return window_of(self.kernel, self.stride[:ndim], (), self.pad[:ndim])

    def infer_shape(self, shapes: Shapes) -> None:
        data = shapes.of_rank("data", *((3, 4, 5) if self.global_pool else (len(self.kernel) + 2,)))
        at = self._channel_axis(len(data))
        batch, channels, *sizes = moved(data, at, 1)
        shapes.out = moved((batch, channels, *map(self._count, self._window_on(sizes), sizes)), 1, at)
        shapes.data = moved((*moved(shapes.out, at, 1)[:2], *[UNKNOWN] * len(sizes)), 1, at)

    def lowers(self) -> bool:
        return self.pool_type != "lp" and self.settings().get("layout") in (None, "NCW", "NCHW", "NCDHW")

    def forward(self, xp: Backend, data: Array) -> Array:
        at = self._channel_axis(data.ndim)
        x = move_axis(xp, data, at, 1)
        params = self._params(x.shape)
        params["counts"] = tuple(map(self._count, params["window"], x.shape[2:]))
        if self.pool_type == "lp":
            return move_axis(xp, self._root(xp, pool(xp, _widened(x) ** self._power(), **params)), 1, at)
        return move_axis(xp, pool(xp, x, **params), 1, at)

    def backward(self, xp: Backend, grad: Array, data: Array, out: Array) -> Array:
        at = self._channel_axis(data.ndim)
        dy, x, y = (move_axis(xp, array, at, 1) for array in (grad, data, out))
        params = self._params(x.shape) | {"shape": x.shape}
        if self.pool_type == "max":
            dx = pool_grad(xp, dy, x, y, all_ties=self.rewards_ties, **params)
        elif self.pool_type == "lp" and (lower := self._power() - 1):
            dx = _widened(x) ** lower * pool_grad(
                xp, xp.where(y == 0, 0, dy / _widened(y) ** lower), **params
            )
        else:
            dx = pool_grad(xp, dy, **params)
        return move_axis(xp, dx, 1, at)

    def _window_on(self, sizes: Any) -> Window:
        return tuple(map(WindowAxis, sizes)) if self.global_pool else self.window

    def _params(self, shape: Shape) -> dict[str, Any]:
        window, kind = self._window_on(shape[2:]), "sum" if self.pool_type == "lp" else self.pool_type
        return dict(kind=kind, window=window, margins=tuple(map(self._counted_margin, window)))

    def _count(self, slide: WindowAxis, size: int) -> int:
        if self.global_pool:
            return 1
        count = slide.count(size, round_up=self.pooling_convention == "full")
        return (size + slide.stride - 1) // slide.stride if self.pooling_convention == "same" else count

    def _root(self, xp: Backend, sums: Array) -> Array:
        return xp.cbrt(sums) if self._power() == 3 else sums ** (1 / self._power())

    def _power(self) -> int:
        return 1

    def _channel_axis(self, ndim: int) -> int:
        return 1

    def _counted_margin(self, slide: WindowAxis) -> int:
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

    def _counted_margin(self, slide: WindowAxis) -> int:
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

    def lowers(self) -> bool:
        return not self._pads_with_zeros()

    def forward(self, xp: Backend, data: Array) -> Array:
        if not self._pads_with_zeros():
            return super().forward(xp, data)
        padded = xp.pad(data, [(pad, pad) for pad in (0, 0, *self.pad)])
        return self.configure(self.settings() | {"pad": ()}).forward(xp, padded)

    def _pads_with_zeros(self) -> bool:
        return self.pool_type == "max" and not self.global_pool and any(self.pad)

    def _counted_margin(self, slide: WindowAxis) -> int:
        return slide.pad + slide.stride


def _widened(array: Array) -> Array:
    """Powers of float16 overflow early."""
    return array.astype(np.promote_types(array.dtype, np.float32), copy=False)
