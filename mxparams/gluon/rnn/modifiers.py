"""Cells that add dropout, zoneout or a shortcut."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mxparams import symbol
from mxparams.base import numeric_types
from mxparams.gluon.errors import expect
from mxparams.gluon.parameter import ParameterDict, tensor_types
from mxparams.gluon.rnn.base import HybridRecurrentCell, Step
from mxparams.gluon.rnn.containers import BidirectionalCell
from mxparams.gluon.rnn.timeline import Timeline


class DropoutCell(HybridRecurrentCell):
    """`nn.Dropout` as a cell without states, to go between others in a stack."""

    def __init__(self, rate: float, axes: Any = (), prefix: str | None = None, params: Any = None) -> None:
        expect(isinstance(rate, numeric_types), f"DropoutCell: rate must be a number, but it is {rate!r}")
        super().__init__(prefix, params)
        self._rate, self._axes = rate, axes

    def __repr__(self) -> str:
        return f"{type(self).__name__}(rate={self._rate}, axes={self._axes})"

    def _alias(self) -> str:
        return "dropout"

    def state_info(self, batch_size: int = 0) -> list[Any]:
        return []

    def hybrid_forward(self, F: Any, inputs: Any, states: Any) -> Step:
        if self._rate <= 0:
            return inputs, states
        return F.Dropout(inputs, self._rate, axes=self._axes, name=f"t{self._counter}_fwd"), states

    def _run(self, timeline: Timeline, inputs: Any, states: Any, options: dict[str, Any]) -> Step:
        inputs, states = timeline.in_form(inputs, options["merge_outputs"]), states or []
        if isinstance(inputs, tensor_types):
            return self.hybrid_forward(timeline.F, inputs, states)
        return [self(step, states)[0] for step in inputs], states


class ModifierCell(HybridRecurrentCell):
    """The base of cells that change the behaviour of `base_cell`, whose parameters and states they have."""

    def __init__(self, base_cell: Any) -> None:
        base_cell._expect_unmodified()
        super().__init__(base_cell.prefix + self._alias())
        self.base_cell = base_cell
        base_cell._modified = True

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.base_cell})"

    @property
    def params(self) -> ParameterDict:
        return self.base_cell.params

    def state_info(self, batch_size: int = 0) -> list[Any]:
        return self.base_cell.state_info(batch_size)

    def begin_state(self, func: Any = symbol.zeros, **kwargs: Any) -> list[Any]:  # type: ignore[override]
        """The base cell's first states. As in MXNet, they are symbols unless `func` is `mx.nd.zeros`."""
        self._expect_unmodified()
        with self._base_released() as base:
            return base.begin_state(func=func, **kwargs)

    @contextmanager
    def _base_released(self) -> Iterator[Any]:
        self.base_cell._modified = False
        try:
            yield self.base_cell
        finally:
            self.base_cell._modified = True


def expect_steps(cell: Any, purpose: str) -> None:
    """Refuse a cell that can only be unrolled."""
    advice = f"{purpose} works step by step, so put it on the cells inside the BidirectionalCell"
    cell.apply(lambda part: expect(not isinstance(part, BidirectionalCell), advice))


class ZoneoutCell(ModifierCell):
    """In training, elements of the output and of the states keep their last values, by these chances."""

    def __init__(self, base_cell: Any, zoneout_outputs: float = 0.0, zoneout_states: float = 0.0) -> None:
        expect_steps(base_cell, "zoneout")
        super().__init__(base_cell)
        self.zoneout_outputs, self.zoneout_states = zoneout_outputs, zoneout_states

    def __repr__(self) -> str:
        chances = f"p_out={self.zoneout_outputs}, p_state={self.zoneout_states}"
        return f"{type(self).__name__}({chances}, {self.base_cell})"

    def _alias(self) -> str:
        return "zoneout"

    def reset(self) -> None:
        self._prev_output = None
        super().reset()

    def hybrid_forward(self, F: Any, inputs: Any, states: Any) -> Step:
        def mixed(chance: float, new: Any, old: Any) -> Any:
            if not chance:
                return new
            moves_on = F.Dropout(F.ones_like(new), chance)
            return F.where(moves_on, new, F.zeros_like(new) if old is None else old)

        output, following = self.base_cell(inputs, states)
        self._prev_output = mixed(self.zoneout_outputs, output, self._prev_output)
        return self._prev_output, [mixed(self.zoneout_states, *pair) for pair in zip(following, states)]


class ResidualCell(ModifierCell):
    """Adds the input to the output of `base_cell`."""

    def hybrid_forward(self, F: Any, inputs: Any, states: Any) -> Step:
        change, following = self.base_cell(inputs, states)
        return F.elemwise_add(change, inputs, name=f"t{self._counter}_fwd"), following

    def _run(self, timeline: Timeline, inputs: Any, states: Any, options: dict[str, Any]) -> Step:
        with self._base_released() as base:
            changes, states = base.unroll(timeline.length, inputs, states, **options)
        inputs = timeline.masked(inputs)
        if isinstance(changes, tensor_types):
            return timeline.F.elemwise_add(changes, timeline.whole(inputs)), states
        return [timeline.F.elemwise_add(*pair) for pair in zip(changes, timeline.steps(inputs))], states
