"""Augmenters: callables that change one picture. Those here leave its colours alone.

They draw from Python's `random` in MXNet's order, so a seeded script sees the same pictures.
"""

import json
import random
from typing import Any

import numpy as np

from mxparams._frontend.array_kinds import on_either_kind
from mxparams._frontend.wrapper import Unwrapping
from mxparams._homes import is_ours
from mxparams.image import geometry
from mxparams.image.geometry import Size
from mxparams.ndarray import NDArray

__all__ = [
    "Augmenter",
    "CastAug",
    "CenterCropAug",
    "ForceResizeAug",
    "HorizontalFlipAug",
    "RandomCropAug",
    "RandomOrderAug",
    "RandomSizedCropAug",
    "ResizeAug",
    "SequentialAug",
]


class Described(Unwrapping, methods="__call__"):
    """Something that can say which settings it was made with."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # Those that hold users' augmenters pass pictures on as they are.
        is_leaf = not cls.__name__.endswith(("SequentialAug", "OrderAug", "BorrowAug", "SelectAug"))
        if is_leaf and is_ours(cls) and "__call__" in vars(cls):
            cls.__call__ = on_either_kind(cls.__call__)  # type: ignore[method-assign]

    def __init__(self, **kwargs: Any) -> None:
        self._kwargs = {
            name: np.asarray(value).tolist() if isinstance(value, NDArray | np.ndarray) else value
            for name, value in kwargs.items()
        }

    @property
    def _kind(self) -> str:
        return type(self).__name__.lower()

    def dumps(self) -> Any:
        """Its name and settings, as JSON."""
        return json.dumps([self._kind, self._kwargs])


class Augmenter(Described):
    """The base of augmenters. A subclass passes on its settings by keyword, and defines `__call__`."""

    def __call__(self, src: NDArray) -> NDArray:
        raise NotImplementedError(f"{type(self).__name__} must define __call__")


class SequentialAug(Augmenter):
    """Applies the augmenters `ts` in turn."""

    def __init__(self, ts: list[Any]) -> None:
        super().__init__()
        self.ts = ts

    def dumps(self) -> Any:
        return [self._kind, [step.dumps() for step in self.ts]]

    def __call__(self, src: NDArray) -> NDArray:
        for step in self.ts:
            src = step(src)
        return src


class RandomOrderAug(SequentialAug):
    """Applies the augmenters `ts` in a new order each time."""

    def __call__(self, src: NDArray) -> NDArray:
        random.shuffle(self.ts)
        return super().__call__(src)


class _ToSize(Augmenter):
    def __init__(self, size: Any, interp: int = 2) -> None:
        super().__init__(size=size, interp=interp)
        self.size, self.interp = size, interp


class ResizeAug(_ToSize):
    """Scales the shorter side to `size`."""

    def __call__(self, src: NDArray) -> NDArray:
        return geometry.resize_short(src, self.size, self.interp)


class ForceResizeAug(_ToSize):
    """Stretches to `size`, a width and a height."""

    def __call__(self, src: NDArray) -> NDArray:
        return geometry.resize_to(src, self.size, self.interp)


class RandomCropAug(_ToSize):
    """Keeps a random part of `size`."""

    def __call__(self, src: NDArray) -> NDArray:
        return geometry.random_crop(src, self.size, self.interp)[0]


class CenterCropAug(_ToSize):
    """Keeps the central part of `size`."""

    def __call__(self, src: NDArray) -> NDArray:
        return geometry.center_crop(src, self.size, self.interp)[0]


class RandomSizedCropAug(Augmenter):
    """Keeps a part of random area and proportions, resized to `size`; see `random_size_crop`."""

    def __init__(self, size: Size, area: Any, ratio: Any, interp: int = 2, **kwargs: Any) -> None:
        self.area = geometry.area_argument(area, kwargs)
        self.size, self.ratio, self.interp = size, ratio, interp
        super().__init__(size=size, area=self.area, ratio=ratio, interp=interp)

    def __call__(self, src: NDArray) -> NDArray:
        picture, _ = geometry.random_size_crop(src, self.size, self.area, self.ratio, self.interp)
        return picture


class Sometimes(Augmenter):
    """An augmenter that acts with probability `p`."""

    def __init__(self, p: float) -> None:
        super().__init__(p=p)
        self.p = p

    def __call__(self, src: NDArray) -> NDArray:
        return self._act(src) if random.random() < self.p else src

    def _act(self, src: NDArray) -> NDArray:
        raise NotImplementedError


class HorizontalFlipAug(Sometimes):
    """Mirrors with probability `p`."""

    def _act(self, src: NDArray) -> NDArray:
        return src.flip(axis=1)


class CastAug(Augmenter):
    """Converts to the dtype `typ`."""

    def __init__(self, typ: Any = "float32") -> None:
        super().__init__(type=typ)
        self.typ = typ

    def __call__(self, src: NDArray) -> NDArray:
        return src.astype(self.typ)
