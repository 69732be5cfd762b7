"""Convolutions for the shapes on which NumPy's copies would cost as much as the arithmetic."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mxparams.ops.backend import product
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.kernels.cpu import winograd
from mxparams.ops.nn.convolution import Convolution, Deconvolution, Filtering
from mxparams.ops.nn.moments import summed
from mxparams.ops.nn.windows import Slide
from mxparams.ops.registry import kernel
from mxparams.ops.shapes import replaced

WIDE_ENOUGH = 256  # pixels, for a product with a single image to run at full speed


def _is_pointwise(op: Filtering, specs: Sequence[Any]) -> bool:
    return op.num_group == 1 and all(slide == Slide() for slide in op.slides)


def _has_short_rows(op: Filtering, specs: Sequence[Any]) -> bool:
    batch, channels, *_, width = specs[0].shape
    return op.channels_at == 1 and batch >= 8 and width <= 4 * batch and op.num_group < max(channels, 2)


class MemoryOrder:
    """The order in which an array's axes lie in memory, and views in it as (outer, channels, inner)."""

    def __init__(self, array: Array, channels_at: int) -> None:
        self.axes = sorted(range(array.ndim), key=lambda axis: -abs(array.strides[axis]))
        inner = math.prod(array.shape[axis] for axis in self.axes[self.axes.index(channels_at) + 1 :])
        if 1 < inner < WIDE_ENOUGH:  # better to copy, and have one product for all images
            self.axes.sort(key=lambda axis: axis != channels_at)
        self._at, self._sizes = self.axes.index(channels_at), tuple(array.shape[axis] for axis in self.axes)

    def flat(self, array: Array) -> Array:
        """Three axes for an array of the same pixels; a copy only if it lies in another order."""
        array, at = array.transpose(self.axes), self._at
        return array.reshape(math.prod(self._sizes[:at]), array.shape[at], math.prod(self._sizes[at + 1 :]))

    def restored(self, flat: Array) -> Array:
        """The inverse of `flat`."""
        return flat.reshape(replaced(self._sizes, self._at, flat.shape[1])).transpose(np.argsort(self.axes))


@kernel("cpu", _is_pointwise)
class PointwiseConvolution(Convolution):
    """A 1 x 1 kernel is a plain matrix product, in whatever memory order the data come."""

    def forward(self, xp: Backend, data: Array, weight: Array, bias: Array = None) -> Array:
        order = MemoryOrder(data, self.channels_at)
        result = _mixed(weight.reshape(len(weight), -1), order.flat(data))
        if bias is not None:
            result += bias[:, None]
        return order.restored(result)

    def backward(
        self,
        xp: Backend,
        grad: Array,
        data: Array,
        weight: Array,
        wanted: list[bool],
        into: Any = (None, None),
    ) -> tuple[Array, ...]:
        order = MemoryOrder(data, self.channels_at)
        grad = order.flat(grad)
        return (
            order.restored(_mixed(weight.reshape(len(weight), -1).T, grad)) if wanted[0] else None,
            _crossed(grad, order.flat(data), into[1]) if wanted[1] else None,
            None if self.no_bias else summed(np, (0, 2), grad),
        )


@kernel("cpu", lambda op, specs: _has_short_rows(op, specs) and not winograd.suits(op, specs))
class SmallMapConvolution(Convolution):
    """With the batch innermost, windows are copied in long runs however small the images are."""

    batch_last = True


@kernel("cpu", _has_short_rows)
class SmallMapDeconvolution(Deconvolution):
    """The same for the transpose."""

    batch_last = True


def _mixed(matrix: Array, flat: Array) -> Array:
    """The matrix times the channels of each pixel."""
    return (flat[..., 0] @ matrix.T)[..., None] if flat.shape[2] == 1 else matrix @ flat


def _crossed(first: Array, second: Array, room: Array) -> Array:
    """The products of the channels of one with those of the other, summed over all pixels."""
    if first.shape[2] == 1:
        return product(np, first[..., 0].T, second[..., 0], room)
    if len(first) == 1:
        return product(np, first[0], second[0].T, room)
    total = np.zeros((first.shape[1], second.shape[1]), first.dtype)
    for left, right in zip(first, second):
        total += left @ right.T
    return total
