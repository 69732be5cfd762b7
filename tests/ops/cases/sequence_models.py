"""The contrib operators for attention, sketches and event sequences."""

import numpy as np

from tests.ops.table import FLOAT32, FLOATS, WIDE_FLOATS, Case, refuses, samples

PREFIX = "_contrib_interleaved_matmul_"


@samples(
    " ".join(PREFIX + name for name in ("selfatt_qk", "selfatt_valatt", "encdec_qk", "encdec_valatt")),
    FLOAT32,
)
def attention(draw):
    queries, keys, batch, heads, width = draw.shape(5, 5, largest=3)
    features = heads * width
    shapes = {
        "selfatt_qk": [(keys, batch, 3 * features)],
        "selfatt_valatt": [(keys, batch, 3 * features), (batch * heads, keys, keys)],
        "encdec_qk": [(queries, batch, features), (keys, batch, 2 * features)],
        "encdec_valatt": [(keys, batch, 2 * features), (batch * heads, queries, keys)],
    }
    return Case(*map(draw.array, shapes[draw.operator.removeprefix(PREFIX)]), heads=heads)


@samples("_contrib_div_sqrt_dim", FLOATS)
def scaled(draw):
    return Case(draw.array(draw.shape()))


refuses(PREFIX + "selfatt_qk", Case(np.ones((1, 1, 9), "float32"), heads=2), "heads", "9")
refuses(PREFIX + "selfatt_qk", Case(np.ones((1, 1, 9), "float32"), heads=0), "heads")


# MXNet has the next three on GPUs only, so their results come from the definitions.


@samples("_contrib_count_sketch", WIDE_FLOATS)
def count_sketch(draw):
    data, size = draw.array(draw.shape(*draw.choice((2, 2), (4, 4)))), draw.integer(1, 4)
    targets, signs = (draw.indices((1, data.shape[-1]), count, draw.dtype) for count in (size, 2))
    signs = 2 * signs - 1
    return Case(data, targets, signs, out_dim=size).but(
        expect={"outputs": [data @ ((np.arange(size) == targets.T) * signs.T)]}
    )


@samples("_contrib_fft _contrib_ifft", WIDE_FLOATS)
def fourier(draw):
    leading, size = draw.shape(*draw.choice((1, 1), (3, 3)), largest=2), draw.integer(1, 5)
    angles = 2 * np.pi * np.outer(range(size), range(size)) / size
    waves = np.stack([np.cos(angles), -np.sin(angles)], axis=-1).reshape(size, 2 * size).astype(draw.dtype)
    matrix = waves if draw.operator == "_contrib_fft" else waves.T
    data = draw.array((*leading, len(matrix)))
    return Case(data).but(expect={"outputs": [data @ matrix]})


refuses("_contrib_ifft", Case([[1, 2, 3]]), "pairs")
refuses("_contrib_count_sketch", Case([[1]], [[2]], [[1]], out_dim=2), "h has 2")


@samples("_contrib_hawkesll", WIDE_FLOATS)
def hawkes(draw):
    batch, kinds, steps = draw.shape(3, 3, largest=4)
    parameters = [draw.array(shape, 0.2, 1) for shape in ((batch, kinds), kinds, kinds, (batch, kinds))]
    lags, marks = draw.array((batch, steps), 0.1, 1), draw.indices((batch, steps), kinds, "int32")
    ends = draw.indices(batch, steps, draw.dtype) + 1, draw.array(batch, 4, 5)
    return Case(*parameters, lags, marks, *ends).but(wrt=(0, 1), tolerance=5)
