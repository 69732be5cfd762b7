"""The parts of compact bilinear pooling: count sketches and Fourier transforms along the last axis."""

import math

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Positive
from mxparams.ops.registry import operator
from mxparams.ops.tensor.indexing import positions, sum_rows_at


class LastAxisMap(Operator):
    """The base of the family."""

    accepts = FLOATS
    widens_half = True
    higher_order = "linear"

    def length(self, shapes: Shapes) -> int:
        """The size of the last axis."""
        require(shapes.data and shapes.data[-1], f"data of shape {shapes.data} has no last axis to transform")
        return shapes.data[-1]


@operator("_contrib_count_sketch")
class CountSketch(LastAxisMap):
    """Each feature i, times the sign `s[i]`, added to the feature `h[i]` of `out_dim` new ones."""

    out_dim: Positive
    processing_batch_size: int = 32

    index_inputs = ("h", "s")

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (*shapes.data[:-1], self.out_dim)
        shapes.h = shapes.s = (1, self.length(shapes))

    def forward(self, xp: Backend, data: Array, h: Array, s: Array) -> Array:
        features = (data * s[0]).reshape(math.prod(data.shape[:-1]), data.shape[-1]).T
        return sum_rows_at(xp, features, positions(xp, h[0], self.out_dim, "raise", "h"), self.out_dim).T

    def backward(self, xp: Backend, grad: Array, h: Array, s: Array) -> Array:
        return grad.take(positions(xp, h[0], self.out_dim, "wrap"), axis=-1) * s[0]


def _spectrum(xp: Backend, signal: Array) -> Array:
    spectrum = xp.fft.fft(signal)
    return xp.stack([spectrum.real, spectrum.imag], axis=-1)


def _signal(xp: Backend, spectrum: Array) -> Array:
    return xp.fft.ifft(spectrum[..., 0::2] + 1j * spectrum[..., 1::2], norm="forward").real


@operator("_contrib_fft")
class Fft(LastAxisMap):
    """The Fourier transform of the last axis, with real and imaginary parts in turn."""

    compute_size: int = 128

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (*shapes.data[:-1], 2 * self.length(shapes))

    def forward(self, xp: Backend, data: Array) -> Array:
        return _spectrum(xp, data)

    def backward(self, xp: Backend, grad: Array) -> Array:
        return _signal(xp, grad)


@operator("_contrib_ifft")
class Ifft(LastAxisMap):
    """The real part of the inverse of `fft`, not divided by the length."""

    compute_size: int = 128

    def infer_shape(self, shapes: Shapes) -> None:
        require(self.length(shapes) % 2 == 0, f"the last axis of data {shapes.data} must hold pairs")
        shapes.out = (*shapes.data[:-1], self.length(shapes) // 2)

    def forward(self, xp: Backend, data: Array) -> Array:
        return _signal(xp, data)

    def backward(self, xp: Backend, grad: Array) -> Array:
        return _spectrum(xp, grad)
