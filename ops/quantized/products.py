"""Convolution and the dense layer on 8 bits, with int32 results."""

import math
from typing import Any, Self

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT32, INT32
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.nn.convolution import Convolution
from mxparams.ops.nn.fully_connected import FullyConnected
from mxparams.ops.primitives.base import UNBOUNDED
from mxparams.ops.primitives.integers import filters_last, integer_conv
from mxparams.ops.primitives.windows import WindowAxis, move_axis
from mxparams.ops.quantized.ranges import (
    BYTES,
    INT8,
    STEPS,
    Prepared,
    Quantized,
    magnitude,
    one_of,
    product_magnitude,
    scale_of,
    with_range,
)
from mxparams.ops.registry import operator

Layer = Convolution | FullyConnected


def as_filters(xp: Backend, layer: Layer, weight: Array) -> Array:
    """A layer's int8 weight, as `multiply` takes it."""
    if isinstance(layer, FullyConnected):
        return filters_last(xp, weight[..., None])
    return filters_last(xp, move_axis(xp, weight, layer.channels_at, 1))


def multiply(
    xp: Backend,
    layer: Layer,
    data: Array,
    filters: Array,
    bias: Array,
    scale: Array,
    dtype: np.dtype,
    addend: Array = None,
    steps: tuple[float, ...] = (0, *UNBOUNDED),
) -> Array:
    """`integer_conv` in the shapes of the layer. `bias` and `scale` may be single numbers."""
    bias, scale = _per_filter(xp, bias, len(filters)), _per_filter(xp, scale, len(filters))
    limits = xp.asarray(steps, FLOAT32)

    def convolve(x: Array, addend: Array, **geometry: Any) -> Array:
        return integer_conv(xp, x, filters, bias, scale, addend, limits, dtype=dtype, **geometry)

    if isinstance(layer, FullyConnected):
        leading = data.shape[: 1 if layer.flatten else -1]
        rows = data.reshape(math.prod(leading), filters.shape[1], 1)
        return convolve(rows, None, window=(WindowAxis(),), groups=1).reshape(*leading, len(filters))
    x, addend = (a if a is None else move_axis(xp, a, layer.channels_at, 1) for a in (data, addend))
    return move_axis(
        xp, convolve(x, addend, window=layer.window, groups=layer.num_group), 1, layer.channels_at
    )


def _per_filter(xp: Backend, value: Array, count: int) -> Array:
    values = xp.asarray(value, FLOAT32).reshape(-1)
    return values if len(values) == count else values.repeat(count)


class Product(Quantized):
    """What both layers compute. The bias is int8, with a range of its own."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._filters = Prepared()

    def for_one_node(self) -> Self:
        return type(self)(**self.settings())

    def unused_inputs(self) -> tuple[str, ...]:
        return ("bias", "min_bias", "max_bias") if self.settings().get("no_bias") else ()

    def infer_data_shapes(self, shapes: Shapes) -> None:
        super(Quantized, self).infer_shape(shapes)

    def infer_data_dtypes(self, dtypes: Dtypes) -> None:
        dtypes.weight = dtypes.bias = INT8
        dtypes.out = INT32
        one_of(dtypes, "data", *BYTES)

    def forward(
        self: Any,
        xp: Backend,
        data: Array,
        weight: Array,
        bias: Array = None,
        min_data: Array = None,
        max_data: Array = None,
        min_weight: Array = None,
        max_weight: Array = None,
        min_bias: Array = None,
        max_bias: Array = None,
    ) -> list[Array]:
        if bias is None:
            bias = 0
        else:
            scale = scale_of(data.dtype, min_data, max_data) * scale_of(INT8, min_weight, max_weight)
            bias = xp.trunc(bias * (scale * magnitude(min_bias, max_bias) / STEPS[INT8]))
        filters = self._filters(xp, lambda xp, weight: as_filters(xp, self, weight.copy()), weight)
        size = product_magnitude(data.dtype, magnitude(min_data, max_data), magnitude(min_weight, max_weight))
        return with_range(xp, multiply(xp, self, data, filters, bias, 1, INT32), -size, size)


@operator("_contrib_quantized_conv")
class QuantizedConvolution(Product, Convolution):  # type: ignore[misc]
    """`Convolution` of quantized data with int8 weights."""


@operator("_contrib_quantized_fully_connected")
class QuantizedFullyConnected(Product, FullyConnected):  # type: ignore[misc]
    """`FullyConnected` of quantized data with int8 weights."""
