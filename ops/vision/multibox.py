"""The three steps of SSD: laying out anchors, making their training targets, and reading off detections."""

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Fraction
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, known
from mxparams.ops.vision.boxes import (
    OnBoxes,
    columns,
    corners_and_area,
    decode_boxes,
    encode_boxes,
    overlaps,
    to_center,
    to_corner,
)
from mxparams.ops.vision.matching import greedy_pairs
from mxparams.ops.vision.suppression import best_first, survivors

Numbers = tuple[float, ...]
_LEAST_OVERLAP = 1e-6  # for a box to claim its best anchor


def _check_length(name: str, values: Numbers, length: int) -> None:
    require(len(values) == length, f"{name} must have {length} numbers, but it is {values}")


@operator("_contrib_MultiBoxPrior")
class MultiBoxPrior(Operator):
    """Anchors around each pixel of a feature map, as corners in fractions of the image: (1, anchors, 4).

    A pixel has all `sizes` at the first of the `ratios`, then the first size at the other ratios. `steps`
    is the distance between pixels and `offsets` the center's place within one, both as (y, x).
    """

    sizes: Numbers = (1.0,)
    ratios: Numbers = (1.0,)
    clip: bool = False
    steps: Numbers = (-1.0, -1.0)
    offsets: tuple[Fraction, ...] = (0.5, 0.5)

    accepts = FLOATS

    def check(self) -> None:
        require(self.sizes and self.ratios, "sizes and ratios must not be empty")
        _check_length("steps", self.steps, 2)
        _check_length("offsets", self.offsets, 2)
        require(self.steps[0] * self.steps[1] >= 0, f"steps must set both or neither, but it is {self.steps}")

    def infer_shape(self, shapes: Shapes) -> None:
        height, width = shapes.of_rank("data", 4, 5)[2:4]
        require(not known(height, width) or height * width, f"data has no pixels: its shape is {shapes.data}")
        shapes.out = (1, height * width * (len(self.sizes) + len(self.ratios) - 1), 4)

    def forward(self, xp: Backend, data: Array) -> Array:
        # In float32 whatever the dtype, as in MXNet: the last digit breaks ties between anchors.
        height, width = data.shape[2:4]
        sizes = np.array(self.sizes + self.sizes[:1] * (len(self.ratios) - 1), np.float32)
        stretch = np.sqrt(np.array(self.ratios[:1] * len(self.sizes) + self.ratios[1:], np.float32))
        halves = sizes / stretch / 2, sizes * height / width * stretch / 2
        steps = self.steps if min(self.steps) > 0 else (1 / height, 1 / width)
        lines = []  # what each row, and each column, contributes to its anchors
        for count, half, step, offset, low in zip((height, width), halves, steps, self.offsets, (1, 0)):
            centers = (np.arange(count, dtype=np.float32)[:, None] + offset) * step
            line = np.zeros((count, len(sizes), 4), data.dtype)
            line[..., low], line[..., low + 2] = centers - half, centers + half
            lines.append(xp.asarray(line.clip(0, 1) if self.clip else line))
        return (lines[0][:, None] + lines[1]).reshape(1, -1, 4)


@operator("_contrib_MultiBoxTarget")
class MultiBoxTarget(OnBoxes):
    """For each anchor: the offsets to its true box, a mask of the offsets that count, and its class.

    Rows of `label` are (class, x1, y1, x2, y2), up to the first of class -1. Each box claims its best anchor,
    and other anchors join a box that they overlap by more than `overlap_threshold`; their class is the box's
    plus 1. The rest are background, class 0. With a positive `negative_mining_ratio` only so many for each
    matched anchor are: those below `negative_mining_thresh` that `cls_pred` least takes for background.
    Others get `ignore_label`, as does a whole image without boxes. As in MXNet on a CPU,
    `minimum_negative_samples` has no effect.
    """

    overlap_threshold: float = 0.5
    ignore_label: float = -1.0
    negative_mining_ratio: float = -1.0
    negative_mining_thresh: float = 0.5
    minimum_negative_samples: int = 0
    variances: Numbers = (0.1, 0.1, 0.2, 0.2)

    on_host = True  # the matching is greedy

    def check(self) -> None:
        _check_length("variances", self.variances, 4)
        require(
            self.negative_mining_ratio <= 0 or self.negative_mining_thresh > 0,
            f"negative_mining_thresh must be positive, but it is {self.negative_mining_thresh}",
        )

    def list_outputs(self) -> tuple[str, ...]:
        return "loc_target", "loc_mask", "cls_target"

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.anchor = (1, UNKNOWN, 4)
        (batch, _, width), count = shapes.of_rank("label", 3), shapes.anchor[1]
        require(not known(width) or width >= 5, f"label must have 5 or more columns, but it has {width}")
        shapes.cls_pred = (batch if self.negative_mining_ratio > 0 else UNKNOWN, UNKNOWN, count)
        shapes.outputs[0] = shapes.outputs[1] = (batch, count * 4)
        shapes.outputs[2] = (batch, count)

    def forward(self, xp: Backend, anchor: Array, label: Array, cls_pred: Array) -> tuple[Array, ...]:
        anchors = corners_and_area(np, columns(np, anchor[0]))
        batch, count = len(label), anchors.shape[1]
        offsets, mask = (np.zeros((batch, count, 4), anchor.dtype) for _ in range(2))
        classes = np.full((batch, count), self.ignore_label, anchor.dtype)
        for image, rows in enumerate(label):
            # A row of -1 ends the list. A box of class -1 is only left out, so that later ones still count.
            rows = rows[np.logical_and.accumulate((rows[:, :5] != -1).any(axis=1)) & (rows[:, 0] != -1)]
            if not len(rows):
                continue
            overlap = np.fmax(
                overlaps(np, corners_and_area(np, rows[:, 1:5].T), anchors), 0, dtype=np.float32
            )
            best = overlap.max(axis=0)
            matched, owners = self._match(overlap, best)
            if self.negative_mining_ratio > 0:
                classes[image, self._hardest_negatives(cls_pred[image], best, matched)] = 0
            else:
                classes[image] = 0
            deltas = encode_boxes(np, to_center(rows[owners, 1:5].T), to_center(anchors[:4, matched]))
            offsets[image, matched] = np.stack(deltas, axis=1) / self.variances
            mask[image, matched], classes[image, matched] = 1, rows[owners, 0] + 1
        return offsets.reshape(batch, count * 4), mask.reshape(batch, count * 4), classes

    def _match(self, overlap: Array, best: Array) -> tuple[Array, Array]:
        """The anchors that have a box, and their boxes."""
        owners = np.full(len(best), -1)
        if self.overlap_threshold > 0:
            close = np.flatnonzero(best > self.overlap_threshold)
            owners[close] = overlap[:, close].argmax(axis=0)
        _, boxes, claimed = greedy_pairs(overlap[None], _LEAST_OVERLAP)
        owners[claimed] = boxes
        matched = np.flatnonzero(owners >= 0)
        return matched, owners[matched]

    def _hardest_negatives(self, scores: Array, best: Array, matched: Array) -> Array:
        eligible = best < self.negative_mining_thresh
        eligible[matched] = False
        candidates = np.flatnonzero(eligible)
        wanted = int(np.fmin(np.float32(len(matched)) * np.float32(self.negative_mining_ratio), len(best)))
        odds = np.exp(scores - scores.max(axis=0))
        background = (odds[0] / odds.sum(axis=0)).astype(np.float32)
        return candidates[best_first(-background[candidates], wanted)[:wanted]]


@operator("_contrib_MultiBoxDetection")
class MultiBoxDetection(OnBoxes):
    """Rows of (class, score, x1, y1, x2, y2), best first, for the anchors that score at least `threshold`.

    Classes count from the first after the background. The class is -1 in spare rows, beyond the best
    `nms_topk`, and where a better box of the class (or any, with `force_suppress`) overlaps by at least
    `nms_threshold`. Unless that is above 0 and at most 1, rows are neither sorted nor suppressed. As in
    MXNet, the background is class 0 of `cls_prob` whatever `background_id` is.
    """

    clip: bool = True
    threshold: float = 0.01
    background_id: int = 0
    nms_threshold: float = 0.5
    force_suppress: bool = False
    variances: Numbers = (0.1, 0.1, 0.2, 0.2)
    nms_topk: int = -1

    on_host = True  # each suppression depends on those before it

    def check(self) -> None:
        _check_length("variances", self.variances, 4)

    def infer_shape(self, shapes: Shapes) -> None:
        batch, _, count = shapes.of_rank("cls_prob", 3)
        shapes.anchor = (1, count, 4)
        shapes.loc_pred = (batch, shapes.anchor[1] * 4)
        shapes.out = (shapes.loc_pred[0], shapes.anchor[1], 6)

    def forward(self, xp: Backend, cls_prob: Array, loc_pred: Array, anchor: Array) -> Array:
        result = np.full((len(cls_prob), anchor.shape[1], 6), -1, anchor.dtype)
        anchors = np.array(to_center(anchor[0].T))
        for rows, scores, offsets in zip(result, cls_prob[:, 1:], loc_pred):
            best = np.fmax.reduce(scores, axis=0, initial=-1)
            (found,) = ((best >= np.float32(self.threshold)) & (best > -1)).nonzero()
            if not len(found):
                continue
            deltas = map(np.multiply, offsets.reshape(-1, 4).take(found, axis=0).T, self.variances)
            boxes = np.array(to_corner(decode_boxes(np, list(deltas), anchors.take(found, axis=1))))
            rows = rows[: len(found)]
            rows[:, 0], rows[:, 1] = (scores.take(found, axis=1) == best[found]).argmax(axis=0), best[found]
            rows[:, 2:] = (boxes.clip(0, 1) if self.clip else boxes).T
            if 0 < self.nms_threshold <= 1:
                self._suppress(rows)
        return result

    def _suppress(self, rows: Array) -> None:
        ranked = rows[best_first(rows[:, 1], self.nms_topk)]
        classes = ranked[:, 0].astype(int)
        kept = survivors(
            corners_and_area(np, ranked[:, 2:].T), self._clash, None if self.force_suppress else classes
        )
        rows[: len(ranked)] = ranked
        rows[:, 0] = -1
        rows[kept, 0] = classes[kept]

    def _clash(self, first: Array, second: Array) -> Array:
        return overlaps(np, first, second) >= np.float32(self.nms_threshold)
