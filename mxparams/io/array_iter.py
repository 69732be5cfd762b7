"""Batches from arrays in memory."""

import warnings
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams.io.naming import with_names
from mxparams.io.protocol import DataBatch, DataDesc, DataIter
from mxparams.io.utils import NamedArrays, _getdata_by_idx, _init_data, is_csr, is_on_disk
from mxparams.ops.errors import Unsupported, require


class NDArrayIter(DataIter):
    """Batches of `data` and `label`, each an array, or a list or dict of arrays.

    Examples that do not fill a last batch are topped up from the start (`'pad'`), dropped
    (`'discard'`), or kept to open the next epoch (`'roll_over'`). `shuffle` draws from `np.random`.
    """

    def __init__(
        self,
        data: Any,
        label: Any = None,
        batch_size: int = 1,
        shuffle: bool = False,
        last_batch_handle: str = "pad",
        data_name: str = "data",
        label_name: str = "softmax_label",
        layout: str = "NCHW",
    ) -> None:
        require(
            isinstance(batch_size, int | np.integer) and batch_size > 0,
            f"NDArrayIter: batch_size must be a positive integer, not {batch_size!r}",
        )
        require("N" in layout, f"NDArrayIter: the layout {layout!r} has no batch axis N")
        super().__init__(batch_size)
        self.shuffle, self.last_batch_handle, self.layout = shuffle, last_batch_handle, layout
        self._axis = layout.index("N")
        self.data = _init_data(data, False, data_name)
        self.label = _init_data(label, True, label_name)
        self.num_data = self._count_examples()
        require(
            last_batch_handle in ("pad", "discard", "roll_over") or self.num_data % batch_size == 0,
            f"NDArrayIter: last_batch_handle={last_batch_handle!r} is unknown; say what becomes of the last "
            f"{self.num_data % batch_size} examples with 'pad', 'discard' or 'roll_over'",
        )
        self.idx = np.arange(self.num_data)
        self._example_order = self.idx.copy()  # where each example first stood; those on disk are read by it
        self._carried: dict[str, list[Any]] = {}  # the examples that rolled over
        # The current batch's first example. It is negative while that is one which rolled over.
        self.cursor = -batch_size
        self.reset()
        self.data_list = [array for _, array in self.data + self.label]
        self.num_source = len(self.data_list)

    def _count_examples(self) -> int:
        first_name, first = self.data[0]
        for name, array in self.data + self.label:
            if is_csr(array) and self.last_batch_handle != "discard":
                raise Unsupported(f"NDArrayIter: the csr array {name!r} needs last_batch_handle='discard'")
            require(
                len(array.shape) > self._axis,
                f"NDArrayIter: {name!r} has shape {array.shape}, with no axis for N in {self.layout!r}",
            )
            own, count = array.shape[self._axis], first.shape[self._axis]
            mismatch = f"NDArrayIter: {name!r} has {own} examples, but {first_name!r} has {count}"
            require(own >= count, mismatch)
            if own > count:
                warnings.warn(f"{mismatch}; the rest are not used", stacklevel=3)
        return count

    @property
    def provide_data(self) -> list[DataDesc]:
        """The name, batch shape and dtype of each data array."""
        return self._describe(self.data)

    @property
    def provide_label(self) -> list[DataDesc]:
        """The name, batch shape and dtype of each label array."""
        return self._describe(self.label)

    def _describe(self, arrays: NamedArrays) -> list[DataDesc]:
        descriptions = []
        for name, array in arrays:
            shape = list(array.shape)
            shape[self._axis] = self.batch_size
            descriptions.append(DataDesc(name, tuple(shape), array.dtype, self.layout))
        return descriptions

    def reset(self) -> None:
        left_over = self.num_data - self.cursor
        if self.last_batch_handle != "roll_over" or self.cursor < 0 or not 0 < left_over < self.batch_size:
            self.hard_reset()
            return
        self._carried = {"data": self.getdata(), "label": self.getlabel()}
        self.hard_reset()
        self.cursor -= left_over

    def hard_reset(self) -> None:
        """Begin a new epoch with nothing rolled over."""
        if self.shuffle:
            self._shuffle_data()
        self.cursor = -self.batch_size

    def _shuffle_data(self) -> None:
        # Each epoch's permutation applies to the previous epoch's order, as it does in MXNet.
        np.random.shuffle(self.idx)
        self._example_order = self._example_order[self.idx]
        self._reorder(self.idx)

    def _reorder(self, order: np.ndarray) -> None:
        self.data = _getdata_by_idx(self.data, order, self._axis)
        self.label = _getdata_by_idx(self.label, order, self._axis)

    def get_position(self) -> dict[str, Any]:
        """The examples' order and the place in it, for a checkpoint."""
        orders = (self.idx.copy(), self._example_order.copy()) if self.shuffle else None
        return {"setup": self._setup(), "cursor": self.cursor, "orders": orders, "carried": self._carried}

    def set_position(self, position: dict[str, Any]) -> None:
        """Go on from where an iterator over the same data was."""
        saved, own = position["setup"], self._setup()
        require(saved == own, f"NDArrayIter: the position is that of {saved}, but this one has {own}")
        self.cursor, self._carried = position["cursor"], position["carried"]
        if self.shuffle:
            idx, order = position["orders"]
            self._reorder(np.argsort(self._example_order)[order])
            self.idx, self._example_order = idx.copy(), order.copy()

    def _setup(self) -> str:
        return f"{self.num_data} examples in batches of {self.batch_size}, shuffle={bool(self.shuffle)}"

    def iter_next(self) -> bool:
        self.cursor += self.batch_size
        return self.cursor < self.num_data

    def next(self) -> DataBatch:
        if not self.iter_next() or (self.last_batch_handle != "pad" and self._shortfall() > 0):
            raise StopIteration
        return with_names(DataBatch(self.getdata(), self.getlabel(), self.getpad()), self)

    def _shortfall(self) -> int:
        return max(self.cursor + self.batch_size - self.num_data, 0)

    def getpad(self) -> int:
        return self._shortfall() if self.last_batch_handle == "pad" else max(-self.cursor, 0)

    def getdata(self) -> list[Any]:
        return self._batch("data", self.data)

    def getlabel(self) -> list[Any]:
        return self._batch("label", self.label)

    def _batch(self, role: str, arrays: NamedArrays) -> list[Any]:
        start, stop = self.cursor, self.cursor + self.batch_size
        require(
            stop > 0 and start < self.num_data,
            "NDArrayIter: there is no current batch; use reset() and next()",
        )
        if self.last_batch_handle != "pad":
            stop = min(stop, self.num_data)
        batch = [self._examples(array, max(start, 0), stop) for _, array in arrays]
        if start < 0:
            return [nd.concat(old, new, dim=self._axis) for old, new in zip(self._carried[role], batch)]
        return batch

    def _examples(self, array: Any, start: int, stop: int) -> Any:
        """A copy of examples `start` to `stop`, going round to the first again past the last."""
        leading = (slice(None),) * self._axis
        if is_csr(array):
            return array[start:stop]
        if stop <= self.num_data and not is_on_disk(array):
            return array[(*leading, slice(start, stop))].copy()
        rows = np.arange(start, stop) % self.num_data
        if not is_on_disk(array):
            return array[(*leading, rows)]
        rising, places = np.unique(self._example_order[rows], return_inverse=True)  # h5py reads only forwards
        return nd.array(array[(*leading, rising)].take(places, self._axis))
