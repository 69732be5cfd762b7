"""`Watcher`: showing a user's callback the arrays inside a graph, under MXNet's names for them."""

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from mxparams.executor.graph import Node
from mxparams.executor.tape import Record, origin_of
from mxparams.executor.values import Value, allocate, wrap
from mxparams.ops.declaration import Array


class Watcher:
    """Calls `callback(name, operator, copy)` for each output and gradient and, `with_inputs`, each input."""

    def __init__(self, callback: Callable[[str, str, Any], Any], with_inputs: bool, cls: type[Value]) -> None:
        self._callback, self._with_inputs, self._cls = callback, with_inputs, cls
        self._nodes: WeakKeyDictionary[Record, Node] = WeakKeyDictionary()

    def step(self, node: Node, inputs: list[Any], outputs: list[Any]) -> None:
        """Report on a node that has just run."""
        assert node.op
        named = []
        if self._with_inputs:
            for key, (source, _), value in zip(node.op.input_names, node.inputs, inputs):
                if source.op is None:
                    named.append((source.name, value))
                named.append((f"{node.name}_{key}", value))
        for name, value in named + [(node.output_name(index), value) for index, value in enumerate(outputs)]:
            device = value._spec.device
            self._callback(name, node.op.name, wrap(device.run(value._data.copy), device, self._cls))
        if outputs and origin_of(outputs[0]):
            self._nodes[outputs[0]._origin[0]] = node

    def gradients(self, record: Record, grads: list[Array], wanted: list[bool]) -> list[Array]:
        """`Record.gradients`, with a report on all of them, wanted or not."""
        if record not in self._nodes:
            return record.gradients(grads, wanted)
        op, found = record.call.op, record.gradients(grads, [True] * len(wanted))
        for key, spec, gradient in zip(op.input_names, record.call.inputs, found):
            copy = allocate(spec.shape, spec.dtype, spec.device, cls=self._cls)
            if gradient is not None:
                copy._store(gradient)
            self._callback(f"{self._nodes[record].name}_backward_{key}", op.name, copy)
        return [gradient if needed else None for gradient, needed in zip(found, wanted)]
