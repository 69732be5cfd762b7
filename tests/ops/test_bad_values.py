"""One bad value reaches no further than in MXNet."""

import numpy as np
import pytest

import mxparams as mx
from tests.ops import bad_values, golden_files


@pytest.mark.parametrize("name", bad_values.OPERATORS)
def test_an_infinity_spoils_no_more_than_in_mxnet(name, ctx):
    recorded = golden_files.read("bad_values")[name]
    with ctx:
        found = bad_values.spoiled(mx, name)
    assert found.keys() == recorded.keys()
    for label, places in found.items():
        assert set(places) <= set(recorded[label]), label


@pytest.mark.parametrize("outlier", [np.nan, 1e30])
def test_a_bin_is_the_mean_of_its_own_pixels(outlier):
    data = np.random.RandomState(0).rand(1, 1, 6, 6).astype("float32")
    data[0, 0, 1, 0] = outlier
    options = {"spatial_scale": 1, "output_dim": 1, "pooled_size": 3, "group_size": 1}
    pooled = mx.nd.contrib.PSROIPooling(mx.nd.array(data), mx.nd.array([[0, 0, 0, 5, 5]]), **options)
    np.testing.assert_allclose(pooled.asnumpy()[0, 0], data.reshape(3, 2, 3, 2).mean(axis=(1, 3)), 1e-6)


def test_a_box_without_a_class_hides_no_later_one():
    anchors = mx.nd.array([[[0, 0, 0.5, 0.5], [0.5, 0.5, 1, 1]]])
    labels = mx.nd.array([[[-1, 0, 0, 0.5, 0.5], [2, 0.5, 0.5, 1, 1], [-1] * 5, [1, 0, 0, 0.5, 0.5]]])
    classes = mx.nd.contrib.MultiBoxTarget(anchors, labels, mx.nd.zeros((1, 4, 2)))[2]
    assert classes.asnumpy().tolist() == [[0, 3]]
