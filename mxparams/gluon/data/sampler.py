"""Samplers: the orders in which a data set's indices are visited."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np

from mxparams.ops.errors import require

__all__ = ["BatchSampler", "FilterSampler", "RandomSampler", "Sampler", "SequentialSampler"]


class Sampler:
    """The base of samplers. A subclass defines `__iter__` and `__len__`."""

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError(f"{type(self).__name__} must define __iter__")

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define __len__")


class SequentialSampler(Sampler):
    """`length` indices in order, from `start`."""

    def __init__(self, length: int, start: int = 0) -> None:
        self._length, self._start = length, start

    def __iter__(self) -> Iterator[int]:
        return (self._start + step for step in range(self._length))

    def __len__(self) -> int:
        return self._length


class RandomSampler(Sampler):
    """The indices below `length`, in an order that each pass draws from `np.random`."""

    def __init__(self, length: int) -> None:
        self._length = length

    def __iter__(self) -> Iterator[int]:
        return iter(np.random.permutation(self._length))

    def __len__(self) -> int:
        return self._length


class FilterSampler(Sampler):
    """The indices of the examples for which `fn` is true."""

    def __init__(self, fn: Callable[[Any], Any], dataset: Any) -> None:
        self._indices = [index for index in range(len(dataset)) if fn(dataset[index])]

    def __iter__(self) -> Iterator[int]:
        yield from self._indices

    def __len__(self) -> int:
        return len(self._indices)


class BatchSampler(Sampler):
    """Another sampler's indices in lists of `batch_size`.

    A shorter last list is given (`'keep'`), dropped (`'discard'`), or opens the next pass (`'rollover'`).
    """

    def __init__(self, sampler: Iterable[Any], batch_size: int, last_batch: str = "keep") -> None:
        require(
            isinstance(batch_size, int | np.integer) and batch_size > 0,
            f"batch_size must be a positive integer, not {batch_size!r}",
        )
        require(
            last_batch in ("keep", "discard", "rollover"),
            f"last_batch must be 'keep', 'discard' or 'rollover', not {last_batch!r}",
        )
        self._sampler: Any = sampler
        self._batch_size, self._last_batch = int(batch_size), last_batch
        self._rolled_over: list[Any] = []

    def __iter__(self) -> Iterator[list[Any]]:
        indices, self._rolled_over = chain(self._rolled_over, self._sampler), []
        while batch := list(islice(indices, self._batch_size)):
            if len(batch) == self._batch_size or self._last_batch == "keep":
                yield batch
            elif self._last_batch == "rollover":
                self._rolled_over = batch

    def __len__(self) -> int:
        whole, rest = divmod(len(self._rolled_over) + len(self._sampler), self._batch_size)
        return whole + (rest > 0 and self._last_batch == "keep")
