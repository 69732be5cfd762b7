"""Python source. Nothing from a file gets into it but through `Names` or `literal`."""

import builtins
import keyword
import math
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from mxparams.ops.options import Shape

WIDTH = 88  # that of ruff and black
_CASTS = {"float16": "half", "float32": "float", "float64": "double", "int32": "int", "int64": "long"}


class Code(str):
    """An expression that is written as it is."""


class Tensor(Code):
    """The name of a tensor. `weight` is its variable's name, if it is a stored one."""

    shape: Shape
    dtype: np.dtype
    weight: str | None = None

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self.shape)

    def size(self, axis: int) -> "Size":
        """The size of an axis, as it is when the model runs."""
        return Size(self.shape[axis], str(self.shape[axis]) if self.weight else f"{self}.shape[{axis}]")

    @property
    def sizes(self) -> Shape:
        """All of them."""
        return tuple(map(self.size, range(self.ndim)))


class Size(int):
    """A size at the example's shapes, with the expression that gives it at any. Operators' rules take it."""

    text: str

    def __new__(cls, value: int, text: str) -> "Size":
        size = super().__new__(cls, value)
        size.text = text
        return size

    def __mul__(self, other: int) -> "Size":
        if type(other) is int and other == 1:
            return self
        return Size(int(self) * int(other), f"{literal(self)} * {_operand(other)}")

    __rmul__ = __mul__

    def __floordiv__(self, other: int) -> "Size":
        return Size(int(self) // int(other), f"{literal(self)} // {_operand(other)}")

    def __rfloordiv__(self, other: int) -> "Size":
        return Size(other // int(self), f"{other} // {_operand(self)}")


def _operand(size: int) -> str:
    return f"({text})" if " " in (text := literal(size)) else text


class Names:
    """Hands out identifiers that are like the given names, each once."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {*taken, *keyword.kwlist}

    def new(self, name: str) -> str:
        """Gluon's ending `_fwd` is left out."""
        stem = re.sub(r"\W+", "_", name.removesuffix("_fwd"), flags=re.ASCII).strip("_")
        found = stem = stem if stem[:1].isalpha() else f"layer_{stem}"
        number = 1
        while found in self._taken:
            found = f"{stem}_{(number := number + 1)}"
        self._taken.add(found)
        return found


def local_names() -> Names:
    """For the variables of `forward`."""
    return Names([*dir(builtins), "self", "torch", "nn", "F", "x", "l", "I", "O"])


def literal(value: Any) -> str:
    """A value as source."""
    if isinstance(value, Code | Size):
        return getattr(value, "text", None) or str(value)
    if isinstance(value, np.dtype):
        return f"torch.{value.name}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, float) and float(np.float32(short := float(f"{value:.7g}"))) == value:
        return repr(short)  # MXNet wrote its float32 options with too many digits
    text = repr(value.item() if isinstance(value, np.generic) else value)
    return f'"{text[1:-1]}"' if isinstance(value, str) and '"' not in text else text


def call(function: str, *args: Any, **options: Any) -> Code:
    """A call. An option that is None is left out."""
    named = (f"{name}={literal(value)}" for name, value in options.items() if value is not None)
    return Code(f"{function}({', '.join([*map(literal, args), *named])})")


def unless(default: Any, value: Any) -> Any:
    """The value for an option, or None if it is PyTorch's default. Equal sizes become one."""
    if isinstance(value, tuple) and len(set(value)) == 1:
        value = value[0]
    return None if value == default else value


def cast(expression: str, dtype: np.dtype) -> Code:
    """The expression, which must bind tightly, in a dtype."""
    method = _CASTS.get(dtype.name)
    return call(f"{expression}.{method}") if method else call(f"{expression}.to", dtype)


def subscript(tensor: str, parts: dict[int, slice]) -> Code:
    """`tensor[...]` with a slice on some axes, which are not negative."""

    def text(part: slice) -> str:
        ends = (part.start or None, part.stop, *[part.step] * (part.step not in (None, 1)))
        return ":".join("" if end is None else literal(end) for end in ends)

    items = [text(parts.get(axis, slice(None))) for axis in range(max(parts, default=0) + 1)]
    return Code(f"{tensor}[{', '.join(items)}]")


def wrapped(line: str, indent: int) -> list[str]:
    """A statement as lines. One that is too long is broken inside its last brackets."""
    margin, depth, commas = " " * indent, 0, []
    if indent + len(line) <= WIDTH or line[-1] not in ")]":
        return [margin + line]
    for start in reversed(range(len(line))):
        depth += (line[start] in ")]") - (line[start] in "([")
        if not depth:
            break
        commas += [start] * (depth == 1 and line[start] == ",")
    if not (inside := line[start + 1 : -1]) or '"' in inside:
        return [margin + line]
    items, edges = [inside], [start, *reversed(commas), len(line) - 1]
    if indent + 4 + len(inside) > WIDTH and commas:
        items = [f"{line[begin + 1 : end].strip()}," for begin, end in pairwise(edges)]
    body = [part for item in items if item != "," for part in _wrapped_item(item, indent + 4)]
    return [margin + line[: start + 1], *body, margin + line[-1]]


def _wrapped_item(item: str, indent: int) -> list[str]:
    *first, last = wrapped(item.removesuffix(","), indent)
    return [*first, last + "," * item.endswith(",")]
