"""VGG (Simonyan and Zisserman, 2014)."""

from collections.abc import Iterator
from typing import Any

from mxparams.gluon import nn
from mxparams.gluon.errors import Mismatch, expect
from mxparams.gluon.model_zoo.vision.parts import Classifier, chain, model, norm_relu, trained
from mxparams.initializer import Xavier

_WIDTHS = [64, 128, 256, 512, 512]
# For each depth: the convolutions of each stage, and their channels.
vgg_spec = {
    11: ([1, 1, 2, 2, 2], _WIDTHS),
    13: ([2, 2, 2, 2, 2], _WIDTHS),
    16: ([2, 2, 3, 3, 3], _WIDTHS),
    19: ([2, 2, 4, 4, 4], _WIDTHS),
}


class VGG(Classifier):
    """Stages of 3x3 convolutions: `layers` says how many each has, and `filters` how wide they are."""

    def __init__(
        self, layers: Any, filters: Any, classes: int = 1000, batch_norm: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if len(layers) != len(filters):
            raise Mismatch(f"VGG needs filters for each of {len(layers)} stages, not {filters}")
        with self.name_scope():
            self.features = chain(_features(layers, filters, batch_norm))
            self.output = nn.Dense(classes, weight_initializer="normal")


def _features(repeats: Any, widths: Any, batch_norm: bool) -> Iterator[Any]:
    for count, width in zip(repeats, widths):
        for _ in range(count):
            yield nn.Conv2D(width, 3, padding=1, weight_initializer=Xavier("gaussian", "out", 2))
            yield from norm_relu() if batch_norm else [nn.Activation("relu")]
        yield nn.MaxPool2D()
    for _ in range(2):
        yield from (nn.Dense(4096, "relu", weight_initializer="normal"), nn.Dropout(0.5))


def get_vgg(
    num_layers: int, pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any
) -> VGG:
    """The VGG of 11, 13, 16 or 19 layers."""
    expect(num_layers in vgg_spec, f"VGG has the depths {list(vgg_spec)}, not {num_layers}")
    name = f"vgg{num_layers}_bn" if kwargs.get("batch_norm") else f"vgg{num_layers}"
    return trained(VGG(*vgg_spec[num_layers], **kwargs), name, pretrained, ctx, root)


vgg11, vgg13, vgg16, vgg19 = (model(f"vgg{depth}", get_vgg, depth) for depth in vgg_spec)
vgg11_bn, vgg13_bn, vgg16_bn, vgg19_bn = (
    model(f"vgg{depth}_bn", get_vgg, depth, batch_norm=True) for depth in vgg_spec
)
