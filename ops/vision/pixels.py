"""Images as `pixels`: a row of channels for each pixel of each plane.

A plane is an image, or a share of its channels that is read at points of its own.
"""

import math
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import require
from mxparams.ops.options import Shape
from mxparams.ops.strided import permuted


def check_size(option: str, size: Shape) -> None:
    """Raise unless an option is a height and a width."""
    require(len(size) == 2 and min(size) > 0, f"{option} must be a height and a width, but it is {size}")


def to_pixels(xp: Backend, images: Array, groups: int = 1, interleaved: int = 1) -> Array:
    """Images as a row for each pixel of each plane; an image has `groups * interleaved` planes.

    The channels fall into consecutive `groups`, and within each they go to `interleaved` planes in turn.
    """
    split = images.reshape(_split(images.shape, groups, interleaved))
    pixels = xp.ascontiguousarray(permuted(xp, split, (0, 2, 1)))
    return pixels.reshape(math.prod(pixels.shape[:2]), pixels.shape[2])


def blank_pixels(xp: Backend, shape: Shape, dtype: Any, groups: int = 1, interleaved: int = 1) -> Array:
    """`to_pixels` of zeros."""
    outer, channels, inner = _split(shape, groups, interleaved)
    return xp.zeros((outer * inner, channels), dtype)


def to_images(pixels: Array, shape: Shape, groups: int = 1, interleaved: int = 1) -> Array:
    """The inverse of `to_pixels`."""
    outer, channels, inner = _split(shape, groups, interleaved)
    return pixels.reshape(outer, inner, channels).swapaxes(1, 2).reshape(shape)


def renumbered(places: Array, count: int) -> tuple[Array, Array]:
    """Those of `count` pixels that are among the places, and the places as numbers of those. On the host."""
    is_touched, numbers = np.zeros(count, bool), np.empty(count, np.int32)
    is_touched[places] = True
    (touched,) = is_touched.nonzero()
    numbers[touched] = np.arange(len(touched))
    return touched, numbers[places]


def _split(shape: Shape, groups: int, interleaved: int) -> Shape:
    batch, channels, height, width = shape
    return batch * groups, channels // (groups * interleaved), interleaved * height * width
