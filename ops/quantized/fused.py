"""The nodes into which MXNet's MKL-DNN back end fuses a layer and the steps after it, in float32 or int8.

A node's subgraph is those steps in float32. Its options say whether, and over which range, to quantize.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOAT32, INT32
from mxparams.ops.errors import InvalidValue, require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.primitives.base import UNBOUNDED
from mxparams.ops.primitives.elementwise import along
from mxparams.ops.primitives.integers import limits_of, saturate
from mxparams.ops.quantized.products import as_filters, multiply
from mxparams.ops.quantized.ranges import (
    BYTES,
    INT8,
    INT32_MAX,
    STEPS,
    UINT8,
    Prepared,
    Quantized,
    magnitude,
    one_of,
    product_magnitude,
    scale_of,
    scaled,
    with_range,
)
from mxparams.ops.registry import operator

_NEVER_NEGATIVE = {"relu", "sigmoid", "softrelu", "clip", "square", "sqrt", "exp", "abs"}
_ACTIVATIONS = _NEVER_NEGATIVE | {"Activation", "LeakyReLU"}


class Steps(NamedTuple):
    """A subgraph: `after(before(norm(layer(data))) + sum)`. All but the layer may be missing."""

    layer: Any
    norm: Any = None
    before: Any = None
    sum: Any = None
    after: Any = None


class Weights(NamedTuple):
    """Weights in whole numbers. `scale` is one number, or one for each filter; the `bias` is still real."""

    filters: Array
    scale: Array
    magnitude: np.float32
    bias: Array


class Fused(Quantized):
    """What the two nodes share."""

    quantized: bool = False
    min_calib_range: float | None = None
    max_calib_range: float | None = None

    layer_name: ClassVar[str]
    range_outputs: ClassVar[tuple[str, str]]

    def with_subgraphs(self, subgraphs: Sequence[Any]) -> Self:
        op = type(self)(**self.settings(), subgraphs=tuple(subgraphs), _weights=Prepared())
        vars(op)["aux"] = ("mean", "var") if op.steps.norm else ()
        return op

    def for_one_node(self) -> Self:
        return self.with_subgraphs(self.subgraphs)

    @cached_property
    def steps(self) -> Steps:
        """The operators of the subgraph, by their role."""
        require(len(self.subgraphs) == 1, f"{self.name} needs a subgraph; it comes only from a symbol file")
        ops = [node.op for node in self.subgraphs[0].nodes if node.op]
        roles = [{self.layer_name}, {"BatchNorm"}, _ACTIVATIONS, {"elemwise_add"}, _ACTIVATIONS]
        allowed = roles if self.layer_name == "Convolution" else [roles[0], set(), _ACTIVATIONS]
        names = [op.name for op in ops]
        steps = Steps(*[ops.pop(0) if ops and ops[0].name in role else None for role in allowed])
        if ops or not steps.layer:
            raise InvalidValue(f"{self.name} cannot fuse the subgraph {names}")
        return steps if steps.sum else steps._replace(before=None, after=steps.after or steps.before)

    def has_float_output(self) -> bool:
        """Whether the output is real numbers, and so comes without a range."""
        return not self.quantized or getattr(self, "enable_float_output", False)

    def has_whole_weights(self) -> bool:
        """Whether weight and bias are stored as int8, with their ranges."""
        return False

    def output_dtype(self) -> np.dtype:
        """That of the first output."""
        if self.has_float_output() or not self.calibration():
            return FLOAT32 if self.has_float_output() else INT32
        return UINT8 if _kind(self.steps.after) in _NEVER_NEGATIVE else INT8

    def list_inputs(self) -> tuple[str, ...]:
        layer, norm, _, total, _ = self.steps
        names = (
            layer.input_names + (("gamma", "beta", "mean", "var") if norm else ()) + ("sum",) * bool(total)
        )
        whole = layer.input_names if self.has_whole_weights() else ("data", "sum")[: 1 + bool(total)]
        return (*names, *(f"{name}_{end}" for name in whole if self.quantized for end in ("min", "max")))

    def list_outputs(self) -> tuple[str, ...]:
        return ("output",) if self.has_float_output() else ("output", *self.range_outputs)

    def infer_data_shapes(self, shapes: Shapes) -> None:
        shapes.same("out", "sum")
        if self.steps.norm:
            shapes.gamma = shapes.beta = shapes.mean = shapes.var = (self.steps.layer.num_filter,)
        self.steps.layer.infer_shape(shapes)
        shapes.same("out", "sum")

    def infer_data_dtypes(self, dtypes: Dtypes) -> None:
        dtypes.weight = dtypes.bias = INT8 if self.has_whole_weights() else FLOAT32
        dtypes.gamma = dtypes.beta = dtypes.mean = dtypes.var = FLOAT32
        dtypes.out = self.output_dtype()
        if not self.quantized:
            dtypes.data = dtypes.sum = FLOAT32
            return
        one_of(dtypes, "data", *BYTES)
        if self.steps.sum:
            one_of(dtypes, "sum", *BYTES)

    def forward(self, xp: Backend, *data: Array) -> Array:
        given = dict(zip(self.input_names, data))
        if self.quantized:
            return self._in_integers(xp, given)
        weight, bias = self._folded(xp, *map(given.get, ("weight", "bias", "gamma", "beta", "mean", "var")))
        return self._finish(xp, self.steps.layer.forward(xp, given["data"], weight, bias), given.get("sum"))

    def _finish(self, xp: Backend, y: Array, addend: Array) -> Array:
        """The steps after the normalization, on real numbers."""
        y = _activate(xp, self.steps.before, y)
        return _activate(xp, self.steps.after, y if addend is None else y + addend)

    def _in_integers(self, xp: Backend, given: dict[str, Array]) -> Array:
        data, addend, dtype, steps = given["data"], given.get("sum"), self.output_dtype(), self.steps
        data_scale = _scale_of_input(given, "data")
        weights = self.whole_weights(xp, given, data_scale)
        bias = xp.rint(weights.bias * (weights.scale * data_scale))
        ends: tuple[Any, Any]
        if dtype == INT32:
            size = product_magnitude(data.dtype, magnitude(*_range_of(given, "data")), weights.magnitude)
            ends, scale = (-size, size), data_scale * weights.scale
        else:
            ends = self.calibration() or (0, 0)
            scale = np.float32(1) if dtype == FLOAT32 else scale_of(dtype, *ends)
        sum_scale = 1 if addend is None else _scale_of_input(given, "sum")
        product = xp, steps.layer, data, weights.filters, bias
        if not steps.before and (bounds := _bounds(steps.after)):
            factor = 1 if dtype == INT32 else scale / data_scale / weights.scale
            low, high = (end * scale for end in bounds)
            if addend is not None and dtype in BYTES:  # MXNet adds in place, within the addend's dtype
                low, high = max(low, limits_of(addend.dtype)[0]), min(high, limits_of(addend.dtype)[1])
            y = multiply(*product, factor, dtype, addend, (scale / sum_scale, low, high))
        else:
            y = multiply(*product, 1 / data_scale / weights.scale, FLOAT32)
            y = scaled(xp, self._finish(xp, y, None if addend is None else addend / sum_scale), scale, dtype)
        return y if dtype == FLOAT32 else with_range(xp, y, *ends)

    def adds_in_place(self) -> bool:
        """Whether MXNet adds a shortcut within the shortcut's dtype."""
        return not self.steps.before and bool(_bounds(self.steps.after))

    def whole_weights(self, xp: Backend, given: dict[str, Array], data_scale: np.float32) -> Weights:
        """The weights for inputs of these names. Each filter has a scale, unless the output is int32."""
        prepared = vars(self)["_weights"]
        if self.has_whole_weights():
            filters = prepared(xp, lambda xp, w: as_filters(xp, self.steps.layer, w.copy()), given["weight"])
            bias = given["bias"] / _scale_of_input(given, "bias") if "bias" in given else xp.zeros(1, FLOAT32)
            return Weights(
                filters, _scale_of_input(given, "weight"), magnitude(*_range_of(given, "weight")), bias
            )
        by_filter = None if self.output_dtype() == INT32 else xp.asarray([data_scale])
        arrays = map(given.get, ("weight", "bias", "gamma", "beta", "mean", "var"))
        return prepared(xp, self._quantize, by_filter, *arrays)

    def _quantize(self, xp: Backend, data_scale: Array, *arrays: Array) -> Weights:
        weight, bias = self._folded(xp, *arrays)
        bias = xp.zeros(len(weight), FLOAT32) if bias is None else bias.copy()
        sizes = abs(weight).reshape(len(weight), -1).max(axis=1)
        size = magnitude(0, sizes.max())
        scale: Array = scale_of(INT8, 0, size)
        if data_scale is not None:
            with np.errstate(divide="ignore"):
                scale = xp.where(sizes > 0, STEPS[INT8] / sizes, INT32_MAX)
                scale = xp.minimum(
                    scale, INT32_MAX / 2 / abs(bias) / data_scale
                )  # the bias must fit in int32
        whole = saturate(xp, weight * along(xp.asarray(scale), 0, weight.ndim), INT8)
        return Weights(as_filters(xp, self.steps.layer, whole), scale, size, bias)

    def _folded(self, xp: Backend, weight: Array, bias: Array, *norm: Array) -> tuple[Array, Array]:
        """The weight and bias that do the work of the normalization too."""
        if not (op := self.steps.norm):
            return weight, bias
        gamma, beta, mean, var = norm
        slope = ((1 if op.fix_gamma else gamma) / xp.sqrt(var.astype(float) + op.eps)).astype(FLOAT32)
        return weight * along(slope, 0, weight.ndim), beta + slope * (-mean if bias is None else bias - mean)


@operator("_sg_mkldnn_conv")
class FusedConvolution(Fused):
    """`Convolution`, perhaps followed by `BatchNorm`, an activation, a sum and another activation."""

    with_bn: bool = False
    with_act: bool = False
    with_sum: bool = False
    with_postsum_act: bool = False
    with_relu: bool = False  # these two are the names up to MXNet 1.4
    with_postsum_relu: bool = False

    layer_name, range_outputs = "Convolution", ("output_min", "output_max")


@operator("_sg_mkldnn_fully_connected")
class FusedFullyConnected(Fused):
    """`FullyConnected`, perhaps followed by an activation."""

    enable_float_output: bool = False
    with_eltwise: bool = False
    with_relu: bool = False  # the name up to MXNet 1.5
    channel_wise_quantize: bool | None = None

    layer_name, range_outputs = "FullyConnected", ("min_output", "max_output")

    def has_whole_weights(self) -> bool:
        return self.quantized and not self.channel_wise_quantize


def _range_of(given: dict[str, Array], name: str) -> tuple[Array, Array]:
    return given[f"{name}_min"], given[f"{name}_max"]


def _scale_of_input(given: dict[str, Array], name: str) -> np.float32:
    return scale_of(given[name].dtype, *_range_of(given, name))


def _kind(op: Any) -> str | None:
    return op and getattr(op, "act_type", op.name)


def _bounds(op: Any) -> tuple[float, float] | None:
    """The two ends of an activation that only clips; None for any other."""
    if _kind(op) == "clip":
        return op.a_min, op.a_max
    return {None: UNBOUNDED, "relu": (0, UNBOUNDED[1])}.get(_kind(op))


def _activate(xp: Backend, op: Operator | None, data: Array) -> Array:
    return op.implementation().forward(xp, data) if op else data
