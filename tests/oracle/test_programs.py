"""Whole programs and graphs, run by both."""

import re

import numpy as np

import mxparams as mx
from tests.frontend.scenarios import with_control_flow
from tests.processes import ROOT, run_python

LEGACY_SCRIPT = ROOT / "compat_docs/examples/legacy_autoencoder.py"
RUN_CHECKPOINT = """
import sys, mxnet as mx, numpy as np
graph, weights, states = mx.model.load_checkpoint("legacy", 40)
images = mx.nd.array(np.random.RandomState(0).rand(5, 64))
bound = graph.bind(mx.cpu(), dict(weights, data=images, target=images), aux_states=states)
mx.nd.save(sys.argv[1], bound.forward())
"""


def test_the_demo_follows_mxnets_curve_and_mxnet_runs_its_checkpoint(run_mxnet, tmp_path):
    def curve(printed):
        return np.array(re.findall(r"loss (\S+)  mean activation (\S+)", printed), float)

    theirs = curve(run_mxnet(LEGACY_SCRIPT, cwd=tmp_path))
    ours = curve(run_python("-m", "mxparams", "run", LEGACY_SCRIPT, cwd=tmp_path))
    assert len(ours) == 9
    np.testing.assert_allclose(ours, theirs, rtol=1e-3)

    run_mxnet(RUN_CHECKPOINT, "theirs", cwd=tmp_path)
    run_python("-c", f"import mxparams; mxparams.install(){RUN_CHECKPOINT}", "ours", cwd=tmp_path)
    for first, second in zip(*(mx.nd.load(tmp_path / name) for name in ("ours", "theirs")), strict=True):
        np.testing.assert_allclose(first.asnumpy(), second.asnumpy(), rtol=1e-4, atol=1e-6)


def test_graphs_with_subgraphs_go_both_ways(run_mxnet, tmp_path):
    shapes = {"x": (3, 2), "state": (1, 2), "weight": (2, 2)}
    inputs = {name: mx.nd.random.uniform(shape=shape) for name, shape in shapes.items()}
    mx.nd.save(tmp_path / "inputs", inputs)
    mx.sym.Group(with_control_flow(mx.sym, *map(mx.sym.var, inputs))).save(tmp_path / "ours.json")
    script = """
import mxnet as mx
from tests.frontend.scenarios import with_control_flow
mx.nd.save("outputs", mx.sym.load("ours.json").eval(mx.cpu(), **mx.nd.load("inputs")))
mx.sym.Group(with_control_flow(mx.sym, *map(mx.sym.var, ["x", "state", "weight"]))).save("theirs.json")
"""
    run_mxnet(script, cwd=tmp_path)
    ours = mx.sym.load(tmp_path / "theirs.json").eval(**inputs)
    for first, second in zip(ours, mx.nd.load(tmp_path / "outputs"), strict=True):
        np.testing.assert_allclose(first.asnumpy(), second.asnumpy(), rtol=1e-5)
