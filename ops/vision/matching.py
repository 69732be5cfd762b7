"""Greedy matching of rows with columns."""

import math

import numpy as np

from mxparams.ops.declaration import Array, Backend, numbered
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.tensor.axis_rules import at_least_2d
from mxparams.ops.tensor.indexing import GivesIndices
from mxparams.ops.vision.boxes import OnBoxes


def greedy_pairs(scores: Array, threshold: float) -> tuple[Array, Array, Array]:
    """The matrices, rows and columns paired by always taking the best free pair above the threshold.

    Among equal scores the first row wins, and then the first column. A row and a column that are each
    other's favourite are sure to be paired, so each round takes all of those at once, in every matrix.
    """
    partners = np.full(scores.shape[:2], -1)
    matrices, rows, columns = map(np.arange, scores.shape)
    free: Array = np.where(scores > np.float32(threshold), scores, -np.inf)
    while (allowed := free > -np.inf).any():
        hopeful = allowed.any(axis=2)
        left = hopeful.any(axis=1), hopeful.any(axis=0), allowed.any(axis=(0, 1))
        matrices, rows, columns = matrices[left[0]], rows[left[1]], columns[left[2]]
        free = free.compress(left[0], 0).compress(left[1], 1).compress(left[2], 2)
        matrix, row = hopeful.compress(left[0], 0).compress(left[1], 1).nonzero()
        column = free.argmax(axis=2)[matrix, row]
        mutual = free[matrix, :, column].argmax(axis=1) == row
        matrix, row, column = matrix[mutual], row[mutual], column[mutual]
        partners[matrices[matrix], rows[row]] = columns[column]
        free[matrix, row] = free[matrix, :, column] = -np.inf
    matrix, row = (partners >= 0).nonzero()
    return matrix, row, partners[matrix, row]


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
        sign = -1 if self.is_ascend else 1
        scores = sign * data.reshape(math.prod(batch), height, width)
        if height <= width:
            matrix, row, column = greedy_pairs(scores, sign * self.threshold)
        else:  # the same pairs, found faster along the longer axis
            matrix, column, row = greedy_pairs(scores.swapaxes(1, 2).copy(), sign * self.threshold)
        if self.topk > 0:
            order = np.lexsort((row, -scores[matrix, row, column], matrix))
            best = order[np.arange(len(order)) - matrix.searchsorted(matrix) <= self.topk]
            matrix, row, column = matrix[best], row[best], column[best]
        by_row, by_column = (np.full((len(scores), size), -1) for size in (height, width))
        by_row[matrix, row], by_column[matrix, column] = column, row
        return by_row.reshape(*batch, height), by_column.reshape(*batch, width)
