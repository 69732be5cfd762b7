"""Everything for whole pictures, under the path that MXNet gives it, `mxnet.image.image`."""

from mxparams.image.augmenters import *  # noqa: F403
from mxparams.image.colour import *  # noqa: F403
from mxparams.image.geometry import *  # noqa: F403
from mxparams.image.geometry import _get_interp_method  # noqa: F401
from mxparams.image.image_iter import ImageIter  # noqa: F401
from mxparams.image.reading import imdecode, imread  # noqa: F401
from mxparams.image.recipes import CreateAugmenter  # noqa: F401
