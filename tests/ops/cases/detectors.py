"""The layers of SSD, and the proposals of Faster R-CNN."""

import numpy as np

from tests.ops.cases.boxes import corners
from tests.ops.table import FLOAT32, Case, edge, refuses, samples

MAP = np.zeros((1, 1, 2, 2), "float32")
ANCHORS = [[[0, 0, 0.5, 0.5], [0, 0, 0.5, 0.5], [0, 0, 0.25, 0.5], [0.5, 0.5, 1, 1]]]
SCORES = np.full((1, 2, 4), 0.5, "float32")


def numbers(draw, count, low, high):
    return tuple(draw.number(low, high) for _ in range(count))


@samples("_contrib_MultiBoxPrior", FLOAT32)
def prior(draw):
    return Case(
        draw.array((1, 2, *draw.shape(2, 2))),
        sizes=numbers(draw, draw.integer(1, 2), 0.1, 1),
        ratios=numbers(draw, draw.integer(1, 3), 0.3, 3),
        clip=draw.flag(),
        steps=draw.choice((-1, -1), (0, 0.5), numbers(draw, 2, 0.1, 0.5)),
        offsets=numbers(draw, 2, 0, 1),
    )


refuses("_contrib_MultiBoxPrior", Case(MAP, steps=(-1, 0.5)), "steps")
refuses("_contrib_MultiBoxPrior", Case(MAP, offsets=(0.5, 2)), "offsets")
refuses("_contrib_MultiBoxPrior", Case(MAP, sizes=()), "sizes")
refuses("_contrib_MultiBoxPrior", Case(MAP[0]), "data", "axes")


@samples("_contrib_MultiBoxTarget", FLOAT32)
def target(draw):
    batch, boxes, count = draw.integer(1, 2), draw.integer(1, 3), draw.integer(6, 10)
    extra = draw.array((batch, boxes, draw.integer(0, 1)))
    label = np.dstack([draw.indices((batch, boxes, 1), 2, draw.dtype), corners(draw, batch, boxes), extra])
    label[-1, draw.integer(0, boxes + 1) :] = -1
    ratio, anchors = draw.choice(-1, 0.5, 1), corners(draw, 1, count)
    anchors[:, : count // 2 + 1] += 2 * (ratio > 0)  # MXNet fails if there are too few negatives
    return Case(
        anchors,
        label,
        draw.array((batch, 3, count)),
        overlap_threshold=draw.choice(0, 0.2, 0.5),
        ignore_label=draw.choice(-1, -2),
        negative_mining_ratio=ratio,
        negative_mining_thresh=draw.number(0.1, 0.6),
        minimum_negative_samples=draw.integer(0, 3),
        variances=numbers(draw, 4, 0.1, 0.5),
    ).but(wrt=(2,))


TWINS = [[[0, 0, 0, 0.5, 0.5], [1, 0, 0, 0.5, 0.5]]]
edge(
    "_contrib_MultiBoxTarget",
    Case(ANCHORS, TWINS, SCORES).but(wrt=()),
    Case(ANCHORS, [[[0, 0.5, 0.5, 1, 1]]], SCORES, negative_mining_ratio=2).but(wrt=()),
    Case(ANCHORS, [[[0, 0, 0, 0.5, 0.5]]], SCORES, negative_mining_ratio=3).but(
        wrt=(), expect={"outputs": [[[0] * 16], [[1] * 8 + [0] * 8], [[1, 1, -1, 0]]]}
    ),
)
refuses("_contrib_MultiBoxTarget", Case(ANCHORS, [[[0] * 4]], SCORES), "label", "5 or more")
refuses("_contrib_MultiBoxTarget", Case(ANCHORS, TWINS, SCORES[..., :3]), "cls_pred")
refuses("_contrib_MultiBoxTarget", Case(ANCHORS, TWINS, SCORES, variances=(1,)), "variances")


@samples("_contrib_MultiBoxDetection", FLOAT32)
def detection(draw):
    shape = batch, _, count = draw.integer(1, 2), draw.integer(2, 4), draw.integer(1, 8)
    return Case(
        draw.indices(shape, 4, draw.dtype) / 4 if draw.flag() else draw.array(shape, 0, 1),
        draw.array((batch, count * 4), -1, 1),
        corners(draw, 1, count),
        clip=draw.flag(),
        threshold=draw.choice(0.01, 0.5),
        background_id=draw.integer(0, 1),
        nms_threshold=draw.choice(0.1, 0.3, 0.5, 0, 1.5),
        force_suppress=draw.flag(),
        variances=numbers(draw, 4, 0.1, 0.5),
        nms_topk=draw.choice(-1, 0, 3),
    )


edge(
    "_contrib_MultiBoxDetection",
    Case(SCORES, [[0] * 16], ANCHORS),
    Case(SCORES, [[0] * 16], ANCHORS, threshold=0.6),
    Case(SCORES[:, :1], [[0] * 16], ANCHORS),
)
refuses("_contrib_MultiBoxDetection", Case(SCORES, [[0] * 12], ANCHORS), "loc_pred", "(1, 16)")


@samples("_contrib_Proposal _contrib_MultiProposal", FLOAT32)
def proposal(draw):
    batch, stride = draw.integer(1, 1 + ("Multi" in draw.operator)), draw.choice(8, 16, 5)
    scales, ratios = numbers(draw, draw.integer(1, 2), 1, 3), numbers(draw, draw.integer(1, 2), 0.5, 2)
    kinds, size = len(scales) * len(ratios), (draw.integer(2, 3), draw.integer(2, 3))
    info = [
        [*(stride * side + draw.integer(-2, 3) for side in size), draw.number(0.5, 2)] for _ in range(batch)
    ]
    return Case(
        draw.array((batch, 2 * kinds, *size), 0, 1).round(1),
        draw.array((batch, 4 * kinds, *size), -0.5, 0.5),
        info,
        rpn_pre_nms_top_n=draw.choice(-1, 5, 6000),
        rpn_post_nms_top_n=draw.integer(1, 9),
        threshold=draw.number(0.2, 0.8),
        rpn_min_size=draw.choice(0, 4, 16),
        scales=scales,
        ratios=ratios,
        feature_stride=stride,
        output_score=draw.flag(),
        iou_loss=draw.flag(),
    ).but(wrt=())


PROPOSALS, ONE_ANCHOR = "_contrib_Proposal _contrib_MultiProposal", {"scales": (1,), "ratios": (1,)}
MAPS = np.ones((1, 2, 2, 2), "float32"), np.zeros((1, 4, 2, 2), "float32")
edge(PROPOSALS, Case(*MAPS, [[32, 32, 1]], rpn_post_nms_top_n=6, **ONE_ANCHOR))
edge(PROPOSALS, Case(*MAPS, [[47, 47, 1]], rpn_post_nms_top_n=2, scales=(2.36,), ratios=(1.25,)))
refuses(PROPOSALS, Case(*MAPS, [[32, 32, 1]]), "cls_prob", "24 channels")
refuses(PROPOSALS, Case(*MAPS, [[64, 32, 1]], **ONE_ANCHOR), "im_info", "feature_stride")
refuses(
    "_contrib_Proposal", Case(*(x.repeat(2, 0) for x in MAPS), [[9] * 3] * 2, **ONE_ANCHOR), "MultiProposal"
)
