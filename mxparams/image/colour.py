"""Augmenters that change the colours of a float32 RGB picture. As in MXNet, most work in place."""

import math
import random
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams._frontend.array_kinds import on_either_kind
from mxparams._frontend.wrapper import unwrapping
from mxparams.image.augmenters import Augmenter, RandomOrderAug, Sometimes
from mxparams.ndarray import NDArray
from mxparams.ops.vision.image_colour import LUMA

__all__ = [
    "BrightnessJitterAug",
    "ColorJitterAug",
    "ColorNormalizeAug",
    "ContrastJitterAug",
    "HueJitterAug",
    "LightingAug",
    "RandomGrayAug",
    "SaturationJitterAug",
    "color_normalize",
]

# NTSC's colour space has the brightness on its first axis, so the hue is an angle about that axis.
_RGB_TO_YIQ = np.array([LUMA, (0.596, -0.274, -0.321), (0.211, -0.523, 0.311)])
_YIQ_TO_RGB = np.array([(1, 0.956, 0.621), (1, -0.272, -0.647), (1, -1.107, 1.705)])
_LUMINOSITY = (0.21, 0.72, 0.07)


@unwrapping
@on_either_kind
def color_normalize(src: Any, mean: Any, std: Any = None) -> Any:
    """Subtract `mean` and divide by `std`, in place. Either may be None."""
    if mean is not None:
        src -= mean
    if std is not None:
        src /= std
    return src


def _mixed(src: NDArray, matrix: Any) -> NDArray:
    """Each pixel multiplied by a matrix with a row for each new channel."""
    return nd.dot(src, nd.array(np.transpose(matrix), src.context))


def _blend(src: NDArray, most: float, grey: Any = None) -> NDArray:
    """Scale the picture's distance from `grey`, or from black, by a factor within `most` of 1."""
    factor = 1 + random.uniform(-most, most)
    src *= factor
    if grey is not None:
        src += grey * (1 - factor)
    return src


class BrightnessJitterAug(Augmenter):
    """Multiplies by a random factor within `brightness` of 1."""

    def __init__(self, brightness: float) -> None:
        super().__init__(brightness=brightness)
        self.brightness = brightness

    def __call__(self, src: NDArray) -> NDArray:
        return _blend(src, self.brightness)


class ContrastJitterAug(Augmenter):
    """Scales the distance from the picture's mean grey by a random factor within `contrast` of 1."""

    def __init__(self, contrast: float) -> None:
        super().__init__(contrast=contrast)
        self.contrast = contrast

    def __call__(self, src: NDArray) -> NDArray:
        return _blend(src, self.contrast, _mixed(src, [LUMA]).mean())


class SaturationJitterAug(Augmenter):
    """Scales each pixel's distance from its own grey by a random factor within `saturation` of 1."""

    def __init__(self, saturation: float) -> None:
        super().__init__(saturation=saturation)
        self.saturation = saturation

    def __call__(self, src: NDArray) -> NDArray:
        return _blend(src, self.saturation, _mixed(src, [LUMA]))


class ColorJitterAug(RandomOrderAug):
    """Changes brightness, contrast and saturation in a random order."""

    def __init__(self, brightness: float, contrast: float, saturation: float) -> None:
        amounts = {
            BrightnessJitterAug: brightness,
            ContrastJitterAug: contrast,
            SaturationJitterAug: saturation,
        }
        super().__init__([kind(amount) for kind, amount in amounts.items() if amount > 0])


class HueJitterAug(Augmenter):
    """Turns the hues either way by at most `hue` half circles."""

    def __init__(self, hue: float) -> None:
        super().__init__(hue=hue)
        self.hue = hue

    def __call__(self, src: NDArray) -> NDArray:
        angle = math.pi * random.uniform(-self.hue, self.hue)
        cos, sin = math.cos(angle), math.sin(angle)
        return _mixed(src, _YIQ_TO_RGB @ np.array([(1, 0, 0), (0, cos, -sin), (0, sin, cos)]) @ _RGB_TO_YIQ)


class LightingAug(Augmenter):
    """Adds the colours' principal components with weights of deviation `alphastd`, from `np.random`."""

    def __init__(self, alphastd: float, eigval: Any, eigvec: Any) -> None:
        super().__init__(alphastd=alphastd, eigval=eigval, eigvec=eigvec)
        self.alphastd, self.eigval, self.eigvec = alphastd, eigval, eigvec

    def __call__(self, src: NDArray) -> NDArray:
        weights = np.random.normal(0, self.alphastd, 3) * np.asarray(self.eigval)
        src += nd.array(np.asarray(self.eigvec) @ weights, src.context)
        return src


class ColorNormalizeAug(Augmenter):
    """Subtracts `mean` and divides by `std`. Either may be None."""

    def __init__(self, mean: Any, std: Any) -> None:
        super().__init__(mean=mean, std=std)
        self.mean, self.std = (x if x is None or isinstance(x, NDArray) else nd.array(x) for x in (mean, std))

    def __call__(self, src: NDArray) -> NDArray:
        return color_normalize(src, self.mean, self.std)


class RandomGrayAug(Sometimes):
    """Makes all three channels grey with probability `p`."""

    def _act(self, src: NDArray) -> NDArray:
        return _mixed(src, [_LUMINOSITY] * 3)
