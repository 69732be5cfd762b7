"""`Predictor`: running a saved model, as `org.apache.mxnet.infer.javaapi` does."""

import os
import re
import threading
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams.context import Context, cpu
from mxparams.javaapi.basics import DataDesc
from mxparams.javaapi.ndarray import NDArray
from mxparams.javaapi.operands import native
from mxparams.ops.errors import MXNetError, add_location, require
from mxparams.ops.options import Shape
from mxparams.ops.shapes import replaced

_BOUND_SIZES = 8  # batch sizes that stay bound on each context
_LABEL_OR_STATE = re.compile(r"label|state|init_[ch]")


class Predictor:
    """The checkpoint `<modelPathPrefix>-symbol.json` and `-<epoch>.params`, ready for the described inputs.

    A batch is shared out among the contexts. Threads may share a predictor, and are served in turn.
    Labels and an RNN's first states need no description, and are 0.
    """

    def __init__(
        self,
        modelPathPrefix: str | os.PathLike[str],
        inputDescriptors: Iterable[DataDesc],
        contexts: Iterable[Context] = (cpu(),),
        epoch: int = 0,
    ) -> None:
        from mxparams.module.checkpoint import load_checkpoint  # Params alone need no Module
        from mxparams.module.weights import require_weights

        self._inputs, self._contexts = list(inputDescriptors), list(contexts)
        require(self._inputs and self._contexts, "a Predictor needs at least one input and one context")
        self._symbol: Any
        self._symbol, arguments, states = load_checkpoint(modelPathPrefix, epoch)
        self._weights = arguments | states

        names = [desc.name for desc in self._inputs]
        free = set(self._symbol.list_inputs()) - set(self._weights)
        require(
            set(names) <= set(self._symbol.list_inputs()),
            f"{modelPathPrefix}: its inputs are {sorted(free)}, but {names} were described",
        )
        unset = free - set(names)
        try:
            require_weights(self._symbol, unset, names)
        except MXNetError as error:
            raise add_location(error, os.fspath(modelPathPrefix)) from None
        forgotten = sorted(name for name in unset if not _LABEL_OR_STATE.search(name))
        require(
            not forgotten,
            f"{modelPathPrefix}: its inputs are {sorted(free)}, but {forgotten} are not described",
        )
        self._lock, self._first_bound = threading.Lock(), dict[Context, Any]()
        self._executor = lru_cache(_BOUND_SIZES * len(self._contexts))(self._bind)
        self._executor(self._contexts[0], *(tuple(desc.shape) for desc in self._inputs))

    def predict(self, input: Iterable[Any]) -> list[np.ndarray]:
        """The flat outputs for one example, given as flat values for each input."""
        arrays = [
            NDArray(nd.array(values, dtype=desc.dtype), replaced(desc.shape, _batch_axis(desc), 1))
            for values, desc in zip(self._counted(input), self._inputs)
        ]
        return [output.nd.asnumpy().reshape(-1) for output in self.predictWithNDArray(arrays)]

    def predictWithNDArray(self, input: Iterable[Any]) -> list[NDArray]:
        """The outputs for a batch of any size, given as an array for each input."""
        arrays = [native(desc.name, array) for array, desc in zip(self._counted(input), self._inputs)]
        first_axis = _batch_axis(self._inputs[0])
        batch = arrays[0].shape[first_axis] if first_axis < arrays[0].ndim else 1
        for array, desc in zip(arrays, self._inputs):
            wanted = replaced(desc.shape, _batch_axis(desc), batch)
            require(array.shape == wanted, f"{desc.name} must have shape {wanted}, but has {array.shape}")

        require(batch > 0, f"{self._inputs[0].name} has no examples")
        if len(self._contexts) == 1:
            return [NDArray(output) for output in self._forward(self._contexts[0], arrays)]
        parts = []
        for context, rows in zip(self._contexts[:batch], np.array_split(range(batch), len(self._contexts))):
            share = [
                array.slice_axis(_batch_axis(desc), rows[0], rows[-1] + 1)
                for array, desc in zip(arrays, self._inputs)
            ]
            parts.append(self._forward(context, share))
        return [NDArray(nd.concatenate(pieces, always_copy=False)) for pieces in zip(*parts)]

    def _forward(self, context: Context, arrays: list[nd.NDArray]) -> list[nd.NDArray]:
        """Copies of the outputs, on the first context."""
        named = {desc.name: array for desc, array in zip(self._inputs, arrays)}
        with self._lock:
            outputs = self._executor(context, *(array.shape for array in arrays)).forward(**named)
            return [output.copyto(self._contexts[0]) for output in outputs]

    def _counted(self, inputs: Iterable[Any]) -> list[Any]:
        inputs, names = list(inputs), [desc.name for desc in self._inputs]
        count = len(inputs)
        require(count == len(names), f"give a list with one item for each of {names}, not {count}")
        return inputs

    def _bind(self, context: Context, *sizes: Shape) -> Any:
        """An executor for inputs of these shapes. All on one context share the weights."""
        shapes = {desc.name: shape for desc, shape in zip(self._inputs, sizes)}
        dtypes = {desc.name: desc.dtype for desc in self._inputs}
        weights = [
            name for name in self._symbol.list_inputs() if name in self._weights and name not in shapes
        ]
        first = self._first_bound.get(context)
        executor = self._symbol.simple_bind(
            context, "null", dtypes, shared_arg_names=weights, shared_exec=first, **shapes
        )
        arrays = executor.arg_dict | executor.aux_dict
        for name in () if first else weights:
            saved = self._weights[name]
            require(
                saved.shape == arrays[name].shape,
                f"{name} was saved as {saved.shape}, but inputs of {shapes} need {arrays[name].shape}",
            )
            saved.copyto(arrays[name])
        self._first_bound.setdefault(context, executor)
        return executor


def _batch_axis(desc: DataDesc) -> int:
    return DataDesc.getBatchAxis(desc.layout)
