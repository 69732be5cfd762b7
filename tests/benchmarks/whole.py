"""Whole networks. Each is defined once: PyTorch and ONNX Runtime run what mxparams exports of it."""

import os
import runpy
import tempfile
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import mxnet as mx

from tests.benchmarks.measure import WORKLOADS
from tests.benchmarks.workloads import digest, fix_block, gluon_training, labels, uniform

nn, rnn, zoo = mx.gluon.nn, mx.gluon.rnn, mx.gluon.model_zoo.vision


class Job(NamedTuple):
    """A network and its batch. With a target, of classes or of values, it is trained by SGD with momentum."""

    net: Any
    data: Any
    target: Any = None
    rate: float = 0.01


def on_mxnet(job, rng, backend=None):
    if job.target is not None:
        loss = mx.gluon.loss.SoftmaxCrossEntropyLoss() if job.target.ndim == 1 else mx.gluon.loss.L2Loss()
        steps = gluon_training(rng, job.net, job.data, job.target, loss, job.rate)
        job.net.hybridize(static_alloc=True, static_shape=True)
        return steps
    fix_block(rng, job.net, job.data)
    job.net.hybridize(static_alloc=True, static_shape=True)
    if backend:
        job.net.optimize_for(job.data, backend=backend, static_alloc=True, static_shape=True)
    return lambda: job.net(job.data), lambda: digest(job.net(job.data))


def exported(job, rng, to):
    from mxparams.export import export

    fix_block(rng, job.net, job.data)
    folder = tempfile.TemporaryDirectory()
    export(job.net, Path(folder.name, "net"), job.data, to=to, dynamic={})
    return folder, Path(folder.name, "net")


def on_onnx_runtime(job, rng):
    import onnxruntime

    (_folder, path), options = exported(job, rng, "onnx"), onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ["OMP_NUM_THREADS"])
    return partial(onnxruntime.InferenceSession(path, options).run, None, {"data": job.data.asnumpy()}), float


def on_pytorch(job, rng):
    import torch

    _folder, path = exported(job, rng, "torch")
    model, data = runpy.run_path(path / "model.py")["load"](), torch.tensor(job.data.asnumpy())
    if job.target is None:
        return torch.inference_mode()(partial(model, data)), float
    target, functions = torch.tensor(job.target.asnumpy()), torch.nn.functional
    loss, target = (
        (functions.cross_entropy, target.long()) if target.ndim == 1 else (functions.mse_loss, target)
    )
    optimizer = torch.optim.SGD(model.train().parameters(), job.rate, momentum=0.9)

    def step():
        optimizer.zero_grad()
        loss(model(data), target).backward()
        optimizer.step()

    return step, float


def network(describe):
    """Register `describe(rng) -> Job` for each side."""
    optimized = partial(on_mxnet, backend="MKLDNN")
    for ending, side in {
        "": on_mxnet,
        "_optimized": optimized,
        "_torch": on_pytorch,
        "_onnx": on_onnx_runtime,
    }.items():
        WORKLOADS[describe.__name__ + ending] = lambda rng, side=side: side(describe(rng), rng)


def sequential(*blocks):
    net = nn.HybridSequential()
    net.add(*blocks)
    return net


class Attention(mx.gluon.HybridBlock):
    """A layer of a transformer's encoder."""

    def __init__(self, width, heads):
        super().__init__()
        self.heads, self.scale = heads, (width // heads) ** -0.5
        with self.name_scope():
            self.project, self.merge = nn.Dense(3 * width, flatten=False), nn.Dense(width, flatten=False)
            self.widen, self.narrow = (
                nn.Dense(4 * width, "relu", flatten=False),
                nn.Dense(width, flatten=False),
            )
            self.first_norm, self.second_norm = nn.LayerNorm(), nn.LayerNorm()

    def hybrid_forward(self, F, x):
        query, key, value = (
            part.reshape((0, 0, self.heads, -1)).swapaxes(1, 2).reshape((-3, 0, 0))
            for part in F.split(self.project(x), 3, axis=2)
        )
        weights = F.softmax(F.batch_dot(query, key, transpose_b=True) * self.scale)
        mixed = (
            F.batch_dot(weights, value).reshape((-4, -1, self.heads, 0, 0)).swapaxes(1, 2).reshape((0, 0, -1))
        )
        x = self.first_norm(x + self.merge(mixed))
        return self.second_norm(x + self.narrow(self.widen(x)))


class Forecaster(mx.gluon.HybridBlock):
    """Two small LSTM cells, unrolled into a graph of many small nodes."""

    def __init__(self):
        super().__init__()
        self.first, self.second, self.head = rnn.LSTMCell(40), rnn.LSTMCell(40), nn.Dense(1, flatten=False)

    def hybrid_forward(self, F, x):
        return self.head(self.second.unroll(48, self.first.unroll(48, x)[0], merge_outputs=True)[0])


def one_picture(rng, net, side=224):
    return Job(net, uniform(rng, (1, 3, side, side)))


@network
def resnet18_infer(rng):
    return one_picture(rng, zoo.resnet18_v1())


@network
def resnet50_infer(rng):
    return one_picture(rng, zoo.resnet50_v1())


@network
def mobilenet_infer(rng):
    return one_picture(rng, zoo.mobilenet1_0())


@network
def mobilenetv2_infer(rng):
    return one_picture(rng, zoo.mobilenet_v2_1_0())


@network
def densenet121_infer(rng):
    return one_picture(rng, zoo.densenet121())


@network
def inception_infer(rng):
    return one_picture(rng, zoo.inception_v3(), 299)


@network
def encoder_infer(rng):
    return Job(sequential(*(Attention(512, 8) for _ in range(4))), uniform(rng, (1, 128, 512)))


@network
def resnet18_train(rng):
    return Job(zoo.resnet18_v1(classes=10), uniform(rng, (16, 3, 64, 64)), labels(rng, (16,), 10))


@network
def mobilenet_train(rng):
    """At a usual rate, its checksum after two steps depends on rounding."""
    return Job(zoo.mobilenet0_5(classes=10), uniform(rng, (16, 3, 96, 96)), labels(rng, (16,), 10), 1e-8)


@network
def lenet_train(rng):
    stages = [part for size in (20, 50) for part in (nn.Conv2D(size, 5, activation="tanh"), nn.MaxPool2D())]
    net = sequential(*stages, nn.Dense(500, "tanh"), nn.Dense(10))
    return Job(net, uniform(rng, (64, 1, 28, 28)), labels(rng, (64,), 10))


@network
def encoder_train(rng):
    return Job(sequential(Attention(256, 4), Attention(256, 4)), *(uniform(rng, (8, 64, 256)) for _ in "xy"))


@network
def lstm_train(rng):
    return Job(sequential(rnn.LSTM(200, 2, input_size=200)), *(uniform(rng, (35, 32, 200)) for _ in "xy"))


@network
def unrolled_train(rng):
    return Job(Forecaster(), uniform(rng, (32, 48, 20)), uniform(rng, (32, 48, 1)))
