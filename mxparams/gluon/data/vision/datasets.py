"""Data sets of pictures. An example is a uint8 array (HWC) and its label, or `transform` of the two.

MNIST and CIFAR are kept in `root`, by default a folder under `MXNET_HOME`, and downloaded if need be.
"""

import os
import warnings
from typing import Any

import numpy as np

from mxparams import image, recordio
from mxparams import ndarray as nd
from mxparams._formats.files import FilePath, local_path, naming, reading
from mxparams._formats.mnist import read_idx
from mxparams._frontend.array_kinds import as_default_kind, is_np_array
from mxparams.gluon.data import dataset, published
from mxparams.gluon.data.dataset import Transform, transformed

__all__ = ["CIFAR10", "CIFAR100", "MNIST", "FashionMNIST", "ImageFolderDataset", "ImageRecordDataset"]


def _labels(values: np.ndarray) -> Any:
    """As in MXNet, they stay NumPy's unless `mx.np` arrays are the default."""
    return nd.np.array(values) if is_np_array() else values


class MNIST(dataset._DownloadedDataset):
    """Handwritten digits of 28x28 grey pixels: 60,000 to train on, or 10,000 to test."""

    _namespace = "mnist"
    _train_data = "train-images-idx3-ubyte.gz", "6c95f4b05d2bf285e1bfb0e7960c31bd3b3f8a7d"
    _train_label = "train-labels-idx1-ubyte.gz", "2a80914081dc54586dbdf242f9805a6b8d2a15fc"
    _test_data = "t10k-images-idx3-ubyte.gz", "c3a25af1f52dad7f726cce8cacb138654b760d48"
    _test_label = "t10k-labels-idx1-ubyte.gz", "763e7fa3757d93b0cdec073cef058b2004252c17"

    def __init__(
        self, root: FilePath | None = None, train: bool = True, transform: Transform | None = None
    ) -> None:
        self._train = train
        super().__init__(published.folder(root, self._namespace), transform)

    def _get_data(self) -> None:
        files = (self._train_data, self._train_label) if self._train else (self._test_data, self._test_label)
        pictures, labels = (published.fetched(self._root, self._namespace, file) for file in files)
        self._data = as_default_kind(nd.array(read_idx(pictures, 3)[..., np.newaxis], dtype=np.uint8))
        self._label = _labels(read_idx(labels, 1).astype(np.int32))


class FashionMNIST(MNIST):
    """Ten kinds of clothing, in the form of MNIST."""

    _namespace = "fashion-mnist"
    _train_data = MNIST._train_data[0], "0cf37b0d40ed5169c6b3aba31069a9770ac9043d"
    _train_label = MNIST._train_label[0], "236021d52f1e40852b06a4c3008d8de8aef1e40b"
    _test_data = MNIST._test_data[0], "626ed6a7c06dd17c0eec72fa3be1740f146a2863"
    _test_label = MNIST._test_label[0], "17f9ab60e7257a1620f4ad76bbbaf857c3920701"


class CIFAR10(dataset._DownloadedDataset):
    """Photographs of 32x32 pixels in 10 classes: 50,000 to train on, or 10,000 to test."""

    _namespace = "cifar10"
    _archive_file = "cifar-10-binary.tar.gz", "fab780a1e191a7eda0f345501ccd62d20f7ed891"
    _train_data: tuple[published.Published, ...] = (
        ("data_batch_1.bin", "aadd24acce27caa71bf4b10992e9e7b2d74c2540"),
        ("data_batch_2.bin", "c0ba65cce70568cd57b4e03e9ac8d2a5367c1795"),
        ("data_batch_3.bin", "1dd00a74ab1d17a6e7d73e185b69dbf31242f295"),
        ("data_batch_4.bin", "aab85764eb3584312d3c7f65fd2fd016e36a258e"),
        ("data_batch_5.bin", "26e2849e66a845b7f1e4614ae70f4889ae604628"),
    )
    _test_data = (("test_batch.bin", "67eb016db431130d61cd03c7ad570b013799c88c"),)
    _label_count, _fine_label = 1, False

    def __init__(
        self, root: FilePath | None = None, train: bool = True, transform: Transform | None = None
    ) -> None:
        self._train = train
        super().__init__(published.folder(root, self._namespace), transform)

    def _read_batch(self, filename: str) -> tuple[np.ndarray, np.ndarray]:
        layout = [("labels", np.uint8, (self._label_count,)), ("planes", np.uint8, (3, 32, 32))]
        with reading(filename) as stream:
            rows = np.frombuffer(stream.read(), layout)
        return np.moveaxis(rows["planes"], 1, -1), rows["labels"][:, int(self._fine_label)].astype(np.int32)

    def _get_data(self) -> None:
        files = self._train_data if self._train else self._test_data
        paths = published.unpacked(self._root, self._namespace, self._archive_file, files)
        pictures, labels = zip(*(self._read_batch(path) for path in paths))
        self._data = as_default_kind(nd.array(np.concatenate(pictures), dtype=np.uint8))
        self._label = _labels(np.concatenate(labels))


class CIFAR100(CIFAR10):
    """Like CIFAR10, in 20 classes, or with `fine_label` in 100."""

    _namespace = "cifar100"
    _archive_file = "cifar-100-binary.tar.gz", "a0bb982c76b83111308126cc779a992fa506b90b"
    _train_data = (("train.bin", "e207cd2e05b73b1393c74c7f5e7bea451d63e08e"),)
    _test_data = (("test.bin", "8fb6623e830365ff53cf14adec797474f5478006"),)
    _label_count = 2

    def __init__(
        self,
        root: FilePath | None = None,
        fine_label: bool = False,
        train: bool = True,
        transform: Transform | None = None,
    ) -> None:
        self._fine_label = fine_label
        super().__init__(root, train, transform)


class ImageRecordDataset(dataset.RecordFileDataset):
    """The pictures in a `.rec` file with its `.idx` file: grey if `flag` is 0, else RGB."""

    def __init__(self, filename: FilePath, flag: int = 1, transform: Transform | None = None) -> None:
        super().__init__(filename)
        self._flag, self._transform = flag, transform

    def __getitem__(self, idx: Any) -> Any:
        record = super().__getitem__(idx)
        with naming(f"{self.filename}: record {self._record.keys[idx]}"):
            header, encoded = recordio.unpack(record)
            picture = image.imdecode(encoded, self._flag)
        return transformed(self._transform, picture, header.label)


class ImageFolderDataset(dataset.Dataset):
    """JPEG and PNG files in a folder for each class: grey if `flag` is 0, else RGB.

    `synsets` lists the folders' names in the order of their labels, and `items` each file and its label.
    """

    def __init__(self, root: FilePath, flag: int = 1, transform: Transform | None = None) -> None:
        self._root = os.path.expanduser(local_path(root))
        self._flag, self._transform, self._exts = flag, transform, [".jpg", ".jpeg", ".png"]
        self._list_images(self._root)

    def _list_images(self, root: str) -> None:
        self.synsets: list[str] = []
        self.items: list[tuple[str, int]] = []
        for folder in _entries(root):
            if not folder.is_dir():
                warnings.warn(f"{folder.path} is left out: it is not a class's folder", stacklevel=3)
                continue
            for file in _entries(folder.path):
                # macOS leaves a `._x.jpg`, which is no picture, beside each `x.jpg` in its archives.
                if file.name.lower().endswith(tuple(self._exts)) and not file.name.startswith("._"):
                    self.items.append((file.path, len(self.synsets)))
                else:
                    warnings.warn(
                        f"{file.path} is left out: it is no {'/'.join(self._exts)} picture", stacklevel=3
                    )
            self.synsets.append(folder.name)

    def __getitem__(self, idx: Any) -> Any:
        path, label = self.items[idx]
        return transformed(self._transform, image.imread(path, self._flag), label)

    def __len__(self) -> int:
        return len(self.items)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with naming(folder):
        return sorted(os.scandir(folder), key=lambda entry: entry.name)
