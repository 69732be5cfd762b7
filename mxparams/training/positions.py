"""Where a run is in its data. An iterator says so with `get_position`, and goes back with `set_position`."""

import random
import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from mxparams._resume import snapshots
from mxparams.io.positions import position_of
from mxparams.ops.errors import Unsupported


def saved_position(data: Any) -> dict[str, Any]:
    """An iterator's position, or else why it has none."""
    try:
        return {"kind": type(data).__name__, "position": position_of(data)}
    except Unsupported as error:
        return {"kind": type(data).__name__, "fault": str(error)}


def warn_if_lost(saved: Mapping[str, Any]) -> None:
    """Say so if `saved_position` found no position."""
    if "fault" in saved:
        message = f"{saved['fault']}. A resumed run may see other batches than a straight one"
        warnings.warn(message, stacklevel=4)


class Resumable:
    """A DataLoader, or anything else that is iterated once an epoch, with a position to save.

    After `set_position`, the next loop starts the epoch with the same random numbers, and so in the same
    order, and passes over the batches that were done.
    """

    def __init__(self, loader: Iterable[Any]) -> None:
        self.loader = loader
        self._opening: Any = None  # the generators as the epoch began; None between epochs
        self._opening_seed: int | None = None  # and that of a DataLoader's workers
        self._opening_rest: list[Any] = []  # the examples that had rolled over from the epoch before
        self._taken, self._resuming, self._left_early = 0, False, False

    def __len__(self) -> int:
        return len(self.loader)  # type: ignore[arg-type]

    def __iter__(self) -> Iterator[Any]:
        self._left_early = False
        if getattr(self.loader, "auto_reload", False):  # an epoch begun ahead could not be begun again
            self.loader.clean()  # type: ignore[attr-defined]
        if self._resuming:
            batches, self._resuming = self._replayed(), False
        else:
            self._opening, self._taken = (random.getstate(), np.random.get_state()), 0
            self._opening_seed, self._opening_rest = self._workers_seed(), self._rolled_over()
            batches = iter(self.loader)
        try:
            for batch in batches:
                self._taken += 1
                yield batch
        except GeneratorExit:
            self._left_early = True
            raise
        self._opening = None

    def _workers_seed(self) -> int | None:
        return getattr(getattr(self.loader, "_worker_pool", None), "last_seed", None)

    def _rolled_over(self) -> list[Any]:
        return list(getattr(getattr(self.loader, "_batch_sampler", None), "_rolled_over", ()))

    def _skip_rest(self) -> None:
        """The run is between epochs, so what a loop has left by `break` is not to be resumed."""
        if self._left_early:
            self._opening = None

    def _replayed(self) -> Iterator[Any]:
        present = snapshots.generators()
        random.setstate(self._opening[0])
        np.random.set_state(self._opening[1])
        batches = iter(self.loader)
        for _ in islice(batches, self._taken):
            pass
        snapshots.restore_generators(present)
        return batches

    def get_position(self) -> Any:
        """How the epoch began, and how many batches it has given."""
        seed = self._workers_seed() if self._opening is None else self._opening_seed
        rest = self._rolled_over() if self._opening is None else self._opening_rest
        return self._opening, self._taken, seed, *rest

    def set_position(self, position: Any) -> None:
        """Let the next loop go on from there."""
        self._opening, self._taken, self._opening_seed, *self._opening_rest = position
        if self._opening_rest or self._rolled_over():
            self.loader._batch_sampler._rolled_over = list(self._opening_rest)  # type: ignore[attr-defined]
        self._resuming, self._left_early = self._opening is not None, False
        if self._opening_seed is not None and self._workers_seed() is not None:
            self.loader._worker_pool.last_seed = self._opening_seed  # type: ignore[attr-defined]
