"""`Image`: Java's helpers for pictures. A uint8 NumPy array (HWC, RGB) stands for a `BufferedImage`."""

import random
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from mxparams import image
from mxparams.formats.files import FilePath
from mxparams.javaapi.ndarray import NDArray
from mxparams.javaapi.operands import native
from mxparams.ops.errors import require
from mxparams.ops.vision.image_opencv import opencv

_STROKE, _FONT_SCALE, _WHITE = 3, 0.45, (255, 255, 255)


def rgb_pixels(name: str, picture: Any) -> np.ndarray:
    """A javaapi, `mx.nd`, NumPy or Pillow picture as a NumPy array, checked to be RGB bytes."""
    pixels = np.asarray(picture.nd if isinstance(picture, NDArray) else picture)
    require(
        pixels.dtype == np.uint8 and pixels.ndim == 3 and pixels.shape[2] == 3,
        f"{name} must be uint8 of shape (height, width, 3), but is {pixels.dtype} of shape {pixels.shape}",
    )
    return pixels


class Image:
    """Reads, resizes, crops and draws on pictures."""

    @staticmethod
    def imDecode(buf: Any, flag: int = 1, toRGB: bool = True) -> NDArray:
        """The picture in some bytes or a binary stream; grey if `flag` is 0."""
        return NDArray(image.imdecode(buf.read() if hasattr(buf, "read") else buf, flag, toRGB))

    @staticmethod
    def imRead(filename: FilePath, flag: int = 1, toRGB: bool = True) -> NDArray:
        """The picture in a file; grey if `flag` is 0."""
        return NDArray(image.imread(filename, flag, toRGB))

    @staticmethod
    def imResize(src: Any, w: int, h: int, interp: int | None = None) -> NDArray:
        """The picture at another size. `interp` is one of OpenCV's methods, linear unless given."""
        return NDArray(image.imresize(native("src", src), w, h, interp))

    @staticmethod
    def fixedCrop(src: Any, x0: int, y0: int, w: int, h: int) -> NDArray:
        """A copy of the `w` by `h` pixels at `x0`, `y0`."""
        return NDArray(native("src", src).slice((y0, x0), (y0 + h, x0 + w)))

    @staticmethod
    def toImage(src: Any) -> np.ndarray:
        """A copy to draw on, show or save."""
        return rgb_pixels("src", src).copy()

    @staticmethod
    def drawBoundingBox(
        src: np.ndarray, coordinate: Iterable[Mapping[str, int]], names: Iterable[str] | None = None
    ) -> None:
        """Draw boxes, each given by its `xmin`, `ymin`, `xmax` and `ymax`, and their names on `src`."""
        require(
            rgb_pixels("src", src) is src and src.flags.c_contiguous and src.flags.writeable,
            "src must be a NumPy array that can be drawn on, such as toImage gives",
        )
        boxes = [[int(box[edge]) for edge in ("xmin", "ymin", "xmax", "ymax")] for box in coordinate]
        captions = [""] * len(boxes) if names is None else list(names)
        require(len(captions) >= len(boxes), f"there are {len(captions)} names for {len(boxes)} boxes")
        cv2 = opencv()
        for (left, top, right, bottom), caption in zip(boxes, captions):
            colour = [random.randrange(180) for _ in range(3)]  # dark enough for white letters
            cv2.rectangle(src, (left, top), (right, bottom), colour, _STROKE)
            if caption:
                (width, height), _ = cv2.getTextSize(caption, cv2.FONT_HERSHEY_SIMPLEX, _FONT_SCALE, 1)
                cv2.rectangle(src, (left, top - height - _STROKE), (left + width, top), colour, cv2.FILLED)
                cv2.putText(src, caption, (left, top - 1), cv2.FONT_HERSHEY_SIMPLEX, _FONT_SCALE, _WHITE)
