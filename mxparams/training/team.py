"""The workers that train together. Here is the team of one; `kvstore.mpi` has the team of several."""

import math
from collections.abc import Sequence
from typing import Any


class Team:
    """Operations that every worker takes part in, in the same order. `purpose` names one in errors."""

    rank, size = 0, 1

    def add_up(self, values: Any, purpose: str) -> None:
        """Replace a NumPy array by the sum of all workers' arrays."""

    def collect(self, value: Any, purpose: str, everywhere: bool = True) -> list[Any]:
        """All workers' values in the order of their ranks. Unless `everywhere`, only rank 0 gets them."""
        return [value]

    def announce(self, value: Any, purpose: str) -> Any:
        """Rank 0's value."""
        return value

    def meet(self, purpose: str) -> None:
        """Wait until every worker has come here."""

    def numbers(self, own: Sequence[float], purpose: str) -> Sequence[Sequence[float]]:
        """For each of a few numbers, every worker's value."""
        return [[number] for number in own]

    def mean(self, own: float | None, purpose: str) -> float | None:
        """The mean over the workers that have a value; None if none has."""
        values, counts = self.numbers([own or 0.0, own is not None], purpose)
        return sum(values) / math.fsum(counts) if any(counts) else None


ALONE = Team()


def team_of(kvstore: Any) -> Team:
    """The workers behind a store, which may be None or of a user's own kind."""
    return getattr(kvstore, "_team", ALONE)
