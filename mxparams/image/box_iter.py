"""`ImageDetIter`: batches of pictures and the boxes of the objects in them."""

import logging
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from mxparams._formats.files import FilePath, naming
from mxparams.image.box_augmenters import EDGES, Labelled, areas
from mxparams.image.image_iter import Example, ImageIter
from mxparams.image.recipes import CreateDetAugmenter, channel_values
from mxparams.io.box_labels import split_label
from mxparams.ndarray import NDArray
from mxparams.ops.errors import FailedCheck, require
from mxparams.ops.vision.image_opencv import opencv


class ImageDetIter(ImageIter):
    """An `ImageIter` whose labels have a row for each object, and rows of -1 up to `label_shape`.

    A stored label is flat: the header's length, the length of a row, the rest of the header, then
    the rows. Without `aug_list`, further keywords go to `CreateDetAugmenter`.
    """

    def __init__(
        self,
        batch_size: int,
        data_shape: tuple[int, ...],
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
        label_name: str = "label",
        last_batch_handle: str = "pad",
        **kwargs: Any,
    ) -> None:
        super().__init__(
            batch_size,
            data_shape,
            path_imgrec=path_imgrec,
            path_imglist=path_imglist,
            path_root=path_root,
            path_imgidx=path_imgidx,
            shuffle=shuffle,
            part_index=part_index,
            num_parts=num_parts,
            aug_list=CreateDetAugmenter(data_shape, **kwargs) if aug_list is None else aug_list,
            imglist=imglist,
            data_name=data_name,
            label_name=label_name,
            last_batch_handle=last_batch_handle,
        )
        self.label_shape = self._estimate_label_shape()
        self.provide_label = [(label_name, (batch_size, *self.label_shape))]

    def _estimate_label_shape(self) -> tuple[int, ...]:
        """The shape that holds the largest label."""
        self.reset()
        shapes = {self._parse_label(label).shape for label, _ in iter(self.next_sample, None)}
        self.reset()
        widths = sorted({width for _, width in shapes})
        require(shapes, f"{type(self).__name__} found no images")
        require(len(widths) == 1, f"all objects must have equally many values, but some have {widths}")
        return max(shapes)

    def _parse_label(self, label: Any) -> np.ndarray:
        with naming(self._place):
            _, objects = split_label(np.asarray(label).ravel())
            require(len(objects), "its label has no box with a positive width and height")
        return objects

    def _augmented(self) -> Iterator[Labelled]:
        for picture, stored in self._decoded():
            picture, label = self.augmentation_transform(picture, self._parse_label(stored))
            if ((label[:, 0] >= 0) & (areas(label[EDGES]) > 0)).any():
                yield picture, label
            else:
                logging.debug("%s is left out: it has no object", self._place)

    def _examples(self) -> Iterator[Example]:
        for picture, label in self._augmented():
            rows = np.full(self.label_shape, -1, np.float32)
            require(len(label) <= len(rows), f"{self._place}: {len(label)} objects do not fit {rows.shape}")
            rows[: len(label)] = label
            yield self._finished_picture(picture), rows

    def augmentation_transform(self, data: NDArray, label: np.ndarray) -> Labelled:  # type: ignore[override]
        """The picture and its label after all augmenters."""
        for augmenter in self.auglist:
            data, label = augmenter(data, label)
        return data, label

    def check_label_shape(self, label_shape: tuple[int, ...]) -> None:
        """Raise unless this shape holds every label."""
        count, width = self.label_shape
        require(
            len(label_shape) == 2 and label_shape[0] >= count and label_shape[1] == width,
            f"label_shape must have at least {count} rows of {width} values, but it is {label_shape}",
        )

    def reshape(self, data_shape: Any = None, label_shape: Any = None) -> None:
        """Change the shape of a picture or of a label in later batches. The augmenters stay as they are."""
        if data_shape is not None:
            self.check_data_shape(data_shape)
        if label_shape is not None:
            self.check_label_shape(label_shape)
        self.data_shape = tuple(data_shape or self.data_shape)
        self.label_shape = tuple(label_shape or self.label_shape)
        self.provide_data = [(self.provide_data[0][0], (self.batch_size, *self.data_shape))]
        self.provide_label = [(self.provide_label[0][0], (self.batch_size, *self.label_shape))]

    def sync_label_shape(self, it: "ImageDetIter", verbose: bool = False) -> "ImageDetIter":
        """Give this iterator and `it` the larger of their label shapes, and return `it`."""
        if not isinstance(it, ImageDetIter) or it.label_shape[1] != self.label_shape[1]:
            raise FailedCheck(f"expected an ImageDetIter with {self.label_shape[1]} values for each object")
        shape = max(self.label_shape, it.label_shape)
        if verbose and self.label_shape != it.label_shape:
            logging.info("Both iterators now have labels of shape %s", shape)
        self.reshape(label_shape=shape)
        it.reshape(label_shape=shape)
        return it

    def draw_next(
        self,
        color: tuple[int, ...] | None = None,
        thickness: int = 2,
        mean: Any = None,
        std: Any = None,
        clip: bool = True,
        waitKey: int | None = None,
        window_name: str = "draw_next",
        id2labels: Mapping[int, str] | None = None,
    ) -> Iterator[np.ndarray]:
        """The remaining pictures as BGR arrays, with their boxes drawn in `color` (RGB) or at random.

        `mean` and `std` undo a normalization. With `waitKey`, each is shown for that many milliseconds.
        """
        cv2, mean, std = opencv(), channel_values("mean", mean), channel_values("std", std)
        for picture, label in self._augmented():
            pixels = picture.asnumpy() * (1 if std is None else std) + (0 if mean is None else mean)
            canvas = (pixels.clip(0, 255) if clip else pixels)[..., ::-1].astype(np.uint8, order="C")
            height, width = canvas.shape[:2]
            corners = (label[EDGES] * (width, height, width, height)).astype(int).tolist()
            for kind, (left, top, right, bottom) in zip(label[:, 0].astype(int).tolist(), corners):
                if left < 0:
                    continue
                pen = color[::-1] if color else (255 * np.random.rand(3)).tolist()
                cv2.rectangle(canvas, (left, top), (right, bottom), pen, thickness)
                if id2labels and kind in id2labels:
                    font = cv2.FONT_HERSHEY_SIMPLEX
                    cv2.putText(canvas, str(id2labels[kind]), (left + 5, top + 17), font, 0.5, (255,) * 3, 2)
            if waitKey is not None:
                cv2.imshow(window_name, canvas)
                cv2.waitKey(waitKey)
            yield canvas
