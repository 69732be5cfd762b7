"""Recurrent cells that build Symbols, and bucketed sentences to train them on: `mx.rnn`."""

from mxparams.rnn import io, rnn, rnn_cell
from mxparams.rnn.io import BucketSentenceIter, encode_sentences
from mxparams.rnn.rnn import do_rnn_checkpoint, load_rnn_checkpoint, rnn_unroll, save_rnn_checkpoint
from mxparams.rnn.rnn_cell import *  # noqa: F403

__all__ = [
    "BucketSentenceIter",
    "do_rnn_checkpoint",
    "encode_sentences",
    "io",
    "load_rnn_checkpoint",
    "rnn",
    "rnn_cell",
    "rnn_unroll",
    "save_rnn_checkpoint",
]
__all__ += rnn_cell.__all__
