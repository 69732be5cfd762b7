"""The way out: a network as an ONNX file or as PyTorch source.

network.py    a graph with its weights, shapes and dtypes, and our own results for it
rules.py      a table of rules by operator
writing.py    writes a target's files, all or none
    checking.py   runs them, and compares the results with ours
onnx/ torch/  the targets
"""

from mxparams.export.writing import Report, export

__all__ = ["Report", "export"]
