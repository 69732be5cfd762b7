"""Scala's batches and iterators."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

from mxparams import io
from mxparams.javaapi.basics import DataDesc, Shape
from mxparams.ops.errors import require
from mxparams.scala.boundary import Descs, python_descs, scala_descs, shapes_by_name, to_python, to_scala
from mxparams.scala.builder import Builder, Setter
from mxparams.scala.ndarray import NDArray

Options = dict[str, Any]


class DataBatch:
    """The arrays of one step. The last `pad` examples only fill it up."""

    def __init__(
        self,
        data: Sequence[NDArray],
        label: Any = None,
        index: Any = None,
        pad: int = 0,
        bucketKey: Any = None,
        providedDataDesc: Descs = None,
        providedLabelDesc: Descs = None,
        *,
        providedData: Descs = None,
        providedLabel: Descs = None,
    ) -> None:
        self.data, self.index, self.pad, self.bucketKey = list(data), index, pad, bucketKey
        self.label: list[NDArray] = label
        self._data_descs = scala_descs(providedDataDesc or providedData)
        self._label_descs = scala_descs(providedLabelDesc or providedLabel)

    @property
    def peer(self) -> io.DataBatch:
        """The same arrays as a batch of the Python interface."""
        descs = python_descs(self._data_descs), python_descs(self._label_descs)
        return io.DataBatch(
            to_python(self.data), to_python(self.label), self.pad, self.index, self.bucketKey, *descs
        )

    def provideDataDesc(self) -> list[DataDesc]:
        """The batch's own description of its data, or None."""
        return self._data_descs

    def provideLabelDesc(self) -> list[DataDesc]:
        """That of its labels."""
        return self._label_descs

    def provideData(self) -> dict[str, Shape]:
        """The data's shapes by name."""
        return shapes_by_name(self._data_descs)

    def provideLabel(self) -> dict[str, Shape]:
        """The labels' shapes by name."""
        return shapes_by_name(self._label_descs)

    def dispose(self) -> None:
        """Let go of the arrays."""
        for array in (*self.data, *(self.label or ())):
            array.dispose()

    class Builder(Builder):
        """Collects a batch's parts."""

        setData, setLabel = Setter("data", many=True), Setter("label", many=True)
        setIndex, setPad, setBucketKey = Setter("index", many=True), Setter("pad"), Setter("bucketKey")
        provideDataDesc, provideLabelDesc = Setter("providedDataDesc"), Setter("providedLabelDesc")

        def build(self) -> "DataBatch":
            """The batch."""
            require("data" in self._options, "DataBatch.Builder: call setData before build")
            return DataBatch(**self._options)


@to_scala.register
def _scala_batch(batch: io.DataBatch) -> DataBatch:
    arrays = to_scala(batch.data), to_scala(batch.label)
    return DataBatch(
        *arrays, batch.index, batch.pad or 0, batch.bucket_key, batch.provide_data, batch.provide_label
    )


class DataIter:
    """A source of batches. A subclass defines `hasNext`, `next`, `reset` and the descriptions."""

    def _lacks(self, method: str) -> NotImplementedError:
        return NotImplementedError(f"{type(self).__name__} must define {method}")

    def hasNext(self) -> bool:
        """Whether the epoch has another batch."""
        raise self._lacks("hasNext")

    def next(self) -> DataBatch:
        """The next batch."""
        return DataBatch(self.getData(), self.getLabel(), self.getIndex(), self.getPad())

    def reset(self) -> None:
        """Start an epoch."""
        raise self._lacks("reset")

    def batchSize(self) -> int:
        """The number of examples in a batch."""
        first = self.provideDataDesc()[0]
        return first.shape[DataDesc.getBatchAxis(first.layout)]

    def getData(self) -> list[NDArray]:
        """The current batch's data."""
        raise self._lacks("getData")

    def getLabel(self) -> list[NDArray]:
        """Its labels."""
        raise self._lacks("getLabel")

    def getPad(self) -> int:
        """How many of its examples only fill it up."""
        raise self._lacks("getPad")

    def getIndex(self) -> Any:
        """The numbers of its examples."""
        raise self._lacks("getIndex")

    def provideDataDesc(self) -> list[DataDesc]:
        """A description of each array of data."""
        raise self._lacks("provideDataDesc")

    def provideLabelDesc(self) -> list[DataDesc]:
        """A description of each label."""
        raise self._lacks("provideLabelDesc")

    def provideData(self) -> dict[str, Shape]:
        """The data's shapes by name."""
        return shapes_by_name(self.provideDataDesc())

    def provideLabel(self) -> dict[str, Shape]:
        """The labels' shapes by name."""
        return shapes_by_name(self.provideLabelDesc())

    def defaultBucketKey(self) -> Any:
        """The key of the bucket that has all the parameters."""
        return None

    def dispose(self) -> None:
        """Nothing: an iterator's files and threads go with the last reference to it."""

    def __iter__(self) -> Iterator[DataBatch]:
        while self.hasNext():
            yield self.next()

    @property
    def peer(self) -> io.DataIter:
        """This iterator as the Python interface uses one."""
        return _PythonIter(self)


class _PythonIter(io.DataIter):
    def __init__(self, scala: DataIter) -> None:
        super().__init__(scala.batchSize())
        self.scala, self.default_bucket_key = scala, scala.defaultBucketKey()
        self.provide_data = python_descs(scala.provideDataDesc())
        self.provide_label = python_descs(scala.provideLabelDesc()) or []

    def reset(self) -> None:
        self.scala.reset()

    def next(self) -> io.DataBatch:
        if not self.scala.hasNext():
            raise StopIteration
        return self.scala.next().peer


class MXDataIter(DataIter):
    """One of `mx.io`'s iterators, with Scala's methods. `hasNext` reads one batch ahead."""

    def __init__(self, source: Any) -> None:
        self._source = source
        self._ahead: Any = None
        self._last: DataBatch | None = None
        self._data_descs = scala_descs(source.provide_data)
        self._label_descs = scala_descs(source.provide_label or [])

    def hasNext(self) -> bool:
        if self._ahead is None:
            self._ahead = next(self._source, False)
        return self._ahead is not False

    def next(self) -> DataBatch:
        require(self.hasNext(), f"{type(self).__name__}: the epoch has no more batches; call reset")
        batch = self._last = to_scala(self._ahead)
        self._ahead = None
        return batch

    def reset(self) -> None:
        self._source.reset()
        self._ahead = self._last = None

    def _current(self) -> DataBatch:
        if self._last is None:
            require(self.hasNext(), f"{type(self).__name__} has no batch")
            return to_scala(self._ahead)
        return self._last

    def getData(self) -> list[NDArray]:
        return self._current().data

    def getLabel(self) -> list[NDArray]:
        return self._current().label

    def getPad(self) -> int:
        return self._current().pad

    def getIndex(self) -> Any:
        return self._current().index

    def provideDataDesc(self) -> list[DataDesc]:
        return list(self._data_descs)

    def provideLabelDesc(self) -> list[DataDesc]:
        return list(self._label_descs)

    def defaultBucketKey(self) -> Any:
        return getattr(self._source, "default_bucket_key", None)


class NDArrayIter(MXDataIter):
    """Batches from lists of arrays, or of (DataDesc, array). Several arrays are named `data_0`, `data_1`."""

    def __init__(
        self,
        data: Sequence[Any],
        label: Sequence[Any] = (),
        dataBatchSize: int = 1,
        shuffle: bool = False,
        lastBatchHandle: str = "pad",
        dataName: str = "data",
        labelName: str = "label",
    ) -> None:
        groups = _describe(data, dataName), _describe(label or (), labelName)
        # Python's iterator sorts by name, so each name gets its position in front.
        arrays, labels = ({f"{i:04} {d.name}": x.nd for i, (d, x) in enumerate(group)} for group in groups)
        super().__init__(io.NDArrayIter(arrays, labels or None, dataBatchSize, shuffle, lastBatchHandle))
        self._data_descs, self._label_descs = (
            [DataDesc(d.name, Shape(dataBatchSize) + x.shape().drop(1), d.dtype, d.layout) for d, x in group]
            for group in groups
        )
        self.numData = self._source.num_data

    def hardReset(self) -> None:
        """Start an epoch at the first example, whatever was left over."""
        self._source.hard_reset()
        self._ahead = self._last = None

    class Builder(Builder):
        """Collects named arrays."""

        setBatchSize, setLastBatchHandle = Setter("dataBatchSize"), Setter("lastBatchHandle")

        def addData(self, name: str, data: NDArray) -> Self:
            """Add an input."""
            return self.addDataWithDesc(DataDesc(name, data.shape(), data.dtype()), data)

        def addLabel(self, name: str, label: NDArray) -> Self:
            """Add a label."""
            return self.addLabelWithDesc(DataDesc(name, label.shape(), label.dtype()), label)

        def addDataWithDesc(self, dataDesc: DataDesc, data: NDArray) -> Self:
            """Add an input with its description."""
            self._options.setdefault("data", []).append((dataDesc, data))
            return self

        def addLabelWithDesc(self, labelDesc: DataDesc, label: NDArray) -> Self:
            """Add a label with its description."""
            self._options.setdefault("label", []).append((labelDesc, label))
            return self

        def build(self) -> "NDArrayIter":
            """The iterator."""
            require("data" in self._options, "NDArrayIter.Builder: call addData before build")
            return NDArrayIter(**self._options)


def _describe(arrays: Sequence[Any], name: str) -> list[tuple[DataDesc, NDArray]]:
    require(not isinstance(arrays, NDArray), f"NDArrayIter: give {name} as a list of arrays")
    names = [name] if len(arrays) == 1 else [f"{name}_{index}" for index in range(len(arrays))]
    return [
        x if isinstance(x, tuple) else (DataDesc(own, x.shape(), x.dtype()), x)
        for own, x in zip(names, arrays)
    ]


class ResizeIter(MXDataIter):
    """Epochs of `reSize` batches from another iterator."""

    def __init__(self, dataIter: DataIter, reSize: int, resetInternal: bool = True) -> None:
        super().__init__(io.ResizeIter(dataIter.peer, reSize, resetInternal))


class PrefetchingIter(MXDataIter):
    """Reads some iterators ahead in threads, and joins their batches. The dicts rename their arrays."""

    def __init__(self, iters: Sequence[DataIter], dataNames: Any = None, labelNames: Any = None) -> None:
        super().__init__(io.PrefetchingIter([source.peer for source in iters], dataNames, labelNames))


class DataPack:
    """Makes a new iterator for each pass. A subclass defines `iterator`."""

    def iterator(self) -> DataIter:
        """A new iterator."""
        raise NotImplementedError(f"{type(self).__name__} must define iterator")

    def __iter__(self) -> Iterator[DataBatch]:
        return iter(self.iterator())


class _FilePack(DataPack):
    def __init__(self, name: str, params: Options) -> None:
        self._name, self._params = name, params

    def iterator(self) -> DataIter:
        return IO.createIterator(self._name, self._params)


def _opening(name: str) -> Callable[[Options], DataIter]:
    return lambda params: IO.createIterator(name, params)


def _packing(name: str) -> Callable[[Options], DataPack]:
    return lambda params: _FilePack(name, params)


class IO:
    """The iterators over files. Each takes a dict of `mx.io`'s options, whose values may be text."""

    MNISTIter, MNISTPack = staticmethod(_opening("MNISTIter")), staticmethod(_packing("MNISTIter"))
    CSVIter, CSVPack = staticmethod(_opening("CSVIter")), staticmethod(_packing("CSVIter"))
    ImageRecordIter = staticmethod(_opening("ImageRecordIter"))
    ImageRecodePack = staticmethod(_packing("ImageRecordIter"))  # Scala's spelling
    createMXDataPack = staticmethod(_packing)

    @staticmethod
    def createIterator(iterName: str, params: Options) -> DataIter:
        """The iterator of this name. Its label is called `label`, unless `label_name` says otherwise."""
        require(iterName.endswith("Iter") and hasattr(io, iterName), f"there is no iterator {iterName!r}")
        return MXDataIter(getattr(io, iterName)(**{"label_name": "label", **params}))
