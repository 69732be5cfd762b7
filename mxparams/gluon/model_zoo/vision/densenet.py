"""DenseNet (Huang and others, 2016)."""

from collections.abc import Iterator
from typing import Any

from mxparams.gluon import nn
from mxparams.gluon.contrib.nn import Identity
from mxparams.gluon.errors import expect
from mxparams.gluon.model_zoo.vision.parts import Classifier, branches, chain, model, norm_relu, stem, trained

# For each depth: the channels of the stem, the growth rate, and the units of each stage.
densenet_spec = {
    121: (64, 32, [6, 12, 24, 16]),
    161: (96, 48, [6, 12, 36, 24]),
    169: (64, 32, [6, 12, 32, 32]),
    201: (64, 32, [6, 12, 48, 32]),
}


class DenseNet(Classifier):
    """Each unit adds `growth_rate` channels to all before it. `block_config` counts the units of each stage.

    Inside a unit there are `bn_size * growth_rate` channels.
    """

    def __init__(
        self,
        num_init_features: int,
        growth_rate: int,
        block_config: Any,
        bn_size: int = 4,
        dropout: float = 0,
        classes: int = 1000,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            self.features = chain(_features(num_init_features, growth_rate, block_config, bn_size, dropout))
            self.output = nn.Dense(classes)


def _preactivated(channels: int, kernel: int) -> list[Any]:
    return [*norm_relu(), nn.Conv2D(channels, kernel, padding=kernel // 2, use_bias=False)]


def _features(width: int, growth: int, counts: Any, bn_size: int, dropout: float) -> Iterator[Any]:
    def unit() -> Any:
        body = _preactivated(bn_size * growth, 1) + _preactivated(growth, 3)
        return branches([Identity(), chain([*body, nn.Dropout(dropout)] if dropout else body)])

    yield from stem(width)
    for stage, count in enumerate(counts, 1):
        if stage > 1:
            width //= 2
            yield chain([*_preactivated(width, 1), nn.AvgPool2D(2)])
        yield chain((unit() for _ in range(count)), f"stage{stage}_")
        width += count * growth
    yield from (*norm_relu(), nn.AvgPool2D(7), nn.Flatten())


def get_densenet(
    num_layers: int, pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any
) -> DenseNet:
    """The DenseNet of 121, 161, 169 or 201 layers."""
    expect(num_layers in densenet_spec, f"DenseNet has the depths {list(densenet_spec)}, not {num_layers}")
    network = DenseNet(*densenet_spec[num_layers], **kwargs)
    return trained(network, f"densenet{num_layers}", pretrained, ctx, root)


densenet121, densenet161, densenet169, densenet201 = (
    model(f"densenet{depth}", get_densenet, depth) for depth in densenet_spec
)
