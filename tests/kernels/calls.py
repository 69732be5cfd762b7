"""Seeded random calls of the primitives of convolutional networks, and a check of a kernel on one."""

import numpy as np

from mxparams.ops.kernels import table
from mxparams.ops.primitives.base import UNBOUNDED
from mxparams.ops.primitives.convolution import conv, conv_grad_input, conv_grad_weight
from mxparams.ops.primitives.elementwise import channel_sum, reorder
from mxparams.ops.primitives.normalization import bn_apply, bn_grad, bn_stats
from mxparams.ops.primitives.pooling import pool, pool_grad
from mxparams.ops.primitives.windows import WindowAxis

MODULES = (
    "cpu.convolution:",
    "cpu.channelwise:",
    "cpu.winograd:",
    "cpu.dilated:",
    "cpu.normalization:",
    "cpu.layouts:",
)
KERNELS = [kernel for kernel in table.CPU if kernel.function.startswith(MODULES)]


class Draw:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def one_of(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def between(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def laid_out(self, values):
        """The values in either layout or with gaps, and at times read-only."""
        array = np.array(values, np.float32, order="C")
        form = self.one_of("plain", "last", "last", "gaps")
        if form == "last" and array.ndim > 1:
            array = np.moveaxis(np.moveaxis(array, 1, -1).copy(), -1, 1)
        elif form == "gaps":
            array = np.repeat(array, 2, axis=-1)[..., ::2]
        array.flags.writeable = self.one_of(True, False)
        return array

    def array(self, *shape):
        if self.rng.random() < 0.05:
            return np.broadcast_to(self.rng.standard_normal(shape[-1], np.float32), shape)
        return self.laid_out(self.rng.standard_normal(shape, np.float32))

    def maybe(self, *shape):
        return self.array(*shape) if self.one_of(True, False) else None

    def norm(self, channels):
        var = self.laid_out(self.rng.uniform(0.5, 2, channels))
        return self.array(channels), var, self.maybe(channels), self.array(channels)

    def bounds(self):
        return self.one_of(UNBOUNDED, (0.0, np.inf), (-0.5, 2.0))

    def windows(self, most_dilation):
        """A window, and sizes that hold it."""
        ndim = self.one_of(1, 2, 2, 2, 3)
        limits = [(1, 5 if ndim < 3 else 3), (1, 3), (1, most_dilation), (0, 2)]
        window = tuple(WindowAxis(*(self.between(*ends) for ends in limits)) for _ in range(ndim))
        window = (WindowAxis(),) * ndim if self.rng.random() < 0.2 else window
        extra = (600, 24, 5)[ndim - 1]
        return window, tuple(max(a.span - 2 * a.pad, 1) + self.between(0, extra) for a in window)


def convolutions(draw):
    kind, batch = draw.one_of("dense", "grouped", "depthwise", "winograd", "dilated"), draw.between(1, 4)
    groups, channels, filters = 1, draw.one_of(1, 3, 17, 70), draw.one_of(1, 5, 16, 40, 83)
    window, sizes = draw.windows(2)
    if kind == "grouped":
        groups, channels, filters = draw.between(2, 3), draw.between(1, 9), draw.between(1, 20)
    elif kind == "depthwise":
        groups, channels, filters = draw.between(2, 50), 1, 1
    elif kind == "winograd":
        channels, filters, batch = draw.one_of(32, 48, 144), draw.one_of(32, 80), draw.between(2, 9)
        kernel = draw.one_of((3, 3), (3, 3), (3, 3), (5, 5), (1, 7), (7, 1))
        window = tuple(WindowAxis(size, pad=draw.between(0, size - 1)) for size in kernel)
        sizes = tuple(
            max(axis.kernel - 2 * axis.pad, 1) + draw.between(0, draw.one_of(3, 18)) for axis in window
        )
    elif kind == "dilated":
        channels, filters = draw.one_of(32, 112), draw.one_of(32, 80)
        window = tuple(
            WindowAxis(3, 1, step, step) for step in (draw.between(2, 3), draw.one_of(2, 2, 3, 25))
        )
        sizes = draw.between(16, 23), draw.between(16, 23)
    x = draw.array(batch, groups * channels, *sizes)
    w = draw.array(groups * filters, channels, *(axis.kernel for axis in window))
    dy = draw.array(batch, len(w), *map(WindowAxis.count, window, sizes))
    params, norm = dict(window=window, groups=groups), draw.one_of(draw.norm(len(w)), [None] * 4)
    fused = draw.maybe(len(w)), *norm, draw.maybe(*dy.shape)
    yield conv, (x, w, *fused), params | dict(eps=0.01, bounds=draw.bounds())
    yield conv_grad_input, (dy, w, draw.maybe(*x.shape)), params | dict(shape=x.shape)
    out = draw.one_of(None, np.full(w.shape, np.nan, np.float32))
    yield conv_grad_weight, (dy, x, out), params | dict(shape=w.shape)


def poolings(draw):
    (window, sizes), kind = draw.windows(1), draw.one_of("max", "max", "avg", "sum")
    x = draw.laid_out(np.round(2 * draw.array(draw.between(1, 3), draw.between(1, 40), *sizes)))  # with ties
    counts = tuple(axis.count(size, draw.one_of(True, False)) for axis, size in zip(window, sizes))
    params = dict(kind=kind, window=window, margins=tuple(draw.one_of(0, axis.pad) for axis in window))
    yield pool, (x,), params | dict(counts=counts)
    y = draw.laid_out(pool.reference(np, x, counts=counts, **params))
    yield (
        pool_grad,
        (draw.array(*y.shape), x, y),
        params | dict(shape=x.shape, all_ties=draw.one_of(True, False)),
    )


def normalizations(draw):
    shape = draw.between(2, 9), draw.between(1, 70), *(draw.between(1, 23) for _ in range(draw.between(0, 2)))
    x, axis = draw.array(*shape), draw.one_of(1, 1, 0, len(shape) - 1)
    norm, params = draw.norm(shape[axis]), dict(axis=axis, eps=0.01, bounds=draw.bounds())
    yield reorder, (x,), dict(layout=draw.one_of("plain", "channels_last"))
    yield channel_sum, (x,), dict(axis=axis)
    yield bn_stats, (draw.laid_out(x + draw.one_of(0, 100)),), dict(axis=axis)
    yield bn_apply, (x, *norm, draw.maybe(*shape)), params
    flags = {name: draw.one_of(True, True, False) for name in ("from_batch", "needs_dx")}
    passes = draw.one_of("all", "positive", "within")
    yield bn_grad, (draw.array(*shape), x, *norm), params | flags | dict(passes=passes)


def random_calls(seed):
    for family in (convolutions, poolings, normalizations):
        yield from family(Draw(seed))


def kernels_for(primitive, arrays, params):
    call = primitive.operands(arrays, params)
    return [kernel for kernel in KERNELS if kernel.primitive is primitive and kernel.supports(call)]


def results(kernel, arrays, params):
    found = kernel.prepare(kernel.primitive.operands(arrays, params))(*arrays)
    return found if isinstance(found, tuple) else (found,)


def expected_results(primitive, arrays, params):
    wide = [None if array is None else np.array(array, np.float64, order="C") for array in arrays]
    with np.errstate(all="ignore"):
        found = primitive.reference(np, *wide, **params)
    return found if isinstance(found, tuple) else (found,)
