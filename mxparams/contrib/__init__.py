"""MXNet's `contrib` package. Each part is imported on first use."""

import pkgutil
from importlib import import_module
from typing import Any

from mxparams.ops.errors import LeftOut

_SHORT_NAMES = {"nd": "ndarray", "sym": "symbol", "quant": "quantization"}
_MXNET_PARTS = ("amp", "autograd", "io", "onnx", "quantization", "tensorboard", "tensorrt", "text")


def __getattr__(name: str) -> Any:
    part = _SHORT_NAMES.get(name, name)
    if part in __dir__():
        return import_module(f"{__name__}.{part}")
    if part in _MXNET_PARTS:
        raise LeftOut(f"mx.contrib.{part} is not supported")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]
