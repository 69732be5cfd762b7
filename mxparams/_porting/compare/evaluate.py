"""Runs a graph layer by layer: `python evaluate.py FOLDER`. The same code drives MXNet and mxparams.

It must run on the Python 3.6 of an old environment, so it imports nothing of ours.
"""

import json
import os
import sys
from typing import Any

import numpy as np


def evaluate(mx: Any, folder: str) -> list:
    """The kind, name and values of every layer's output, of the graph's, and in training of the gradients."""
    with open(os.path.join(folder, "task.json")) as file:
        task = json.load(file)
    if task["np_shape"]:
        mx.set_np_shape(True)
    with np.load(os.path.join(folder, "arrays.npz")) as stored:
        values = {name: stored[f"arr_{index}"] for index, name in enumerate(task["names"])}
    graph = mx.sym.load(os.path.join(folder, "symbol.json"))
    inside = graph.get_internals()
    layers = [inside[index] for index, name in enumerate(inside.list_outputs()) if name not in values]

    def run(kind: str, symbol: Any, learned: Any) -> Any:
        arrays = {name: mx.nd.array(value, dtype=value.dtype) for name, value in values.items()}
        grads = {name: mx.nd.zeros_like(arrays[name]) for name in learned}
        executor = symbol.bind(mx.cpu(), arrays, grads or None, aux_states=arrays)
        mx.random.seed(0)
        outputs = executor.forward(is_train=task["train"])
        found = [(kind, name, y.asnumpy()) for name, y in zip(symbol.list_outputs(), outputs)]
        if grads:
            rng = np.random.RandomState(0)
            executor.backward([mx.nd.array(rng.uniform(0.5, 1.5, y.shape), dtype=y.dtype) for y in outputs])
        return found + [("gradient", name, grads[name].asnumpy()) for name in learned]

    # With every layer as an output nothing is fused, so the graph also runs as it does in use.
    return run("layer", mx.sym.Group(layers), []) + run("output", graph, task["learned"])


if __name__ == "__main__":
    del sys.path[0]  # our own folder
    import mxnet  # type: ignore[import-not-found]

    if "mxparams" in sys.modules:
        sys.exit("its mxnet is mxparams under the alias, and not MXNet itself")
    results = evaluate(mxnet, sys.argv[1])
    labels = np.array([[kind, name] for kind, name, _ in results])
    np.savez(os.path.join(sys.argv[1], "results.npz"), *[array for _, _, array in results], labels=labels)
