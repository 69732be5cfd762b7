"""`ImageIter`: batches of pictures that pass through augmenters written in Python."""

import logging
import os
import random
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams import recordio
from mxparams._formats.files import FilePath, local_path, naming, reading
from mxparams._frontend.array_kinds import as_default_kind
from mxparams.image.reading import imdecode
from mxparams.image.recipes import CreateAugmenter
from mxparams.io import DataBatch, DataIter, arguments
from mxparams.io.image_list import read_image_list
from mxparams.ndarray import NDArray
from mxparams.ops.errors import FailedCheck, require

Example = tuple[NDArray, Any]


class ImageIter(DataIter):
    """Batches of `data_shape` (CHW) from a `.rec` file, a `.lst` file, or a list of `[label, file]`.

    A `.rec` file needs `path_imgidx` to be shuffled or split, and takes its labels from a `.lst` file
    if there is one. Without `aug_list`, further keywords go to `CreateAugmenter`. A short last batch is
    topped up from the start (`'pad'`), dropped (`'discard'`), or opens the next epoch (`'roll_over'`).
    """

    def __init__(
        self,
        batch_size: int,
        data_shape: tuple[int, ...],
        label_width: int = 1,
        path_imgrec: FilePath | None = None,
        path_imglist: FilePath | None = None,
        path_root: FilePath | None = None,
        path_imgidx: FilePath | None = None,
        shuffle: bool = False,
        part_index: int = 0,
        num_parts: int = 1,
        aug_list: list[Any] | None = None,
        imglist: list[Any] | None = None,
        data_name: str = "data",
        label_name: str = "softmax_label",
        dtype: Any = "float32",
        last_batch_handle: str = "pad",
        **kwargs: Any,
    ) -> None:
        super().__init__(arguments.integer("batch_size", batch_size, 1))
        if not (path_imgrec or path_imglist or isinstance(imglist, list)):
            raise FailedCheck(f"{type(self).__name__} needs path_imgrec, path_imglist or imglist")
        if path_imgrec and not path_imgidx and (shuffle or num_parts > 1):
            raise FailedCheck(f"{local_path(path_imgrec)}: to shuffle or split it, give its path_imgidx too")
        require(
            last_batch_handle in ("pad", "discard", "roll_over"),
            f"last_batch_handle must be 'pad', 'discard' or 'roll_over', not {last_batch_handle!r}",
        )
        self.check_data_shape(data_shape)
        self.data_shape, self.label_width, self.path_root = tuple(data_shape), label_width, path_root
        self.shuffle, self.last_batch_handle = shuffle, last_batch_handle
        self.provide_data = [(data_name, (batch_size, *data_shape))]
        label_shape = (batch_size, label_width) if label_width > 1 else (batch_size,)
        self.provide_label: Any = [(label_name, label_shape)]
        self.auglist: Any = CreateAugmenter(data_shape, **kwargs) if aug_list is None else aug_list

        self.imgrec: Any = None
        self.imgidx: Any = None
        keys, self.imglist = _read_image_list(path_imglist, imglist, arguments.number_type(dtype))
        if path_imgrec and path_imgidx:
            self.imgrec = recordio.MXIndexedRecordIO(path_imgidx, path_imgrec, "r")
            keys = self.imgidx = list(self.imgrec.keys)
        elif path_imgrec:
            keys, self.imgrec = None, recordio.MXRecordIO(path_imgrec, "r")
        parts, part = arguments.part(num_parts, part_index)
        if parts > 1:
            share = len(keys) // parts
            keys = keys[part * share :][:share]
        self.seq, self.num_image = keys, None if keys is None else len(keys)  # None: as the file has them
        self._place = "a picture"  # where the latest one came from, for errors
        self._left_over: list[Example] = []
        self.reset()

    def reset(self) -> None:
        if self.shuffle:
            random.shuffle(self.seq)
        self._rewind()
        self._finished = False

    def hard_reset(self) -> None:
        """Begin a new epoch with nothing rolled over."""
        self._left_over = []
        self.reset()

    def get_position(self) -> Any:
        """The pictures' order and the place in it, for a checkpoint."""
        return self.cur, self.seq and list(self.seq), self._finished, list(self._left_over)

    def set_position(self, position: Any) -> None:
        """Go on from where an iterator over the same pictures was."""
        place, order, finished, left_over = position
        require(set(order or ()) == set(self.seq or ()), "ImageIter: the position is that of other pictures")
        self._rewind()
        if order is None:  # without an index, the way there is to read
            for _ in range(place):
                self.imgrec.read()
        self.cur, self.seq = place, order and list(order)
        self._finished, self._left_over = finished, left_over

    def _rewind(self) -> None:
        self.cur = 0
        if self.seq is None:
            self.imgrec.reset()

    def next_sample(self) -> tuple[Any, bytes]:
        """The next label, and the bytes of its picture."""
        sample = None if self._finished else self._read()
        if sample is None:
            if self.last_batch_handle != "discard":
                self._rewind()
            raise StopIteration
        self.cur += 1
        return sample

    def _read(self) -> tuple[Any, bytes] | None:
        if self.seq is None:
            key, record = self.cur, self.imgrec.read()
        elif self.cur >= len(self.seq):
            return None
        elif self.imgrec is None:
            label, file = self.imglist[self.seq[self.cur]]
            self._place = self._path(file)
            return label, self.read_image(file)
        else:
            key = self.seq[self.cur]
            record = self.imgrec.read_idx(key)
        if record is None:
            return None
        self._place = f"{self.imgrec.uri}: record {key}"
        with naming(self._place):
            header, encoded = recordio.unpack(record)
            if self.imglist is None or self.seq is None:
                return header.label, encoded
            require(key in self.imglist, "the list of images has no line with its index")
        return self.imglist[key][0], encoded

    def next(self) -> DataBatch:
        examples, self._left_over = self._left_over, []
        if not examples:
            examples = list(islice(self._examples(), self.batch_size))
            if not examples:
                raise StopIteration
            if len(examples) < self.batch_size and self.last_batch_handle != "pad":
                self._left_over = examples if self.last_batch_handle == "roll_over" else []
                raise StopIteration
        pad = self.batch_size - len(examples)
        while len(examples) < self.batch_size:
            examples += list(islice(self._examples(), self.batch_size - len(examples))) or examples[:1]
        self._finished = pad > 0 and self.last_batch_handle == "pad"
        pictures, labels = zip(*examples)
        data = nd.stack(*(picture.as_nd_ndarray().astype(np.float32, copy=False) for picture in pictures))
        label = nd.array(np.reshape(labels, self.provide_label[0][1]))
        return DataBatch([as_default_kind(data)], [as_default_kind(label)], pad)

    def _decoded(self) -> Iterator[tuple[NDArray, Any]]:
        """The rest of the epoch's pictures and their labels, as they are stored."""
        while True:
            try:
                label, encoded = self.next_sample()
            except StopIteration:
                return
            picture = self.imdecode(encoded)
            try:
                self.check_valid_image(picture)
            except RuntimeError as error:  # a subclass's way to pass over a picture
                logging.debug("%s is left out: %s", self._place, error)
            else:
                yield picture, label

    def _examples(self) -> Iterator[Example]:
        """The rest of the epoch, ready for a batch."""
        width = int(np.prod(self.provide_label[0][1][1:]))
        for picture, label in self._decoded():
            labels = np.asarray(label).ravel()
            require(
                labels.size == width,
                f"{self._place}: it has {labels.size} labels, but label_width is {width}",
            )
            yield self._finished_picture(self.augmentation_transform(picture)), labels

    def _finished_picture(self, picture: NDArray) -> NDArray:
        planes = self.postprocess_data(picture)
        require(
            planes.shape == self.data_shape,
            f"{self._place}: augmented, it has shape {planes.shape}, but data_shape is {self.data_shape}",
        )
        return planes

    def _path(self, fname: FilePath) -> str:
        return os.path.join(local_path(self.path_root or ""), local_path(fname))

    # The steps that a subclass may replace.

    def check_data_shape(self, data_shape: tuple[int, ...]) -> None:
        """Raise unless this is the shape of a picture with three channels, which come first."""
        require(
            len(data_shape) == 3 and data_shape[0] == 3,
            f"data_shape must be (3, height, width), not {data_shape}",
        )

    def read_image(self, fname: FilePath) -> bytes:
        """The bytes of a file under `path_root`."""
        with reading(self._path(fname)) as stream:
            return stream.read()

    def imdecode(self, s: bytes) -> NDArray:
        """The picture in these bytes."""
        with naming(self._place):
            return imdecode(s)

    def check_valid_image(self, data: Any) -> None:
        """Raise a `RuntimeError` to have a picture left out."""
        require(data[0].shape, "it has no pixels")

    def augmentation_transform(self, data: NDArray) -> NDArray:
        """The picture after all augmenters."""
        for augmenter in self.auglist:
            data = augmenter(data)
        return data

    def postprocess_data(self, datum: NDArray) -> NDArray:
        """The picture with its channels first."""
        return datum.transpose((2, 0, 1))


def _read_image_list(path: FilePath | None, rows: list[Any] | None, dtype: np.dtype) -> tuple[Any, Any]:
    """The keys of a list of images in its order, and the label and file name under each; or None twice."""
    table: dict[Any, tuple[NDArray, Any]] = {}
    if path:
        for entry in read_image_list(path):
            if entry.key in table:
                raise entry.line.error(f"the index {entry.key} is used twice")
            table[entry.key] = nd.array(entry.labels, dtype=dtype), entry.file
        require(table, f"{local_path(path)}: it lists no images")
    elif rows is None:
        return None, None
    else:
        for number, (*labels, file) in enumerate(rows, 1):
            table[str(number)] = nd.array(np.ravel([np.asarray(x) for x in labels]), dtype=dtype), file
    return list(table), table
