"""`mxnet.library`, which is not supported."""

from mxparams import absent as _absent

__getattr__ = _absent.members(__name__, "it loads code built for MXNet's C library; use mx.operator.CustomOp")
