"""Greedy matching of rows with columns."""

import numpy as np

from mxparams.ops.declaration import Array, Backend, numbered
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.tensor.axis_rules import at_least_2d
from mxparams.ops.tensor.indexing import GivesIndices
from mxparams.ops.vision.boxes import OnBoxes


def greedy_pairs(scores: Array, threshold: float) -> tuple[Array, Array]:
    """The rows and columns that are paired by always taking the best free pair above the threshold.

    Among equal scores the first row wins, and then the first column. A row and a column that are each
    other's favourite are sure to be paired, so each round takes all of those at once.
    """
    allowed = scores > np.float32(threshold)
    rows, columns = np.flatnonzero(allowed.any(axis=1)), np.flatnonzero(allowed.any(axis=0))
    partners = np.full(len(scores), -1)
    free = np.where(allowed, scores, -np.inf).take(rows, axis=0).take(columns, axis=1)
    while free.size:
        favourites, places = free.argmax(axis=1), np.arange(len(rows))
        hopeful = free[places, favourites] > -np.inf
        mutual = hopeful & (free.take(favourites, axis=1).argmax(axis=0) == places)
        partners[rows[mutual]] = columns[favourites[mutual]]
        waiting, open_columns = hopeful & ~mutual, np.delete(np.arange(len(columns)), favourites[mutual])
        rows, columns, free = rows[waiting], columns[open_columns], free[waiting].take(open_columns, axis=1)
    rows = np.flatnonzero(partners >= 0)
    return rows, partners[rows]


@operator("_contrib_bipartite_matching")
class BipartiteMatching(OnBoxes, GivesIndices):
    """Pairs the rows and columns of each matrix, best score first, as long as scores beat `threshold`.

    The outputs are each row's column and each column's row, or -1. With `is_ascend`, low scores are the
    best. A positive `topk` ends the matching after `topk + 1` pairs.
    """

    is_ascend: bool = False
    threshold: float
    topk: int = -1

    on_host = True  # the number of rounds depends on the scores

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(2)

    def infer_shape(self, shapes: Shapes) -> None:
        batch = at_least_2d(shapes, "data")[:-2]
        shapes.outputs[0], shapes.outputs[1] = ((*batch, size) for size in shapes.data[-2:])

    def count_places(self, shape: Shape) -> int:
        return max(shape[-2:], default=0)

    def forward(self, xp: Backend, data: Array) -> tuple[Array, Array]:
        *batch, height, width = data.shape
        by_row, by_column = (np.full((*batch, size), -1) for size in (height, width))
        sign = -1 if self.is_ascend else 1
        for index in np.ndindex(*batch):
            scores = sign * data[index]
            if height <= width:
                rows, columns = greedy_pairs(scores, sign * self.threshold)
            else:  # the same pairs, found faster along the longer axis
                columns, rows = greedy_pairs(np.ascontiguousarray(scores.T), sign * self.threshold)
            if self.topk > 0:
                best = np.lexsort((rows, -scores[rows, columns]))[: self.topk + 1]
                rows, columns = rows[best], columns[best]
            by_row[index][rows], by_column[index][columns] = columns, rows
        return by_row, by_column
