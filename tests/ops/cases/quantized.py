"""The operators of int8 graphs."""

import numpy as np

from tests.ops.table import Case, refuses, samples

BYTES = ("int8", "uint8")


def whole(draw, shape, dtype=None):
    """Quantized data, and the two ends of its range."""
    dtype, size = np.dtype(dtype or draw.dtype), draw.number(0.5, 4)
    data = draw.array(shape, -127, 255 if dtype == "uint8" else 127, dtype)
    return data, [0 if dtype == "uint8" else -size], [size]


def calibration(draw, least=-4):
    return dict(min_calib_range=draw.number(least, 0), max_calib_range=draw.number(1, 4))


def case(*inputs, **options):
    return Case(*inputs, **options).but(wrt=(), train=False)


@samples("_contrib_quantize", dtypes=BYTES)
def quantize(draw):
    low = -1.5 if draw.dtype == "int8" else 0
    data = draw.array(draw.shape(2, 4), low, 2, "float32")
    return case(data, [low], [draw.number(2, 3)], out_type=draw.dtype.name)


@samples("_contrib_quantize_v2", dtypes=("float32",))
def quantize_v2(draw):
    options = draw.choice({}, calibration(draw), calibration(draw, least=0))
    return case(draw.array(draw.shape(2, 4)), out_type=draw.choice("auto", "int8"), **options)


@samples("_contrib_requantize", dtypes=("int32",))
def requantize(draw):
    options = draw.choice({}, calibration(draw), calibration(draw, least=0))
    data = draw.array(draw.shape(2, 4), -30000, 30000)
    return case(data, [-2e5], [2e5], out_type=draw.choice("auto", "int8"), **options)


@samples("_contrib_dequantize _contrib_quantized_flatten", dtypes=BYTES)
def without_options(draw):
    return case(*whole(draw, draw.shape(2, 4)))


@samples("_contrib_quantized_act", dtypes=("int8",))
def activation(draw):
    return case(*whole(draw, draw.shape(2, 4)), act_type="relu")


@samples("_contrib_quantized_pooling", dtypes=BYTES)
def pooling(draw):
    options = dict(kernel=(3, 3), stride=(2, 1), pad=(draw.integer(0, 1),) * 2)
    return case(*whole(draw, (2, 3, 5, 5)), pool_type=draw.choice("avg", "max"), **options)


def layer_inputs(draw, no_bias, *shapes):
    parts = [whole(draw, shapes[0]), *(whole(draw, shape, "int8") for shape in shapes[1 : 3 - no_bias])]
    return [part[0] for part in parts] + [end for part in parts for end in part[1:]]


@samples("_contrib_quantized_fully_connected", dtypes=BYTES)
def dense(draw):
    no_bias, flatten = draw.flag(), draw.flag()
    inputs = layer_inputs(draw, no_bias, (2, 3, 5), (4, 15 if flatten else 5), (4,))
    return case(*inputs, num_hidden=4, no_bias=no_bias, flatten=flatten)


@samples("_contrib_quantized_conv", dtypes=BYTES)
def convolution(draw):
    """MXNet's CPU build refuses int8 data, and gives uint8 data the range of int8."""
    inputs = layer_inputs(draw, False, (2, 3, 4, 5), (4, 3, 2, 3), (4,))
    x, w, b = (array.astype("int64") for array in inputs[:3])
    data, weight, bias = (ends[0] for ends in inputs[4::2])
    most = np.iinfo(draw.dtype).max
    windows = np.lib.stride_tricks.sliding_window_view(x, (2, 3), (2, 3))
    f = np.float32
    bias_in_steps = inputs[2] * (f(most + 0.5) / f(data) * (f(127.5) / f(weight)) * f(bias) / f(127.5))
    sums = np.einsum("nchwij,fcij->nfhw", windows, w) + bias_in_steps.astype(b.dtype)[:, None, None]
    size = np.array([data / most * weight / 127 * 2**31], "float32")
    return case(*inputs, kernel=(2, 3), num_filter=4).but(
        expect={"outputs": [sums.astype("int32"), -size, size]}
    )


@samples("_contrib_quantized_batch_norm", dtypes=BYTES)
def batch_norm(draw):
    data, low, high = whole(draw, (2, 3, 2, 2))
    statistics = [draw.array((3,), 0.5, 2, "float32") for _ in range(4)]
    return case(data, *statistics, low, high, fix_gamma=False, **calibration(draw))


@samples("_contrib_quantized_embedding", dtypes=("int8",))
def embedding(draw):
    return case(draw.indices((2, 3), 5), *whole(draw, (5, 4)), input_dim=5, output_dim=4)


@samples("_contrib_quantized_concat", dtypes=BYTES)
def concat(draw):
    first, second = whole(draw, (2, 3, 2, 2)), whole(draw, (2, 1, 2, 2), draw.choice(*BYTES))
    return case(first[0], second[0], *first[1:], *second[1:], num_args=2)


@samples("_contrib_quantized_elemwise_add", dtypes=BYTES)
def add(draw):
    first, second = whole(draw, (2, 3, 2, 2)), whole(draw, (2, 3, 2, 2), draw.choice(*BYTES))
    return case(first[0], second[0], *first[1:], *second[1:], **calibration(draw))


@samples("_contrib_quantized_elemwise_mul", dtypes=("int8",))
def multiply(draw):
    first, second = whole(draw, (2, 3)), whole(draw, (2, 3))
    wide = dict(min_calib_range=-17, max_calib_range=17)
    options = draw.choice({}, wide, dict(enable_float_output=True))
    return case(first[0], second[0], *first[1:], *second[1:], **options).but(bound=True)


refuses("_contrib_dequantize", Case([1], [0], [1]), "float32", "int8")
refuses("_contrib_quantized_act", Case(np.ones(1, "int8"), [0], [1], act_type="tanh"), "relu")
