"""The spatial samplers, pooling of regions, and correlation."""

import numpy as np

from tests.ops.table import FLOAT32, WIDE_FLOATS, Case, edge, refuses, samples

IMAGE = np.arange(12, dtype="float32").reshape(1, 1, 3, 4)
AFFINE = {"transform_type": "affine", "sampler_type": "bilinear"}


def images(draw, least=2, most=4):
    return draw.array((*draw.shape(2, 2, largest=2), draw.integer(least, most), draw.integer(least, most)))


def target(draw):
    return draw.integer(2, 4), draw.integer(2, 4)


@samples("BilinearSampler", WIDE_FLOATS)
def sampler(draw):
    data = images(draw, least=1)
    return Case(data, draw.array((len(data), 2, *draw.shape(2, 2)), -1.5, 1.5))


edge("BilinearSampler", Case(IMAGE, [[[[-1, 1, 1, 9]], [[-1, 0, 1, 0]]]]))
refuses("BilinearSampler", Case(IMAGE, IMAGE), "grid", "(1, 2, ?, ?)")


@samples("GridGenerator", FLOAT32)
def affine_grid(draw):
    return Case(draw.array((draw.integer(1, 3), 6)), transform_type="affine", target_shape=target(draw))


@samples("GridGenerator", FLOAT32)
def flow_grid(draw):
    return Case(draw.array((draw.integer(1, 2), 2, *target(draw))), transform_type="warp")


edge(
    "GridGenerator",
    Case([[1, 0, 0, 0, 1, 0]], transform_type="affine", target_shape=(1, 2)).but(
        expect={"outputs": [[[[[-1, 1]], [[0, 0]]]]]}
    ),
)
refuses("GridGenerator", Case([[1] * 6], transform_type="affine"), "target_shape")
refuses("GridGenerator", Case([[1] * 5], transform_type="affine", target_shape=(2, 2)), "data", "(1, 5)")


@samples("SpatialTransformer", WIDE_FLOATS)
def transformer(draw):
    data = images(draw)
    return Case(data, draw.array((len(data), 6), -1, 1), target_shape=target(draw), **AFFINE)


refuses("SpatialTransformer", Case(IMAGE, [[1] * 6], **AFFINE), "target_shape")
refuses("SpatialTransformer", Case(IMAGE, [[1] * 6] * 2, target_shape=(2, 2), **AFFINE), "loc", "(1, 6)")


@samples("ROIPooling", WIDE_FLOATS)
def regions(draw):
    data, count = images(draw, 3, 6), draw.integer(1, 3)
    corners = draw.array((count, 2), -2, 5)
    rois = [draw.indices((count, 1), len(data), draw.dtype), corners, corners + draw.array((count, 2), -1, 8)]
    options = {"pooled_size": draw.shape(2, 2), "spatial_scale": draw.choice(1, 0.5, 0.7)}
    return Case(data, np.hstack(rois), **options)


edge(
    "ROIPooling",
    Case(0 * IMAGE - 1, [[0, 0, 0, 3, 2], [0, 0.5, 0.5, 2.5, 1.5]], pooled_size=(2, 2), spatial_scale=1),
    Case(IMAGE, [[-1, 0, 0, 3, 2], [1, 0, 0, 3, 2], [0, 9, 9, 20, 20]], pooled_size=(1, 2), spatial_scale=1),
)
refuses("ROIPooling", Case(IMAGE, [[0, 0, 1, 1]], pooled_size=(1, 1), spatial_scale=1), "rois", "5")
refuses("ROIPooling", Case(IMAGE, [[0] * 5], pooled_size=(0, 1), spatial_scale=1), "pooled_size")


@samples("Correlation")
def correlation(draw):
    kernel, reach, pad = draw.choice(1, 3), draw.integer(0, 2), draw.integer(0, 2)
    least = max(kernel + 2 * (reach - pad), 1)
    first = images(draw, least, least + 1)
    return Case(
        first,
        draw.array(first.shape),
        kernel_size=kernel,
        max_displacement=reach,
        stride1=draw.integer(1, 2),
        stride2=draw.integer(1, 2),
        pad_size=pad,
        is_multiply=draw.flag(),
    ).but(tolerance=3)


edge("Correlation", Case(IMAGE, IMAGE, is_multiply=False))
refuses("Correlation", Case(IMAGE, IMAGE, kernel_size=2), "kernel_size", "odd")
refuses("Correlation", Case(IMAGE, IMAGE, stride2=0), "stride2")
refuses("Correlation", Case(IMAGE, IMAGE, max_displacement=2), "max_displacement")
refuses("Correlation", Case(IMAGE, IMAGE[..., :3]), "data2")
