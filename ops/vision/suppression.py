"""Non-maximum suppression: of boxes that overlap, only the best stays."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.registry import operator
from mxparams.ops.shapes import known
from mxparams.ops.tensor.axis_rules import at_least_2d
from mxparams.ops.vision.boxes import Format, OnBoxes, corners_and_area, overlaps, to_center, to_corner

_BLOCK, _RIVALS = 160, 400  # the sides of a table of overlaps that stays in the cache
_EARLIER = np.tri(_BLOCK, k=-1, dtype=bool)


def best_first(scores: Array, most: int = 0) -> Array:
    """The positions of the highest scores, or of all unless `most` is positive. Ties keep their order."""
    if not 0 < most < len(scores):
        return (-scores).argsort(kind="stable")
    cutoff = -np.partition(-scores, most - 1)[most - 1]
    contenders = np.flatnonzero(~(scores < cutoff))
    return contenders[best_first(scores[contenders])[:most]]


def survivors(
    boxes: Array, clash: Callable[[Array, Array], Array], classes: Array = None, enough: float = math.inf
) -> Array:
    """The positions of those `corners_and_area` boxes that clash with no earlier survivor of their class.

    `clash(first, second)` is a table of truths for all pairs. The search may end once it has found `enough`.
    """
    count = boxes.shape[1]
    classes = np.zeros(count, np.int16) if classes is None else classes
    order = classes.argsort(kind="stable")
    boxes, classes, kept = boxes.take(order, axis=1), classes[order], np.zeros(count, bool)
    stop = 0
    while (start := stop) < count:
        # A block that is half full ends with its class, since pairs of different classes are wasted.
        end_of_class = classes.searchsorted(classes[min(start + _BLOCK // 2, count) - 1], "right")
        block = np.arange(start, stop := min(start + _BLOCK, int(end_of_class)))
        # Only the block's first class can have survivors in earlier blocks.
        first = classes.searchsorted(classes[start])
        rivals = first + kept[first:start].nonzero()[0] if first < start else block[:0]
        for offset in range(0, len(rivals), _RIVALS):
            peers = block[classes[block] == classes[start]]
            table = clash(boxes.take(peers, axis=1), boxes.take(rivals[offset : offset + _RIVALS], axis=1))
            block = np.concatenate([peers[~table.any(axis=1)], block[len(peers) :]])
        own = boxes.take(block, axis=1)
        threats = clash(own, own) & _EARLIER[: len(block), : len(block)]
        if len(block) and classes[start] != classes[block[-1]]:
            threats &= classes[block, None] == classes[block]
        kept[block] = _unbeaten(threats)
        if np.count_nonzero(kept) >= enough:
            break
    return np.sort(order[kept])


def _unbeaten(threats: Array) -> Array:
    """Which rows are threatened by no unbeaten column. Each round settles one more link of every chain."""
    standing, before = ~threats.any(axis=1), len(threats)
    while (count := int(np.count_nonzero(standing))) != before:  # the sets shrink and grow by turns
        standing, before = ~(threats & standing).any(axis=1), count
    return standing


@operator("_contrib_box_nms", "_contrib_box_non_maximum_suppression")
class BoxSuppression(OnBoxes):
    """Sorts each table of boxes by score, and drops those that overlap a better one of their class.

    Only the `topk` best rows that score above `valid_thresh` and are not of `background_id` take part.
    `force_suppress` ignores classes. Rows of -1 fill the end. A box whose first coordinate is negative is
    not converted to `out_format`. Gradients go back to the rows that were kept.
    """

    overlap_thresh: float = 0.5
    valid_thresh: float = 0.0
    topk: int = -1
    coord_start: int = 2
    score_index: int = 1
    id_index: int = -1
    background_id: int = -1
    force_suppress: bool = False
    in_format: Format = "corner"
    out_format: Format = "corner"

    hidden_outputs = 1
    on_host = True  # each decision depends on those before it

    def check(self) -> None:
        for name in "coord_start", "score_index":
            require(getattr(self, name) >= 0, f"{name} must not be negative, but it is {getattr(self, name)}")
        used = [self.id_index, self.score_index, *range(self.coord_start, self.coord_start + 4)]
        require(len(set(used)) == 6, f"{self._columns_text()} must name different columns")

    def list_outputs(self) -> tuple[str, ...]:
        return ("output0",)  # numbered, because of the hidden one

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same()
        width = at_least_2d(shapes, "data")[-1]
        require(
            not known(width) or width > max(self.id_index, self.score_index, self.coord_start + 3),
            f"data has {width} columns, too few for {self._columns_text()}",
        )

    def forward(self, xp: Backend, data: Array, *, memo: Any) -> Array:
        if self.topk == 0:
            return data
        tables = _tables(data)
        memo.sources = [self._kept_rows(table) for table in tables]
        result = np.full(tables.shape, -1, data.dtype)
        for target, table, rows in zip(result, tables, memo.sources):
            target[: len(rows)] = table[rows]
            if self.in_format != self.out_format:
                boxes = self._boxes(target[: len(rows)])
                converted = to_center(boxes) if self.out_format == "center" else to_corner(boxes)
                boxes[...] = np.where(boxes[0] < 0, boxes, converted)
        return result.reshape(data.shape)

    def backward(self, grad: Array, memo: Any) -> Array:
        if self.topk == 0:
            return grad
        grad_data = np.zeros(grad.shape, grad.dtype)
        for target, table, rows in zip(_tables(grad_data), _tables(grad), memo.sources):
            target[rows] = table[: len(rows)]
        return grad_data

    def _kept_rows(self, table: Array) -> Array:
        scores = np.ascontiguousarray(table[:, self.score_index])
        valid = scores > np.float32(self.valid_thresh)
        if self.id_index >= 0:
            valid &= table[:, self.id_index] != self.background_id
        rows = np.flatnonzero(valid)
        rows = rows[best_first(scores[rows], self.topk)]
        by_class = self.id_index >= 0 and not self.force_suppress
        classes = table[rows, self.id_index].astype(int) if by_class else None
        return rows[
            survivors(corners_and_area(np, self._boxes(table[rows]), self.in_format), self._clash, classes)
        ]

    def _clash(self, first: Array, second: Array) -> Array:
        return overlaps(np, first, second) > np.float32(self.overlap_thresh)

    def _boxes(self, table: Array) -> Array:
        return table[:, self.coord_start : self.coord_start + 4].T

    def _columns_text(self) -> str:
        return f"id_index {self.id_index}, score_index {self.score_index} and coord_start {self.coord_start}"


def _tables(array: Array) -> Array:
    return array.reshape(math.prod(array.shape[:-2]), *array.shape[-2:])
