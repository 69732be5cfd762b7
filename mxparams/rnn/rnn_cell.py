"""Every cell, under the module name that scripts import."""

from mxparams.rnn.base import BaseRNNCell, RNNParams
from mxparams.rnn.cells import GRUCell, LSTMCell, RNNCell
from mxparams.rnn.containers import BidirectionalCell, SequentialRNNCell
from mxparams.rnn.conv_cells import BaseConvRNNCell, ConvGRUCell, ConvLSTMCell, ConvRNNCell
from mxparams.rnn.fused import FusedRNNCell
from mxparams.rnn.modifiers import DropoutCell, ModifierCell, ResidualCell, ZoneoutCell

__all__ = [
    "BaseConvRNNCell",
    "BaseRNNCell",
    "BidirectionalCell",
    "ConvGRUCell",
    "ConvLSTMCell",
    "ConvRNNCell",
    "DropoutCell",
    "FusedRNNCell",
    "GRUCell",
    "LSTMCell",
    "ModifierCell",
    "RNNCell",
    "RNNParams",
    "ResidualCell",
    "SequentialRNNCell",
    "ZoneoutCell",
]
