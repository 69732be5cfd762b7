"""Deformable convolutions."""

import numpy as np

from tests.ops.table import WIDE_FLOATS, Case, edge, refuses, samples

PLAIN, MODULATED = "_contrib_DeformableConvolution", "_contrib_ModulatedDeformableConvolution"


@samples(f"{PLAIN} {MODULATED}", WIDE_FLOATS)
def deformed(draw):
    kernel, stride, dilate = (draw.shape(2, 2, largest=2) for _ in range(3))
    pad, counts = (draw.integer(0, 1), draw.integer(0, 1)), []
    size = [max((k - 1) * d + 1 - 2 * p, 1) + draw.integer(0, 2) for k, d, p in zip(kernel, dilate, pad)]
    for length, k, s, d, p in zip(size, kernel, stride, dilate, pad):
        counts.append((length + 2 * p - (k - 1) * d - 1) // s + 1)
    batch, groups, moving = draw.shape(3, 3, largest=2)
    channels, filters, no_bias = draw.choice(2, 4), draw.choice(2, 4), draw.flag()
    taps = kernel[0] * kernel[1] * moving
    inputs = [draw.array((batch, channels, *size)), draw.array((batch, 2 * taps, *counts), -1.2, 1.2)]
    inputs += [draw.array((batch, taps, *counts), 0, 1)] if draw.operator == MODULATED else []
    inputs += [draw.array((filters, channels // groups, *kernel))] + (
        [] if no_bias else [draw.array((filters,))]
    )
    options = {"kernel": kernel, "stride": stride, "dilate": dilate, "pad": pad, "num_filter": filters}
    case = Case(*inputs, num_group=groups, num_deformable_group=moving, no_bias=no_bias, **options)
    if draw.operator == MODULATED:  # MXNet has its gradient only on a GPU
        case.options["im2col_step"] = draw.choice(1, 64)
        return case.but(wrt=())
    return case


IMAGE = np.arange(6, dtype="float32").reshape(1, 1, 2, 3)
STILL, WEIGHT = np.zeros((1, 8, 3, 4), "float32"), np.array([[[[1, 2], [3, 4]]]], "float32")
OPTIONS = {"kernel": (2, 2), "pad": (1, 1), "num_filter": 1, "no_bias": True}
edge(PLAIN, Case(IMAGE, STILL, WEIGHT, **OPTIONS), Case(IMAGE, STILL + 0.5, WEIGHT, **OPTIONS))
edge(MODULATED, Case(IMAGE, STILL + 0.5, STILL[:, :4] + 1, WEIGHT, **OPTIONS).but(wrt=()))
refuses(PLAIN, Case(IMAGE, STILL[:, :4], WEIGHT, **OPTIONS), "offset", "(1, 8, 3, 4)")
refuses(PLAIN, Case(IMAGE, STILL, WEIGHT, **OPTIONS, num_deformable_group=2), "num_deformable_group")
refuses(PLAIN, Case(IMAGE, STILL, WEIGHT, **OPTIONS | {"kernel": (2,)}), "kernel")
refuses(MODULATED, Case(IMAGE, STILL, STILL, WEIGHT, **OPTIONS), "mask", "(1, 4, 3, 4)")
