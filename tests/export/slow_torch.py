"""Exported PyTorch source, run in PyTorch: each operator's cases, and whole networks."""

import runpy
import subprocess
import sys

import numpy as np
import pytest
import torch

import mxparams as mx
from mxparams import gluon
from mxparams.export import export
from mxparams.export import torch as target
from mxparams.export.network import Network
from mxparams.export.torch.source import rule
from mxparams.ops import registry
from mxparams.ops.errors import Unsupported
from tests.ops import running, table

SPARSE = ("_contrib_SparseEmbedding", "cast_storage")
FAMILIES = """alexnet densenet121 inceptionv3 mobilenet0.25 mobilenetv2_0.25 resnet18_v1 resnet18_v2
    squeezenet1.1 vgg11_bn"""


def check_case(name, case, path, stored):
    """Compare the exported operator with our own, and return whether its options could be written.

    With `stored`, all inputs but the first are weights.
    """
    with mx.np_shape(case.settings.np_shape):
        symbol = running.symbol_of(mx, name, case)
        arrays = dict(zip(symbol.list_inputs(), case.inputs))
        inputs = dict(list(arrays.items())[: 1 if stored else None])
        network = Network(symbol, arrays, inputs)
        try:
            target.write(network, path, {})
        except Unsupported:
            return False
        actual, expected = target.load(path)(inputs), network.run(inputs)
    for theirs, ours in zip(actual, expected, strict=True):
        assert (theirs.shape, theirs.dtype) == (ours.shape, ours.dtype), case
        if not any(network.random_outputs):
            tolerance = 2e-5 * case.settings.tolerance * (ours.dtype.kind == "f")
            np.testing.assert_allclose(theirs, ours, tolerance, tolerance, err_msg=repr(case))
    return True


def assert_clean(folder):
    done = subprocess.run(
        [sys.executable, "-m", "ruff", "check", "--isolated", folder], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def model_in(folder):
    return runpy.run_path(folder / "model.py")["load"]()


@pytest.mark.parametrize(
    "name", [n for n in table.rows() if rule.find(registry.lookup(n)) and n not in SPARSE]
)
def test_an_operator(name, tmp_path):
    cases = [case for case in table.drawn(name, range(8)).values() if not case.settings.stypes]
    cases = [case for case in cases if all(x.dtype != "float16" for x in case.inputs)]
    trials = [(case, stored) for case in cases for stored in (False, True)[: len(case.inputs) or 1]]
    assert sum(check_case(name, case, tmp_path / str(n), stored) for n, (case, stored) in enumerate(trials))
    assert_clean(tmp_path)


@pytest.mark.parametrize("name", FAMILIES.split())
def test_a_network_of_the_zoo(name, tmp_path):
    net, side = gluon.model_zoo.vision.get_model(name, classes=10), 299 if name == "inceptionv3" else 224
    net.initialize(mx.init.MSRAPrelu())
    net(image := mx.nd.random.uniform(shape=(1, 3, side, side)))
    report = export(net, tmp_path / "net", image, to="torch")
    assert len(report.errors) == 2 and report.error < 1e-4
    assert_clean(tmp_path)


class LanguageModel(gluon.HybridBlock):
    def __init__(self):
        super().__init__(prefix="")
        self.embedding = gluon.nn.Embedding(50, 16, prefix="embedding_")
        self.lstm = gluon.rnn.LSTM(16, 2, dropout=0.2)
        self.decoder = gluon.nn.Dense(50, flatten=False, params=self.embedding.params, prefix="decoder_")

    def hybrid_forward(self, F, words):
        return self.decoder(self.lstm(self.embedding(words)))


def test_a_language_model_keeps_its_tied_weights(tmp_path):
    net = LanguageModel()
    net.initialize(mx.init.Xavier())
    net(mx.nd.ones((5, 2)))
    assert [shapes["data"] for shapes, _ in export(net, tmp_path / "net", (5, 2), to="torch").errors] == [
        (5, 2),
        (10, 4),
    ]
    model = model_in(tmp_path / "net")
    assert model.decoder.weight is model.embedding.weight and not model.training
    assert sum(isinstance(part, torch.nn.LSTM) for part in model.children()) == 1


def test_a_step_of_training_gives_our_gradients(tmp_path):
    mx.random.seed(0)
    net = gluon.model_zoo.vision.resnet18_v1(classes=10, prefix="")
    net.initialize(mx.init.Xavier())
    net.cast("float64")  # in float32, ReLUs that round the other way move them by percents
    images, labels = mx.nd.random.normal(shape=(4, 3, 64, 64), dtype="float64"), np.array([1, 0, 7, 3])
    net(images)
    export(net, tmp_path / "net", images, to="torch")
    model = model_in(tmp_path / "net").train()
    torch.nn.functional.cross_entropy(
        model(torch.from_dlpack(images)), torch.tensor(labels), reduction="sum"
    ).backward()
    with mx.autograd.record():
        loss = gluon.loss.SoftmaxCrossEntropyLoss()(net(images), mx.nd.array(labels))
    loss.backward()
    ours = {name: p.grad().asnumpy() for name, p in net.collect_params().items() if p.grad_req != "null"}
    theirs = {name.replace(".", "_"): p.grad.numpy() for name, p in model.named_parameters()}
    assert len(ours) == len(theirs)
    for name, gradient in ours.items():
        found = theirs[name.replace("gamma", "weight").replace("beta", "bias")]
        np.testing.assert_allclose(found, gradient, atol=1e-7 * np.abs(gradient).max(), err_msg=name)


NAMES = [
    "forward",
    "class",
    "x",
    "torch",
    "1st",
    "a b",
    "é",
    "",
    "__init__",
    "x\nraise SystemExit",
    '"); boom("',
    "{0}",
]


def test_names_stay_names(tmp_path):
    x = first = mx.sym.var("self")
    for name in NAMES:
        x = mx.sym.FullyConnected(x, mx.sym.var(f"w{name}"), num_hidden=2, no_bias=True, name=name or None)
        x = x + x * mx.sym.var(f"{name}.", shape=(1, 2)).broadcast_like(first)
    params = {
        name: np.full((2, 2) if name[0] == "w" else (1, 2), 0.3, "float32")
        for name in x.list_inputs()
        if name != "self"
    }
    assert export(x, tmp_path / "net", {"self": (3, 2)}, to="torch", params=params).error < 1e-5
    assert_clean(tmp_path)


def test_all_that_has_no_rule_is_listed_and_nothing_is_written(tmp_path):
    x = mx.sym.var("data")
    graph = mx.sym.Group(
        [mx.sym.gamma(x, name="first"), mx.sym.Pooling(x, (1, 1), "lp", p_value=2, name="second")]
    )
    with pytest.raises(Unsupported, match=r"(?s)Pooling \(.*lp\): second.*gamma: first"):
        export(graph, tmp_path / "net", (1, 1, 2, 2), to="torch")
    assert not [*tmp_path.iterdir()]


def test_a_batch_norm_that_is_applied_twice_is_one_module(tmp_path):
    norm = gluon.nn.BatchNorm(in_channels=3)
    norm.initialize()
    x, y = mx.sym.var("x"), mx.sym.var("y")
    params = {name: param.data() for name, param in norm.collect_params().items()}
    export(norm(x) - norm(y), tmp_path / "net", {"x": (2, 3), "y": (2, 3)}, to="torch", params=params)
    assert (tmp_path / "net/model.py").read_text().count("nn.BatchNorm1d") == 1


def test_a_size_that_decides_a_rank_stays_fixed(tmp_path):
    report = export(mx.sym.var("data").squeeze(), tmp_path / "net", {"data": (1, 2, 7, 3)}, to="torch")
    assert not any(report.dynamic.values())


def test_a_batch_of_one_that_is_squeezed_may_grow(tmp_path):
    report = export(mx.sym.var("data").squeeze(), tmp_path / "net", {"data": (1, 1, 1, 1)}, to="torch")
    assert report.errors == [({"data": (1, 1, 1, 1)}, 0), ({"data": (2, 1, 1, 1)}, 0)]


def test_an_embedding_clips_its_indices(tmp_path):
    table = mx.sym.Embedding(mx.sym.var("words"), input_dim=3, output_dim=1, name="table")
    export(table, tmp_path / "net", [(2,)], to="torch", params={"table_weight": mx.nd.array([[1], [2], [3]])})
    assert model_in(tmp_path / "net")(torch.tensor([-1.0, 7.0])).tolist() == [[1], [3]]
