"""The two products of self-attention, as MXNet's MKL-DNN back end stores them, in float32 or int8."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOAT32, FLOAT64, INT32
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import Positive
from mxparams.ops.quantized.ranges import (
    INT8,
    UINT8,
    Quantized,
    magnitude,
    product_magnitude,
    scale_of,
    scaled,
    with_range,
)
from mxparams.ops.registry import operator
from mxparams.ops.tensor.attention import SelfAttentionScores, SelfAttentionValues


class Attention(Quantized):
    """What both share. Without `quantized`, each is its float operator."""

    heads: Positive
    quantized: bool = False
    enable_float_output: bool = False
    min_calib_range: float | None = None
    max_calib_range: float | None = None

    in_floats: ClassVar[type[Operator]]
    operands: ClassVar[dict[str, np.dtype]]
    """For each input of the float operator: its name in those of its range, and its dtype."""

    def with_subgraphs(self, subgraphs: Sequence[Any]) -> Self:
        return type(self)(**self.settings(), subgraphs=tuple(subgraphs))  # only to be saved again

    def list_inputs(self) -> tuple[str, ...]:
        ends = (f"{end}_{name}" for name in self.operands if self.quantized for end in ("min", "max"))
        return (*self._float_operator().input_names, *ends)

    def list_outputs(self) -> tuple[str, ...]:
        return ("output",) if self._output_dtype() == FLOAT32 else super().list_outputs()

    def infer_data_shapes(self, shapes: Shapes) -> None:
        self._float_operator().infer_shape(shapes)

    def infer_data_dtypes(self, dtypes: Dtypes) -> None:
        dtypes.out = self._output_dtype()
        for index, dtype in enumerate(self.operands.values()):
            dtypes.inputs[index] = dtype if self.quantized else FLOAT32

    def forward(self, xp: Backend, *data: Array) -> Array:
        if not self.quantized:
            return self._float_operator().forward(xp, *data)
        arrays, ends, dtype = data[: len(self.operands)], data[len(self.operands) :], self._output_dtype()
        sums = (
            self._float_operator().forward(xp, *(array.astype(FLOAT64) for array in arrays)).astype(FLOAT32)
        )
        if dtype == INT32:
            size = product_magnitude(arrays[-1].dtype, magnitude(*ends[-2:]), magnitude(*ends[:2]))
            return with_range(xp, scaled(xp, sums, 1, INT32), -size, size)
        scale = scale_of(INT8, *ends[:2]) * scale_of(arrays[-1].dtype, *ends[-2:])
        if dtype == INT8 and (calibration := self.calibration()):
            return with_range(xp, scaled(xp, sums, scale_of(INT8, *calibration) / scale, INT8), *calibration)
        return sums / scale

    def _float_operator(self) -> Operator:
        return self.in_floats.configure({"heads": self.heads})

    def _output_dtype(self) -> np.dtype:
        if not self.quantized or self.enable_float_output:
            return FLOAT32
        return INT8 if self.calibration() else INT32


@operator("_sg_mkldnn_selfatt_qk")
class FusedScores(Attention):
    """`interleaved_matmul_selfatt_qk`, perhaps of int8 projections."""

    in_floats, operands = SelfAttentionScores, {"qkv": INT8}


@operator("_sg_mkldnn_selfatt_valatt")
class FusedValues(Attention):
    """`interleaved_matmul_selfatt_valatt`, perhaps of int8 projections and uint8 attention."""

    in_floats, operands = SelfAttentionValues, {"qkv": INT8, "attention": UINT8}
