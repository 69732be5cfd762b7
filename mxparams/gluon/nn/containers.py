"""Blocks that run other blocks in turn."""

import warnings
from collections.abc import Iterator
from typing import Any

from mxparams.gluon.block import Block, HybridBlock
from mxparams.ops.errors import InvalidValue


class _Chain(Block):
    """A block that is also a list of its children."""

    _has_summary_row = False

    def add(self, *blocks: Block) -> None:
        """Append blocks."""
        for block in blocks:
            if isinstance(block, type | list | tuple):
                remedy = "call the class first" if isinstance(block, type) else "write add(*blocks)"
                raise InvalidValue(f"{type(self).__name__}.add takes blocks, but got {block!r}: {remedy}")
            self.register_child(block)

    def __repr__(self) -> str:
        return self._listing(self._children)

    def __len__(self) -> int:
        return len(self._children)

    def __iter__(self) -> Iterator[Any]:
        return iter(list(self._children.values()))

    def __getitem__(self, key: int | slice) -> Any:
        chosen = list(self._children.values())[key]
        if not isinstance(key, slice):
            return chosen
        part = type(self)(prefix=self.prefix)
        part.add(*chosen)
        return part

    def _through_all(self, x: Any) -> Any:
        for child in self._children.values():
            x = child(x)
        return x


class Sequential(_Chain):
    """Feeds each block's output to the next. Index or slice it to get at them."""

    def forward(self, x: Any) -> Any:
        return self._through_all(x)

    def hybridize(self, active: bool = True, **kwargs: Any) -> None:
        """Hybridize each child on its own."""
        if len(self) and all(isinstance(child, HybridBlock) for child in self):
            warnings.warn(f"as a HybridSequential, {self.name} could run as one graph", stacklevel=2)
        super().hybridize(active, **kwargs)


class HybridSequential(_Chain, HybridBlock):
    """A `Sequential` of hybrid blocks, which can be traced as a whole."""

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return self._through_all(x)
