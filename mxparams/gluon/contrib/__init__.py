"""Gluon's further layers, cells and samplers."""

from typing import TYPE_CHECKING

from mxparams.gluon import lazy

if TYPE_CHECKING:
    from mxparams.gluon.contrib import cnn, data, estimator, nn, rnn

__getattr__, __dir__ = lazy.submodules(__name__)
