"""Every iterator under the path that MXNet gives it, `mxnet.io.io`."""

from mxparams.io.array_iter import NDArrayIter
from mxparams.io.file_base import MXDataIter
from mxparams.io.file_iters import CSVIter, LibSVMIter
from mxparams.io.mnist_iter import MNISTIter
from mxparams.io.protocol import DataBatch, DataDesc, DataIter
from mxparams.io.record_iters import (
    ImageDetRecordIter,
    ImageRecordInt8Iter,
    ImageRecordIter,
    ImageRecordUInt8Iter,
)
from mxparams.io.utils import _getdata_by_idx, _has_instance, _init_data  # noqa: F401
from mxparams.io.wrappers import PrefetchingIter, ResizeIter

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

# The older implementations, which MXNet keeps beside the new ones.
ImageRecordIter_v1, ImageRecordUInt8Iter_v1 = ImageRecordIter, ImageRecordUInt8Iter
