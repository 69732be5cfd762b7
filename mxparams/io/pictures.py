"""Picture files (JPEG, PNG and whatever else OpenCV knows) as NumPy arrays in OpenCV's order, BGR."""

from typing import Any

import numpy as np

from mxparams._formats.files import HEAD_SIZE, recognise
from mxparams.ops.errors import InvalidValue
from mxparams.ops.vision.image_opencv import opencv

UNCHANGED, GREY, COLOUR = -1, 0, 1
_APP1, _START_OF_SCAN = 0xE1, 0xDA  # JPEG's markers


def decode(encoded: Any, flag: int) -> np.ndarray:
    """The pixels in the bytes of a picture file, read with one of OpenCV's `imread` flags."""
    cv2, raw = opencv(), np.frombuffer(encoded, np.uint8)
    try:
        pixels = cv2.imdecode(raw, flag)
    except cv2.error:  # no bytes at all, or a header that promises too many
        pixels = None
    if pixels is None:
        head = raw[:HEAD_SIZE].tobytes()
        kind = {"an image": "truncated or damaged", None: f"unknown data that starts with {head[:16]!r}"}
        found = recognise(head)
        raise InvalidValue(f"cannot decode the picture: it is {kind.get(found, found)}")
    return pixels


def orientation_flag(encoded: Any) -> int:
    """The flag by which `decode` turns what MXNet's OpenCV turns: a JPEG whose first APP1 segment is Exif."""
    data, start = np.frombuffer(encoded, np.uint8), 2
    is_jpeg = data[:2].tobytes() == b"\xff\xd8"
    while is_jpeg and len(segment := data[start : start + 8].tobytes()) == 8:
        if segment[1] == _APP1 and segment[4:] == b"Exif":
            return 0
        if segment[0] != 0xFF or segment[1] in (_APP1, _START_OF_SCAN):
            break
        start += 2 + int.from_bytes(segment[2:4], "big")
    return opencv().IMREAD_IGNORE_ORIENTATION


def encode(pixels: Any, extension: str, quality: int) -> bytes:
    """A picture file's bytes. `quality` is JPEG's, up to 100, or PNG's level of compression, up to 9."""
    cv2, pixels = opencv(), np.asarray(pixels)
    jpeg = [cv2.IMWRITE_JPEG_QUALITY, int(quality)]
    settings = {".jpg": jpeg, ".jpeg": jpeg, ".png": [cv2.IMWRITE_PNG_COMPRESSION, min(int(quality), 9)]}
    try:
        done, encoded = cv2.imencode(extension, pixels, settings.get(extension.lower(), []))
    except cv2.error:
        done = False
    if not done:
        raise InvalidValue(f"cannot encode {pixels.dtype} pixels of shape {pixels.shape} as {extension!r}")
    return encoded.tobytes()
