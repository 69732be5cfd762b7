"""Whole networks to ONNX and back, from Python and from the command line."""

import re
import shutil

import numpy as np
import onnx
import pytest
from onnx import helper

import mxparams as mx
from mxparams._porting.cli import main
from mxparams.export import export
from mxparams.export.checking import relative_error
from mxparams.export.network import Network, load_prefix
from mxparams.export.onnx import layers, load, model
from mxparams.gluon import nn
from tests.ops.quantized import stored
from tests.processes import ROOT

PICTURES = (2, 3, 12, 12)


def weights_for(symbol, **shapes):
    rng, (arguments, _, states) = np.random.default_rng(1), symbol.infer_shape(**shapes)
    named = zip(symbol.list_arguments() + symbol.list_auxiliary_states(), arguments + states)
    return {
        name: mx.nd.array(rng.uniform(0.2 if name.endswith("var") else -0.5, 0.5, shape))
        for name, shape in named
        if name not in shapes and not name.endswith("label")
    }


@pytest.fixture
def classifier():
    """Its BatchNorm has `fix_gamma` and a stored gamma that is not 1, and it ends in a loss."""
    x = mx.sym.Convolution(mx.sym.var("data"), kernel=(3, 3), num_filter=4, name="conv")
    x = mx.sym.Pooling(
        mx.sym.BatchNorm(x, name="bn").relu(), kernel=(3, 3), stride=(2, 2), pooling_convention="full"
    )
    x = mx.sym.Pooling(x, global_pool=True, pool_type="avg")
    symbol = mx.sym.SoftmaxOutput(mx.sym.FullyConnected(x, num_hidden=5, name="fc"), name="softmax")
    return symbol, weights_for(symbol, data=PICTURES)


@pytest.fixture
def command(classifier, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mx.model.save_checkpoint("net", 3, *classifier, {})
    return lambda *more: main(
        ["export", "net", "net.onnx", "--to", "onnx", "--shape", "data=2,3,12,12", *more]
    )


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def predict(symbol, weights, data):
    arrays = weights | {"data": mx.nd.array(data), "softmax_label": mx.nd.zeros(len(data))}
    return symbol.bind(mx.cpu(), arrays, aux_states=arrays).forward()[0].asnumpy()


def test_the_command_writes_a_valid_file_with_the_layers_names(command, capsys):
    assert command() == 0
    onnx.checker.check_model("net.onnx", full_check=True)
    assert {"conv", "bn", "fc", "softmax"} <= {node.name for node in onnx.load("net.onnx").graph.node}
    assert mx.contrib.onnx.get_model_metadata("net.onnx") == {
        "input_tensor_data": [("data", (0, 3, 12, 12))],
        "output_tensor_data": [("softmax", (0, 5))],
    }
    assert "error at data=4,3,12,12" in capsys.readouterr().out


def test_a_file_is_replaced_only_by_force(command, tmp_path, capsys):
    (tmp_path / "net.onnx").write_text("mine")
    assert command() == 2 and "--force" in capsys.readouterr().err
    assert (tmp_path / "net.onnx").read_text() == "mine"
    assert command("--force") == 0
    onnx.checker.check_model("net.onnx")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--epoch", "4"], "net-0004.params"),
        (["--shape", "date=1,2"], "no input 'date'"),
        (["--shape", "data=1,4,12,12"], "conv"),
        (["--dynamic", "data=4"], "from 0 to 3"),
        (["--dynamic", "data"], "name and ="),
        (["--dtype", "data=real"], "real"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(command, options, words, tmp_path, capsys):
    assert command(*options) == 2 and words in capsys.readouterr().err
    assert names_in(tmp_path) == ["net-0003.params", "net-symbol.json"]


def test_a_label_is_no_input_of_the_file(command):
    assert command("--shape", "softmax_label=2") == 0
    assert [value.name for value in onnx.load("net.onnx").graph.input] == ["data"]


def test_axes_that_cannot_change_are_refused(tmp_path):
    symbol = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2)
    options = {"params": weights_for(symbol, data=PICTURES), "dynamic": {"data": [0, 2, 3]}}
    with pytest.raises(mx.MXNetError, match=r"axes \[2, 3\] of data cannot be dynamic"):
        export(symbol, tmp_path / "net.onnx", {"data": PICTURES}, **options)


def test_a_wrong_rule_is_caught_and_the_old_file_stays(classifier, tmp_path, monkeypatch):
    (tmp_path / "net.onnx").write_text("mine")
    monkeypatch.setitem(layers.rule.by_name, "relu", lambda op, data: data)
    with pytest.raises(mx.MXNetError, match="beyond the tolerance"):
        export(classifier[0], tmp_path / "net.onnx", PICTURES, params=classifier[1], force=True)
    assert names_in(tmp_path) == ["net.onnx"] and (tmp_path / "net.onnx").read_text() == "mine"


def test_ties_are_no_error_but_a_wrong_choice_is(tmp_path, monkeypatch):
    best = mx.sym.var("data").exp().argsort()
    scores = np.float32([[0, 1e-6, 2e-6]])
    monkeypatch.setitem(layers.rule.by_name, "exp", lambda op, data: 1 - data)  # off in the last digits
    assert export(best, tmp_path / "ties.onnx", scores).error < 1e-5
    monkeypatch.setitem(layers.rule.by_name, "argsort", lambda op, data: data * 0)
    with pytest.raises(mx.MXNetError, match="beyond the tolerance"):
        export(best, tmp_path / "wrong.onnx", scores)


def test_operators_without_a_rule_are_listed_at_once(tmp_path):
    x = mx.sym.gamma(mx.sym.gamma(mx.sym.var("data"), name="first"), name="second")
    with pytest.raises(mx.MXNetError, match="_linalg_potrf: factor\n  gamma: first, second"):
        export(mx.sym.linalg.potrf(x, name="factor"), tmp_path / "net.onnx", (3, 3))
    assert not names_in(tmp_path)


def test_the_command_gives_each_such_operator_a_line(tmp_path, capsys):
    mx.model.save_checkpoint(tmp_path / "net", 0, mx.sym.gamma(mx.sym.var("x"), name="two\nlines"), {}, {})
    assert main(["export", f"{tmp_path}/net", f"{tmp_path}/net.onnx", "--to=onnx", "--shape=x=2"]) == 2
    assert capsys.readouterr().err.endswith("for ONNX:\n  gamma: two\\nlines\n")


def test_mxnets_function_takes_other_picture_sizes(classifier, tmp_path):
    path = tmp_path / "net.onnx"
    patterns = [(None, 3, None, None)]
    assert mx.onnx.export_model(*classifier, [PICTURES], "float32", path, False, True, patterns) == path
    data = np.random.default_rng(0).random((3, 3, 17, 10), "float32")
    assert relative_error(load(path)({"data": data})[0], predict(*classifier, data)) < 1e-5


def test_a_file_that_leaves_every_size_open_is_imported(classifier, tmp_path):
    from mxparams.contrib.onnx.onnx2mx.import_model import import_model

    path = mx.onnx.export_model(*classifier, [PICTURES], onnx_file_path=tmp_path / "net.onnx", dynamic=True)
    (symbol, arguments, states), data = import_model(path), _weight(3, 3, 9, 14)
    assert relative_error(predict(symbol, arguments | states, data), predict(*classifier, data)) < 1e-5


def test_large_weights_lie_beside_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(model, "LARGEST_FILE", 1000)
    symbol = mx.sym.FullyConnected(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=30), num_hidden=40)
    report = export(symbol, tmp_path / "net.onnx", (1, 20), params=weights_for(symbol, data=(1, 20)))
    assert names_in(tmp_path) == ["net.onnx", "net.onnx.data"] and report.error < 1e-5
    assert len(mx.contrib.onnx.import_model(tmp_path / "net.onnx")[1]) == 4


def test_a_first_state_follows_the_batch(tmp_path):
    outputs, _ = mx.rnn.GRUCell(4).unroll(3, mx.sym.var("data"), merge_outputs=True)
    report = export(outputs, tmp_path / "net.onnx", (2, 3, 5), params=weights_for(outputs, data=(2, 3, 5)))
    assert (
        report.dynamic == {"data": [0]} and report.errors[1][0] == {"data": (4, 3, 5)} and report.error < 1e-5
    )


def test_a_block_of_mx_np_arrays_is_exported(tmp_path):
    class Attention(mx.gluon.HybridBlock):
        def hybrid_forward(self, F, x):
            scores = F.np.einsum("bqd,bkd->bqk", x, x) - F.np.mean(x, axis=-1, keepdims=True)
            return F.npx.reshape(F.np.matmul(F.npx.softmax(scores), x), (-5, -2))

    with mx.np_shape(), mx.np_array():
        report = export(Attention(), tmp_path / "net.onnx", (2, 3, 4))
    assert len(report.errors) == 2 and report.error < 1e-5


def test_int8_graphs_are_within_a_few_steps_of_mxnet(tmp_path):
    shutil.unpack_archive(ROOT / "tests/ops/quantized/graphs.zip", tmp_path)
    for prefix in stored.prefixes(tmp_path):
        (symbol, params), inputs = load_prefix(prefix), {"data": np.load(f"{prefix}.npz")["data"]}
        export(symbol, f"{prefix}.onnx", inputs, params=params)
        # Where a graph quantizes values again, many are ties, and ONNX divides where MXNet multiplies.
        steps = 3.1 if re.search("plain-naive.*full", prefix) else 1.1
        stored.assert_is_mxnets(prefix, load(f"{prefix}.onnx")(inputs)[0], steps)
        kinds = {node.op_type for node in onnx.load(f"{prefix}.onnx").graph.node}
        assert ("QuantizeLinear" in kinds) == (not prefix.endswith("float"))


def _sequential(*blocks):
    net = nn.HybridSequential()
    net.add(*blocks)
    net.initialize(mx.init.Xavier())
    return net


@pytest.mark.parametrize(
    ("make", "shape"),
    [
        (
            lambda: [
                nn.Conv2D(4, 3),
                nn.BatchNorm(),
                nn.PReLU(),
                nn.MaxPool2D(3, 2, ceil_mode=True),
                nn.Dense(3),
            ],
            PICTURES,
        ),
        (
            lambda: [
                nn.Conv2DTranspose(2, 3, 2, 1, 1),
                nn.InstanceNorm(),
                nn.ReflectionPad2D(1),
                nn.AvgPool2D(),
            ],
            PICTURES,
        ),
        (
            lambda: [nn.Embedding(9, 4), mx.gluon.rnn.LSTM(5, 2), nn.LayerNorm(), nn.Dense(9, flatten=False)],
            (4, 2),
        ),
        (lambda: [mx.gluon.rnn.GRU(5, bidirectional=True), nn.GELU(), mx.gluon.rnn.RNN(3)], (4, 2, 3)),
    ],
)
def test_a_block_comes_back_from_its_file(make, shape, tmp_path):
    net, x = _sequential(*make()), mx.nd.array(np.random.default_rng(0).uniform(0, 5, shape))
    expected = net(x).asnumpy()
    assert export(net, tmp_path / "net.onnx", x).error < 1e-5
    again = mx.contrib.onnx.import_to_gluon(tmp_path / "net.onnx", mx.cpu())
    assert relative_error(again(x).asnumpy(), expected) < 1e-5


def _saved(path, nodes, shape, opset=18, **constants):
    ends = [[helper.make_tensor_value_info(name, 1, dims)] for name, dims in (("x", shape), ("y", None))]
    arrays = [onnx.numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()]
    graph = helper.make_graph(nodes, "graph", *ends, arrays)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=8), path)
    return path


def _weight(*shape):
    return np.random.default_rng(2).uniform(-1, 1, shape).astype("float32")


@pytest.mark.parametrize(
    ("kind", "opset", "constants", "attributes"),
    [
        ("Conv", 18, [_weight(2, 3, 2, 3)], dict(auto_pad="SAME_UPPER", strides=[2, 1])),
        ("Conv", 18, [_weight(3, 1, 3, 3), _weight(3)], dict(pads=[0, 1, 2, 0], group=3, dilations=[1, 2])),
        ("ConvTranspose", 18, [_weight(3, 2, 3, 3)], dict(pads=[1, 0, 0, 1], strides=[2, 2])),
        ("MaxPool", 18, [], dict(kernel_shape=[2, 2], strides=[2, 2], pads=[1, 1, 1, 1], ceil_mode=1)),
        ("MaxPool", 18, [], dict(kernel_shape=[3, 3], pads=[0, 0, 1, 2])),
        ("AveragePool", 18, [], dict(kernel_shape=[3, 3], pads=[0, 0, 1, 2], strides=[2, 2])),
        ("AveragePool", 18, [], dict(kernel_shape=[3, 3], pads=[1, 1, 1, 1], count_include_pad=1)),
        ("LpPool", 18, [], dict(kernel_shape=[2, 2], p=1)),
        ("Softmax", 11, [], {}),
        ("LogSoftmax", 18, [], dict(axis=2)),
        ("Flatten", 18, [], dict(axis=2)),
        ("Reshape", 18, [[0, -1, 6]], {}),
        ("Slice", 18, [[-1, 1], [-99, 4], [3, 2], [-2, 1]], {}),
        ("Slice", 9, [], dict(starts=[1], ends=[99], axes=[1])),
        ("Pad", 18, [[0, 1, 0, 2, 1, 0, 1, 0], np.float32(3)], {}),
        ("Gather", 18, [[[0, -1], [1, 1]]], dict(axis=2)),
        ("Gather", 18, [1], dict(axis=1)),
        ("Unsqueeze", 18, [[-1, 1]], {}),
        ("Expand", 18, [[2, 1, 1, 1, 1]], {}),
        ("MatMul", 18, [_weight(3, 6, 2)], {}),
        ("Div", 18, [_weight(3, 1, 1)], {}),
        ("PRelu", 18, [_weight(3, 1, 1)], {}),
        ("Clip", 9, [], dict(min=0.1)),
        ("Selu", 18, [], {}),
        ("ReduceL2", 11, [], dict(axes=[1, 3], keepdims=0)),
        ("ReduceLogSumExp", 18, [[1]], {}),
        ("LayerNormalization", 18, [_weight(5, 6)], dict(axis=2)),
        ("LRN", 18, [], dict(size=3, alpha=0.5)),
        ("Upsample", 9, [np.float32([1, 1, 2, 3])], {}),
    ],
)
def test_an_imported_operator_agrees_with_onnx_runtime(kind, opset, constants, attributes, tmp_path):
    named = {f"c{number}": value for number, value in enumerate(constants)}
    node, x = helper.make_node(kind, ["x", *named], ["y"], **attributes), _weight(2, 3, 5, 6)
    path = _saved(tmp_path / "one.onnx", [node], ["batch", 3, 5, 6], opset, **named)
    ours = mx.contrib.onnx.import_to_gluon(path, mx.cpu())(mx.nd.array(x)).asnumpy()
    assert relative_error(ours, load(path)({"x": x})[0]) < 1e-5


def test_import_lists_all_that_it_lacks(tmp_path):
    nodes = [
        helper.make_node("Det", ["x"], ["a"], "first"),
        helper.make_node("Hardmax", ["a"], ["b"], "second"),
        helper.make_node("Relu", ["x"], ["y"], "third", slope=2),
    ]
    with pytest.raises(mx.MXNetError, match=r"Det: first\n  Hardmax: second\n  Relu \(.*slope.*\): third"):
        mx.contrib.onnx.import_model(_saved(tmp_path / "net.onnx", nodes, [2, 2]))


@pytest.mark.parametrize("contents", [b"", b"<html>Not found</html>", None])
def test_a_file_that_is_no_model_is_named(contents, tmp_path):
    if contents is not None:
        (tmp_path / "net.onnx").write_bytes(contents)
    with pytest.raises(mx.MXNetError, match=r"net\.onnx"):
        mx.contrib.onnx.import_model(tmp_path / "net.onnx")


def test_a_label_that_is_reshaped_needs_no_shape(tmp_path):
    rows, label = mx.sym.var("data").reshape((-1, 4)), mx.sym.var("label").reshape((-1,))
    assert export(mx.sym.SoftmaxOutput(rows, label), tmp_path / "net.onnx", {"data": (2, 3, 4)}).error < 1e-6


def test_only_random_outputs_go_unchecked(tmp_path, monkeypatch):
    mean = mx.sym.relu(mx.sym.var("data"))
    both = mx.sym.Group([mean + mx.sym.random.normal_like(mean), mean])
    assert export(both, tmp_path / "right.onnx", [(2, 3)]).random == [0]
    monkeypatch.setattr(Network, "run", lambda self, inputs: [inputs["data"] + 1] * 2)
    with pytest.raises(mx.MXNetError, match=r"at \{'data': \(2, 3\)\} the exported model differs"):
        export(both, tmp_path / "wrong.onnx", [(2, 3)])
