"""Operators that crop and flip pictures, and turn them into a network's input."""

from typing import Any, ClassVar

from mxparams.ops import dtypes as types
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import NonNegative, Positive, Shape
from mxparams.ops.registry import declare, operator
from mxparams.ops.shapes import known


def check_channels(shape: Shape, axis: int) -> None:
    """Raise unless a picture of this shape is grey or has three colours."""
    channels = shape[axis]
    require(
        not known(channels) or channels in (1, 3),
        f"data must have 1 or 3 channels on axis {axis % len(shape)}, but has shape {shape}",
    )


class OnPicture(Operator):
    """An operator that changes one picture (HWC) and keeps its shape."""

    accepts = types.NUMBERS

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same()
        check_channels(shapes.of_rank("data", 3), -1)


@operator("_image_to_tensor")
class ToTensor(Operator):
    """Turns pictures (HWC or NHWC) of values up to 255 into float32 (CHW or NCHW) of values up to 1."""

    accepts = types.NUMBERS

    def infer_shape(self, shapes: Shapes) -> None:
        *batch, height, width, channels = shapes.of_rank("data", 3, 4)
        shapes.out = (*batch, channels, height, width)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = types.FLOAT32

    def forward(self, xp: Backend, data: Array) -> Array:
        planes = xp.moveaxis(data, -1, -3).astype(types.FLOAT32, order="C")
        planes /= 255
        return planes

    def backward(self, xp: Backend, grad: Array) -> Array:
        return xp.moveaxis(grad, -3, -1) / 255


@operator("_image_normalize")
class Normalize(Operator):
    """Gives `(data - mean) / std` for CHW or NCHW data. Each is one number, or one for each channel."""

    mean: tuple[float, ...] = (0.0,) * 4
    std: tuple[float, ...] = (1.0,) * 4
    accepts = types.NUMBERS

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same()
        shape = shapes.of_rank("data", 3, 4)
        check_channels(shape, -3)
        for name, values in (("mean", self.mean), ("std", self.std)):
            require(
                not known(shape[-3]) or len(values) in (1, shape[-3]) or name not in self.settings(),
                f"{name} must be one number or one for each of the {shape[-3]} channels, not {values}",
            )

    def forward(self, xp: Backend, data: Array) -> Array:
        centered = data - _by_channel(xp, self.mean, data)
        centered /= _by_channel(xp, self.std, data)
        return centered.astype(data.dtype, copy=False)

    def backward(self, xp: Backend, grad: Array) -> Array:
        return grad / _by_channel(xp, self.std, grad)


def _by_channel(xp: Backend, values: tuple[float, ...], data: Array) -> Array:
    return xp.asarray(values[: data.shape[-3]], types.FLOAT32).reshape(-1, 1, 1)


@operator("_image_crop")
class Crop(Operator):
    """The part of pictures (HWC or NHWC) of this width and height whose top left corner is at `x`, `y`."""

    x: NonNegative
    y: NonNegative
    width: Positive
    height: Positive
    accepts = types.NUMBERS

    def infer_shape(self, shapes: Shapes) -> None:
        *batch, height, width, channels = shape = shapes.of_rank("data", 3, 4)
        check_channels(shape, -1)
        require(
            not known(height, width) or (self.x + self.width <= width and self.y + self.height <= height),
            f"{self.width}x{self.height} pixels at x={self.x}, y={self.y} lie outside data of shape {shape}",
        )
        shapes.out = (*batch, self.height, self.width, channels)

    def _part(self, pictures: Array) -> Array:
        return pictures[..., self.y : self.y + self.height, self.x : self.x + self.width, :]

    def forward(self, xp: Backend, data: Array) -> Array:
        return self._part(data)

    def backward(self, xp: Backend, grad: Array, shapes: list[Shape]) -> Array:
        whole = xp.zeros(shapes[0], grad.dtype)
        self._part(whole)[...] = grad
        return whole


class _Flip(OnPicture):
    axis: ClassVar[int]

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.flip(data, self.axis)

    def backward(self, xp: Backend, grad: Array) -> Array:
        return xp.flip(grad, self.axis)


class _RandomFlip(OnPicture):
    axis: ClassVar[int]

    def forward(self, xp: Backend, data: Array, *, rng: Any, memo: Any) -> Array:
        memo.flipped = rng.serial_uniform((2,))[1] >= 0.5  # C++ tosses a coin with two words
        return xp.where(memo.flipped, xp.flip(data, self.axis), data)

    def backward(self, xp: Backend, grad: Array, memo: Any) -> Array:
        return xp.where(memo.flipped, xp.flip(grad, self.axis), grad)


declare("_image_flip_left_right", _Flip, "Mirrors a picture (HWC).", axis=1)
declare("_image_flip_top_bottom", _Flip, "Turns a picture (HWC) upside down.", axis=0)
declare("_image_random_flip_left_right", _RandomFlip, "Mirrors a picture (HWC), half of the time.", axis=1)
declare(
    "_image_random_flip_top_bottom", _RandomFlip, "Turns a picture upside down, half of the time.", axis=0
)
