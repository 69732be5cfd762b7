"""Kernels over sliding windows, and the embedding's gradient.

A thread owns one window, or one element of the image, and loops over the kernel's taps. So nothing is added
twice at once, and the results repeat exactly. The arrays are (outer, *sizes), and are indexed flat.
"""

import math
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any

from mxparams.ops.backend import zeros_to_sum_in
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT64, FLOATS
from mxparams.ops.nn import convolution, embedding, im2col, pooling
from mxparams.ops.nn.windows import Block, Slide, Windows
from mxparams.ops.options import Shape
from mxparams.ops.registry import kernel

NARROW_LIMIT = 2**31 - 1  # up to here the index arithmetic is done in 32 bits, which is faster

# For each kernel: whether a thread owns a window, its arrays, and its code before, at and after the taps.
# At a tap it sees `outer`, `tap`, `inside`, and the flat indices `place` in the image and `window` among all.
_BODIES = {
    "im2col": (
        True,
        "raw T image; raw T columns",
        "",
        "columns[(outer * taps + tap) * windows + window % windows] = inside ? image[place] : T(0.0f);",
        "",
    ),
    "col2im": (
        False,
        "raw T columns; raw T image",
        "F sum = F(image[i]);",
        "if (inside) sum += F(columns[(outer * taps + tap) * windows + window % windows]);",
        "image[i] = T(sum);",
    ),
    "window_sums": (
        True,
        "raw T image; raw T out",
        "F sum = 0;",
        "if (inside) sum += F(image[place]);",
        "out[i] = T(sum);",
    ),
    "spread": (
        False,
        "raw T grad; raw T out",
        "F sum = 0;",
        "if (inside) sum += F(grad[window]);",
        "out[i] = T(sum);",
    ),
    "window_maxima": (
        True,
        "raw T image, float64 lowest; raw T out",
        "F most = F(lowest); bool any = false;",
        "if (inside) { const F x = F(image[place]); if (!any || x > most || x != x) most = x; any = true; }",
        "out[i] = T(most);",
    ),
    "first_maxima": (
        True,
        "raw T image, raw T maxima; raw int32 out",
        "int first = -1;",
        "if (inside && first < 0 && F(image[place]) == F(maxima[i])) first = int(tap);",
        "out[i] = first;",
    ),
    "spread_to_maxima": (
        False,
        "raw T grad, raw int32 first; raw T out",
        "F sum = 0;",
        "if (inside && first[window] == tap) sum += F(grad[window]);",
        "out[i] = T(sum);",
    ),
    "depthwise": (
        True,
        "raw T image, raw T filters; raw T out",
        "F sum = 0;",
        "if (inside) sum += F(image[place]) * F(filters[outer * taps + tap]);",
        "out[i] = T(sum);",
    ),
    "depthwise_spread": (
        False,
        "raw T features, raw T filters; raw T out",
        "F sum = 0;",
        "if (inside) sum += F(features[window]) * F(filters[outer * taps + tap]);",
        "out[i] = T(sum);",
    ),
}


def launch(name: str, shape: Shape, counts: Shape, slides: Sequence[Slide], *arguments: Any) -> Array:
    """Run one of `_BODIES` on images of this shape. The last argument is written to, and returned."""
    *inputs, out = arguments
    threads = shape[0] * math.prod(counts if _BODIES[name][0] else shape[1:])
    narrow = (
        max(threads, out.size, inputs[0].size) * max(slide.stride + slide.span for slide in slides)
        <= NARROW_LIMIT
    )
    geometry = [
        number for size, count, slide in zip(shape[1:], counts, slides) for number in (size, count, *slide)
    ]
    if threads:
        _window_kernel(name, len(slides), narrow, inputs[0].dtype == FLOAT64)(
            *inputs, *geometry, out, size=threads
        )
    return out


@cache
def _window_kernel(name: str, ndim: int, narrow: bool, double: bool) -> Any:
    owns_window, arrays, before, at_tap, after = _BODIES[name]
    axes, own = range(ndim), "count" if owns_window else "size"

    def product(stem: str) -> str:
        return " * ".join(f"{stem}{axis}" for axis in axes)

    def flat(position: str, extent: str) -> str:
        index = "outer"
        for axis in axes:
            index = f"({index}) * {extent}{axis} + {position}{axis}"
        return index

    lines = [f"const I taps = {product('kernel')}, windows = {product('count')};", "I outer = I(i), tap = 0;"]
    lines += [
        f"const I {'w' if owns_window else 'x'}{a} = outer % {own}{a}; outer /= {own}{a};"
        for a in reversed(axes)
    ]
    lines.append(before)
    for a in axes:
        lines.append(f"for (I k{a} = 0; k{a} < kernel{a}; k{a}++) {{")
        if owns_window:
            lines.append(f"const I x{a} = w{a} * stride{a} + k{a} * dilate{a} - pad{a};")
            lines.append(f"const bool in{a} = x{a} >= 0 && x{a} < size{a};")
        else:
            lines.append(f"const I start{a} = x{a} + pad{a} - k{a} * dilate{a}, w{a} = start{a} / stride{a};")
            lines.append(f"const bool in{a} = start{a} >= 0 && start{a} % stride{a} == 0 && w{a} < count{a};")
    lines.append(f"const bool inside = {' && '.join(f'in{a}' for a in axes)};")
    lines += [
        f"const I place = {flat('x', 'size')}, window = {flat('w', 'count')};",
        at_tap,
        "tap++;",
        "}" * ndim,
        after,
    ]

    inputs, _, output = arrays.partition("; ")
    kind = "int32" if narrow else "int64"
    geometry = [f"{kind} {stem}{axis}" for axis in axes for stem in ("size", "count", *Slide._fields)]
    preamble = f"typedef {'double' if double else 'float'} F; typedef {'int' if narrow else 'long long'} I;"
    return import_module("cupy").ElementwiseKernel(
        ", ".join([inputs, *geometry]), output, "\n".join(lines), f"mxparams_{name}", preamble=preamble
    )


def _in_block(windows: Windows, padded: Array, block: Block) -> tuple[Array, Shape, list[Slide]]:
    """The part of a padded image that a block of windows reads, their counts, and how they slide there."""
    runs = [
        range(count)[part]
        for count, part in zip(windows.counts, (*block, *[slice(None)] * len(windows.counts)))
    ]
    region = [
        slice(run.start * s.stride, (run.stop - 1) * s.stride + s.span)
        for run, s in zip(runs, windows.slides)
    ]
    return (
        padded[(slice(None), *region)],
        tuple(map(len, runs)),
        [slide._replace(pad=0) for slide in windows.slides],
    )


class _AroundMatmul(convolution.Filtering):
    """Convolution's windows go to cuBLAS as columns, unless each filter has one channel to itself."""

    def im2col(self, xp: Backend, windows: Windows, padded: Array, block: Block) -> Array:
        if all(slide == Slide() for slide in windows.slides):
            return super().im2col(xp, windows, padded, block)  # the image is its own columns
        image, counts, slides = _in_block(windows, padded, block)
        columns = xp.empty((len(image) * math.prod(windows.kernel), math.prod(counts)), image.dtype)
        return launch("im2col", image.shape, counts, slides, image, columns)

    def col2im(self, xp: Backend, windows: Windows, columns: Array, padded: Array, block: Block) -> None:
        image, counts, slides = _in_block(windows, padded, block)
        launch("col2im", image.shape, counts, slides, columns, image)

    def convolve(self, xp: Backend, windows: Windows, image: Array, filters: Array) -> Array:
        if not self._is_depthwise(filters):
            return super().convolve(xp, windows, image, filters)
        features = xp.empty((self.num_group, *windows.counts), image.dtype)
        return launch("depthwise", windows.shape, windows.counts, windows.slides, image, filters, features)

    def spread(self, xp: Backend, windows: Windows, features: Array, filters: Array) -> Array:
        if not self._is_depthwise(filters):
            return super().spread(xp, windows, features, filters)
        image = xp.empty(windows.shape, features.dtype)
        return launch(
            "depthwise_spread", windows.shape, windows.counts, windows.slides, features, filters, image
        )

    def _is_depthwise(self, filters: Array) -> bool:
        return self.num_group > 1 and filters.shape[1:] == (1, math.prod(self.kernel))


@kernel("cuda")
class Convolution(_AroundMatmul, convolution.Convolution):
    pass


@kernel("cuda")
class Deconvolution(_AroundMatmul, convolution.Deconvolution):
    pass


class _Columns(im2col.Sliding):
    def to_columns(self, xp: Backend, images: Array) -> Array:
        windows, columns = (
            self._windows(images.shape),
            xp.empty(self.columns_shape(images.shape), images.dtype),
        )
        return launch("im2col", windows.shape, windows.counts, self.slides, images, columns)

    def to_images(self, xp: Backend, columns: Array, shape: Shape) -> Array:
        windows = self._windows(shape)
        return launch(
            "col2im", windows.shape, windows.counts, self.slides, columns, xp.zeros(shape, columns.dtype)
        )


@kernel("cuda")
class ImageToColumns(_Columns, im2col.ImageToColumns):
    pass


@kernel("cuda")
class ColumnsToImage(_Columns, im2col.ColumnsToImage):
    pass


@kernel("cuda", lambda op, specs: not op.global_pool and (op.layout or "NC").startswith("NC"))
class Pooling(pooling.Pooling):
    def window_maxima(self, xp: Backend, data: Array) -> Array:
        return self._over(
            data, "window_maxima", data, float(xp.finfo(data.dtype).min), self._pooled(xp, data)
        )

    def window_sums(self, xp: Backend, data: Array) -> Array:
        return self._over(data, "window_sums", data, self._pooled(xp, data))

    def spread(self, xp: Backend, grad: Array, data: Array) -> Array:
        return self._over(data, "spread", grad, xp.empty(data.shape, data.dtype))

    def spread_to_maxima(self, xp: Backend, grad: Array, data: Array, out: Array) -> Array:
        first = self._over(data, "first_maxima", data, out, xp.empty(out.shape, xp.int32))
        return self._over(data, "spread_to_maxima", grad, first, xp.empty(data.shape, data.dtype))

    def _counts(self, data: Array) -> Shape:
        return tuple(map(self._count, self.slides, data.shape[2:]))

    def _pooled(self, xp: Backend, data: Array) -> Array:
        return xp.empty((*data.shape[:2], *self._counts(data)), data.dtype)

    def _over(self, data: Array, name: str, *arguments: Any) -> Array:
        shape = (data.shape[0] * data.shape[1], *data.shape[2:])
        return launch(name, shape, self._counts(data), self.slides, *arguments)


@kernel("cuda", lambda op, specs: specs[1].dtype in FLOATS)
class Embedding(embedding.Embedding):
    def backward(self, xp: Backend, grad: Array, data: Array, into: list[Array]) -> tuple[Array, ...]:
        total = zeros_to_sum_in(xp, (self.input_dim, self.output_dim), grad.dtype, into[1])
        _embedding_gradient()(grad, self.rows(xp, data), self.output_dim, total)
        return None, total


@cache
def _embedding_gradient() -> Any:
    return import_module("cupy").ElementwiseKernel(
        "T grad, raw int64 rows, int64 width",
        "raw U total",
        "atomicAdd(&total[rows[i / width] * width + i % width], U(grad));",
        "mxparams_embedding_gradient",
    )
