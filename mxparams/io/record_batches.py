"""What the iterators over `.rec` files of pictures share: the order of records, and the decoding threads."""

import os
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from random import Random
from typing import Any, NamedTuple

import numpy as np

from mxparams._formats.files import naming
from mxparams._formats.recordio import IRHeader
from mxparams.context import cpu
from mxparams.executor.devices import device_of
from mxparams.io import pictures
from mxparams.io.file_base import MXDataIter
from mxparams.io.image_list import read_image_list
from mxparams.io.protocol import DataBatch
from mxparams.io.record_index import RecordIndex
from mxparams.io.record_settings import Source
from mxparams.ndarray.ndarray import wrap
from mxparams.ops.errors import require

RUN = 16  # records that one thread handles at a time, with one generator, whatever the number of threads
BATCHES_AHEAD = 2
_DECODING_FLAGS = {1: pictures.GREY, 3: pictures.COLOUR, 4: pictures.UNCHANGED}


class _Promised(NamedTuple):
    """A batch that threads are filling."""

    data: np.ndarray
    labels: np.ndarray
    ids: np.ndarray
    pad: int
    work: list[Future[None]]


class RecordBatches(MXDataIter):
    """Batches of decoded records. A subclass says what becomes of each, then calls `_start`.

    With `round_batch`, a last batch is filled from the next epoch, which goes on after those records.
    """

    _carried = ("_epochs", "_borrowed")

    def __init__(self, keywords: Mapping[str, Any]) -> None:
        self._source = source = Source(keywords)
        self._records = RecordIndex(
            source.path_imgrec, source.path_imgidx, source.num_parts, source.part_index
        )
        self._listed_labels = None
        if source.path_imglist:
            entries = read_image_list(source.path_imglist, named=False)
            self._listed_labels = {entry.key: entry.labels.astype(np.float32) for entry in entries}
        self._epochs, self._borrowed = 0, 0

    def _start(self, data_shape: tuple[int, ...], dtype: np.dtype, label_width: int) -> None:
        self._lay_out(data_shape, dtype, label_width)
        super().__init__(self._source.batch_size, self._source.data_name, self._source.label_name)

    def _lay_out(self, data_shape: tuple[int, ...], dtype: np.dtype, label_width: int) -> None:
        self._data_shape, self._dtype, self._label_width = data_shape, dtype, label_width

    def _convert(self, pixels: np.ndarray, label: np.ndarray, rng: Random, out: np.ndarray) -> np.ndarray:
        """Write a picture's planes to `out`, and return its label as a batch holds it."""
        raise NotImplementedError

    def iter_next(self) -> bool:
        if found := super().iter_next():
            wrapped = self._source.round_batch and self.getpad() < len(self._records)
            self._borrowed = self.getpad() if wrapped else 0
        return found

    def _order(self, epoch: int) -> np.ndarray:
        if not self._source.shuffle:
            return np.arange(len(self._records))
        seeds = [seed % 2**32 for seed in (self._source.seed, self._source.shuffle_chunk_seed, epoch)]
        return np.random.RandomState(seeds).permutation(len(self._records))

    def _epoch(self) -> Iterator[DataBatch]:
        epoch, first, self._borrowed = self._epochs, self._borrowed, 0
        self._epochs += 1
        return self._batches_of(self._order(epoch)[first:], self._order(epoch + 1), epoch)

    def _batches_of(self, numbers: np.ndarray, filling: np.ndarray, epoch: int) -> Iterator[DataBatch]:
        source, size = self._source, self._source.batch_size
        seed = f"{source.seed if source.seed_aug is None else source.seed_aug} {source.part_index} {epoch}"
        threads = ThreadPoolExecutor(min(source.preprocess_threads, os.cpu_count() or 1))
        promises = (
            self._promise(threads, numbers[start : start + size], filling, f"{seed} {start}")
            for start in range(0, len(numbers), size)
        )
        try:
            waiting = deque(islice(promises, BATCHES_AHEAD))
            while waiting:
                data, labels, ids, pad, work = waiting.popleft()
                for run in work:
                    run.result()
                waiting.extend(islice(promises, 1))
                labels = labels.reshape(size) if self._label_width == 1 else labels
                yield DataBatch([wrap(data, device_of(cpu()))], [wrap(labels, device_of(cpu()))], pad, ids)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _promise(
        self, threads: ThreadPoolExecutor, numbers: np.ndarray, filling: np.ndarray, seed: str
    ) -> _Promised:
        size = self._source.batch_size
        pad = size - len(numbers)
        numbers = np.concatenate([numbers, np.resize(filling[:pad], pad)])
        data = np.empty((size, *self._data_shape), self._dtype)
        labels = np.empty((size, self._label_width), np.float32)
        batch = _Promised(data, labels, np.empty(size, np.uint64), pad, [])
        for start in range(0, size, RUN):
            run = (array[start : start + RUN] for array in (numbers, data, labels, batch.ids))
            batch.work.append(threads.submit(self._fill, Random(f"{seed} {start}"), *run))
        return batch

    def _fill(self, rng: Random, numbers: Any, data: Any, labels: Any, ids: Any) -> None:
        channels = self._data_shape[0]
        for row, (place, header, encoded) in enumerate(self._records.read(numbers)):
            with naming(place):
                flag = _DECODING_FLAGS[channels] | pictures.orientation_flag(encoded)
                pixels = np.atleast_3d(pictures.decode(encoded, flag))
                require(
                    pixels.shape[2] == channels and pixels.dtype == np.uint8,
                    "a data_shape of 4 channels needs pictures with an alpha channel, of one byte each",
                )
                labels[row] = self._convert(pixels, self._label(header), rng, data[row])
                ids[row] = header.id

    def _label(self, header: IRHeader) -> np.ndarray:
        if self._listed_labels is None:
            return np.array(header.label, np.float32, ndmin=1)
        require(header.id in self._listed_labels, f"{self._source.path_imglist} has no line with that index")
        return self._listed_labels[header.id]
