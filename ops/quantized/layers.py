"""The layers between the products."""

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT32, INT32
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.nn.activation import Activation
from mxparams.ops.nn.batch_norm import PER_CHANNEL, BatchNorm
from mxparams.ops.nn.embedding import Embedding
from mxparams.ops.nn.pooling import Pooling
from mxparams.ops.options import Positive
from mxparams.ops.primitives.elementwise import along
from mxparams.ops.primitives.integers import saturate
from mxparams.ops.quantized.ranges import (
    BYTES,
    INT8,
    STEPS,
    UINT8,
    Quantized,
    magnitude,
    one_of,
    product_magnitude,
    scale_of,
    scaled,
    with_range,
)
from mxparams.ops.registry import operator
from mxparams.ops.tensor.joining import Concat
from mxparams.ops.tensor.reshape import Flatten


@operator("_contrib_quantized_act")
class QuantizedActivation(Quantized, Activation):  # type: ignore[misc]
    """The "relu" of quantized data. Its range stays."""

    def check(self) -> None:
        require(self.act_type == "relu", f"act_type must be 'relu', but it is {self.act_type!r}")

    def forward(self, xp: Backend, data: Array, min_data: Array, max_data: Array) -> Array:  # type: ignore[override]
        ends = np.array([0, np.iinfo(data.dtype).max], data.dtype)
        return data.clip(*ends), min_data, max_data  # NumPy's `maximum` of bytes is much slower


@operator("_contrib_quantized_flatten")
class QuantizedFlatten(Quantized):
    """`Flatten` of quantized data."""

    def infer_data_shapes(self, shapes: Shapes) -> None:
        Flatten().infer_shape(shapes)

    def forward(
        self, xp: Backend, data: Array, min_data: Array, max_data: Array, *, out_shape: Array
    ) -> Array:
        return data.reshape(out_shape), min_data, max_data


@operator("_contrib_quantized_pooling")
class QuantizedPooling(Quantized, Pooling):  # type: ignore[misc]
    """The largest value of each window of quantized data, or the nearest to its mean."""

    def check(self) -> None:
        super().check()
        require(self.pool_type in ("avg", "max"), f"pool_type must be 'avg' or 'max', not {self.pool_type!r}")

    def infer_data_shapes(self, shapes: Shapes) -> None:
        Pooling.infer_shape(self, shapes)

    def forward(self, xp: Backend, data: Array, min_data: Array, max_data: Array) -> Array:  # type: ignore[override]
        pooled = Pooling.forward(self, xp, scaled(xp, data, 1, FLOAT32))
        return scaled(xp, pooled, 1, data.dtype), min_data, max_data


@operator("_contrib_quantized_batch_norm")
class QuantizedBatchNorm(Quantized, BatchNorm):  # type: ignore[misc]
    """`BatchNorm` of quantized data by the moving statistics, as int8 over the calibrated range."""

    initial_values = {}

    def infer_data_shapes(self, shapes: Shapes) -> None:
        shapes.same("data", "out")
        for name in PER_CHANNEL:
            setattr(shapes, name, (shapes.data[self._channel_axis(len(shapes.data))],))

    def infer_data_dtypes(self, dtypes: Dtypes) -> None:
        dtypes.gamma = dtypes.beta = dtypes.moving_mean = dtypes.moving_var = FLOAT32
        dtypes.out = INT8
        one_of(dtypes, "data", *BYTES)

    def forward(  # type: ignore[override]
        self,
        xp: Backend,
        data: Array,
        gamma: Array,
        beta: Array,
        moving_mean: Array,
        moving_var: Array,
        min_data: Array,
        max_data: Array,
    ) -> list[Array]:
        require(self.calibration(), "min_calib_range and max_calib_range are needed; calibrate the graph")
        ends, axis = (self.min_calib_range, self.max_calib_range), self._channel_axis(data.ndim)
        x = scaled(xp, data, STEPS[INT8] / STEPS[UINT8], INT8) if data.dtype == UINT8 else data
        slope, scale = (
            (1 if self.fix_gamma else gamma) / xp.sqrt(moving_var + self.eps),
            scale_of(INT8, *ends),
        )
        factor = scale / scale_of(INT8, min_data, max_data) / np.float32(1 + self.eps) ** 0.5  # as in MXNet
        y = x * along(slope * factor, axis, x.ndim)
        y += along((beta - moving_mean * slope) * scale, axis, x.ndim)
        return with_range(xp, scaled(xp, y, 1, INT8), *ends)


@operator("_contrib_quantized_embedding")
class QuantizedEmbedding(Quantized, Embedding):
    """`Embedding` with an int8 table."""

    def infer_data_shapes(self, shapes: Shapes) -> None:
        Embedding.infer_shape(self, shapes)

    def infer_data_dtypes(self, dtypes: Dtypes) -> None:
        dtypes.weight = dtypes.out = INT8

    def forward(  # type: ignore[override]
        self, xp: Backend, data: Array, weight: Array, min_weight: Array, max_weight: Array
    ) -> Array:
        return Embedding.forward(self, xp, data, weight), min_weight, max_weight


@operator("_contrib_quantized_concat")
class QuantizedConcat(Quantized):
    """`num_args` quantized arrays, followed by the two ends of each one's range, joined over one range."""

    num_args: Positive
    dim: int = 1

    def list_inputs(self) -> tuple[str, ...]:
        names = [f"arg{index}" for index in range(self.num_args)]
        return (*names, *(f"{name}_{end}" for name in names for end in ("min", "max")))

    def infer_data_shapes(self, shapes: Shapes) -> None:
        concat = Concat.configure(self.settings())
        inputs, outputs = shapes.inputs.values[: self.num_args], shapes.outputs.values[:1]
        concat.refine_shapes(inputs, outputs, shapes.rules)
        shapes.out = outputs[0]
        for index, shape in enumerate(inputs):
            shapes.inputs[index] = shape

    def infer_data_dtypes(self, dtypes: Dtypes) -> None:
        found = [one_of(dtypes, name, *BYTES) for name in self.input_names[: self.num_args]]
        dtypes.out = INT8 if INT8 in found else UINT8

    def forward(self, xp: Backend, *data: Array, out_dtype: np.dtype) -> list[Array]:
        arrays, ends = data[: self.num_args], [end.item() for end in data[self.num_args :]]
        low, high = min(0, *ends[::2]), max(0, *ends[1::2])
        parts = [
            scaled(xp, array, scale_of(out_dtype, low, high) / scale_of(array.dtype, *own), out_dtype)
            for array, *own in zip(arrays, ends[::2], ends[1::2])
        ]
        return with_range(xp, xp.concatenate(parts, axis=self.dim), low, high)


class Pairwise(Quantized):
    """An operator on two arrays of one shape. Its result is int32, unless its range is calibrated."""

    min_calib_range: float | None = None
    max_calib_range: float | None = None

    def infer_data_shapes(self, shapes: Shapes) -> None:
        shapes.same("lhs", "rhs", "out")


@operator("_contrib_quantized_elemwise_add")
class QuantizedAdd(Pairwise):
    """The sum of two quantized arrays."""

    def infer_data_dtypes(self, dtypes: Dtypes) -> None:
        found = [one_of(dtypes, name, *BYTES) for name in ("lhs", "rhs")]
        dtypes.out = INT32 if not self.calibration() else INT8 if INT8 in found else UINT8

    def forward(
        self,
        xp: Backend,
        lhs: Array,
        rhs: Array,
        lhs_min: Array,
        lhs_max: Array,
        rhs_min: Array,
        rhs_max: Array,
        *,
        out_dtype: np.dtype,
    ) -> list[Array]:
        size = magnitude(lhs_min, lhs_max) + magnitude(rhs_min, rhs_max)
        ends = self.calibration() or (-size, size)

        def term(array: Array, low: Array, high: Array) -> Array:
            factor = scale_of(out_dtype, *ends) / scale_of(array.dtype, low, high)
            rounds_first = (array.dtype, out_dtype) == (UINT8, INT8)  # as MXNet does
            return scaled(xp, array, factor, INT8 if rounds_first else FLOAT32)

        total = term(lhs, lhs_min, lhs_max) + term(rhs, rhs_min, rhs_max)
        return with_range(xp, scaled(xp, total, 1, out_dtype), *ends)


@operator("_contrib_quantized_elemwise_mul")
class QuantizedMultiply(Pairwise):
    """The product of two int8 arrays, rounded towards 0 unless it is given as float32."""

    enable_float_output: bool = False

    def list_outputs(self) -> tuple[str, ...]:
        return ("output",) if self.enable_float_output else super().list_outputs()

    def infer_data_dtypes(self, dtypes: Dtypes) -> None:
        dtypes.lhs = dtypes.rhs = INT8
        dtypes.out = FLOAT32 if self.enable_float_output else INT8 if self.calibration() else INT32

    def forward(
        self,
        xp: Backend,
        lhs: Array,
        rhs: Array,
        lhs_min: Array,
        lhs_max: Array,
        rhs_min: Array,
        rhs_max: Array,
    ) -> Array:
        products = lhs.astype(FLOAT32) * rhs
        left, right = scale_of(INT8, lhs_min, lhs_max), scale_of(INT8, rhs_min, rhs_max)
        if self.enable_float_output:
            return products * (1 / left / right)
        if ends := self.calibration():
            whole = xp.trunc(products * (scale_of(INT8, *ends) / left / right))
            return with_range(xp, saturate(xp, whole, INT8), *ends)
        size = product_magnitude(INT8, magnitude(lhs_min, lhs_max), magnitude(rhs_min, rhs_max))
        return with_range(xp, products.astype(INT32), -size, size)
