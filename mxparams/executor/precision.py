"""Mixed precision: the dtype in which each operator gets its inputs. `contrib.amp` sets the policy."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

import numpy as np

from mxparams.executor.graph import Entry, Node
from mxparams.ops import registry
from mxparams.ops.declaration import Operator
from mxparams.ops.dtypes import FLOAT16, FLOAT32

Wanted = np.dtype | Literal["widest"] | None
Condition = tuple[str, str, Sequence[str]]  # an operator, an option, and the values that need float32


class Policy:
    """Lists of operators, under any of their names. The first list that has one decides."""

    def __init__(
        self,
        float16: Iterable[str],
        float32: Iterable[str],
        conditional: Iterable[Condition],
        widest: Iterable[str],
        losses: Iterable[str] = (),
        scaler: Any = None,
    ) -> None:
        self._fixed = dict.fromkeys(_own_names(float32), FLOAT32) | dict.fromkeys(
            _own_names(float16), FLOAT16
        )
        self._conditions = [
            (own, key, values) for name, key, values in conditional for own in _own_names([name])
        ]
        self._widest, self.losses, self.scaler = _own_names(widest), _own_names(losses), scaler

    def wanted(self, op: Operator) -> Wanted:
        """The dtype for an operator's inputs, or None to leave them."""
        if op.name in self._fixed:
            return self._fixed[op.name]
        for name, option, values in self._conditions:
            if name == op.name and str(getattr(op, option, None)) in values:
                return FLOAT32
        return "widest" if op.name in self._widest and len(op.input_names) > 1 else None

    def dtypes(self, op: Operator, given: Sequence[np.dtype], out: np.dtype | None) -> list[np.dtype]:
        """Those in which a call takes its arrays. One that writes to `out` keeps to the dtype of that."""
        wanted, mixed = self.wanted(op), (FLOAT16, FLOAT32)
        if wanted is None:
            return list(given)
        if out is not None:
            wanted = out
        elif isinstance(wanted, str):
            wanted = FLOAT32 if FLOAT32 in given else FLOAT16
        return [
            wanted if wanted in mixed and dtype in mixed and _is_cast(op, name, wanted) else dtype
            for name, dtype in zip(op.input_names, given)
        ]

    def with_loss_scale(self, op: Operator) -> Operator:
        """A loss operator ignores the gradient that it is given, so the scale goes into its options."""
        if op.name not in self.losses:
            return op
        options = op.settings()
        return op.configure(options | {"grad_scale": options["grad_scale"] * self.scaler.loss_scale})


policies: list[Policy] = []
"""The one in force, if any."""


def insert_casts(
    node: Node, wanted: Wanted, cast: Callable[[Entry, np.dtype], Entry], name: Callable[[], str]
) -> None:
    """Put casts before a node. `cast` makes one, and `name` names the node that casts to the widest."""
    if node.op is None or wanted is None:
        return
    if isinstance(wanted, str):
        widening = new_node("amp_multicast", name(), node.inputs, num_outputs=len(node.inputs))
        node.inputs = [(widening, index) for index in range(len(node.inputs))]
        return
    node.inputs = [
        cast(entry, wanted) if _is_cast(node.op, key, wanted) else entry
        for key, entry in zip(node.op.input_names, node.inputs)
    ]


def new_node(operator: str, name: str, inputs: Sequence[Entry], **options: Any) -> Node:
    """A node of a cast."""
    attrs = {key: str(value) for key, value in options.items()}
    return Node(registry.lookup(operator).configure(attrs), name, attrs, inputs)


def _is_cast(op: Operator, name: str, dtype: np.dtype) -> bool:
    """States are written in place, and float16 cannot hold every index."""
    return name not in op.aux and (dtype != FLOAT16 or name not in op.index_inputs)


def _own_names(names: Iterable[str]) -> set[str]:
    known = registry.all_names()
    return {known[name].name for name in names if name in known}
