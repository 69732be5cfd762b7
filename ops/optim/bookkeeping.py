"""What a training loop does to all its gradients at once: measure them, and clear them."""

from functools import cached_property

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOAT32, FLOATS
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.optim.layerwise import sum_of_squares
from mxparams.ops.options import Positive
from mxparams.ops.registry import operator


class OverArrays(Operator):
    """The base of operators on `num_arrays` arrays of any shapes."""

    num_arrays: Positive

    def list_inputs(self) -> tuple[str, ...]:
        return tuple(f"array_{index}" for index in range(self.num_arrays))


@operator("multi_sum_sq")
class SumsOfSquares(OverArrays):
    """The sum of the squares of each array, as a float32 vector."""

    accepts = FLOATS

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (self.num_arrays,)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.out = FLOAT32
        dtypes.same(*self.input_names)

    def forward(self, xp: Backend, *data: Array) -> Array:
        return xp.stack([sum_of_squares(xp, array) for array in data])


@operator("reset_arrays")
class ResetArrays(OverArrays):
    """Sets all the arrays to zero, in place. It has no output."""

    @cached_property
    def aux(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.input_names

    def list_outputs(self) -> tuple[str, ...]:
        return ()

    def infer_shape(self, shapes: Shapes) -> None:
        """Any shapes will do."""

    def infer_dtype(self, dtypes: Dtypes) -> None:
        """Any dtypes will do."""

    def forward(self, xp: Backend, *data: Array) -> tuple[Array, ...]:
        for array in data:
            array.fill(0)
        return ()
