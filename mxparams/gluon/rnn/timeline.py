"""Sequences in their two forms: one array with a time axis, or a list with an array for each step."""

from contextlib import nullcontext
from typing import Any

from mxparams import ndarray, symbol
from mxparams._frontend.shape_rules import is_np_shape
from mxparams.gluon.block.hybrid import classic_operators
from mxparams.gluon.errors import Mismatch, expect
from mxparams.gluon.parameter import tensor_types


class Timeline:
    """Converts the sequences of one `unroll`. `valid_length`, if given, has the length of each sample."""

    def __init__(self, length: int, inputs: Any, layout: str, valid_length: Any = None) -> None:
        if "T" not in layout or "N" not in layout:
            raise Mismatch(f"layout needs the axes T and N, as 'NTC' has, not {layout!r}")
        is_whole = isinstance(inputs, tensor_types)
        if not (is_whole or inputs):
            raise Mismatch(f"unroll needs an array or a list of steps, not {inputs!r}")
        self.length, self.axis, self._valid_length = length, layout.index("T"), valid_length
        self._sample = inputs if is_whole else inputs[0]
        self._batch_axis = layout.index("N") if is_whole else 0
        self._is_symbolic = isinstance(self._sample, symbol.Symbol)
        self.F = classic_operators(symbol if self._is_symbolic else ndarray, self._sample)
        if is_whole and self._is_symbolic:
            expect(
                len(inputs._heads) == 1, "unroll takes a group of symbols only as a list: pass list(inputs)"
            )
        else:
            found = inputs.shape[self.axis] if is_whole else len(inputs)
            expect(length in (None, found), f"unroll was told of {length} steps, but the input has {found}")
            self.length = found

    @property
    def batch_size(self) -> int:
        """The number of samples, or in a graph the size that means unknown."""
        return -is_np_shape() if self._is_symbolic else self._sample.shape[self._batch_axis]

    def first_states(self, cell: Any, given: Any) -> Any:
        """The given states, or else zeros to suit the input."""
        return _get_begin_state(cell, self.F, given, self._sample, self.batch_size)

    def whole(self, sequence: Any) -> Any:
        """As one array."""
        return sequence if isinstance(sequence, tensor_types) else self.F.stack(*sequence, axis=self.axis)

    def steps(self, sequence: Any) -> list[Any]:
        """As a list."""
        return self._split(sequence, self.axis) if isinstance(sequence, tensor_types) else list(sequence)

    def in_form(self, sequence: Any, merge: bool | None) -> Any:
        """Whole, in steps, or for None as it is."""
        if merge is None:
            return sequence
        return self.whole(sequence) if merge else self.steps(sequence)

    def masked(self, sequence: Any) -> Any:
        """With zeros after the end of each sample."""
        if self._valid_length is None:
            return sequence
        return self.F.SequenceMask(self.whole(sequence), self._valid_length, True, axis=self.axis)

    def backwards(self, steps: list[Any]) -> list[Any]:
        """Each sample in reverse, with its padding still at the end."""
        if self._valid_length is None:
            return steps[::-1]
        return self._split(self.F.SequenceReverse(self.F.stack(*steps), self._valid_length, True), 0)

    def last_states(self, history: list[Any]) -> Any:
        """From the states after each step, those at the end of each sample."""
        if self._valid_length is None:
            return history[-1]
        over_time = [self.F.stack(*steps) for steps in zip(*history)]
        return [self.F.SequenceLast(state, self._valid_length, True) for state in over_time]

    def _split(self, array: Any, axis: int) -> list[Any]:
        parts = self.F.split(array, self.length, axis, squeeze_axis=True)
        return [parts] if self.length == 1 else list(parts)


# Cells with an `unroll` of their own import the three below from `rnn_cell`.


def _format_sequence(
    length: int, inputs: Any, layout: str, merge: bool | None, in_layout: str | None = None
) -> tuple[Any, int, Any, int]:
    """The sequence in `layout` and the form that `merge` asks for, its time axis, `F` and the batch size."""
    if in_layout and isinstance(inputs, tensor_types) and in_layout.index("T") != layout.index("T"):
        inputs = inputs.swapaxes(in_layout.index("T"), layout.index("T"))
    timeline = Timeline(length, inputs, layout)
    return timeline.in_form(inputs, merge), timeline.axis, timeline.F, timeline.batch_size


def _get_begin_state(cell: Any, F: Any, begin_state: Any, inputs: Any, batch_size: int) -> Any:
    """The given states, or else zeros on the inputs' device."""
    if begin_state is not None:
        return begin_state
    sample: Any = inputs if isinstance(inputs, tensor_types) else inputs[0]
    with nullcontext() if isinstance(sample, symbol.Symbol) else sample.context:
        return cell.begin_state(batch_size=batch_size, func=F.zeros)


def _mask_sequence_variable_length(
    F: Any, data: Any, length: int, valid_length: Any, time_axis: int, merge: bool | None
) -> Any:
    """With zeros after the end of each sample: whole if `merge`, and otherwise in steps."""
    timeline = Timeline(length, data, "NT" if time_axis else "TN", valid_length)
    return timeline.in_form(timeline.masked(data), bool(merge))
