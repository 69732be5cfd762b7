"""The bases of layers and networks: `Block`, `HybridBlock` and `SymbolBlock`."""

from mxparams.gluon.block.base import Block
from mxparams.gluon.block.hybrid import HybridBlock
from mxparams.gluon.block.naming import _BlockScope
from mxparams.gluon.block.nesting import _flatten, _regroup
from mxparams.gluon.block.symbol_block import SymbolBlock
from mxparams.gluon.parameter import DeferredInitializationError, Parameter, ParameterDict
