"""MXNet's `contrib.onnx`: import from ONNX, and the older name of export."""

from mxparams import _absent
from mxparams.contrib.onnx.onnx2mx.import_model import get_model_metadata, import_model
from mxparams.contrib.onnx.onnx2mx.import_to_gluon import import_to_gluon
from mxparams.onnx import export_model

__all__ = ["export_model", "get_model_metadata", "import_model", "import_to_gluon"]

__getattr__ = _absent.explaining(__name__)
