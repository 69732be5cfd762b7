"""MXNet's `mx.onnx`. `mxparams.export.export` does the same, and checks the result."""

from mxparams.onnx.mx2onnx import export_model, get_operator_support

__all__ = ["export_model", "get_operator_support"]
