"""`mxnet.contrib.amp`: products in float16, and whatever needs range or digits in float32."""

from mxparams import _absent
from mxparams.contrib.amp.amp import *  # noqa: F403

__getattr__ = _absent.explaining(__name__)
