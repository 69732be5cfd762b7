"""`mxnet.contrib.tensorboard`, which is not supported."""

from mxparams import absent as _absent

__getattr__ = _absent.members(__name__, "log the metric from a callback of your own")
