"""What the families have in common. The order and nesting of layers decide the names in weight files."""

from collections.abc import Callable, Iterable
from typing import Any

from mxparams.gluon import nn
from mxparams.gluon.contrib.nn import HybridConcurrent
from mxparams.gluon.model_zoo import model_store

MODELS: dict[str, Callable[..., Any]] = {}


class Classifier(nn.HybridBlock):
    """`features` turns images into vectors, and `output` those into a score for each class."""

    features: Any
    output: Any

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return self.output(self.features(x))


def chain(layers: Iterable[Any], prefix: str = "") -> Any:
    """Layers in turn. Those that a generator makes are named after `prefix`."""
    return _filled(nn.HybridSequential(prefix), layers)


def branches(layers: Iterable[Any], prefix: str = "") -> Any:
    """Layers side by side, their channels joined."""
    return _filled(HybridConcurrent(1, prefix), layers)


def _filled(container: Any, layers: Iterable[Any]) -> Any:
    with container.name_scope():
        container.add(*layers)
    return container


def norm_relu(**options: Any) -> list[Any]:
    """The two layers that follow most convolutions."""
    return [nn.BatchNorm(**options), nn.Activation("relu")]


def stem(channels: int) -> list[Any]:
    """The layers with which ResNet and DenseNet shrink an image to a quarter of its width."""
    return [nn.Conv2D(channels, 7, strides=2, padding=3, use_bias=False), *norm_relu(), nn.MaxPool2D(3, 2, 1)]


def trained(network: Any, name: str, pretrained: bool, ctx: Any, root: Any) -> Any:
    """The network, with the weights of the model `name` if `pretrained`."""
    if pretrained:
        network.load_parameters(model_store.get_model_file(name, root), ctx)
    return network


def model(name: str, build: Callable[..., Any], *args: Any, **fixed: Any) -> Callable[..., Any]:
    """A function that makes one member of a family. `get_model` knows it by `name`.

    `build` takes `args`, and then `pretrained`, `ctx` and `root`.
    """

    def make(pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any) -> Any:
        return build(*args, pretrained, ctx, root, **kwargs | fixed)

    make.__name__ = name.replace(".", "_")
    make.__doc__ = f"A new {name}. If `pretrained`, ImageNet's weights are loaded from `root` onto `ctx`."
    MODELS[name] = make
    return make
