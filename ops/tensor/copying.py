"""Operators that change where or how values are stored, and not the values."""

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator, numbered
from mxparams.ops.dtypes import FLOAT16, FLOAT32
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import Positive
from mxparams.ops.registry import operator

_MIXED = (FLOAT16, FLOAT32)  # the dtypes of mixed precision, the narrower first


@operator("_copy", "identity")
class Copy(Operator):
    """A copy of the input."""

    higher_order = "linear"

    def forward(self, xp: Backend, data: Array) -> Array:
        return data

    def backward(self, grad: Array) -> Array:
        return grad


@operator("_copyto")
class CopyTo(Copy):
    """Copies the input into `out`, which may have another dtype and device."""

    moves_data = True

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if dtypes.peek("out") is None:
            dtypes.out = dtypes.data


@operator("Cast", "cast")
class Cast(Copy):
    """The input in another dtype."""

    dtype: np.dtype

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.dtype


@operator("amp_cast")
class AmpCast(Cast):
    """The cast of automatic mixed precision: it converts float16 and float32, and leaves other dtypes."""

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = self.dtype if dtypes.data in _MIXED else dtypes.data


@operator("amp_multicast")
class AmpMulticast(Operator):
    """Gives all float16 and float32 inputs the wider of their dtypes, or with `cast_narrow` the narrower."""

    num_outputs: Positive
    cast_narrow: bool = False

    count_option = "num_outputs"
    higher_order = "linear"

    def list_inputs(self) -> tuple[str, ...]:
        return tuple(f"data_{index}" for index in range(self.num_outputs))

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(self.num_outputs)

    def infer_shape(self, shapes: Shapes) -> None:
        for index in range(self.num_outputs):
            shapes.outputs[index] = shapes.inputs.values[index]
            shapes.inputs[index] = shapes.outputs.values[index]

    def infer_dtype(self, dtypes: Dtypes) -> None:
        present = [dtype for dtype in _MIXED if dtype in list(dtypes.inputs)]
        for index, dtype in enumerate(dtypes.inputs):
            dtypes.outputs[index] = present[0 if self.cast_narrow else -1] if dtype in _MIXED else dtype

    def forward(self, xp: Backend, *data: Array) -> tuple[Array, ...]:
        return data

    def backward(self, grads: list[Array]) -> list[Array]:
        return grads


@operator("_CrossDeviceCopy")
class CrossDeviceCopy(Copy):
    """The copy that stands in a graph where it passes from one device to another."""

    moves_data = True


@operator("_identity_with_attr_like_rhs")
class IdentityLike(Copy):
    """A copy of lhs, whose shape and dtype are stated to be those of rhs."""

    def forward(self, xp: Backend, lhs: Array, rhs: Array) -> Array:  # type: ignore[override]
        return lhs
