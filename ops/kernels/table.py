"""Every kernel, best first. A call runs on the first that supports it, and otherwise on the reference."""

import math

from mxparams.ops.dtypes import FLOAT32, FLOATS
from mxparams.ops.primitives.base import Kernel, Operands
from mxparams.ops.primitives.convolution import conv, conv_grad_input, conv_grad_weight, output_shape
from mxparams.ops.primitives.elementwise import add, channel_sum, elementwise, reorder, traced_rule, update
from mxparams.ops.primitives.integers import integer_conv, rescale
from mxparams.ops.primitives.normalization import bn_apply, bn_grad, bn_stats
from mxparams.ops.primitives.pooling import is_global, pool, pool_grad
from mxparams.ops.primitives.products import matmul, product_sizes
from mxparams.ops.primitives.recurrent import rnn_sweep, rnn_sweep_grad
from mxparams.ops.primitives.rows import softmax, softmax_grad, standardize, standardize_grad
from mxparams.ops.primitives.sums import sum_along
from mxparams.ops.random.rejection import fill_by_rejection
from mxparams.ops.random.streams import fill_uniform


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


def _suits_phases(call: Operands) -> bool:
    """A dilated 3 x 3 kernel that keeps the size, on images whose phases are still a few tiles large."""
    weight, sizes = _weight_shape(call), call.arrays[0].shape[2:]
    return (
        _in_float32(call)
        and (call.groups, *weight[2:]) == (1, 3, 3)
        and weight[0] % 16 == weight[1] % 16 == 0
        and min(weight[:2]) >= 32
        and all(a.stride == 1 < a.dilate == a.pad <= size // 6 for a, size in zip(call.window, sizes))
    )


def _is_dilated_and_padded(call: Operands) -> bool:
    """Much of its work would be on the padding."""
    is_deep = call.groups == 1 and call.w.shape[1] >= 32
    return _has_few_taps(call) and is_deep and any(a.dilate > 1 and a.pad > 1 for a in call.window)


def _fills_float32(call: Operands) -> bool:
    return call.table.dtype == FLOAT32 and call.table.size > 0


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


def _in_floats(call: Operands) -> bool:
    return all(
        array is None or (array.dtype in FLOATS and array.size and array.ndim) for array in call.arrays
    )


def _has_small_samples(call: Operands) -> bool:
    """The matrix of windows is cut between samples only. The reference can also cut within one."""
    pixels = math.prod((call.dy.shape if hasattr(call, "dy") else output_shape(call))[2:])
    return _in_floats(call) and pixels * call.groups * math.prod(_weight_shape(call)[1:]) <= 1 << 28


def _suits_threads(call: Operands) -> bool:
    """One thread would have to find the maximum of a whole image."""
    return _in_floats(call) and not (call.kind == "max" and is_global(call.window, call.x.shape, call.counts))


def _has_buffer(call: Operands) -> bool:
    """Only the passes offer one. Without them a sum keeps the tape's layout, which decides later digits."""
    return _in_floats(call) and call.out is not None


def _is_plain_float_sweep(call: Operands) -> bool:
    return _in_floats(call) and call.projection is None and call.active is None


CPU = [
    Kernel(conv, "cpu.channelwise:conv", _is_depthwise, 1 << 19, "channels_last"),
    Kernel(conv, "cpu.winograd:conv", _suits_winograd, 1 << 25, "channels_last"),
    Kernel(conv, "cpu.dilated:conv", _suits_phases, 1 << 25, "channels_last"),
    Kernel(conv, "cpu.convolution:conv_by_taps", _is_dilated_and_padded, 1 << 25, "channels_last"),
    Kernel(conv, "cpu.convolution:conv", _in_float32, 1 << 25, "channels_last"),
    Kernel(conv_grad_input, "cpu.channelwise:conv_grad_input", _is_depthwise, 1 << 19, "channels_last"),
    Kernel(conv_grad_input, "cpu.winograd:conv_grad_input", _suits_winograd, 1 << 25, "channels_last"),
    Kernel(conv_grad_input, "cpu.dilated:conv_grad_input", _suits_phases, 1 << 25, "channels_last"),
    Kernel(conv_grad_input, "cpu.convolution:thin_conv_grad_input", _has_few_channels, 1 << 25),
    Kernel(conv_grad_input, "cpu.convolution:conv_grad_input", _in_float32, 1 << 25, "channels_last"),
    Kernel(conv_grad_weight, "cpu.channelwise:conv_grad_weight", _is_depthwise, 1 << 19, "channels_last"),
    Kernel(conv_grad_weight, "cpu.winograd:conv_grad_weight", _suits_winograd, 1 << 25, "channels_last"),
    Kernel(conv_grad_weight, "cpu.dilated:conv_grad_weight", _suits_phases, 1 << 25, "channels_last"),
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
    Kernel(softmax, "cpu.rows:softmax", _is_along_rows, 1 << 16),
    Kernel(softmax_grad, "cpu.rows:softmax_grad", _is_along_rows, 1 << 16),
    Kernel(standardize, "cpu.rows:standardize", _is_layer_norm, 1 << 16),
    Kernel(standardize_grad, "cpu.rows:standardize_grad", _is_layer_norm, 1 << 16),
    Kernel(elementwise, "cpu.elementwise:elementwise", _saves_passes, 1 << 20),
    Kernel(update, "cpu.elementwise:update", _of_one_shape, 1 << 16),
    Kernel(integer_conv, "cpu.integers:conv", lambda call: call.x.size > 0, 1 << 15),
    Kernel(rescale, "cpu.integers:rescale", _always, 1 << 14),
    Kernel(fill_uniform, "cpu.streams:fill_uniform", _fills_float32, 1 << 18),
    Kernel(fill_by_rejection, "cpu.streams:fill_by_rejection", lambda call: call.is_hot),
]

CUDA = [
    Kernel(conv, "cuda.convolution:conv", _has_small_samples),
    Kernel(conv_grad_input, "cuda.convolution:conv_grad_input", _has_small_samples),
    Kernel(conv_grad_weight, "cuda.convolution:conv_grad_weight", _has_small_samples),
    Kernel(pool, "cuda.pooling:pool", _suits_threads),
    Kernel(pool_grad, "cuda.pooling:pool_grad", _in_floats),
    Kernel(bn_stats, "cuda.normalization:bn_stats", _in_floats),
    Kernel(bn_apply, "cuda.normalization:bn_apply", _in_floats),
    Kernel(bn_grad, "cuda.normalization:bn_grad", _in_floats),
    Kernel(softmax, "cuda.normalization:softmax", _in_floats),
    Kernel(softmax_grad, "cuda.normalization:softmax_grad", _in_floats),
    Kernel(standardize, "cuda.normalization:standardize", _in_floats),
    Kernel(standardize_grad, "cuda.normalization:standardize_grad", _in_floats),
    Kernel(sum_along, "cuda.sums:sum_along", _in_floats),
    Kernel(channel_sum, "cuda.sums:channel_sum", _in_floats),
    Kernel(matmul, "cuda.products:matmul", _in_floats),
    Kernel(rnn_sweep, "cuda.recurrent:sweep", _is_plain_float_sweep),
    Kernel(rnn_sweep_grad, "cuda.recurrent:sweep_grad", _is_plain_float_sweep),
    Kernel(add, "cuda.elementwise:add", _has_buffer),
    Kernel(update, "cuda.updates:update", _always),
    Kernel(elementwise, "cuda.elementwise:elementwise", _always),
]

for _kernel in CPU + CUDA:
    _kernel.primitive.kernels.append(_kernel)
