"""All the cells, under the module name that MXNet has for them."""

from mxparams.gluon.rnn.base import HybridRecurrentCell, RecurrentCell
from mxparams.gluon.rnn.cells import GRUCell, LSTMCell, RNNCell
from mxparams.gluon.rnn.containers import BidirectionalCell, HybridSequentialRNNCell, SequentialRNNCell
from mxparams.gluon.rnn.modifiers import DropoutCell, ModifierCell, ResidualCell, ZoneoutCell
from mxparams.gluon.rnn.timeline import (  # noqa: F401
    _format_sequence,
    _get_begin_state,
    _mask_sequence_variable_length,
)

__all__ = [
    "BidirectionalCell", "DropoutCell", "GRUCell", "HybridRecurrentCell", "HybridSequentialRNNCell",
    "LSTMCell", "ModifierCell", "RNNCell", "RecurrentCell", "ResidualCell", "SequentialRNNCell",
    "ZoneoutCell",
]  # fmt: skip
