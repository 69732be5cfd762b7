"""`mxnet.contrib.onnx`, which is not supported."""

from mxparams.onnx import __getattr__ as __getattr__
