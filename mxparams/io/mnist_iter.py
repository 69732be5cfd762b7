"""Batches from MNIST's idx files, in MXNet's order."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams._formats.files import FilePath, local_path
from mxparams._formats.mnist import read_idx
from mxparams.context import cpu
from mxparams.io import arguments
from mxparams.io.file_base import MXDataIter
from mxparams.io.protocol import DataBatch
from mxparams.ops.errors import require


class MNISTIter(MXDataIter):
    """Whole batches of images, with pixels divided by 256, and their labels.

    The shuffle happens once, from `seed`. Unknown keywords are passed over, as in MXNet.
    """

    def __init__(
        self,
        *,
        image: FilePath = "./train-images-idx3-ubyte",
        label: FilePath = "./train-labels-idx1-ubyte",
        batch_size: int = 128,
        shuffle: bool = True,
        flat: bool = False,
        seed: int = 0,
        num_parts: int = 1,
        part_index: int = 0,
        dtype: Any = None,
        data_name: str = "data",
        label_name: str = "softmax_label",
        **ignored: object,
    ) -> None:
        batch_size = arguments.integer("batch_size", batch_size, 1)
        num_parts, part_index = arguments.part(num_parts, part_index)
        self._dtype = arguments.number_type(dtype)
        require(self._dtype.kind == "f", f"MNISTIter: pixels lie in [0, 1), so dtype cannot be {self._dtype}")
        images, self._labels = read_idx(image, 3), read_idx(label, 1)
        count = len(images)
        require(
            len(self._labels) == count,
            f"{local_path(label)}: {len(self._labels)} labels for the {count} images in {local_path(image)}",
        )
        self._images = images.reshape(count, -1) if arguments.flag("flat", flat) else images[:, np.newaxis]
        order = list(range(int(count / num_parts * part_index), int(count / num_parts * (part_index + 1))))
        require(
            len(order) >= batch_size,
            f"{local_path(image)}: {len(order)} images do not fill a batch of {batch_size}",
        )
        if arguments.flag("shuffle", shuffle):
            _shuffle(order, arguments.integer("seed", seed, -(2**31)))
        self._order = np.array(order)
        super().__init__(batch_size, data_name, label_name)

    def _epoch(self) -> Iterator[DataBatch]:
        for stop in range(self.batch_size, len(self._order) + 1, self.batch_size):
            rows = self._order[stop - self.batch_size : stop]
            data = nd.array(self._images[rows] * np.float32(1 / 256), cpu(), self._dtype)
            label = nd.array(self._labels[rows], cpu(), self._dtype)
            yield DataBatch([data], [label], 0, rows.astype(np.uint64))


def _shuffle(items: list[int], seed: int) -> None:
    """The permutation of `std::shuffle` with `std::mt19937`, as built into MXNet's Linux wheels."""
    draws = _mersenne_twister(seed)
    for place in range(1, len(items)):
        bucket = (2**32 - 1) // (place + 1)
        other = next(draws) // bucket
        while other > place:
            other = next(draws) // bucket
        items[place], items[other] = items[other], items[place]


def _mersenne_twister(seed: int) -> Iterator[int]:
    generator = np.random.RandomState(seed % 2**32)
    while True:
        yield from generator.randint(0, 2**32, 4096, np.uint32).tolist()
