"""MXNet's Java interface, `org.apache.mxnet.javaapi`: Param objects, and the arrays that go with them."""

from typing import TYPE_CHECKING, Any

from mxparams.javaapi import params as _params
from mxparams.javaapi.basics import Context, DataDesc, DType, Layout, Shape
from mxparams.javaapi.execution import execute
from mxparams.javaapi.ndarray import NDArray
from mxparams.javaapi.param import Param
from mxparams.javaapi.predictor import Predictor

if TYPE_CHECKING:
    from mxparams.javaapi.params import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        return __dir__() if name == "__all__" else getattr(_params, name)

    def __dir__() -> list[str]:
        written = "Context DType DataDesc Layout NDArray Param Predictor Shape execute"
        return [*written.split(), *_params.__all__]
