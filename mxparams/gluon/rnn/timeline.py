"""Sequences in their two forms: one array with a time axis, or a list with an array for each step."""

from typing import Any

from mxparams import ndarray, symbol
from mxparams.gluon.errors import Mismatch, expect
from mxparams.gluon.parameter import tensor_types


class Timeline:
    """Converts the sequences of one `unroll`. `valid_length`, if given, has the length of each sample."""

    def __init__(self, length: int, inputs: Any, layout: str, valid_length: Any = None) -> None:
        if "T" not in layout or "N" not in layout:
            raise Mismatch(f"layout needs the axes T and N, as 'NTC' has, not {layout!r}")
        is_whole = isinstance(inputs, tensor_types)
        expect(is_whole or inputs, f"unroll needs an array or a list of steps, not {inputs!r}")
        self.length, self.axis, self._valid_length = length, layout.index("T"), valid_length
        self._sample = inputs if is_whole else inputs[0]
        self._batch_axis = layout.index("N") if is_whole else 0
        self.F: Any = symbol if isinstance(self._sample, symbol.Symbol) else ndarray
        if is_whole and self.F is symbol:
            expect(len(inputs) == 1, "unroll takes a group of symbols only as a list: pass list(inputs)")
        else:
            found = inputs.shape[self.axis] if is_whole else len(inputs)
            expect(length in (None, found), f"unroll was told of {length} steps, but the input has {found}")
            self.length = found

    def first_states(self, cell: Any, given: Any) -> Any:
        """The given states, or else zeros to suit the input."""
        if given is not None:
            return given
        if self.F is symbol:
            return cell.begin_state(batch_size=0, func=symbol.zeros)
        with self._sample.context:
            return cell.begin_state(batch_size=self._sample.shape[self._batch_axis], func=ndarray.zeros)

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
