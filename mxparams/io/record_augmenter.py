"""The changes that `ImageRecordIter` makes to a picture. They run in OpenCV, which lets other threads on."""

import math
from random import Random
from typing import Any

import numpy as np

from mxparams.io.record_settings import Amount, Settings
from mxparams.ops.errors import require
from mxparams.ops.options import NonNegative, Positive
from mxparams.ops.vision import image_opencv as cv
from mxparams.ops.vision.image_colour import EIGENVALUES, EIGENVECTORS

Pixels = np.ndarray  # uint8, HWC, in OpenCV's order of colours
_CROP_ATTEMPTS = 10
_NO_LIMIT = 1e10


class Resizing(Settings):
    """What the augmenters for classes and for boxes have in common."""

    data_shape: tuple[Positive, ...]
    resize: int = -1
    inter_method: int = cv.LINEAR

    def check(self) -> None:
        require(
            len(self.data_shape) == 3 and self.data_shape[0] in (1, 3, 4),
            f"data_shape must be 1, 3 or 4 channels, a height and a width, not {self.data_shape}",
        )
        require(
            self.resize > 0 or self.resize == -1,
            f"resize must be positive, or -1 for none, not {self.resize}",
        )
        require(
            self.inter_method in (*range(cv.LANCZOS + 1), cv.BY_DIRECTION, cv.AT_RANDOM),
            f"inter_method must be 0 to 4, 9 or 10, not {self.inter_method}",
        )

    def _method(self, pixels: Pixels, height: int, width: int, rng: Random) -> int:
        if self.inter_method == cv.BY_DIRECTION:
            return cv.suited_interpolation(pixels.shape[0], pixels.shape[1], height, width)
        return rng.randint(cv.NEAREST, cv.LANCZOS) if self.inter_method == cv.AT_RANDOM else self.inter_method

    def _resized(self, pixels: Pixels, height: int, width: int, rng: Random) -> Pixels:
        return cv.resized(pixels, width, height, self._method(pixels, height, width, rng))

    def _first_resize(self, pixels: Pixels, rng: Random) -> Pixels:
        if self.resize < 0:
            return pixels
        return self._resized(pixels, *cv.with_short_side(pixels.shape[0], pixels.shape[1], self.resize), rng)


def shifted_hls(pixels: Pixels, hue: int, lightness: int, saturation: int) -> Pixels:
    """The picture with these amounts added in OpenCV's HLS space, where hues stop at 180."""
    cv2 = cv.opencv()
    require(pixels.shape[2] == 3, "changes of hue, saturation and lightness need a picture of 3 channels")
    table = (np.arange(256)[:, None, None] + [hue, lightness, saturation]).clip(0, [180, 255, 255])
    shifted = cv2.LUT(cv2.cvtColor(pixels, cv2.COLOR_BGR2HLS), table.astype(np.uint8))
    return cv2.cvtColor(shifted, cv2.COLOR_HLS2BGR)


def bordered(pixels: Pixels, top: int, bottom: int, left: int, right: int, fill: int) -> Pixels:
    """The picture within a border of this grey."""
    cv2 = cv.opencv()
    larger = cv2.copyMakeBorder(pixels, top, bottom, left, right, cv2.BORDER_CONSTANT, value=(fill,) * 3)
    return np.atleast_3d(larger)


def scaled(pixels: Pixels, factor: float, offset: float = 0) -> Pixels:
    """`pixels * factor + offset`, rounded and kept within a byte."""
    return cv.opencv().addWeighted(pixels, factor, pixels, 0, offset).reshape(pixels.shape)


class Augmenter(Resizing):
    """Resizes, warps, pads, crops to `data_shape` and recolours, in that order."""

    rand_crop: bool = False
    random_resized_crop: bool = False
    max_rotate_angle: NonNegative = 0
    rotate: int = -1
    rotate_list: tuple[int, ...] = ()
    max_aspect_ratio: float = 0
    min_aspect_ratio: float | None = None
    max_shear_ratio: Amount = 0
    max_crop_size: int = -1
    min_crop_size: int = -1
    max_random_scale: Amount = 1
    min_random_scale: Amount = 1
    max_random_area: Amount = 1
    min_random_area: Amount = 1
    max_img_size: Amount = _NO_LIMIT
    min_img_size: Amount = 0
    brightness: Amount = 0
    contrast: Amount = 0
    saturation: Amount = 0
    pca_noise: Amount = 0
    random_h: int = 0
    random_s: int = 0
    random_l: int = 0
    fill_value: int = 255
    pad: NonNegative = 0

    def check(self) -> None:
        super().check()
        self._aspects = (1 - self.max_aspect_ratio, 1 + self.max_aspect_ratio)
        if self.min_aspect_ratio is not None:
            self._aspects = (self.min_aspect_ratio, self.max_aspect_ratio)
        self._areas = (self.min_random_area, self.max_random_area)
        self._scales = (self.min_random_scale, self.max_random_scale)
        self._crops_square = (self.min_crop_size, self.max_crop_size) != (-1, -1)
        require(
            not self._crops_square or 0 < self.min_crop_size <= self.max_crop_size,
            "min_crop_size and max_crop_size must both be positive, and in that order",
        )
        if self.random_resized_crop:
            require(
                self._scales == (1, 1) and not (self._crops_square or self.rand_crop),
                "random_resized_crop takes the place of rand_crop and limits on random_scale or crop_size",
            )
            require(
                0 < self._aspects[0] <= self._aspects[1] and self._areas[0] <= self._areas[1],
                f"the aspect ratios {self._aspects} and areas {self._areas} must each be a positive range",
            )
        self._warps = (
            any((self.max_rotate_angle, self.max_shear_ratio, self.rotate > 0, self.rotate_list))
            or self._scales != (1, 1)
            or (self._aspects != (1, 1) and not self.random_resized_crop)
            or (self.min_img_size, self.max_img_size) != (0, _NO_LIMIT)
        )

    def __call__(self, pixels: Pixels, rng: Random) -> Pixels:
        pixels = self._first_resize(pixels, rng)
        if self._warps:
            pixels = self._warped(pixels, rng)
        if self.pad:
            pixels = bordered(pixels, self.pad, self.pad, self.pad, self.pad, self.fill_value)
        return self._recoloured(self._cropped(pixels, rng), rng)

    def _warped(self, pixels: Pixels, rng: Random) -> Pixels:
        """Turned, stretched and sheared about its centre."""
        most = self.max_rotate_angle
        degrees = self.rotate if self.rotate > 0 else rng.randint(-most, most)
        angle = math.radians(rng.choice(self.rotate_list) if self.rotate_list else degrees)
        scale, shear = rng.uniform(*self._scales), rng.uniform(-self.max_shear_ratio, self.max_shear_ratio)
        aspect = 1 if self.random_resized_crop else rng.uniform(*self._aspects)
        turn = np.array([(math.cos(angle), math.sin(angle)), (-math.sin(angle), math.cos(angle))])
        linear = np.array([(1, shear * aspect), (0, aspect)]) @ turn * (2 * scale / (1 + aspect))
        old_size = np.array(pixels.shape[1::-1])
        size = np.float32(scale * old_size).clip(self.min_img_size, self.max_img_size)
        width, height = (max(int(side), 1) for side in np.ravel(size))
        matrix = np.column_stack([linear, (size - linear @ old_size) / 2]).astype(np.float32)
        method, fill = self._method(pixels, height, width, rng), (self.fill_value,) * 3
        warped = cv.opencv().warpAffine(pixels, matrix, (width, height), flags=method, borderValue=fill)
        return np.atleast_3d(warped)

    def _cropped(self, pixels: Pixels, rng: Random) -> Pixels:
        _, height, width = self.data_shape
        if window := self._random_window(pixels, rng):
            part = _part(pixels, *window, rng if self.rand_crop or self.random_resized_crop else None)
            return self._resized(part, height, width, rng)
        if pixels.shape[0] < height:
            new_width = _in_proportion(pixels.shape[1], height, pixels.shape[0])
            pixels = self._resized(pixels, height, new_width, rng)
        if pixels.shape[1] < width:
            new_height = _in_proportion(pixels.shape[0], width, pixels.shape[1])
            pixels = self._resized(pixels, new_height, width, rng)
        return _part(pixels, height, width, rng if self.rand_crop else None)

    def _random_window(self, pixels: Pixels, rng: Random) -> tuple[int, int] | None:
        """The height and width of a part that is to be resized, if the settings ask for one."""
        height, width = pixels.shape[:2]
        if self._crops_square:
            fits = min(height, width) >= self.max_crop_size
            require(fits, f"at {width}x{height} it is smaller than max_crop_size")
            side = rng.randint(self.min_crop_size, self.max_crop_size)
            return side, side
        varies = self.random_resized_crop and (*self._areas, *self._aspects) != (1, 1, 1, 1)
        for _ in range(_CROP_ATTEMPTS if varies else 0):
            area = rng.uniform(*self._areas) * height * width
            aspect = rng.uniform(*self._aspects) ** rng.choice((1, -1))
            rows, columns = round(math.sqrt(area / aspect)), round(math.sqrt(area * aspect))
            if 0 < rows <= height and 0 < columns <= width:
                return rows, columns
        return None

    def _recoloured(self, pixels: Pixels, rng: Random) -> Pixels:
        if self.brightness or self.contrast or self.saturation:
            steps = [(scaled, self.brightness), (_contrast, self.contrast), (_saturation, self.saturation)]
            change: Any
            for change, most in rng.sample(steps, len(steps)):
                pixels = change(pixels, 1 + rng.uniform(-most, most)) if most else pixels
        if any(limits := (self.random_h, self.random_l, self.random_s)):
            # The sum of a narrow and a wide uniform draw makes the extremes rarer.
            amounts = (int(most * (rng.uniform(-0.2, 0.2) + rng.uniform(-0.8, 0.8))) for most in limits)
            pixels = shifted_hls(pixels, *amounts)
        if self.pca_noise:
            require(pixels.shape[2] == 3, "pca_noise needs a picture of 3 channels")
            rgb = EIGENVECTORS @ (EIGENVALUES * [rng.gauss(0, self.pca_noise) for _ in range(3)])
            pixels = cv.opencv().add(pixels, (*np.floor(rgb[::-1]).tolist(), 0))
        return pixels


def _in_proportion(side: int, new: int, old: int) -> int:
    return max(int(np.float32(new / old) * np.float32(side)), side)  # rounded as MXNet's is


def _part(pixels: Pixels, height: int, width: int, rng: Random | None) -> Pixels:
    """A part of this size: anywhere if there is a generator, and else in the centre."""
    spare = pixels.shape[0] - height, pixels.shape[1] - width
    top, left = (rng.randint(0, room) if rng else room // 2 for room in spare)
    return pixels[top : top + height, left : left + width]


def _grey(pixels: Pixels) -> Pixels:
    cv2 = cv.opencv()  # MXNet weighs the colours as if they were in RGB order
    return pixels if pixels.shape[2] == 1 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def _contrast(pixels: Pixels, factor: float) -> Pixels:
    return scaled(pixels, factor, (1 - factor) * cv.opencv().mean(_grey(pixels))[0])


def _saturation(pixels: Pixels, factor: float) -> Pixels:
    cv2 = cv.opencv()
    require(pixels.shape[2] == 3, "saturation needs a picture of 3 channels")
    return cv2.addWeighted(pixels, factor, cv2.cvtColor(_grey(pixels), cv2.COLOR_GRAY2BGR), 1 - factor, 0)
