"""A sampler for language models, whose batches continue one another."""

from collections.abc import Iterator
from itertools import chain

from mxparams.gluon.data.sampler import Sampler
from mxparams.ops.errors import FailedCheck


class IntervalSampler(Sampler):
    """Every `interval`-th index below `length` from 0; with `rollover`, then those from 1, and so on."""

    def __init__(self, length: int, interval: int, rollover: bool = True) -> None:
        if not 0 < interval <= length:
            raise FailedCheck(f"interval must be from 1 to the length, {length}, but it is {interval}")
        self._runs = [range(start, length, interval) for start in range(interval if rollover else 1)]

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(self._runs)

    def __len__(self) -> int:
        return sum(map(len, self._runs))
