"""The exceptions, under the names that MXNet 1.7 added."""

from mxparams import _absent
from mxparams.ops.errors import MXNetError

__all__ = ["InternalError", "MXNetError"]


class InternalError(MXNetError):
    """A fault in the library itself."""


__getattr__ = _absent.explaining(__name__)
