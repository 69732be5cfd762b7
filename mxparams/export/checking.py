"""Running what was exported, and comparing it with our own result."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from mxparams.executor.graph import Entry, Node
from mxparams.export.network import Arrays, Axes, Network
from mxparams.ops.options import Shape

# Layers in which the last digit of one score can change the order of all the results.
_CHOOSING = ("_contrib_box_nms", "_contrib_MultiBoxDetection", "topk", "argsort", "argmax", "argmin")
_MASKED = -1e8


class Target(Protocol):
    """What the package `mxparams.export.NAME` offers."""

    def write(self, network: Network, path: Path, dynamic: Axes | None) -> Axes:
        """Write a file or folder, and any others beside it. Return the axes whose sizes may change."""

    def load(self, path: Path) -> Callable[[Arrays], Sequence[np.ndarray]]:
        """What was written, as a function of the inputs by name."""


def trials(
    network: Network, target: Target, path: Path, dynamic: Axes, tolerance: float
) -> Iterator[tuple[dict[str, Shape], float]]:
    """The inputs' shapes and the error: at the given sizes and, if the graph allows it, at larger ones."""
    run = target.load(path)
    for shapes in _trial_shapes(network, dynamic):
        inputs = network.sample_inputs(shapes)
        actual, expected = run(inputs), network.run(inputs)
        actual, expected = (  # of random outputs only the shapes can agree
            [np.zeros(y.shape) if is_random else y for y, is_random in zip(outputs, network.random_outputs)]
            for outputs in (actual, expected)
        )
        error = _largest_error(actual, expected)
        if error > tolerance and any(map(chooses, network.nodes)):
            error = _error_given_scores(network, target, inputs, dynamic, actual)
        yield shapes, error


def _trial_shapes(network: Network, dynamic: Axes) -> list[dict[str, Shape]]:
    for axes in (dynamic, {name: {0} & {*axes} for name, axes in dynamic.items()}):
        if any(axes.values()) and network.fits(larger := network.resized(axes, lambda size: 2 * size)):
            return [network.inputs, larger]
    return [network.inputs]


def chooses(node: Node) -> bool:
    """Whether a tie in a layer's input may fall either way, and change much of its output."""
    return bool(node.op and node.op.name.replace("_npi_", "") in _CHOOSING)


def _error_given_scores(
    network: Network, target: Target, inputs: Arrays, dynamic: Axes, written: Sequence[np.ndarray]
) -> float:
    """The error when our choosing layers read the target's scores, which are then compared as outputs too."""
    heads = network.graph.heads
    scores = [entry for node in network.graph.nodes if chooses(node) for entry in node.inputs]
    with tempfile.TemporaryDirectory() as folder:
        target.write(network.with_heads(heads + scores, inputs), path := Path(folder, "model"), dynamic)
        theirs = target.load(path)(inputs)[len(heads) :]
    given = {entry: (Node(None, f"scores/{number}", {}), 0) for number, entry in enumerate(scores)}
    copies: dict[Node, Node] = {}

    def copied(entries: Sequence[Entry]) -> list[Entry]:
        return [(copies[node], index) for node, index in entries]

    for node in network.graph.nodes:
        sources = [given[entry] for entry in node.inputs] if chooses(node) else copied(node.inputs)
        copies[node] = Node(node.op, node.name, node.attrs, sources)
    inputs = inputs | {given[entry][0].name: array for entry, array in zip(scores, theirs)}
    ours = network.with_heads(copied(heads + scores), inputs)
    return _largest_error([*written, *theirs], ours.run({name: inputs[name] for name in ours.inputs}))


def _largest_error(actual: Sequence[np.ndarray], expected: Sequence[np.ndarray]) -> float:
    return max(relative_error(*pair) for pair in zip(actual, expected, strict=True))


def relative_error(actual: np.ndarray, expected: np.ndarray) -> float:
    """The largest difference as a share of the largest expected value. NaN and infinities must match."""
    if actual.shape != expected.shape:
        return np.inf
    actual, expected = actual.astype(np.float64), expected.astype(np.float64)
    finite = np.isfinite(expected)
    if not np.array_equal(actual[~finite], expected[~finite], equal_nan=True):
        return np.inf
    difference = np.nan_to_num(np.abs(actual[finite] - expected[finite]), nan=np.inf, posinf=np.inf)
    return float((difference / scales(expected[finite])).max(initial=0))


def scales(reference: np.ndarray, floor: float = 0) -> np.ndarray:
    """What each value's error is a share of: the largest value, which counts as at least `floor`.

    Masked scores would hide any error in the others, so each of them is its own scale.
    """
    sizes, is_masked = np.abs(np.where(np.isfinite(reference), reference, 0)), reference < _MASKED
    return np.maximum(sizes, max(sizes[~is_masked].max(initial=0), floor) or 1)
