"""`Image`: Java's helpers for pictures. A uint8 NumPy array (HWC, RGB) stands for a `BufferedImage`."""

import random
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from mxparams import image
from mxparams._formats.files import FilePath
from mxparams.io import pictures
from mxparams.javaapi.ndarray import NDArray
from mxparams.javaapi.operands import native
from mxparams.ops.errors import require
from mxparams.ops.vision.image_opencv import opencv

_STROKE, _FONT_SCALE, _WHITE = 3, 0.45, (255, 255, 255)
_PNG_GREYS = (0, 4)  # the colour types without and with an alpha channel


def rgb_pixels(name: str, picture: Any) -> np.ndarray:
    """A javaapi, `mx.nd`, NumPy or Pillow picture as a NumPy array, checked to be RGB bytes."""
    pixels = np.asarray(picture)
    require(
        pixels.dtype == np.uint8 and pixels.ndim == 3 and pixels.shape[2] == 3,
        f"{name} must be uint8 of shape (height, width, 3), but is {pixels.dtype} of shape {pixels.shape}",
    )
    return pixels


def drawn_pixels(encoded: bytes) -> np.ndarray:
    """The RGB bytes that the JVM gets by reading a picture file with `ImageIO` and drawing it on black."""
    if encoded.startswith(b"\x89PNG"):
        stored = pictures.decode(encoded, pictures.UNCHANGED)
        most, colour_type = np.iinfo(stored.dtype).max, encoded[25]
        if stored.ndim == 2 and (chunk := encoded.find(b"tRNS", 0, encoded.find(b"IDAT"))) > 0:
            # One shade of grey is transparent, which OpenCV ignores.
            shade = int.from_bytes(encoded[chunk + 4 : chunk + 6], "big")
            stored = np.dstack([stored, stored, stored, (stored != shade) * most])
        if stored.ndim == 3 and stored.shape[2] == 4:
            rgb, alpha = stored[..., 2::-1] / most, stored[..., 3:] / most
            if colour_type in _PNG_GREYS:  # Java takes grey with alpha for linear light, and makes it sRGB
                rgb = np.where(rgb <= 0.0031308, 12.92 * rgb, 1.055 * rgb ** (1 / 2.4) - 0.055)
            return np.rint(np.rint(255 * rgb) * np.rint(255 * alpha) / 255).astype(np.uint8, order="C")
    cv2 = opencv()
    pixels = pictures.decode(encoded, pictures.COLOUR | cv2.IMREAD_IGNORE_ORIENTATION)
    return cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)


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
