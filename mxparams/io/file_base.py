"""What the iterators over files share: reading ahead, epochs, and positions for checkpoints."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from mxparams.io.protocol import DataBatch, DataDesc, DataIter
from mxparams.ops.errors import InvalidValue, require


class MXDataIter(DataIter):
    """The base of iterators over files, which have one data array and one label array."""

    _started = False  # whether a batch was ever asked for
    _carried: tuple[str, ...] = ()  # the attributes, numbers all, by which one epoch differs from another

    def __init__(self, batch_size: int, data_name: str, label_name: str) -> None:
        super().__init__(batch_size)
        self._note_opening()
        # One batch is read now, to learn its shapes and to report a bad file at once.
        epoch = self._epoch()
        self._current = next(epoch)
        self._batches: Iterator[DataBatch] = chain([self._current], epoch)
        data, label = self.getdata(), self.getlabel()
        self.provide_data = [DataDesc(data_name, data.shape, data.dtype)]
        self.provide_label = [DataDesc(label_name, label.shape, label.dtype)]

    def _epoch(self) -> Iterator[DataBatch]:
        """The batches of one pass; at least one."""
        raise NotImplementedError

    def reset(self) -> None:
        if self._started:  # else the batch that was read ahead is still to come
            self._begin_epoch()

    def _begin_epoch(self) -> None:
        self._note_opening()
        self._batches = self._epoch()

    def _note_opening(self) -> None:
        self._opening, self._taken = {name: getattr(self, name) for name in self._carried}, 0

    def get_position(self) -> dict[str, Any]:
        """How the epoch began and how many batches it has given, for a checkpoint."""
        return {
            "size": self.batch_size,
            "opening": self._opening,
            "taken": self._taken,
            "started": self._started,
        }

    def set_position(self, position: dict[str, Any]) -> None:
        """Go on from where an iterator over the same files was, by reading that epoch again up to there."""
        name, size = type(self).__name__, position["size"]
        if size != self.batch_size:
            raise InvalidValue(f"{name}: the position is in batches of {size}, not {self.batch_size}")
        for attribute in self._carried:
            setattr(self, attribute, position["opening"][attribute])
        self._begin_epoch()
        self._started = position["started"]
        for _ in range(position["taken"]):
            require(self.iter_next(), f"{name}: the data ends before the position, batch {position['taken']}")

    def iter_next(self) -> bool:
        self._started = True
        batch = next(self._batches, None)
        if batch is None:
            return False
        self._current = batch
        self._taken += 1
        return True

    def next(self) -> DataBatch:
        if not self.iter_next():
            raise StopIteration
        return self._current

    def getdata(self) -> Any:
        return self._current.data[0]

    def getlabel(self) -> Any:
        return self._current.label[0]

    def getindex(self) -> Any:
        return self._current.index

    def getpad(self) -> Any:
        return self._current.pad
