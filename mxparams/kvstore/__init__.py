"""Stores that sum gradients from several devices and hand out weights: `mx.kv`."""

from mxparams import _absent
from mxparams.kvstore.base import KVStoreBase, TestStore
from mxparams.kvstore.factory import create
from mxparams.kvstore.kvstore import KVStore

__all__ = ["KVStore", "KVStoreBase", "create"]


__getattr__ = _absent.explaining(__name__)
