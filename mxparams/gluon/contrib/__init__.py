"""Gluon's further layers, cells and samplers, and its estimator."""

from typing import TYPE_CHECKING

from mxparams import _lazy

if TYPE_CHECKING:
    import mxparams.gluon.contrib.cnn as cnn
    import mxparams.gluon.contrib.data as data
    import mxparams.gluon.contrib.estimator as estimator
    import mxparams.gluon.contrib.nn as nn
    import mxparams.gluon.contrib.rnn as rnn

__getattr__, __dir__ = _lazy.attach(__name__)
