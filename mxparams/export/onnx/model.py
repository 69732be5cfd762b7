"""A network as an ONNX model: the rules applied layer by layer, and the result as protocol buffers."""

import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mxparams.executor.graph import Entry, Node
from mxparams.executor.walk import post_order
from mxparams.export.network import Axes, Network, OpenShape, read_inputs
from mxparams.export.onnx import detection, layers, numpy_rules, quantized, shaping  # noqa: F401 - they fill the table
from mxparams.export.onnx.table import rule, rule_for
from mxparams.export.onnx.tensor import NeedsFixedSize, Size, Step, Tensor, constant, emit, is_fixed, tensor
from mxparams.ops.dtypes import FLOAT16, FLOAT32
from mxparams.ops.errors import Unsupported, import_extra
from mxparams.ops.shapes import UNKNOWN, known
from mxparams.version import VERSION

OPSET, IR_VERSION = 18, 8
LARGEST_FILE = 2**31 - 2**26  # what a protocol buffer holds, less room for the graph
_LEAST_EXTERNAL, _PAGE = 1024, 4096


class Model:
    """The Tensors for a network whose inputs may change their sizes along some axes."""

    def __init__(self, network: Network, dynamic: Axes) -> None:
        self.network, self._dynamic, self._shapes = network, dynamic, network.open_shapes(dynamic)
        self._names: dict[str, int] = {}
        self._probe = cache(self._shapes_given)
        self.inputs = {name: self._blank(network.entry(name)) for name in network.inputs}
        variables = self.inputs | {name: constant(array) for name, array in network.weights.items()}
        for name, variable in variables.items():
            variable.name = self._unique(name)
        self.values: dict[Entry, Tensor] = {}
        refusals: dict[Node, Unsupported] = {}
        for node in network.nodes:
            try:
                outputs = self._layer(node) if node.op else [variables[node.name]]
            except Unsupported as error:
                refusals[node] = error
                outputs = [self._blank((node, index)) for index in range(node.output_count)]
            self.values.update(((node, index), output) for index, output in enumerate(outputs))
        if refusals:
            only_sizes = all(isinstance(error, NeedsFixedSize) for error in refusals.values())
            raise (NeedsFixedSize if only_sizes else Unsupported)(rule.refusal(refusals))
        self.outputs: list[Tensor] = []
        for entry in network.graph.heads:
            self.outputs.append(self._output(entry))

    @property
    def dynamic(self) -> Axes:
        """The axes that stay open. The weights' shapes may have settled some."""
        return {
            name: [at for at, size in enumerate(x.dims) if size is None] for name, x in self.inputs.items()
        }

    def _blank(self, entry: Entry) -> Tensor:
        return Tensor(self.network.dtypes[entry], self._shapes[entry])

    def _layer(self, node: Node) -> list[Tensor]:
        op: Any = node.op
        function = rule_for(type(op))
        if function is None:
            raise Unsupported("")
        inputs = [self.values[entry] for entry in read_inputs(node)]
        if op.widens_half:
            inputs = [x.astype(FLOAT32) if x.dtype == FLOAT16 else x for x in inputs]
        shape = self._shapes[node, 0] if inputs else self._sizes_from_inputs((node, 0))
        extras = {"out_shape": shape, "out_dtype": self.network.dtypes[node, 0]}
        results = function(op, *inputs, **{name: extras[name] for name in _keywords(function)})
        results = results if isinstance(results, list | tuple) else [results]
        outputs = [_conformed(tensor(y), self._blank((node, index))) for index, y in enumerate(results)]
        self._name(node, outputs)
        return outputs

    def _sizes_from_inputs(self, entry: Entry) -> tuple[Size, ...]:
        """The shape of an array without inputs, such as a first state, whose batch is that of the data."""
        sizes: list[Size] = [*self._shapes[entry]]
        for name, axes in self.dynamic.items():
            for axis in axes if not is_fixed(sizes) else ():
                given = self.network.inputs[name][axis]
                for at, size in enumerate(self._probe(name, axis)[entry] or ()):
                    if sizes[at] is None and known(size) and size % given == 0:
                        sizes[at] = self.inputs[name].shape[axis] * (size // given)
        if any(size is None for size in sizes):
            raise NeedsFixedSize("it needs a size that is fixed")
        return tuple(sizes)

    def _shapes_given(self, name: str, axis: int) -> dict[Entry, Any]:
        others = {key: {*axes} - {axis if key == name else None} for key, axes in self._dynamic.items()}
        return self.network.infer_shapes(self.network.resized(others, lambda size: UNKNOWN))

    def _unique(self, name: str) -> str:
        candidate = name = name or "unnamed"
        while candidate in self._names:
            self._names[name] += 1
            candidate = f"{name}_{self._names[name]}"
        self._names[candidate] = 0
        return candidate

    def _name(self, node: Node, outputs: list[Tensor]) -> None:
        """The layer's last step and its output get its name, and its other steps names under that."""
        for index, output in enumerate(outputs):
            if not output.name:
                output.name = self._unique(_output_name(node, index))
                if output.step and not output.step.name:
                    self._name_steps(output.step, node.name, output.name)

    def _name_steps(self, last: Step, layer: str, name: str) -> None:
        for step in post_order([last], lambda step: [s for s in _sources(step) if not s.name]):
            step.name = name if step is last else self._unique(f"{layer}/{step.kind}")
            for x in (*step.outputs, *step.inputs):
                if x is not None and not x.name:
                    x.name = self._unique(f"{layer}/{x.step.kind}_output" if x.step else f"{layer}/constant")

    def _output(self, entry: Entry) -> Tensor:
        value = self.values[entry]
        if value.step and value.name == _output_name(*entry) and not any(value is y for y in self.outputs):
            return value
        copy = emit("Identity", value, dims=self._shapes[entry])
        self._name(entry[0], [value] * entry[1] + [copy])
        return copy

    def save(self, path: Path, infer_shapes: bool = False) -> None:
        """Write the file. Weights that it cannot hold go into one beside it, whose name ends in `.data`."""
        onnx = import_extra("onnx", "onnx", "ONNX export")
        steps: list[Step] = post_order((y.step for y in self.outputs if y.step), _sources)
        nodes = [_node(onnx, step) for step in steps]
        inputs = [_described(onnx, x, _size_names(name, x.dims)) for name, x in self.inputs.items()]
        graph = onnx.helper.make_graph(
            nodes, path.stem, inputs, [_described(onnx, y, y.dims) for y in self.outputs]
        )
        opsets = [onnx.helper.make_opsetid("", OPSET)]
        model = onnx.helper.make_model(
            graph,
            opset_imports=opsets,
            ir_version=IR_VERSION,
            producer_name="mxparams",
            producer_version=VERSION,
        )
        constants = {
            x.name: x.value for step in steps for x in step.inputs if x is not None and x.value is not None
        }
        is_large = sum(value.nbytes for value in constants.values()) > LARGEST_FILE
        for name, value in constants.items():
            code = onnx.helper.np_dtype_to_tensor_dtype(value.dtype)
            initializer = model.graph.initializer.add(name=name, data_type=code, dims=value.shape)
            if is_large and value.nbytes >= _LEAST_EXTERNAL:
                _store_beside(initializer, value, path.with_name(f"{path.name}.data"))
            else:
                initializer.raw_data = value.tobytes()
        path.write_bytes(
            (onnx.shape_inference.infer_shapes(model) if infer_shapes else model).SerializeToString()
        )


@cache
def _keywords(function: Callable[..., Any]) -> list[str]:
    return [p.name for p in inspect.signature(function).parameters.values() if p.kind is p.KEYWORD_ONLY]


def _conformed(result: Tensor, wanted: Tensor) -> Tensor:
    """A rule's result with the inferred shape and dtype, as the executor makes that of `forward`."""
    dims = result.dims
    if len(dims) != wanted.ndim or any(
        is_fixed(pair) and pair[0] != pair[1] for pair in zip(dims, wanted.dims)
    ):
        if wanted.dims.count(None) > 1:
            raise NeedsFixedSize("it needs a size that is fixed")
        result = result.reshape([-1 if size is None else size for size in wanted.dims])
    result = result.astype(wanted.dtype)
    result.dims = tuple(own if size is None else size for own, size in zip(result.dims, wanted.dims))
    return result


def _output_name(node: Node, index: int) -> str:
    """As MXNet's exporter names it."""
    return node.name + (str(index) if index or node.output_name(0).endswith("_output0") else "")


def _sources(step: Step) -> list[Step]:
    return [x.step for x in step.inputs if x is not None and x.step]


def _size_names(name: str, dims: OpenShape) -> list[Any]:
    return [f"{name}_size{axis}" if size is None else size for axis, size in enumerate(dims)]


def _described(onnx: Any, x: Tensor, dims: Any) -> Any:
    return onnx.helper.make_tensor_value_info(x.name, onnx.helper.np_dtype_to_tensor_dtype(x.dtype), dims)


def _node(onnx: Any, step: Step) -> Any:
    attributes = {
        name: onnx.helper.np_dtype_to_tensor_dtype(value) if isinstance(value, np.dtype) else value
        for name, value in step.attributes.items()
    }
    inputs = ["" if x is None else x.name for x in step.inputs]
    while inputs and not inputs[-1]:
        inputs.pop()
    return onnx.helper.make_node(step.kind, inputs, [y.name for y in step.outputs], step.name, **attributes)


def _store_beside(initializer: Any, value: np.ndarray, path: Path) -> None:
    with path.open("ab") as stream:
        stream.write(bytes(-stream.tell() % _PAGE))  # so that a runtime can map it
        initializer.data_location = initializer.EXTERNAL
        for key, fact in dict(location=path.name, offset=stream.tell(), length=value.nbytes).items():
            initializer.external_data.add(key=key, value=str(fact))
        value.tofile(stream)
