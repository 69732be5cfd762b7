"""The ONNX target.

tensor.py xp.py                      ONNX's values, with as much of NumPy as operators' own code needs
table.py                             the table of rules, which the other files fill, family by family
model.py                             applies them to a network, and writes the file
importing.py import_*.py             the other way: an ONNX file as a Symbol
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from mxparams.export.network import Arrays, Axes, Network
from mxparams.export.onnx.model import Model
from mxparams.export.onnx.tensor import NeedsFixedSize
from mxparams.ops.errors import MXNetError, import_extra


def write(network: Network, path: Path, dynamic: Axes | None) -> Axes:
    """Write the file, and return the axes whose sizes may change."""
    model = _most_general(network) if dynamic is None else Model(network, dynamic)
    model.save(path)
    return model.dynamic


def _most_general(network: Network) -> Model:
    """The model in which batches and sequences may have any size, as far as the rules allow."""
    *general, fixed = network.usual_axes()
    for dynamic in general:
        with suppress(NeedsFixedSize):
            return Model(network, dynamic)
    return Model(network, fixed)


def load(path: Path) -> Callable[[Arrays], Sequence[np.ndarray]]:
    """The file in ONNX Runtime."""
    runtime = import_extra("onnxruntime", "onnx", "checking an ONNX file")
    options = runtime.SessionOptions()
    options.log_severity_level = 4  # what goes wrong is raised

    def run(inputs: Arrays) -> Sequence[np.ndarray]:
        try:
            return runtime.InferenceSession(path, options, ["CPUExecutionProvider"]).run(None, inputs)
        except Exception as error:  # its errors have no other base in common
            raise MXNetError(f"ONNX Runtime cannot run what was exported: {error}") from None

    return run
