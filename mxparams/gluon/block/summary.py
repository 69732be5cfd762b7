"""The table that `Block.summary` prints."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from mxparams._frontend.nesting import flatten
from mxparams.gluon.errors import expect
from mxparams.gluon.parameter import Parameter
from mxparams.ndarray import NDArray
from mxparams.ops.printing import printable
from mxparams.symbol import Symbol

if TYPE_CHECKING:
    from mxparams.gluon.block.base import Block

_WIDTH = 80


def table(network: "Block", inputs: Sequence[Any]) -> str:
    """A row for each call of a block, and the totals."""
    rows: list[tuple[str, str, Any]] = [("Input", _shapes(inputs), 0)]
    uses: list[Parameter] = []

    def note(block: "Block", _: Any, output: Any) -> None:
        if any(isinstance(part, Symbol) for part in flatten(output)):
            return  # it was traced to settle a shape
        own = list(block.params.values())
        rows.append((f"{type(block).__name__}-{len(rows)}", _shapes(output), _size(own)))
        uses.extend(own)

    blocks: list[Block] = []
    network.apply(blocks.append)
    with ExitStack() as hooks:
        for block in dict.fromkeys(blocks):
            is_hybridized = getattr(block, "_active", False)
            expect(not is_hybridized, f"summary cannot see inside {block.name} once hybridized")
            if block._has_summary_row:
                hooks.enter_context(block.register_forward_hook(note))
        network(*inputs)

    total, unique = _size(uses), _size(list(set(uses)))
    trainable = _size([param for param in uses if param.grad_req != "null"])
    header, body = _line("Layer (type)", "Output Shape", "Param #"), [_line(*row) for row in rows]
    totals = [
        f"Total params: {total}",
        f"Trainable params: {trainable}",
        f"Non-trainable params: {total - trainable}",
        f"Shared params, counted again at each use above: {total - unique}",
        f"Unique params: {unique}",
    ]
    return "\n".join(["-" * _WIDTH, header, "=" * _WIDTH, *body, "=" * _WIDTH, *totals, "-" * _WIDTH])


def _line(layer: str, shapes: str, size: int | str) -> str:
    return f"{printable(layer):>20}  {printable(shapes):>42} {size:>15}"


def _size(params: list[Parameter]) -> int:
    return sum(param.list_data()[0].size for param in params)


def _shapes(value: Any, outermost: bool = True) -> str:
    if not isinstance(value, list | tuple):
        return str(value.shape if isinstance(value, NDArray) else value)
    listed = ", ".join(_shapes(part, outermost=False) for part in value)
    return listed if outermost else f"[{listed}]"
