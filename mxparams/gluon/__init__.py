"""`mxnet.gluon`, which is not supported yet."""

from mxparams import absent as _absent

_PARTS = ("block", "contrib", "data", "loss", "model_zoo", "nn", "parameter", "rnn", "trainer", "utils")
__getattr__ = _absent.members(__name__, "use Symbol and Module", _PARTS)
