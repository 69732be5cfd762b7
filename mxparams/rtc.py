"""`mxnet.rtc`, which is not supported."""

from mxparams import absent as _absent

__getattr__ = _absent.members(__name__, "use cupy.RawKernel, on cupy.from_dlpack(array)")
