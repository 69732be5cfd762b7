"""Overlap, coding, suppression and matching of boxes."""

import numpy as np

from tests.ops.table import WIDE_FLOATS, Case, edge, refuses, samples

FORMATS = ("corner", "center")
# Class, score and corners. The second overlaps the first by exactly a half, and the third only the second.
CHAIN = np.array(
    [[0, 0.9, 0, 0, 4, 1], [0, 0.8, 2, 0, 4, 1], [0, 0.7, 3, 0, 4, 1], [1, 0.9, 0, 0, 4, 1]], "f"
)


def corners(draw, *shape):
    first = draw.array((*shape, 2), -0.1, 0.5)
    return np.concatenate([first, first + draw.array((*shape, 2), 0.2, 0.7)], axis=-1)


@samples("_contrib_box_iou")
def overlap(draw):
    return Case(
        corners(draw, *draw.shape(1, 2)), corners(draw, *draw.shape(1, 2)), format=draw.choice(*FORMATS)
    )


ODD_BOXES = [[0, 0, 0, 0], [2, 2, 1, 1], [0, 0, 3, 3], [-1, -1, -1, -1], [3, 0, 4, 3]]
edge("_contrib_box_iou", *(Case(ODD_BOXES, ODD_BOXES, format=format) for format in FORMATS))
refuses("_contrib_box_iou", Case([[0, 0, 1]], ODD_BOXES), "lhs", "(1, 4)")
refuses("_contrib_box_iou", Case(ODD_BOXES, [0, 0, 1, 1]), "rhs", "at least 2")


@samples("_contrib_box_encode")
def encode(draw):
    batch, count, boxes = draw.shape(3, 3)
    chosen = draw.indices((batch, count), 3, draw.dtype) - 1, draw.indices((batch, count), boxes, draw.dtype)
    scaling = draw.array((4,), -0.2, 0.2), draw.array((4,), 0.5, 1)
    return Case(*chosen, corners(draw, batch, count), corners(draw, batch, boxes), *scaling)


UNIT, PLAIN = [[[0, 0, 1, 1]]], ([0] * 4, [1] * 4)
edge("_contrib_box_encode", Case([[0.5]], [[0]], [[[0, 0, 0, 0]]], [[[-1] * 4]], *PLAIN))
refuses("_contrib_box_encode", Case([[1]], [[1]], UNIT, UNIT, *PLAIN), "matches", "1 boxes")
refuses("_contrib_box_encode", Case([[1, 1]], [[0]], UNIT, UNIT, *PLAIN), "samples")


@samples("_contrib_box_decode")
def decode(draw):
    batch, count = draw.shape(2, 2)
    options = {f"std{index}": draw.number(0.1, 1) for index in range(4)}
    options |= {"clip": draw.choice(-1, 0, 0.3), "format": draw.choice(*FORMATS)}
    return Case(draw.array((batch, count, 4)), corners(draw, 1, count), **options)


refuses("_contrib_box_decode", Case(UNIT * 2, UNIT * 2), "anchors", "(1, 1, 4)")


@samples("_contrib_box_nms", WIDE_FLOATS)
def suppression(draw):
    shape, tied = (*draw.shape(0, 2, largest=2), draw.integer(1, 7)), draw.flag()
    scores = draw.indices((*shape, 1), 4, draw.dtype) / 4 if tied else draw.array((*shape, 1), -0.1, 1)
    parts = [draw.indices((*shape, 1), 3, draw.dtype) - 1, scores, corners(draw, *shape)]
    options = {"id_index": draw.choice(-1, 0, 0)}
    if draw.flag():
        parts, options = parts[::-1], {"coord_start": 0, "score_index": 4, "id_index": draw.choice(-1, 5)}
    options |= {
        "overlap_thresh": draw.number(0.05, 0.6),
        "valid_thresh": draw.choice(0, 0.25, -1),
        "topk": draw.choice(-1, -1, 3),
        "background_id": draw.choice(-1, 0),
        "force_suppress": draw.flag(),
        "in_format": draw.choice(*FORMATS),
        "out_format": draw.choice(*FORMATS),
    }
    smooth = not tied and options["id_index"] < 0 and options["in_format"] == options["out_format"]
    return Case(np.concatenate(parts, axis=-1), **options).but(smooth=smooth)


edge(
    "_contrib_box_nms",
    Case(CHAIN, id_index=0),
    Case(CHAIN, id_index=0, overlap_thresh=0.4),
    Case(CHAIN.astype("float16"), overlap_thresh=0.4),
    Case(CHAIN, topk=0, out_format="center"),
    Case(CHAIN, topk=1),
    Case(CHAIN, valid_thresh=0.9),
    Case([[0, 1, 1, 1, 1, 1], [0, 1, 1, 1, 1, 1], [0, np.nan, 0, 0, 1, 1]]),
)
refuses("_contrib_box_nms", Case(CHAIN[0]), "data", "at least 2")
refuses("_contrib_box_nms", Case(CHAIN[:, :5]), "5 columns", "coord_start")
refuses("_contrib_box_nms", Case(CHAIN, score_index=3), "score_index", "different")
refuses("_contrib_box_nms", Case(CHAIN, score_index=-2), "score_index", "negative")


@samples("_contrib_bipartite_matching")
def matching(draw):
    shape = (*draw.shape(0, 2, largest=2), *draw.shape(2, 2, largest=5))
    scores = draw.indices(shape, 4, draw.dtype) / 4 if draw.flag() else draw.array(shape, 0, 1)
    options = {
        "is_ascend": draw.flag(),
        "threshold": draw.choice(0, 0.5, 0.75),
        "topk": draw.choice(-1, 0, 1, 2),
    }
    return Case(scores, **options)


edge("_contrib_bipartite_matching", Case(np.ones((4, 3), "float32"), threshold=1e-12, topk=1))
refuses("_contrib_bipartite_matching", Case([1, 2], threshold=0), "data", "at least 2")
