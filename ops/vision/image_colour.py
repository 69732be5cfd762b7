"""Operators that change a picture's colours.

They draw from the stream that MXNet's do, so a seed gives the same changes. MXNet has them on the CPU
only; here they run on a GPU too.
"""

import math
from collections.abc import Callable
from typing import Annotated, Any, ClassVar

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.errors import require
from mxparams.ops.options import Between
from mxparams.ops.registry import declare, operator
from mxparams.ops.vision.image_layout import OnPicture

LUMA = (0.299, 0.587, 0.114)  # the shares of red, green and blue in grey
# The principal components of ImageNet's colours, one in each column.
EIGENVALUES = np.array([55.46, 4.794, 1.148])
EIGENVECTORS = np.array([[-0.5675, 0.7192, 0.4009], [-0.5808, -0.0045, -0.8140], [-0.5836, -0.6948, 0.4203]])

Change = Callable[[Backend, Array, Any], Array]  # from float32 pixels and an amount to new pixels


def _brightness(xp: Backend, pixels: Array, factor: float) -> Array:
    return pixels * factor


def _contrast(xp: Backend, pixels: Array, factor: float) -> Array:
    grey = pixels @ xp.asarray(LUMA, FLOAT32) if pixels.shape[2] == 3 else pixels
    return pixels * factor + (1 - factor) * grey.mean()


def _saturation(xp: Backend, pixels: Array, factor: float) -> Array:
    if pixels.shape[2] == 1:
        return pixels
    # MXNet's grey has only the blue term. Training recipes were tuned with that, so it stays.
    return pixels * factor + pixels[..., 2:] * LUMA[2] * (1 - factor)


def _hue(xp: Backend, pixels: Array, turns: float) -> Array:
    """Turning the hue keeps each pixel's highest and lowest value, and moves the channels between them."""
    if pixels.shape[2] == 1:
        return pixels
    red, green, blue = xp.moveaxis(pixels, -1, 0)
    high, low = xp.maximum(xp.maximum(red, green), blue), xp.minimum(xp.minimum(red, green), blue)
    chroma = high - low
    lead = xp.where(high == green, blue - red + 2 * chroma, red - green + 4 * chroma)
    sixths = xp.where(high == red, green - blue, lead) / xp.where(chroma > 0, chroma, 1) + 6 * turns
    # A channel is at its highest within one sixth of its own hue, and at its lowest beyond two.
    distances = (abs((sixths + (3 - own)) % 6 - 3) for own in (0, 2, 4))
    return xp.stack([low + chroma * (2 - distance).clip(0, 1) for distance in distances], axis=-1)


def _lighting(xp: Backend, pixels: Array, weights: Any) -> Array:
    if pixels.shape[2] == 1:
        return pixels
    return pixels + xp.asarray(EIGENVECTORS @ (EIGENVALUES * weights), FLOAT32)


def _apply_change(xp: Backend, data: Array, change: Change, amount: Any) -> Array:
    pixels = change(xp, data.astype(FLOAT32), amount)
    return (pixels.clip(0, 255) if data.dtype == np.uint8 else pixels).astype(data.dtype, copy=False)


def _uniform(rng: Any, low: float, high: float) -> float:
    return low + (high - low) * float(rng.host_uniform((1,))[0])


def _normal_pair(rng: Any) -> tuple[float, float]:
    """Two standard normal values by the polar method, in the order of C++'s library."""
    while True:
        x, y = _uniform(rng, -1, 1), _uniform(rng, -1, 1)
        if 0 < (radius := x * x + y * y) <= 1:
            scale = math.sqrt(-2 * math.log(radius) / radius)
            return y * scale, x * scale


def _shuffle(rng: Any, items: list[Any]) -> list[Any]:
    """The items as C++'s `shuffle` leaves them."""
    for index in range(1, len(items)):
        place = int(_uniform(rng, 0, index + 1))
        items[index], items[place] = items[place], items[index]
    return items


class _Recolouring(OnPicture):
    """As in MXNet, the gradient passes through unchanged."""

    def backward(self, grad: Array) -> Array:
        return grad


class _ByRandomFactor(_Recolouring):
    min_factor: Annotated[float, Between(0)]
    max_factor: Annotated[float, Between(0)]
    change: ClassVar[Any]

    def forward(self, xp: Backend, data: Array, *, rng: Any) -> Array:
        return _apply_change(xp, data, self.change, _uniform(rng, self.min_factor, self.max_factor))


for _name, _change, _summary in (
    ("brightness", _brightness, "Multiplies a picture (HWC) by a random factor."),
    ("contrast", _contrast, "Scales a picture's distance from its mean grey by a random factor."),
    ("saturation", _saturation, "Scales each pixel's distance from grey by a random factor."),
    ("hue", _hue, "Turns a picture's hues by a random number of full circles."),
):
    declare(f"_image_random_{_name}", _ByRandomFactor, _summary, change=_change)


@operator("_image_random_color_jitter")
class ColourJitter(_Recolouring):
    """Changes brightness, contrast, saturation and hue in a random order, each by at most its amount."""

    brightness: float
    contrast: float
    saturation: float
    hue: float

    def forward(self, xp: Backend, data: Array, *, rng: Any) -> Array:
        steps = [
            (_brightness, 1, self.brightness),
            (_contrast, 1, self.contrast),
            (_saturation, 1, self.saturation),
            (_hue, 0, self.hue),
        ]
        for change, neutral, most in _shuffle(rng, steps):
            if most > 0:
                data = _apply_change(xp, data, change, neutral + _uniform(rng, -most, most))
        return data


@operator("_image_adjust_lighting")
class Lighting(_Recolouring):
    """Adds the three principal components of ImageNet's colours, weighted by `alpha`, to a picture."""

    alpha: tuple[float, ...]

    def check(self) -> None:
        require(len(self.alpha) == 3, f"alpha must be 3 numbers, not {self.alpha}")

    def forward(self, xp: Backend, data: Array) -> Array:
        return _apply_change(xp, data, _lighting, self.alpha)


@operator("_image_random_lighting")
class RandomLighting(_Recolouring):
    """`adjust_lighting` with normal weights of deviation `alpha_std`, as AlexNet was trained."""

    alpha_std: float = 0.05

    def forward(self, xp: Backend, data: Array, *, rng: Any) -> Array:
        weights = (*_normal_pair(rng), *_normal_pair(rng))[:3]
        return _apply_change(xp, data, _lighting, [self.alpha_std * weight for weight in weights])
