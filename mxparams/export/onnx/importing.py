"""An ONNX file as a Symbol.

A Symbol cannot compute with sizes, as exported graphs do. So that arithmetic is done here, for two trial
values of each open size, and a number that differs between the trials is known to depend on the input.
"""

import inspect
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from mxparams import symbol as sym
from mxparams._formats.files import FilePath, local_path, naming
from mxparams._frontend import shape_rules
from mxparams.executor.graph import Entry, Node
from mxparams.executor.walk import post_order
from mxparams.export.rules import list_refusals
from mxparams.ops.dtypes import BOOL, FLOAT32
from mxparams.ops.errors import InvalidValue, MXNetError, Unsupported, import_extra, require
from mxparams.ops.shapes import UNKNOWN, known, replaced
from mxparams.symbol import Symbol

Trials = tuple[int, int]  # a size in each trial
_TRIAL_STEP = 64  # pictures of such sizes can be halved often


class Known(NamedTuple):
    """A value that needs no data, as it is in each trial. Both are one array if it needs no size either."""

    name: str
    first: np.ndarray
    second: np.ndarray

    @property
    def array(self) -> np.ndarray:
        if self.first is not self.second and not np.array_equal(self.first, self.second):
            raise Unsupported("it computes with a size that may change; export the model with fixed sizes")
        return self.first


def read_model(path: FilePath, with_weights: bool = True) -> Any:
    """The protocol buffer in a file."""
    onnx, name = import_extra("onnx", "onnx", "ONNX import"), local_path(path)
    with naming(name):
        try:
            model = onnx.load(name, "protobuf", load_external_data=with_weights)
        except (import_module("google.protobuf.message").DecodeError, onnx.checker.ValidationError) as error:
            raise InvalidValue(f"not a whole ONNX model: {error}") from None
        require(model.graph.output, "not an ONNX model: it has no outputs")
    return model


def inputs_of(graph: Any) -> list[Any]:
    """The inputs that are no weights."""
    weights = {initializer.name for initializer in graph.initializer}
    return [x for x in graph.input if x.name not in weights]


class Importer:
    """Applies `rule(importer, *inputs, **attributes)` to each node. An input is a Symbol, `Known` or None."""

    def __init__(self, path: FilePath, rules: Mapping[str, Callable[..., Any]]) -> None:
        self._model, self._rules, self._path = read_model(path), rules, local_path(path)
        self._onnx = import_module("onnx")
        self.opset = max(
            (o.version for o in self._model.opset_import if o.domain in ("", "ai.onnx")), default=1
        )
        self.name, self.output_count = "", 0
        """Those of the node that is being imported."""
        self.weights: dict[str, np.ndarray] = {}
        self._variables: dict[str, Symbol] = {}
        self._shapes: tuple[dict[Entry, Any], ...] = ({}, {})
        self._open: dict[Trials, tuple[Symbol, int]] = {}
        self._values: dict[str, Any] = {"": None}

    def result(self) -> tuple[Symbol, dict[str, np.ndarray]]:
        """The Symbol, and the weights that it may need."""
        graph = self._model.graph
        with naming(self._path), shape_rules.np_shape(False):
            for initializer in graph.initializer:
                array = self.array(initializer)
                self._values[initializer.name] = Known(initializer.name, array, array)
            self._add_inputs(inputs_of(graph))
            self._add_nodes(graph.node)
            return sym.Group([self.symbol(self._value(y.name)) for y in graph.output]), self.weights

    def _add_inputs(self, inputs: Sequence[Any]) -> None:
        numbers: dict[Any, int] = {}
        for x in inputs:
            dtype = self.dtype(x.type.tensor_type.elem_type)
            variable = self._values[x.name] = sym.var(x.name, dtype=None if dtype == FLOAT32 else dtype)
            sizes = []
            for axis, size in enumerate(x.type.tensor_type.shape.dim):
                if size.dim_value > 0:
                    sizes.append((size.dim_value, size.dim_value))
                else:
                    number = numbers.setdefault(size.dim_param or axis, len(numbers) + 1)
                    sizes.append((number * _TRIAL_STEP, (2 * number + 1) * _TRIAL_STEP))
                    self._open.setdefault(sizes[-1], (variable, axis))
            for trial, shapes in enumerate(self._shapes):
                shapes[variable.handle[0]] = tuple(size[trial] for size in sizes) or (1,)

    def _add_nodes(self, nodes: Sequence[Any]) -> None:
        refusals, lost = defaultdict(list), set[str]()
        for node in nodes:
            self.name, self.output_count = node.name or "".join(node.output[:1]), len(node.output)
            kind = node.op_type if node.domain in ("", "ai.onnx") else f"{node.domain}.{node.op_type}"
            try:
                if lost.isdisjoint(node.input):
                    self._values.update(zip(node.output, self._outputs(kind, node)))
                    self._values[""] = None
                    continue
                if kind not in self._rules and kind not in _ON_SIZES:
                    raise Unsupported("")
            except MXNetError as error:
                refusals[f"{kind} ({error})" if str(error) else kind].append(self.name)
            lost.update(filter(None, node.output))
        if refusals:
            raise Unsupported(f"these ONNX operators cannot be imported:{list_refusals(refusals)}")

    def _value(self, name: str) -> Any:
        require(name in self._values, f"nothing that can be imported gives {name!r}")
        return self._values[name]

    def _outputs(self, kind: str, node: Any) -> Sequence[Any]:
        inputs = [*map(self._value, node.input)]
        if kind in ("Shape", "Size"):  # they read no values, so an array without any will do
            shapes = zip(*self.shape(inputs[0]))
            inputs = [Known("", *(np.broadcast_to(np.float32(0), shape) for shape in shapes))]
        if kind == node.op_type and self._folds(kind, inputs):
            return self._folded(node, inputs)
        if kind not in self._rules:
            raise Unsupported("")
        attributes = {a.name: self._onnx.helper.get_attribute_value(a) for a in node.attribute}
        attributes = {key: v.decode() if isinstance(v, bytes) else v for key, v in attributes.items()}
        try:
            inspect.signature(self._rules[kind]).bind(self, *inputs, **attributes)
        except TypeError as error:
            raise Unsupported(str(error)) from None
        results = self._rules[kind](self, *inputs, **attributes)
        results = results if isinstance(results, list) else [results]
        if isinstance(last := results[0], Symbol) and last.handle[0] not in self._shapes[0]:
            last.handle[0][0].name = self.name
        for result in results:
            self.shape(result)
        return results

    def _folds(self, kind: str, inputs: list[Any]) -> bool:
        if (
            kind.startswith("Random")
            or kind in ("Loop", "If", "Scan")
            or any(isinstance(x, Symbol) for x in inputs)
        ):
            return False
        return kind not in ("ConstantOfShape", "Expand") or np.array_equal(*inputs[-1][1:])

    def _folded(self, node: Any, inputs: list[Any]) -> list[Known]:
        is_fixed = all(x is None or x.first is x.second for x in inputs)
        try:
            # Of a bare node, the evaluator would take the newest opset's form.
            helper, opsets = self._onnx.helper, {"": self.opset}
            ends = (
                [*map(helper.make_empty_tensor_value_info, filter(None, x))]
                for x in (node.input, node.output)
            )
            run = (
                import_module("onnx.reference")
                .ReferenceEvaluator(helper.make_graph([node], "", *ends), opsets)
                .run
            )
            feeds = [{name: x[trial] for name, x in zip(node.input, inputs) if name} for trial in (1, 2)]
            first = [*map(np.asarray, run(None, feeds[0]))]
            second = first if is_fixed else [*map(np.asarray, run(None, feeds[1]))]
        except Exception as error:  # the evaluator raises whatever NumPy does
            raise InvalidValue(str(error)) from None
        return [*map(Known, filter(None, node.output), first, second)]

    def dtype(self, code: int) -> np.dtype:
        """Our dtype for ONNX's. Truth values are float32, as MXNet's comparisons give them."""
        dtype = self._onnx.helper.tensor_dtype_to_np_dtype(code or 1)
        return FLOAT32 if dtype == BOOL else dtype

    def array(self, tensor: Any) -> np.ndarray:
        """The values in a protocol buffer."""
        return self._onnx.numpy_helper.to_array(tensor)

    def unused_name(self, name: str) -> str:
        """A name that no weight has yet."""
        return self.unused_name(f"{name}_") if name in self.weights else name

    def symbol(self, value: Any) -> Any:
        """A value as a Symbol: what is known becomes a weight."""
        if isinstance(value, np.ndarray):
            value = Known(f"{self.name}_constant", value, value)
        if not isinstance(value, Known):
            return value
        array = np.atleast_1d(value.array.astype(FLOAT32) if value.array.dtype == BOOL else value.array)
        name = value.name
        if name in self.weights and not np.array_equal(self.weights[name], array, equal_nan=True):
            name = self.unused_name(name)
        if name not in self._variables:
            self.weights[name], self._variables[name] = (
                array,
                sym.var(name, shape=array.shape, dtype=array.dtype),
            )
            for shapes in self._shapes:
                shapes[self._variables[name].handle[0]] = array.shape
        return self._variables[name]

    def shape(self, value: Any) -> list[Trials]:
        """A value's sizes."""
        if isinstance(value, Known):
            return [*zip(value.first.shape, value.second.shape)]

        def unseen(node: Node) -> list[Node]:
            return [entry[0] for entry in node.inputs if entry not in self._shapes[0]]

        entry = value.handle[0]
        for node in post_order([entry[0]], unseen) if entry not in self._shapes[0] else ():
            try:
                self._infer(node)
            except InvalidValue:
                self._settle_sizes(node)
                self._infer(node)
        return [*zip(*(shapes[entry] for shapes in self._shapes))]

    def _infer(self, node: Any) -> None:
        for shapes in self._shapes:
            outputs = [None] * node.output_count
            node.op.refine_shapes([shapes[entry] for entry in node.inputs], outputs, shape_rules.CLASSIC)
            shapes.update(((node, index), shape) for index, shape in enumerate(outputs))

    def _settle_sizes(self, node: Any) -> None:
        """Files often leave sizes open that a layer's weights fix, such as the channels."""
        trials = [zip(*(shapes[entry] for shapes in self._shapes)) for entry in node.inputs]
        found = [tuple(first if first == second else UNKNOWN for first, second in sizes) for sizes in trials]
        node.op.refine_shapes(found, [None] * node.output_count, shape_rules.CLASSIC)
        if node.op.name in ("Convolution", "FullyConnected"):  # their rules do not state the data's width
            found[0] = replaced(found[0], 1, found[1][1] * getattr(node.op, "num_group", 1))
        for shapes in self._shapes:
            for entry, sizes in zip(node.inputs, found):
                shapes[entry] = tuple(new if known(new) else old for new, old in zip(sizes, shapes[entry]))

    def stretched(self, x: Symbol, sizes: Sequence[Trials]) -> Symbol:
        """`x`, whose axes of size 1 get these sizes. One that may change is copied from an input."""
        have = self.shape(x)
        for axis, (old, size) in enumerate(zip(have, sizes)):
            if old == (1, 1) and size[0] != size[1]:
                require(size in self._open, "it needs a size that may change, and that no input has")
                source, at = self._open[size]
                x = sym.broadcast_like(x, source, lhs_axes=(axis,), rhs_axes=(at,))
            elif old == (1, 1) != size:
                x = sym.broadcast_axis(x, axis=axis, size=size[0])
        return x


# What exporters compute sizes with. These need no rule, so they are not listed among the missing.
_ON_SIZES = ("Shape", "Size", "Constant", "Range")
