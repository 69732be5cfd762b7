"""Transforms: blocks that change a picture. It is HWC until `ToTensor`, and CHW after that.

A size is a width and a height, or one length for both. `interpolation` is one of OpenCV's methods.
"""

import random
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import numpy as np

from mxparams import image
from mxparams.gluon.block import Block, HybridBlock
from mxparams.gluon.nn import HybridSequential, Sequential
from mxparams.ops.errors import require


class Compose(Sequential):
    """Applies transforms in turn. Hybrid ones that follow each other run as one graph."""

    def __init__(self, transforms: Iterable[Any]) -> None:
        super().__init__()
        given = (step for step in transforms if step is not None)
        for hybrid, run in groupby(given, lambda step: isinstance(step, HybridBlock)):
            steps = list(run)
            if hybrid and len(steps) > 1:
                graph = HybridSequential()
                graph.add(*steps)
                graph.hybridize()
                steps = [graph]
            self.add(*steps)


class RandomApply(Sequential):
    """Applies the block `transforms` with probability `p`."""

    def __init__(self, transforms: Any, p: float = 0.5) -> None:
        super().__init__()
        self.transforms, self.p = transforms, p

    def forward(self, x: Any) -> Any:
        return self.transforms(x) if random.random() <= self.p else x


class Cast(HybridBlock):
    """Converts to a dtype."""

    def __init__(self, dtype: Any = "float32") -> None:
        super().__init__()
        self._dtype = dtype

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return x.astype(self._dtype)


class _ImageOperator(HybridBlock):
    """One function of `F.image` with fixed options."""

    def __init__(self, function: str, *options: Any) -> None:
        super().__init__()
        self._function, self._args = function, options

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return getattr(F.image, self._function)(x, *self._args)


class ToTensor(_ImageOperator):
    """Turns HWC or NHWC values up to 255 into float32 CHW or NCHW values up to 1."""

    def __init__(self) -> None:
        super().__init__("to_tensor")


class Normalize(_ImageOperator):
    """Subtracts `mean` from CHW or NCHW data and divides by `std`: numbers, or one for each channel."""

    def __init__(self, mean: Any = 0.0, std: Any = 1.0) -> None:
        super().__init__("normalize", *(tuple(np.ravel(np.asarray(x)).tolist()) for x in (mean, std)))


class Resize(_ImageOperator):
    """Resizes a picture or a batch. With `keep_ratio`, one length is that of the shorter side."""

    def __init__(self, size: Any, keep_ratio: bool = False, interpolation: int = 1) -> None:
        super().__init__("resize", size, keep_ratio, interpolation)


class CropResize(_ImageOperator):
    """Keeps the part whose top left corner is at `x`, `y`, and resizes it if there is a `size`."""

    def __init__(
        self, x: int, y: int, width: int, height: int, size: Any = None, interpolation: int | None = None
    ) -> None:
        super().__init__("crop", x, y, width, height)
        self._size, self._interpolation = size, interpolation

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        part = super().hybrid_forward(F, x)
        return F.image.resize(part, self._size, interp=self._interpolation) if self._size else part


class RandomFlipLeftRight(_ImageOperator):
    """Mirrors half of the pictures."""

    def __init__(self) -> None:
        super().__init__("random_flip_left_right")


class RandomFlipTopBottom(_ImageOperator):
    """Turns half of the pictures upside down."""

    def __init__(self) -> None:
        super().__init__("random_flip_top_bottom")


def _around_one(most: float) -> tuple[float, float]:
    return max(1 - most, 0), 1 + most


class RandomBrightness(_ImageOperator):
    """Scales the brightness by a random factor within `brightness` of 1."""

    def __init__(self, brightness: float) -> None:
        super().__init__("random_brightness", *_around_one(brightness))


class RandomContrast(_ImageOperator):
    """Scales the contrast by a random factor within `contrast` of 1."""

    def __init__(self, contrast: float) -> None:
        super().__init__("random_contrast", *_around_one(contrast))


class RandomSaturation(_ImageOperator):
    """Scales the saturation by a random factor within `saturation` of 1."""

    def __init__(self, saturation: float) -> None:
        super().__init__("random_saturation", *_around_one(saturation))


class RandomHue(_ImageOperator):
    """Turns the hues either way by at most `hue` full circles."""

    def __init__(self, hue: float) -> None:
        super().__init__("random_hue", *_around_one(hue))


class RandomColorJitter(_ImageOperator):
    """Changes brightness, contrast, saturation and hue in a random order, each by at most its amount."""

    def __init__(
        self, brightness: float = 0, contrast: float = 0, saturation: float = 0, hue: float = 0
    ) -> None:
        super().__init__("random_color_jitter", brightness, contrast, saturation, hue)


class RandomLighting(_ImageOperator):
    """Adds the principal components of ImageNet's colours, with normal weights of deviation `alpha`."""

    def __init__(self, alpha: float) -> None:
        super().__init__("random_lighting", alpha)


class _Crop(Block):
    """One of the crops of `mx.image` with fixed options."""

    def __init__(self, function: Any, size: Any, *options: Any) -> None:
        super().__init__()
        self._function, self._args = function, ((size, size) if np.isscalar(size) else size, *options)

    def forward(self, x: Any) -> Any:
        part, _ = self._function(x, *self._args)
        return part


class CenterCrop(_Crop):
    """Keeps the central part of `size`, enlarged if the picture is too small."""

    def __init__(self, size: Any, interpolation: int = 1) -> None:
        super().__init__(image.center_crop, size, interpolation)


class RandomResizedCrop(_Crop):
    """Keeps a random part, resized to `size`. `scale` bounds its share of the area, `ratio` its shape."""

    def __init__(
        self, size: Any, scale: Any = (0.08, 1.0), ratio: Any = (3 / 4, 4 / 3), interpolation: int = 1
    ) -> None:
        super().__init__(image.random_size_crop, size, scale, ratio, interpolation)


class Rotate(Block):
    """Turns float32 CHW or NCHW data anticlockwise; see `mx.image.imrotate`."""

    def __init__(self, rotation_degrees: Any, zoom_in: bool = False, zoom_out: bool = False) -> None:
        super().__init__()
        self._degrees, self._zoom = rotation_degrees, (zoom_in, zoom_out)

    def forward(self, x: Any) -> Any:
        return image.imrotate(x, self._degrees, *self._zoom)


class RandomRotation(Block):
    """`Rotate` by a random angle between the limits, with probability `rotate_with_proba`."""

    def __init__(
        self, angle_limits: Any, zoom_in: bool = False, zoom_out: bool = False, rotate_with_proba: float = 1.0
    ) -> None:
        super().__init__()
        least, most = angle_limits
        require(least < most, f"angle_limits must be a smaller and a larger angle, not {angle_limits}")
        require(
            0 <= rotate_with_proba <= 1, f"rotate_with_proba must be from 0 to 1, not {rotate_with_proba}"
        )
        self._limits, self._zoom, self._probability = (least, most), (zoom_in, zoom_out), rotate_with_proba

    def forward(self, x: Any) -> Any:
        turned = np.random.random() <= self._probability
        return image.random_rotate(x, self._limits, *self._zoom) if turned else x
