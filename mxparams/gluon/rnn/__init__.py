"""Recurrent networks: layers that take whole sequences, and cells that take one step at a time."""

from mxparams.gluon.rnn import rnn_cell
from mxparams.gluon.rnn.base import HybridRecurrentCell, RecurrentCell
from mxparams.gluon.rnn.cells import GRUCell, LSTMCell, RNNCell
from mxparams.gluon.rnn.containers import BidirectionalCell, HybridSequentialRNNCell, SequentialRNNCell
from mxparams.gluon.rnn.modifiers import DropoutCell, ModifierCell, ResidualCell, ZoneoutCell
from mxparams.gluon.rnn.rnn_layer import GRU, LSTM, RNN
