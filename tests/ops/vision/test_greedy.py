"""Suppression and matching at sizes that take many blocks and rounds, against their plain definitions."""

import numpy as np
import pytest

import mxparams as mx


def plain_suppression(table, threshold):
    kept = np.empty((0, 6), table.dtype)
    for row in sorted(table, key=lambda row: -row[1]):
        rivals = kept[kept[:, 0] == row[0]]
        sides = np.minimum(rivals[:, 4:], row[4:]) - np.maximum(rivals[:, 2:4], row[2:4])
        shared = sides.clip(0).prod(axis=1)
        union = (rivals[:, 4:] - rivals[:, 2:4]).prod(axis=1) + (row[4:] - row[2:4]).prod() - shared
        if not (shared / union > threshold).any():
            kept = np.vstack([kept, row])
    return kept


@pytest.mark.parametrize(("classes", "threshold"), [(1, 0.25), (1, 0.75), (3, 0.25), (40, 0.125)])
def test_suppression_of_many_tied_boxes(classes, threshold, ctx):
    rng, count = np.random.RandomState(classes), 900
    first = rng.randint(0, 30, (count, 2))
    columns = [rng.randint(0, classes, count), rng.randint(1, 50, count), first]
    table = np.column_stack([*columns, first + rng.randint(2, 12, (count, 2))]).astype("float32")
    found = mx.nd.contrib.box_nms(mx.nd.array(table, ctx), overlap_thresh=threshold, id_index=0).asnumpy()
    expected = plain_suppression(table, threshold)
    np.testing.assert_array_equal(found[: len(expected)], expected)
    assert len(expected) < count
    assert (found[len(expected) :] == -1).all()


def test_every_other_box_of_a_long_chain_survives():
    table = np.array([[0, 500 - x, x, 0, x + 2, 1] for x in range(400)], "float32")
    found = mx.nd.contrib.box_nms(mx.nd.array(table), overlap_thresh=0.3).asnumpy()
    np.testing.assert_array_equal(found[:200], table[::2])


@pytest.mark.parametrize("shape", [(30, 7), (7, 30), (25, 25)])
@pytest.mark.parametrize("levels", [4, 1000])
def test_matching_takes_the_best_free_pair_in_turn(shape, levels, ctx):
    scores = np.random.RandomState(levels).randint(0, levels, shape).astype("float32")
    expected = [np.full(size, -1) for size in shape]
    for row, column in sorted(np.ndindex(shape), key=lambda pair: -scores[pair]):
        if scores[row, column] > 1 and expected[0][row] < 0 and expected[1][column] < 0:
            expected[0][row], expected[1][column] = column, row
    found = mx.nd.contrib.bipartite_matching(mx.nd.array(scores, ctx), threshold=1)
    np.testing.assert_equal([part.asnumpy() for part in found], expected)


def test_overlaps_of_many_boxes_with_a_few():
    shifts = np.linspace(0, 1, 40_000, dtype="float32")
    many = mx.nd.array(np.column_stack([shifts, 0 * shifts, shifts + 1, 0 * shifts + 1]))
    few = mx.nd.array([[0, 0, 1, 1], [5, 5, 6, 6]])
    expected = np.column_stack([(1 - shifts) / (1 + shifts), 0 * shifts])
    np.testing.assert_allclose(mx.nd.contrib.box_iou(many, few).asnumpy(), expected, atol=1e-6)
    np.testing.assert_allclose(mx.nd.contrib.box_iou(few, many).asnumpy(), expected.T, atol=1e-6)


def test_no_boxes_give_no_results():
    with mx.np_shape():
        assert mx.nd.contrib.box_nms(mx.nd.zeros((2, 0, 6))).shape == (2, 0, 6)
        assert mx.nd.contrib.box_iou(mx.nd.zeros((0, 4)), mx.nd.zeros((3, 4))).shape == (0, 3)
        rows, columns = mx.nd.contrib.bipartite_matching(mx.nd.zeros((2, 0)), threshold=0)
        assert (rows.asnumpy().tolist(), columns.shape) == ([-1, -1], (0,))
