"""`mx.image`: reading and augmenting pictures, and iterators over them."""

from mxparams.image import detection, image
from mxparams.image import detection as det
from mxparams.image.detection import *  # noqa: F403
from mxparams.image.image import *  # noqa: F403
