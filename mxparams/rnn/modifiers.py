"""Dropout, and cells that change how another cell behaves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any

from mxparams import symbol as sym
from mxparams.ops.errors import InvalidType, kind_of, require
from mxparams.rnn.base import BaseRNNCell, RNNParams, Step, Weights, arrange
from mxparams.symbol import Symbol


class DropoutCell(BaseRNNCell):
    """Drops inputs with probability `dropout`. It has no state."""

    def __init__(self, dropout: float, prefix: str = "dropout_", params: RNNParams | None = None) -> None:
        if not isinstance(dropout, Real):
            raise InvalidType(f"DropoutCell: dropout must be a probability, not {dropout!r}")
        super().__init__(prefix, params)
        self.dropout: float = dropout

    @property
    def state_info(self) -> list[Any]:
        return []

    def __call__(self, inputs: Any, states: Any) -> Step:
        return (sym.Dropout(inputs, p=self.dropout) if self.dropout > 0 else inputs), states

    def _unroll(self, length: int, inputs: Any, states: Any, layout: str, merged: bool | None) -> Step:
        inputs = arrange(inputs, length, layout, merged)
        if isinstance(inputs, Symbol):
            return self(inputs, [])
        return super()._unroll(length, inputs, states, layout, merged)


class ModifierCell(BaseRNNCell):
    """Takes over `base_cell`, with its parameters and states. A subclass defines `__call__`."""

    def __init__(self, base_cell: BaseRNNCell) -> None:
        super().__init__()
        self.base_cell, self._params = base_cell, base_cell.params
        base_cell._modified = True

    @contextmanager
    def _released(self) -> Iterator[BaseRNNCell]:
        self.base_cell._modified = False
        try:
            yield self.base_cell
        finally:
            self.base_cell._modified = True

    @property
    def state_info(self) -> list[Any]:
        return self.base_cell.state_info

    def begin_state(self, func: Callable | None = None, **kwargs: Any) -> list[Any]:
        self._check_unmodified()
        with self._released() as cell:
            return cell.begin_state(kwargs.pop("init_sym", func or sym.zeros), **kwargs)

    def unpack_weights(self, args: Weights) -> Weights:
        return self.base_cell.unpack_weights(args)

    def pack_weights(self, args: Weights) -> Weights:
        return self.base_cell.pack_weights(args)


class ZoneoutCell(ModifierCell):
    """In training, each output and state element keeps its previous value with the given probability."""

    def __init__(
        self, base_cell: BaseRNNCell, zoneout_outputs: float = 0.0, zoneout_states: float = 0.0
    ) -> None:
        require(
            type(base_cell).__call__ is not BaseRNNCell.__call__,
            f"ZoneoutCell: {kind_of(base_cell)} has no single steps; wrap its inner cells",
        )
        super().__init__(base_cell)
        self.zoneout_outputs, self.zoneout_states = zoneout_outputs, zoneout_states

    def reset(self) -> None:
        super().reset()
        self.prev_output: Symbol | None = None

    def __call__(self, inputs: Any, states: Any) -> Step:
        output, fresh = self.base_cell(inputs, states)
        previous = sym.zeros((0, 0)) if self.prev_output is None else self.prev_output
        self.prev_output = _zone_out(output, previous, self.zoneout_outputs)
        return self.prev_output, [_zone_out(new, old, self.zoneout_states) for new, old in zip(fresh, states)]


def _zone_out(new: Symbol, old: Symbol, probability: float) -> Symbol:
    return sym.where(sym.Dropout(sym.ones_like(new), p=probability), new, old) if probability else new


class ResidualCell(ModifierCell):
    """Adds the input to the base cell's output."""

    def __call__(self, inputs: Any, states: Any) -> Step:
        output, states = self.base_cell(inputs, states)
        return _plus_residual(output, inputs), states

    def _unroll(self, length: int, inputs: Any, states: Any, layout: str, merged: bool | None) -> Step:
        with self._released() as cell:
            outputs, states = cell.unroll(
                length, inputs, begin_state=states, layout=layout, merge_outputs=merged
            )
        merged = isinstance(outputs, Symbol)
        inputs = arrange(inputs, length, layout, merged)
        if merged:
            return _plus_residual(outputs, inputs), states
        return [_plus_residual(output, step) for output, step in zip(outputs, inputs)], states


def _plus_residual(output: Symbol, inputs: Symbol) -> Symbol:
    return sym.elemwise_add(output, inputs, name=f"{output.name}_plus_residual")
