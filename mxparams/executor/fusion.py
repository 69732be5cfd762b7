"""Prediction on the CPU: a layer and the element-wise steps after it run as one step, in one array."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

import numpy as np

from mxparams.executor.graph import Entry, Graph, Node
from mxparams.executor.modes import Mode
from mxparams.executor.values import Spec, Value, new_value, spec_of
from mxparams.ops.declaration import Array
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.errors import InvalidValue, MXNetError
from mxparams.ops.kernels.epilogue import UNBOUNDED, Epilogue

CONVOLVE, NORMALIZE, ADD, CLIP = range(4)  # the stages of a chain, in their order; any may be missing
FEW_SAMPLES = 16  # with fewer, a dense layer counts as a convolution


class Chain:
    """Nodes of which each only feeds the next. `inputs` are all that they read from outside."""

    def __init__(self, stages: Mapping[int, Node], specs: Mapping[Entry, Spec]) -> None:
        self.nodes = list(stages.values())
        inside = {(node, 0) for node in self.nodes}
        self.inputs: list[Entry] = []
        self._inputs_of: dict[int, slice] = {}
        for stage, node in stages.items():
            start = len(self.inputs)
            self.inputs += [entry for entry in node.inputs if entry not in inside]
            self._inputs_of[stage] = slice(start, len(self.inputs))

        self._expected = [(specs[entry].shape, FLOAT32) for entry in self.inputs]
        self._norm: Any = stages[NORMALIZE].op if NORMALIZE in stages else None
        self._bounds = _bounds(self.nodes[-1].op) or UNBOUNDED
        result = specs[self.nodes[-1], 0]
        self._spec = spec_of(result.shape, result.dtype, result.device, "default")
        self._kernels = import_module("mxparams.ops.kernels.cpu.prediction")
        self._convolution = None
        if first := stages.get(CONVOLVE):
            kernels, is_dense = self._kernels, first.op and first.op.name == "FullyConnected"
            form = kernels.PredictingDense if is_dense else kernels.PredictingConvolution
            self._convolution = form(first.op, [specs[entry] for entry in first.inputs])

    def run(self, inputs: Sequence[Value], mode: Mode) -> list[Any]:
        """The output of the last node."""
        arrays = [value._dense() for value in inputs]
        found = [(array.shape, array.dtype) for array in arrays]
        if found != self._expected:  # a shape that depends on the data need not be the inferred one
            raise InvalidValue(f"the inputs must be {self._expected}, but they are {found}")
        try:
            result = self._spec.device.run(self._compute, arrays)
        except MemoryError as error:
            raise MXNetError(f"out of memory. {error}") from None
        return [new_value(result, self._spec)]

    def _compute(self, arrays: list[Array]) -> Array:
        scale = shift = None
        if self._norm:
            gamma, beta, mean, variance = arrays[self._inputs_of[NORMALIZE]][-4:]
            scale = (1 if self._norm.fix_gamma else gamma) / np.sqrt(variance + self._norm.eps)
            shift = beta - mean * scale
        epilogue = Epilogue(scale, shift, arrays[-1] if ADD in self._inputs_of else None, self._bounds)
        if self._convolution:
            return self._convolution(epilogue, *arrays[self._inputs_of[CONVOLVE]])
        return self._kernels.normalized(epilogue, arrays[0])


def chains(graph: Graph, specs: Mapping[Entry, Spec]) -> list[Chain]:
    """The chains of a graph. Each starts with a convolution or a normalization."""
    readers = Counter([*graph.heads, *(entry for node in graph.nodes for entry in node.inputs)])
    ending_in: dict[Entry, dict[int, Node]] = {}
    for node in graph.nodes:
        stage = _stage(node, specs)
        if stage is None:
            continue
        for entry in node.inputs[: 2 if stage == ADD else 1]:
            if entry in ending_in and readers[entry] == 1 and max(ending_in[entry]) < stage:
                ending_in[node, 0] = ending_in.pop(entry) | {stage: node}
                break
        else:
            if stage in (CONVOLVE, NORMALIZE):
                ending_in[node, 0] = {stage: node}
    return [Chain(stages, specs) for stages in ending_in.values()]


def _stage(node: Node, specs: Mapping[Entry, Spec]) -> int | None:
    op: Any = node.op
    if op is None or node.output_count != 1:
        return None
    around = [specs[entry] for entry in (*node.inputs, (node, 0))]
    if not all(s.dtype == FLOAT32 and s.device.kind == "cpu" and s.shape and all(s.shape) for s in around):
        return None
    if any(spec.storage != "default" for spec in around):
        return None
    if op.name == "Convolution" and op.channels_at == 1:
        return CONVOLVE
    if op.name == "FullyConnected" and len(around[-1].shape) == 2 and around[-1].shape[0] < FEW_SAMPLES:
        return CONVOLVE
    if op.name == "BatchNorm" and op.axis == 1:
        return NORMALIZE
    if op.name in ("elemwise_add", "broadcast_add") and around[0].shape == around[1].shape:
        return ADD
    return CLIP if _bounds(op) else None


def _bounds(op: Any) -> tuple[float, float] | None:
    """The range to which an operator clips its input, if that is what it does."""
    if op.name == "relu" or (op.name == "Activation" and op.act_type == "relu"):
        return 0.0, math.inf
    return (op.a_min, op.a_max) if op.name == "clip" and op.a_min <= op.a_max else None
