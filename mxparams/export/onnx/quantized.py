"""Rules for int8 graphs: each layer runs in floats, between `DequantizeLinear` and `QuantizeLinear`.

A step is the real size of one whole unit, which ONNX calls the scale.
"""

from typing import Any

import numpy as np

from mxparams.export.onnx import layers, xp
from mxparams.export.onnx.shaping import flat_rows
from mxparams.export.onnx.table import rule, rule_for, supported
from mxparams.export.onnx.tensor import Tensor, constant, emit, tensor
from mxparams.ops.dtypes import FLOAT32, INT32
from mxparams.ops.primitives.elementwise import along
from mxparams.ops.quantized.ranges import BYTES, INT8, INT32_MAX, LARGEST, STEPS, UINT8, product_magnitude


def _magnitude(low: Any, high: Any) -> Tensor:
    return xp.maximum(abs(tensor(low, FLOAT32)), abs(tensor(high, FLOAT32))).reshape(())


def _step(dtype: np.dtype, low: Any, high: Any, steps: Any = STEPS) -> Tensor:
    size = _magnitude(low, high)
    return xp.where(size > 0, size / steps[dtype], 1 / INT32_MAX)


def _dequantized(x: Tensor, step: Any) -> Tensor:
    if x.unrounded:  # int32 results stay real numbers for the layer that reads them
        values, own = x.unrounded
        ratio = step / own
        return values if ratio.value is not None and np.allclose(ratio.value, 1, 1e-6, 0) else values * ratio
    step = tensor(step, FLOAT32)
    return emit("DequantizeLinear", x, step, np.zeros(step.dims, x.dtype), axis=0, dtype=FLOAT32, dims=x.dims)


def _quantized(x: Tensor, step: Any, dtype: np.dtype) -> Tensor:
    if dtype in BYTES:
        return emit("QuantizeLinear", x, tensor(step, FLOAT32), np.zeros((), dtype), dtype=dtype, dims=x.dims)
    whole = xp.rint((x / step).astype(np.float64)).clip(-(2**31), 2**31 - 1).astype(INT32)
    whole.unrounded = x, step
    return whole


def _with_range(x: Tensor, *ends: Any) -> list[Tensor]:
    return [x, *(tensor(end, FLOAT32).reshape(1) for end in ends)]


def _to_bytes(op: Any, x: Tensor, ends: Any, steps: Any) -> list[Tensor]:
    dtype, size = op.output_dtype(), _magnitude(*ends)
    return _with_range(
        _quantized(x, _step(dtype, 0, size, steps), dtype), *ends if dtype == UINT8 else (-size, size)
    )


@rule("_contrib_quantize")
def _quantize(op: Any, data: Tensor, *ends: Tensor) -> list[Tensor]:
    return _to_bytes(op, data, ends, LARGEST)


@rule("_contrib_quantize_v2")
def _quantize_v2(op: Any, data: Tensor) -> list[Tensor]:
    if data.dtype in BYTES:
        size = STEPS[data.dtype]
        return _with_range(data, *op.calibration() or (-size if data.dtype == INT8 else 0, size))
    return _to_bytes(op, data, op.calibration() or (data.min(), data.max()), STEPS)


@rule("_contrib_requantize")
def _requantize(op: Any, data: Tensor, *ends: Tensor) -> list[Tensor]:
    x = _dequantize(op, data, *ends)
    size = _magnitude(*op.calibration() or (x.min(), x.max()))
    return _to_bytes(op, x, (0, size), LARGEST)


@rule("_contrib_dequantize")
def _dequantize(op: Any, data: Tensor, low: Tensor, high: Tensor) -> Tensor:
    return _dequantized(data, _magnitude(low, high) / STEPS[data.dtype])


@rule("_contrib_quantized_act _contrib_quantized_pooling")
def _within_range(op: Any, data: Tensor, *ends: Tensor) -> list[Tensor]:
    x = _dequantized(data, 1)  # the step makes no difference
    y = layers.pooling(op, x) if hasattr(op, "pool_type") else emit("Relu", x, dims=x.dims)
    return [_quantized(y, 1, data.dtype), *ends]


@rule("_contrib_quantized_flatten")
def _flatten(op: Any, data: Tensor, *ends: Tensor) -> list[Tensor]:
    return [flat_rows(data), *ends]


@rule("_contrib_quantized_embedding")
def _embedding(op: Any, data: Tensor, weight: Tensor, *ends: Tensor) -> list[Tensor]:
    return [weight.take(op.rows(xp, data), 0), *ends]


@rule("_contrib_quantized_batch_norm")
def _batch_norm(op: Any, data: Tensor, *rest: Tensor) -> list[Tensor]:
    supported(op.calibration(), "no calibrated range")
    step, ends = _step(INT8, *rest[4:]), op.calibration()
    if data.dtype == UINT8:
        data = _quantized(_dequantized(data, STEPS[INT8] / STEPS[UINT8]), 1, INT8)
    y = layers.batch_norm(op, _dequantized(data, step), *rest[:4])
    return _with_range(_quantized(y, _step(INT8, *ends), INT8), *ends)


@rule("_contrib_quantized_concat")
def _concat(op: Any, *inputs: Tensor, out_dtype: Any) -> list[Tensor]:
    arrays, lows, highs = inputs[: op.num_args], inputs[op.num_args :: 2], inputs[op.num_args + 1 :: 2]
    low: Any = 0
    high: Any = 0
    for own in zip(lows, highs):
        low, high = xp.minimum(own[0], low), xp.maximum(own[1], high)
    parts = [_dequantized(x, _step(x.dtype, *own)) for x, *own in zip(arrays, lows, highs)]
    return _with_range(
        _quantized(xp.concatenate(parts, op.dim), _step(out_dtype, low, high), out_dtype), low, high
    )


@rule("_contrib_quantized_elemwise_add")
def _add(op: Any, lhs: Tensor, rhs: Tensor, *ranges: Tensor, out_dtype: Any) -> list[Tensor]:
    size = _magnitude(*ranges[:2]) + _magnitude(*ranges[2:])
    ends = op.calibration() or (-size, size)
    step = _step(out_dtype, *ends)

    def term(x: Tensor, own: Any) -> Tensor:
        real = _dequantized(x, _step(x.dtype, *own))
        rounds_first = (x.dtype, out_dtype) == (UINT8, INT8)
        return _dequantized(_quantized(real, step, INT8), step) if rounds_first else real

    return _with_range(_quantized(term(lhs, ranges[:2]) + term(rhs, ranges[2:]), step, out_dtype), *ends)


@rule("_contrib_quantized_conv _contrib_quantized_fully_connected")
def _product(op: Any, *inputs: Tensor) -> list[Tensor]:
    given = dict(zip(op.input_names, inputs))
    data, weight = inputs[:2]
    ranges = {
        name: (given[f"min_{name}"], given[f"max_{name}"])
        for name in ("data", "weight", "bias")
        if name in given
    }
    steps = [_step(given[name].dtype, *ranges[name], LARGEST) for name in ("data", "weight")]
    operands = [_dequantized(data, steps[0]), _dequantized(weight, steps[1])]
    if "bias" in given:
        unit = _step(data.dtype, *ranges["data"]) * _step(INT8, *ranges["weight"])
        bias = xp.trunc(given["bias"].astype(FLOAT32) * (_step(INT8, *ranges["bias"]) / unit))
        operands.append(_dequantized(bias.astype(INT32), steps[0] * steps[1]))
    y = (layers.convolution if hasattr(op, "kernel") else layers.fully_connected)(op, *operands)
    size = _product_size(data.dtype, ranges["data"], ranges["weight"])
    return _with_range(_quantized(y, steps[0] * steps[1], INT32), -size, size)


@rule("_sg_mkldnn_conv _sg_mkldnn_fully_connected")
def _fused(op: Any, *inputs: Tensor, out_dtype: Any) -> Any:
    given, steps = dict(zip(op.input_names, inputs)), op.steps
    arrays = {name: x.value for name, x in given.items() if not name.startswith(("data", "sum"))}
    supported(all(value is not None for value in arrays.values()), "weights that are inputs")
    weight, bias = op._folded(np, *map(arrays.get, ("weight", "bias", "gamma", "beta", "mean", "var")))
    x, addend = given["data"], given.get("sum")
    operands = [constant(each) for each in (weight, bias) if each is not None]
    if op.quantized:
        ends = given["data_min"], given["data_max"]
        step = _step(x.dtype, *ends)
        whole = op.whole_weights(np, arrays, np.float32(1 if step.value is None else 1 / step.value))
        if weight.dtype != INT8:
            weight = np.rint(weight * along(np.asarray(whole.scale), 0, weight.ndim)).clip(-128, 127)
        unit = step * constant(1 / whole.scale, FLOAT32)
        bias = xp.rint(constant(np.broadcast_to(whole.bias, len(weight)), FLOAT32) / unit).astype(INT32)
        operands = [_dequantized(constant(weight, INT8), 1 / whole.scale), _dequantized(bias, unit)]
        size = _product_size(x.dtype, ends, (0, whole.magnitude))
        x = _dequantized(x, step)
        if addend is not None:
            addend = _dequantized(addend, _step(addend.dtype, given["sum_min"], given["sum_max"]))
    y = _applied(steps.before, _applied(steps.layer, x, *operands))
    y = _applied(steps.after, y if addend is None else y + addend)
    if out_dtype == FLOAT32:
        return y
    if out_dtype == INT32:
        return _with_range(_quantized(y, unit, INT32), -size, size)
    step = _step(out_dtype, *op.calibration())
    if addend is not None and op.adds_in_place() and {given["sum"].dtype, out_dtype} == {INT8, UINT8}:
        y = xp.minimum(y, 127 * step) if out_dtype == UINT8 else xp.maximum(y, 0 * step)
    return _with_range(_quantized(y, step, out_dtype), *op.calibration())


@rule("_sg_mkldnn_selfatt_qk _sg_mkldnn_selfatt_valatt")
def _attention(op: Any, *inputs: Tensor, out_dtype: Any) -> Any:
    arrays, ends = inputs[: len(op.operands)], inputs[len(op.operands) :]
    if not op.quantized:
        return _applied(op._float_operator(), *arrays)
    steps = _step(INT8, *ends[:2]), _step(arrays[-1].dtype, *ends[-2:])
    y = _applied(op._float_operator(), *map(_dequantized, arrays, steps))
    if out_dtype == INT32:
        size = _product_size(arrays[-1].dtype, ends[-2:], ends[:2])
        return _with_range(_quantized(y, steps[0] * steps[1], INT32), -size, size)
    if out_dtype == INT8:
        return _with_range(_quantized(y, _step(INT8, *op.calibration()), INT8), *op.calibration())
    return y


def _product_size(dtype: np.dtype, data_range: Any, weight_range: Any) -> Any:
    return product_magnitude(dtype, _magnitude(*data_range), _magnitude(*weight_range))  # type: ignore[arg-type]


def _applied(op: Any, x: Tensor, *weights: Tensor) -> Tensor:
    return x if op is None else rule_for(type(op))(op, x, *weights)
