"""Rules for importing ONNX's layers. With them, `RULES` is whole."""

import math
from typing import Any

import numpy as np

from mxparams import symbol as sym
from mxparams.export.onnx.import_rules import RULES, apply_operator, declare_family, rule, with_rank
from mxparams.export.onnx.importing import Importer, Known
from mxparams.export.onnx.layers import CELLS
from mxparams.export.onnx.table import supported
from mxparams.symbol import Symbol
from mxparams.symbol.symbol import call


def _margins(
    im: Importer, x: Any, kernel: Any, strides: Any, dilations: Any, pads: Any, auto_pad: str
) -> Any:
    """The padding before and after each axis."""
    if not auto_pad.startswith("SAME"):
        return (pads[: len(kernel)], pads[len(kernel) :]) if pads else ([0] * len(kernel),) * 2
    axes = zip(im.shape(x)[2:], kernel, strides or [1] * len(kernel), dilations or [1] * len(kernel))
    totals = []
    for sizes, extent, stride, dilation in axes:
        supported(stride == 1 or sizes[0] == sizes[1], "auto_pad on a size that may change")
        totals.append(max(-sizes[0] % stride - stride + (extent - 1) * dilation + 1, 0))
    less, more = [total // 2 for total in totals], [total - total // 2 for total in totals]
    return (less, more) if auto_pad == "SAME_UPPER" else (more, less)


def _evened(im: Importer, x: Any, before: Any, after: Any, value: float = 0) -> tuple[Any, Any]:
    """The data and its `pad`, which in MXNet is the same at both ends."""
    return (x, before) if before == after else (RULES["Pad"](im, x, [0, 0, *before, 0, 0, *after], value), ())


@rule("Conv")
def _conv(
    im: Importer,
    x: Any,
    w: Any,
    b: Any = None,
    kernel_shape: Any = None,
    strides: Any = (),
    dilations: Any = (),
    pads: Any = None,
    auto_pad: str = "",
    group: int = 1,
) -> Symbol:
    filters, _, *kernel = (size for size, _ in im.shape(w))
    x, pad = _evened(im, x, *_margins(im, x, kernel, strides, dilations, pads, auto_pad))
    window = dict(kernel=kernel, stride=strides, dilate=dilations, pad=pad)
    return apply_operator(
        im, "Convolution", x, w, b, num_filter=filters, num_group=group, no_bias=b is None, **window
    )


@rule("ConvTranspose")
def _conv_transpose(
    im: Importer,
    x: Any,
    w: Any,
    b: Any = None,
    kernel_shape: Any = None,
    strides: Any = (),
    dilations: Any = (),
    pads: Any = None,
    auto_pad: str = "",
    group: int = 1,
    output_padding: Any = (),
) -> Symbol:
    supported(not auto_pad.startswith("SAME"), "auto_pad")
    _, filters, *kernel = (size for size, _ in im.shape(w))
    before, after = _margins(im, x, kernel, strides, dilations, pads, auto_pad)
    window = dict(
        kernel=kernel,
        stride=strides,
        dilate=dilations,
        pad=before if before == after else (),
        adj=output_padding,
    )
    y = apply_operator(
        im, "Deconvolution", x, w, b, num_filter=filters * group, num_group=group, no_bias=b is None, **window
    )
    return y if before == after else y.slice((0, 0, *before), (None, None, *(-end or None for end in after)))


def _pool(kind: Any) -> Any:
    def apply(
        im: Importer,
        x: Symbol,
        kernel_shape: Any,
        strides: Any = (),
        dilations: Any = (),
        pads: Any = None,
        auto_pad: str = "",
        ceil_mode: int = 0,
        count_include_pad: int = 0,
        storage_order: int = 0,
        p: int = 2,
    ) -> Symbol:
        supported(max(dilations, default=1) == 1, "dilations")
        before, after = _margins(im, x, kernel_shape, strides, (), pads, auto_pad)

        def pooled(data: Symbol) -> Symbol:
            data, pad = _evened(im, data, before, after, -math.inf if kind == "max" else 0)
            return sym.Pooling(
                data,
                kernel=kernel_shape,
                stride=strides,
                pad=pad,
                pool_type=kind,
                p_value=p if kind == "lp" else None,
                pooling_convention="full" if ceil_mode else "valid",
                count_include_pad=bool(count_include_pad),
            )

        y = pooled(x.abs() if kind == "lp" else x)
        if kind == "avg" and before != after and not count_include_pad:
            y = y / pooled(sym.ones_like(x))
        axes = zip(im.shape(x)[2:], im.shape(y)[2:], strides or [1] * len(before), before)
        for axis, (size, count, stride, pad) in enumerate(axes, 2) if ceil_mode else ():
            if (count[0] - 1) * stride >= size[0] + pad:  # ONNX has no window that starts past the data
                supported(size[0] == size[1], "ceil_mode with windows that may start in the padding")
                y = y.slice_axis(axis, 0, -1)
        return y

    return apply


declare_family("MaxPool:max AveragePool:avg LpPool:lp", _pool)
declare_family(
    "GlobalMaxPool:max GlobalAveragePool:avg",
    lambda kind: (
        lambda im, x: sym.Pooling(x, global_pool=True, pool_type=kind, kernel=[1] * (len(im.shape(x)) - 2))
    ),
)


@rule("MaxRoiPool")
def _roi_pool(im: Importer, x: Any, rois: Any, pooled_shape: Any, spatial_scale: float = 1) -> Symbol:
    return apply_operator(im, "ROIPooling", x, rois, pooled_size=pooled_shape, spatial_scale=spatial_scale)


@rule("Gemm")
def _gemm(
    im: Importer,
    a: Any,
    b: Any,
    c: Any = None,
    alpha: float = 1,
    beta: float = 1,
    transA: int = 0,
    transB: int = 0,
    broadcast: int = 1,
) -> Symbol:
    a = im.symbol(a).transpose() if transA else a
    if transB and alpha == beta == 1 and (c is None or im.shape(c) == im.shape(b)[:1]):
        return apply_operator(im, "FullyConnected", a, b, c, num_hidden=im.shape(b)[0][0], no_bias=c is None)
    y = apply_operator(im, "_linalg_gemm2", a, b, transpose_b=bool(transB), alpha=alpha)
    return y if c is None else sym.broadcast_add(y, im.symbol(c) * beta)


@rule("MatMul")
def _matmul(im: Importer, a: Any, b: Any) -> Symbol:
    ranks = len(im.shape(a)), len(im.shape(b))
    if ranks[1] <= 2:
        return apply_operator(im, "dot", a, b)
    a, b = (with_rank(im, x, max(ranks)) for x in (a, b))
    for axis, (left, right) in enumerate(zip(im.shape(a)[:-2], im.shape(b)[:-2])):
        if left != right:
            axes = dict(lhs_axes=(axis,), rhs_axes=(axis,))
            a, b = (
                (call("broadcast_like", a, b, **axes), b)
                if left == (1, 1)
                else (a, call("broadcast_like", b, a, **axes))
            )
    y = call("_linalg_gemm2", a, b)
    return y.squeeze(-2) if ranks[0] == 1 else y


@rule("BatchNormalization")
def _batch_norm(
    im: Importer,
    *inputs: Any,
    epsilon: float = 1e-5,
    momentum: float = 0.9,
    training_mode: int = 0,
    spatial: int = 1,
    is_test: int = 1,
) -> Symbol:
    supported(spatial and not training_mode, "training_mode, or statistics for each place")
    x, *weights = inputs  # each layer needs states of its own, although exporters share equal ones
    weights = [
        im.symbol(w._replace(name=im.unused_name(w.name))) if isinstance(w, Known) else w for w in weights
    ]
    return apply_operator(im, "BatchNorm", x, *weights, eps=epsilon, momentum=momentum, fix_gamma=False)


rule("InstanceNormalization")(
    lambda im, x, w, b, epsilon=1e-5: apply_operator(im, "InstanceNorm", x, w, b, eps=epsilon)
)


@rule("LayerNormalization")
def _layer_norm(
    im: Importer, x: Any, w: Any, b: Any = None, axis: int = -1, epsilon: float = 1e-5, stash_type: int = 1
) -> Symbol:
    w, rank = im.symbol(w), len(im.shape(x))
    b = sym.zeros_like(w) if b is None else im.symbol(b)
    if axis % rank == rank - 1:
        return apply_operator(im, "LayerNorm", x, w, b, eps=epsilon)
    rows = x.reshape((*[0] * (axis % rank), -1))
    return sym.LayerNorm(rows, w.reshape(-1), b.reshape(-1), eps=epsilon).reshape_like(x)


@rule("LRN")
def _lrn(
    im: Importer, x: Symbol, size: int, alpha: float = 1e-4, beta: float = 0.75, bias: float = 1
) -> Symbol:
    return sym.LRN(x, nsize=size, alpha=alpha, beta=beta, knorm=bias)


def _recurrent(kind: str) -> Any:
    def apply(
        im: Importer,
        x: Any,
        w: Any,
        r: Any,
        b: Any = None,
        lengths: Any = None,
        h: Any = None,
        c: Any = None,
        *,
        hidden_size: int,
        direction: str = "forward",
        activations: Any = None,
        linear_before_reset: int = 0,
        layout: int = 0,
        input_forget: int = 0,
    ) -> list[Symbol]:
        named = {name.decode() for name in activations or ()}
        mode = {"LSTM": "lstm", "GRU": "gru"}.get(kind, "rnn_relu" if named == {"Relu"} else "rnn_tanh")
        supported(not named or (kind == "RNN" and named in ({"Relu"}, {"Tanh"})), "other activations")
        supported(
            direction != "reverse" and not layout and not input_forget, "reverse, layout or input_forget"
        )
        supported(kind != "GRU" or linear_before_reset, "a GRU without linear_before_reset")
        supported(not any(isinstance(each, Symbol) for each in (w, r, b)), "weights that depend on the data")
        sweeps, order = len(w.array), np.argsort(CELLS[mode][1])
        biases = np.zeros((sweeps, 2 * w.array.shape[1]), w.array.dtype) if b is None else b.array
        parts = [each.array[sweep] for sweep in range(sweeps) for each in (w, r)] + [
            *biases.reshape(2 * sweeps, -1)
        ]
        flat = np.concatenate([part.reshape(len(order), -1)[order].ravel() for part in parts])
        blank = im.symbol(np.zeros((sweeps, 1, hidden_size), flat.dtype))
        zeros = sym.broadcast_like(blank, im.symbol(x), lhs_axes=(1,), rhs_axes=(1,))
        states = [zeros if state is None else state for state in (h, c)[: 1 + (kind == "LSTM")]]
        steps = (
            dict(use_sequence_length=True, sequence_length=im.symbol(lengths)) if lengths is not None else {}
        )
        y, *lasts = apply_operator(
            im,
            "RNN",
            x,
            Known(f"{im.name}_parameters", flat, flat),
            *states,
            mode=mode,
            num_layers=1,
            state_size=hidden_size,
            bidirectional=sweeps == 2,
            state_outputs=True,
            **steps,
        )
        return [y.reshape((0, 0, sweeps, -1)).swapaxes(1, 2), *lasts]

    return apply


declare_family("LSTM:LSTM GRU:GRU RNN:RNN", _recurrent)
