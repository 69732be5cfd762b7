"""ResNet (He and others): version 1 of 2015, and version 2 of 2016, which activates before it convolves."""

from collections.abc import Iterator
from typing import Any

from mxparams.gluon import nn
from mxparams.gluon.errors import Mismatch, expect
from mxparams.gluon.model_zoo.vision.parts import Classifier, chain, model, norm_relu, stem, trained

_NARROW, _WIDE = [64, 64, 128, 256, 512], [64, 256, 512, 1024, 2048]
# For each depth: the kind of unit, the units of each stage, and the channels of the stem and of each stage.
resnet_spec = {
    18: ("basic_block", [2, 2, 2, 2], _NARROW),
    34: ("basic_block", [3, 4, 6, 3], _NARROW),
    50: ("bottle_neck", [3, 4, 6, 3], _WIDE),
    101: ("bottle_neck", [3, 4, 23, 3], _WIDE),
    152: ("bottle_neck", [3, 8, 36, 3], _WIDE),
}


def _conv3x3(channels: int, stride: int, in_channels: int) -> Any:
    return nn.Conv2D(channels, 3, stride, 1, use_bias=False, in_channels=in_channels)


def _conv1x1(channels: int, stride: int = 1, in_channels: int = 0) -> Any:
    return nn.Conv2D(channels, 1, stride, use_bias=False, in_channels=in_channels)


class _Unit(nn.HybridBlock):
    def __init__(
        self, channels: int, stride: int, downsample: bool = False, in_channels: int = 0, **kwargs: Any
    ) -> None:
        """With `downsample`, the shortcut is a convolution too, so that the shape can change."""
        super().__init__(**kwargs)
        self._add_body(self._convolutions(channels, stride, in_channels))
        self.downsample = self._shortcut(_conv1x1(channels, stride, in_channels)) if downsample else None

    def _convolutions(self, channels: int, stride: int, in_channels: int) -> list[Any]:
        return [_conv3x3(channels, stride, in_channels), _conv3x3(channels, 1, channels)]

    def _add_body(self, convolutions: list[Any]) -> None:
        raise NotImplementedError

    def _shortcut(self, convolution: Any) -> Any:
        return convolution


class BasicBlockV1(_Unit):
    """Two 3x3 convolutions, added to the input."""

    def _add_body(self, convolutions: list[Any]) -> None:
        *inner, last = convolutions
        layers = [layer for convolution in inner for layer in (convolution, *norm_relu())]
        self.body = chain([*layers, last, nn.BatchNorm()])

    def _shortcut(self, convolution: Any) -> Any:
        return chain([convolution, nn.BatchNorm()])

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        change = self.body(x)
        return F.Activation(change + (x if self.downsample is None else self.downsample(x)), "relu")


class BottleneckV1(BasicBlockV1):
    """A 3x3 convolution on a quarter of the channels, between two 1x1 convolutions."""

    def _convolutions(self, channels: int, stride: int, in_channels: int) -> list[Any]:
        narrow = channels // 4
        return [nn.Conv2D(narrow, 1, stride), _conv3x3(narrow, 1, narrow), nn.Conv2D(channels, 1)]


class BasicBlockV2(_Unit):
    """Two 3x3 convolutions, each after BatchNorm and ReLU, added to the input."""

    def _add_body(self, convolutions: list[Any]) -> None:
        self._depth = len(convolutions)
        for number, convolution in enumerate(convolutions, 1):
            setattr(self, f"bn{number}", nn.BatchNorm())
            setattr(self, f"conv{number}", convolution)

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        shortcut = x
        for number in range(1, self._depth + 1):
            x = F.Activation(self._children[f"bn{number}"](x), "relu")
            if number == 1 and self.downsample is not None:
                shortcut = self.downsample(x)
            x = self._children[f"conv{number}"](x)
        return x + shortcut


class BottleneckV2(BasicBlockV2):
    """The bottleneck of version 2, whose stride is in the 3x3 convolution."""

    def _convolutions(self, channels: int, stride: int, in_channels: int) -> list[Any]:
        narrow = channels // 4
        return [_conv1x1(narrow), _conv3x3(narrow, stride, narrow), _conv1x1(channels)]


class _ResNet(Classifier):
    def __init__(
        self,
        block: Any,
        layers: Any,
        channels: Any,
        classes: int = 1000,
        thumbnail: bool = False,
        **kwargs: Any,
    ) -> None:
        """`layers` counts the units of each stage. `channels` has the width of the stem, then of each stage.

        With `thumbnail`, the stem leaves small images at their size.
        """
        super().__init__(**kwargs)
        if len(channels) != len(layers) + 1:
            raise Mismatch(f"{len(layers)} stages and a stem need widths, not {channels}")

        def body() -> Iterator[Any]:
            yield from [_conv3x3(channels[0], 1, 0)] if thumbnail else stem(channels[0])
            for stage, count in enumerate(layers, 1):
                stride = 1 if stage == 1 else 2
                yield self._make_layer(block, count, channels[stage], stride, stage, channels[stage - 1])

        with self.name_scope():
            self.features = chain(self._around(body()))
            self.output = nn.Dense(classes, in_units=channels[-1])

    def _around(self, body: Iterator[Any]) -> list[Any]:
        return [*body, nn.GlobalAvgPool2D()]

    def _make_layer(
        self, block: Any, layers: int, channels: int, stride: int, stage_index: int, in_channels: int = 0
    ) -> Any:
        inputs = [(stride, in_channels)] + [(1, channels)] * (layers - 1)
        units = (
            block(channels, step, width != channels, in_channels=width, prefix="") for step, width in inputs
        )
        return chain(units, f"stage{stage_index}_")


class ResNetV1(_ResNet):
    """Stages of `BasicBlockV1` or `BottleneckV1`."""


class ResNetV2(_ResNet):
    """Stages of `BasicBlockV2` or `BottleneckV2`. It normalizes its input itself."""

    def _around(self, body: Iterator[Any]) -> list[Any]:
        of_input = nn.BatchNorm(center=False, scale=False)
        return [of_input, *body, *norm_relu(), nn.GlobalAvgPool2D(), nn.Flatten()]


resnet_net_versions = [ResNetV1, ResNetV2]
resnet_block_versions: list[dict[str, type]] = [
    dict(basic_block=BasicBlockV1, bottle_neck=BottleneckV1),
    dict(basic_block=BasicBlockV2, bottle_neck=BottleneckV2),
]


def get_resnet(
    version: int, num_layers: int, pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any
) -> Any:
    """Version 1 or 2 of the ResNet of 18, 34, 50, 101 or 152 layers."""
    expect(version in (1, 2), f"ResNet has the versions 1 and 2, not {version}")
    expect(num_layers in resnet_spec, f"ResNet has the depths {list(resnet_spec)}, not {num_layers}")
    kind, counts, widths = resnet_spec[num_layers]
    unit = resnet_block_versions[version - 1][kind]
    network = resnet_net_versions[version - 1](unit, counts, widths, **kwargs)
    return trained(network, f"resnet{num_layers}_v{version}", pretrained, ctx, root)


resnet18_v1, resnet34_v1, resnet50_v1, resnet101_v1, resnet152_v1 = (
    model(f"resnet{depth}_v1", get_resnet, 1, depth) for depth in resnet_spec
)
resnet18_v2, resnet34_v2, resnet50_v2, resnet101_v2, resnet152_v2 = (
    model(f"resnet{depth}_v2", get_resnet, 2, depth) for depth in resnet_spec
)
