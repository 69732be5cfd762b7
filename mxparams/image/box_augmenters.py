"""Augmenters that change a picture and its boxes together.

A label has a row for each object: its class, its left, top, right and bottom edges as shares of the
picture's width and height, and perhaps more.
"""

import math
import random
from typing import Any

import numpy as np

from mxparams.image import geometry
from mxparams.image.augmenters import Augmenter, Described
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType, kind_of, require

__all__ = [
    "DetAugmenter",
    "DetBorrowAug",
    "DetHorizontalFlipAug",
    "DetRandomCropAug",
    "DetRandomPadAug",
    "DetRandomSelectAug",
]

Labelled = tuple[NDArray, np.ndarray]
EDGES = np.s_[:, 1:5]


def areas(boxes: np.ndarray) -> np.ndarray:
    """The area of each row of left, top, right and bottom; 0 if it is turned inside out."""
    return (boxes[:, 2:] - boxes[:, :2]).clip(0).prod(axis=1)


class DetAugmenter(Described):
    """The base of augmenters that take and give a picture and its label."""

    def __call__(self, src: NDArray, label: np.ndarray) -> Labelled:
        raise NotImplementedError(f"{type(self).__name__} must define __call__")


class DetBorrowAug(DetAugmenter):
    """Applies an `Augmenter` that moves no box, such as a change of colours or a resize."""

    def __init__(self, augmenter: Augmenter) -> None:
        if not isinstance(augmenter, Augmenter):
            raise InvalidType(f"DetBorrowAug takes an Augmenter, not {kind_of(augmenter)}")
        super().__init__()
        self.augmenter = augmenter

    def dumps(self) -> Any:
        return [self._kind, self.augmenter.dumps()]

    def __call__(self, src: NDArray, label: np.ndarray) -> Labelled:
        return self.augmenter(src), label


class DetRandomSelectAug(DetAugmenter):
    """Applies one of `aug_list`, chosen at random, or with probability `skip_prob` none."""

    def __init__(self, aug_list: Any, skip_prob: float = 0) -> None:
        super().__init__(skip_prob=skip_prob)
        self.aug_list = list(aug_list) if isinstance(aug_list, list | tuple) else [aug_list]
        self.skip_prob = skip_prob if self.aug_list else 1
        for choice in self.aug_list:
            require(isinstance(choice, DetAugmenter), f"aug_list must hold DetAugmenters, not {choice!r}")

    def dumps(self) -> Any:
        return [self._kind, [choice.dumps() for choice in self.aug_list]]

    def __call__(self, src: NDArray, label: np.ndarray) -> Labelled:
        if random.random() >= self.skip_prob:
            random.shuffle(self.aug_list)  # `choice` would draw other numbers than MXNet does
            src, label = self.aug_list[0](src, label)
        return src, label


class DetHorizontalFlipAug(DetAugmenter):
    """Mirrors with probability `p`."""

    def __init__(self, p: float) -> None:
        super().__init__(p=p)
        self.p = p

    def __call__(self, src: NDArray, label: np.ndarray) -> Labelled:
        if random.random() >= self.p:
            return src, label
        label[:, [1, 3]] = 1 - label[:, [3, 1]]
        return src.flip(axis=1), label


class _RandomWindow(DetAugmenter):
    """Tries windows of random proportions and area (as a share of the picture's), until one will do."""

    def __init__(self, area_above: float, aspects: Any, shares: Any, attempts: int, **others: Any) -> None:
        """`shares` must allow an area of more than `area_above`."""
        self.aspect_ratio_range, self.area_range = _as_range(aspects), _as_range(shares)
        self.max_attempts = attempts
        super().__init__(
            aspect_ratio_range=self.aspect_ratio_range,
            area_range=self.area_range,
            max_attempts=attempts,
            **others,
        )
        (narrowest, widest), (least, most) = self.aspect_ratio_range, self.area_range
        name = type(self).__name__
        require(0 < narrowest <= widest, f"{name}: aspect_ratio_range must rise from above 0, not {aspects}")
        require(
            least <= most and most > area_above,
            f"{name}: area_range must rise to more than {area_above}, but it is {shares}",
        )
        self.enabled = True  # scripts switch it off

    def __call__(self, src: NDArray, label: np.ndarray) -> Labelled:
        width, height = geometry.size_of(src)
        for _ in range(self.max_attempts if self.enabled else 0):
            aspect = random.uniform(*self.aspect_ratio_range)
            heights = [round(math.sqrt(share * height * width / aspect)) for share in self.area_range]
            if result := self._attempt(src, label, aspect, *heights):
                return result
        return src, label

    def _attempt(
        self, src: NDArray, label: np.ndarray, aspect: float, lowest: int, tallest: int
    ) -> Labelled | None:
        raise NotImplementedError


def _as_range(bounds: Any) -> Any:
    return bounds if isinstance(bounds, list | tuple) else (bounds, bounds)


def _height_between(lowest: int, tallest: int) -> int:
    return random.randint(lowest, tallest) if lowest < tallest else tallest


class DetRandomCropAug(_RandomWindow):
    """Keeps a random part that covers more than `min_object_covered` of each object that it touches.

    Objects with no more than `min_eject_coverage` of their area left are dropped.
    """

    def __init__(
        self,
        min_object_covered: float = 0.1,
        aspect_ratio_range: Any = (0.75, 1.33),
        area_range: Any = (0.05, 1.0),
        min_eject_coverage: float = 0.3,
        max_attempts: int = 50,
    ) -> None:
        coverages = {"min_object_covered": min_object_covered, "min_eject_coverage": min_eject_coverage}
        super().__init__(0, aspect_ratio_range, area_range, max_attempts, **coverages)
        self.min_object_covered, self.min_eject_coverage = min_object_covered, min_eject_coverage

    def _attempt(
        self, src: NDArray, label: np.ndarray, aspect: float, lowest: int, tallest: int
    ) -> Labelled | None:
        width, height = geometry.size_of(src)
        least, most = (share * height * width for share in self.area_range)
        rows = _height_between(lowest, min(tallest, height, int((width + 0.4999999) / aspect)))
        if rows * round(rows * aspect) < least:  # rounding may have crossed either bound
            rows += 1
        if rows * round(rows * aspect) > most:
            rows -= 1
        columns = round(rows * aspect)
        if not (least <= rows * columns <= most and rows <= height and columns <= width):
            return None
        y, x = random.randint(0, height - rows), random.randint(0, width - columns)

        corner = np.array([x / width, y / height] * 2)
        extent = np.array([columns / width, rows / height] * 2)
        moved = label.copy()
        moved[EDGES] = ((label[EDGES] - corner) / extent).clip(0, 1)
        before = areas(label[EDGES]) * (height * width)
        covered = areas(moved[EDGES]) * (rows * columns) / np.maximum(before, 1e-12)
        touched = covered[(covered > 0) & (before > 2)]  # specks of two pixels have no say
        kept = covered > max(self.min_eject_coverage, 0)
        if rows * columns > 1 and touched.size and touched.min() > self.min_object_covered and kept.any():
            return geometry.fixed_crop(src, x, y, columns, rows), moved[kept]
        return None


class DetRandomPadAug(_RandomWindow):
    """Lays the picture somewhere on a larger one of the colour `pad_val`."""

    def __init__(
        self,
        aspect_ratio_range: Any = (0.75, 1.33),
        area_range: Any = (1.0, 3.0),
        max_attempts: int = 50,
        pad_val: Any = (128, 128, 128),
    ) -> None:
        super().__init__(1, aspect_ratio_range, area_range, max_attempts, pad_val=pad_val)
        self.pad_val = (pad_val,) * 3 if np.isscalar(pad_val) else pad_val

    def _attempt(
        self, src: NDArray, label: np.ndarray, aspect: float, lowest: int, tallest: int
    ) -> Labelled | None:
        width, height = geometry.size_of(src)
        if round(lowest * aspect) < width:
            lowest = int((width + 0.499999) / aspect)
        rows = _height_between(max(lowest, height), tallest)
        columns = round(rows * aspect)
        spare_rows, spare_columns = rows - height, columns - width
        if min(spare_rows, spare_columns) < 2:
            return None
        top, left = random.randint(0, spare_rows), random.randint(0, spare_columns)
        moved = label.copy()
        moved[EDGES] = (label[EDGES] * ([width, height] * 2) + [left, top] * 2) / ([columns, rows] * 2)
        margins = top, spare_rows - top, left, spare_columns - left
        return geometry.copyMakeBorder(src, *margins, values=self.pad_val), moved
