"""Gluon: networks as Python objects that hold their own parameters."""

from typing import TYPE_CHECKING

from mxparams import _lazy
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
    import mxparams.gluon.contrib as contrib
    import mxparams.gluon.data as data
    import mxparams.gluon.loss as loss
    import mxparams.gluon.model_zoo as model_zoo
    import mxparams.gluon.nn as nn
    import mxparams.gluon.rnn as rnn
    import mxparams.gluon.utils as utils

__getattr__, __dir__ = _lazy.attach(__name__)
