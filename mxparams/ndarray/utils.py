"""The module from which MXNet's `mx.nd` took these names; some scripts import them from here."""

from mxparams.ndarray.creation import array, empty, zeros
from mxparams.ndarray.ndarray import NDArray
from mxparams.ndarray.saving import load, load_frombuffer, save

__all__ = ["NDArray", "array", "empty", "load", "load_frombuffer", "save", "zeros"]
