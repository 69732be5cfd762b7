"""Three ways to declare an operator without writing a rule again."""

import math
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from mxparams.ops.backend import scatter_add
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import InvalidValue
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import lookup, operator
from mxparams.ops.shapes import NotYetKnown, known


def variant(names: str, original: str, *changes: type[Operator]) -> None:
    """Declare an operator that is a classic one but for what the classes of `changes` override."""
    base = lookup(original)
    operator(*names.split())(type(names.split()[0], (*changes, base), {"__doc__": base.__doc__}))


class Probed(Operator):
    """Finds the shape of its output by running on zeros."""

    def infer_shape(self, shapes: Shapes) -> None:
        if not all(known(*shape) for shape in shapes.inputs):
            raise NotYetKnown
        try:
            shapes.out = np.shape(self.forward(np, *(np.broadcast_to(np.int8(0), s) for s in shapes.inputs)))
        except (ValueError, IndexError) as error:
            given = " and ".join(map(str, shapes.inputs))
            raise InvalidValue(f"it cannot take arrays of shape {given}: {error}") from None


class Rearranging(Probed):
    """Each element of its output is one of an input, or a constant. The gradient follows from that."""

    def with_zero_constants(self) -> Operator:
        """The operator that puts 0 wherever this one puts a constant."""
        return self

    def backward(self, xp: Backend, grad: Array, inputs: list[Array], shapes: list[Shape]) -> list[Array]:
        # Run on the elements' numbers, from 1, it tells where each element of the output came from.
        spans = list(pairwise(accumulate(map(math.prod, shapes), initial=1)))
        numbers = [
            array if name in self.index_inputs else xp.arange(*span).reshape(shape)
            for name, array, span, shape in zip(self.input_names, inputs, spans, shapes)
        ]
        sources = self.with_zero_constants().forward(xp, *numbers)
        total = scatter_add(xp, (spans[-1][1],), sources.ravel(), grad.ravel())
        return [total[begin:end] for begin, end in spans]

    @property
    def saves_input(self) -> Any:
        return tuple(name in self.index_inputs for name in self.input_names)
