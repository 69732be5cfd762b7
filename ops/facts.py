"""What is known of the shapes or dtypes around one operator, as its inference rules see it.

A rule states facts by assignment, in either direction:

    batch, features = shapes.data
    shapes.weight = (self.num_hidden, features)
    shapes.out = (batch, self.num_hidden)

Assignment adds to what is known, and raises a named error on a conflict. Reading something of which
nothing is known ends the rule for now, so state first what needs least.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from mxparams.ops import shapes
from mxparams.ops.errors import InvalidValue, require
from mxparams.ops.options import Shape
from mxparams.ops.shapes import UNKNOWN, NotYetKnown, ShapeRules

T = TypeVar("T")


class Slots(Generic[T]):
    """The facts about an operator's inputs, or about its outputs, by position."""

    def __init__(self, names: Sequence[str], values: list[Any], merge: Callable[[str, Any, T], T]) -> None:
        self.names, self.values, self._merge = names, values, merge

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[T]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> T:
        if self.values[index] is None:
            raise NotYetKnown
        return self.values[index]

    def __setitem__(self, index: int, value: T | None) -> None:
        if value is not None and not (value is self.values[index] and value):
            self.values[index] = self._merge(self.names[index], self.values[index], value)


class Facts(Generic[T]):
    """Inputs are attributes by name, and `out` is the first output; `inputs` and `outputs` hold them all."""

    inputs: Slots[T]
    outputs: Slots[T]

    def __init__(self, names: Sequence[str], inputs: list[Any], outputs: list[Any]) -> None:
        labels = ["the output"] if len(outputs) == 1 else [f"output {i}" for i in range(len(outputs))]
        vars(self).update(
            inputs=Slots(names, inputs, self._merge), outputs=Slots(labels, outputs, self._merge)
        )

    def __getattr__(self, name: str) -> T:
        value = self.peek(name)
        if value is None:
            raise NotYetKnown
        return value

    def __setattr__(self, name: str, value: T | None) -> None:
        for slots, index in self._places(name):
            slots[index] = value

    def peek(self, name: str) -> T | None:
        """What is known of an input or of `out`; None if nothing, or if the options leave it unused."""
        for slots, index in self._places(name):
            return slots.values[index]
        return None

    def same(self, *names: str) -> None:
        """State that these agree. With no names: all inputs and outputs. "outs" means every output."""
        places = [place for name in names or [*self.inputs.names, "outs"] for place in self._places(name)]
        for first, position in places[:1]:
            for slots, index in places[1:]:  # the first gathers all that is known
                slots[index] = first.values[position]
                first[position] = slots.values[index]
            for slots, index in places[1:]:  # and hands it round
                slots[index] = first.values[position]

    def _places(self, name: str) -> Sequence[tuple[Slots[T], int]]:
        if name == "out":
            return ((self.outputs, 0),)
        if name == "outs":
            return [(self.outputs, index) for index in range(len(self.outputs))]
        return ((self.inputs, self.inputs.names.index(name)),) if name in self.inputs.names else ()

    def _merge(self, name: str, old: T | None, new: T) -> T:
        raise NotImplementedError


class Shapes(Facts[Shape]):
    """Facts about shapes. An operator states true ones, `()` for a scalar, and the mode's `rules` apply."""

    rules: ShapeRules

    def __init__(self, op: Any, inputs: list[Any], outputs: list[Any], rules: ShapeRules) -> None:
        super().__init__(op.input_names, inputs, outputs)
        vars(self).update(rules=rules, _op=op)

    def of_rank(self, name: str, *ranks: int) -> Shape:
        """The shape of an input that must have one of these numbers of axes."""
        if self.peek(name) is None and len(ranks) == 1:
            setattr(self, name, shapes.unknown(ranks[0]))
        shape: Shape = getattr(self, name)
        if len(shape) not in ranks:
            raise InvalidValue(f"{name} must have {' or '.join(map(str, ranks))} axes, but has shape {shape}")
        return shape

    def _merge(self, name: str, old: Shape | None, new: Shape) -> Shape:
        for size in new:
            if size is not UNKNOWN and (type(size) is not int or size < 0):
                new = _checked(name, new)
                break
        new = self.rules.stored(tuple(new), self._op, name)
        if old is None:
            return new
        result = shapes.merge_shapes(self.rules.stored(old), new)
        if result is None:
            raise InvalidValue(f"{name} has shape {old}, but must have shape {new}")
        return old if shapes.known(*old) else result


def _checked(name: str, shape: Shape) -> Shape:
    require(
        all(size is UNKNOWN or size >= 0 for size in shape), f"{name} would have a negative size: {shape}"
    )
    return tuple(size if size is UNKNOWN else int(size) for size in shape)


class Dtypes(Facts[np.dtype]):
    """Facts about element types."""

    def _merge(self, name: str, old: np.dtype | None, new: np.dtype) -> np.dtype:
        if old is not None and old != new:
            remedy = "convert it, or the arrays that it meets, with astype"
            raise InvalidValue(f"{name} has dtype {old}, but must have dtype {new}; {remedy}")
        return np.dtype(new)
