"""The changes that `ImageDetRecordIter` makes to a picture and the boxes of its objects."""

import math
from random import Random
from typing import Any, Literal

import numpy as np

from mxparams.io.record_augmenter import Pixels, Resizing, bordered, scaled, shifted_hls
from mxparams.io.record_settings import Amount
from mxparams.ops.errors import require
from mxparams.ops.options import Fraction, NonNegative

Labelled = tuple[Pixels, np.ndarray]  # with a row for each object; see `box_labels.py`
_MEASURES = ("overlaps", "sample_coverages", "object_coverages")
_LEAST_PADDING = 1.05


class BoxAugmenter(Resizing):
    """Resizes, recolours, mirrors, pads, crops and fits to `data_shape`, in that order.

    There are `num_crop_sampler` ways to crop; each tuple has one value for all, or one for each.
    """

    rand_crop_prob: float = 0
    num_crop_sampler: NonNegative = 1
    min_crop_scales: tuple[Fraction, ...] = (0,)
    max_crop_scales: tuple[Fraction, ...] = (1,)
    min_crop_aspect_ratios: tuple[Amount, ...] = (1,)
    max_crop_aspect_ratios: tuple[Amount, ...] = (1,)
    min_crop_overlaps: tuple[float, ...] = (0,)
    max_crop_overlaps: tuple[float, ...] = (1,)
    min_crop_sample_coverages: tuple[float, ...] = (0,)
    max_crop_sample_coverages: tuple[float, ...] = (1,)
    min_crop_object_coverages: tuple[float, ...] = (0,)
    max_crop_object_coverages: tuple[float, ...] = (1,)
    max_crop_trials: tuple[NonNegative, ...] = (25,)
    crop_emit_mode: Literal["center", "overlap"] = "center"
    emit_overlap_thresh: Amount = 0.3
    rand_pad_prob: float = 0
    max_pad_scale: float = 1
    max_random_hue: int = 0
    random_hue_prob: float = 0
    max_random_saturation: int = 0
    random_saturation_prob: float = 0
    max_random_illumination: int = 0
    random_illumination_prob: float = 0
    max_random_contrast: float = 0
    random_contrast_prob: float = 0
    rand_mirror_prob: float = 0
    fill_value: int = 127
    resize_mode: Literal["force", "shrink", "fit"] = "force"

    def check(self) -> None:
        super().check()
        self._samplers: list[dict[str, Any]] = [dict(trials=count) for count in self._each("max_crop_trials")]
        for name in ("scales", "aspect_ratios", *_MEASURES):
            lows, highs = self._each(f"min_crop_{name}"), self._each(f"max_crop_{name}")
            for sampler, low, high in zip(self._samplers, lows, highs):
                require(low <= high, f"min_crop_{name} must not be above max_crop_{name}")
                sampler[name] = low, high

    def _each(self, name: str) -> tuple[Any, ...]:
        values, count = getattr(self, name), self.num_crop_sampler
        require(len(values) in (1, count) or not count, f"{name} must have 1 or {count} values, not {values}")
        return (values * count)[:count]

    def __call__(self, pixels: Pixels, objects: np.ndarray, rng: Random) -> Labelled:
        pixels = self._recoloured(self._first_resize(pixels, rng), rng)
        if rng.random() < self.rand_mirror_prob:
            pixels, objects[:, [1, 3]] = pixels[:, ::-1], 1 - objects[:, [3, 1]]
        if rng.random() < self.rand_pad_prob:
            pixels, objects = self._padded(pixels, objects, rng)
        if rng.random() < self.rand_crop_prob:
            pixels, objects = self._cropped(pixels, objects, rng)
        _, height, width = self.data_shape
        if self.resize_mode != "force":
            zoom = np.float32(min(height / pixels.shape[0], width / pixels.shape[1]))
            zoom = min(zoom, np.float32(1)) if self.resize_mode == "shrink" else zoom
            height, width = (max(int(zoom * np.float32(side)), 1) for side in pixels.shape[:2])
        return self._resized(pixels, height, width, rng), objects

    def _recoloured(self, pixels: Pixels, rng: Random) -> Pixels:
        def drawn(most: float, probability: float) -> float:
            return rng.uniform(-1, 1) * most if rng.random() < probability else 0

        hue = int(drawn(self.max_random_hue, self.random_hue_prob))
        lightness = int(drawn(self.max_random_illumination, self.random_illumination_prob))
        saturation = int(drawn(self.max_random_saturation, self.random_saturation_prob))
        contrast = drawn(self.max_random_contrast, self.random_contrast_prob)
        if hue or lightness or saturation:
            pixels = shifted_hls(pixels, hue, lightness, saturation)
        return scaled(pixels, 1 + contrast) if contrast else pixels

    def _padded(self, pixels: Pixels, objects: np.ndarray, rng: Random) -> Labelled:
        scale = rng.uniform(1, self.max_pad_scale)
        if scale < _LEAST_PADDING:
            return pixels, objects
        before = np.array([rng.uniform(0, scale - 1) for _ in "xy"])
        margins = np.array([before, scale - 1 - before]) * pixels.shape[1::-1]
        (left, top), (right, bottom) = margins.astype(int)
        larger = bordered(pixels, top, bottom, left, right, self.fill_value)
        return larger, _seen_through(objects, -before, np.full(2, scale))

    def _cropped(self, pixels: Pixels, objects: np.ndarray, rng: Random) -> Labelled:
        size = np.array(pixels.shape[1::-1])
        for sampler in rng.sample(self._samplers, len(self._samplers)):
            for _ in range(sampler["trials"]):
                corner, extent = _random_window(sampler, size[0] / size[1], rng)
                (left, top), (width, height) = (np.array([corner, extent]) * size).astype(int)
                kept = self._kept(objects[:, 1:5], corner, extent, sampler)
                if width and height and (kept.any() or not len(objects)):
                    part = pixels[top : top + height, left : left + width]
                    return part, _seen_through(objects[kept], corner, extent)
        return pixels, objects

    def _kept(self, boxes: np.ndarray, corner: np.ndarray, extent: np.ndarray, sampler: Any) -> np.ndarray:
        """Which objects stay in a window. None does, unless one of them meets all the sampler's bounds."""
        starts, ends = boxes[:, :2], boxes[:, 2:]
        shared = (np.minimum(ends, corner + extent) - np.maximum(starts, corner)).clip(0).prod(axis=1)
        own, window = (ends - starts).prod(axis=1), extent.prod()
        overlap = shared / (own + window - shared)
        measures = np.stack([overlap, shared / window, shared / own], axis=1).clip(0, 1)  # as in _MEASURES
        lows, highs = np.transpose([sampler[name] for name in _MEASURES])
        suits = ((lows <= measures) & (measures <= highs)).all(axis=1).any()
        if self.crop_emit_mode == "overlap":
            return suits & (shared / own > self.emit_overlap_thresh)
        centres = (starts + ends) / 2
        return suits & ((corner <= centres) & (centres < corner + extent)).all(axis=1)


def _random_window(sampler: Any, picture_aspect: float, rng: Random) -> tuple[np.ndarray, np.ndarray]:
    """A window's top left corner and its extent, as shares of the picture's width and height."""
    scale = max(rng.uniform(*sampler["scales"]), 1e-6)
    narrowest, widest = (aspect / picture_aspect for aspect in sampler["aspect_ratios"])
    stretch = math.sqrt(rng.uniform(max(narrowest, scale**2), min(widest, scale**-2)))
    extent = np.minimum([scale * stretch, scale / stretch], 1)
    return np.array([rng.uniform(0, 1 - side) for side in extent]), extent


def _seen_through(objects: np.ndarray, corner: np.ndarray, extent: np.ndarray) -> np.ndarray:
    objects[:, 1:5] = ((objects[:, 1:5] - np.tile(corner, 2)) / np.tile(extent, 2)).clip(0, 1)
    return objects
