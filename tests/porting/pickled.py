"""Objects that scripts pickle, and a use of each. Both MXNet and `mxparams run` run this.

pickled.py write FILE: store each object with the result of its use.
pickled.py read FILE: use the stored objects, and print those that fail or give another result.
"""

import gzip
import pickle
import random
import sys
import warnings
from pathlib import Path

import mxnet as mx
import numpy as np
from mxnet import gluon, nd
from mxnet.gluon import nn, rnn
from mxnet.gluon.data.vision import transforms


def values(*shape):
    return nd.array(np.random.RandomState(0).uniform(0, 1, shape))


def ready(block, *shape, hybridize=False):
    block.initialize(mx.init.Uniform(0.5))
    block(values(*shape))
    block.hybridize(hybridize)
    return block


def stack(*layers):
    net = nn.HybridSequential()
    net.add(*layers)
    return net


def waiting():
    layer = nn.Dense(2, weight_initializer=mx.init.Constant(2))
    layer.initialize()
    return layer


def train(net):
    net.collect_params().reset_ctx(mx.cpu())  # MXNet ties no unpickled weight to its gradient
    trainer = gluon.Trainer(net.collect_params(), "sgd")
    with mx.autograd.record():
        loss = net(values(2, 2, 4, 4)).square()
    loss.backward()
    trainer.step(2)
    with net.name_scope():
        assert nn.Dense(1).name == f"{net.prefix}dense0"
    return net(values(2, 2, 4, 4))


def update(optimizer):
    weight, updater = values(2, 3), mx.optimizer.get_updater(optimizer)
    for _ in range(2):
        updater(0, values(2, 3), weight)
    return weight


def fill(initializer):
    weight = nd.zeros((4, 4))
    initializer(mx.init.InitDesc("weight"), weight)
    return weight


def score(metric):
    metric.update([nd.array([0, 1, 1])], [values(3, 2)])
    return metric.get()[1]


def scored(metric):
    metric.update([nd.array([1, 1, 0])], [values(3, 2)])
    return metric


def unroll(cell, *shape):
    return cell.unroll(2, values(*shape), merge_outputs=True)[0]


def initialized(block):
    block.initialize()
    return block


def cases():
    """By name, a function that makes the object, and one that uses it."""

    def on(*shape):
        return lambda block: block(values(*shape))

    def network():
        layers = nn.Conv2D(2, 3, activation="relu"), nn.BatchNorm(), nn.InstanceNorm(), nn.MaxPool2D(1)
        return stack(*layers, nn.PReLU(), nn.Flatten(), nn.LayerNorm(), nn.Dropout(0), nn.Dense(3))

    yield "context", lambda: mx.cpu(1), lambda ctx: nd.ones(1, ctx).context.device_id
    yield "array", lambda: values(2, 3), lambda array: array
    yield "csr", lambda: values(2, 3).tostype("csr"), lambda array: array.indptr
    yield "symbol", lambda: mx.sym.var("x") * 2, lambda graph: graph.eval(x=values(2))[0]
    yield "network", lambda: ready(network(), 2, 2, 4, 4), train
    yield "hybridized", lambda: ready(network(), 2, 2, 4, 4, hybridize=True), on(2, 2, 4, 4)
    yield "deferred", waiting, on(2, 3)
    yield "transposed", lambda: ready(nn.Conv1DTranspose(2, 3), 1, 2, 4), on(1, 2, 4)
    yield "embedding", lambda: ready(nn.Embedding(3, 2), 2), on(2)
    yield "shuffle", lambda: gluon.contrib.nn.PixelShuffle1D(2), on(1, 2, 3)
    yield "loss", gluon.loss.HuberLoss, lambda loss: loss(values(2, 3), nd.ones((2, 3)))
    for kind in (rnn.RNN, rnn.GRU, rnn.LSTM):
        yield kind.__name__, lambda kind=kind: ready(kind(2, bidirectional=True), 2, 1, 3), on(2, 1, 3)
    for kind in (rnn.RNNCell, rnn.GRUCell, rnn.LSTMCell):
        yield (
            kind.__name__,
            lambda k=kind: initialized(k(2, input_size=3)),
            lambda cell: unroll(cell, 1, 2, 3),
        )
    convolving = gluon.contrib.rnn.Conv1DLSTMCell
    yield "ConvCell", lambda: initialized(convolving((2, 4), 2, 3, 3)), lambda cell: unroll(cell, 1, 2, 2, 4)
    for kind in (mx.rnn.GRUCell, mx.rnn.LSTMCell):
        yield (
            f"rnn.{kind.__name__}",
            lambda kind=kind: kind(2),
            lambda cell: cell.unroll(2, mx.sym.var("x"), merge_outputs=True)[0].infer_shape(x=(1, 2, 3))[1],
        )
    for name, options in dict(
        Cast=(), CenterCrop=(2,), CropResize=(1, 0, 2, 3), Resize=(4,), ToTensor=(), RandomResizedCrop=(2,)
    ).items():
        yield name, lambda n=name, options=options: getattr(transforms, n)(*options), on(4, 4, 3)
    for name in ("Brightness", "Contrast", "Saturation", "ColorJitter", "Lighting"):
        yield name, lambda name=name: getattr(transforms, f"Random{name}")(1e-5), on(4, 4, 3)
    yield "Rotate", lambda: transforms.Rotate(30), on(3, 4, 4)
    yield "RandomRotation", lambda: transforms.RandomRotation((0, 9)), on(3, 4, 4)
    yield (
        "Compose",
        lambda: transforms.Compose([transforms.ToTensor(), transforms.Normalize((0, 1, 2), 0.5)]),
        on(4, 4, 3),
    )
    for name in ("ContrastJitterAug", "SaturationJitterAug", "HueJitterAug", "RandomGrayAug"):
        yield name, lambda name=name: getattr(mx.image, name)(1), on(4, 4, 3)
    rows = gluon.data.ArrayDataset(values(4, 2), [0, 1, 2, 3])
    yield "dataset", lambda: rows.take(3).transform_first(transforms.Cast("float64")), lambda data: data[2][0]
    for name in ("sgd", "adam", "rmsprop", "nadam", "dcasgd", "lars", "lbsgd", "ftml", "adadelta"):
        yield name, lambda name=name: mx.optimizer.create(name, param_idx2name={0: "weight"}), update
    yield "schedule", lambda: mx.lr_scheduler.FactorScheduler(2, 0.5), lambda schedule: schedule(5)
    for kind in (mx.init.Xavier, mx.init.Normal, mx.init.One):
        yield kind.__name__, kind, fill
    for name in ("acc", "ce"):
        yield name, lambda name=name: scored(mx.metric.create(name)), score


def result(use, value):
    for seed in (random.seed, np.random.seed, mx.random.seed):
        seed(1)
    found = use(value)
    return np.asarray(found.asnumpy() if isinstance(found, nd.NDArray) else found, float).tolist()


def write(path):
    stored = {}
    for name, make, use in cases():
        value = make()
        nd.waitall()  # MXNet would pickle a sparse array that is still being computed
        stored[name] = pickle.dumps(value, 4), result(use, value)
    Path(path).write_bytes(gzip.compress(pickle.dumps(stored, 4), mtime=0))


def read(path):
    stored = pickle.loads(gzip.decompress(Path(path).read_bytes()))
    for name, _, use in cases():
        data, expected = stored[name]
        try:
            np.testing.assert_allclose(result(use, pickle.loads(data)), expected, rtol=1e-3, atol=1e-4)
        except Exception as error:
            print(f"{name}: {error!r:.300}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    dict(write=write, read=read)[sys.argv[1]](sys.argv[2])
