"""`DataLoader`: a data set's examples in batches, made here or by workers."""

import multiprocessing
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from functools import partial
from itertools import islice
from multiprocessing.reduction import ForkingPickler as ForkingPickler  # GluonNLP imports it from here
from typing import Any, Self

import numpy as np

from mxparams import _absent
from mxparams import ndarray as nd
from mxparams._frontend.array_kinds import as_default_kind
from mxparams._frontend.wrapper import unwrapping
from mxparams.context import Context, cpu_pinned
from mxparams.gluon.data.sampler import BatchSampler, RandomSampler, SequentialSampler
from mxparams.gluon.data.workers import WorkerDied, Workers
from mxparams.ops.errors import FailedCheck, InvalidType, InvalidValue, MXNetError, require

__all__ = ["DataLoader"]

Batchify = Callable[[list[Any]], Any]


class WorkerTimeout(MXNetError, multiprocessing.TimeoutError):
    """No batch came in time."""


@unwrapping
def default_batchify_fn(data: Any) -> Any:
    """Examples stacked into an array of their dtype; tuples give a list with an array for each part."""
    if isinstance(data[0], tuple):
        return [default_batchify_fn(parts) for parts in zip(*data)]
    if isinstance(data[0], nd.NDArray):
        return data[0]._function("stack")(*data)
    try:
        stacked = np.asarray(data)
    except ValueError as error:
        raise InvalidValue(
            f"examples of different shapes need a batchify_fn that pads them: {error}"
        ) from None
    if stacked.dtype.kind in "OSU":
        raise InvalidType(f"examples of type {type(data[0]).__name__} need a batchify_fn of your own")
    return as_default_kind(nd.array(stacked, dtype=stacked.dtype))


default_mp_batchify_fn = default_batchify_fn


def _as_in_context(data: Any, ctx: Context) -> Any:
    """A batch with all its arrays on a device."""
    if isinstance(data, list | tuple):
        return [_as_in_context(part, ctx) for part in data]
    return data.as_in_context(ctx) if isinstance(data, nd.NDArray) else data


def _load(dataset: Any, batchify_fn: Batchify, indices: Iterable[Any]) -> Any:
    return batchify_fn([dataset[index] for index in indices])


class DataLoader:
    """Batches of a data set, which `batchify_fn` puts together from lists of examples.

    Their indices come from `batch_sampler`, or else from `sampler`, `shuffle`, `batch_size` and
    `last_batch`. `num_workers` processes (threads, with `thread_pool`) keep `prefetch` batches ready, by
    default two each. A worker's error or death is raised here, as is a wait of over `timeout` seconds.
    With `auto_reload`, work on an epoch starts before it is asked for.
    """

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = None,
        shuffle: bool = False,
        sampler: Any = None,
        last_batch: str | None = None,
        batch_sampler: Any = None,
        batchify_fn: Batchify | None = None,
        num_workers: int = 0,
        pin_memory: bool = False,
        pin_device_id: int = 0,
        prefetch: int | None = None,
        thread_pool: bool = False,
        timeout: float = 120,
        auto_reload: bool = False,
    ) -> None:
        if not timeout > 0:
            raise FailedCheck(f"DataLoader: timeout must be a positive number of seconds, not {timeout}")
        if batch_sampler is not None:
            require(
                not shuffle and all(given is None for given in (batch_size, sampler, last_batch)),
                "DataLoader: batch_sampler takes the place of batch_size, shuffle, sampler and last_batch",
            )
        elif batch_size is None:
            raise InvalidValue("DataLoader needs batch_size or batch_sampler")
        else:
            require(sampler is None or not shuffle, "DataLoader: sampler takes the place of shuffle")
            if sampler is None:
                sampler = (RandomSampler if shuffle else SequentialSampler)(len(dataset))
            batch_sampler = BatchSampler(sampler, batch_size, last_batch or "keep")
        self._dataset, self._batch_sampler = dataset, batch_sampler
        self._batchify_fn = default_batchify_fn if batchify_fn is None else batchify_fn
        self._pin_memory, self._pin_device_id = pin_memory, pin_device_id
        self._num_workers, self._thread_pool, self._timeout = max(num_workers, 0), thread_pool, timeout
        self._prefetch = 2 * self._num_workers if prefetch is None else max(int(prefetch), 0)
        self._worker_pool: Any = None
        self._next_epoch: Iterator[Any] | None = None
        self.auto_reload = auto_reload
        if self._num_workers:
            self._workers()  # now, so that they see the data set as it is
        if auto_reload:
            self.refresh()

    def __len__(self) -> int:
        return len(self._batch_sampler)

    def __iter__(self) -> Iterator[Any]:
        batches, self._next_epoch = self._next_epoch or self._epoch(), None
        for batch in batches:
            yield _as_in_context(batch, cpu_pinned(self._pin_device_id)) if self._pin_memory else batch
        if self.auto_reload and self._next_epoch is None:
            self.refresh()

    def refresh(self) -> None:
        """Start work on the next epoch now."""
        self._next_epoch = self._epoch()

    def clean(self) -> None:
        """Drop the epoch that `refresh` or `auto_reload` has started."""
        self._next_epoch = None

    def _workers(self) -> Workers:
        if self._worker_pool is None or not self._worker_pool.running:
            job = partial(_load, self._dataset, self._batchify_fn)
            self._worker_pool = Workers(job, self._num_workers, self._thread_pool)
        return self._worker_pool

    def _epoch(self) -> Iterator[Any]:
        if not self._num_workers:
            return _loaded_here(self._dataset, self._batchify_fn, self._batch_sampler)
        workers, tasks = self._workers(), iter(self._batch_sampler)
        pending = deque(workers.submit(task) for task in islice(tasks, self._prefetch))
        return _collected(workers, tasks, pending, self._timeout)


def _loaded_here(dataset: Any, batchify_fn: Batchify, batch_sampler: Iterable[Any]) -> Iterator[Any]:
    for indices in batch_sampler:
        yield _load(dataset, batchify_fn, indices)


def _collected(
    workers: Workers, tasks: Iterator[Any], pending: deque[Future[Any]], timeout: float
) -> Iterator[Any]:
    """The pending batches in order, with one more task handed out for each."""
    try:
        while True:
            require(workers.running, "DataLoader: this epoch's workers were ended after a failure")
            pending.extend(map(workers.submit, islice(tasks, 1)))
            if not pending:
                return
            if not wait([pending[0]], timeout).done:
                raise WorkerTimeout(
                    f"DataLoader: no batch came in {timeout} seconds; a slow one needs more timeout"
                )
            yield pending.popleft().result()
    except (WorkerDied, WorkerTimeout):
        workers.terminate()  # the next epoch starts new ones
        raise
    finally:
        for future in pending:
            future.cancel()


class _MultiWorkerIter:
    """One epoch from a `multiprocessing` pool, for libraries that bring their own, as GluonCV does.

    `worker_fn(indices, batchify_fn, dataset)` gives a batch; a pickled one if `dataset` is None.
    """

    def __init__(
        self,
        worker_pool: Any,
        batchify_fn: Batchify,
        batch_sampler: Any,
        pin_memory: bool = False,
        pin_device_id: int = 0,
        worker_fn: Any = None,
        prefetch: int = 0,
        dataset: Any = None,
        data_loader: Any = None,
        timeout: float = 120,
    ) -> None:
        self._worker_pool, self._worker_fn, self._batchify_fn = worker_pool, worker_fn, batchify_fn
        self._batch_sampler, self._iter = batch_sampler, iter(batch_sampler)
        self._pin_memory, self._pin_device_id = pin_memory, pin_device_id
        self._dataset, self._data_loader, self._timeout = dataset, data_loader, timeout
        self._data_buffer: dict[int, Any] = {}  # the promised batches by number, oldest first
        self._sent_idx = 0
        for _ in range(prefetch):
            self._push_next()

    def _push_next(self) -> None:
        for indices in islice(self._iter, 1):
            arguments = indices, self._batchify_fn, self._dataset
            self._data_buffer[self._sent_idx] = self._worker_pool.apply_async(self._worker_fn, arguments)
            self._sent_idx += 1

    def __next__(self) -> Any:
        self._push_next()
        if not self._data_buffer:
            raise StopIteration
        answer = self._data_buffer.pop(min(self._data_buffer)).get(self._timeout)
        batch = pickle.loads(answer) if self._dataset is None else answer
        return _as_in_context(batch, cpu_pinned(self._pin_device_id)) if self._pin_memory else batch

    next = __next__

    def __iter__(self) -> Self:
        return self

    def __len__(self) -> int:
        return len(self._batch_sampler)


__getattr__ = _absent.explaining(__name__)
