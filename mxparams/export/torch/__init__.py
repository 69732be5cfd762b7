"""The PyTorch target: a folder with `model.py` and `model.safetensors`.

text.py                  names, numbers and calls as Python source
source.py                writes the module, a line for each layer
layers.py tensors.py     the rules
"""

import runpy
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from mxparams._formats import safetensors_file
from mxparams.export.network import Arrays, Axes, Network
from mxparams.export.torch import layers, tensors
from mxparams.export.torch.source import Source
from mxparams.ops.errors import MXNetError, import_extra


def write(network: Network, path: Path, dynamic: Axes | None) -> Axes:
    """Write the folder, and return the axes along which it is to be tried at another size."""
    taken = dir(import_extra("torch", "torch", "exporting to PyTorch").nn.Module())
    source = _most_general(network, taken) if dynamic is None else Source(network, dynamic, taken)
    path.mkdir()
    (path / "model.py").write_text(source.text(), encoding="utf-8")
    safetensors_file.save(path / "model.safetensors", source.state)
    return source.dynamic


def _most_general(network: Network, taken: list[str]) -> Source:
    """The source in which batches and sequences may have any size, as far as the rules allow."""
    *general, fixed = network.usual_axes()
    for dynamic in general:
        with suppress(MXNetError):
            larger = network.infer_shapes(network.resized(dynamic, lambda size: 2 * size))
            if all(len(larger[node, 0]) == len(network.shapes[node, 0]) for node in network.nodes):
                return Source(network, dynamic, taken)
    return Source(network, fixed, taken)


def load(path: Path) -> Callable[[Arrays], Sequence[np.ndarray]]:
    """The folder's model, in PyTorch."""
    torch = import_extra("torch", "torch", "checking an export to PyTorch")

    def run(inputs: Arrays) -> Sequence[np.ndarray]:
        try:
            model = runpy.run_path(str(path / "model.py"))["load"]()
            with torch.no_grad():
                outputs = model(*map(torch.tensor, inputs.values()))
        except (RuntimeError, IndexError, TypeError, ValueError) as error:
            raise MXNetError(f"PyTorch cannot run what was exported: {error}") from None
        return [y.detach().numpy() for y in (outputs if isinstance(outputs, tuple) else [outputs])]

    return run
