"""The keywords of the iterators over `.rec` files of pictures."""

import inspect
from collections.abc import Mapping
from typing import Annotated, Any

from mxparams.ops.errors import require
from mxparams.ops.options import REQUIRED, Between, NonNegative, Option, Positive

Amount = Annotated[float, Between(0)]


class Settings:
    """A group of keywords. Each annotated field is one, checked as an operator's option is.

    Several groups read the same keywords, so each passes over those that it does not know, as in MXNet.
    """

    def __init__(self, keywords: Mapping[str, Any]) -> None:
        for base in type(self).__mro__:
            for name, annotation in inspect.get_annotations(base).items():
                option = Option(name, annotation, getattr(self, name, REQUIRED))
                if name in keywords:
                    setattr(self, name, option.parse(keywords[name]))
                else:
                    require(option.default is not REQUIRED, f"{name} is required: {option.allowed}")
        self.check()

    def check(self) -> None:
        """Raise if the values do not go together."""


class Source(Settings):
    """Which records are read, in which order, and how they are put into batches."""

    path_imgrec: str
    path_imgidx: str | None = None
    path_imglist: str | None = None
    batch_size: Positive
    round_batch: bool = True
    shuffle: bool = False
    seed: int = 0
    shuffle_chunk_seed: int = 0
    seed_aug: int | None = None
    num_parts: Positive = 1
    part_index: NonNegative = 0
    preprocess_threads: Positive = 4
    data_name: str = "data"
    label_name: str = "softmax_label"

    def check(self) -> None:
        require(self.part_index < self.num_parts, f"part_index must be below num_parts, {self.num_parts}")


class Normalization(Settings):
    """How pixels become a network's input. The letters stand for red, green, blue and alpha."""

    mean_img: str | None = None
    mean_r: float = 0
    mean_g: float = 0
    mean_b: float = 0
    mean_a: float = 0
    std_r: Amount = 1
    std_g: Amount = 1
    std_b: Amount = 1
    std_a: Amount = 1
    scale: float = 1
    mirror: bool = False
    rand_mirror: bool = False
    max_random_contrast: float = 0
    max_random_illumination: float = 0
