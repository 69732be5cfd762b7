"""Metrics fed the same batches on MXNet and on mxparams."""

from pathlib import Path

import numpy as np

RECORDED = Path(__file__).with_name("values.json.gz")

# label: (what `create` takes, options, the number of classes or None for a regression)
CASES = {
    **{name: (name, {}, 4) for name in ("acc", "ce", "nll_loss", "pcc", "loss", "torch", "caffe")},
    **{name: (name, {}, None) for name in ("mae", "mse", "rmse", "pearsonr")},
    **{
        f"{name} {average}": (name, {"average": average}, 2)
        for name in ("f1", "mcc")
        for average in ("macro", "micro")
    },
    "top 2": ("top_k_acc", {"top_k": 2}, 4),
    "perplexity": ("perplexity", {"ignore_label": 1}, 4),
    "several": (["acc", "ce"], {}, 3),
    "function": (lambda label, pred: float(np.abs(label - pred).max()), {}, None),
    "function with a count": (lambda label, pred: (float(pred.sum()), len(pred)), {"name": "sum"}, None),
}


def batches(mx, classes, ctx=None):
    rng = np.random.RandomState(0)
    for size in (9, 12, 7):
        label = rng.randint(0, classes, size) if classes else rng.normal(size=size)
        pred = rng.dirichlet([1] * classes, size) if classes else label + rng.normal(size=size)
        yield [mx.nd.array(label, ctx)], [mx.nd.array(pred, ctx)]


def run(mx, label, ctx=None):
    """The local and global results after three batches, with a local reset after the first."""
    kind, options, classes = CASES[label]
    metric = mx.metric.create(kind, **options)
    for index, batch in enumerate(batches(mx, classes, ctx)):
        if index == 1:
            metric.reset_local()
        metric.update(*batch)
    return [[name, float(value)] for name, value in metric.get_name_value() + metric.get_global_name_value()]
