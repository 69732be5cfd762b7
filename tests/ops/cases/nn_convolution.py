"""Convolution, deconvolution, their windows as columns, and upsampling."""

import numpy as np

from tests.ops.table import FLOAT32, WIDE_FLOATS, Case, edge, refuses, samples

LAYOUTS = {1: "NCW", 2: "NCHW", 3: "NCDHW"}


def ones(*shape):
    return np.ones(shape, "float32")


def sliding(draw, ndim, dilated=True):
    """Options for windows, and a size that they fit into."""
    largest = 2 if ndim == 3 else 3
    kernel, stride = draw.shape(ndim, ndim, largest), draw.shape(ndim, ndim, largest)
    dilate = draw.shape(ndim, ndim, 2 if dilated and ndim < 3 else 1)
    pad = tuple(draw.integer(0, largest - 1) for _ in range(ndim))
    spans = (np.array(kernel) - 1) * dilate + 1
    size = tuple(
        int(max(span - 2 * border, 1)) + draw.integer(0, largest) for span, border in zip(spans, pad)
    )
    return {"kernel": kernel, "stride": stride, "dilate": dilate, "pad": pad}, size


def filtering(draw, size, options, transposed=False):
    groups, inputs, outputs = draw.shape(3, 3, largest=2)
    data = draw.array((draw.integer(1, 2), groups * inputs, *size))
    channels = (groups * inputs, outputs) if transposed else (groups * outputs, inputs)
    bias = [draw.array((groups * outputs,))] * draw.flag()
    options |= {"num_filter": groups * outputs, "num_group": groups, "no_bias": not bias}
    return Case(data, draw.array(channels + options["kernel"], -1, 1), *bias, **options)


@samples("Convolution", WIDE_FLOATS)
def convolution(draw):
    ndim = draw.choice(1, 2, 2, 3)
    options, size = sliding(draw, ndim)
    return filtering(draw, size, options | {"layout": draw.choice(None, LAYOUTS[ndim])})


@samples("Convolution_v1", WIDE_FLOATS)
def old_convolution(draw):
    options, size = sliding(draw, 2, dilated=draw.flag())
    dilated = max(options["dilate"]) > 1  # then MXNet's gradient is wrong
    return filtering(draw, size, options).but(wrt=() if dilated else None)


@samples("Convolution Deconvolution", FLOAT32)
def pointwise(draw):
    return filtering(draw, draw.shape(2, 2), {"kernel": (1, 1)}, draw.operator == "Deconvolution")


@samples("Deconvolution", WIDE_FLOATS)
def deconvolution(draw):
    ndim = draw.integer(1, 2)  # MXNet's CPU has no third axis
    options, _ = sliding(draw, ndim, dilated=draw.dtype == "float32")  # in float64 it dilates wrongly
    size = draw.shape(ndim, ndim)
    full = (
        (np.array(size) - 1) * options["stride"] + (np.array(options["kernel"]) - 1) * options["dilate"] + 1
    )
    options["pad"] = tuple(np.minimum(options["pad"], (full - 1) // 2).tolist())
    if min(options["stride"]) > 1 and draw.dtype == "float64" and draw.flag():  # oneDNN fails on many
        options["target_shape"] = tuple(draw.integer(max(length - 3, 1), length) for length in full)
    else:
        options["adj"] = tuple(draw.integer(0, step - 1) for step in options["stride"])
    return filtering(draw, size, options, transposed=True)


RAMP = np.arange(8, dtype="float32")
SINGLE = {"num_filter": 1, "no_bias": True}
edge(
    "Convolution",
    Case(ones(1, 1, 3), ones(1, 1, 2), [1], kernel=2, num_filter=1, workspace=8, cudnn_tune="off"),
    # Channels last: the first channel of a pixel, plus ten times the second channel of the next.
    Case(RAMP[:6].reshape(1, 1, 3, 2), [[[[1, 0], [0, 10]]]], kernel=(1, 2), layout="NHWC", **SINGLE).but(
        expect={"outputs": [[[[[30], [52]]]]]}
    ),
    Case(*[np.ones((1, 1, 4096), "float16")] * 2, kernel=(4096,), **SINGLE).but(
        expect={"outputs": [[[[4096]]]]}
    ),
)
edge(
    "Deconvolution",
    Case(2 * ones(1, 1, 1, 1, 1), RAMP.reshape(1, 1, 2, 2, 2), kernel=(2, 2, 2), num_filter=1).but(
        expect={"outputs": [2 * RAMP.reshape(1, 1, 2, 2, 2)]}
    ),
    Case(ones(1, 1, 2, 2), ones(1, 1, 2, 2), kernel=(2, 2), num_filter=1, target_shape=(0, 0)),
)

FILTERS = "Convolution Convolution_v1 Deconvolution"
for options, *words in [
    ({"stride": (0, 1)}, "stride", "(0, 1)"),
    ({"stride": (1,)}, "stride", "2 sizes"),
    ({"dilate": (1, 0)}, "dilate"),
    ({"pad": (-1, 0)}, "pad"),
    ({"kernel": (0, 1)}, "kernel"),
    ({"kernel": ()}, "kernel"),
    ({"num_group": 0}, "num_group"),
    ({"num_group": 3}, "num_group", "num_filter"),
    ({"num_filter": 3, "num_group": 3}, "num_group", "channels"),
    ({"num_filter": 4}, "weight", "(2, 2, 1, 1)"),
    ({"layout": "NCDHW"}, "layout"),
    ({"kernel": (1,)}, "data", "3 axes"),
]:
    fitting = {"kernel": (1, 1), "num_filter": 2, "no_bias": True}
    refuses(FILTERS, Case(ones(1, 2, 2, 2), ones(2, 2, 1, 1), **fitting | options), *words)
refuses("Convolution", Case(ones(1, 1, 2), ones(1, 1, 3), kernel=(3,), **SINGLE), "kernel", "exceeds")
for options in [{"adj": (1,)}, {"target_shape": (9,)}, {"target_shape": (3,)}, {"pad": (2,)}]:
    refuses("Deconvolution", Case(ones(1, 1, 2), ones(1, 1, 3), kernel=(3,), **SINGLE, **options), *options)


@samples("im2col")
def to_columns(draw):
    options, size = sliding(draw, 2)
    return Case(draw.array(draw.shape(2, 2, largest=2) + size), **options)


@samples("col2im")
def to_images(draw):
    options, size = sliding(draw, 2)
    kernel, stride, dilate, pad = map(np.array, options.values())
    windows = np.prod((size + 2 * pad - (kernel - 1) * dilate - 1) // stride + 1)
    batch, channels = draw.shape(2, 2, largest=2)
    return Case(draw.array((batch, channels * kernel.prod(), windows)), output_size=size, **options)


# MXNet runs both in two dimensions only.
edge(
    "im2col",
    Case([[[1, 2, 3]]], kernel=(2,), pad=(1,)).but(expect={"outputs": [[[[0, 1, 2, 3], [1, 2, 3, 0]]]]}),
)
edge(
    "col2im",
    Case([[[1, 2], [10, 20]]], output_size=(3, 1, 1), kernel=(2, 1, 1)).but(
        expect={"outputs": [np.array([1, 12, 20], "float32").reshape(1, 1, 3, 1, 1)]}
    ),
)
refuses("im2col", Case(ones(1, 1, 2), kernel=(1,), stride=(0,)), "stride")
refuses("col2im", Case(ones(1, 2, 2), output_size=(4,), kernel=(2,)), "data", "(1, 2, 3)")
refuses("col2im", Case(ones(1, 3, 3), output_size=(4,), kernel=(2,)), "3 rows")


@samples("UpSampling")
def nearest(draw):
    (batch, channels, height, width), mode = draw.shape(4, 4, largest=2), draw.choice("concat", "sum")
    images = [
        draw.array((batch, channels if mode == "sum" else draw.integer(1, 2), height * times, width * times))
        for times in (2, 1, 2)[: draw.integer(1, 3)]
    ]
    return Case(*images, scale=draw.integer(1, 2), sample_type="nearest", multi_input_mode=mode)


@samples("UpSampling", WIDE_FLOATS)
def bilinear(draw):
    shape, scale = draw.shape(4, 4, largest=2), draw.integer(1, 3)
    weight = draw.array((shape[1], 1, *[2 * scale - scale % 2] * 2))
    return Case(draw.array(shape), weight, scale=scale, sample_type="bilinear", num_filter=shape[1])


refuses("UpSampling", Case(ones(1, 1, 2, 2), scale=0, sample_type="nearest"), "scale")
refuses(
    "UpSampling", Case(ones(1, 1, 2, 2), ones(1, 1, 3, 3), scale=2, sample_type="nearest"), "arg1", "(4, 4)"
)
refuses("UpSampling", Case(ones(1, 1, 2, 2), ones(1, 1, 3, 3), scale=2, sample_type="bilinear"), "weight")
