"""What a training step of a full-sized network would ask of a card."""

import mxparams as mx
from mxparams.gluon import nn
from tests.cuda import host

GPU = mx.gpu(0)


def third_step(net, data_shape, label_shape, **options):
    mx.nd.ones(1, GPU)  # opening the device runs a kernel
    with host.counting() as record:
        net.initialize("zeros", GPU)
        net.hybridize()
        trainer = mx.gluon.Trainer(net.collect_params(), "sgd", options)
        data, labels = mx.nd.zeros(data_shape, GPU), mx.nd.zeros(label_shape, GPU)
        for _ in range(3):
            record.clear()
            with mx.autograd.record():
                loss = mx.gluon.loss.SoftmaxCrossEntropyLoss()(net(data), labels)
            loss.backward()
            trainer.step(len(data))
    assert record.waits == []
    large_sums = [launch.blocks for launch in record.launches if launch.reduces > 10**6]
    assert min(large_sums) >= 100
    GPU.empty_cache()
    return record


def test_resnet18():
    record = third_step(mx.gluon.model_zoo.vision.resnet18_v1(), (64, 3, 224, 224), 64, momentum=0.9, wd=1e-4)
    assert len(record.launches) <= 350
    by_kernels = sum(launch.threads for launch in record.launches if "copy" in launch.name)
    assert by_kernels + sum(size // 4 for _, _, size in record.copies) < 20 * 10**6


def test_lstm():
    net = nn.HybridSequential()
    net.add(nn.Embedding(10000, 650), mx.gluon.rnn.LSTM(650, 2, dropout=0.5), nn.Dense(10000, flatten=False))
    assert len(third_step(net, (35, 32), (35, 32)).launches) <= 400


def test_a_run_of_elementwise_operators_is_one_launch():
    x = mx.sym.var("x")
    executor = ((x * 2 + 1).tanh() * x).exp().bind(GPU, [mx.nd.ones((3, 4), GPU)])
    host.record.clear()
    executor.forward()
    assert [launch.name for launch in host.record.launches] == ["mxparams_fused"]


def test_checking_indices_does_not_wait():
    x = mx.nd.ones(3, GPU)
    host.record.clear()
    y = mx.nd.take(x, x, mode="raise")
    assert host.record.waits == []
    assert y.asnumpy().tolist() == [1, 1, 1]


def test_no_copy_overlaps_its_source():
    """CUDA leaves the result undefined, though the host layer's would be right."""
    x = mx.nd.zeros(8, GPU)
    x[2:] = x[:-2]
    x[:-2].copyto(x[2:])
    assert host.record.copies
    assert all(abs(target - source) >= size for target, source, size in host.record.copies)
