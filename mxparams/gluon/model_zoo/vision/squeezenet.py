"""SqueezeNet (Iandola and others, 2016)."""

from collections.abc import Iterator
from typing import Any

from mxparams.gluon import nn
from mxparams.gluon.errors import expect
from mxparams.gluon.model_zoo.vision.parts import Classifier, branches, chain, model, trained

# The first convolution's channels and kernel, and the squeezed widths of the modules after each pooling.
_VERSIONS = {
    "1.0": (96, 7, [(16, 16, 32), (32, 48, 48, 64), (64,)]),
    "1.1": (64, 3, [(16, 16), (32, 32), (48, 48, 64, 64)]),
}


class SqueezeNet(Classifier):
    """Modules that squeeze the channels and widen them again. `version` is "1.0" or the cheaper "1.1"."""

    def __init__(self, version: str, classes: int = 1000, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        expect(version in _VERSIONS, f"SqueezeNet has the versions {list(_VERSIONS)}, not {version!r}")
        with self.name_scope():
            self.features = chain(_features(*_VERSIONS[version]))
            self.output = chain([*_convolution(classes, 1), nn.AvgPool2D(13), nn.Flatten()])


def _convolution(channels: int, kernel: int, **options: Any) -> list[Any]:
    return [nn.Conv2D(channels, kernel, **options), nn.Activation("relu")]


def _features(channels: int, kernel: int, groups: Any) -> Iterator[Any]:
    yield from _convolution(channels, kernel, strides=2)
    for widths in groups:
        yield nn.MaxPool2D(3, 2, ceil_mode=True)
        for width in widths:
            squeeze = chain(_convolution(width, 1))
            widen = branches(chain(_convolution(4 * width, size, padding=size // 2)) for size in (1, 3))
            yield chain([squeeze, widen])
    yield nn.Dropout(0.5)


def get_squeezenet(
    version: str, pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any
) -> SqueezeNet:
    """SqueezeNet "1.0" or "1.1"."""
    return trained(SqueezeNet(version, **kwargs), f"squeezenet{version}", pretrained, ctx, root)


squeezenet1_0, squeezenet1_1 = (
    model(f"squeezenet{version}", get_squeezenet, version) for version in _VERSIONS
)
