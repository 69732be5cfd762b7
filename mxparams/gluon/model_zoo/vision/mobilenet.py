"""MobileNet (Howard and others, 2017) and MobileNetV2 (Sandler and others, 2018).

`multiplier` scales the number of channels throughout.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from mxparams.gluon import nn
from mxparams.gluon.model_zoo.vision.parts import Classifier, chain, model, trained

# For each stage: its channels, its number of units, and the stride of the first.
_V1_STAGES = [(64, 1, 1), (128, 2, 2), (256, 2, 2), (512, 6, 2), (1024, 2, 2)]
_V2_STAGES = [(16, 1, 1), (24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)]
_MULTIPLIERS = (1.0, 0.75, 0.5, 0.25)


class RELU6(nn.HybridBlock):
    """ReLU, limited to 6."""

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return F.clip(x, a_min=0, a_max=6, name="relu6")


_RELU = partial(nn.Activation, "relu")


def _convolution(
    channels: int, activation: Callable | None, kernel: int = 1, stride: int = 1, groups: int = 1
) -> list[Any]:
    layers = [nn.Conv2D(channels, kernel, stride, kernel // 2, groups=groups, use_bias=False), nn.BatchNorm()]
    return [*layers, activation()] if activation else layers


def _units(stages: Any, multiplier: float) -> Iterator[tuple[int, int, int]]:
    """The channels in, the channels out and the stride of each unit."""
    before = 32
    for channels, count, stride in stages:
        for number in range(count):
            yield int(before * multiplier), int(channels * multiplier), 1 if number else stride
            before = channels


class MobileNet(Classifier):
    """Units of a depthwise 3x3 convolution and a 1x1 convolution."""

    def __init__(self, multiplier: float = 1.0, classes: int = 1000, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            layers = _convolution(int(32 * multiplier), _RELU, 3, 2)
            for before, after, stride in _units(_V1_STAGES, multiplier):
                layers += _convolution(before, _RELU, 3, stride, groups=before) + _convolution(after, _RELU)
            self.features = chain([*layers, nn.GlobalAvgPool2D(), nn.Flatten()])
            self.output = nn.Dense(classes)


class LinearBottleneck(nn.HybridBlock):
    """Widens its input `t` times, filters each channel, and narrows to `channels` without an activation."""

    def __init__(self, in_channels: int, channels: int, t: int, stride: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.use_shortcut, wide = (channels, stride) == (in_channels, 1), in_channels * t
        with self.name_scope():
            self.out = nn.HybridSequential()
            self.out.add(*_convolution(wide, RELU6), *_convolution(wide, RELU6, 3, stride, groups=wide))
            self.out.add(*_convolution(channels, None))

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return F.elemwise_add(self.out(x), x) if self.use_shortcut else self.out(x)


class MobileNetV2(Classifier):
    """A series of `LinearBottleneck`s."""

    def __init__(self, multiplier: float = 1.0, classes: int = 1000, **kwargs: Any) -> None:
        def features() -> Iterator[Any]:
            yield from _convolution(int(32 * multiplier), RELU6, 3, 2)
            for number, (before, after, stride) in enumerate(_units(_V2_STAGES, multiplier)):
                yield LinearBottleneck(before, after, 6 if number else 1, stride)
            yield from _convolution(int(1280 * max(multiplier, 1)), RELU6)
            yield nn.GlobalAvgPool2D()

        def output() -> Iterator[Any]:
            yield from (nn.Conv2D(classes, 1, prefix="pred_", use_bias=False), nn.Flatten())

        super().__init__(**kwargs)
        with self.name_scope():
            self.features, self.output = chain(features(), "features_"), chain(output(), "output_")


def get_mobilenet(
    multiplier: float, pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any
) -> MobileNet:
    """A MobileNet. There are trained weights for the multipliers 1, 0.75, 0.5 and 0.25."""
    return trained(MobileNet(multiplier, **kwargs), f"mobilenet{float(multiplier)}", pretrained, ctx, root)


def get_mobilenet_v2(
    multiplier: float, pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any
) -> MobileNetV2:
    """A MobileNetV2, with trained weights for the same multipliers."""
    network = MobileNetV2(multiplier, **kwargs)
    return trained(network, f"mobilenetv2_{float(multiplier)}", pretrained, ctx, root)


mobilenet1_0, mobilenet0_75, mobilenet0_5, mobilenet0_25 = (
    model(f"mobilenet{size}", get_mobilenet, size) for size in _MULTIPLIERS
)
mobilenet_v2_1_0, mobilenet_v2_0_75, mobilenet_v2_0_5, mobilenet_v2_0_25 = (
    model(f"mobilenetv2_{size}", get_mobilenet_v2, size) for size in _MULTIPLIERS
)
