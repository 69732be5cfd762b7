"""Every iterator under the path that MXNet gives it, `mxnet.io.io`."""

from collections.abc import Callable
from typing import NoReturn

from mxparams.io.array_iter import NDArrayIter
from mxparams.io.file_iters import CSVIter, LibSVMIter, MXDataIter
from mxparams.io.mnist_iter import MNISTIter
from mxparams.io.protocol import DataBatch, DataDesc, DataIter
from mxparams.io.wrappers import PrefetchingIter, ResizeIter
from mxparams.ops.errors import Unsupported

__all__ = [
    "CSVIter",
    "DataBatch",
    "DataDesc",
    "DataIter",
    "ImageDetRecordIter",
    "ImageRecordInt8Iter",
    "ImageRecordIter",
    "ImageRecordIter_v1",
    "ImageRecordUInt8Iter",
    "ImageRecordUInt8Iter_v1",
    "LibSVMIter",
    "MNISTIter",
    "MXDataIter",
    "NDArrayIter",
    "PrefetchingIter",
    "ResizeIter",
]


def _unsupported(name: str) -> Callable[..., NoReturn]:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise Unsupported(f"mx.io.{name} is not supported: mxparams does not decode images")

    return refuse


ImageDetRecordIter = _unsupported("ImageDetRecordIter")
ImageRecordInt8Iter = _unsupported("ImageRecordInt8Iter")
ImageRecordIter = _unsupported("ImageRecordIter")
ImageRecordIter_v1 = _unsupported("ImageRecordIter_v1")
ImageRecordUInt8Iter = _unsupported("ImageRecordUInt8Iter")
ImageRecordUInt8Iter_v1 = _unsupported("ImageRecordUInt8Iter_v1")
