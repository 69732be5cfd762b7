"""`mxnet.numpy`, which is not supported."""

from mxparams import absent as _absent

__getattr__ = _absent.members(__name__, "use mx.nd, or NumPy itself", ("linalg", "random"))
