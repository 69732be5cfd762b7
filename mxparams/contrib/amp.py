"""`mxnet.contrib.amp`, which is not supported yet."""

from mxparams import absent as _absent

__getattr__ = _absent.members(__name__, "train in float32, or cast to float16 yourself", ("amp",))
