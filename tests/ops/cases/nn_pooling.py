"""Pooling."""

import numpy as np

from tests.ops.table import WIDE_FLOATS, Case, edge, refuses, samples


def windows(draw, ndim):
    """Options under which every window holds some data, and a size for them."""
    largest = 2 if ndim == 3 else 3
    kernel = draw.shape(ndim, ndim, largest)
    pad = tuple(draw.integer(0, size // 2) for size in kernel)
    stride = tuple(draw.integer(1, size - border) for size, border in zip(kernel, pad))
    options = {"kernel": kernel, "stride": stride, "pad": pad, "global_pool": draw.integer(0, 5) == 0}
    options["pooling_convention"] = draw.choice("valid", "full")
    return options, tuple(size + draw.integer(0, largest) for size in kernel)


def pooled(draw, **options):
    more, size = windows(draw, draw.choice(1, 2, 2, 3))
    batch, channels = draw.shape(2, 2, largest=2)
    spatial = "DHW"[-len(size) :]
    layout = draw.choice(None, None, f"NC{spatial}", f"N{spatial}C")
    shape = (batch, *size, channels) if layout and layout.endswith("C") else (batch, channels, *size)
    return Case(draw.array(shape), layout=layout, **more, **options)


@samples("Pooling")
def maximum(draw):
    return pooled(draw, pool_type="max")


@samples("Pooling")
def average(draw):
    case = pooled(draw, pool_type="avg", count_include_pad=draw.choice(None, True, False))
    # In float32, MXNet's gradient for a window that overhangs may use another divisor than its value.
    return (
        case.but(wrt=()) if (draw.dtype, case.options["pooling_convention"]) == ("float32", "full") else case
    )


@samples("Pooling", WIDE_FLOATS)
def sum_or_norm(draw):
    case = pooled(draw, pool_type=draw.choice("sum", "lp", "lp"), p_value=draw.integer(1, 3))
    if case.options["p_value"] == 3:  # its root is too steep where the cubes cancel
        case.inputs = [abs(case.inputs[0])]
    return case


@samples("Pooling", ("float64", "float16"))  # in float32, oneDNN refuses many
def same_size(draw):
    kernel = draw.integer(1, 3)
    options = {"kernel": (kernel,), "stride": (draw.integer(1, 3),), "pooling_convention": "same"}
    data = draw.array((2, 1, kernel + draw.integer(0, 5)))
    return Case(data, pad=(0, 0, 0), **options)  # MXNet looks at three pads here


@samples("Pooling_v1", WIDE_FLOATS)
def old_pooling(draw):
    options, size = windows(draw, 2)
    data = draw.array(draw.shape(2, 2, largest=2) + size)
    return Case(data, pool_type=draw.choice("max", "max", "avg", "sum"), **options)


LEVEL = -np.ones((1, 1, 3, 4), "float32")
RAMP = np.arange(10, dtype="float32").reshape(1, 1, 2, 5)
edge(
    "Pooling Pooling_v1",
    Case(LEVEL, kernel=(2, 2)),
    Case(LEVEL, kernel=(3, 3), stride=(2, 2), pad=(1, 1)),
    Case(LEVEL, kernel=(1, 1), global_pool=True),
    Case(LEVEL, kernel=(3, 4)),
    Case(RAMP, kernel=(1, 1), stride=(2, 2), pool_type="avg"),
)
edge(
    "Pooling",
    Case(RAMP, global_pool=True, pool_type="avg"),
    Case(RAMP, global_pool=True),
    Case(RAMP[0], global_pool=True, pool_type="sum"),
    Case(RAMP, kernel=(2, 2), stride=(2, 2), pad=(1, 1), pooling_convention="full").but(wrt=()),
    Case(0 * LEVEL, kernel=(2, 2), pool_type="lp", p_value=2).but(expect={"grads": [0 * LEVEL]}),
)
refuses("Pooling Pooling_v1", Case(RAMP), "kernel")
refuses("Pooling Pooling_v1", Case(RAMP, kernel=(2, 2), stride=(0, 1)), "stride", "(0, 1)")
refuses("Pooling Pooling_v1", Case(RAMP, kernel=(3, 3)), "kernel", "exceeds")
refuses("Pooling Pooling_v1", Case([[1]], global_pool=True), "data", "(1, 1)")
refuses("Pooling", Case(RAMP, kernel=(2, 2), pool_type="lp"), "p_value")
refuses("Pooling", Case(RAMP, kernel=(2, 2), layout="NWC"), "layout")
refuses("Pooling", Case(RAMP[0], kernel=(2,), pad=(1,), pooling_convention="same"), "same", "pad")
