"""AlexNet (Krizhevsky, 2014)."""

from collections.abc import Iterator
from typing import Any

from mxparams.gluon import nn
from mxparams.gluon.model_zoo.vision.parts import Classifier, chain, model, trained

# Channels, kernel, stride and padding of each convolution, in the groups between poolings.
_GROUPS = [[(64, 11, 4, 2)], [(192, 5, 1, 2)], [(384, 3, 1, 1), (256, 3, 1, 1), (256, 3, 1, 1)]]


class AlexNet(Classifier):
    """Five convolutions and three dense layers."""

    def __init__(self, classes: int = 1000, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            self.features, self.output = chain(_features()), nn.Dense(classes)


def _features() -> Iterator[Any]:
    for group in _GROUPS:
        yield from (nn.Conv2D(*row, activation="relu") for row in group)
        yield nn.MaxPool2D(3, 2)
    yield nn.Flatten()
    for _ in range(2):
        yield from (nn.Dense(4096, "relu"), nn.Dropout(0.5))


def _build(pretrained: bool, ctx: Any, root: Any, **kwargs: Any) -> AlexNet:
    return trained(AlexNet(**kwargs), "alexnet", pretrained, ctx, root)


alexnet = model("alexnet", _build)
