"""Whole steps on the host layer: right, on the proper device, and without a wait."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mxparams as mx
from mxparams.ops import registry
from tests.cuda.host import record
from tests.ops import running, table

# The sizes of their results, or which way they go, depend on values. compat_docs/gpu.md lists them.
WAITING = {
    "_sample_unique_zipfian",
    "_contrib_boolean_mask",
    "cast_storage",
    "_sparse_retain",
    "_contrib_getnnz",
    "_contrib_SparseEmbedding",
    "_npi_boolean_mask_assign_scalar",
    "_npi_boolean_mask_assign_tensor",
    "_npi_multinomial",
    "_npx_nonzero",
}
# The host reads their ranges, and works out the scales.
WAITING |= {f"_contrib_{name}" for name in ("quantize", "quantize_v2", "dequantize", "requantize")}
WAITING |= {
    f"_contrib_quantized_{name}"
    for name in ("batch_norm", "concat", "conv", "elemwise_add", "elemwise_mul", "fully_connected")
}


def network():
    x = mx.sym.var("data")
    # A bias before a BatchNorm has rounding noise for a gradient, which RMSprop would turn into full steps.
    x = mx.sym.Convolution(x, kernel=(3, 3), num_filter=4, pad=(1, 1), no_bias=True, name="conv")
    x = mx.sym.Pooling(
        mx.sym.Activation(mx.sym.BatchNorm(x, name="bn"), "relu"), kernel=(2, 2), stride=(2, 2)
    )
    x = mx.sym.Convolution(x, kernel=(3, 3), num_filter=4, num_group=4, name="depthwise")
    x = mx.sym.IdentityAttachKLSparseReg(
        mx.sym.FullyConnected(x, num_hidden=5, name="fc").sigmoid(), name="kl"
    )
    return mx.sym.SoftmaxOutput(x, name="softmax")


def trained(contexts, optimizer, kvstore="local", steps=3):
    mx.random.seed(1)
    batch = mx.io.DataBatch([mx.nd.random.uniform(shape=(4, 2, 8, 8))], [mx.nd.array([0, 1, 4, 2])])
    module = mx.mod.Module(network(), context=contexts)
    module.bind([("data", (4, 2, 8, 8))], [("softmax_label", (4,))])
    module.init_params(mx.init.Xavier())
    module.init_optimizer(kvstore, optimizer, {"learning_rate": 0.01, "wd": 0.01})
    record.waits.clear()
    for _ in range(steps):
        record.launches.clear()
        module.forward_backward(batch)
        module.update()
    return module


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "rmsprop", "gpurmsprop", "adagrad"])
def test_a_module_trains_as_on_the_cpu_and_never_waits(optimizer):
    expected = trained(mx.cpu(), optimizer).get_params()
    module = trained(mx.gpu(1), optimizer)
    assert record.waits == []
    if optimizer != "adagrad":  # weights that decay share one launch, and the others another
        assert [launch.name for launch in record.launches].count("mxparams_updates") == 2
    for ours, theirs in zip(module.get_params(), expected):
        for name in theirs:
            assert_allclose(ours[name].asnumpy(), theirs[name].asnumpy(), 1e-4, 2e-5, err_msg=name)


@pytest.mark.parametrize("kvstore", ["local", "device"])
def test_two_gpus_share_a_batch(kvstore, tmp_path):
    expected = trained([mx.cpu(0), mx.cpu(1)], "sgd").get_params()[0]
    module = trained([mx.gpu(0), mx.gpu(1)], "sgd", kvstore)
    assert kvstore == "local" or record.waits == []  # "local" sums on the host, as it says
    module.save_checkpoint(str(tmp_path / "net"), 1, save_optimizer_states=True)
    for name, array in mx.model.load_checkpoint(str(tmp_path / "net"), 1)[1].items():
        assert_allclose(array.asnumpy(), expected[name].asnumpy(), 1e-4, 1e-6)


def test_a_subclass_sees_each_weight_after_its_update():
    class Checking(mx.optimizer.SGD):
        def update_multi_precision(self, index, weight, grad, state):
            super().update_multi_precision(index, weight, grad, state)
            seen.extend(array.asscalar() for array in (weight if isinstance(weight, tuple) else [weight]))

    seen, weights = [], [mx.nd.ones(1, mx.gpu()) for _ in range(2)]
    mx.optimizer.get_updater(Checking(learning_rate=1))([0, 1], [w.copy() for w in weights], weights)
    assert seen == [0, 0]


@pytest.mark.parametrize("name", table.rows())
def test_only_operators_that_say_so_go_through_the_host(name):
    for case in table.drawn(name, range(2)).values():
        with mx.np_shape(case.settings.np_shape), mx.gpu():
            inputs, wrt = running.arrays_of(mx, case), running.differentiated(case)
            for index in wrt:
                inputs[index].attach_grad()
            record.waits.clear()
            with mx.autograd.record() if wrt else mx.autograd.pause():
                outputs = running.listed(running.call_eagerly(mx, name, inputs, case.options))
            if wrt:
                mx.autograd.backward(outputs)
        assert registry.lookup(name).on_host or name in WAITING or record.waits == [], case


def test_each_device_has_its_own_seeded_generator():
    def draws():
        return [mx.nd.random.uniform(shape=3, ctx=mx.gpu(i)).asnumpy().tolist() for i in range(2)]

    mx.random.seed(5)
    first = draws()
    mx.random.seed(5)
    assert first == draws()
    assert first[0] != first[1]


def test_seeding_one_gpu_seeds_the_cpu_too():
    mx.random.seed(5, mx.gpu(1))
    first = mx.nd.random.uniform(shape=3).asnumpy()
    mx.random.seed(5)
    np.testing.assert_array_equal(mx.nd.random.uniform(shape=3).asnumpy(), first)


def test_devices_and_their_memory(tmp_path):
    x = mx.nd.array(np.arange(3), mx.gpu(1))
    mx.nd.save(tmp_path / "x", [x])
    assert mx.nd.load(tmp_path / "x")[0].context == mx.gpu(1)
    assert x.as_in_context(mx.gpu(0))._data.device.id == 0
    assert (mx.num_gpus(), mx.context.gpu_memory_info(1)[1]) == (2, 2**33)
    assert mx.util.get_cuda_compute_capability(mx.gpu(1)) == 80
    with pytest.raises(mx.MXNetError, match=r"lhs is on gpu\(1\), but rhs is on gpu\(0\)"):
        x + x.as_in_context(mx.gpu(0))
    with pytest.raises(
        mx.MXNetError,
        match=r"gpu\(0\) has 4,294,967,296 of 8,589,934,592 bytes free. Out of memory allocating",
    ):
        mx.nd.zeros(2**40, mx.gpu())
    with pytest.raises(mx.MXNetError, match=r"there is no gpu\(2\): this machine has 2"):
        mx.nd.ones(1, mx.gpu(2))


@pytest.mark.parametrize("model", ["resnet18_v1", "mobilenet0.25", "lstm", "dense"])
def test_the_benchmarks_gluon_networks_train_without_a_wait(model):
    net, data = mx.gluon.nn.HybridSequential(), mx.nd.random.uniform(shape=(2, 3, 32, 32), ctx=mx.gpu())
    if model == "lstm":
        net.add(mx.gluon.nn.Embedding(5, 4), mx.gluon.rnn.LSTM(4, 2, "NTC", dropout=0.5))
        data = data[:, 0, 0, :3] * 5
    elif model != "dense":
        net.add(mx.gluon.model_zoo.vision.get_model(model, classes=4))
    net.add(mx.gluon.nn.Dense(3, "relu"), mx.gluon.nn.Dropout(0.1))
    net.initialize(ctx=mx.gpu())
    net.hybridize()
    trainer, labels = (
        mx.gluon.Trainer(net.collect_params(), "sgd", {"momentum": 0.9}),
        mx.nd.ones(2, mx.gpu()),
    )
    for _ in range(2):
        record.waits.clear()
        with mx.autograd.record():
            loss = mx.gluon.loss.SoftmaxCrossEntropyLoss()(net(data), labels)
        loss.backward()
        trainer.step(2)
    assert record.waits == []
    assert np.isfinite(loss.asnumpy()).all()
