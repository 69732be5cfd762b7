"""Which operators run in which precision."""

from mxparams import _absent
from mxparams.contrib.amp.lists import symbol_fp16

__getattr__ = _absent.explaining(__name__)
