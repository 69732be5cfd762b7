"""Data sets of pictures, and transforms for them."""

from mxparams.gluon.data.vision import datasets, transforms
from mxparams.gluon.data.vision.datasets import *  # noqa: F403
