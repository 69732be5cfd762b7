"""Conditions on a training run's state: when to stop, to validate or to save."""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

from mxparams.ops.errors import InvalidType, InvalidValue
from mxparams.training.state import StateEntry

State = Mapping[str, Any]
Condition = Callable[[State], Any]  # a Trigger, or any function of the state


class Trigger(ABC):
    """A yes-or-no question about a training state, which is a mapping with `StateEntry` keys.

        stop = Trigger.maxEpoch(10) | Trigger.minLoss(0.01)
        while not stop(state):
            ...

    `&` and `|` ask both sides every time, so that one which remembers, like `everyEpoch`, misses
    nothing. For a condition of your own, subclass this and define `__call__`.
    """

    @abstractmethod
    def __call__(self, state: State) -> bool:
        """Whether the condition holds now."""

    def _begin_run(self, state: State) -> None:
        """Called as a run starts or resumes, for a Trigger that compares a state with an earlier one."""
        for part in self._leaves():
            if isinstance(part, Trigger) and part is not self:
                part._begin_run(state)

    def _leaves(self) -> list[Condition]:
        """The Triggers that `&` and `|` joined into this one, or else itself."""
        return [self]

    def _reads(self, entry: StateEntry) -> bool:
        """Whether one of its parts compares this entry with a limit."""
        return any(isinstance(part, _Comparison) and part.entry is entry for part in self._leaves())

    @staticmethod
    def everyEpoch() -> "Trigger":
        """Fires when the epoch has changed since the last call. The first call only notes the epoch."""
        return _EveryEpoch()

    @staticmethod
    def severalIteration(interval: int) -> "Trigger":
        """Fires when `neval` is a non-zero multiple of `interval`."""
        _check_count("severalIteration", interval, least=1)
        return _Comparison("severalIteration", StateEntry.NEVAL, _is_multiple, int(interval))

    @staticmethod
    def maxEpoch(max: int) -> "Trigger":
        """Fires once `max` epochs are over: `epoch > max`."""
        _check_count("maxEpoch", max, least=0)
        return _Comparison("maxEpoch", StateEntry.EPOCH, operator.gt, int(max))

    @staticmethod
    def maxIteration(max: int) -> "Trigger":
        """Fires once `max` iterations are over: `neval > max`."""
        _check_count("maxIteration", max, least=0)
        return _Comparison("maxIteration", StateEntry.NEVAL, operator.gt, int(max))

    @staticmethod
    def maxScore(max: float) -> "Trigger":
        """Fires while the validation score is above `max`."""
        _check_number("maxScore", max)
        return _Comparison("maxScore", StateEntry.SCORE, operator.gt, float(max))

    @staticmethod
    def minLoss(min: float) -> "Trigger":
        """Fires while the training loss is below `min`."""
        _check_number("minLoss", min)
        return _Comparison("minLoss", StateEntry.LOSS, operator.lt, float(min))

    def __and__(self, other: Condition) -> "Trigger":
        return _Joined(self, "&", other) if callable(other) else NotImplemented

    def __or__(self, other: Condition) -> "Trigger":
        return _Joined(self, "|", other) if callable(other) else NotImplemented

    __rand__, __ror__ = __and__, __or__  # both sides are always asked, so their order is of no account

    def _read(self, state: State, entry: StateEntry) -> Any:
        try:
            return state[entry]
        except KeyError:
            message = f"{self!r} needs {entry.value!r} in the state, which has {list(state)}"
            raise InvalidValue(message) from None


class _Comparison(Trigger):
    def __init__(self, name: str, entry: StateEntry, test: Callable[[Any, Any], Any], limit: float) -> None:
        self.name, self.entry, self.test, self.limit = name, entry, test, limit

    def __call__(self, state: State) -> bool:
        return bool(self.test(self._read(state, self.entry), self.limit))

    def __repr__(self) -> str:
        return f"Trigger.{self.name}({self.limit})"


class _EveryEpoch(Trigger):
    def __init__(self) -> None:
        self.last_epoch: int | None = None

    def _begin_run(self, state: State) -> None:
        self.last_epoch = self._read(state, StateEntry.EPOCH)

    def __call__(self, state: State) -> bool:
        before, self.last_epoch = self.last_epoch, self._read(state, StateEntry.EPOCH)
        return before is not None and bool(before != self.last_epoch)

    def __repr__(self) -> str:
        return "Trigger.everyEpoch()"


class _Joined(Trigger):
    def __init__(self, left: Trigger, sign: str, right: Condition) -> None:
        self.sides, self.sign = (left, right), sign

    def _leaves(self) -> list[Condition]:
        groups = [side._leaves() if isinstance(side, Trigger) else [side] for side in self.sides]
        return [part for group in groups for part in group]

    def __call__(self, state: State) -> bool:
        answers = [side(state) for side in self.sides]
        return all(answers) if self.sign == "&" else any(answers)

    def __repr__(self) -> str:
        return f" {self.sign} ".join(
            f"({side!r})" if isinstance(side, _Joined) and side.sign != self.sign else repr(side)
            for side in self.sides
        )


def _is_multiple(count: int, interval: int) -> bool:
    return count != 0 and count % interval == 0


def _check_count(trigger: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InvalidType(f"Trigger.{trigger} takes a whole number, not {value!r}")
    if int(value) < least:
        raise InvalidValue(f"Trigger.{trigger} takes a number of at least {least}, not {value}")


def _check_number(trigger: str, value: Any) -> None:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InvalidType(f"Trigger.{trigger} takes a number, not {value!r}")
    if math.isnan(value):
        raise InvalidValue(f"Trigger.{trigger} would never fire with a limit of NaN")
