"""A run's state, kept current by a Module, a Trainer or a loop of your own."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from time import perf_counter
from typing import Any

from mxparams.ops.errors import InvalidType
from mxparams.training.state import StateEntry, initial_state
from mxparams.training.team import ALONE, Team

_MEMORY = 0.9  # how much of the earlier steps' records and seconds stays in the throughput

# Looking up an enum's member is slow, and these are needed in every step.
EPOCH, NEVAL, RECORDS, LOSS, SCORE, RATE, THROUGHPUT, PARALLELISM, FINISHED, AGGREGATED = StateEntry


class TrainState(Mapping[str, Any]):
    """The ten `StateEntry` keys and their present values. `dict(state)` is a copy that stays as it is.

    A loss stays on its device until it is read, so keeping the state never makes a GPU wait.
    """

    def __init__(self) -> None:
        self.team: Team = ALONE
        self._entries = initial_state()  # an entry may be a function, which gives the value when it is read
        self._fed = 0.0  # records whose gradients await an update
        self._recent_records = self._recent_seconds = 0.0
        self._clock: float | None = None

    def __getitem__(self, key: str) -> Any:
        value = self._entries[key]
        return value() if callable(value) else value

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"TrainState({ {str(key): value for key, value in self.items()} })"

    def report(self, loss: Any = None, score: Any = None, epoch_end: bool = False) -> None:
        """Note a loss, a validation score, or the end of an epoch.

        The first two are numbers, arrays or lists of arrays, of which the mean counts. Several workers
        must all make this call, and get their mean.
        """
        for entry, value in ((LOSS, loss), (SCORE, score)):
            mean: Any = None if value is None else deferred_mean(value)
            if self.team.size > 1:
                mean = self.team.mean(mean() if callable(mean) else mean, "reporting a loss or score")
            if mean is not None:
                self._entries[entry] = mean
        if epoch_end:
            self._entries[EPOCH] += 1
            self._entries[RECORDS] = 0

    def begin_step(self, records: float = 0) -> None:
        """Note that gradients are being computed for this many records."""
        self._fed += records
        self._entries[FINISHED], self._entries[AGGREGATED] = 0, False
        if self._clock is None:
            self.restart_clock()

    def end_step(self, records: float | None = None) -> None:
        """Note an update from this many records, or else from those that all workers gave `begin_step`."""
        if records is None:
            records = self._fed
            if self.team.size > 1:
                records = sum(self.team.numbers([records], "counting a batch's records")[0])
        entries, now = self._entries, perf_counter()
        entries[NEVAL] += 1
        entries[RECORDS] += int(records)
        entries[FINISHED], entries[AGGREGATED] = entries[PARALLELISM], True
        if self._clock is not None and now > self._clock:
            self._recent_records = _MEMORY * self._recent_records + records
            self._recent_seconds = _MEMORY * self._recent_seconds + now - self._clock
            entries[THROUGHPUT] = self._recent_records / self._recent_seconds
        self._fed, self._clock = 0, now

    def settle_loss(self, known: float | None = None) -> None:
        """If the loss is yet to be read from a metric, fix it now: at `known`, if that is given."""
        loss = self._entries[LOSS]
        if callable(loss) and not isinstance(loss, SumOfMeans):
            self._entries[LOSS] = loss() if known is None or isinstance(loss, OutputLoss) else known

    def settle_output_loss(self) -> None:
        """If the loss is yet to be computed from a network's outputs, do so before they are overwritten."""
        if isinstance(self._entries[LOSS], OutputLoss):
            self.settle_loss()

    def restart_clock(self) -> None:
        """Leave the time since the last step, spent on validation for instance, out of the throughput."""
        self._clock = perf_counter()

    def set(self, entry: StateEntry, value: Any) -> None:
        """Give an entry a value, or a function that finds the value whenever it is read."""
        self._entries[entry] = value

    def attach(self, team: Team, devices: int, learning_rate: Callable[[], float]) -> None:
        """Say who trains, and where to find the rate."""
        self.team = team
        self._entries.update({PARALLELISM: devices * team.size, RATE: learning_rate})

    def get_position(self) -> dict[str, Any]:
        """The entries that a checkpoint keeps. The others follow from the run that loads it."""
        return {entry.value: self[entry] for entry in (EPOCH, NEVAL, RECORDS, LOSS, SCORE, THROUGHPUT)}

    def set_position(self, position: Mapping[str, Any]) -> None:
        """Take over what `get_position` gave."""
        self._entries.update({StateEntry(key): value for key, value in position.items()})
        if self[NEVAL] > 1:  # a checkpoint comes after an update
            self._entries.update({FINISHED: self[PARALLELISM], AGGREGATED: True})
        self._fed = 0
        self.restart_clock()


class OutputLoss(partial[float]):
    """A call that computes the loss from the outputs of the last training pass."""


class SumOfMeans:
    """The sum of some quantities' means, each quantity being split over devices. A call fetches it."""

    def __init__(self, quantities: Sequence[Sequence[Any]]) -> None:
        self._terms = []
        for parts in quantities:
            size = sum(part.size for part in parts)
            self._terms += [(_mean_on_device(part), part.size / size) for part in parts if part.size]
        self._value: float | None = None

    def __call__(self) -> float:
        if self._value is None:
            self._value = sum(float(mean) * share for mean, share in self._terms)
        return self._value


def deferred_mean(value: Any) -> float | SumOfMeans:
    """The mean of a number, an array or a list of either. That of an NDArray is fetched by a call."""
    parts = value if isinstance(value, list | tuple) else [value]
    if parts and all(hasattr(part, "dtype") for part in parts):
        return SumOfMeans([parts])
    try:
        return sum(map(float, parts)) / len(parts)
    except (TypeError, ValueError, ZeroDivisionError):
        raise InvalidType(f"a loss or score is a number, an array or a list of them, not {value!r}") from None


def first_value(results: Sequence[tuple[str, Any]]) -> float:
    """The first of a metric's results as a number; NaN if it is none."""
    try:
        value = results[0][1]
        return float(value.asscalar() if hasattr(value, "asscalar") else value)
    except (IndexError, TypeError, ValueError):
        return math.nan


def _mean_on_device(array: Any) -> Any:
    if not hasattr(array, "asnumpy"):
        return array.mean()
    if array.stype != "default":
        array = array.tostype("default")
    return array._spec.device.run(array._data.mean)  # no operator: autograd and profilers do not see it
