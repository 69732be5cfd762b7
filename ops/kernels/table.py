"""Every kernel, best first. A call runs on the first that supports it, and otherwise on the reference."""

import math

from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.primitives.base import Kernel, Operands
from mxparams.ops.primitives.convolution import conv, conv_grad_input, conv_grad_weight
from mxparams.ops.primitives.elementwise import channel_sum, elementwise, reorder, traced_rule, update
from mxparams.ops.primitives.normalization import bn_apply, bn_grad, bn_stats
from mxparams.ops.primitives.pooling import pool, pool_grad
from mxparams.ops.primitives.products import matmul, product_sizes
from mxparams.ops.primitives.recurrent import rnn_sweep, rnn_sweep_grad
from mxparams.ops.primitives.rows import softmax, softmax_grad, standardize, standardize_grad
from mxparams.ops.random.rejection import fill_by_rejection
from mxparams.ops.random.streams import STREAMS, fill_uniform


def _always(call: Operands) -> bool:
    return True


def _in_float32(call: Operands) -> bool:
    return all(array is None or (array.dtype == FLOAT32 and array.size) for array in call.arrays)


def _is_image(call: Operands) -> bool:
    return _in_float32(call) and call.x.ndim > 2


def _has_few_taps(call: Operands) -> bool:
    """Each tap of each border is listed."""
    return _in_float32(call) and math.prod(axis.kernel for axis in call.window) <= 256


def _weight_shape(call: Operands) -> tuple[int, ...]:
    return call.w.shape if hasattr(call, "w") else call.shape


def _is_depthwise(call: Operands) -> bool:
    return _weight_shape(call)[:2] == (call.groups, 1) and call.groups > 1 and _has_few_taps(call)


def _has_few_channels(call: Operands) -> bool:
    return _in_float32(call) and call.groups == 1 and call.shape[1] <= 8


def _suits_winograd(call: Operands) -> bool:
    """A kernel that has transforms, whole vectors of channels, and enough pixels to pay for the filters'."""
    weight, image = _weight_shape(call), call.arrays[0].shape
    return (
        _in_float32(call)
        and weight[2:] in ((3, 3), (5, 5), (1, 7), (7, 1))
        and all(
            call.groups == axis.stride == axis.dilate == 1 and axis.pad < axis.kernel for axis in call.window
        )
        and weight[0] % 16 == weight[1] % 16 == 0
        and min(image[2:]) > 1
        and image[0] * image[2] * image[3] >= 32
    )


def _fills_float32(call: Operands) -> bool:
    return call.table.dtype == FLOAT32 and call.table.size > STREAMS


def _suits_panels(call: Operands) -> bool:
    """BLAS is faster at vectors, at one tiny `b`, and where all sizes are large."""
    count, height, depth, width = product_sizes(call)
    is_thin = min(height, width) < 4 or count * depth * width < 512
    return _in_float32(call) and not is_thin and min(height, depth, width) < 1024


def _suits_dots(call: Operands) -> bool:
    """A dense layer with few samples or units. BLAS would leave its threads spinning against ours."""
    _, height, depth, width = product_sizes(call)
    is_thin = min(height, width) < 4 and width > 1 and depth >= 128
    return _in_float32(call) and is_thin and call.transpose_b and not call.transpose_a


def _has_axes(call: Operands) -> bool:
    """Without any, NumPy's results are numbers and not arrays."""
    return _in_float32(call) and all(array.ndim for array in call.arrays)


def _of_one_shape(call: Operands) -> bool:
    return _has_axes(call) and len(set(call.arrays)) == 1


def _saves_passes(call: Operands) -> bool:
    """NumPy is as fast at a single function, and faster at powers."""
    functions = traced_rule(call).functions
    return _has_axes(call) and (len(functions) > 1 or "erf" in functions) and "pow" not in functions


def _is_along_rows(call: Operands) -> bool:
    return _has_axes(call) and call.axis in (-1, call.arrays[0].ndim - 1)


def _is_layer_norm(call: Operands) -> bool:
    return _in_float32(call) and call.axes == (1,) and call.x.shape[2] == 1


def _is_plain_sweep(call: Operands) -> bool:
    return _in_float32(call) and call.projection is None and call.active is None


CPU = [
    Kernel(conv, "cpu.channelwise:conv", _is_depthwise, 1 << 19, "channels_last"),
    Kernel(conv, "cpu.winograd:conv", _suits_winograd, 1 << 25, "channels_last"),
    Kernel(conv, "cpu.convolution:conv", _in_float32, 1 << 25, "channels_last"),
    Kernel(conv_grad_input, "cpu.channelwise:conv_grad_input", _is_depthwise, 1 << 19, "channels_last"),
    Kernel(conv_grad_input, "cpu.winograd:conv_grad_input", _suits_winograd, 1 << 25, "channels_last"),
    Kernel(conv_grad_input, "cpu.convolution:thin_conv_grad_input", _has_few_channels, 1 << 25),
    Kernel(conv_grad_input, "cpu.convolution:conv_grad_input", _in_float32, 1 << 25, "channels_last"),
    Kernel(conv_grad_weight, "cpu.channelwise:conv_grad_weight", _is_depthwise, 1 << 19, "channels_last"),
    Kernel(conv_grad_weight, "cpu.winograd:conv_grad_weight", _suits_winograd, 1 << 25, "channels_last"),
    Kernel(conv_grad_weight, "cpu.convolution:conv_grad_weight", _in_float32, 1 << 25, "channels_last"),
    Kernel(pool, "cpu.channelwise:pool", _has_few_taps, 1 << 19, "channels_last"),
    Kernel(pool_grad, "cpu.channelwise:pool_grad", _has_few_taps, 1 << 19, "channels_last"),
    Kernel(bn_stats, "cpu.normalization:bn_stats", _in_float32, 1 << 17),
    Kernel(bn_apply, "cpu.normalization:bn_apply", _in_float32, 1 << 17),
    Kernel(bn_grad, "cpu.normalization:bn_grad", _in_float32, 1 << 17),
    Kernel(channel_sum, "cpu.normalization:channel_sum", _in_float32, 1 << 20),
    Kernel(reorder, "cpu.layouts:reorder", _is_image, 1 << 17),
    Kernel(matmul, "cpu.matmul:matmul", _suits_panels, 1 << 25),
    Kernel(matmul, "cpu.matmul:dots", _suits_dots, 1 << 25),
    Kernel(rnn_sweep, "cpu.recurrent:sweep", _is_plain_sweep, 1 << 21),
    Kernel(rnn_sweep_grad, "cpu.recurrent:sweep_grad", _is_plain_sweep, 1 << 21),
    Kernel(softmax, "cpu.rows:softmax", _is_along_rows, 1 << 17),
    Kernel(softmax_grad, "cpu.rows:softmax_grad", _is_along_rows, 1 << 17),
    Kernel(standardize, "cpu.rows:standardize", _is_layer_norm, 1 << 16),
    Kernel(standardize_grad, "cpu.rows:standardize_grad", _is_layer_norm, 1 << 16),
    Kernel(elementwise, "cpu.elementwise:elementwise", _saves_passes, 1 << 20),
    Kernel(update, "cpu.elementwise:update", _of_one_shape, 1 << 16),
    Kernel(fill_uniform, "cpu.streams:fill_uniform", _fills_float32, 1 << 18),
    Kernel(fill_by_rejection, "cpu.streams:fill_by_rejection", lambda call: call.is_hot),
]

CUDA = [
    Kernel(update, "cuda.updates:update", _always),
    Kernel(elementwise, "cuda.elementwise:elementwise", _always),
]

for _kernel in CPU + CUDA:
    _kernel.primitive.kernels.append(_kernel)
