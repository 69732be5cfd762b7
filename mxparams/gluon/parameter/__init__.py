"""A network's weights: `Parameter`, `Constant` and `ParameterDict`."""

from mxparams.gluon.errors import DeferredInitializationError
from mxparams.gluon.parameter.constant import Constant
from mxparams.gluon.parameter.dictionary import ParameterDict
from mxparams.gluon.parameter.variable import Parameter
from mxparams.ndarray import NDArray
from mxparams.symbol import Symbol

tensor_types = (Symbol, NDArray)
