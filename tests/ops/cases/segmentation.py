"""Resizing, adaptive pooling and the variants of batch normalization."""

import numpy as np

from tests.ops.cases.nn_normalization import batch_options, normalized_batch, sizes
from tests.ops.table import FLOAT32, Case, edge, refuses, samples

IMAGE = np.arange(12, dtype="float32").reshape(1, 1, 3, 4)
RESIZE, POOL = "_contrib_BilinearResize2D", "_contrib_AdaptiveAvgPooling2D"


def images(draw, least=1):
    return draw.array((*draw.shape(2, 2, largest=2), draw.integer(least, 5), draw.integer(least, 5)))


@samples(RESIZE)
def to_size(draw):
    data, (height, width) = images(draw), draw.shape(2, 2, largest=6)
    if draw.flag():
        return Case(data, height=height, width=width, align_corners=draw.flag())
    like = draw.array((len(data), 1, height, width))
    return Case(data, like, mode="like", align_corners=draw.flag()).but(wrt=(0,))


@samples(RESIZE)
def by_rule(draw):
    mode = draw.choice("size", "odd_scale", "to_even_down", "to_even_up", "to_odd_down", "to_odd_up")
    scales = {"scale_height": draw.number(0.5, 1.8), "scale_width": draw.number(0.5, 1.8)}
    return Case(images(draw, least=2), mode=mode, align_corners=draw.flag(), **scales)


edge(
    RESIZE,
    Case(IMAGE, height=1, width=1, align_corners=False),
    Case(IMAGE, height=3, width=4),
    Case(IMAGE, height=2, scale_width=2),
    Case(IMAGE, IMAGE[..., :2], mode="like"),
    Case(np.ones((1, 1, 10, 1), "float32"), scale_height=0.7, scale_width=1),
    Case(IMAGE, mode="odd_scale", scale_height=2, scale_width=2),
)
refuses(RESIZE, Case(IMAGE, scale_height=2), "scale_width")
refuses(RESIZE, Case(IMAGE, scale_height=0.1, scale_width=1), "(3, 4)", "(0, 4)")
refuses(RESIZE, Case(IMAGE, mode="like"), "like")
refuses(f"{RESIZE} {POOL}", Case(IMAGE[0]), "data", "4 axes")


@samples(POOL)
def adaptive(draw):
    return Case(images(draw), output_size=draw.shape(0, 2, largest=6))


edge(POOL, Case(IMAGE, output_size=2), Case([[[[1, 2, 3, np.nan]]]], output_size=(1, 2)).but(wrt=()))
refuses(POOL, Case(IMAGE, output_size=(0, 2)), "output_size")


@samples("_contrib_SyncBatchNorm", FLOAT32)
def synchronized(draw):
    shape, options = sizes(draw, 2, 4), batch_options(draw)
    case = normalized_batch(draw, shape, shape[1], key=f"layer{draw.integer(0, 10**9)}", **options)
    if options["use_global_stats"] or not case.settings.train:
        case.options |= {"ndev": draw.integer(1, 2), "output_mean_var": False}  # MXNet leaves them unset
    return case


refuses("_contrib_SyncBatchNorm", Case([[1, 2]], [1], [1], [1], [1], key="a"), "gamma", "(2,)")


@samples("_contrib_BatchNormWithReLU", FLOAT32)
def rectified(draw):
    shape = sizes(draw, 4, 4)
    case = normalized_batch(draw, shape, shape[1], **batch_options(draw))
    return case if case.settings.train else case.but(wrt=())  # then MXNet's gradient is wrong


edge(
    "_contrib_BatchNormWithReLU",
    Case([[-1], [2]], [3], [1], [0], [1], eps=0, fix_gamma=False).but(
        train=False, wrt=(0, 1, 2), expect={"outputs": [[[0], [7]]]}
    ),
)
