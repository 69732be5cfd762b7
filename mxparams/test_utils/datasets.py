"""The downloads that MXNet's tutorials start with. A file that is already in place is used as it is."""

import bz2
import os
import shutil
import zipfile
from typing import Any

import numpy as np

from mxparams.formats import mnist
from mxparams.formats.atomic import atomic_write
from mxparams.formats.download import fetch
from mxparams.io import MNISTIter

DATA_SERVER = "http://data.mxnet.io"
_MNIST_FILES = {
    "train_data": "train-images-idx3-ubyte",
    "train_label": "train-labels-idx1-ubyte",
    "test_data": "t10k-images-idx3-ubyte",
    "test_label": "t10k-labels-idx1-ubyte",
}


def download(
    url: str, fname: str | None = None, dirname: str | None = None, overwrite: bool = False, retries: int = 5
) -> str:
    """Fetch a file unless it is there, and return its path. The name defaults to the URL's last part."""
    path = os.path.join(dirname or "", fname or url.rpartition("/")[2])
    if overwrite or not os.path.exists(path):
        fetch(url, path, retries=retries)
    return path


def get_mnist(path: str = "") -> dict[str, np.ndarray]:
    """MNIST as `train_data`, `train_label`, `test_data` and `test_label`, with pixels from 0 to 1."""
    arrays = {}
    for key, name in _MNIST_FILES.items():
        file = download(f"{DATA_SERVER}/data/mnist/{name}.gz", dirname=path)
        if key.endswith("data"):
            arrays[key] = mnist.read_idx(file, 3)[:, None].astype(np.float32) / 255
        else:
            arrays[key] = mnist.read_idx(file, 1).astype(np.int8)
    return arrays


def get_mnist_ubyte(path: str = "data") -> None:
    """Put MNIST's four idx files into a folder."""
    _unzip_unless_present(f"{DATA_SERVER}/mxnet/data/mnist.zip", path, list(_MNIST_FILES.values()))


def get_cifar10(path: str = "data") -> None:
    """Put CIFAR-10, as RecordIO files, into `cifar` inside a folder."""
    files = ["cifar/train.rec", "cifar/test.rec"]
    _unzip_unless_present(f"{DATA_SERVER}/mxnet/data/cifar10.zip", path, files)


def get_mnist_iterator(
    batch_size: int, input_shape: Any, num_parts: int = 1, part_index: int = 0, path: str = "data"
) -> tuple[MNISTIter, MNISTIter]:
    """Iterators over MNIST's training and test sets."""
    get_mnist_ubyte(path)
    files = [os.path.join(path, name) for name in _MNIST_FILES.values()]
    options: dict[str, Any] = {"batch_size": batch_size, "num_parts": num_parts, "part_index": part_index}
    train, test = (
        MNISTIter(image=images, label=labels, flat=len(input_shape) != 3, **options)
        for images, labels in (files[:2], files[2:])
    )
    return train, test


def get_zip_data(data_dir: str, url: str, data_origin_name: str) -> None:
    """Fetch a zip archive of this name into a folder and unpack it there, unless the archive is there."""
    _unzip_unless_present(url, data_dir, [data_origin_name])


def get_bz2_data(data_dir: str, data_name: str, url: str, data_origin_name: str) -> None:
    """Fetch a bzip2 file and unpack it as `data_name`, unless that is there."""
    target = os.path.join(data_dir, data_name)
    if not os.path.exists(target):
        packed = download(url, data_origin_name, data_dir)
        with bz2.open(packed) as source, atomic_write(target) as stream:
            shutil.copyfileobj(source, stream)
        os.remove(packed)


def _unzip_unless_present(url: str, folder: str, names: list[str]) -> None:
    if not all(os.path.exists(os.path.join(folder, name)) for name in names):
        with zipfile.ZipFile(download(url, dirname=folder)) as archive:
            archive.extractall(folder)
