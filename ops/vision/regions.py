"""What the operators share that pool regions of interest into bins."""

from typing import ClassVar

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import Shape
from mxparams.ops.shapes import UNKNOWN


class OnRegions(Operator):
    """An operator on images and `rois`, whose rows start with the number of an image."""

    index_inputs = ("rois",)
    accepts = FLOATS
    widens_half = True
    roi_columns: ClassVar[int] = 5

    def pooled_shape(self, channels: int) -> Shape:
        """The shape of one region's result, for data with so many channels."""
        raise NotImplementedError

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.rois = (UNKNOWN, self.roi_columns)
        shapes.out = (shapes.rois[0], *self.pooled_shape(shapes.of_rank("data", 4)[1]))

    def infer_dtype(self, dtypes: Dtypes) -> None:
        super().infer_dtype(dtypes)
        if dtypes.peek("rois") is None:
            dtypes.rois = dtypes.data


def images_of(xp: Backend, rois: Array, batch: int) -> tuple[Array, Array]:
    """The number of each region's image, and whether there is such an image; if not, the number is 0."""
    exists = (rois[:, 0] > -1) & (rois[:, 0] < batch)
    return xp.where(exists, rois[:, 0], 0).astype(xp.int64), exists


def round_half_away(xp: Backend, values: Array) -> Array:
    """The nearest whole numbers, with halves away from zero."""
    return xp.trunc(values + xp.copysign(values.dtype.type(0.5), values))


def as_single(value: float) -> float:
    """An option as MXNet holds it, for where the last digit decides which pixel is read."""
    return float(np.float32(value))
