"""Rules for the layers of neural networks. Those with stored weights become modules."""

import math
from typing import Any

import numpy as np

from mxparams.export.torch.source import Layer, Pattern, rule, supported
from mxparams.export.torch.text import Code, Size, Tensor, call, cast, literal, unless
from mxparams.ops.dtypes import FLOAT32, INT64


def _are_stored(*weights: Tensor | None) -> bool:
    return all(weight is None or weight.weight for weight in weights)


def _new(kind: str, dtype: np.dtype, *args: Any, **options: Any) -> Code:
    return call(f"nn.{kind}", *args, **options, dtype=None if dtype == FLOAT32 else dtype)


def _along(axis: int, wanted: int, x: Tensor, function: Any) -> Code:
    """`function(x)`, for one that needs an axis of x in another place."""
    if (axis - wanted) % x.ndim == 0:
        return function(x)
    return call(f"{function(call(f'{x}.movedim', axis, wanted))}.movedim", wanted, axis)


def indices(x: Tensor) -> Code:
    """A tensor as PyTorch's indices."""
    return x if x.dtype == INT64 else cast(f"{x}", INT64)


_ACTIVATIONS = {"relu": "F.relu", "sigmoid": "torch.sigmoid", "tanh": "torch.tanh"}
_ACTIVATIONS |= {"softrelu": "F.softplus", "softsign": "F.softsign", "gelu": "F.gelu", "selu": "F.selu"}


@rule("Activation LeakyReLU")
def _activation(layer: Layer, x: Tensor, gamma: Tensor | None = None) -> Code:
    op = layer.op
    if gamma is not None:
        supported(gamma.ndim == 1 and gamma.shape[0] in (1, *x.shape[1:2]), "a slope that is not by channel")
        if not gamma.weight:
            return call("F.prelu", x, gamma)
        return call(layer.module(_new("PReLU", gamma.dtype, *gamma.shape), weight=gamma), x)
    supported(op.act_type != "rrelu", "rrelu")
    if op.act_type in ("leaky", "elu"):
        return call("F.elu" if op.act_type == "elu" else "F.leaky_relu", x, op.slope)
    return call(_ACTIVATIONS[op.act_type], x)


@rule("softmax softmin log_softmax")
def _softmax(layer: Layer, x: Tensor, length: Tensor | None = None) -> Code:
    op, scores = (
        layer.op,
        x if layer.op.temperature in (None, 1) else Code(f"{x} / {literal(layer.op.temperature)}"),
    )
    options = {"dim": op.axis, "dtype": None if layer.dtype == x.dtype else layer.dtype}
    if length is None:
        return call(f"F.{op.name}", scores, **options)
    supported(op.name == "softmax" and op.axis % x.ndim == x.ndim - 1 > 0, "lengths, but along the last axis")
    unused = Code(f"{call('torch.arange', x.size(-1), device=Code(f'{x}.device'))} >= {length}[..., None]")
    masked = call(f"{scores if scores is x else f'({scores})'}.masked_fill", unused, -math.inf)
    return call(f"{call('F.softmax', masked, **options)}.nan_to_num")  # a length of 0 gives zeros


@rule("SoftmaxOutput SoftmaxActivation")
def _probabilities(layer: Layer, x: Tensor) -> Code:
    op = layer.op
    by_channel = op.mode == "channel" if op.name == "SoftmaxActivation" else op.multi_output
    if by_channel or x.ndim <= 2 or op.name == "SoftmaxActivation" or op.preserve_shape:
        supported(x.ndim > 1, "one axis")
        return call("F.softmax", x, dim=1 if by_channel else -1)
    return Code(f"F.softmax({x}.flatten(1), dim=1).view_as({x})")


@rule("Dropout")
def _dropout(layer: Layer, x: Tensor) -> Code:
    op = layer.op
    is_on = None if op.mode == "always" else Code("self.training")
    if op.axes:
        shape = tuple(1 if axis in op.axes else size for axis, size in enumerate(x.sizes))
        return Code(f"{x} * {call('F.dropout', call(f'{x}.new_ones', shape), op.p, training=is_on)}")
    return call(layer.module(call("nn.Dropout", op.p)), x) if is_on else call("F.dropout", x, op.p)


@rule("FullyConnected")
def _fully_connected(layer: Layer, x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Code:
    supported(x.ndim > 1 and (bias is None or bias.ndim == 1), "data of one axis, or a bias of two")
    rows = call(f"{x}.flatten", 1) if layer.op.flatten and x.ndim > 2 else x
    if not _are_stored(weight, bias):
        return call("F.linear", rows, weight, bias)
    linear = _new("Linear", weight.dtype, *weight.shape[::-1], bias=unless(True, bias is not None))
    return call(layer.module(linear, weight=weight, bias=bias), rows)


@rule("Embedding _contrib_SparseEmbedding")
def _embedding(layer: Layer, x: Tensor, weight: Tensor) -> Code:
    rows = call(f"{indices(x)}.clamp", 0, weight.shape[0] - 1)  # padding and unknown ids rely on it
    if not weight.weight:
        return call("F.embedding", rows, weight)
    return call(layer.module(_new("Embedding", weight.dtype, *weight.shape), weight=weight), rows)


def _geometry(window: Any) -> tuple[Any, dict[str, Any]]:
    kernel, stride, dilate, pad = zip(*window)
    return unless(0, kernel), {
        "stride": unless(1, stride),
        "padding": unless(0, pad),
        "dilation": unless(1, dilate),
    }


@rule("Convolution Deconvolution")
def _convolution(layer: Layer, x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Code:
    op, is_transposed = layer.op, layer.op.name == "Deconvolution"
    supported(op.channels_at == 1, "channels last")
    kernel, options = _geometry(op.window)
    if is_transposed:
        supported(not any(op.target_shape), "target_shape")
        options["output_padding"] = unless(0, op.adj or 0)
    options["groups"] = unless(1, op.num_group)
    if not _are_stored(weight, bias):
        return call(f"F.conv{'_transpose' * is_transposed}{len(op.kernel)}d", x, weight, bias, **options)
    kind = f"Conv{'Transpose' * is_transposed}{len(op.kernel)}d"
    options["bias"] = unless(True, bias is not None)
    return call(
        layer.module(
            _new(kind, weight.dtype, x.shape[1], op.num_filter, kernel, **options), weight=weight, bias=bias
        ),
        x,
    )


@rule("Pooling")
def _pooling(layer: Layer, x: Tensor) -> Code:
    op = layer.op
    supported(op._channel_axis(x.ndim) == 1 and op.pool_type != "lp", "channels last, or pool_type lp")
    if op.global_pool:
        method = {"max": "amax", "avg": "mean", "sum": "sum"}[op.pool_type]
        return call(f"{x}.{method}", tuple(range(2, x.ndim)), keepdim=True)
    supported(op.pooling_convention != "same", "pooling_convention same")
    rounds_up, (kernel, options) = op.pooling_convention == "full", _geometry(op.window)
    options["stride"] = None if (options["stride"] or 1) == kernel else options["stride"] or 1
    # PyTorch has no window that begins in the padding at the end, nor one that is mostly padding.
    if all(2 * a.pad <= a.kernel and (not rounds_up or a.stride + a.pad <= a.kernel) for a in op.window):
        source, options["ceil_mode"] = Code(f"{x}"), rounds_up or None
    else:
        supported(op.pool_type == "max", "an average over windows that PyTorch lacks")
        margins = [(a.pad, a.pad + (a.stride - 1) * rounds_up) for a in reversed(op.window)]
        source = call("F.pad", x, sum(margins, ()), value=Code(f"torch.finfo({x}.dtype).min"))
        options["padding"] = None
    if op.pool_type == "max":
        return call(f"F.max_pool{x.ndim - 2}d", source, kernel, **options)
    if op.pool_type == "sum":
        supported(x.ndim > 3, "sums along one axis")
        options["divisor_override"] = 1
    elif op.count_include_pad is False:
        options["count_include_pad"] = False
    return call(f"F.avg_pool{x.ndim - 2}d", source, kernel, **options)


@rule("_contrib_AdaptiveAvgPooling2D")
def _adaptive_pooling(layer: Layer, x: Tensor) -> Code:
    return call("F.adaptive_avg_pool2d", x, layer.shape[2:])


@rule("UpSampling")
def _upsampling(layer: Layer, x: Tensor, *more: Tensor) -> Code:
    op, channels = layer.op, x.shape[1]
    if op.sample_type == "bilinear":  # its filter is a weight
        return call("F.conv_transpose2d", x, more[0], stride=op.scale, padding=op.scale // 2, groups=channels)
    parts = [call("F.interpolate", y, scale_factor=layer.shape[2] // y.shape[2]) for y in (x, *more)]
    supported(all(y.shape[2] * x.shape[3] == y.shape[3] * x.shape[2] for y in more), "unequal factors")
    return (
        Code(" + ".join(parts))
        if op.multi_input_mode == "sum" or not more
        else call("torch.cat", parts, dim=1)
    )


def _affine_grid(layer: Layer, theta: Tensor) -> Code:
    supported(layer.op.transform_type == "affine" and min(layer.shape[2:]) > 1, "warp, or a size of 1")
    size = (theta.size(0), 1, *layer.shape[2:])
    return call("F.affine_grid", call(f"{theta}.view", -1, 2, 3), size, align_corners=True)


@rule("GridGenerator")
def _grid(layer: Layer, theta: Tensor) -> Code:
    return call(f"{_affine_grid(layer, theta)}.permute", 0, 3, 1, 2)


@rule("BilinearSampler SpatialTransformer")
def _sampler(layer: Layer, x: Tensor, where: Tensor) -> Code:
    is_grid = layer.op.name == "BilinearSampler"
    grid = call(f"{where}.permute", 0, 2, 3, 1) if is_grid else _affine_grid(layer, where)
    return call("F.grid_sample", x, grid, align_corners=True)


@rule("_image_to_tensor")
def _to_tensor(layer: Layer, x: Tensor) -> str:
    return f"{x}.movedim(-1, -3).float() / 255"


@rule("_image_normalize")
def _normalize(layer: Layer, x: Tensor) -> str:
    supported(x.dtype.kind == "f", "integers")
    mean, std = (
        f"{call(f'{x}.new_tensor', list(values[: x.shape[-3]]))}[:, None, None]"
        for values in (layer.op.mean, layer.op.std)
    )
    return f"({x} - {mean}) / {std}"


@rule("_contrib_BilinearResize2D")
def _resize(layer: Layer, x: Tensor, like: Tensor | None = None) -> Code:
    op, size = layer.op, layer.shape[2:] if like is None else like.sizes[2:]
    supported(
        op.mode in ("size", "like") and (op.align_corners or 1 not in size), "that mode, or a size of 1"
    )
    if like is None and op._scales:
        scales = zip(x.sizes[2:], (op.scale_height, op.scale_width), size)
        size = tuple(Size(new, f"int({literal(old)} * {literal(scale)})") for old, scale, new in scales)
    return call("F.interpolate", x, size, mode="bilinear", align_corners=layer.op.align_corners)


@rule("BatchNorm BatchNorm_v1 _contrib_SyncBatchNorm _contrib_BatchNormWithReLU")
def _batch_norm(layer: Layer, x: Tensor, gamma: Tensor, beta: Tensor, mean: Tensor, var: Tensor) -> Code:
    op, kind = layer.op, f"BatchNorm{max(x.ndim - 2, 1)}d"
    supported(
        _are_stored(gamma, beta, mean, var) and not op.output_mean_var, "computed weights, or output_mean_var"
    )
    supported(1 < x.ndim < 6, f"{x.ndim} axes")
    options = {
        "eps": unless(1e-5, float(f"{op.eps:.7g}")),
        "momentum": unless(0.1, round(1 - op.momentum, 7)),
    }
    module = layer.module(
        _new(kind, mean.dtype, *mean.shape, **options),
        weight=np.ones(gamma.shape, gamma.dtype) if op.fix_gamma else gamma,  # whatever is stored
        bias=beta,
        running_mean=mean,
        running_var=var,
        num_batches_tracked=np.zeros((), INT64),
    )
    if op.fix_gamma:
        layer.after_module(f"{module}.weight.requires_grad_(False)")

    def normalized(data: Code) -> Code:
        if not op.use_global_stats:
            return call(module, data)
        return call("F.batch_norm", data, mean, var, Code(f"{module}.weight"), beta, eps=options["eps"])

    result = _along(op._channel_axis(x.ndim), 1, x, normalized)
    return call("F.relu", result) if op.name.endswith("WithReLU") else result


@rule("LayerNorm")
def _layer_norm(layer: Layer, x: Tensor, gamma: Tensor, beta: Tensor) -> Code:
    op, eps = layer.op, unless(1e-5, float(f"{layer.op.eps:.7g}"))
    supported(not op.output_mean_var, "output_mean_var")
    if not _are_stored(gamma, beta):
        return _along(
            op.axis, -1, x, lambda data: call("F.layer_norm", data, gamma.shape, gamma, beta, eps=eps)
        )
    module = layer.module(_new("LayerNorm", gamma.dtype, *gamma.shape, eps=eps), weight=gamma, bias=beta)
    return _along(op.axis, -1, x, lambda data: call(module, data))


@rule("InstanceNorm GroupNorm")
def _group_norm(layer: Layer, x: Tensor, gamma: Tensor, beta: Tensor) -> Code:
    supported(len(layer.op.output_names) == 1, "output_mean_var")
    groups, channels = (
        gamma.shape[0],
        x.shape[1],
    )  # MXNet has a scale for each group, and not for each channel
    each = [
        v if groups == channels else call(f"{v}.repeat_interleave", channels // groups) for v in (gamma, beta)
    ]
    return call("F.group_norm", x, groups, *each, eps=layer.op.eps)


@rule("L2Normalization")
def _l2_normalization(layer: Layer, x: Tensor) -> str:
    squares = call(f"{x}.square().sum", tuple(layer.op._axes(x)), keepdim=True)
    return f"{x} / torch.sqrt({squares} + {literal(layer.op.eps)})"


@rule("LRN")
def _local_response_norm(layer: Layer, x: Tensor) -> Code:
    return call("F.local_response_norm", x, layer.op.nsize, layer.op.alpha, layer.op.beta, layer.op.knorm)


_RECURRENT_PARTS = {"i2h": "weight_ih", "h2h": "weight_hh", "projection": "weight_hr"}
_RECURRENT_PARTS |= {"i2h_bias": "bias_ih", "h2h_bias": "bias_hh"}


@rule("RNN")
def _rnn(layer: Layer, x: Tensor, parameters: None, state: Tensor | None, *more: Tensor) -> Pattern:
    op, is_lstm = layer.op, layer.op.mode == "lstm"
    supported(not op.use_sequence_length and op.lstm_state_clip_min is None, "sequence lengths, or clipping")
    weights = {
        f"{part}_l{index // op.directions}{'_reverse' * (index % op.directions)}": getattr(sweep, field)
        for index, sweep in enumerate(op._unpack(layer.value_of("parameters"), x.shape[2]))
        for field, part in _RECURRENT_PARTS.items()
    }
    options = {
        "num_layers": unless(1, op.num_layers),
        "nonlinearity": "relu" if op.mode == "rnn_relu" else None,
        "dropout": op.p if op.p and op.num_layers > 1 else None,
        "bidirectional": op.bidirectional or None,
        "proj_size": op.projection_size,
    }
    module = layer.module(
        _new(op.mode[:4].strip("_").upper(), x.dtype, x.shape[2], op.state_size, **options), **weights
    )
    states = [] if state is None else [(state, *more) if is_lstm else state]
    target = "{}, _" if not op.state_outputs else "{}, ({}, {})" if is_lstm else "{}, {}"
    return Pattern(target, call(module, x, *states))


def _heads(x: Tensor, heads: int, kinds: int, which: int) -> str:
    """One kind of interleaved projections, as (batch, head, time, size)."""
    return f"{x}.unflatten(2, ({heads}, {kinds}, -1))[:, :, :, {which}].permute(1, 2, 0, 3)"


@rule("_contrib_interleaved_matmul_selfatt_qk _contrib_interleaved_matmul_encdec_qk")
def _attention_scores(layer: Layer, x: Tensor, memory: Tensor | None = None) -> str:
    heads, kinds = layer.op.heads, 3 if memory is None else 1
    keys = _heads(x, heads, 3, 1) if memory is None else _heads(memory, heads, 2, 0)
    scores = call("torch.matmul", Code(_heads(x, heads, kinds, 0)), Code(f"{keys}.mT"))
    return f"{scores}.flatten(0, 1).div(({literal(x.size(2) // (heads * kinds))}) ** 0.5)"


@rule("_contrib_interleaved_matmul_selfatt_valatt _contrib_interleaved_matmul_encdec_valatt")
def _attention_values(layer: Layer, x: Tensor, attention: Tensor) -> str:
    heads, kinds = layer.op.heads, layer.op.kinds
    weights = call(f"{attention}.unflatten", 0, (-1, heads))
    values = call("torch.matmul", weights, Code(_heads(x, heads, kinds, kinds - 1)))
    return f"{values}.permute(2, 0, 1, 3).flatten(2)"


def _steps(x: Tensor, axis: int) -> Code:
    return call("torch.arange", x.size(axis), device=Code(f"{x}.device"))


@rule("SequenceMask")
def _sequence_mask(layer: Layer, x: Tensor, length: Tensor | None = None) -> Code:
    if length is None:
        return x
    steps, ends = _steps(x, layer.op.axis), indices(length)
    past = f"{steps} >= {ends}[:, None]" if layer.op.axis else f"{steps}[:, None] >= {ends}"
    return call(f"{x}.masked_fill", Code(f"({past})[:, :{', None' * (x.ndim - 2)}]"), layer.op.value)


@rule("SequenceLast")
def _sequence_last(layer: Layer, x: Tensor, length: Tensor | None = None) -> str:
    axis = layer.op.axis
    places = ["-1", ":"] if length is None else [f"{indices(length)} - 1", _steps(x, 1 - axis)]
    return f"{x}[{', '.join(places[:: 1 - 2 * axis])}]"


@rule("SequenceReverse")
def _sequence_reverse(layer: Layer, x: Tensor, length: Tensor | None = None) -> str:
    if length is None:
        return call(f"{x}.flip", 0)
    steps, ends = f"{_steps(x, 0)}[:, None]", indices(length)
    return f"{x}[torch.where({steps} < {ends}, {ends} - 1 - {steps}, {steps}), {_steps(x, 1)}]"
