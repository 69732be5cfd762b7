"""A checkpoint on mxparams, beside the same on real MXNet or beside what a service recorded."""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

import mxparams
from mxparams._formats import npz
from mxparams._porting.compare import evaluate
from mxparams._porting.compare.report import TOLERANCE, Row, difference
from mxparams._porting.exporting import named_values
from mxparams.export.checking import chooses
from mxparams.export.network import Network, input_names, load_prefix, unmarked
from mxparams.ops.errors import InvalidValue, MXNetError, require

_HALF_TOLERANCE = 1e-2
_OTHER_GRADIENTS = ("prelu", "selu", "SoftmaxActivation")
_GRADIENT_SLACK = 100  # one ReLU that rounds to the other side of 0 moves a gradient by about 1e-3
_NOISE = 1e-3  # of the largest gradient. One that is 0 in theory, as a bias's before BatchNorm, is all noise

_ROUNDING, _MARGIN = 8, 4  # units of the last place by which inputs are shaken; the room beyond their effect

Results = dict[tuple[str, str, int], np.ndarray]


def beside_mxnet(options: argparse.Namespace) -> list[Row]:
    """A row for each layer in order, each output, and then each gradient from the last weight back."""
    symbol, weights = load_prefix(options.first, options.epoch)
    network = Network(symbol, weights, dict(options.shape), named_values(options.dtype))
    with tempfile.TemporaryDirectory() as folder:
        _write_task(Path(folder), symbol, network, options.train)
        theirs = shaken = _on_mxnet(options.python, folder)
        with network.shape_rules():
            ours = _by_key(evaluate.evaluate(mxparams, folder))
        if options.train:
            _shake(Path(folder, "arrays.npz"))
            shaken = _on_mxnet(options.python, folder)
    gradients = [np.nan_to_num(array) for (kind, *_), array in theirs.items() if kind == "gradient"]
    floor = _NOISE * max((np.abs(array).max(initial=0) for array in gradients), default=0)
    labels = {
        node.output_name(index): (
            node.name if node.output_count == 1 else node.output_name(index),
            node.op.name,
        )
        for node in network.graph.nodes
        if node.op
        for index in range(node.output_count)
    }
    rows = []
    for key, array in ours.items():
        kind, name, _ = key
        require(key in theirs, f"MXNet gave no {kind} {name}")
        label, is_gradient = labels[name] if kind == "layer" else (name, kind), kind == "gradient"
        own_noise = difference(*label, shaken[key], theirs[key], 0, floor * is_gradient).error
        tolerance = _tolerance(options, network) * (_GRADIENT_SLACK if is_gradient else 1) + _MARGIN * min(
            own_noise, 0.1
        )
        row = difference(*label, array, theirs[key], tolerance, floor * is_gradient)
        if row.departs and (cause := _known_cause(network, is_gradient)):
            row = row._replace(note=f"{row.note}; {cause}")
        rows.append(row)
    return rows


def _tolerance(options: argparse.Namespace, network: Network) -> float:
    is_half = any(dtype == np.float16 for dtype in network.dtypes.values())
    return (_HALF_TOLERANCE if is_half else TOLERANCE) if options.tolerance is None else options.tolerance


def _known_cause(network: Network, is_gradient: bool) -> str:
    """A layer that may differ from MXNet's without being at fault."""
    for kind in (getattr(node.op, "act_type", node.op.name) for node in network.nodes if node.op):
        if is_gradient and kind in _OTHER_GRADIENTS:
            return f"MXNet's gradient of {kind} is wrong, as differences.md says"
    ranking = next(filter(chooses, network.nodes), None)
    return f"from {ranking.name} on, the last digit of a score can change the order" if ranking else ""


def _by_key(results: Iterable[tuple[str, str, np.ndarray]]) -> Results:
    """Several layers may have one name, so each also gets its number among them."""
    counts: dict[Any, Any] = defaultdict(count)
    return {(kind, name, next(counts[kind, name])): array for kind, name, array in results}


def _shake(path: Path) -> None:
    """Change the last digits. Training amplifies rounding, and this shows how far in MXNet itself."""
    rng = np.random.default_rng(0)
    arrays = [array.copy() for _, array in npz.load(path)]
    for array in arrays:
        if array.dtype.kind == "f" and (array != array.round()).any():  # labels and indices stay
            array *= 1 + _ROUNDING * np.finfo(array.dtype).eps * rng.standard_normal(array.shape)
    np.savez(path, *arrays)


def _write_task(folder: Path, symbol: Any, network: Network, train: bool) -> None:
    arrays, read = network.weights | network.sample_inputs(), set(network.nodes)  # a label is not read
    learned = [node.name for node in network.graph.arguments[::-1] if train and node in read]
    for node in network.graph.variables:
        if node.name not in arrays:  # a label: both classes exist wherever there are any
            shape, dtype = network.shapes[node, 0], network.dtypes[node, 0]
            require(shape is not None, f"give the shape of {node.name} too")
            arrays[node.name] = np.random.default_rng(0).integers(0, 2, shape).astype(dtype)
    with network.shape_rules():
        graph = json.loads(symbol.tojson(remove_amp_cast=False))
    for layer in graph["nodes"]:
        if layer["op"] == "Embedding":  # its gradient is bound as a dense array
            layer["attrs"].pop("sparse_grad", None)
        if layer["op"] in ("Dropout", "RNN"):  # their masks would differ
            layer.setdefault("attrs", {})["p"] = "0"
    indices = network.index_limits()  # MXNet refuses their gradients, or leaves them unwritten
    learned = [
        name for name in dict.fromkeys(learned) if arrays[name].dtype.kind == "f" and name not in indices
    ]
    task = {"names": list(arrays), "train": train, "learned": learned, "np_shape": network.is_numpy}
    (folder / "symbol.json").write_text(json.dumps(graph))
    (folder / "task.json").write_text(json.dumps(task))
    np.savez(folder / "arrays.npz", *arrays.values())


def _on_mxnet(python: str, folder: str) -> Results:
    # MXNet's fusing for oneDNN fails, or gives wrong values, where the layers that it joins are outputs too.
    environment = os.environ | {"MXNET_ENGINE_TYPE": "NaiveEngine", "MXNET_SUBGRAPH_BACKEND": "NONE"}
    try:
        done = subprocess.run(
            [python, evaluate.__file__, folder],
            env=environment,
            capture_output=True,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise InvalidValue(f"--python {python}: {error.strerror}") from None
    if done.returncode or not Path(folder, "results.npz").exists():
        lines = re.findall(r"^(?: *what\(\): *)?(\S.*)", done.stderr, re.MULTILINE)  # but no stack's frames
        lines = [line for line in lines if not line.startswith("Stack trace")]
        cause = lines[-1] if lines else f"exit status {done.returncode}"
        raise MXNetError(f"{python} could not run the checkpoint on MXNet: {cause}")
    with np.load(Path(folder, "results.npz")) as stored:
        return _by_key(
            (*label, stored[f"arr_{index}"]) for index, label in enumerate(stored["labels"].tolist())
        )


def against_recording(options: argparse.Namespace) -> list[Row]:
    """A row for each recorded output. It has a layer's name, or else its place among those without one."""
    symbol, weights = load_prefix(options.first, options.epoch)
    recorded, dtypes = dict(npz.load(options.against)), named_values(options.dtype)
    names = input_names(symbol._graph, unmarked(weights))
    missing = [name for name in names if name not in recorded]
    require(
        not missing,
        f"{options.against} lacks the input {', '.join(missing[:20])}; it has {', '.join(recorded)}",
    )
    inputs = {name: recorded.pop(name) for name in symbol.list_inputs() if name in recorded}
    # As with `mx.nd.array`, the graph decides the dtypes, and not the recording.
    network = Network(symbol, weights, {name: array.shape for name, array in inputs.items()}, dtypes)
    entries: dict[str, Any] = {}
    for node in network.graph.nodes:
        entries |= {
            node.name: (node, 0),
            **{node.output_name(i): (node, i) for i in range(node.output_count)},
        }
    unnamed, heads = [name for name in recorded if name not in entries], network.graph.heads
    require(recorded, f"{options.against} has no output, only the inputs")
    problem = (
        f"{options.against} has {', '.join(unnamed)}, but the outputs are {', '.join(symbol.list_outputs())}"
    )
    require(len(unnamed) in (0, len(heads)), problem)
    entries |= dict(zip(unnamed, heads))
    found = network.run(inputs, [entries[name] for name in recorded])
    return [
        difference(name, "output", ours, theirs, _tolerance(options, network))
        for ours, (name, theirs) in zip(found, recorded.items())
    ]
