"""Checkpoints and the old `FeedForward` model: `mx.model`."""

from mxparams.kvstore import updates
from mxparams.model.feed_forward import FeedForward
from mxparams.module.calling import BatchEndParam
from mxparams.module.checkpoint import load_checkpoint, load_params, save_checkpoint

# Scripts with a Module of their own import these.
_create_kvstore = updates.choose_kvstore
_create_sparse_kvstore = updates.choose_sparse_kvstore
_initialize_kvstore = updates.fill_kvstore
_update_params = updates.update_on_devices
_update_params_on_kvstore = updates.update_in_kvstore

__all__ = ["BatchEndParam", "FeedForward", "load_checkpoint", "load_params", "save_checkpoint"]
