"""A Gluon `DataLoader` as an iterator that Module can train on."""

from typing import Any

from mxparams import ndarray as nd
from mxparams.io import DataDesc, DataIter
from mxparams.ops.errors import require


class DataLoaderIter(DataIter):
    """The loader's pairs of data and label, as `dtype`. A short last batch is padded with zeros."""

    def __init__(
        self, loader: Any, data_name: str = "data", label_name: str = "softmax_label", dtype: Any = "float32"
    ) -> None:
        first: Any = next(iter(loader), None)
        require(
            isinstance(first, list | tuple) and len(first) == 2,
            "DataLoaderIter needs a loader that gives at least one batch, of data and a label",
        )
        data, label = first
        super().__init__(len(data))
        self._loader, self.dtype = loader, dtype
        self.provide_data = [DataDesc(data_name, data.shape, dtype)]
        self.provide_label = [DataDesc(label_name, label.shape, dtype)]
        self.reset()

    def reset(self) -> None:
        self._batches = iter(self._loader)

    def iter_next(self) -> bool:
        self._current: Any = next(self._batches, None)
        return self._current is not None

    def getdata(self) -> list[Any]:
        return [self._padded(self._current[0])]

    def getlabel(self) -> list[Any]:
        return [self._padded(self._current[1])]

    def getpad(self) -> int:
        return self.batch_size - len(self._current[0])

    def _padded(self, array: Any) -> Any:
        whole = nd.zeros((self.batch_size, *array.shape[1:]), array.context, self.dtype)
        whole[: len(array)] = array.astype(self.dtype, copy=False)
        return whole
