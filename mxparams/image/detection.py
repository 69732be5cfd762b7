"""Everything for pictures with boxes, under the path that MXNet gives it, `mxnet.image.detection`."""

from mxparams.image.box_augmenters import *  # noqa: F403
from mxparams.image.box_iter import ImageDetIter  # noqa: F401
from mxparams.image.recipes import CreateDetAugmenter, CreateMultiRandCropAugmenter  # noqa: F401
