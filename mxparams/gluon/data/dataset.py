"""Data sets: anything with a length and an example at each index."""

import os
from collections.abc import Callable, Iterable
from typing import Any

from mxparams import recordio
from mxparams._formats.files import FilePath, local_path
from mxparams._frontend.wrapper import Wrapper
from mxparams.gluon.data.sampler import FilterSampler, Sampler
from mxparams.ndarray import NDArray
from mxparams.ops.errors import FailedCheck, InvalidType, kind_of

__all__ = ["ArrayDataset", "Dataset", "RecordFileDataset", "SimpleDataset"]

Transform = Callable[..., Any]


class Dataset:
    """The base of data sets. A subclass defines `__getitem__` and `__len__`."""

    def __getitem__(self, idx: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define __getitem__")

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define __len__")

    def filter(self, fn: Callable[[Any], Any]) -> "Dataset":
        """The examples for which `fn` is true."""
        return self.sample(FilterSampler(fn, self))

    def shard(self, num_shards: int, index: int) -> "Dataset":
        """One of `num_shards` runs of examples. The first ones are longer by one, if need be."""
        if not 0 <= index < num_shards:
            raise FailedCheck(f"there is no shard {index} among {num_shards}; they count from 0")
        size, longer = divmod(len(self), num_shards)
        start = index * size + min(index, longer)
        stop = start + size + (1 if index < longer else 0)
        return _SampledDataset(self, range(start, stop))

    def take(self, count: int | None) -> "Dataset":
        """At most the first `count` examples; all, if that is None."""
        return _SampledDataset(self, range(len(self) if count is None else min(count, len(self))))

    def sample(self, sampler: Sampler) -> "Dataset":
        """The examples of one pass of a sampler, in its order."""
        if not isinstance(sampler, Sampler):
            raise InvalidType(f"sample takes a gluon.data.Sampler, not {kind_of(sampler)}")
        return _SampledDataset(self, sampler)

    def transform(self, fn: Transform, lazy: bool = True) -> "Dataset":
        """What `fn` makes of each example, whose parts are its arguments: when it is read, or else now."""
        view = _LazyTransformDataset(self, fn)
        return view if lazy else SimpleDataset([view[index] for index in range(len(view))])

    def transform_first(self, fn: Transform, lazy: bool = True) -> "Dataset":
        """`transform` for only the first part of each example, so that labels stay as they are."""
        return self.transform(_TransformFirstClosure(fn), lazy)


class _TransformFirstClosure:
    """Pickles of data sets name it, or its function."""

    def __init__(self, fn: Transform) -> None:
        self._fn = fn

    def __call__(self, *example: Any) -> Any:
        return _on_first(self._fn, *example)


def _on_first(fn: Transform, first: Any, *rest: Any) -> Any:
    return (fn(first), *rest) if rest else fn(first)


class SimpleDataset(Dataset):
    """A list or array as a data set."""

    def __init__(self, data: Any) -> None:
        self._data = data

    def __getitem__(self, idx: Any) -> Any:
        return self._data[idx]

    def __len__(self) -> int:
        return len(self._data)


class _LazyTransformDataset(SimpleDataset):
    def __init__(self, data: Any, fn: Transform) -> None:
        super().__init__(data)
        self._fn = fn

    def __getitem__(self, idx: Any) -> Any:
        example = self._data[idx]
        return self._fn(*example) if isinstance(example, tuple) else self._fn(example)


class _SampledDataset(SimpleDataset):
    def __init__(self, dataset: Any, sampler: Iterable[int]) -> None:
        super().__init__(list(sampler))
        self._dataset = dataset

    def __getitem__(self, idx: Any) -> Any:
        return self._dataset[self._data[idx]]


class ArrayDataset(Dataset):
    """Equally long lists, arrays or data sets side by side: an example is a tuple with an item of each."""

    def __init__(self, *args: Any) -> None:
        args = tuple(column.nd if isinstance(column, Wrapper) else column for column in args)
        lengths = [len(column) for column in args]
        if len(set(lengths)) != 1:
            raise FailedCheck(
                f"ArrayDataset needs one or more arrays of one length, but got lengths {lengths}"
            )
        self._length = lengths[0]
        # An item of a flat NDArray would be an array of shape (1,), and its batches columns.
        self._data = [x.asnumpy() if isinstance(x, NDArray) and x.ndim == 1 else x for x in args]

    def __getitem__(self, idx: Any) -> Any:
        items = tuple(column[idx] for column in self._data)
        return items if len(items) > 1 else items[0]

    def __len__(self) -> int:
        return self._length


class RecordFileDataset(Dataset):
    """The records of a `.rec` file, as bytes. Its `.idx` file must lie beside it."""

    def __init__(self, filename: FilePath) -> None:
        self.filename = local_path(filename)
        stem, _ = os.path.splitext(self.filename)
        self.idx_file = f"{stem}.idx"
        self._record = recordio.MXIndexedRecordIO(self.idx_file, self.filename, "r")

    def __getitem__(self, idx: Any) -> Any:
        key = self._record.keys[idx]
        return self._record.read_idx(key)

    def __len__(self) -> int:
        return len(self._record.keys)


def transformed(transform: Transform | None, data: Any, label: Any) -> Any:
    """An example, after its data set's own `transform` if it has one."""
    return (data, label) if transform is None else transform(data, label)


class _DownloadedDataset(Dataset):
    """Data and labels in the folder `root`. A subclass's `_get_data` sets `_data` and `_label`."""

    _data: Any = None
    _label: Any = None

    def __init__(self, root: FilePath, transform: Transform | None) -> None:
        self._root, self._transform = os.path.expanduser(local_path(root)), transform
        os.makedirs(self._root, exist_ok=True)
        self._get_data()

    def _get_data(self) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define _get_data")

    def __getitem__(self, idx: Any) -> Any:
        return transformed(self._transform, self._data[idx], self._label[idx])

    def __len__(self) -> int:
        return len(self._label)
