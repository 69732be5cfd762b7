"""Rules for the operators of `mx.np` that do not inherit one from a classic operator."""

from types import SimpleNamespace
from typing import Any

from mxparams.export.onnx import xp
from mxparams.export.onnx.shaping import drawn, reshaped, tensor_product
from mxparams.export.onnx.table import rule, supported, traced
from mxparams.export.onnx.tensor import Tensor, emit, real
from mxparams.ops.numpy.products import _axes, _spelled_out
from mxparams.ops.numpy.reduction import _widened
from mxparams.ops.numpy.shaping import _at_least

rule(
    """_npi_eye _npi_identity _npi_logspace _npi_hanning _npi_hamming _npi_blackman _npi_full_like _npi_flip
    _npi_bitwise_not _npi_isnan _npi_isinf _npi_isposinf _npi_isneginf _npi_isfinite _npi_where _npi_polyval
    _npi_where_lscalar _npi_where_rscalar _npi_where_scalar2 _npi_concatenate _npi_vstack _npi_hstack
    _npi_dstack _npi_column_stack _npi_diff _npi_tril _npi_around _npi_nan_to_num _np_roll"""
)(traced)


@rule("_np_reshape")
def _reshape(op: Any, data: Tensor, *, out_shape: Any) -> Tensor:
    return reshaped(data, out_shape, lambda: op.sizes(data.shape))


@rule("_np_atleast_1d _np_atleast_2d _np_atleast_3d")
def _at_least_axes(op: Any, *arrays: Tensor) -> list[Tensor]:
    return [x.reshape(_at_least(op.ndim, x.shape)) for x in arrays]


@rule("_npi_broadcast_to")
def _broadcast_to(op: Any, data: Tensor, *, out_shape: Any) -> Tensor:
    return emit("Expand", data, [1 if size < 0 else size for size in op.shape], dims=out_shape)


@rule("_npi_pad")
def _pad(op: Any, data: Tensor) -> Tensor:
    supported(op.mode in ("constant", "edge", "reflect"), f"mode {op.mode}")
    return op.forward(xp, data)


@rule("_np_sum _npi_mean _np_prod _np_max _np_min _np_all _np_any")
def _reduce(op: Any, data: Tensor, *, out_dtype: Any) -> Tensor:
    reduce = getattr(_widened(data, out_dtype), op.name.rpartition("_")[2])
    return reduce(op.axes_to_reduce(data.ndim), keepdims=op.keepdims)


@rule("_npi_var _npi_std")
def _variance(op: Any, data: Tensor, *, out_dtype: Any) -> Tensor:
    x, axes = real(_widened(data, out_dtype)), op.axes_to_reduce(data.ndim)
    squares = xp.square(x - x.mean(axes, True)).sum(axes, keepdims=op.keepdims)
    variance = squares / xp.maximum(op.count(data.shape) - op.ddof, 0).astype(x.dtype)
    return xp.sqrt(variance) if op.name == "_npi_std" else variance


@rule("_npi_norm")
def _norm(op: Any, data: Tensor) -> Tensor:
    axes = op.axes_to_reduce(data.ndim)
    supported(len(axes) != 2 or op.flag in (-2, 1) or (op.flag != 2 and abs(op.ord) != 2), "singular values")
    norm = op.forward(xp, data, memo=SimpleNamespace())
    return norm if op.keepdims else emit("Squeeze", norm, axes, dims=data.sum(axes).dims)


@rule("_np_dot _npi_tensordot _npi_tensordot_int_axes")
def _tensordot(op: Any, a: Tensor, b: Tensor) -> Tensor:
    (rows, first), (second, columns) = _axes(op, a.ndim, b.ndim)
    return tensor_product(a.transpose(rows + first), b.transpose(second + columns), len(first))


@rule("_npi_uniform _npi_normal")
def _sample(op: Any, *arrays: Tensor, out_shape: Any) -> Tensor:
    given = iter(arrays)
    parameters = [next(given) if number is None else number for number in op.given().values()]
    shape = out_shape
    if arrays and (op.prepends_size or op.size is None):
        shape = (*(op.size or ()), *sum(arrays[1:], arrays[0]).shape)
    return op.transform(
        xp, drawn("RandomNormal" if "normal" in op.name else "RandomUniform", shape), *parameters
    )


@rule("_npi_matmul")
def _matmul(op: Any, a: Tensor, b: Tensor) -> Tensor:
    return a @ b


@rule("_npi_einsum")
def _einsum(op: Any, *arrays: Tensor, out_shape: Any) -> Tensor:
    terms, result = _spelled_out(op.subscripts, tuple(x.ndim for x in arrays))
    return emit("Einsum", *arrays, equation=f"{','.join(terms)}->{result}", dims=out_shape)
