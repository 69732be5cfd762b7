"""Cells made of other cells."""

from collections.abc import Callable, Iterator
from typing import Any

from mxparams import symbol as sym
from mxparams.ops.errors import require
from mxparams.rnn.base import BaseRNNCell, RNNParams, Step, Weights, arrange, time_axis
from mxparams.symbol import Symbol


class _Container(BaseRNNCell):
    """Its states and parameters are those of its cells, in order."""

    def __init__(self, params: RNNParams | None) -> None:
        super().__init__("", params)
        self._cells: list[BaseRNNCell] = []

    def _include(self, cell: BaseRNNCell) -> None:
        if not self._own_params:
            kind = type(self).__name__
            require(cell._own_params, f"give params to the {kind} or to its cells, not to both")
            cell.params._params.update(self.params._params)
        self.params._params.update(cell.params._params)
        self._cells.append(cell)

    def _with_states(self, states: Any) -> Iterator[tuple[BaseRNNCell, list[Any]]]:
        remaining = list(states)
        for cell in self._cells:
            count = len(cell.state_info)
            yield cell, remaining[:count]
            del remaining[:count]

    @property
    def state_info(self) -> list[Any]:
        return [info for cell in self._cells for info in cell.state_info]

    def begin_state(self, func: Callable | None = None, **kwargs: Any) -> list[Any]:
        self._check_unmodified()
        options = kwargs if func is None else kwargs | {"func": func}
        return [state for cell in self._cells for state in cell.begin_state(**options)]

    def unpack_weights(self, args: Weights) -> Weights:
        for cell in self._cells:
            args = cell.unpack_weights(args)
        return args

    def pack_weights(self, args: Weights) -> Weights:
        for cell in self._cells:
            args = cell.pack_weights(args)
        return args


class SequentialRNNCell(_Container):
    """A stack of cells, each fed by the one before."""

    def __init__(self, params: RNNParams | None = None) -> None:
        super().__init__(params)

    def add(self, cell: BaseRNNCell) -> None:
        """Put a cell on top."""
        self._include(cell)

    def __call__(self, inputs: Any, states: Any) -> Step:
        self._counter += 1
        after = []
        for cell, own in self._with_states(states):
            inputs, own = cell(inputs, own)
            after += own
        return inputs, after

    def _unroll(self, length: int, inputs: Any, states: Any, layout: str, merged: bool | None) -> Step:
        after = []
        stack = self._with_states(self.begin_state() if states is None else states)
        for depth, (cell, own) in enumerate(stack, 1):
            merge = merged if depth == len(self._cells) else None
            inputs, own = cell.unroll(length, inputs, begin_state=own, layout=layout, merge_outputs=merge)
            after += own
        return inputs, after


class BidirectionalCell(_Container):
    """`l_cell` reads forwards and `r_cell` backwards. Unrolled, the states are a list for each."""

    def __init__(
        self,
        l_cell: BaseRNNCell,
        r_cell: BaseRNNCell,
        params: RNNParams | None = None,
        output_prefix: str = "bi_",
    ) -> None:
        super().__init__(params)
        self._output_prefix = output_prefix
        self._include(l_cell)
        self._include(r_cell)

    def _unroll(self, length: int, inputs: Any, states: Any, layout: str, merged: bool | None) -> Step:
        steps = list(arrange(inputs, length, layout, False))
        states = self.begin_state() if states is None else states
        (left, left_states), (right, right_states) = self._with_states(states)
        form: dict[str, Any] = {"layout": layout, "merge_outputs": merged}
        ahead, ahead_states = left.unroll(length, steps, begin_state=left_states, **form)
        back, back_states = right.unroll(length, steps[::-1], begin_state=right_states, **form)
        outputs: Any
        if isinstance(ahead, Symbol) and isinstance(back, Symbol):
            back = sym.reverse(back, axis=time_axis(layout))
            outputs = sym.Concat(ahead, back, dim=2, name=f"{self._output_prefix}out")
        else:
            ahead, back = (arrange(side, length, layout, False) for side in (ahead, back))
            outputs = [
                sym.Concat(*sides, dim=1, name=f"{self._output_prefix}t{step}")
                for step, sides in enumerate(zip(ahead, reversed(back)))
            ]
        return outputs, [ahead_states, back_states]
