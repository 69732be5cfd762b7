"""`mxnet.contrib.text`, which is not supported."""

from mxparams import absent as _absent

__getattr__ = _absent.members(
    __name__,
    "read the vocabulary and vectors yourself, and pass them to mx.nd.array",
    ("embedding", "utils", "vocab"),
)
