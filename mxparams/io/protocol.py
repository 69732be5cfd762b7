"""What every data iterator is, and what it gives."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from mxparams._frontend.wrapper import unwrap
from mxparams.ops.errors import InvalidType


class _NamedShape(NamedTuple):
    name: str
    shape: tuple[int, ...]


class DataDesc(_NamedShape):
    """One input of a network. It unpacks as `(name, shape)`, and also has a `dtype` and a `layout`."""

    dtype: Any = np.float32
    layout: str | None = "NCHW"

    def __new__(cls, name: str, shape: Any, dtype: Any = np.float32, layout: str | None = "NCHW") -> Self:
        description = super().__new__(cls, name, shape)
        vars(description).update(dtype=dtype, layout=layout)
        return description

    def __repr__(self) -> str:
        return f"DataDesc[{self.name},{self.shape},{self.dtype},{self.layout}]"

    @staticmethod
    def get_batch_axis(layout: str | None) -> int:
        """Where `N` is in the layout: 0 without a layout, and -1 if it has no batch axis."""
        return 0 if layout is None else layout.find("N")

    @staticmethod
    def get_list(shapes: Iterable[Sequence[Any]], types: Any) -> list["DataDesc"]:
        """Descriptions from `(name, shape)` pairs and, unless it is None, `(name, dtype)` pairs."""
        dtypes = None if types is None else dict(types)
        return [
            DataDesc(name, shape, np.float32 if dtypes is None else dtypes[name])
            for name, shape, *_ in shapes
        ]


class DataBatch:
    """Lists of data and label arrays. The last `pad` examples only fill the batch up."""

    def __init__(
        self,
        data: Any,
        label: Any = None,
        pad: int | None = None,
        index: Any = None,
        bucket_key: Any = None,
        provide_data: Any = None,
        provide_label: Any = None,
    ) -> None:
        for name, arrays in (("data", data), ("label", label)):
            if not isinstance(arrays, list | tuple | None):
                raise InvalidType(f"DataBatch: {name} must be a list of arrays, not {type(arrays).__name__}")
        self.data, self.label = unwrap(data), unwrap(label)
        self.pad, self.index, self.bucket_key = pad, index, bucket_key
        self.provide_data, self.provide_label = provide_data, provide_label

    def __str__(self) -> str:
        data, label = ([array.shape for array in arrays or ()] for arrays in (self.data, self.label))
        return f"{type(self).__name__}: data shapes: {data} label shapes: {label or None}"


class DataIter:
    """The base of data iterators. A subclass overrides `next`, or else `iter_next` and the getters."""

    def __init__(self, batch_size: int = 0) -> None:
        self.batch_size = batch_size

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> DataBatch:
        return self.next()

    def next(self) -> DataBatch:
        """The next batch. Raises `StopIteration` at the end of the epoch."""
        if not self.iter_next():
            raise StopIteration
        return DataBatch(self.getdata(), self.getlabel(), self.getpad(), self.getindex())

    def reset(self) -> None:
        """Begin the next epoch."""

    def iter_next(self) -> Any:
        """Move to the next batch, and say whether there is one."""

    def getdata(self) -> Any:
        """The current batch's data."""

    def getlabel(self) -> Any:
        """The current batch's labels."""

    def getindex(self) -> Any:
        """The numbers of the current batch's examples, if they are known."""

    def getpad(self) -> Any:
        """How many examples at the end of the current batch are padding."""
