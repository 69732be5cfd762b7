"""Averaging of regions of interest."""

import numpy as np

from tests.ops.table import WIDE_FLOATS, Case, edge, refuses, samples

IMAGE = np.arange(12, dtype="float32").reshape(1, 1, 3, 4)
ONE_BIN = {"pooled_size": (1, 1), "spatial_scale": 1}
ONE_PLANE = {"spatial_scale": 1, "output_dim": 1, "group_size": 1}
NO_IMAGE = [[-1, 0, 0, 2, 2], [1, 0, 0, 2, 2]]
NOTHING = {"wrt": (0,), "expect": {"outputs": [np.zeros((2, 1, 1, 1), "float32")], "grads": [0 * IMAGE]}}


def images_and_rois(draw, channels):
    data, count = draw.array((draw.integer(1, 2), channels, *draw.shape(2, 2, largest=4))), draw.integer(1, 3)
    first = draw.array((count, 2), -2, 3)
    images = draw.indices((count, 1), len(data), draw.dtype)
    return data, np.hstack([images, first, first + draw.array((count, 2), 0.2, 6)])


@samples("_contrib_ROIAlign", WIDE_FLOATS)
def align(draw):
    size, sensitive = draw.shape(2, 2, largest=2), draw.flag()
    return Case(
        *images_and_rois(draw, draw.integer(1, 2) * (size[0] * size[1] if sensitive else 1)),
        pooled_size=size,
        spatial_scale=draw.choice(1, 0.5, 0.7),
        sample_ratio=draw.choice(-1, 0, 1, 2),
        position_sensitive=sensitive,
        aligned=draw.flag(),
    )


edge(
    "_contrib_ROIAlign",
    Case(
        IMAGE,
        [[0, -2, -2, 0, 0], [0, 3, 2, 5, 4], [0, 2, 2, 1, 1], [0, 9, 9, 20, 20]],
        sample_ratio=1,
        **ONE_BIN,
    ),
    Case(
        IMAGE.astype("float16"), np.array([[0, 0, 0, 3, 2]], "float16"), pooled_size=(2, 3), spatial_scale=1
    ),
    Case(IMAGE, NO_IMAGE, **ONE_BIN).but(**NOTHING),
    Case(IMAGE, [[0, 1.5, 1.5, 1.5, 1.5]], aligned=True, **ONE_BIN).but(expect={"outputs": [[[[[5]]]]]}),
)
refuses("_contrib_ROIAlign", Case(IMAGE, [[0, 0, 1, 1]], **ONE_BIN), "rois", "5")
refuses("_contrib_ROIAlign", Case(IMAGE, [[0, 0, 0, 1e9, 1e9]], **ONE_BIN), "rois", "too large")
refuses("_contrib_ROIAlign", Case(IMAGE, NO_IMAGE, pooled_size=(2,), spatial_scale=1), "pooled_size")
refuses(
    "_contrib_ROIAlign",
    Case(IMAGE, NO_IMAGE, pooled_size=(2, 2), spatial_scale=1, position_sensitive=True),
    "4 bins",
)


@samples("_contrib_RROIAlign", WIDE_FLOATS)
def rotated(draw):
    data, rois = images_and_rois(draw, draw.integer(1, 2))
    options = {"spatial_scale": draw.choice(1, 0.5, 0.7), "sampling_ratio": draw.choice(-1, 1, 2)}
    rois = np.hstack([rois, draw.array((len(rois), 1), -180, 180)])
    return Case(data, rois, pooled_size=draw.shape(2, 2), **options)


refuses("_contrib_RROIAlign", Case(IMAGE, NO_IMAGE, **ONE_BIN), "rois", "6")


@samples("_contrib_PSROIPooling", WIDE_FLOATS)
def sensitive(draw):
    outputs, size, group = draw.integer(1, 2), draw.integer(1, 3), draw.integer(0, 2)
    inputs = images_and_rois(draw, outputs * (group or size) ** 2 + draw.choice(0, 0, 1))
    options = {"output_dim": outputs, "pooled_size": size, "group_size": group}
    return Case(*inputs, spatial_scale=draw.choice(1, 0.5, 0.7), **options)


edge(
    "_contrib_PSROIPooling",
    Case(IMAGE, [[0, 0.5, -0.5, 2.5, 1.5], [0, 2, 2, 0, 0], [0, 9, 9, 20, 20]], pooled_size=2, **ONE_PLANE),
    Case(IMAGE.astype("float16"), np.array([[0, 0, 0, 3, 2]], "float16"), pooled_size=2, **ONE_PLANE),
    Case(IMAGE, NO_IMAGE, pooled_size=1, **ONE_PLANE).but(**NOTHING),
)
refuses(
    "_contrib_PSROIPooling", Case(IMAGE, NO_IMAGE, spatial_scale=1, output_dim=1, pooled_size=2), "4 channels"
)


@samples("_contrib_DeformablePSROIPooling", WIDE_FLOATS)
def deformable(draw):
    classes, group, size, parts = (
        draw.integer(1, 2),
        draw.integer(1, 2),
        draw.integer(1, 3),
        draw.integer(0, 2),
    )
    outputs, fixed = classes * draw.integer(1, 2), draw.integer(0, 3) == 0
    data, rois = images_and_rois(draw, outputs * group**2)
    trans = [] if fixed else [draw.array((len(rois), 2 * classes, parts or size, parts or size), -1, 1)]
    return Case(
        data,
        rois,
        *trans,
        spatial_scale=draw.choice(1, 0.5, 0.7),
        output_dim=outputs,
        group_size=group,
        pooled_size=size,
        part_size=parts,
        sample_per_part=draw.integer(1, 3),
        trans_std=draw.number(0.05, 0.5),
        no_trans=fixed,
    )


edge(
    "_contrib_DeformablePSROIPooling",
    Case(
        IMAGE,
        [[0, 0, 0, 3, 2]],
        np.zeros((1, 2, 2, 2), "f"),
        pooled_size=2,
        sample_per_part=4,
        trans_std=1,
        **ONE_PLANE,
    ),
    Case(IMAGE, NO_IMAGE, pooled_size=1, no_trans=True, **ONE_PLANE).but(**NOTHING),
)
refuses(
    "_contrib_DeformablePSROIPooling",
    Case(IMAGE, NO_IMAGE, np.zeros((2, 4, 1, 1), "float32"), pooled_size=1, **ONE_PLANE),
    "trans",
    "output_dim",
)
