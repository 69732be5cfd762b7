"""Runs a GluonCV model, on whichever `mxnet` there is: `python gluoncv_runs.py MODEL RESULTS.npz`.

The first run in a folder draws the weights and saves them, and later runs load them.
"""

# ruff: noqa: E402
import os
import sys

sys.modules.update(torch=None)  # GluonCV refuses to be imported beside PyTorch 2

import gluoncv
import mxnet as mx
import numpy as np
from gluoncv.model_zoo.ssd.target import SSDTargetGenerator

SIZES = {"ssd": (512, 512), "yolo3": (160, 192), "faster": (128, 160), "fcn": (480, 480), "simple": (128, 96)}


def network(name, images):
    net = gluoncv.model_zoo.get_model(name, pretrained=False, pretrained_base=False)
    if os.path.exists("weights.params"):
        net.load_parameters("weights.params")
        return net
    # With GluonCV's own initializers all scores would tie, and some variances would be negative.
    weights = mx.init.Xavier(factor_type="in", magnitude=5 if "mobilenet" in name else 2)
    for pattern, init in {"weight": weights, "gamma|var": "ones", "beta|bias|mean": "zeros"}.items():
        net.collect_params(f".*_({pattern})$").setattr("init", init)
    net.initialize(force_reinit=True)
    net(images)
    net.save_parameters("weights.params")
    return net


def ssd_losses(net, images):
    """The losses before and after one step."""
    boxes, classes = mx.nd.array([[[40, 60, 300, 280], [250, 200, 480, 500]]]), mx.nd.array([[[3], [11]]])
    with mx.autograd.train_mode():
        anchors = net(images)[2]
    generator = SSDTargetGenerator(negative_mining_ratio=-1)
    class_targets, box_targets, _ = generator(anchors, None, boxes, classes)
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 1e-4, "momentum": 0.9})
    history = []
    for _ in range(2):
        with mx.autograd.record():
            scores, offsets, _ = net(images)
            losses = gluoncv.loss.SSDMultiBoxLoss()(scores, offsets, class_targets, box_targets)
        mx.autograd.backward(losses[0])
        trainer.step(1)
        history.append([loss[0].asscalar() for loss in losses])
    return history


def main(name, path):
    mx.random.seed(0)
    images = mx.nd.array(np.random.RandomState(0).randn(1, 3, *SIZES[name.split("_")[0]]))
    net, results = network(name, images), {}
    for mode in ("eager", "hybridized"):
        net.hybridize(mode == "hybridized")
        outputs = net(images)
        if name.startswith(("ssd", "yolo", "faster")):  # a row for each detection: class, score and box
            outputs = mx.nd.concat(*outputs, dim=2)[0]
        for number, output in enumerate(outputs if isinstance(outputs, list | tuple) else [outputs]):
            results[f"{mode} {number}"] = output.asnumpy()
    if name.startswith("ssd"):
        net.hybridize()
        results["losses"] = ssd_losses(net, images)
    np.savez(path, **results)


if __name__ == "__main__":
    main(*sys.argv[1:])
