"""The idx files of MNIST and its look-alikes, plain or gzipped."""

import gzip
import math
import struct
import zlib
from typing import BinaryIO

import numpy as np

from mxparams._formats.files import HEAD_SIZE, FilePath, reading, wrong_format
from mxparams.ops.errors import InvalidValue, require

_CHUNK = 2**20


def read_idx(path: FilePath, ndim: int) -> np.ndarray:
    """The bytes in an idx file, as an array of `ndim` dimensions: 3 for images, 1 for labels."""
    with reading(path) as stream:
        compressed = stream.read(2) == b"\x1f\x8b"
        stream.seek(0)
        try:
            return _read(gzip.GzipFile(fileobj=stream) if compressed else stream, ndim)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InvalidValue(f"truncated or damaged gzip data: {error}") from None


def _read(stream: BinaryIO | gzip.GzipFile, ndim: int) -> np.ndarray:
    head = stream.read(HEAD_SIZE)
    if len(head) < 4 or not head.startswith(b"\0\0\x08"):
        raise wrong_format(head, "an MNIST idx file of bytes")
    require(head[3] == ndim, f"it has {head[3]} dimensions, not {ndim}; are images and labels swapped?")
    start = 4 + 4 * ndim
    require(len(head) >= start, "truncated: it ends inside its header")
    shape = struct.unpack_from(f">{ndim}I", head, 4)
    size = math.prod(shape)
    require(size, f"it holds no data: its shape is {shape}")
    data = bytearray(head[start:])
    # In chunks, so that memory follows what is really there. Reading past the end checks a gzip's sum.
    while len(data) <= size and (chunk := stream.read(_CHUNK)):
        data += chunk
    require(len(data) >= size, f"truncated or damaged: shape {shape} needs {size} bytes, found {len(data)}")
    return np.frombuffer(data, np.uint8, size).reshape(shape)
