"""Pictures from files and bytes, as uint8 arrays of height, width and channels on the CPU."""

from typing import Any

import numpy as np

from mxparams._formats.files import FilePath, reading
from mxparams._frontend.array_kinds import as_default_kind
from mxparams._frontend.wrapper import unwrapping
from mxparams.context import cpu
from mxparams.executor.devices import device_of
from mxparams.io import arguments, pictures
from mxparams.ndarray import NDArray
from mxparams.ndarray.ndarray import wrap
from mxparams.ops.errors import kind_of, require
from mxparams.ops.vision.image_opencv import opencv


@unwrapping
def imdecode(
    buf: Any, flag: int = 1, to_rgb: bool = True, out: NDArray | None = None, name: Any = None
) -> Any:
    """The picture in a file's bytes: grey if `flag` is 0, else RGB, or BGR without `to_rgb`."""
    if isinstance(buf, NDArray):
        require(buf.dtype == np.uint8, f"imdecode: buf must hold uint8, not {buf._spec.dtype}")
        buf = buf.asnumpy()
    require(
        isinstance(buf, bytes | bytearray | memoryview | np.ndarray),
        f"imdecode: buf must be the bytes of a picture file, not {kind_of(buf)}; imread takes a name",
    )
    cv2, coloured = opencv(), arguments.integer("flag", int(flag), 0) > 0
    # MXNet turns a camera's picture upright, but leaves one that starts with a JFIF segment as stored.
    is_jfif = np.frombuffer(buf, np.uint8)[6:11].tobytes() == b"JFIF\0"
    orientation = cv2.IMREAD_IGNORE_ORIENTATION if is_jfif else pictures.orientation_flag(buf)
    pixels = pictures.decode(buf, int(coloured) | orientation)
    if coloured and to_rgb:
        cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB, pixels)
    picture = wrap(pixels if coloured else pixels.reshape(*pixels.shape, 1), device_of(cpu()))
    return as_default_kind(picture) if out is None else picture.copyto(out)


def imread(
    filename: FilePath, flag: int = 1, to_rgb: bool = True, out: NDArray | None = None, name: Any = None
) -> Any:
    """The picture in a file: grey if `flag` is 0, else RGB, or BGR without `to_rgb`."""
    with reading(filename) as stream:
        return imdecode(stream.read(), flag, to_rgb, out)
