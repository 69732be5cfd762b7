"""Mixed precision."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mxparams as mx
from mxparams import autograd, gluon, nd
from mxparams.contrib import amp
from mxparams.executor.precision import policies
from mxparams.gluon import nn


@pytest.fixture(autouse=True)
def _ends_with_the_test(monkeypatch):
    monkeypatch.setattr(amp.amp, "_amp_initialized", False)
    monkeypatch.setattr(amp.amp, "_amp_loss_scale_initialized", False)
    yield
    policies.clear()


def network(ctx):
    mx.random.seed(3)
    net = nn.HybridSequential()
    net.add(nn.Conv2D(4, 3), nn.BatchNorm(), nn.Activation("softrelu"), nn.Dense(3))
    net.initialize(mx.init.Xavier(), ctx=ctx)
    return net, nd.random.uniform(shape=(4, 2, 5, 5)).as_in_context(ctx)


def test_each_list_decides_its_operators_dtype(ctx):
    x = nd.ones((2, 2), ctx)
    half = x.astype("float16")
    half.exp()  # a call that is already known must not slip past the policy
    amp.init()
    narrow = [
        nd.FullyConnected(x, x, no_bias=True, num_hidden=2),
        half + half,
        half.relu(),
        nd.Activation(half, "tanh"),
    ]
    wide = [half.exp(), half.sum(), half**2, half + x, nd.concat(x, half), nd.Activation(half, "softrelu")]
    assert [y.dtype for y in narrow + wide] == [np.float16] * 4 + [np.float32] * 6
    assert (half * 12).exp()[0, 0].asscalar() == pytest.approx(np.exp(12))
    assert nd.exp(x.astype("float64")).dtype == np.float64


def test_a_graph_gets_casts_with_mxnets_names(ctx):
    amp.init()
    y = mx.sym.FullyConnected(mx.sym.var("x"), num_hidden=2, name="fc").softmax()
    assert [name for name in y.get_internals().list_outputs() if "amp" in name] == [
        f"amp_cast{number}_output" for number in range(4)
    ]
    executor = y.simple_bind(ctx, x=(1, 3))
    assert {array.dtype for array in (*executor.arg_arrays, *executor.forward())} == {np.float32}


@pytest.mark.parametrize("hybridized", [False, True])
def test_training_follows_float32(hybridized, ctx):
    def train(is_mixed):
        net, x = network(ctx)
        net.hybridize(hybridized)
        trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.1})
        if is_mixed:
            amp.init_trainer(trainer)
        for _ in range(3):
            with autograd.record():
                y = net(x)
                loss = gluon.loss.SoftmaxCrossEntropyLoss()(y, nd.array([0, 1, 2, 0], ctx)) / 64
                if is_mixed:
                    with amp.scale_loss(loss, trainer) as loss:
                        pass
            loss.backward()
            trainer.step(1 / 16)
        return y.dtype, net[3].weight.data().asnumpy()

    _, expected = train(False)
    amp.init()
    dtype, found = train(True)
    assert (dtype, found.dtype) == (np.float16, np.float32)
    assert_allclose(found, expected, atol=2e-3)


@pytest.mark.parametrize("on_kvstore", [None, True])
def test_an_overflow_skips_the_step_and_lowers_the_scale(on_kvstore):
    amp.init()
    contexts, layer = [mx.cpu(0), mx.cpu(1)], nn.Dense(1, use_bias=False, in_units=1)
    layer.initialize("zeros", contexts)
    trainer = gluon.Trainer(layer.collect_params(), "sgd", {"learning_rate": 1}, update_on_kvstore=on_kvstore)
    amp.init_trainer(trainer)
    history = []
    for _ in range(3):
        with autograd.record():
            losses = [layer(nd.ones((1, 1), ctx) * ctx.device_id).sum() for ctx in contexts]
            with amp.scale_loss(losses, trainer) as scaled:
                autograd.backward(scaled)
        trainer.step(1)
        history.append((trainer._amp_loss_scaler.loss_scale, layer.weight.data(mx.cpu()).asscalar()))
    assert history == [(2**16, 0), (2**15, 0), (2**14, -1)]  # 2**16 is beyond float16


@pytest.mark.parametrize("loads_first", [False, True])
def test_a_resumed_run_has_the_loss_scale(loads_first, tmp_path):
    def run(steps):
        layer = nn.Dense(1, use_bias=False, in_units=1)
        layer.initialize("zeros")
        trainer = gluon.Trainer(layer.collect_params(), "sgd", {"learning_rate": 1})
        calls = [lambda: amp.init_trainer(trainer), lambda: trainer.load_checkpoint(tmp_path / "run", layer)]
        for call in reversed(calls) if loads_first else calls:
            call()
        for _ in range(steps):
            with autograd.record(), amp.scale_loss(layer(nd.ones((1, 1))).sum(), trainer) as scaled:
                scaled.backward()
            trainer.step(1)
        trainer.save_checkpoint(tmp_path / "run", layer)
        return layer.weight.data().asscalar()

    amp.init()
    assert [run(2), run(2)] == [0, -2]  # only the first two steps overflow


def test_loss_operators_are_scaled_and_unscale_undoes_it():
    amp.init()
    weight = gluon.Parameter("weight", shape=(1, 1), init="ones")
    weight.initialize()
    trainer = gluon.Trainer([weight], "sgd")
    amp.init_trainer(trainer)
    with autograd.record():
        loss = nd.LinearRegressionOutput(weight.data(), nd.zeros((1, 1)), grad_scale=3)
        with amp.scale_loss(loss, trainer) as scaled:
            scaled.backward()
    assert weight.grad().asscalar() == 3 * 2**16
    amp.unscale(trainer)
    assert weight.grad().asscalar() == 3


@pytest.mark.parametrize("narrows", [False, True])
def test_a_converted_block_predicts_as_before(narrows, ctx):
    net, x = network(ctx)
    net.hybridize()
    expected = net(x).asnumpy()
    converted = amp.convert_hybrid_block(net, ctx=ctx, cast_optional_params=narrows)
    found = converted(x).asnumpy()
    assert found.dtype == np.float32
    assert 0 < abs(found - expected).max() < 1e-2
    dtypes = [converted.params[param.name].data().dtype for param in (net[0].weight, net[1].gamma)]
    assert dtypes == [np.float16 if narrows else np.float32, np.float32]


def test_excluded_nodes_stay_in_float32():
    y = mx.sym.FullyConnected(
        mx.sym.FullyConnected(mx.sym.var("x"), num_hidden=2, name="a"), num_hidden=2, name="b"
    )
    inner = amp.convert_symbol(y, excluded_sym_names=["b"]).get_internals()
    executor = mx.sym.Group([inner["a_output"], inner["b_output"]]).simple_bind(mx.cpu(), x=(1, 2))
    assert [output.dtype for output in executor.forward()] == [np.float16, np.float32]


def test_a_bucketing_module_is_converted_for_new_buckets_too():
    def sym_gen(length):
        return (
            mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, flatten=False, name="fc"),
            ["data"],
            None,
        )

    module = mx.mod.BucketingModule(sym_gen, 3)
    module.bind([("data", (1, 3, 1))], for_training=False)
    module.init_params(mx.init.One())
    converted = amp.convert_bucketing_module(module, cast_optional_params=True)
    converted.bind([("data", (1, 3, 1))], for_training=False)
    converted.forward(
        mx.io.DataBatch([nd.full((1, 2, 1), 2049)], bucket_key=2, provide_data=[("data", (1, 2, 1))])
    )
    assert converted.get_outputs()[0].asnumpy().ravel().tolist() == [2048, 2048]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: amp.init("bfloat16"), "only float16"),
        (lambda: amp.init(fp32_ops=["Exp"]), "no operator 'Exp'"),
        (lambda: amp.init_trainer(None), r"call amp.init\(\)"),
        (lambda: amp.convert_symbol(mx.sym.var("x"), "float16", ["exp"], ["exp"]), "only one list"),
        (lambda: amp.convert_hybrid_block(nn.Dense(1)), "call hybridize"),
    ],
)
def test_mistakes_are_explained(mistake, message):
    with pytest.raises(mx.MXNetError, match=message):
        mistake()


@mx.use_np
def test_an_overflow_is_found_in_mx_np_gradients():
    amp.init()
    layer = nn.Dense(1, use_bias=False)
    layer.initialize(mx.init.One())
    trainer = gluon.Trainer(layer.collect_params(), "sgd", {"learning_rate": 1})
    amp.init_trainer(trainer)
    for factor, weight in (1, 1), (2**-10, 1 - 2**-10):  # 65536 times the first is beyond float16
        with (
            autograd.record(),
            amp.scale_loss(layer(mx.np.ones((1, 1))).astype("float32") * factor, trainer) as loss,
        ):
            loss.backward()
        trainer.step(1)
        assert layer.weight.data().item() == pytest.approx(weight, rel=1e-6)
