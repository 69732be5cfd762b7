"""Every kernel, best first. A call runs on the first that supports it, and otherwise on the reference."""

import math

from mxparams.ops.dtypes import FLOAT16, FLOAT32
from mxparams.ops.primitives.base import Kernel, Operands
from mxparams.ops.primitives.convolution import conv, conv_grad_input, conv_grad_weight
from mxparams.ops.primitives.elementwise import channel_sum, elementwise, reorder, update
from mxparams.ops.primitives.normalization import bn_apply, bn_grad, bn_stats
from mxparams.ops.primitives.pooling import pool, pool_grad


def _always(call: Operands) -> bool:
    return True


def _of_one_wide_dtype(call: Operands) -> bool:
    """numba has no float16."""
    return len({array.dtype for array in call.arrays}) == 1 and call.arrays[0].dtype != FLOAT16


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


CPU = [
    Kernel(conv, "cpu.channelwise:conv", _is_depthwise, 1 << 19, "channels_last"),
    Kernel(conv, "cpu.convolution:conv", _in_float32, 1 << 25, "channels_last"),
    Kernel(conv_grad_input, "cpu.channelwise:conv_grad_input", _is_depthwise, 1 << 19, "channels_last"),
    Kernel(conv_grad_input, "cpu.convolution:conv_grad_input", _in_float32, 1 << 25, "channels_last"),
    Kernel(conv_grad_weight, "cpu.channelwise:conv_grad_weight", _is_depthwise, 1 << 19, "channels_last"),
    Kernel(conv_grad_weight, "cpu.convolution:conv_grad_weight", _in_float32, 1 << 25, "channels_last"),
    Kernel(pool, "cpu.channelwise:pool", _has_few_taps, 1 << 19, "channels_last"),
    Kernel(pool_grad, "cpu.channelwise:pool_grad", _has_few_taps, 1 << 19, "channels_last"),
    Kernel(bn_stats, "cpu.normalization:bn_stats", _in_float32, 1 << 17),
    Kernel(bn_apply, "cpu.normalization:bn_apply", _in_float32, 1 << 17),
    Kernel(bn_grad, "cpu.normalization:bn_grad", _in_float32, 1 << 17),
    Kernel(channel_sum, "cpu.normalization:channel_sum", _in_float32, 1 << 20),
    Kernel(reorder, "cpu.layouts:reorder", _is_image, 1 << 17),
    Kernel(update, "cpu.elementwise:update", _of_one_wide_dtype, floor=1 << 16),
]

CUDA = [
    Kernel(update, "cuda.updates:update", _always),
    Kernel(elementwise, "cuda.elementwise:elementwise", _always),
]

for _kernel in CPU + CUDA:
    _kernel.primitive.kernels.append(_kernel)
