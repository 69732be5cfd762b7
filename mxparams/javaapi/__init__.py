"""MXNet's Java interface, `org.apache.mxnet.javaapi`: Param objects, and the arrays that go with them."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING, Any

from mxparams.javaapi import params as _params
from mxparams.javaapi.basics import (
    Context as Context,
    DataDesc as DataDesc,
    DType as DType,
    Layout as Layout,
    Shape as Shape,
)
from mxparams.javaapi.execution import execute as execute
from mxparams.javaapi.ndarray import NDArray as NDArray
from mxparams.javaapi.param import Param as Param
from mxparams.javaapi.predictor import Predictor as Predictor

_ON_FIRST_USE = {"Image": "image", "ObjectDetector": "detector", "ObjectDetectorOutput": "detector"}

if TYPE_CHECKING:
    from mxparams.javaapi.detector import (
        ObjectDetector as ObjectDetector,
        ObjectDetectorOutput as ObjectDetectorOutput,
    )
    from mxparams.javaapi.image import Image as Image
    from mxparams.javaapi.params import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        if name in _ON_FIRST_USE:
            return getattr(_import_module(f"{__name__}.{_ON_FIRST_USE[name]}"), name)
        return __dir__() if name == "__all__" else getattr(_params, name)

    def __dir__() -> list[str]:
        written = "Context DType DataDesc Layout NDArray Param Predictor Shape execute"
        return [*written.split(), *_ON_FIRST_USE, *_params.__all__]
