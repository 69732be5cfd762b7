"""Kernels over sliding windows, for images in any layout. Neighbouring threads have neighbouring channels.

A thread owns one window and loops over its taps, or one element of the image and loops over the windows that
cover it. So nothing is added twice at once, and the results repeat exactly.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import cupy
import numpy as np

from mxparams.ops.declaration import Array
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.kernels.cuda.elementwise import empty_in_order, preamble
from mxparams.ops.kernels.cuda.sums import index_type
from mxparams.ops.options import Shape
from mxparams.ops.primitives.windows import WindowAxis


class Loop(NamedTuple):
    """A kernel's C++. `x` indexes the image and `w` the windows; `c` is the channel.

    At each tap it also sees `tap` of `taps`, `inside` (not in the padding), and `cell`, the place in a
    matrix with a row of (channels, taps) for each window. `value` is an `F` that starts at 0.
    """

    name: str
    owns_window: bool
    inputs: str
    at_tap: str
    after: str = ""
    before: str = ""


def empty_image(shape: Shape, dtype: Any) -> Array:
    """A new array of (batch, channels, *sizes) with the channels last in memory."""
    return empty_in_order(shape, dtype, (0, *range(2, len(shape)), 1))


def launch(loop: Loop, window: Sequence[WindowAxis], shape: Shape, counts: Shape, *arguments: Any) -> Array:
    """Run a loop on images of this shape. The last argument is `out`, and is returned."""
    *inputs, out = arguments
    axes = list(zip(shape[2:], counts, window))
    reach = math.prod(max(size + 2 * axis.pad, count * axis.kernel) for size, count, axis in axes)
    kernel = _kernel(
        loop, len(window), index_type(shape[0] * shape[1] * reach), np.promote_types(inputs[0].dtype, FLOAT32)
    )
    geometry = [number for size, count, axis in axes for number in (size, count, *axis)]
    threads = shape[0] * shape[1] * math.prod(counts if loop.owns_window else shape[2:])
    kernel(*inputs, shape[1], *geometry, out, size=threads)
    return out


_OVER_TAPS = """for (I k# = 0; k# < kernel#; k#++) {
const I x# = w# * stride# + k# * dilate# - pad#;
const bool in# = 0 <= x# && x# < size#;"""
_OVER_WINDOWS = """const I last# = min(count# - 1, (x# + pad#) / stride#);
for (I w# = max(I(0), x# + pad# - (kernel# - 1) * dilate# + stride# - 1) / stride#; w# <= last#; w#++) {
const I offset# = x# + pad# - w# * stride#, k# = offset# / dilate#;
const bool in# = k# * dilate# == offset#;"""


@cache
def _kernel(loop: Loop, ndim: int, index: np.dtype, precision: np.dtype) -> Any:
    def each(text: str, joint: str = "\n", step: int = 1) -> str:
        """The text for each axis, whose number stands in for #."""
        return joint.join(text.replace("#", str(axis)) for axis in range(ndim)[::step])

    own, other, extent = ("w", "x", "count") if loop.owns_window else ("x", "w", "size")
    lines = [
        "typedef decltype(+channels) I;",
        f"const I taps = {each('kernel#', ' * ')}, c = I(i) % channels;",
        "I n = I(i) / channels;",
        each(f"const I {own}# = n % {extent}#; n /= {extent}#;", step=-1),
        f"const ptrdiff_t {own}[] = {{n, c, {each(own + '#', ', ')}}};",
        "F value = 0;",
        loop.before,
        each(_OVER_TAPS if loop.owns_window else _OVER_WINDOWS),
        f"const ptrdiff_t {other}[] = {{n, c, {each(other + '#', ', ')}}};",
        f"const bool inside = {each('in#', ' && ')};",
        "I tap = 0, row = n;",
        each("tap = tap * kernel# + k#; row = row * count# + w#;"),
        "const I cell = (row * channels + c) * taps + tap;",
        loop.at_tap,
        "}" * ndim,
        loop.after,
    ]
    geometry = each(", ".join(f"{index} {name}#" for name in ("size", "count", *WindowAxis._fields)), ", ")
    return cupy.ElementwiseKernel(
        f"{loop.inputs}, {index} channels, {geometry}",
        "raw U out",
        "\n".join(lines),
        f"mxparams_{loop.name}",
        reduce_dims=False,
        preamble=preamble(precision),
    )
