"""Vocabularies, and pretrained vectors for their tokens."""

from mxparams.contrib.text import embedding, utils, vocab

__all__ = ["embedding", "utils", "vocab"]
