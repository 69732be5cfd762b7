"""`mxnet.contrib.tensorrt`, which is not supported."""

from mxparams import absent as _absent

__getattr__ = _absent.members(__name__, "run the Symbol as it is")
