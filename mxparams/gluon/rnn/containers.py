"""Cells made of other cells. Their states are those of their parts, in one list."""

from collections.abc import Iterator
from typing import Any

from mxparams.gluon.parameter import tensor_types
from mxparams.gluon.rnn.base import HybridRecurrentCell, RecurrentCell, Step
from mxparams.gluon.rnn.timeline import Timeline
from mxparams.gluon.utils import _indent
from mxparams.ops.errors import Unsupported


class _Group(RecurrentCell):
    def state_info(self, batch_size: int = 0) -> list[Any]:
        return [info for cell in self._children.values() for info in cell.state_info(batch_size)]

    def begin_state(self, batch_size: int = 0, func: Any = None, **kwargs: Any) -> list[Any]:
        self._expect_unmodified()
        kwargs["batch_size"] = batch_size
        if func is not None:  # else each part takes its own default
            kwargs["func"] = func
        return [state for cell in self._children.values() for state in cell.begin_state(**kwargs)]

    def _shares(self, states: Any) -> Iterator[tuple[Any, Any]]:
        """Each part with its own states."""
        start = 0
        for cell in self._children.values():
            end = start + len(cell.state_info())
            yield cell, states[start:end]
            start = end


class _Stack(_Group):
    def add(self, cell: RecurrentCell) -> None:
        """Put a cell on top."""
        self.register_child(cell)

    def __repr__(self) -> str:
        lines = "\n".join(f"({key}): {_indent(repr(cell), 2)}" for key, cell in self._children.items())
        return f"{type(self).__name__}(\n{lines}\n)"

    def __len__(self) -> int:
        return len(self._children)

    def __getitem__(self, index: int) -> Any:
        return list(self._children.values())[int(index)]

    def __call__(self, inputs: Any, states: Any) -> Step:
        return super().__call__(inputs, states)

    def forward(self, inputs: Any, states: Any) -> Step:
        # Never one graph: the parts may keep things between steps, as ZoneoutCell does.
        self._counter += 1
        following: list[Any] = []
        for cell, own in self._shares(states):
            inputs, own = cell(inputs, own)
            following += own
        return inputs, following

    def _run(self, timeline: Timeline, inputs: Any, states: Any, options: dict[str, Any]) -> Step:
        last: list[Any] = []
        for number, (cell, own) in enumerate(self._shares(timeline.first_states(self, states)), 1):
            form = {} if number == len(self) else {"merge_outputs": None}
            inputs, own = cell.unroll(timeline.length, inputs, own, **options | form)
            last += own
        return inputs, last


class SequentialRNNCell(_Stack):
    """A stack of cells, each fed by the one below it."""


class HybridSequentialRNNCell(_Stack, HybridRecurrentCell):
    """A stack of hybrid cells, which can be part of a `HybridBlock`."""

    def hybrid_forward(self, F: Any, inputs: Any, states: Any) -> Step:
        return self.forward(inputs, states)


class BidirectionalCell(_Group, HybridRecurrentCell):
    """Runs `l_cell` forwards and `r_cell` backwards, and joins their outputs. It can only be unrolled."""

    def __init__(self, l_cell: RecurrentCell, r_cell: RecurrentCell, output_prefix: str = "bi_") -> None:
        super().__init__(prefix="")
        self._output_prefix = output_prefix
        for key, cell in dict(l_cell=l_cell, r_cell=r_cell).items():
            self.register_child(cell, key)

    def __repr__(self) -> str:
        forward, backward = self._children.values()
        return f"{type(self).__name__}(forward={forward}, backward={backward})"

    def forward(self, *args: Any) -> Any:
        raise Unsupported("a BidirectionalCell needs the whole sequence, so it has no steps; call unroll")

    def _run(self, timeline: Timeline, inputs: Any, states: Any, options: dict[str, Any]) -> Step:
        F, length, steps = timeline.F, timeline.length, timeline.steps(inputs)
        (left, left_states), (right, right_states) = self._shares(timeline.first_states(self, states))
        ahead, left_states = left.unroll(length, steps, left_states, **options)
        in_steps = options | {"merge_outputs": False}
        behind, right_states = right.unroll(length, timeline.backwards(steps), right_states, **in_steps)
        behind = timeline.backwards(behind)
        if isinstance(ahead, tensor_types):
            joined = F.concat(ahead, timeline.whole(behind), dim=2, name=f"{self._output_prefix}out")
        else:
            pairs = enumerate(zip(ahead, behind))
            joined = [F.concat(*pair, dim=1, name=f"{self._output_prefix}t{step}") for step, pair in pairs]
        return timeline.masked(joined), [*left_states, *right_states]
