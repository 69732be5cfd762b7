"""The downloads that MXNet's tutorials start with. A file that is already in place is used as it is."""

import bz2
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from mxparams._formats import mnist
from mxparams._formats.atomic import atomic_write
from mxparams._formats.download import fetch, is_cached
from mxparams._formats.files import FileError
from mxparams.io import MNISTIter
from mxparams.ops.errors import InvalidValue

Result = TypeVar("Result")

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
    if overwrite or not is_cached(path):
        fetch(url, path, retries=retries)
    return path


def get_mnist(path: str = "") -> dict[str, np.ndarray]:
    """MNIST as `train_data`, `train_label`, `test_data` and `test_label`, with pixels from 0 to 1."""
    arrays = {}
    for key, name in _MNIST_FILES.items():
        url, is_data = f"{DATA_SERVER}/data/mnist/{name}.gz", key.endswith("data")
        read = partial(mnist.read_idx, ndim=3 if is_data else 1)
        values = _read_download(url, os.path.join(path, f"{name}.gz"), read)
        arrays[key] = values[:, None].astype(np.float32) / 255 if is_data else values.astype(np.int8)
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
    named, archive = (os.path.join(data_dir, name) for name in (data_origin_name, url.rpartition("/")[2]))
    if not (zipfile.is_zipfile(named) if named == archive else os.path.exists(named)):
        _unzip(url, data_dir)


def get_bz2_data(data_dir: str, data_name: str, url: str, data_origin_name: str) -> None:
    """Fetch a bzip2 file and unpack it as `data_name`, unless that is there."""
    target, packed = os.path.join(data_dir, data_name), os.path.join(data_dir, data_origin_name)

    def unpack(path: str) -> None:
        with bz2.open(path) as source, atomic_write(target) as stream:
            while chunk := _unpacked_chunk(source):
                stream.write(chunk)

    if not os.path.exists(target):
        _read_download(url, packed, unpack)
        os.remove(packed)


def _unpacked_chunk(source: bz2.BZ2File) -> bytes:
    try:
        return source.read(2**20)
    except OSError as error:  # bz2's word for damage, which must not pass for a fault of the disk
        raise InvalidValue(str(error)) from None


def _unzip_unless_present(url: str, folder: str, names: list[str]) -> None:
    if not all(os.path.exists(os.path.join(folder, name)) for name in names):
        _unzip(url, folder)


def _unzip(url: str, folder: str) -> None:
    def unpack(path: str) -> None:
        with zipfile.ZipFile(path) as archive, _scratch_in(folder) as scratch:
            archive.extractall(scratch)  # so that no file is ever there in part
            for source in sorted(Path(scratch).rglob("*")):
                target = Path(folder, source.relative_to(scratch))
                if source.is_dir():
                    target.mkdir(exist_ok=True)
                else:
                    shutil.move(source, target)

    _read_download(url, os.path.join(folder, url.rpartition("/")[2]), unpack)


def _read_download(url: str, path: str, read: Callable[[str], Result]) -> Result:
    """`read` the file at `path`, or else a new download, which is kept there only once it has been read."""
    damage = InvalidValue, EOFError, zipfile.BadZipFile, zlib.error
    advice = f"To go on without it, put that file at {path}"
    if os.path.exists(path):
        try:
            return read(path)
        except damage as error:
            advice += f" (the one that is there now is damaged: {error})"
    with _scratch_in(os.path.dirname(path)) as scratch:
        fresh = os.path.join(scratch, os.path.basename(path))
        fetch(url, fresh, advice=advice)
        try:
            result = read(fresh)
        except damage as error:
            raise FileError(f"cannot unpack {url}: {error}. {advice}") from None
        shutil.move(fresh, path)
    return result


def _scratch_in(folder: str) -> tempfile.TemporaryDirectory[str]:
    os.makedirs(folder or ".", exist_ok=True)
    return tempfile.TemporaryDirectory(dir=folder or ".", prefix=".mxparams-")
