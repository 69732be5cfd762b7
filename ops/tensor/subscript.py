"""`array[key]` as operators. MXNet has no such operators: it turns each key into others."""

import re
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from mxparams.ops.backend import scatter_add, sum_to_shape
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import InvalidValue, require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import NotYetKnown, known

ARRAY = "*"  # in the text of a key, the place of the next index array
_WORDS = {"...": ..., "None": None, "True": True, "False": False, ARRAY: ARRAY}
_NOTHING = np.dtype([])  # arrays of it take no memory, and still tell the shape of a part


def key_text(key: tuple[Any, ...]) -> str:
    """A key as it is written in Python, with `*` for each array."""

    def text(item: Any) -> str:
        if isinstance(item, slice):
            return ":".join(
                "" if end is None else str(int(end)) for end in (item.start, item.stop, item.step)
            )
        return (
            "..." if item is ... else ARRAY if hasattr(item, "dtype") and not np.isscalar(item) else str(item)
        )

    return ", ".join(map(text, key))


def _parse_item(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    require(re.fullmatch(r"-?\d+|(-?\d+)?(:(-?\d+)?){1,2}", text), f"key cannot hold {text!r}")
    return slice(*(int(end) if end else None for end in text.split(":"))) if ":" in text else int(text)


class Subscript(Operator):
    """The base of both. Arrays of integers, one for each `*` in `key`, follow the other inputs."""

    key: str

    operands: ClassVar[tuple[str, ...]]
    higher_order = "linear"

    def check(self) -> None:
        vars(self)["index_inputs"] = self.input_names[len(self.operands) :]

    def list_inputs(self) -> tuple[str, ...]:
        return (*self.operands, *(f"index{number}" for number in range(self._items.count(ARRAY))))

    @cached_property
    def saves_input(self) -> tuple[bool, ...]:
        return tuple(name in self.index_inputs for name in self.input_names)

    @cached_property
    def _items(self) -> list[Any]:
        return [_parse_item(text.strip()) for text in self.key.split(",")]

    def _key(self, inputs: Any) -> tuple[Any, ...]:
        indices = (index.astype(np.int64, copy=False) for index in inputs[len(self.operands) :])
        return tuple(next(indices) if item is ARRAY else item for item in self._items)

    def _part_shape(self, shapes: list[Shape]) -> Shape:
        if not all(known(*shape) for shape in shapes):
            raise NotYetKnown
        try:
            key = self._key([np.broadcast_to(np.int64(0), shape) for shape in shapes])
            return np.empty(shapes[0], _NOTHING)[key].shape
        except IndexError as error:
            raise InvalidValue(
                f"[{self.key}] does not index an array of shape {shapes[0]}: {error}"
            ) from None


@operator("_getitem")
class GetItem(Subscript):
    """`data[key]`, as in NumPy."""

    operands = ("data",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = self._part_shape(list(shapes.inputs))

    def forward(self, xp: Backend, *data: Array) -> Array:
        return data[0][self._key(data)]

    def backward(self, xp: Backend, grad: Array, inputs: list[Array], shapes: list[Shape]) -> Array:
        key, dy = self._key(inputs), grad.reshape(self._part_shape(shapes))
        if self.index_inputs:
            return scatter_add(xp, shapes[0], key, dy)
        dx = xp.zeros(shapes[0], dy.dtype)
        dx[key] = dy
        return dx


@operator("_setitem")
class SetItem(Subscript):
    """`data` after `data[key] = value`, as in NumPy."""

    operands = ("data", "value")

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("data", "out")

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.same("data", "out")

    def forward(self, xp: Backend, *data: Array) -> Array:
        result = data[0].copy()
        result[self._key(data)] = data[1]
        return result

    def backward(
        self, xp: Backend, grad: Array, inputs: list[Array], shapes: list[Shape], wanted: list[bool]
    ) -> tuple[Array, Array]:
        key, dx = self._key(inputs), None
        if wanted[0]:
            dx = grad.copy()
            dx[key] = 0
        return dx, sum_to_shape(xp, grad[key], shapes[1])
