"""The source of one `nn.Module` for a network, and the arrays that go with it."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from mxparams.executor.graph import Entry, Node
from mxparams.executor.walk import post_order
from mxparams.export.network import Axes, Network, read_inputs
from mxparams.export.rules import Rules
from mxparams.export.torch.text import Code, Names, Size, Tensor, call, literal, local_names, wrapped
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.errors import Unsupported
from mxparams.ops.options import Shape

rule = Rules("PyTorch")
"""A rule takes a `Layer` and its input `Tensor`s. It returns an expression, or a `Pattern`."""

_TEMPLATE = '''"""A network that was exported from MXNet. `load()` gives it with its weights."""

from pathlib import Path

{imports}


class Model(nn.Module):
    def __init__(self):
        super().__init__()
{layers}

{forward}


def load():
    """The model with its weights, in eval mode."""
    model = Model()
    load_model(model, Path(__file__).with_name("model.safetensors"))
    return model.eval()
'''


def supported(condition: object, what: str) -> None:
    """Raise unless a layer's options are ones that its rule can write."""
    if not condition:
        raise Unsupported(what)


class Stored(Tensor):
    """A weight. It becomes an attribute of the model only once its name is written."""

    source: "Source"

    def __format__(self, spec: str) -> str:
        return self.text

    @property
    def text(self) -> str:
        """Where the model has it."""
        return self.source.home(self.weight or "")


class Source:
    """Applies the rules to a network."""

    def __init__(self, network: Network, dynamic: Axes, taken: Iterable[str]) -> None:
        self.network, self.dynamic = network, dynamic
        self.state: dict[str, np.ndarray] = {}
        self.attributes, self.setup = Names(taken), list[str]()
        self.homes: dict[str, str] = {}  # for each weight, its path in the model
        self.modules: dict[Any, Code] = {}
        self._locals = local_names()
        self.inputs = {name: self._locals.new(name) for name in network.inputs}
        self._tensors: dict[Entry, Tensor] = {}
        self._body = self._statements()

    def text(self) -> str:
        """The whole file."""
        forward = wrapped(f"def forward({', '.join(['self', *self.inputs.values()])})", 4)
        forward[-1] += ":"
        layers, body = (
            [part for line in lines for part in wrapped(line, 8)] for lines in (self.setup, self._body)
        )
        code = "\n".join(layers + body)
        imports = ["import torch"] * bool(re.search(r"\btorch\.", code))
        imports += ["import torch.nn.functional as F"] * bool(re.search(r"\bF\.", code))
        imports += ["from safetensors.torch import load_model", "from torch import nn"]
        parts = {"imports": imports, "layers": layers, "forward": forward + body}
        return _TEMPLATE.format(**{key: "\n".join(lines) for key, lines in parts.items()}).replace(
            "\n\n\n    def", "\n\n    def"
        )

    def home(self, weight: str) -> str:
        """The path of a weight. One that no module holds becomes an attribute of its own."""
        if weight not in self.homes:
            name, array = self.attributes.new(weight), self.network.weights[weight]
            zeros = call("torch.zeros", array.shape, dtype=None if array.dtype == FLOAT32 else array.dtype)
            if array.dtype.kind == "f":
                self.setup.append(f"self.{name} = nn.Parameter({zeros})")
            else:
                self.setup.append(call("self.register_buffer", name, zeros))
            self.state[name], self.homes[weight] = array, f"self.{name}"
        return self.homes[weight]

    def is_constant(self, entry: Entry) -> bool:
        """Whether an entry depends on stored weights alone."""
        nodes = post_order([entry[0]], lambda node: [source for source, _ in node.inputs])
        return all(node.op or node.name in self.network.weights for node in nodes)

    @cached_property
    def doubled(self) -> dict[Entry, Any]:
        """The shapes with twice the size along the dynamic axes."""
        return self.network.infer_shapes(self.network.resized(self.dynamic, lambda size: 2 * size))

    def _written_inputs(self, node: Node) -> list[Any]:
        """A recurrent module holds its weights itself, and makes its own zeros for the first states."""
        entries: list[Any] = read_inputs(node)
        if node.op and node.op.name == "RNN":
            are_zeros = all(n.op and n.op.name == "_zeros" for n, _ in entries[2 : 3 + (len(entries) > 3)])
            return [entries[0], None, *([None] if are_zeros else entries[2:])]
        return entries

    def _statements(self) -> list[str]:
        heads = self.network.graph.heads
        nodes = post_order((n for n, _ in heads), lambda n: [e[0] for e in self._written_inputs(n) if e])
        layers, lines = [node for node in nodes if node.op], []
        uses = Counter([*heads, *(entry for node in layers for entry in self._written_inputs(node))])
        refused: dict[Node, object] = {}
        for node, following in zip(layers, [*layers[1:], None]):
            read_next = Counter(self._written_inputs(following) if following else heads)
            outputs = [(node, index) for index in range(node.output_count)]
            try:
                expression = self._expression(node)
            except Unsupported as error:
                refused[node], expression = error, ""
            # A value that only the next line reads needs no name of its own.
            is_passing = len(outputs) == 1 and uses[outputs[0]] == read_next[outputs[0]]
            stem = _shortened(node.name)
            stems = [stem] if len(outputs) == 1 else [f"{stem}_{index}" for _, index in outputs]
            names = [
                "x" if is_passing else self._locals.new(s) if uses[e] else "_" for e, s in zip(outputs, stems)
            ]
            self._tensors.update(
                {entry: self._described(Tensor(n), entry) for entry, n in zip(outputs, names)}
            )
            lines += _assignment(names, expression)
        if refused:
            raise Unsupported(rule.refusal(refused))
        return [*lines, f"return {', '.join(literal(self._tensor(entry)) for entry in heads)}"]

    def _expression(self, node: Node) -> Any:
        if (function := rule.find(type(node.op))) is None:  # type: ignore[arg-type]
            raise Unsupported("")
        return function(
            Layer(self, node), *(entry and self._tensor(entry) for entry in self._written_inputs(node))
        )

    def _tensor(self, entry: Entry) -> Tensor:
        if entry in self._tensors:
            return self._tensors[entry]
        if (name := entry[0].name) in self.inputs:
            return self._described(Tensor(self.inputs[name]), entry)
        stored = Stored()
        stored.source, stored.weight = self, name
        return self._described(stored, entry)

    def _described(self, tensor: Tensor, entry: Entry) -> Tensor:
        tensor.shape, tensor.dtype = self.network.shapes[entry], self.network.dtypes[entry]
        return tensor


def _shortened(name: str) -> str:
    """A local variable needs no more of a layer's name than its last parts."""
    _, *others = name.removesuffix("_fwd").split("_")
    return _shortened("_".join(others)) if len(name) > 24 and others else name


def _assignment(names: list[str], expression: Any) -> list[str]:
    if isinstance(expression, Pattern):
        return [f"{expression.target.format(*names)} = {expression.value}"]
    return [f"{', '.join(names)} = {literal(expression) if isinstance(expression, Code) else expression}"]


class Pattern:
    """An expression whose outputs come nested, as `target` says with a `{}` for each."""

    def __init__(self, target: str, value: str) -> None:
        self.target, self.value = target, value


class Layer:
    """What a rule knows of its node, and may add to the model."""

    def __init__(self, source: Source, node: Node) -> None:
        self._source, self._node = source, node
        self.op: Any = node.op
        self.shape, self.dtype = source.network.shapes[node, 0], source.network.dtypes[node, 0]
        self.dtypes = [source.network.dtypes[node, index] for index in range(node.output_count)]

    def module(self, constructor: Code, **weights: Any) -> Code:
        """An attribute that holds this module. Each weight is a stored `Tensor`, an array, or None."""
        source, given = self._source, {key: value for key, value in weights.items() if value is not None}
        is_stored = any(isinstance(value, Tensor) for value in given.values())
        parts = (value.weight if isinstance(value, Tensor) else value.tobytes() for value in given.values())
        key = constructor, *(parts if is_stored else [self._node])
        if given and key in source.modules:  # a layer that is applied again
            return source.modules[key]
        name = source.attributes.new(self._node.name)
        path = source.modules[key] = Code(f"self.{name}")
        source.setup.append(f"{path} = {constructor}")
        for part, value in given.items():
            if not isinstance(value, Tensor):
                source.state[f"{name}.{part}"] = value
            elif value.weight in source.homes:
                source.setup.append(f"{path}.{part} = {value}")
            else:
                source.state[f"{name}.{part}"] = source.network.weights[value.weight or ""]
                source.homes[value.weight or ""] = f"{path}.{part}"
        return path

    def after_module(self, statement: str) -> None:
        """Add a line to `__init__`."""
        if statement not in self._source.setup:
            self._source.setup.append(statement)

    def value_of(self, name: str) -> np.ndarray:
        """The values of an input that must follow from stored weights."""
        entry, network = self._node.inputs[self.op.input_names.index(name)], self._source.network
        supported(self._source.is_constant(entry), f"{name} that depends on an input")
        return network.run(network.sample_inputs(), [entry])[0]

    def sizes(self) -> Shape:
        """The output's shape, where a size that follows an input's is written as that."""
        source, found = self._source, []
        known = {
            shape[axis]: f"{source.inputs[name]}.shape[{axis}]"
            for name, shape in reversed(source.network.inputs.items())
            for axis in reversed(list(source.dynamic.get(name, ())))
        }
        for size, larger in zip(self.shape, source.doubled[self._node, 0]):
            supported(size == larger or size in known, "a size that is no input's")
            found.append(size if size == larger else Size(size, known[size]))
        return tuple(found)

    def placed(self) -> dict[str, Any]:
        """The options for a new tensor of the output's dtype, on the inputs' device."""
        first = next(iter(self._source.inputs.values()), None)
        return {"dtype": self.dtype, "device": first and Code(f"{first}.device")}

    def fitted(self, expression: Code, ndim: int) -> Code:
        """An expression of so many axes as the output, in which a classic scalar has one."""
        return expression if ndim == len(self.shape) else call(f"{expression}.reshape", -1)
