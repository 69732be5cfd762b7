"""Gluon's files go both ways between MXNet and mxparams."""

import json
from pathlib import Path

import numpy as np
import pytest

import mxparams as mx
from tests.oracle import gluon_exchange

SCRIPT = Path(gluon_exchange.__file__)
FAMILIES = [
    "alexnet", "densenet121", "inceptionv3", "mobilenet0.5", "mobilenetv2_0.5", "resnet50_v1", "resnet18_v2",
    "squeezenet1.1", "vgg11_bn",
]  # fmt: skip


def node_names(path):
    return sorted(node["name"] for node in json.loads(Path(path).read_text())["nodes"])


@pytest.mark.parametrize("name", FAMILIES)
def test_a_zoo_network_gives_mxnets_outputs(name, run_mxnet, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_mxnet(SCRIPT, "save", name)
    expected, x = np.load("theirs.npy"), gluon_exchange.images(mx, name)
    assert not np.allclose(*expected, rtol=1e-3), "the outputs should depend on the image"

    def check(outputs):
        np.testing.assert_allclose(np.asarray(outputs), expected, 1e-4, 2e-5 * abs(expected).max())

    net = gluon_exchange.make(mx, name)
    net.load_parameters("theirs.params")
    check(net(x))
    net.hybridize()
    check(net(x))
    check(mx.gluon.SymbolBlock.imports("theirs-symbol.json", "data", "theirs-0000.params")(x))
    net.export("ours")
    assert node_names("ours-symbol.json") == node_names("theirs-symbol.json")
    run_mxnet(SCRIPT, "run_export", name)
    check(np.load("export.npy"))
    for weights in tmp_path.glob("*.params"):  # they are large, and pytest keeps its folders
        weights.unlink()


RESUME = """
net = mx.gluon.nn.HybridSequential()
with net.name_scope():
    net.add(mx.gluon.rnn.LSTM(3, bidirectional=True), mx.gluon.nn.Dense(2))
x = mx.nd.arange(24).reshape(2, 3, 4) / 24
if source:
    net.load(source)
else:
    net.initialize()
    net.hybridize()
    net(x)
trainer = mx.gluon.Trainer(net.collect_params(), "adam", {"learning_rate": 0.1})
if source:
    trainer.load_states(source + ".states")
with mx.autograd.record():
    loss = (net(x) - 1) ** 2
loss.backward()
trainer.step(2)
net.save(target)
trainer.save_states(target + ".states")
"""


def test_training_resumes_on_the_other_side(run_mxnet, tmp_path, monkeypatch):
    def step_in_mxnet(source, target):
        run_mxnet(f"import mxnet as mx\nsource, target = {source!r}, {target!r}\n{RESUME}")

    monkeypatch.chdir(tmp_path)
    step_in_mxnet("", "first")
    step_in_mxnet("first", "second")
    step_in_mxnet("second", "third")
    exec(RESUME, {"mx": mx, "source": "first", "target": "ours"})
    step_in_mxnet("ours", "mixed")
    mixed = mx.nd.load("mixed-model.params")
    for name, expected in mx.nd.load("third-model.params").items():
        np.testing.assert_allclose(mixed[name].asnumpy(), expected.asnumpy(), 1e-3, 1e-4)
