"""The usual lists of augmenters, put together from a few settings."""

from typing import Any

import numpy as np

from mxparams.image import augmenters, colour
from mxparams.image import box_augmenters as boxes
from mxparams.image.augmenters import Augmenter
from mxparams.ops.errors import FailedCheck
from mxparams.ops.vision.image_colour import EIGENVALUES, EIGENVECTORS

_IMAGENET = {"mean": (123.68, 116.28, 103.53), "std": (58.395, 57.12, 57.375)}


def channel_values(name: str, given: Any) -> np.ndarray | None:
    """A `mean` or `std` as an array, or None. True stands for ImageNet's."""
    if given is None:
        return None
    values = np.asarray(_IMAGENET[name] if given is True else given, np.float64)
    if values.shape[:1] not in ((1,), (3,)):
        raise FailedCheck(f"{name} must be True, None, or an array of 1 or 3 numbers, not {given!r}")
    return values


def _colour_steps(
    jitter: tuple[float, float, float], hue: float, pca_noise: float, rand_gray: float, mean: Any, std: Any
) -> list[Augmenter]:
    mean, std = channel_values("mean", mean), channel_values("std", std)
    steps = [
        (True, augmenters.CastAug()),
        (any(jitter), colour.ColorJitterAug(*jitter)),
        (hue, colour.HueJitterAug(hue)),
        (pca_noise > 0, colour.LightingAug(pca_noise, EIGENVALUES, EIGENVECTORS)),
        (rand_gray > 0, colour.RandomGrayAug(rand_gray)),
        (mean is not None or std is not None, colour.ColorNormalizeAug(mean, std)),
    ]
    return [step for wanted, step in steps if wanted]


def CreateAugmenter(
    data_shape: tuple[int, ...],
    resize: int = 0,
    rand_crop: bool = False,
    rand_resize: bool = False,
    rand_mirror: bool = False,
    mean: Any = None,
    std: Any = None,
    brightness: float = 0,
    contrast: float = 0,
    saturation: float = 0,
    hue: float = 0,
    pca_noise: float = 0,
    rand_gray: float = 0,
    inter_method: int = 2,
) -> list[Augmenter]:
    """Augmenters that resize, crop to `data_shape` (CHW), mirror, cast to float32, recolour and normalize."""
    if rand_resize and not rand_crop:
        raise FailedCheck("rand_resize needs rand_crop as well")
    size = data_shape[2], data_shape[1]
    steps: list[Augmenter] = [augmenters.ResizeAug(resize, inter_method)] if resize > 0 else []
    if rand_resize:
        steps.append(augmenters.RandomSizedCropAug(size, 0.08, (3 / 4, 4 / 3), inter_method))
    else:
        crop = augmenters.RandomCropAug if rand_crop else augmenters.CenterCropAug
        steps.append(crop(size, inter_method))
    if rand_mirror:
        steps.append(augmenters.HorizontalFlipAug(0.5))
    return steps + _colour_steps((brightness, contrast, saturation), hue, pca_noise, rand_gray, mean, std)


def CreateMultiRandCropAugmenter(
    min_object_covered: Any = 0.1,
    aspect_ratio_range: Any = (0.75, 1.33),
    area_range: Any = (0.05, 1.0),
    min_eject_coverage: Any = 0.3,
    max_attempts: Any = 50,
    skip_prob: float = 0,
) -> boxes.DetRandomSelectAug:
    """A random choice among `DetRandomCropAug`s. A setting that is a list has a value for each of them."""
    settings = min_object_covered, aspect_ratio_range, area_range, min_eject_coverage, max_attempts
    columns = [setting if isinstance(setting, list) else [setting] for setting in settings]
    count = max(map(len, columns))
    if any(len(column) not in (1, count) for column in columns):
        raise FailedCheck(f"the lists of crop settings must be equally long, but they are {settings}")
    rows = zip(*(column * (count // len(column)) for column in columns))
    return boxes.DetRandomSelectAug([boxes.DetRandomCropAug(*row) for row in rows], skip_prob)


def CreateDetAugmenter(
    data_shape: tuple[int, ...],
    resize: int = 0,
    rand_crop: float = 0,
    rand_pad: float = 0,
    rand_gray: float = 0,
    rand_mirror: bool = False,
    mean: Any = None,
    std: Any = None,
    brightness: float = 0,
    contrast: float = 0,
    saturation: float = 0,
    pca_noise: float = 0,
    hue: float = 0,
    inter_method: int = 2,
    min_object_covered: Any = 0.1,
    aspect_ratio_range: Any = (0.75, 1.33),
    area_range: Any = (0.05, 3.0),
    min_eject_coverage: Any = 0.3,
    max_attempts: Any = 50,
    pad_val: Any = (127, 127, 127),
) -> list[boxes.DetAugmenter]:
    """`CreateAugmenter` for pictures with boxes. `rand_crop` and `rand_pad` are probabilities."""
    steps: list[Any] = [augmenters.ResizeAug(resize, inter_method)] if resize > 0 else []
    if rand_crop > 0:
        limits = min_object_covered, aspect_ratio_range, area_range, min_eject_coverage, max_attempts
        steps.append(CreateMultiRandCropAugmenter(*limits, 1 - rand_crop))
    if rand_mirror:
        steps.append(boxes.DetHorizontalFlipAug(0.5))
    if rand_pad > 0:
        padding = boxes.DetRandomPadAug(aspect_ratio_range, (1.0, area_range[1]), max_attempts, pad_val)
        steps.append(boxes.DetRandomSelectAug(padding, 1 - rand_pad))
    steps.append(augmenters.ForceResizeAug((data_shape[2], data_shape[1]), inter_method))
    steps += _colour_steps((brightness, contrast, saturation), hue, pca_noise, rand_gray, mean, std)
    return [boxes.DetBorrowAug(step) if isinstance(step, Augmenter) else step for step in steps]
