"""Element-wise operators as rules: plain functions of arrays, which compose and which kernels can trace."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from mxparams.executor.values import Spec
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.primitives.tracing import Traced, Untraceable, trace


class Rule(NamedTuple):
    """An operator's `forward` or, with `wanted`, its `backward`. It returns a list.

    The backward rule takes the gradient, the inputs that the operator saves, and the output if it saves that.
    """

    op: Operator
    wanted: tuple[bool, ...] | None = None

    def __call__(self, xp: Backend, *arrays: Array) -> list[Array]:
        op = self.op
        if self.wanted is None:
            return [op.forward(xp, *arrays)]
        named = dict(zip(("grad", *compress(op.input_names, op.saves_input), "out"), arrays))
        named.update(xp=xp, wanted=self.wanted)
        found = op.backward(*map(named.__getitem__, op.schema().backward_needs))
        return list(compress(found if isinstance(found, tuple | list) else [found], self.wanted))


class Composed(NamedTuple):
    """Rules in a row. Values are numbered: first the arrays, and then each rule's results."""

    steps: tuple[tuple[Any, tuple[int, ...]], ...]  # a rule, and the values that it takes
    results: tuple[int, ...]

    def __call__(self, xp: Backend, *arrays: Array) -> list[Array]:
        values = list(arrays)
        for rule, taken in self.steps:
            values += rule(xp, *[values[number] for number in taken])
        return [values[number] for number in self.results]


def rule_of(
    op: Operator, inputs: Sequence[Spec], output: Spec, wanted: tuple[bool, ...] | None = None
) -> Rule | None:
    """The rule for a call of an operator, or None if a kernel could not run it."""
    if not op.elementwise or output.dtype not in FLOATS or any(s.dtype != output.dtype for s in inputs):
        return None
    if wanted is not None and any(spec.shape != output.shape for spec in compress(inputs, wanted)):
        return None  # that gradient is a sum
    rule = Rule(op, wanted)
    return rule if _traced(rule, output.dtype) else None


def is_identity(rule: Rule, dtype: np.dtype) -> bool:
    """Whether each result of a rule is its first array."""
    trace = _traced(rule, dtype)
    return trace is not None and all(name == "v0" for _, name in trace.results)


@lru_cache(maxsize=1024)
def _traced(rule: Rule, dtype: np.dtype) -> Traced | None:
    op = rule.op
    count = len(op.input_names) if rule.wanted is None else 1 + sum(op.saves_input) + op.saves_outputs
    try:
        return trace(rule.__call__, [dtype] * count)
    except Untraceable:  # such as a function that kernels lack
        return None
