import json
import math

import numpy as np
import pytest

import mxparams as mx
from tests import recorded
from tests.metric import cases


@pytest.mark.parametrize("label", cases.CASES)
def test_names_and_values_are_mxnets(label, ctx):
    expected = [[name, pytest.approx(value, 1e-5)] for name, value in recorded.read(cases.RECORDED)[label]]
    assert cases.run(mx, label, ctx) == expected


@pytest.mark.parametrize("label", [label for label in cases.CASES if "function" not in label])
def test_a_metric_starts_empty_and_is_remade_from_its_configuration(label):
    kind, options, classes = cases.CASES[label]
    metric = mx.metric.create(kind, **options)
    twin = mx.metric.create(json.dumps(metric.get_config()))
    for batch in cases.batches(mx, classes):
        metric.update(*batch)
        twin.update(*batch)
    assert twin.get() == metric.get()
    metric.reset()
    assert all(math.isnan(value) for _, value in metric.get_global_name_value())


def test_pearsons_micro_average_is_over_all_samples_since_each_reset():
    metric, seen = mx.metric.PearsonCorrelation(average="micro"), []
    for labels, preds in cases.batches(mx, None):
        metric.reset_local()
        metric.update(labels, preds)
        seen.append([labels[0].asnumpy(), preds[0].asnumpy()])
    assert metric.get()[1] == pytest.approx(np.corrcoef(seen[-1])[0, 1])
    assert metric.get_global()[1] == pytest.approx(np.corrcoef(np.hstack(seen))[0, 1])


def test_names_choose_among_outputs_and_labels():
    metric = mx.metric.MAE(output_names=["b"], label_names=["y"])
    metric.update_dict({"x": mx.nd.ones(2), "y": mx.nd.zeros(2)}, {"a": mx.nd.ones(2), "b": mx.nd.full(2, 3)})
    assert metric.get() == ("mae", 3)
    with pytest.raises(mx.MXNetError, match=r"output_names=\['b'\].*\['c'\]"):
        metric.update_dict({"y": mx.nd.ones(2)}, {"c": mx.nd.ones(2)})


def test_a_users_metric_needs_only_the_local_sums():
    class Count(mx.metric.EvalMetric):
        def update(self, labels, preds):
            self.sum_metric += np.float32(len(labels[0]))
            self.num_inst += 1

    metric = mx.metric.CompositeEvalMetric([Count("count")])
    for batch in cases.batches(mx, 2):
        metric.update(*batch)
    assert metric.get_global_name_value() == [("count", pytest.approx(28 / 3))]


@pytest.mark.parametrize(
    ("kind", "labels", "words"),
    [
        ("acc", [[0, 1, 1]], r"shape \(3,\).*shape \(2, 3\)"),
        ("acc", [[0, 1], [0, 1]], "2 labels and 1 outputs"),
        ("ce", [[0, 3]], "0 to 3, but there are 3 classes"),
        ("mse", [[0, 1, 1]], "do not fit"),
        ("f1", [[[0, 1, 0], [1, 0, 0]]], "it takes class numbers"),
        ("pcc", [[0, -1]], "start at 0"),
        ("accuracyy", [], "no metric 'accuracyy'"),
    ],
)
def test_bad_input_is_named(kind, labels, words):
    with pytest.raises(mx.MXNetError, match=words):
        mx.metric.create(kind).update(list(map(mx.nd.array, labels)), [mx.nd.ones((2, 3))])
