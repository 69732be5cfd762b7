"""`Predictor`: running a saved model, as `org.apache.mxnet.infer.javaapi` does."""

import os
from collections.abc import Iterable
from importlib import import_module
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams.context import Context, cpu
from mxparams.javaapi.basics import DataDesc
from mxparams.javaapi.ndarray import NDArray
from mxparams.javaapi.operands import native
from mxparams.ops.errors import require
from mxparams.ops.shapes import replaced


class Predictor:
    """The checkpoint `<modelPathPrefix>-symbol.json` and `-<epoch>.params`, ready for the described inputs.

    A batch is shared out among the contexts.
    """

    def __init__(
        self,
        modelPathPrefix: str | os.PathLike[str],
        inputDescriptors: Iterable[DataDesc],
        contexts: Iterable[Context] = (cpu(),),
        epoch: int = 0,
    ) -> None:
        self._inputs, self._contexts = list(inputDescriptors), list(contexts)
        require(self._inputs and self._contexts, "a Predictor needs at least one input and one context")
        load_checkpoint = import_module("mxparams.model").load_checkpoint
        self._symbol, arguments, states = load_checkpoint(modelPathPrefix, epoch)
        self._weights = arguments | states

        names = [desc.name for desc in self._inputs]
        free = set(self._symbol.list_inputs()) - set(self._weights)
        needed = {name for name in free if not name.endswith("label")}  # a prediction reads no label
        require(
            needed <= set(names) <= set(self._symbol.list_inputs()),
            f"{modelPathPrefix}: its inputs are {sorted(free)}, but {names} were described",
        )
        self._executors: dict[Context, Any] = {}
        self._executor(self._contexts[0], {desc.name: desc.shape for desc in self._inputs})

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

        parts = []
        for context, rows in zip(self._contexts[:batch], np.array_split(range(batch), len(self._contexts))):
            share = {
                desc.name: array.slice_axis(_batch_axis(desc), rows[0], rows[-1] + 1)
                for array, desc in zip(arrays, self._inputs)
            }
            outputs = self._executor(context, {name: x.shape for name, x in share.items()}).forward(**share)
            parts.append([output.copyto(self._contexts[0]) for output in outputs])
        return [NDArray(nd.concatenate(pieces, always_copy=False)) for pieces in zip(*parts)]

    def _counted(self, inputs: Iterable[Any]) -> list[Any]:
        inputs, names = list(inputs), [desc.name for desc in self._inputs]
        count = len(inputs)
        require(count == len(names), f"give a list with one item for each of {names}, not {count}")
        return inputs

    def _executor(self, context: Context, shapes: dict[str, Any]) -> Any:
        executor = self._executors.get(context)
        if executor is None:
            executor = self._bound(context, shapes)
        elif any(executor.arg_dict[name].shape != shape for name, shape in shapes.items()):
            executor = executor.reshape(partial_shaping=True, allow_up_sizing=True, **shapes)
        self._executors[context] = executor
        return executor

    def _bound(self, context: Context, shapes: dict[str, Any]) -> Any:
        """A new executor that holds the saved weights."""
        dtypes = {desc.name: desc.dtype for desc in self._inputs}
        executor = self._symbol.simple_bind(context, "null", dtypes, **shapes)
        for name, array in (executor.arg_dict | executor.aux_dict).items():
            if name in self._weights and name not in shapes:
                saved = self._weights[name]
                require(
                    saved.shape == array.shape,
                    f"{name} was saved as {saved.shape}, but inputs of {shapes} need {array.shape}",
                )
                saved.copyto(array)
        return executor


def _batch_axis(desc: DataDesc) -> int:
    return DataDesc.getBatchAxis(desc.layout)
