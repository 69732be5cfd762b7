"""Gluon: networks as Python objects that hold their own parameters."""

from typing import TYPE_CHECKING

from mxparams.gluon import lazy
from mxparams.gluon.block import Block, HybridBlock, SymbolBlock
from mxparams.gluon.parameter import (
    Constant,
    DeferredInitializationError,
    Parameter,
    ParameterDict,
    tensor_types,
)
from mxparams.gluon.trainer import Trainer

if TYPE_CHECKING:
    from mxparams.gluon import contrib, data, loss, model_zoo, nn, rnn, utils

__getattr__, __dir__ = lazy.submodules(__name__)
