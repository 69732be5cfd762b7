"""From real numbers to whole ones, and back."""

from typing import Literal

import numpy as np

from mxparams.ops.declaration import Array, Backend, numbered
from mxparams.ops.dtypes import FLOAT32, INT32
from mxparams.ops.facts import Dtypes
from mxparams.ops.quantized.ranges import (
    BYTES,
    INT8,
    INT32_MAX,
    LARGEST,
    STEPS,
    UINT8,
    Quantized,
    magnitude,
    one_of,
    scale_of,
    scaled,
    with_range,
)
from mxparams.ops.registry import operator


class Conversion(Quantized):
    """What those share that give 8 bits."""

    out_type: str

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(3)

    def output_dtype(self) -> np.dtype:
        """Under "auto": uint8 for a calibrated range without negative numbers, and otherwise int8."""
        if self.out_type == "auto":
            return UINT8 if (ends := self.calibration()) and ends[0] >= 0 else INT8
        return np.dtype(self.out_type)

    def _quantize(self, xp: Backend, data: Array, ends: tuple[Array, ...], steps: dict) -> list[Array]:
        dtype, size = self.output_dtype(), magnitude(*ends)
        whole = scaled(xp, data, scale_of(dtype, -size, size, steps), dtype)
        return with_range(xp, whole, *(ends if dtype == UINT8 else (-size, size)))


@operator("_contrib_quantize")
class Quantize(Conversion):
    """Rounds float32 data to 8 bits, so that the larger end of the given range becomes 127 or 255."""

    out_type: Literal["int8", "uint8"] = "uint8"

    def infer_data_dtypes(self, dtypes: Dtypes) -> None:
        dtypes.data, dtypes.out = FLOAT32, self.output_dtype()

    def forward(self, xp: Backend, data: Array, min_range: Array, max_range: Array) -> list[Array]:
        return self._quantize(xp, data, (min_range, max_range), LARGEST)


class Calibrated(Conversion):
    """The options of a conversion whose range may be stored in the graph."""

    out_type: Literal["auto", "int8", "uint8"] = "int8"
    min_calib_range: float | None = None
    max_calib_range: float | None = None


@operator("_contrib_quantize_v2")
class QuantizeV2(Calibrated):
    """Rounds data to 8 bits over the calibrated range, or else its own. Data of 8 bits passes through."""

    def infer_data_dtypes(self, dtypes: Dtypes) -> None:
        dtypes.out = self.output_dtype()
        if dtypes.peek("data") is None:
            dtypes.data = FLOAT32
        one_of(dtypes, "data", FLOAT32, dtypes.out)

    def forward(self, xp: Backend, data: Array) -> list[Array]:
        if data.dtype in BYTES:
            size = STEPS[data.dtype]
            return with_range(xp, data, *self.calibration() or (-size if data.dtype == INT8 else 0, size))
        return self._quantize(xp, data, self.calibration() or _extremes(data), STEPS)


@operator("_contrib_requantize")
class Requantize(Calibrated):
    """Rounds int32 data to 8 bits over the calibrated range, or else over that which its values take up."""

    def infer_data_dtypes(self, dtypes: Dtypes) -> None:
        dtypes.data, dtypes.out = INT32, self.output_dtype()

    def forward(self, xp: Backend, data: Array, min_range: Array, max_range: Array) -> list[Array]:
        dtype, step = self.output_dtype(), magnitude(min_range, max_range) / INT32_MAX
        calibration = self.calibration()
        size = magnitude(*calibration) if calibration else magnitude(*_extremes(data)) * step
        whole = scaled(xp, data, step * scale_of(dtype, -size, size, LARGEST), dtype)
        return with_range(xp, whole, 0 if dtype == UINT8 else -size, size)


@operator("_contrib_dequantize")
class Dequantize(Quantized):
    """The real numbers that quantized data stands for."""

    out_type: Literal["float32"] = "float32"

    def list_outputs(self) -> tuple[str, ...]:
        return ("output",)

    def infer_data_dtypes(self, dtypes: Dtypes) -> None:
        dtypes.out = FLOAT32
        one_of(dtypes, "data", *STEPS)

    def forward(self, xp: Backend, data: Array, min_range: Array, max_range: Array) -> Array:
        return scaled(xp, data, magnitude(min_range, max_range) / STEPS[data.dtype], FLOAT32)


def _extremes(data: Array) -> tuple[Array, ...]:
    return (data.min(), data.max()) if data.size else (0, 0)
