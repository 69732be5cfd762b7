"""Workloads that are compared with each other: what MXNet lacks, and how cost grows with size."""

import atexit
import ctypes
import shutil
import tempfile
from pathlib import Path

import numpy as np

import mxparams as mx
from tests.benchmarks.measure import WORKLOADS, workload
from tests.benchmarks.workloads import digest, uniform


def scratch(name):
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    return Path(folder, name)


def in_two_sizes(small, factor=10):
    """Register `build(rng, size)` as NAME_small and NAME_large."""

    def register(build):
        WORKLOADS[f"{build.__name__}_small"] = lambda rng: build(rng, small)
        WORKLOADS[f"{build.__name__}_large"] = lambda rng: build(rng, small * factor)

    return register


def thousand_times(call):
    def step():
        for _ in range(1000):
            call()

    return step, lambda: digest(call())


@workload
def nd_call(rng):
    x = uniform(rng, (8, 8))
    return thousand_times(lambda: mx.nd.MakeLoss(x, grad_scale=2.0, normalization="batch"))


@workload
def fluent_chain(rng):
    x = uniform(rng, (8, 8))
    return thousand_times(
        lambda: mx.execute(mx.MakeLossParam(x).setGrad_scale(2.0).setNormalization("batch"))[0]
    )


def on_both_kinds(build):
    """Register `build(rng, F)` as NAME_nd, and under `set_np` as NAME_np."""

    def under_np(rng):
        mx.npx.set_np()
        return build(rng, mx.np)

    WORKLOADS[f"{build.__name__}_nd"] = lambda rng: build(rng, mx.nd)
    WORKLOADS[f"{build.__name__}_np"] = under_np


@on_both_kinds
def small_calls(rng, F):
    x = F.array(rng.rand(8, 8), dtype="float32")
    return thousand_times(lambda: F.maximum(F.tanh(F.dot(x, x.T) + x) * 0.5, x[0]).reshape(4, 16).sum(axis=0))


@on_both_kinds
def gluon_step(rng, F):
    net = mx.gluon.nn.Sequential()
    net.add(mx.gluon.nn.Dense(32, "relu"), mx.gluon.nn.Dense(10))
    net.initialize()
    x, y, loss = F.ones((16, 20)), F.ones(16), mx.gluon.loss.SoftmaxCrossEntropyLoss()
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd")

    def step():
        with mx.autograd.record():
            losses = loss(net(x), y)
        losses.backward()
        trainer.step(16)

    return step, float


@workload
def gpu_rmsprop_10m(rng):
    """The array and the options of `rmsprop_10m`."""
    weight, grad = uniform(rng, (10000, 1000), -0.01, 0.01), uniform(rng, (10000, 1000))
    optimizer = mx.GpuRmsprop(mx.RmspropParams(learning_rate=1e-3, weight_decay=1e-4, centered=True))
    return lambda: optimizer.step(weight, grad), lambda: digest(weight)


@in_two_sizes(2_000)
def graph(rng, nodes):
    """Build a chain of nodes, send it through JSON, bind it, and run it forward and backward."""

    def step():
        x = data = mx.sym.var("data")
        for _ in range(nodes // 2):
            x = mx.sym.tanh(x + data)
        executor = mx.sym.load_json(mx.sym.MakeLoss(x).tojson()).simple_bind(mx.cpu(), data=(4, 4))
        executor.forward(is_train=True)
        executor.backward()

    return step, float


@in_two_sizes(20_000)
def csv(rng, rows):
    path = scratch("rows.csv")
    np.savetxt(path, rng.rand(rows, 20), "%.5f", ",")
    return lambda: sum(1 for _ in mx.io.CSVIter(data_csv=path, data_shape=(20,), batch_size=100)), float


@in_two_sizes(10)
def checkpoint(rng, count):
    """Load arrays of 4 MB each into new memory, as a program does when it starts."""
    path = scratch("weights.params")
    mx.nd.save(path, {f"w{index}": mx.nd.ones((1024, 1024)) for index in range(count)})
    libc = ctypes.CDLL(None)

    def step():
        mx.nd.load(path)
        libc.malloc_trim(0)  # or only the small size would fit in the freed memory that glibc keeps

    return step, float


@in_two_sizes(100_000, factor=100)
def sparse_embedding(rng, rows):
    """A training step that touches 1,024 rows of 16 values."""
    vectors = mx.sym.Embedding(mx.sym.var("data"), input_dim=rows, output_dim=16, sparse_grad=True)
    module = mx.mod.Module(mx.sym.MakeLoss(mx.sym.square(vectors - 1)), label_names=None)
    module.bind([("data", (1024,))])
    module.init_params()
    module.init_optimizer(optimizer="adam")
    batch = mx.io.DataBatch([mx.nd.array(rng.randint(0, rows, 1024))])

    def step():
        module.forward_backward(batch)
        module.update()

    return step, float
