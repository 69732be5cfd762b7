"""Import from ONNX, under the module names that the ONNX model zoo's notebooks use."""
