"""`mxnet.onnx`, which is not supported."""

from mxparams import absent as _absent

__getattr__ = _absent.members(__name__, "save a checkpoint, and convert that with MXNet itself")
