"""Batches streamed from CSV and LibSVM files.

Like MXNet's, these iterators pass over keywords that they do not know, and hints such as
`prefetch_buffer` and `ctx`. Batches are always on the CPU.
"""

import math
from collections.abc import Iterator
from itertools import chain, cycle, islice, repeat
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams._formats import csv_rows, libsvm, pairing
from mxparams._formats.files import FilePath, local_path
from mxparams.context import cpu
from mxparams.io import arguments
from mxparams.io.file_base import MXDataIter
from mxparams.io.protocol import DataBatch
from mxparams.ops.errors import require

_Row = tuple[int, tuple[Any, Any]]  # an example's number, then its data and label


class _RowIter(MXDataIter):
    """Gathers a stream of rows into batches.

    With `round_batch`, a last batch is filled from the file's first rows, and the next epoch goes on
    after those. Without it, the filling is left from the batch before.
    """

    _carried = ("_borrowed",)

    def __init__(self, source: FilePath, batch_size: object, round_batch: object, *names: str) -> None:
        self._source = local_path(source)
        self._round_batch = arguments.flag("round_batch", round_batch)
        self._borrowed = 0  # rows of the next epoch that filled up the last batch
        super().__init__(arguments.integer("batch_size", batch_size, 1), *names)

    def _examples(self) -> Iterator[tuple[Any, Any]]:
        """The data and label of each example."""
        raise NotImplementedError

    def _arrays(self, data: tuple[Any, ...], labels: tuple[Any, ...]) -> tuple[Any, Any]:
        """Some examples as a batch's two arrays."""
        raise NotImplementedError

    def _epoch(self) -> Iterator[DataBatch]:
        stream, self._borrowed = islice(enumerate(self._examples()), self._borrowed, None), 0
        previous: list[_Row] = []
        while rows := list(islice(stream, self.batch_size)):
            pad = self.batch_size - len(rows)
            if pad:
                rows += self._filling(pad, previous, rows)
            numbers, examples = zip(*rows)
            data, label = self._arrays(*zip(*examples))
            yield DataBatch([data], [label], pad, np.array(numbers, np.uint64))
            previous = rows
        require(previous, f"{self._source}: there are no rows of data to read")

    def _filling(self, pad: int, previous: list[_Row], last: list[_Row]) -> list[_Row]:
        if not self._round_batch:
            return previous[-pad:] or list(islice(cycle(last), pad))
        filling = list(islice(cycle(enumerate(self._examples())), pad))
        last_number, _ = last[-1]
        if pad <= last_number:
            self._borrowed = pad
        return filling


class CSVIter(_RowIter):
    """Batches from a CSV file, or a folder of them, with one example of `data_shape` on each line.

    Labels come line by line from `label_csv`, and are 0 without it.
    """

    def __init__(
        self,
        *,
        data_csv: FilePath,
        data_shape: Any,
        batch_size: int,
        label_csv: FilePath | None = None,
        label_shape: Any = (1,),
        round_batch: bool = True,
        dtype: Any = None,
        data_name: str = "data",
        label_name: str = "softmax_label",
        **ignored: object,
    ) -> None:
        self._data_shape = arguments.shape("data_shape", data_shape)
        self._label_path = arguments.optional_path(label_csv)
        self._label_shape = arguments.shape("label_shape", label_shape) if self._label_path else (1,)
        self._dtype = arguments.number_type(dtype)
        if self._label_path:
            data = csv_rows.outline(data_csv, math.prod(self._data_shape))
            labels = csv_rows.outline(self._label_path, math.prod(self._label_shape))
            pairing.check_pairing(data, labels, may_have_header=True)
        super().__init__(data_csv, batch_size, round_batch, data_name, label_name)

    def _rows(self, path: FilePath, shape: tuple[int, ...]) -> Iterator[np.ndarray]:
        return chain.from_iterable(csv_rows.read_rows(path, math.prod(shape), self._dtype))

    def _examples(self) -> Iterator[tuple[Any, Any]]:
        data = self._rows(self._source, self._data_shape)
        if not self._label_path:
            return zip(data, repeat(np.zeros(1, self._dtype)))
        return zip(data, self._rows(self._label_path, self._label_shape))

    def _arrays(self, data: tuple[Any, ...], labels: tuple[Any, ...]) -> tuple[Any, Any]:
        label_shape = () if self._label_shape == (1,) else self._label_shape
        return (
            nd.array(np.concatenate(data).reshape(-1, *self._data_shape), cpu(), self._dtype),
            nd.array(np.concatenate(labels).reshape(-1, *label_shape), cpu(), self._dtype),
        )


class LibSVMIter(_RowIter):
    """Batches of csr data from a LibSVM file, or a folder of them, whose indices count from 0.

    Labels are each line's first number, or else csr rows of `label_shape` from `label_libsvm`.
    """

    def __init__(
        self,
        *,
        data_libsvm: FilePath,
        data_shape: Any,
        batch_size: int,
        label_libsvm: FilePath | None = None,
        label_shape: Any = (1,),
        num_parts: int = 1,
        part_index: int = 0,
        round_batch: bool = True,
        dtype: Any = None,
        data_name: str = "data",
        label_name: str = "softmax_label",
        **ignored: object,
    ) -> None:
        shapes = arguments.shape("data_shape", data_shape), arguments.shape("label_shape", label_shape)
        require(
            all(len(shape) == 1 for shape in shapes),
            f"LibSVMIter: data_shape and label_shape must have one dimension each, not {shapes}",
        )
        (self._width,), (self._label_width,) = shapes
        self._label_path = arguments.optional_path(label_libsvm)
        require(
            bool(self._label_path) == (self._label_width > 1),
            "LibSVMIter: label_libsvm and a label_shape larger than (1,) must be given together",
        )
        self._num_parts, self._part = arguments.part(num_parts, part_index)
        self._dtype = arguments.number_type(dtype)
        if self._label_path:
            outlines = libsvm.outline(data_libsvm), libsvm.outline(self._label_path)
            pairing.check_pairing(*outlines, may_have_header=False)
        super().__init__(data_libsvm, batch_size, round_batch, data_name, label_name)

    def _examples(self) -> Iterator[tuple[Any, Any]]:
        data = libsvm.row_lines(self._source, self._num_parts)
        pairs: Iterator[tuple[Any, Any]] = zip(data, repeat(None))
        if self._label_path:
            pairs = zip(data, (line for _, line in libsvm.row_lines(self._label_path)))
        return ((line, label) for (part, line), label in pairs if part == self._part)

    def _arrays(self, data: tuple[Any, ...], labels: tuple[Any, ...]) -> tuple[Any, Any]:
        rows = libsvm.parse_rows(data, self._width)
        if self._label_path:
            label = self._csr(libsvm.parse_rows(labels, self._label_width), self._label_width)
        else:
            label = nd.array(rows.labels, cpu(), self._dtype)
        return self._csr(rows, self._width), label

    def _csr(self, rows: libsvm.SparseRows, width: int) -> Any:
        parts = rows.values, rows.indices, rows.indptr
        return nd.sparse.csr_matrix(parts, shape=(self.batch_size, width), ctx=cpu(), dtype=self._dtype)
