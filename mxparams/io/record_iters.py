"""`ImageRecordIter` and its relatives: batches of pictures from `.rec` files, decoded in threads.

Like MXNet's, they pass over keywords that they do not know, and hints such as `prefetch_buffer`.
"""

import os
from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams._formats.files import naming
from mxparams.context import cpu
from mxparams.io import arguments
from mxparams.io.box_labels import split_label
from mxparams.io.record_augmenter import Augmenter
from mxparams.io.record_batches import RecordBatches
from mxparams.io.record_box_augmenter import BoxAugmenter
from mxparams.io.record_settings import Normalization
from mxparams.ops.errors import InvalidValue, Unsupported, require
from mxparams.ops.vision.image_opencv import opencv

_INSPECTED_AT_ONCE = 256


class _NormalizedBatches(RecordBatches):
    """Turns OpenCV's pixels into planes of red, green and blue, less the mean and over the deviation."""

    def _start_normalized(
        self, settings: Normalization, data_shape: tuple[int, ...], dtype: np.dtype, label_width: int
    ) -> None:
        self._scale, letters = settings.scale, "rgba"[: data_shape[0]]
        self._mean: Any = [getattr(settings, f"mean_{letter}") for letter in letters]
        self._std = [getattr(settings, f"std_{letter}") or 1 for letter in letters]  # 0 stands for none
        if settings.mean_img and dtype != np.uint8:
            if not os.path.exists(settings.mean_img):
                self._lay_out(data_shape, np.dtype("float32"), label_width)
                nd.save(settings.mean_img, {"mean_img": nd.array(self._mean_picture(), cpu())})
            self._mean = _read_mean(settings.mean_img, data_shape)
        self._start(data_shape, dtype, label_width)

    def _mean_picture(self) -> np.ndarray:
        total, numbers = np.zeros(self._data_shape), np.arange(len(self._records))
        for start, batch in zip(numbers[:: self._source.batch_size], self._batches_of(numbers, numbers, 0)):
            total += batch.data[0].asnumpy()[: len(numbers) - start].sum(axis=0, dtype=np.float64)
        return total / len(numbers)

    def _write(self, pixels: np.ndarray, out: np.ndarray, gain: float = 1, offset: float = 0) -> None:
        planes = list(opencv().split(pixels))
        planes[:3] = planes[2::-1]  # from BGR to RGB; grey and alpha stay where they are
        for plane, target, mean, std in zip(planes, out, self._mean, self._std):
            if out.dtype == np.uint8:
                target[...] = plane
            elif out.dtype == np.int8:
                target[...] = (plane - np.floor(np.add(mean, 0.5))).clip(-128, 127)
            else:
                np.subtract(plane, mean, out=target, dtype=np.float32, casting="unsafe")
                if gain * self._scale != std:
                    target *= gain * self._scale / std
                if offset:
                    target += offset * self._scale / std


def _read_mean(path: str, shape: tuple[int, ...]) -> np.ndarray:
    saved = nd.load(path)
    arrays = list(saved.values() if isinstance(saved, dict) else saved)
    shapes = [array.shape for array in arrays]
    require(
        len(shapes) == 1 and len(shapes[0]) == 3 and all(np.greater_equal(shapes[0], shape)),
        f"{path}: a mean image must be one array of shape {shape}, but the file holds {shapes}",
    )
    return arrays[0].asnumpy()[tuple(map(slice, shape))]


def _check_augmenter(keywords: Mapping[str, Any], only: str) -> None:
    if keywords.get("aug_seq", only) != only:
        raise Unsupported(f"aug_seq={keywords['aug_seq']!r} is not supported, only {only!r}")


class ImageRecordIter(_NormalizedBatches):
    """Batches of `batch_size` RGB pictures of `data_shape` (CHW) from `path_imgrec`, with their labels.

    It takes MXNet's keywords, which are the fields of `Source`, `Normalization` and `Augmenter`. As
    `dtype`, uint8 leaves the pixels as they are, and int8 only subtracts the mean.
    """

    def __init__(self, *, label_width: Any = 1, dtype: Any = None, **keywords: Any) -> None:
        with naming(type(self).__name__):
            _check_augmenter(keywords, "aug_default")
            self._augment, self._settings = Augmenter(keywords), Normalization(keywords)
            dtype = arguments.number_type(dtype)
            label_width = arguments.integer("label_width", label_width, 1)
            is_byte = dtype.itemsize == 1
            require(dtype.kind == "f" or is_byte, f"dtype must be a float, uint8 or int8, not {dtype}")
            super().__init__(keywords)
        self._start_normalized(self._settings, self._augment.data_shape, dtype, label_width)

    def _convert(self, pixels: np.ndarray, label: np.ndarray, rng: Random, out: np.ndarray) -> np.ndarray:
        settings, width = self._settings, self._label_width
        label = label[:width] if self._listed_labels else label
        require(len(label) == width, f"it has {len(label)} labels, but label_width is {width}")
        pixels = self._augment(pixels, rng)
        if settings.mirror or (settings.rand_mirror and rng.random() < 0.5):
            if settings.mean_img:  # it lies over the picture as that was before
                out = out[..., ::-1]
            else:
                pixels = opencv().flip(pixels, 1)
        gain = 1 + rng.uniform(-1, 1) * settings.max_random_contrast
        self._write(pixels, out, gain, rng.uniform(-1, 1) * settings.max_random_illumination)
        return label


class ImageRecordUInt8Iter(ImageRecordIter):
    """`ImageRecordIter` with `dtype='uint8'`."""

    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords | {"dtype": "uint8"})


class ImageRecordInt8Iter(ImageRecordIter):
    """`ImageRecordIter` with `dtype='int8'`."""

    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords | {"dtype": "int8"})


class ImageDetRecordIter(_NormalizedBatches):
    """Like `ImageRecordIter`, for pictures with boxes. It takes the fields of `BoxAugmenter`.

    A label is the picture's channels, height and width, the stored label's length, then that label with
    its boxes moved, filled with `label_pad_value` to `label_pad_width` (by default, the longest one's).
    """

    def __init__(
        self,
        *,
        label_width: Any = -1,
        label_pad_width: Any = 0,
        label_pad_value: Any = -1,
        dtype: Any = None,
        **keywords: Any,
    ) -> None:
        with naming(type(self).__name__):
            _check_augmenter(keywords, "det_aug_default")
            self._augment, self._filler = BoxAugmenter(keywords), float(label_pad_value)
            settings, dtype = Normalization(keywords), arguments.number_type(dtype)
            require(dtype.kind == "f", f"dtype must be a float, not {dtype}")
            super().__init__(keywords)
            lengths, width = self._label_lengths(), arguments.integer("label_width", label_width, -1)
            if width >= 1 and lengths != {width}:
                raise InvalidValue(f"label_width is {width}, but labels have {lengths} values")
            room = max(arguments.integer("label_pad_width", label_pad_width, -1), 0) or max(lengths)
            require(room >= max(lengths), f"label_pad_width is {room}, but a label has {max(lengths)} values")
        self._start_normalized(settings, self._augment.data_shape, dtype, 4 + room)

    def _label_lengths(self) -> set[int]:
        if self._listed_labels:
            return set(map(len, self._listed_labels.values()))
        runs = np.array_split(np.arange(len(self._records)), len(self._records) // _INSPECTED_AT_ONCE + 1)
        return {np.size(header.label) for run in runs for _, header, _ in self._records.read(run)}

    def _convert(self, pixels: np.ndarray, label: np.ndarray, rng: Random, out: np.ndarray) -> np.ndarray:
        header, objects = split_label(label)
        pixels, objects = self._augment(pixels, objects, rng)
        height, width, channels = pixels.shape
        if (height, width) != out.shape[1:]:
            pixels = np.pad(pixels, [(0, out.shape[1] - height), (0, out.shape[2] - width), (0, 0)])
        self._write(pixels, out)
        values = [channels, height, width, header.size + objects.size, *header, *objects.ravel()]
        return np.array(values + [self._filler] * (self._label_width - len(values)))
