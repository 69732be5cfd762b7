"""Iterators that change how other iterators' batches arrive."""

import threading
from concurrent.futures import Future, wait
from typing import Any

from mxparams.io.positions import packed, position_of, unpacked
from mxparams.io.protocol import DataBatch, DataDesc, DataIter
from mxparams.ops.errors import InvalidValue, require


class _Wrapper(DataIter):
    current_batch: Any = None

    def getdata(self) -> Any:
        return self.current_batch.data

    def getlabel(self) -> Any:
        return self.current_batch.label

    def getindex(self) -> Any:
        return self.current_batch.index

    def getpad(self) -> Any:
        return self.current_batch.pad

    def next(self) -> DataBatch:
        if not self.iter_next():
            raise StopIteration
        return self.current_batch


def _next_or_none(source: Any) -> DataBatch | None:
    try:
        return source.next()
    except StopIteration:
        return None


class ResizeIter(_Wrapper):
    """Epochs of exactly `size` batches from `data_iter`, which restarts whenever it runs out."""

    def __init__(self, data_iter: Any, size: int, reset_internal: bool = True) -> None:
        self.data_iter, self.size, self.reset_internal = data_iter, size, reset_internal
        self.cur = 0
        for name in ("batch_size", "provide_data", "provide_label", "default_bucket_key"):
            if hasattr(data_iter, name):
                setattr(self, name, getattr(data_iter, name))

    def reset(self) -> None:
        if self.reset_internal:
            self.data_iter.reset()
        self.cur = 0

    def get_position(self) -> Any:
        """The place in this epoch and in `data_iter`, for a checkpoint."""
        return self.cur, position_of(self.data_iter)

    def set_position(self, position: Any) -> None:
        """Go on from where `get_position` was called."""
        self.cur, inner = position
        self.data_iter.set_position(inner)

    def iter_next(self) -> bool:
        if self.cur >= self.size:
            return False
        batch = _next_or_none(self.data_iter)
        if batch is None:
            self.data_iter.reset()
            batch = _next_or_none(self.data_iter)
            require(batch is not None, "ResizeIter: the iterator has no batches, even after reset()")
        self.current_batch = batch
        self.cur += 1
        return True


def _fetch_in_background(source: Any) -> Future[DataBatch | None]:
    future: Future[DataBatch | None] = Future()

    def fetch() -> None:
        try:
            future.set_result(_next_or_none(source))
        except BaseException as error:
            future.set_exception(error)

    # Not a thread pool: Python waits for those at exit, and a source may block for ever.
    threading.Thread(target=fetch, daemon=True).start()
    return future


class PrefetchingIter(_Wrapper):
    """Joins the batches of one or more iterators, and fetches the next ones in the background.

    `rename_data` and `rename_label` hold one dict of old to new names for each iterator.
    """

    def __init__(self, iters: Any, rename_data: Any = None, rename_label: Any = None) -> None:
        self.iters = list(iters) if isinstance(iters, list | tuple) else [iters]
        require(self.iters, "PrefetchingIter needs at least one iterator")
        self.n_iter = len(self.iters)
        self.rename_data, self.rename_label = rename_data, rename_label
        _, shape, *_ = self.provide_data[0]
        super().__init__(shape[0])
        self._prefetch()

    @property
    def provide_data(self) -> list[Any]:
        """The data descriptions of all the iterators."""
        return self._describe("provide_data", self.rename_data)

    @property
    def provide_label(self) -> list[Any]:
        """The label descriptions of all the iterators."""
        return self._describe("provide_label", self.rename_label)

    def _describe(self, attribute: str, renamings: Any) -> list[Any]:
        joined = []
        for position, source in enumerate(self.iters):
            for entry in getattr(source, attribute) or ():
                if renamings is not None:
                    entry = entry if isinstance(entry, DataDesc) else DataDesc(*entry)
                    name = renamings[position].get(entry.name, entry.name)
                    entry = DataDesc(name, entry.shape, entry.dtype, entry.layout)
                joined.append(entry)
        return joined

    def _prefetch(self) -> None:
        self._pending = [_fetch_in_background(source) for source in self.iters]

    def reset(self) -> None:
        wait(self._pending)
        for source in self.iters:
            source.reset()
        self._prefetch()

    def get_position(self) -> Any:
        """Each iterator's prefetched batch and its position after that, for a checkpoint."""
        fetched = [packed(future.result()) for future in self._pending]
        return list(zip(fetched, map(position_of, self.iters)))

    def set_position(self, position: Any) -> None:
        """Go on from where `get_position` was called."""
        wait(self._pending)
        self._pending = [Future() for _ in self.iters]
        for source, future, (batch, inner) in zip(self.iters, self._pending, position, strict=True):
            source.set_position(inner)
            future.set_result(unpacked(batch))

    def iter_next(self) -> bool:
        fetched = [future.result() for future in self._pending]
        batches = [batch for batch in fetched if batch is not None]
        if not batches:
            return False
        if len(batches) < len(fetched) or len({batch.pad for batch in batches}) > 1:
            raise InvalidValue("PrefetchingIter: the iterators have different numbers of examples")
        self.current_batch = DataBatch(
            [array for batch in batches for array in batch.data],
            [array for batch in batches for array in batch.label or ()],
            batches[0].pad,
            batches[0].index,
            provide_data=self.provide_data,
            provide_label=self.provide_label,
        )
        self._prefetch()
        return True
