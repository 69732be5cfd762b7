"""Arguments of the file iterators. MXNet passes them on as text, so `"32"` is as good as `32`."""

from typing import Annotated, Any

import numpy as np

from mxparams.ops.errors import InvalidValue, require
from mxparams.ops.options import REQUIRED, Between, Option, Positive


def integer(name: str, value: object, minimum: int) -> int:
    """A whole number of at least `minimum`."""
    return Option(name, Annotated[int, Between(minimum)], REQUIRED).parse(value)


def flag(name: str, value: object) -> bool:
    """A truth value."""
    return Option(name, bool, REQUIRED).parse(value)


def shape(name: str, value: Any) -> tuple[int, ...]:
    """The shape of one example."""
    return Option(name, tuple[Positive, ...], REQUIRED).parse(value)


def number_type(value: Any) -> np.dtype:
    """The dtype of a batch; None stands for float32."""
    try:
        dtype = np.dtype(np.float32 if value is None else value)
    except TypeError:
        raise InvalidValue(f"dtype {value!r} is unknown") from None
    require(dtype.kind in "iuf", f"dtype must be an integer or floating-point type, not {value!r}")
    return dtype


def part(num_parts: object, part_index: object) -> tuple[int, int]:
    """How many parts the data is split into, and which of them to read."""
    count, index = integer("num_parts", num_parts, 1), integer("part_index", part_index, 0)
    require(index < count, f"part_index {index} must be below num_parts, {count}")
    return count, index


def optional_path(value: Any) -> Any:
    """A path, or None where there is none."""
    return None if value == "NULL" else value
