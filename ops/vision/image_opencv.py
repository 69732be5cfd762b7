"""The operators that OpenCV computes, as it does for MXNet: resizing and borders."""

from typing import Annotated, Any, NoReturn

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOAT32, FLOAT64, INT32
from mxparams.ops.errors import InvalidValue, Unsupported, import_extra, require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Between, NonNegative, Positive, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import known

Interpolation = Annotated[int, Between(0, 6)]
NEAREST, LINEAR, CUBIC, AREA, LANCZOS = range(5)
BY_DIRECTION, AT_RANDOM = 9, 10  # MXNet's two additions to OpenCV's methods


def opencv() -> Any:
    """The module `cv2`."""
    return import_extra("cv2", "image", "working on images")


def resized(picture: Array, width: int, height: int, interp: int) -> Array:
    """A NumPy picture, with its channels last, at another size."""
    cv2 = opencv()
    try:
        return cv2.resize(picture, (width, height), interpolation=interp).reshape(height, width, -1)
    except cv2.error:
        raise InvalidValue(
            f"cannot resize a {picture.dtype} picture of shape {picture.shape} "
            f"to {width}x{height} with interpolation {interp}"
        ) from None


def with_short_side(height: int, width: int, side: int) -> tuple[int, int]:
    """The height and width of a picture once it is scaled so that its shorter side is `side`."""
    shorter = min(height, width)
    require(shorter > 0, f"a picture of {width}x{height} has no pixels to resize")
    return height * side // shorter, width * side // shorter


def suited_interpolation(height: int, width: int, new_height: int, new_width: int) -> int:
    """Cubic to enlarge both sides, by area to reduce both, and else linear."""
    if new_height > height and new_width > width:
        return CUBIC
    return AREA if new_height < height and new_width < width else LINEAR


class _OpenCV(Operator):
    accepts = (FLOAT32, FLOAT64, np.dtype("uint8"), INT32)
    on_host = True


@operator("_image_resize")
class Resize(_OpenCV):
    """Resizes a picture (HWC) or a batch (NHWC) to `size`: a width and a height, or one length for both.

    With `keep_ratio`, one length is that of the shorter side.
    """

    size: tuple[Positive, ...] = ()
    keep_ratio: bool = False
    interp: Interpolation = LINEAR

    def check(self) -> None:
        size = self.size
        require(len(size) in (1, 2), f"size must be one length, or a width and a height, not {size}")

    def infer_shape(self, shapes: Shapes) -> None:
        *batch, height, width, channels = shapes.of_rank("data", 3, 4)
        if not self.keep_ratio or len(self.size) == 2:
            shapes.out = (*batch, self.size[-1], self.size[0], channels)
        elif known(height, width):
            shapes.out = (*batch, *with_short_side(height, width, self.size[0]), channels)

    def forward(self, xp: Backend, data: Array, *, out_shape: Shape) -> Array:
        height, width = out_shape[-3:-1]
        if data.ndim == 3:
            return resized(data, width, height, self.interp)
        return np.array([resized(picture, width, height, self.interp) for picture in data], data.dtype)

    def backward(self, grad: Array) -> NoReturn:
        raise Unsupported("it has no gradient; contrib.BilinearResize2D has one")


@operator("_cvimresize")
class ResizeTo(_OpenCV):
    """Resizes a picture (HWC) to `w` by `h` pixels."""

    w: Positive
    h: Positive
    interp: Interpolation = LINEAR

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (self.h, self.w, shapes.of_rank("data", 3)[2])

    def forward(self, xp: Backend, data: Array) -> Array:
        return resized(data, self.w, self.h, self.interp)


@operator("_cvcopyMakeBorder")
class Border(_OpenCV):
    """Surrounds a picture (HWC) with a border of one of OpenCV's types.

    Type 0 is plain: of the colour `values`, or else with `value` in the first three channels.
    """

    top: NonNegative
    bot: NonNegative
    left: NonNegative
    right: NonNegative
    type: int = 0
    value: float = 0.0
    values: tuple[float, ...] = ()

    def check(self) -> None:
        require(0 <= self.type & ~16 <= 4, f"type must be a border type of OpenCV, 0 to 4, not {self.type}")
        require(len(self.values) <= 4, f"values must be at most 4 numbers, not {self.values}")

    def infer_shape(self, shapes: Shapes) -> None:
        height, width, channels = shapes.of_rank("data", 3)
        require(not known(channels) or channels <= 4, f"data must have at most 4 channels, not {channels}")
        shapes.out = (height + self.top + self.bot, width + self.left + self.right, channels)

    def forward(self, xp: Backend, data: Array, *, out_shape: Shape) -> Array:
        require(data.size, f"data has no pixels: its shape is {data.shape}")
        margins, colour = (self.top, self.bot, self.left, self.right), self.values or (self.value,) * 3
        return opencv().copyMakeBorder(data, *margins, self.type, value=colour).reshape(out_shape)
