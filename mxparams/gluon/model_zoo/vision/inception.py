"""Inception v3 (Szegedy and others, 2015), for images of 299 by 299 pixels.

In the tables, a convolution is (channels, kernel). It is padded to keep the size, unless a stride follows.
"""

from collections.abc import Iterator
from typing import Any

from mxparams.gluon import nn
from mxparams.gluon.model_zoo.vision.parts import Classifier, branches, chain, model, norm_relu, trained
from mxparams.gluon.nn.windows import per_axis

_ROW, _COLUMN = (1, 7), (7, 1)
_STEM = [(32, 3, 2), (32, 3, 1), (64, 3), "max", (80, 1), (192, 3, 1), "max"]


def _squares(pooled: int) -> list[Any]:
    return [[(64, 1)], [(48, 1), (64, 5)], [(64, 1), (96, 3), (96, 3)], ["mean", (pooled, 1)]]


def _lines(inner: int) -> list[Any]:
    short = [(inner, 1), (inner, _ROW), (192, _COLUMN)]
    long = [(inner, 1), (inner, _COLUMN), (inner, _ROW), (inner, _COLUMN), (192, _ROW)]
    return [[(192, 1)], short, long, ["mean", (192, 1)]]


_FORKS = [[(320, 1)], [(384, 1), "fork"], [(448, 1), (384, 3), "fork"], ["mean", (192, 1)]]
_MODULES = {
    "A1": _squares(32),
    "A2": _squares(64),
    "A3": _squares(64),
    "B": [[(384, 3, 2)], [(64, 1), (96, 3), (96, 3, 2)], ["max"]],
    "C1": _lines(128),
    "C2": _lines(160),
    "C3": _lines(160),
    "C4": _lines(192),
    "D": [[(192, 1), (320, 3, 2)], [(192, 1), (192, _ROW), (192, _COLUMN), (192, 3, 2)], ["max"]],
    "E1": _FORKS,
    "E2": _FORKS,
}


class Inception3(Classifier):
    """Modules that apply kernels of several shapes side by side."""

    def __init__(self, classes: int = 1000, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            self.features, self.output = chain(_features()), nn.Dense(classes)


def _layer(row: Any) -> Any:
    if row == "max":
        return nn.MaxPool2D(3, 2)
    if row == "mean":
        return nn.AvgPool2D(3, 1, 1)
    channels, kernel, *stride = row
    if stride:
        convolution = nn.Conv2D(channels, kernel, strides=stride[0], use_bias=False)
    else:
        padding = tuple(size // 2 for size in per_axis(kernel, 2))
        convolution = nn.Conv2D(channels, kernel, padding=padding, use_bias=False)
    return chain([convolution, *norm_relu(epsilon=0.001)])


def _branch(rows: Any) -> Any:
    if rows[-1] != "fork":
        return chain(map(_layer, rows))
    return chain([_branch(rows[:-1]), branches(_branch([(384, kernel)]) for kernel in [(1, 3), (3, 1)])])


def _features() -> Iterator[Any]:
    yield from map(_layer, _STEM)
    for name, table in _MODULES.items():
        yield branches(map(_branch, table), f"{name}_")
    yield from (nn.AvgPool2D(8), nn.Dropout(0.5))


def make_aux(classes: int) -> Any:
    """The auxiliary classifier, for the output of the last C module."""
    return chain([nn.AvgPool2D(5, 3), _layer((128, 1)), _layer((768, 5, 1)), nn.Flatten(), nn.Dense(classes)])


def _build(pretrained: bool, ctx: Any, root: Any, **kwargs: Any) -> Inception3:
    return trained(Inception3(**kwargs), "inceptionv3", pretrained, ctx, root)


inception_v3 = model("inceptionv3", _build)
