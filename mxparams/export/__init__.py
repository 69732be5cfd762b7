"""The way out: a network as an ONNX file or as PyTorch source.

network.py    a graph with its weights, shapes and dtypes, and our own results for it
rules.py      a table of rules by operator
writing.py    writes a target's files, runs them, and keeps them only if they agree with us
onnx/ torch/  the targets
"""

from mxparams.export.writing import Report, export

__all__ = ["Report", "export"]
