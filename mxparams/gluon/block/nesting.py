"""Nested lists of arrays as a flat list and a layout, and back.

In a layout, 0 stands for an array, -1 for None, n for a Symbol with n outputs, and a list for a list.
"""

from collections.abc import Iterable
from itertools import islice, zip_longest
from typing import Any

from mxparams._frontend.nesting import flatten
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType, InvalidValue
from mxparams.symbol import Group, Symbol

SINGLE, NOTHING = 0, -1


def _flatten(args: Any, inout_str: str) -> tuple[list[Any], Any]:
    """The leaves and their layout. `inout_str` says in an error what they are."""

    def layout(part: Any) -> Any:
        if isinstance(part, NDArray):
            return SINGLE
        if isinstance(part, list | tuple):
            return [layout(item) for item in part]
        if isinstance(part, Symbol):
            return SINGLE if len(part._heads) == 1 else len(part)
        if part is None:
            return NOTHING
        raise InvalidValue(
            f"the {inout_str} of a hybridized block can hold only arrays, None and lists of them, "
            f"but it has the {type(part).__name__} {part!r}"
        )

    return flatten(args), layout(args)


def _regroup(args: Iterable[Any], fmt: Any) -> Any:
    """The inverse of `_flatten`. The Nones may be left out of `args`."""
    supply = (item for item in args if item is not None)

    def build(layout: Any) -> Any:
        if isinstance(layout, list):
            return [build(part) for part in layout]
        if layout == NOTHING:
            return None
        return next(supply) if layout == SINGLE else list(islice(supply, layout))

    return build(fmt)


def group(symbols: list[Symbol]) -> Symbol:
    """The outputs of a block as one symbol of their kind."""
    if len({symbol._is_numpy for symbol in symbols}) > 1:
        raise InvalidType(
            "the outputs mix classic symbols with those of mx.sym.np; "
            "convert some with as_np_ndarray() or as_nd_ndarray()"
        )
    return Group(symbols, type(symbols[0]) if symbols else Symbol)


def same_arguments(first: list[Any], second: list[Any]) -> bool:
    """Whether two layouts of arguments agree, where a None at the end is as good as no argument."""
    return all(one == other for one, other in zip_longest(first, second, fillvalue=NOTHING))
