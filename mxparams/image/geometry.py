"""Resizing, cropping and rotating. Pictures are HWC, and a size is a width and a height."""

import math
import random
import warnings
from numbers import Number
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams._frontend.array_kinds import on_either_kind
from mxparams._frontend.wrapper import unwrapping
from mxparams.ndarray import NDArray
from mxparams.ops.errors import FailedCheck, InvalidType, require
from mxparams.ops.vision import image_opencv as cv

__all__ = [
    "center_crop",
    "copyMakeBorder",
    "fixed_crop",
    "imresize",
    "imrotate",
    "random_crop",
    "random_rotate",
    "random_size_crop",
    "resize_short",
    "scale_down",
]

Size = tuple[int, int]
Window = tuple[int, int, int, int]  # x, y, width and height
Cropped = tuple[NDArray, Window]  # the picture, and where it came from

_CROP_ATTEMPTS = 10


@unwrapping
@on_either_kind
def imresize(src: NDArray, w: int, h: int, *args: Any, **kwargs: Any) -> NDArray:
    """The picture at another size. `interp` is one of OpenCV's methods, linear unless given."""
    return nd._internal._cvimresize(src, w, h, *args, **kwargs)


@unwrapping
@on_either_kind
def copyMakeBorder(src: NDArray, top: int, bot: int, left: int, right: int, *args: Any, **kwargs: Any) -> Any:
    """The picture within a border of one of OpenCV's kinds (`type`); a plain one has the colour `values`."""
    return nd._internal._cvcopyMakeBorder(src, top, bot, left, right, *args, **kwargs)


def _get_interp_method(interp: int, sizes: tuple[int, ...] = ()) -> int:
    """One of OpenCV's methods. 9 chooses by `sizes`, the old and new height and width, and 10 at random."""
    if interp == cv.AT_RANDOM:
        return random.randint(cv.NEAREST, cv.LANCZOS)
    if interp == cv.BY_DIRECTION:
        return cv.suited_interpolation(*sizes) if sizes else cv.CUBIC
    require(interp in range(cv.LANCZOS + 1), f"interp must be 0 to 4, 9 or 10, not {interp!r}")
    return interp


def size_of(src: NDArray) -> Size:
    """A picture's width and height."""
    require(len(src.shape) == 3, f"a picture has a height, a width and channels, not the shape {src.shape}")
    return src.shape[1], src.shape[0]


def resize_to(src: NDArray, size: Size, interp: int) -> NDArray:
    """`imresize` that also takes the methods 9 and 10."""
    width, height = size
    return imresize(src, width, height, _get_interp_method(interp, (*src.shape[:2], height, width)))


@unwrapping
@on_either_kind
def resize_short(src: NDArray, size: int, interp: int = 2) -> NDArray:
    """The picture scaled so that its shorter side is `size`."""
    width, height = size_of(src)
    return resize_to(src, cv.with_short_side(height, width, size)[::-1], interp)


def scale_down(src_size: Size, size: Size) -> Size:
    """`size`, reduced in proportion as far as is needed to fit into `src_size`."""
    fitted: list[float] = [*size]
    for side in (1, 0):
        if fitted[side] > src_size[side]:
            fitted[1 - side] = fitted[1 - side] * src_size[side] / fitted[side]
            fitted[side] = src_size[side]
    return int(fitted[0]), int(fitted[1])


@unwrapping
@on_either_kind
def fixed_crop(
    src: NDArray, x0: int, y0: int, w: int, h: int, size: Size | None = None, interp: int = 2
) -> NDArray:
    """The `w` by `h` pixels at `x0`, `y0`, resized to `size` if that is given."""
    part = src[y0 : y0 + h, x0 : x0 + w]
    return part if size is None or size == (w, h) else resize_to(part, size, interp)


def _crop_anywhere(src: NDArray, window: Size, size: Size, interp: int) -> Cropped:
    x, y = (random.randint(0, whole - part) for whole, part in zip(size_of(src), window))
    return fixed_crop(src, x, y, *window, size, interp), (x, y, *window)


@unwrapping
@on_either_kind
def random_crop(src: NDArray, size: Size, interp: int = 2) -> Cropped:
    """A random part of this size, enlarged if the picture is too small, and where it lay."""
    return _crop_anywhere(src, scale_down(size_of(src), size), size, interp)


@unwrapping
@on_either_kind
def center_crop(src: NDArray, size: Size, interp: int = 2) -> Cropped:
    """The central part of this size, enlarged if the picture is too small, and where it lay."""
    window = scale_down(size_of(src), size)
    x, y = ((whole - part) // 2 for whole, part in zip(size_of(src), window))
    return fixed_crop(src, x, y, *window, size, interp), (x, y, *window)


def area_argument(area: Any, others: dict[str, Any]) -> Any:
    """`area`, unless it is among the other arguments under its old name."""
    if unknown := sorted(set(others) - {"min_area"}):
        raise FailedCheck(f"a random-sized crop has no arguments {unknown}")
    if others:
        warnings.warn("min_area is now called area", DeprecationWarning, stacklevel=3)
    return others.get("min_area", area)


@unwrapping
@on_either_kind
def random_size_crop(
    src: NDArray, size: Size, area: Any, ratio: tuple[float, float], interp: int = 2, **kwargs: Any
) -> Cropped:
    """A random part, resized to `size`, and where it lay.

    `area` bounds its share of the picture (one number is the least), and `ratio` its width over its
    height. If ten draws do not fit, it is the central part.
    """
    area = area_argument(area, kwargs)
    least, most = area if np.ndim(area) else (area, 1.0)
    width, height = size_of(src)
    for _ in range(_CROP_ATTEMPTS):
        pixels = random.uniform(least, most) * (height * width)
        aspect = math.exp(random.uniform(math.log(ratio[0]), math.log(ratio[1])))
        window = round(math.sqrt(pixels * aspect)), round(math.sqrt(pixels / aspect))
        if 0 < window[0] <= width and 0 < window[1] <= height:
            return _crop_anywhere(src, window, size, interp)
    return center_crop(src, size, interp)


@unwrapping
@on_either_kind
def imrotate(src: NDArray, rotation_degrees: Any, zoom_in: bool = False, zoom_out: bool = False) -> NDArray:
    """Float32 CHW or NCHW data, turned anticlockwise by one angle, or by one for each picture of a batch.

    `zoom_in` leaves no empty corners, and `zoom_out` cuts nothing off.
    """
    require(not (zoom_in and zoom_out), "imrotate: zoom_in and zoom_out exclude each other")
    if src.dtype is not np.float32:
        raise InvalidType(f"imrotate needs float32 data, as ToTensor gives, not {src.dtype.__name__}")
    require(src.ndim in (3, 4), f"imrotate needs CHW or NCHW data, not the shape {src.shape}")
    if src.ndim == 3:
        if not isinstance(rotation_degrees, Number):
            raise InvalidType("imrotate: the angle for a single picture must be a number")
        return imrotate(src.expand_dims(0), rotation_degrees, zoom_in, zoom_out)[0]

    count, _, height, width = src.shape
    degrees = [rotation_degrees] * count if isinstance(rotation_degrees, Number) else rotation_degrees
    angles = np.radians(np.asarray(degrees, np.float64)).reshape(-1, 1, 1)
    require(len(angles) == count, f"imrotate: there are {len(angles)} angles for {count} pictures")
    cos, sin = np.cos(angles), np.sin(angles)
    # How many times larger than the picture the upright box around the turned picture is.
    growth = abs(cos) + abs(sin) * max(height / width, width / height)
    zoom = growth if zoom_out else 1 / growth if zoom_in else 1
    half_width, half_height = (width - 1) / 2, (height - 1) / 2
    x, y = np.arange(width) - half_width, np.arange(height)[:, None] - half_height
    across = zoom * (x * cos - y * sin) / (half_width or 1)
    down = zoom * (x * sin + y * cos) / (half_height or 1)
    return nd.BilinearSampler(src, nd.array(np.stack([across, down], axis=1), src.context))


@unwrapping
@on_either_kind
def random_rotate(
    src: NDArray, angle_limits: tuple[float, float], zoom_in: bool = False, zoom_out: bool = False
) -> NDArray:
    """`imrotate` with an angle between the limits, drawn for each picture from `np.random`."""
    angles = np.random.uniform(*angle_limits, size=None if src.ndim == 3 else len(src))
    return imrotate(src, angles, zoom_in, zoom_out)
