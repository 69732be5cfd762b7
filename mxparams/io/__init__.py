"""Data iterators, and the batches and descriptions that they give."""

from mxparams.io import io, utils
from mxparams.io.io import *  # noqa: F403
from mxparams.io.utils import _getdata_by_idx, _has_instance, _init_data

__all__ = ["_getdata_by_idx", "_has_instance", "_init_data", "io", "utils"]
__all__ += io.__all__
