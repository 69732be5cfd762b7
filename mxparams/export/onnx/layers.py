"""Rules for the layers of neural networks."""

import math
from typing import Any

import numpy as np

from mxparams.export.onnx import xp
from mxparams.export.onnx.shaping import drawn, flat_rows, tensor_product
from mxparams.export.onnx.table import rule, supported, traced
from mxparams.export.onnx.tensor import Tensor, constant, dims_of, elementwise, emit, is_fixed, real, tensor
from mxparams.ops.dtypes import FLOAT32, INT32, INT64
from mxparams.ops.nn.activation import _aligned
from mxparams.ops.shapes import replaced
from mxparams.ops.tensor.products import transposed
from mxparams.ops.vision.sampling import BilinearSampler, grid_points

# Activations.

_ACTIVATIONS = {"relu": "Relu", "sigmoid": "Sigmoid", "softrelu": "Softplus", "softsign": "Softsign"}
_ACTIVATIONS |= {"tanh": "Tanh", "erf": "Erf", "LogisticRegressionOutput": "Sigmoid"}


@rule("Activation relu sigmoid softsign erf LogisticRegressionOutput")
def _activation(op: Any, data: Tensor) -> Tensor:
    kind = _ACTIVATIONS[getattr(op, "act_type", None) or op.name.removeprefix("_npx_")]
    return elementwise(kind, data if kind == "Relu" else real(data))


@rule("LeakyReLU")
def _leaky_relu(op: Any, data: Tensor, gamma: Tensor | None = None) -> Any:
    if gamma is not None:
        if gamma.ndim == 1:
            return elementwise("PRelu", data, _along(gamma, min(data.ndim - 1, 1), data.ndim))
        return elementwise(
            "PRelu", data, gamma.reshape(_aligned(*(tuple(map(int, x.shape)) for x in (gamma, data))))
        )
    if op.act_type == "gelu":
        return data * (xp.erf(data / math.sqrt(2)) + 1) * 0.5
    if op.act_type == "rrelu":
        slope = (op.lower_bound + op.upper_bound) / 2
        return elementwise("LeakyRelu", data, alpha=slope), xp.full_like(data, slope)
    if op.act_type == "selu":
        return elementwise("Selu", data)
    return elementwise("Elu" if op.act_type == "elu" else "LeakyRelu", data, alpha=op.slope)


@rule("_contrib_div_sqrt_dim")
def _div_sqrt_dim(op: Any, data: Tensor) -> Tensor:
    size = data.shape[-1] if data.ndim else 1
    return data / (math.sqrt(size) if is_fixed([size]) else xp.sqrt(size).astype(real(data).dtype))


@rule("softmax softmin log_softmax")
def _softmax(op: Any, data: Tensor, length: Tensor | None = None) -> Tensor:
    scores = op._scores(data)
    if length is None:
        return elementwise("LogSoftmax" if op.log else "Softmax", scores, axis=op.axis)
    used = op._used(xp, length, scores.shape)
    return xp.where(used, elementwise("Softmax", xp.where(used, scores, -math.inf), axis=op.axis), 0)


@rule("SoftmaxActivation")
def _softmax_activation(op: Any, data: Tensor) -> Tensor:
    return elementwise("Softmax", data, axis=op._axis())


@rule("SoftmaxOutput")
def _softmax_output(op: Any, data: Tensor) -> Tensor:
    if op.multi_output or op.preserve_shape:
        return elementwise("Softmax", data, axis=1 if op.multi_output else -1)
    rows = elementwise("Softmax", flat_rows(data), axis=1)
    return rows if data.ndim == 2 else rows.reshape(data.shape)


@rule("LinearRegressionOutput MAERegressionOutput SVMOutput MakeLoss")
def _identity(op: Any, data: Tensor) -> Tensor:
    return data


@rule("Dropout")
def _dropout(op: Any, data: Tensor) -> Tensor:
    if not op.has_effects(False):
        return data
    return xp.where(drawn("RandomUniform", op._mask_shape(data.shape)) < 1 - op.p, data / (1 - op.p), 0)


# Products.


@rule("FullyConnected")
def fully_connected(op: Any, data: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    x = data if data.ndim > 1 and not op.flatten else flat_rows(data) if op.flatten else data[None]
    bias = None if bias is None else bias.ravel()
    if x.ndim == 2:
        return emit("Gemm", x, weight, bias, transB=1, dims=(x.dims[0], op.num_hidden))
    return x @ weight.T if bias is None else x @ weight.T + bias


@rule("dot")
def _dot(op: Any, lhs: Tensor, rhs: Tensor) -> Tensor:
    lhs, rhs = xp.moveaxis(lhs, 0, -op.transpose_a), xp.moveaxis(rhs, -op.transpose_b, 0)
    return tensor_product(lhs, rhs, 1)


@rule("batch_dot")
def _batch_dot(op: Any, lhs: Tensor, rhs: Tensor) -> Tensor:
    return transposed(lhs, op.transpose_a) @ transposed(rhs, op.transpose_b)


@rule("_contrib_interleaved_matmul_selfatt_qk _contrib_interleaved_matmul_encdec_qk")
def _attention_scores(op: Any, first: Tensor, second: Tensor | None = None) -> Tensor:
    parts = op.split(first, 3) if second is None else (op.split(first, 1)[0], op.split(second, 2)[0])
    scores = _div_sqrt_dim(op, parts[0]) @ transposed(parts[1])
    return scores.reshape(-1, *scores.shape[2:])


@rule("_contrib_interleaved_matmul_selfatt_valatt _contrib_interleaved_matmul_encdec_valatt")
def _attention_values(op: Any, projections: Tensor, attention: Tensor) -> Tensor:
    values = op.weigh_values(projections, attention)
    return values.reshape(*values.shape[:2], projections.shape[2] // op.kinds)


# Windows.


def _geometry(window: Any, ends: Any = None) -> dict[str, Any]:
    kernel, stride, _, pad = map(list, zip(*window))
    return dict(kernel_shape=kernel, strides=stride, pads=pad + (ends or pad))


@rule("Convolution")
def convolution(op: Any, data: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return _filtered("Conv", op, op.window, data, weight, bias)


@rule("Deconvolution")
def _deconvolution(op: Any, data: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    window, extra = op.window, [*op.adj] or None
    if any(op.target_shape):
        counts = [*map(int, xp.moveaxis(data, op.channels_at, 1).shape[2:])]
        window = op._output_geometry((1, 1, *counts))[1]["window"]
        extra = [
            size - (n - 1) * a.stride - a.span + 2 * a.pad
            for size, n, a in zip(op.target_shape, counts, window)
        ]
    return _filtered("ConvTranspose", op, window, data, weight, bias, output_padding=extra)


def _filtered(
    kind: str, op: Any, window: Any, data: Tensor, weight: Tensor, bias: Any, **more: Any
) -> Tensor:
    x, w = op._channels_first(xp, data, weight)
    more |= dict(dilations=[axis.dilate for axis in window], group=op.num_group, dims=(None,) * x.ndim)
    return op._in_layout(xp, emit(kind, x, w, bias, **_geometry(window), **more))


@rule("Pooling Pooling_v1")
def pooling(op: Any, data: Tensor) -> Tensor:
    at = op._channel_axis(data.ndim)
    x, kind = xp.moveaxis(data, at, 1), op.pool_type
    if kind == "lp":
        x = x ** op._power()
    if not op.global_pool:
        y = _max_pool(op, x) if kind == "max" else _sum_pool(op, x, average=kind == "avg")
    elif kind in ("max", "avg"):
        y = emit("GlobalMaxPool" if kind == "max" else "GlobalAveragePool", x, dims=(None,) * x.ndim)
    else:
        y = x.sum(range(2, x.ndim), keepdims=True)
    return xp.moveaxis(op._root(xp, y) if kind == "lp" else y, 1, at)


def _end_pads(op: Any) -> list[int]:
    """The padding at the axes' ends with which rounding down gives MXNet's number of windows at any size."""
    if op.pooling_convention == "same":
        return [axis.kernel - 1 - axis.pad for axis in op.window]
    return [axis.pad + (axis.stride - 1) * (op.pooling_convention == "full") for axis in op.window]


def _fits_runtime(op: Any) -> bool:
    return all(0 <= min(a.pad, end) <= max(a.pad, end) < a.kernel for a, end in zip(op.window, _end_pads(op)))


def _padded(x: Tensor, margins: Any, value: float = 0) -> Tensor:
    return xp.pad(x, [(0, 0), (0, 0), *margins], constant_values=value)


def _unpadded_pool(kind: str, op: Any, x: Tensor) -> Tensor:
    return emit(kind, x, dims=(None,) * x.ndim, **_geometry([axis._replace(pad=0) for axis in op.window]))


def _max_pool(op: Any, x: Tensor) -> Tensor:
    pads, ends = [axis.pad for axis in op.window], _end_pads(op)
    if op.name == "Pooling_v1" and op._pads_with_zeros():
        return _max_pool(op.configure(op.settings() | {"pad": ()}), _padded(x, zip(pads, pads)))
    if _fits_runtime(op):
        return emit("MaxPool", x, dims=(None,) * x.ndim, **_geometry(op.window, ends))
    return _unpadded_pool("MaxPool", op, _padded(x, zip(pads, ends), np.finfo(x.dtype).min))


def _sum_pool(op: Any, x: Tensor, average: bool) -> Tensor:
    pads, ends, area = [axis.pad for axis in op.window], _end_pads(op), math.prod(op.kernel)
    counted = [*map(op._counted_margin, op.window)]
    counts_all = not average or all(margin >= max(*pair) for margin, *pair in zip(counted, pads, ends))
    if _fits_runtime(op) and (counts_all or not any(counted)):
        geometry = _geometry(op.window, ends)
        mean = emit("AveragePool", x, count_include_pad=counts_all, dims=(None,) * x.ndim, **geometry)
    else:
        mean = _unpadded_pool("AveragePool", op, _padded(x, zip(pads, ends)))
        if not counts_all:  # divide by the share of each window that counts
            inside = [(min(margin, pad), min(margin, end)) for margin, pad, end in zip(counted, pads, ends)]
            outside = [(pad - low, end - high) for (low, high), pad, end in zip(inside, pads, ends)]
            ones = _padded(_padded(xp.ones((1, 1, *x.shape[2:]), x.dtype), inside, 1), outside)
            mean = mean / xp.maximum(_unpadded_pool("AveragePool", op, ones), 1 / area)
    return mean if average else mean * area


# Sizes of pictures.


def _resized(x: Tensor, sizes: Any, **how: str) -> Tensor:
    shape = (*x.shape[:2], *sizes)
    return emit("Resize", x, None, None, shape, dims=dims_of(shape), **how)


@rule("UpSampling")
def _upsampling(op: Any, *data: Tensor) -> Tensor:
    if op.sample_type == "bilinear":
        return _deconvolution(op._deconvolution(data[1]), *data)
    how: Any = dict(mode="nearest", coordinate_transformation_mode="asymmetric", nearest_mode="floor")
    scales = constant([1, 1, op.scale, op.scale], FLOAT32)
    sizes = [size * op.scale for size in data[0].shape[2:]]
    first = emit("Resize", data[0], None, scales, dims=data[0].dims[:2] + dims_of(sizes), **how)
    others = [_resized(image, sizes, **how) for image in data[1:]]
    return sum(others, first) if op.multi_input_mode == "sum" else xp.concatenate([first, *others], 1)


@rule("GridGenerator")
def _affine_grid(op: Any, matrices: Tensor) -> Tensor:
    supported(op.transform_type == "affine", "warp")
    points = grid_points(np, op.target_shape, matrices)
    return (matrices.reshape([-1, 3]) @ constant(points, points.dtype)).reshape([-1, 2, *op.target_shape])


@rule("SpatialTransformer")
def _spatial_transformer(op: Any, data: Tensor, loc: Tensor) -> Tensor:
    return traced(BilinearSampler.configure({}), data, _affine_grid(op, loc))


@rule("_contrib_BilinearResize2D")
def _bilinear_resize(op: Any, data: Tensor, like: Tensor | None = None, *, out_shape: Any) -> Tensor:
    sizes = out_shape[2:] if like is None else like.shape[2:]
    if like is None and not is_fixed(sizes):
        sizes = [_scaled_size(op, *pair) for pair in zip(data.shape[2:], (op.scale_height, op.scale_width))]
    alignment = "align_corners" if op.align_corners else "pytorch_half_pixel"
    return _resized(data, sizes, mode="linear", coordinate_transformation_mode=alignment)


def _scaled_size(op: Any, size: Any, scale: float) -> Any:
    if not op._scales:
        return size + (size + ("odd" in op.mode)) % 2 * (1 if op.mode.endswith("up") else -1)
    spare = size % 2 if op.mode == "odd_scale" else 0
    return (tensor(size - spare, FLOAT32) * scale).astype(INT64) + spare


@rule("_contrib_AdaptiveAvgPooling2D")
def _adaptive_pooling(op: Any, data: Tensor) -> Tensor:
    if op.new_size(None) == (1, 1):
        return emit("GlobalAveragePool", data, dims=(*data.dims[:2], 1, 1))
    if is_fixed(data.dims[2:]) and not np.remainder(data.dims[2:], op.new_size(None)).any():
        cell = np.floor_divide(data.dims[2:], op.new_size(None)).tolist()
        return emit(
            "AveragePool", data, kernel_shape=cell, strides=cell, dims=data.dims[:2] + op.new_size(None)
        )
    down, across = (_averaging(*pair, data.dtype) for pair in zip(data.shape[2:], op.new_size(None)))
    return down @ data @ across.T


def _averaging(old: Any, new: int, dtype: Any) -> Tensor:
    """The matrix in which each row averages the places that its cell touches."""
    cells, places = xp.arange(new)[:, None], xp.arange(old)
    touches = ((places * new < (cells + 1) * old) & (cells * old < (places + 1) * new)).astype(dtype)
    return touches / touches.sum(1, keepdims=True)


# Normalization.


def _along(x: Tensor, axis: int, ndim: int) -> Tensor:
    return x.reshape(replaced((1,) * ndim, axis % ndim, -1))


@rule("BatchNorm BatchNorm_v1 _contrib_SyncBatchNorm _contrib_BatchNormWithReLU")
def batch_norm(op: Any, data: Tensor, gamma: Tensor, beta: Tensor, mean: Tensor, var: Tensor) -> Any:
    x, at = data.astype(mean.dtype), op._channel_axis(data.ndim)
    if op.fix_gamma:  # whatever is stored
        gamma = (
            xp.ones_like(gamma) if not is_fixed(gamma.dims) else constant(np.ones(gamma.dims, gamma.dtype))
        )
    if at == 1:
        y = emit("BatchNormalization", x, gamma, beta, mean, var, epsilon=op.eps, dims=x.dims)
    else:
        shift, scale, offset = (_along(v, at, x.ndim) for v in (mean, gamma / xp.sqrt(var + op.eps), beta))
        y = (x - shift) * scale + offset
    if op.name.endswith("WithReLU"):
        y = elementwise("Relu", y)
    if not op.output_mean_var:
        return y
    return y, mean, 1 / xp.sqrt(var + op.eps) if hasattr(op, "axis") else var


@rule("LayerNorm InstanceNorm GroupNorm")
def _standardize(op: Any, data: Tensor, gamma: Tensor, beta: Tensor) -> Any:
    is_plain = len(op.output_names) == 1
    if is_plain and op.name == "InstanceNorm" and data.dtype == FLOAT32:
        return emit("InstanceNormalization", data, gamma, beta, epsilon=op.eps, dims=data.dims)
    if is_plain and op.within == (1,) and op.axis % data.ndim == data.ndim - 1:
        return emit("LayerNormalization", data, gamma, beta, epsilon=op.eps, dims=data.dims)
    groups = getattr(op, "num_groups", data.shape[min(1, data.ndim - 1)])
    x = data.reshape(op.viewed(data.shape) if op.within == (1,) else (data.shape[0], groups, -1))
    mean = x.mean(op.within, True)
    std = xp.sqrt(xp.square(x - mean).mean(op.within, True) + op.eps)
    y = ((x - mean) / std * _along(gamma, 1, 3) + _along(beta, 1, 3)).reshape(data.shape)
    if is_plain:
        return y
    shape = op.statistics_shape(data.shape) if op.within == (1,) else x.shape[:2]
    return y, mean.reshape(shape), std.reshape(shape)


@rule("L2Normalization")
def _l2_normalization(op: Any, data: Tensor) -> Tensor:
    return data / xp.sqrt((data * data).sum(op._axes(data), keepdims=True) + op.eps)


@rule("LRN")
def _local_response_norm(op: Any, data: Tensor) -> Tensor:
    return elementwise("LRN", data, alpha=op.alpha, beta=op.beta, bias=op.knorm, size=op.nsize)


# Recurrent layers.

CELLS: dict[str, tuple[str, list[int], Any]] = {  # ONNX's operator, its order of our gates, its activation
    "lstm": ("LSTM", [0, 3, 1, 2], None),
    "gru": ("GRU", [1, 0, 2], None),
    "rnn_relu": ("RNN", [0], "Relu"),
    "rnn_tanh": ("RNN", [0], "Tanh"),
}


@rule("RNN")
def _rnn(op: Any, data: Tensor, parameters: Tensor, *rest: Tensor) -> list[Tensor]:
    supported(not op.projection_size, "projection_size")
    supported(op.lstm_state_clip_min is None and op.lstm_state_clip_max is None, "clipping of the state")
    kind, gates, activation = CELLS[op.mode]
    states, lengths = (rest[:-1], rest[-1].astype(INT32)) if op.use_sequence_length else (rest, None)
    rows = np.arange(len(gates) * op.state_size).reshape(len(gates), -1)[gates].ravel()
    options = dict(
        hidden_size=op.state_size,
        direction="bidirectional" if op.bidirectional else "forward",
        activations=activation and [activation] * op.directions,
        linear_before_reset=kind == "GRU" or None,
    )
    sweeps, lasts = op._unpack(parameters, int(data.shape[2])), []
    for layer in range(op.num_layers):
        own = slice(layer * op.directions, (layer + 1) * op.directions)
        w, r, *biases = (
            xp.stack([getattr(sweep, part).take(rows, 0) for sweep in sweeps[own]])
            for part in ("i2h", "h2h", "i2h_bias", "h2h_bias")
        )
        firsts = [state[own] if op.num_layers > 1 else state for state in states]
        dims = [(data.dims[0], op.directions, data.dims[1], op.state_size), *(x.dims for x in firsts)]
        inputs = data, w, r, xp.concatenate(biases, 1), lengths, *firsts
        y, *last = emit(kind, *inputs, dtype=[None] * len(dims), dims=dims, **options)
        data = y[:, 0] if op.directions == 1 else y.swapaxes(1, 2).reshape(*data.shape[:2], 2 * op.state_size)
        lasts.append(last)
    return [data, *map(xp.concatenate, zip(*lasts))][: len(op.output_names)]
