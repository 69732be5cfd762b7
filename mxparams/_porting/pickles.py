"""Pickles that go both ways. A pickle holds an object's attributes, and some of ours are not MXNet's.

Under the alias, an object is written with both sets, and on reading ours are derived from MXNet's.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, NamedTuple

import mxparams as mx

State = dict[str, Any]


class Translation(NamedTuple):
    """How the attributes of a class differ. Each function gets an object that has the other side's."""

    to_mxnet: Callable[[Any], State] = lambda ours: {}
    from_mxnet: Callable[[Any], State] = lambda theirs: {}
    class_level: str = ""  # attributes of the same meaning that we may keep on the class
    unused: str = ""  # those of MXNet's that would only take up room here


def _scope(block: Any) -> State:
    scope = block.name_scope()
    vars(scope).update(_counter=dict(block._numbering._counter), _old_scope=None, _name_scope=None)
    return dict(_scope=scope)


def _numbering(block: Any) -> State:
    numbering = mx.name.NameManager()
    numbering._counter = Counter(block._scope._counter)
    return dict(_numbering=numbering)


def _hybrid_options(block: Any) -> State:
    callback, monitor_all = block._op_hook or (None, False)
    options: State = dict(_backend=None, _backend_opts={}, _flags=list(block._flags))
    return options | dict(_callback=callback, _monitor_all=monitor_all)


_CLIPPING = ("lstm_state_clip_min", "lstm_state_clip_max", "lstm_state_clip_nan")


def _layer_options(layer: Any) -> State:
    options = {f"_{name}": layer._clipping.get(name) for name in _CLIPPING}
    for part in ("i2h_weight", "h2h_weight", "i2h_bias", "h2h_bias", "h2r_weight"):
        options[f"_{part}_initializer"] = getattr(layer._reg_params.get(f"l0_{part}"), "init", None)
    options["_lstm_state_clip_nan"] = bool(options["_lstm_state_clip_nan"])
    return options | dict(_gates={"lstm": 4, "gru": 3}.get(layer._mode, 1))


def _window_options(cell: Any) -> State:
    options = {
        f"_{side}_{key}": size for side, window in cell._windows.items() for key, size in window.items()
    }
    stride = (1,) * len(options["_i2h_kernel"])
    return options | dict(_stride=stride, _in_channels=cell._input_shape[cell._channel_axis - 1])


def _windows(cell: Any) -> State:
    keys = ("kernel", "pad", "dilate")
    return dict(_windows={s: {key: getattr(cell, f"_{s}_{key}") for key in keys} for s in ("i2h", "h2h")})


def _image_operator(function: str, options: str = "") -> Translation:
    """A transform whose `_args` MXNet keeps as we do, or as the attributes `options`."""
    names = options.split()

    def from_mxnet(step: Any) -> State:
        return dict(_function=function, _args=tuple(getattr(step, name) for name in names))

    return Translation(lambda step: dict(zip(names, step._args)), from_mxnet)


def _constants(**values: Any) -> Translation:
    return Translation(lambda ours: values)


def _grey(augmenter: Any) -> State:
    return dict(coef=mx.nd.array([[[0.299, 0.587, 0.114]]]))


_TRANSFORMS = {
    "CenterCrop": Translation(from_mxnet=lambda _: dict(_function=mx.image.center_crop)),
    "CropResize": _image_operator("crop", "_x _y _width _height"),
    "Normalize": _image_operator("normalize", "_mean _std"),
    "RandomBrightness": _image_operator("random_brightness"),
    "RandomColorJitter": _image_operator("random_color_jitter"),
    "RandomContrast": _image_operator("random_contrast"),
    "RandomFlipLeftRight": _image_operator("random_flip_left_right"),
    "RandomFlipTopBottom": _image_operator("random_flip_top_bottom"),
    "RandomHue": _image_operator("random_hue"),
    "RandomLighting": _image_operator("random_lighting", "_alpha"),
    "RandomResizedCrop": Translation(from_mxnet=lambda _: dict(_function=mx.image.random_size_crop)),
    "RandomRotation": Translation(
        lambda step: dict(_args=(step._limits, *step._zoom), _rotate_with_proba=step._probability),
        lambda step: dict(_limits=step._args[0], _zoom=step._args[1:], _probability=step._rotate_with_proba),
    ),
    "RandomSaturation": _image_operator("random_saturation"),
    "Resize": _image_operator("resize", "_size _keep _interpolation"),
    "Rotate": Translation(
        lambda step: dict(_args=(step._degrees, *step._zoom)),
        lambda step: dict(_degrees=step._args[0], _zoom=step._args[1:]),
    ),
    "ToTensor": _image_operator("to_tensor"),
}

# By MXNet's name for the class. A subclass has its bases' translations too.
TRANSLATIONS: Mapping[str, Translation] = {
    "gluon.block.Block": Translation(_scope, _numbering, unused="_scope"),
    "gluon.block.HybridBlock": Translation(
        _hybrid_options,
        lambda block: dict(_op_hook=block._callback and (block._callback, block._monitor_all)),
        class_level="_active _cached_graph _in_format _op_hook _out_format",
    ),
    "gluon.parameter.Parameter": Translation(
        lambda param: dict(_ctx_map=param._ctx_map, _deferred_init=tuple(param._deferred_init)),
        unused="_ctx_map",
    ),
    "gluon.nn.basic_layers.BatchNorm": Translation(class_level="fuse_relu"),
    "gluon.nn.basic_layers.BatchNormReLU": Translation(class_level="fuse_relu"),
    "gluon.nn.basic_layers.InstanceNorm": Translation(
        from_mxnet=lambda layer: dict(_center=layer._kwargs["center"], _scale=layer._kwargs["scale"])
    ),
    "gluon.nn.basic_layers.Lambda": Translation(
        from_mxnet=lambda layer: dict(_func_name=layer._func_impl.__name__)
    ),
    "gluon.rnn.rnn_layer._RNNLayer": Translation(_layer_options, class_level="_mode _projection_size"),
    "gluon.rnn.rnn_layer.LSTM": Translation(
        from_mxnet=lambda layer: dict(_clipping={name: getattr(layer, f"_{name}") for name in _CLIPPING})
    ),
    "gluon.rnn.rnn_cell.GRUCell": Translation(from_mxnet=lambda _: dict(_activation="tanh")),
    **{
        f"gluon.contrib.rnn.conv_rnn_cell.Conv{rank}D{kind}Cell": Translation(_window_options, _windows)
        for rank in "123"
        for kind in ("RNN", "LSTM", "GRU")
    },
    "gluon.contrib.nn.basic_layers.PixelShuffle1D": Translation(
        lambda layer: dict(_factor=layer._factors[0]), lambda layer: dict(_factors=(layer._factor,))
    ),
    "gluon.data.dataset._SampledDataset": Translation(
        lambda view: dict(_indices=view._data), lambda view: dict(_data=view._indices)
    ),
    **{f"gluon.data.vision.transforms.{name}": translation for name, translation in _TRANSFORMS.items()},
    "image.image.ContrastJitterAug": Translation(_grey),
    "image.image.SaturationJitterAug": Translation(_grey),
    "image.image.HueJitterAug": _constants(
        tyiq=[[0.299, 0.587, 0.114], [0.596, -0.274, -0.321], [0.211, -0.523, 0.311]],
        ityiq=[[1, 0.956, 0.621], [1, -0.272, -0.647], [1, -1.107, 1.705]],
    ),
    "image.image.RandomGrayAug": Translation(
        lambda _: dict(mat=mx.nd.array([[0.21] * 3, [0.72] * 3, [0.07] * 3]))
    ),
    "initializer.Initializer": Translation(
        lambda init: dict(_print_func=getattr(init, "_print_func", None)), class_level="_verbose"
    ),
    "optimizer.optimizer.DCASGD": _constants(weight_previous={}),
    "optimizer.optimizer.LARS": _constants(skip=0),
    "optimizer.optimizer.LBSGD": _constants(adaptive=False, admult=1, lbmult=1),
    "rnn.rnn_cell.GRUCell": Translation(from_mxnet=lambda _: dict(_activation="tanh")),
    "rnn.rnn_cell.LSTMCell": Translation(from_mxnet=lambda _: dict(_activation="tanh")),
}


def _translations(cls: type) -> list[Translation]:
    names = (f"{base.__module__}.{base.__qualname__}".removeprefix("mxnet.") for base in cls.__mro__)
    return [TRANSLATIONS[name] for name in names if name in TRANSLATIONS]


def for_both(instance: object, state: State) -> State:
    """Our state of an object, with the attributes that MXNet needs."""
    for translation in _translations(type(instance)):
        kept = {name: getattr(instance, name) for name in translation.class_level.split()}
        with suppress(AttributeError):  # a subclass may not have called its base's __init__
            state = kept | state | translation.to_mxnet(instance)
    return state


def for_us(cls: type, state: State) -> State:
    """A state that either side wrote, with the attributes that we need."""
    for translation in _translations(cls):
        with suppress(AttributeError):  # it has not MXNet's attributes, and so has ours
            state = translation.from_mxnet(SimpleNamespace(**state)) | state
        state = {name: value for name, value in state.items() if name not in translation.unused.split()}
    return state
