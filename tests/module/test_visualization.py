import pytest

import mxparams as mx


def network(name="conv"):
    net = mx.sym.Convolution(mx.sym.var("data"), kernel=(3, 3), num_filter=4, name=name)
    net = mx.sym.BatchNorm(net, name="bn")
    return mx.sym.SoftmaxOutput(mx.sym.FullyConnected(net, num_hidden=5, name="fc"), name="softmax")


def test_the_summary_lists_shapes_and_counts(capsys):
    mx.viz.print_summary(network(), {"data": (1, 2, 4, 4)})
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if line[0] not in "_="]
    assert rows[1:] == [
        ["data(null)", "2x4x4", "0"],
        ["conv(Convolution)", "4x2x2", str(4 * 2 * 9 + 4), "data"],
        ["bn(BatchNorm)", "4x2x2", "8", "conv"],
        ["fc(FullyConnected)", "5", str(16 * 5 + 5), "bn"],
        ["softmax(SoftmaxOutput)", "5", "0", "fc"],
        ["Total", "params:", "169"],
    ]


def test_the_picture_has_layers_and_shapes_but_no_weights():
    pytest.importorskip("graphviz")
    source = mx.viz.plot_network(network(), shape={"data": (1, 2, 4, 4)}).source
    assert 'bn -> conv [label="4x2x2"' in source
    assert "Convolution\n3x3/1, 4" in source
    assert "conv_weight" not in source


def test_names_stay_text_in_the_picture():
    pytest.importorskip("graphviz")
    source = mx.viz.plot_network(mx.sym.var("<<b>a:b</b>>") + 1).source
    assert 'label="<<b>a:b</b>>"' in source
    assert '-> "node #0"' in source


def test_an_attribute_may_hold_a_control_character(capsys):
    mx.viz.print_summary(mx.sym.relu(mx.sym.var("data", attr={"note": "a\x07b"}), name="act"))
    assert "act(relu)" in capsys.readouterr().out


def test_layers_of_one_name_keep_their_own_shapes(capsys):
    net = mx.sym.var("data")
    for _ in range(2):
        net = mx.sym.Pooling(net, kernel=(2, 2), stride=(2, 2), name="pool")
    mx.viz.print_summary(net, {"data": (1, 3, 8, 8)})
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if line.startswith("pool")]
    assert [row[1] for row in rows] == ["3x4x4", "3x2x2"]
    pytest.importorskip("graphviz")
    with pytest.warns(RuntimeWarning):
        assert '"3x2x2"' in mx.viz.plot_network(net.relu(), shape={"data": (1, 3, 8, 8)}).source
