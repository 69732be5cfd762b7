"""Rules for the operators that create, move, choose and reduce values."""

import math
from typing import Any

import numpy as np

from mxparams.export.onnx import xp
from mxparams.export.onnx.table import rule, traced
from mxparams.export.onnx.tensor import Size, Tensor, dims_of, emit, is_fixed, vector
from mxparams.ops.dtypes import FLOAT32, INT64
from mxparams.ops.shapes import replaced
from mxparams.ops.tensor.axis_rules import along, normalize_bounds
from mxparams.ops.tensor.creation import progression
from mxparams.ops.tensor.indexing import positions
from mxparams.ops.tensor.reshape import decode_shape

rule(
    """_copy Cast amp_multicast _identity_with_attr_like_rhs BlockGrad make_loss IdentityAttachKLSparseReg
    _contrib_gradientmultiplier _zeros _zeros_without_dtype _ones _full _arange _linspace _eye zeros_like
    ones_like shape_array size_array Concat stack reverse repeat tile slice slice_axis Embedding where
    SequenceMask cumsum argmax_channel _getitem _ravel_multi_index
    _linalg_gemm2 _linalg_gemm _linalg_syrk _linalg_trmm _contrib_box_decode BilinearSampler khatri_rao
    _image_to_tensor _image_normalize _image_crop _image_flip_left_right _image_flip_top_bottom"""
)(traced)


def reshaped(x: Tensor, out_shape: Any, sizes: Any) -> Tensor:
    """`x` in the output's shape. `sizes()` is asked only if more than one of them may change."""
    if out_shape.count(None) <= 1:
        return x.reshape([-1 if size is None else size for size in out_shape])
    return x.reshape([new if size is None else size for size, new in zip(out_shape, sizes())])


@rule("Reshape")
def _reshape(op: Any, data: Tensor, *, out_shape: Any) -> Tensor:
    order = slice(None, None, -1 if op.reverse else 1)
    return reshaped(data, out_shape, lambda: decode_shape(op.shape[order], data.shape[order])[order])


@rule("Flatten")
def _flatten(op: Any, data: Tensor) -> Tensor:
    return flat_rows(data)


def flat_rows(x: Tensor) -> Tensor:
    """One row for each sample."""
    if x.ndim == 2:
        return x
    return emit("Flatten", x, axis=min(x.ndim, 1), dims=dims_of([*x.shape[:1], math.prod(x.shape[1:])]))


def tensor_product(a: Tensor, b: Tensor, count: int) -> Tensor:
    """The sums of products over the last `count` axes of `a` and the first of `b`."""
    if count == 1 and b.ndim <= 2:
        return a @ b
    rows, inner, columns = a.shape[: a.ndim - count], math.prod(b.shape[:count]), b.shape[count:]
    return (a.reshape(*rows, inner) @ b.reshape(inner, math.prod(columns))).reshape(rows + columns)


@rule("expand_dims")
def _expand_dims(op: Any, data: Tensor) -> Tensor:
    return data.unsqueezed(op.axis)


@rule("squeeze")
def _squeeze(op: Any, data: Tensor, *, out_shape: Any) -> Tensor:
    if op.axis is None:  # which axes go depends on all the sizes
        return data.reshape([size for size in map(int, data.shape) if size != 1])
    axes = [axis % data.ndim for axis in np.ravel(op.axis).tolist()]
    return emit("Squeeze", data, axes, dims=tuple(n for at, n in enumerate(data.dims) if at not in axes))


@rule("reshape_like")
def _reshape_like(op: Any, lhs: Tensor, rhs: Tensor) -> Tensor:
    sizes = [*lhs.shape]
    taken = rhs.shape[normalize_bounds(op.rhs_begin or 0, op.rhs_end, rhs.ndim)]
    sizes[normalize_bounds(op.lhs_begin or 0, op.lhs_end, lhs.ndim)] = taken
    return lhs.reshape(sizes)


@rule("transpose SwapAxis _np_moveaxis")
def _permute(op: Any, data: Tensor) -> Tensor:
    return data.transpose(op.order(data.ndim))


@rule("depth_to_space space_to_depth")
def _blocks(op: Any, data: Tensor, *, out_shape: Any) -> Tensor:
    kind = "DepthToSpace" if op.name == "depth_to_space" else "SpaceToDepth"
    work = data if data.dtype.kind == "f" else data.astype(np.float64)
    return emit(kind, work, blocksize=op.block_size, dims=out_shape)


@rule("broadcast_to broadcast_axis")
def _broadcast(op: Any, data: Tensor, *, out_shape: Any) -> Tensor:
    wanted = dict(zip(op.axis, op.size)) if hasattr(op, "axis") else dict(enumerate(op.shape))
    return _stretched(data, {axis: size for axis, size in wanted.items() if size}, out_shape)


@rule("broadcast_like")
def _broadcast_like(op: Any, lhs: Tensor, rhs: Tensor, *, out_shape: Any) -> Tensor:
    pairs = zip(op.lhs_axes or range(lhs.ndim), op.rhs_axes or range(rhs.ndim))
    return _stretched(lhs, {own: rhs.shape[other] for own, other in pairs}, out_shape)


def _stretched(x: Tensor, wanted: dict[int, Size], out_shape: Any) -> Tensor:
    if is_fixed(out_shape):
        return xp.broadcast_to(x, out_shape)
    sizes = {axis % x.ndim: size for axis, size in wanted.items()}
    return emit("Expand", x, [sizes.get(axis, 1) for axis in range(x.ndim)], dims=out_shape)


@rule("SliceChannel _split_v2")
def _split(op: Any, data: Tensor) -> list[Tensor]:
    axis, count = op.cut_axis(data.ndim), len(op.output_names)
    size = data.shape[axis]
    if starts := not getattr(op, "sections", count) and op.indices:
        sizes = [end - begin for begin, end in zip(starts, (*starts[1:], size))]
        data = data[along(axis, slice(starts[0] or None, None))]
    else:
        sizes = [(size + (count - 1 - part)) // count for part in range(count)]  # the first may be longer
    dims = [replaced(data.dims, axis, *dims_of([size])) for size in sizes]  # type: ignore[arg-type]
    parts = emit("Split", data, sizes, axis=axis, dtype=[None] * count, dims=dims)
    if op.squeeze_axis:
        return [emit("Squeeze", part, [axis], dims=replaced(part.dims, axis)) for part in parts]
    return parts


@rule("slice_like")
def _slice_like(op: Any, data: Tensor, shape_like: Tensor) -> Tensor:
    axes = {axis % data.ndim for axis in op.axes or range(data.ndim)}
    return data[tuple(slice(shape_like.shape[at] if at in axes else None) for at in range(data.ndim))]


@rule("Crop")
def _crop(op: Any, data: Tensor, like: Tensor | None = None) -> Tensor:
    return data[op._key(data.shape, (0, 0, *op.h_w) if like is None else like.shape)]


@rule("Pad")
def _pad(op: Any, data: Tensor) -> Tensor:
    return xp.pad(data, op.margins, op.mode, op.constant_value)


@rule("_contrib_arange_like")
def _arange_like(op: Any, data: Tensor) -> Tensor:
    shape = data.shape if op.axis is None else (data.shape[op.axis],)
    return progression(xp, math.prod(shape), op.start, op.step, op.repeat, data.dtype).reshape(shape)


@rule("take")
def _take(op: Any, a: Tensor, indices: Tensor) -> Tensor:
    # The runtime itself refuses what is outside the axis.
    return a.take(
        indices if op.mode == "raise" else positions(xp, indices, a.shape[op.axis], op.mode), op.axis
    )


@rule("pick batch_take")
def _pick(op: Any, data: Tensor, index: Tensor) -> Tensor:
    axis = getattr(op, "_axis", -1) % data.ndim
    places = positions(xp, index, data.shape[axis], getattr(op, "mode", "clip"))
    picked = xp.take_along_axis(data, places.reshape(replaced(data.shape, axis, 1)), axis)
    return picked if getattr(op, "keepdims", False) else picked.take(0, axis)


@rule("gather_nd")
def _gather_nd(op: Any, data: Tensor, indices: Tensor) -> Tensor:
    dims = indices.dims[1:] + data.dims[len(indices) :]
    return emit("GatherND", data, xp.moveaxis(indices.astype(INT64), 0, -1), dims=dims)


@rule("scatter_nd")
def _scatter_nd(op: Any, data: Tensor, indices: Tensor) -> Tensor:
    return _scatter_set_nd(op, xp.zeros(op.shape, data.dtype), data, indices)


@rule("_scatter_set_nd")
def _scatter_set_nd(op: Any, lhs: Tensor, rhs: Tensor, indices: Tensor) -> Tensor:
    values = rhs.reshape(indices.shape[1:] + lhs.shape[len(indices) :])
    return emit("ScatterND", lhs, xp.moveaxis(indices.astype(INT64), 0, -1), values, dims=lhs.dims)


@rule("_contrib_index_copy")
def _index_copy(op: Any, old: Tensor, index: Tensor, new: Tensor) -> Tensor:
    return _scatter_set_nd(op, old, new, index[None])


@rule("one_hot")
def _one_hot(op: Any, indices: Tensor) -> Tensor:
    on, off = np.array([op.on_value, op.off_value]).astype(op.dtype)
    return xp.where(indices.astype(INT64)[..., None] == xp.arange(op.depth), on, off)


@rule("SequenceLast")
def _sequence_last(op: Any, data: Tensor, lengths: Tensor | None = None) -> Tensor:
    data = op.time_major(data)
    if lengths is None:
        return data[-1]
    places = xp.stack([lengths.astype(INT64) - 1, xp.arange(lengths.shape[0])], 1)
    return emit("GatherND", data, places, dims=data.dims[1:])


@rule("SequenceReverse")
def _sequence_reverse(op: Any, data: Tensor, lengths: Tensor | None = None) -> Tensor:
    if lengths is None:
        return xp.flip(data, op.axis)
    axes = dict(time_axis=op.axis, batch_axis=1 - op.axis)
    return emit("ReverseSequence", data, lengths.astype(INT64), dims=data.dims, **axes)


# Reductions and orders.

_REDUCTIONS = {
    "sum": lambda x, axes, keepdims: x.sum(axes, None, keepdims),
    "mean": Tensor.mean,
    "nansum": lambda x, axes, keepdims: xp.where(x == x, x, 0).sum(axes, None, keepdims),
    "_square_sum": lambda x, axes, keepdims: (x * x).sum(axes, None, keepdims),
    "prod": lambda x, axes, keepdims: x.prod(axes, None, keepdims),
    "nanprod": lambda x, axes, keepdims: xp.where(x == x, x, 1).prod(axes, None, keepdims),
    "max": Tensor.max,
    "min": Tensor.min,
}


def _reduction(function: Any) -> Any:
    return lambda op, data: function(data, op.axes_to_reduce(data.ndim), op.keepdims)


for _name, _function in _REDUCTIONS.items():
    rule(_name)(_reduction(_function))


@rule("norm")
def _norm(op: Any, data: Tensor) -> Tensor:
    axes = op.axes_to_reduce(data.ndim)
    if op.ord == 1:
        return abs(data).sum(axes, keepdims=op.keepdims)
    return xp.sqrt(xp.square(data, np.float64).sum(axes, keepdims=op.keepdims))


@rule("moments")
def _moments(op: Any, data: Tensor) -> tuple[Tensor, Tensor]:
    axes = op.axes_to_reduce(data.ndim)
    return data.mean(axes, op.keepdims), xp.square(data - data.mean(axes, True)).mean(axes, op.keepdims)


@rule("argmax")
def _argmax(op: Any, data: Tensor) -> Tensor:
    return data.argmax(op.axis, op.keepdims)


@rule("argmin")
def _argmin(op: Any, data: Tensor) -> Tensor:
    return data.argmin(op.axis, op.keepdims)


@rule("sort")
def _sort(op: Any, data: Tensor) -> Tensor:
    return _ranked(op, data)[0]


@rule("argsort")
def _argsort(op: Any, data: Tensor) -> Tensor:
    return _ranked(op, data)[1]


@rule("topk")
def _topk(op: Any, data: Tensor) -> Any:
    values, order = _ranked(op, data, op.k)
    if op.ret_typ != "mask":
        return {"value": values, "indices": order, "both": (values, order)}[op.ret_typ]
    zeros = xp.zeros((data.size,) if op.axis is None else data.shape, FLOAT32)
    mask = emit("ScatterElements", zeros, order, xp.ones(order.shape, FLOAT32), axis=op.axis or 0)
    return mask.reshape(data.shape)


def _ranked(op: Any, data: Tensor, count: int = 0) -> list[Tensor]:
    data, axis = (data.ravel(), 0) if op.axis is None else (data, op.axis)
    return xp.top_k(data, count if count > 0 else data.shape[axis], axis, not op.is_ascend)


# Random numbers: the distributions are MXNet's, but the draws are the runtime's.


def drawn(kind: str, shape: Any, **parameters: float) -> Tensor:
    """float32 samples of `RandomUniform` or `RandomNormal`."""
    like = emit("ConstantOfShape", vector(shape), dtype=FLOAT32)
    return emit(f"{kind}Like", like, dims=dims_of(shape), **parameters)


@rule("_random_uniform _random_uniform_like")
def _uniform(op: Any, data: Tensor | None = None, *, out_shape: Any) -> Tensor:
    return drawn("RandomUniform", out_shape if data is None else data.shape, low=op.low, high=op.high)


@rule("_random_normal _random_normal_like")
def _normal(op: Any, data: Tensor | None = None, *, out_shape: Any) -> Tensor:
    return drawn("RandomNormal", out_shape if data is None else data.shape, mean=op.loc, scale=op.scale)


@rule("_sample_multinomial")
def _multinomial(op: Any, data: Tensor) -> list[Tensor]:
    logits, count = xp.log(data.reshape(-1, data.shape[-1])), math.prod(op.shape)
    dims = (logits.dims[0], count)
    chosen = emit("Multinomial", logits.astype(FLOAT32), sample_size=count, dtype=np.int32, dims=dims)
    results = [chosen, xp.take_along_axis(logits, chosen, 1)][: 1 + op.get_prob]
    return [result.reshape(data.shape[:-1] + op.shape) for result in results]
