import math

import numpy as np
import pytest

import mxparams as mx
from mxparams import autograd, gluon, nd
from mxparams.gluon import nn, rnn
from tests.gluon import cases


class Sum(gluon.HybridBlock):
    traces = 0

    def hybrid_forward(self, F, x, pair, extra=None):
        self.traces += 1
        return x + pair[0], [pair[1] if extra is None else extra]


def test_a_graph_is_traced_once_and_keeps_the_nesting():
    block = Sum()
    block.hybridize()
    for size in (1, 2):
        one = nd.ones(size)
        total, (second,) = block(one, [one * 2, one * 5])
        assert (total.asnumpy().tolist(), second.asnumpy().tolist()) == ([3] * size, [5] * size)
    block(one, [one, one], None)
    assert block.traces == 1
    with pytest.raises(ValueError, match="traced for inputs nested as"):
        block(one, [one, one], one)
    with pytest.raises(ValueError, match="the int 3"):
        block(one, [one, 3])
    with pytest.raises(ValueError, match="either NDArrays or Symbols"):
        block(one, [one, mx.sym.var("x")])


def test_mistakes_in_building_are_named():
    class Forgetful(gluon.Block):
        def __init__(self):
            self.layer = nn.Dense(1)

    with pytest.raises(AttributeError, match="super"):
        Forgetful()
    with pytest.raises(ValueError, match="HybridSequential"):
        nn.HybridSequential().add(nn.Sequential())
    with pytest.raises(NotImplementedError, match="MKLDNN"):
        nn.Dense(1).hybridize(backend="MKLDNN")
    block = gluon.Block()
    block.layers = {"first": [nn.Dense(1)]}
    with pytest.warns(UserWarning, match="Block.layers"):
        block.collect_params()


def test_hooks_run_until_detached():
    layer, seen = nn.Activation("relu"), []

    def once(block, inputs):
        seen.append(inputs[0].asscalar())
        handle.detach()

    handle = layer.register_forward_pre_hook(once)
    with layer.register_forward_hook(lambda block, inputs, output: seen.append(output.asscalar())):
        layer(nd.array([-1]))
        layer(nd.array([2]))
    layer(nd.array([3]))
    assert seen == [-1, 0, 2]


def test_operator_hooks_see_inside_the_graph():
    layer, seen = nn.Dense(1, prefix="fc_"), []
    layer.initialize()
    layer.hybridize()
    layer.register_op_hook(lambda name, operator, array: seen.append(name), monitor_all=True)
    layer(nd.ones((1, 1)))
    assert seen == ["fc_fwd_data", "fc_fwd_weight", "fc_fwd_bias", "fc_fwd_output"]


def test_summary_counts_shared_weights(capsys):
    first = nn.Dense(3, "relu")
    net = cases.filled(nn.Sequential(), first, nn.Dense(3, params=first.params), nn.BatchNorm())
    net.initialize()
    net.summary(nd.ones((2, 3)))
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[3:6] == ["Input (2, 3) 0", "Activation-1 (2, 3) 0", "Dense-2 (2, 3) 12"]
    assert {"Total params: 36", "Non-trainable params: 6", "Unique params: 24"} < set(lines)


def test_a_hybridized_layer_returns_states_when_given_some():
    layer, x = rnn.LSTM(2), nd.ones((3, 1, 4))
    layer.initialize()
    layer.hybridize()
    alone = layer(x)
    outputs, states = layer(x, layer.begin_state(1))
    np.testing.assert_array_equal(alone.asnumpy(), outputs.asnumpy())
    np.testing.assert_array_equal(states[0][0].asnumpy(), outputs[-1].asnumpy())
    with pytest.raises(ValueError, match=r"\(1, 1, 2\).*\(1, 5, 2\)"):
        layer(x, layer.begin_state(5))


@pytest.mark.parametrize("kind", [rnn.RNN, rnn.LSTM, rnn.GRU])
def test_a_layer_equals_its_cells_on_padded_sequences(kind):
    layer = kind(3, 2, bidirectional=True, use_sequence_length=True)
    layer.initialize(mx.init.Uniform(1))
    x, lengths = cases.ramp(mx, (4, 2, 5)), nd.array([2, 4])
    fused = layer(x, None, lengths)
    unfused, _ = layer._unfuse().unroll(4, x, layout="TNC", valid_length=lengths)
    np.testing.assert_allclose(fused.asnumpy(), unfused.asnumpy(), 1e-4, 1e-5)


@pytest.mark.parametrize("options", [{"drop_outputs": 0.5}, {"drop_outputs": 0.5, "drop_states": 0.1}])
def test_variational_dropout_keeps_its_mask(options):
    cell = gluon.contrib.rnn.VariationalDropoutCell(rnn.RNNCell(40), **options)
    cell.initialize()
    with autograd.train_mode():
        outputs, _ = cell.unroll(3, nd.ones((1, 3, 2)), merge_outputs=True)
    dropped = outputs.asnumpy()[0] == 0
    assert (dropped == dropped[0]).all() and 0 < dropped[0].sum() < 40


@pytest.mark.parametrize("lengths", [None, [1, 3]])
def test_dynamic_unroll_equals_unroll(lengths):
    cell, x, lengths = rnn.LSTMCell(2), cases.ramp(mx, (2, 3, 4)), lengths and nd.array(lengths)
    cell.initialize(mx.init.Uniform(1))
    fixed = cell.unroll(3, x, merge_outputs=True, valid_length=lengths)
    looped = gluon.contrib.rnn.rnn_cell.dynamic_unroll(cell, x, cell.begin_state(2), 0, 0, "NTC", lengths)
    np.testing.assert_allclose(cases.numbers(looped), cases.numbers(fixed), 1e-4)


@pytest.mark.parametrize("kind", ["DeformableConvolution", "ModulatedDeformableConvolution"])
def test_a_new_deformable_convolution_is_a_plain_one(kind):
    layer, x = getattr(gluon.contrib.cnn, kind)(2, 3, padding=1), cases.ramp(mx, (1, 2, 4, 4))
    layer.initialize()
    deformed = layer(x)
    weight = layer.deformable_conv_weight.data()
    plain = nd.Convolution(x, weight, kernel=(3, 3), pad=(1, 1), num_filter=2, no_bias=True)
    np.testing.assert_allclose(deformed.asnumpy(), plain.asnumpy(), 1e-4, 1e-6)


def test_the_full_poisson_loss_takes_a_count_of_zero():
    loss = gluon.loss.PoissonNLLLoss(compute_full=True)
    loss.hybridize()
    stirling = 3 * math.log(3) - 3 + math.log(6 * math.pi) / 2
    assert loss(nd.zeros((1, 2)), nd.array([[0, 3]])).asscalar() == pytest.approx(1 + stirling / 2)


def test_usual_mistakes_are_explained():
    net = nn.HybridSequential()
    net.add(nn.Dense(2, in_units=3, prefix="first_"))
    net.initialize()
    with pytest.raises(mx.MXNetError) as caught:
        net(nd.ones((4, 5)))
    assert caught.value.__notes__ == ["in first (Dense), which was given (4, 5) float32"]

    for mistake in (lambda F, x: x.shape, lambda F, x: nd.relu(x), lambda F, x: x.asnumpy()):
        block = nn.HybridLambda(mistake)
        block.hybridize()
        with pytest.raises(Exception, match="hybrid_forward gets Symbols"):
            block(nd.ones(2))

    with pytest.raises(mx.MXNetError, match="call the class first"):
        nn.Sequential().add(nn.Flatten)
    with pytest.raises(mx.MXNetError, match=r"write add\(\*blocks\)"):
        nn.Sequential().add([nn.Flatten()])


@pytest.mark.parametrize("kind", [nd, mx.np])
def test_a_subclass_may_hand_its_inputs_on_by_keyword(kind):
    class Doubled(gluon.loss.L1Loss):
        def hybrid_forward(self, F, pred, label):
            return super().hybrid_forward(F, sample_weight=None, pred=2 * pred, label=label)

        def forward(self, x, label):
            return super().forward(x, label) + nn.Flatten().forward(x=x).sum()

    assert Doubled()(kind.array([[3]]), kind.array([[1]])).asnumpy().tolist() == [8]


def test_a_stack_of_cells_takes_keywords():
    stack = rnn.SequentialRNNCell()
    stack.add(rnn.DropoutCell(0))
    assert stack(inputs=nd.ones((1, 2)), states=[])[0].asnumpy().tolist() == [[1, 1]]
