"""`mxnet.gluon.contrib.estimator`, which is not supported."""

from mxparams import absent as _absent

_PARTS = ("batch_processor", "estimator", "event_handler", "utils")
__getattr__ = _absent.members(__name__, "write the training loop with gluon.Trainer", _PARTS)
