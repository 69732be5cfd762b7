"""A target's table of rules by operator."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from mxparams.executor.graph import Node
from mxparams.ops.declaration import Operator
from mxparams.ops.errors import Unsupported
from mxparams.ops.printing import printable

Rule = Callable[..., Any]
Function = TypeVar("Function", bound=Rule)

_MOST_LAYERS_NAMED = 5


class Rules:
    """`@rules("relu sigmoid")` registers a function. What it takes and returns is the target's affair."""

    def __init__(self, target: str) -> None:
        self.target = target
        self.by_name: dict[str, Rule] = {}

    def __call__(self, names: str) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            for name in names.split():
                if self.by_name.setdefault(name, function) is not function:
                    raise TypeError(f"{name} has two rules for {self.target}")
            return function

        return register

    def find(self, declaration: type[Operator]) -> Rule | None:
        """An operator's own rule, or that of a base whose `forward` it has inherited unchanged."""
        for base in declaration.__mro__:
            if rule := self.by_name.get(vars(base).get("name", "")):
                return rule
            if "forward" in vars(base) or "implementation" in vars(base):
                break
        return None

    def require(self, nodes: Iterable[Node]) -> None:
        """Raise one error for all the operators among these layers that have no rule."""
        if missing := {node: "" for node in nodes if node.op and not self.find(type(node.op))}:
            raise Unsupported(self.refusal(missing))

    def refusal(self, reasons: Mapping[Node, object]) -> str:
        """The message for layers that cannot be written. An operator without a rule needs no reason."""
        layers = defaultdict(list)
        for node, reason in reasons.items():
            layers[f"{node.op and node.op.name}{f' ({reason})' if str(reason) else ''}"].append(node.name)
        return f"these operators have no rule for {self.target}:{list_refusals(layers)}"


def list_refusals(layers: Mapping[str, list[str]]) -> str:
    """A line for each operator, with its layers."""
    return "".join("\n  " + printable(f"{what}: {_some(names)}") for what, names in sorted(layers.items()))


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_LAYERS_NAMED
    return ", ".join(names[:_MOST_LAYERS_NAMED]) + (f" and {more} more" if more > 0 else "")
