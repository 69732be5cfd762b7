"""The calls that the case table cannot give `sweep.py`: layers of usual sizes, iterators and Symbols."""

from pathlib import Path

import numpy as np

from tests.benchmarks.sweep import operator_call
from tests.ops.table import Case

CALLS = {}
RNG = np.random.RandomState(0)


def normal(*shape):
    return RNG.normal(size=shape).astype("float32")


def indices(count, *shape):
    return RNG.randint(0, count, shape).astype("float32")


def both_sizes(label, make):
    """`make(mx, n)` gives the call, where `n` is 1 for the small one and 16 for the large."""
    for size, n in (("small", 1), ("large", 16)):
        CALLS[f"{label}, {size}"] = lambda mx, n=n: make(mx, n)


def operator(label, case_of):
    """The label starts with the operator's name."""
    both_sizes(label, lambda mx, n: operator_call(mx, label.split()[0], case_of(n)))


def call(make):
    both_sizes(make.__name__.replace("_", " "), make)


def layer(data, weight, **options):
    return Case(normal(*data), normal(*weight), no_bias=True, **options)


def tied_row(n):
    scores = normal(8 * n, 500 * n)
    scores[0] = 0
    return Case(scores, k=5).but(wrt=())


def triangles(n):
    return np.tril(normal(8 * n, 16, 16)) / 8 + 2 * np.eye(16, dtype="float32")


def boxes(*shape):
    corners = RNG.uniform(0, 0.8, (*shape, 2))
    return np.concatenate([corners, corners + RNG.uniform(0.05, 0.2, corners.shape)], -1).astype("float32")


def detection(n):
    scores = np.exp(3 * normal(1, 21, 200 * n))
    return Case(scores / scores.sum(1, keepdims=True), normal(1, 800 * n), boxes(1, 200 * n)).but(wrt=())


def rois(n):
    return np.concatenate([np.zeros((8 * n, 1), "float32"), boxes(8 * n) * 31], 1)


def per_channel(count):
    return [np.ones(count, "float32") for _ in range(4)]


# fmt: off
operator("Convolution 3x3", lambda n: layer((n, 32, 28, 28), (32, 32, 3, 3), kernel=(3, 3), num_filter=32))
operator("Convolution 1-D", lambda n: layer((2 * n, 64, 50), (64, 64, 3), kernel=(3,), num_filter=64))
operator("Convolution 3-D",
         lambda n: layer((n, 8, 8, 16, 16), (16, 8, 3, 3, 3), kernel=(3, 3, 3), num_filter=16))
operator("Convolution depthwise",
         lambda n: layer((n, 32, 28, 28), (32, 1, 3, 3), kernel=(3, 3), num_filter=32, num_group=32))
operator("Deconvolution 4x4",
         lambda n: layer((n, 32, 16, 16), (32, 16, 4, 4), kernel=(4, 4), stride=(2, 2), num_filter=16))
operator("FullyConnected layer", lambda n: layer((8 * n, 512), (256, 512), num_hidden=256))
operator("BatchNorm layer", lambda n: Case(normal(n, 32, 28, 28), *per_channel(32)).but(wrt=(0, 1, 2)))
operator("LayerNorm layer", lambda n: Case(normal(32 * n, 256), *per_channel(256)[:2]))
operator("InstanceNorm layer", lambda n: Case(normal(n, 32, 28, 28), *per_channel(32)[:2]))
operator("LRN layer", lambda n: Case(normal(n, 32, 28, 28), nsize=5))
operator("Pooling max", lambda n: Case(normal(n, 32, 28, 28), kernel=(3, 3), stride=(2, 2)))
operator("Pooling avg", lambda n: Case(normal(n, 32, 28, 28), kernel=(3, 3), pad=(1, 1), pool_type="avg"))
operator("Pooling global", lambda n: Case(normal(n, 256, 7, 7), global_pool=True, pool_type="avg"))
operator("LeakyReLU leaky", lambda n: Case(normal(32 * n, 512)))
operator("LeakyReLU gelu", lambda n: Case(normal(32 * n, 512), act_type="gelu"))
operator("softmax rows", lambda n: Case(normal(32 * n, 128)))
operator("Dropout layer", lambda n: Case(normal(32 * n, 512)))
operator("Embedding table",
         lambda n: Case(indices(5000, 8 * n, 32), normal(5000, 64),
                        input_dim=5000, output_dim=64).but(wrt=(1,)))
operator("RNN gru", lambda n: Case(normal(20, 2 * n, 64), normal(3 * 64 * 130) / 8, normal(1, 2 * n, 64),
                                   mode="gru", state_size=64, num_layers=1))
operator("CTCLoss words", lambda n: Case(normal(40, 2 * n, 30), indices(29, 2 * n, 8) + 1).but(wrt=(0,)))
operator("UpSampling nearest", lambda n: Case(normal(n, 16, 28, 28), scale=2, sample_type="nearest"))
operator("_contrib_BilinearResize2D maps", lambda n: Case(normal(n, 16, 28, 28), height=56, width=56))
operator("_contrib_ROIAlign regions",
         lambda n: Case(normal(1, 32, 32, 32), rois(n), pooled_size=(7, 7), spatial_scale=1).but(wrt=(0,)))
operator("_contrib_MultiBoxDetection anchors", detection)
operator("_contrib_box_nms boxes",
         lambda n: Case(np.concatenate([normal(1, 100 * n, 2) ** 2, boxes(1, 100 * n)], 2)).but(wrt=()))
operator("topk rows", lambda n: Case(normal(8 * n, 500 * n), k=5).but(wrt=()))
operator("topk with a tied row", tied_row)
operator("dot matrices", lambda n: Case(normal(32 * n, 128), normal(128, 32 * n)))
operator("batch_dot heads", lambda n: Case(normal(4 * n, 32, 64), normal(4 * n, 32, 64), transpose_b=True))
operator("_linalg_trsm batch", lambda n: Case(triangles(n), normal(8 * n, 16, 4)))
operator("_linalg_potrf batch", lambda n: Case(triangles(n) + triangles(n).swapaxes(1, 2)))
operator("_sample_multinomial rows",
         lambda n: Case(np.full((8 * n, 100), 0.01, "float32"), shape=10).but(wrt=()))
for sampler in ("uniform", "normal", "gamma", "poisson"):
    operator(f"_random_{sampler} values", lambda n: Case(shape=(32 * n, 32 * n)))
# fmt: on


def csr(mx, n):
    return mx.nd.array(normal(64 * n, 2000) * (RNG.rand(64 * n, 2000) < 0.01)).tostype("csr")


@call
def csr_sum(mx, n):
    first, second = csr(mx, n), csr(mx, n)
    return lambda: first + second


@call
def csr_scaled(mx, n):
    rows, factors = csr(mx, n), mx.nd.array(normal(64 * n, 1))
    return lambda: mx.nd.broadcast_mul(rows, factors)


@call
def csr_concat(mx, n):
    rows = csr(mx, n)
    return lambda: mx.nd.concat(rows, rows, dim=0)


@call
def row_sparse_sum(mx, n):
    first, second = (
        mx.nd.array(normal(1000 * n, 16) * (RNG.rand(1000 * n, 1) < 0.3)).tostype("row_sparse") for _ in "ab"
    )
    return lambda: first + second


@call
def csr_dot(mx, n):
    rows = csr(mx, n)
    weight = mx.nd.array(normal(2000, 8))
    return lambda: mx.nd.dot(rows, weight)


def epoch_of(make):
    return lambda: [batch.data[0].wait_to_read() for batch in make()]


@call
def NDArrayIter(mx, n):
    data, labels = mx.nd.array(normal(512 * n, 32)), mx.nd.array(normal(512 * n))
    return epoch_of(lambda: mx.io.NDArrayIter(data, labels, 64, shuffle=True))


@call
def CSVIter(mx, n):
    np.savetxt(f"rows{n}.csv", normal(512 * n, 32), "%.6g", ",")
    return epoch_of(lambda: mx.io.CSVIter(data_csv=f"rows{n}.csv", data_shape=(32,), batch_size=64))


@call
def LibSVMIter(mx, n):
    def line():
        return " ".join(
            ["1", *(f"{column}:{RNG.rand():.4f}" for column in np.unique(RNG.randint(0, 1000, 20)))]
        )

    Path(f"rows{n}.libsvm").write_text("".join(line() + "\n" for _ in range(512 * n)))
    return epoch_of(
        lambda: mx.io.LibSVMIter(data_libsvm=f"rows{n}.libsvm", data_shape=(1000,), batch_size=64)
    )


@call
def DataLoader(mx, n):
    examples = mx.gluon.data.ArrayDataset(normal(128 * n, 32), normal(128 * n))
    return lambda: list(mx.gluon.data.DataLoader(examples, 64, shuffle=True))


def network(mx, n):
    x = mx.sym.var("data")
    for index in range(4 * n):
        y = mx.sym.Convolution(x, kernel=(3, 3), pad=(1, 1), num_filter=8 + index % 3)
        x = mx.sym.Activation(mx.sym.BatchNorm(y), "relu")
    return x


@call
def Symbol_building(mx, n):
    return lambda: network(mx, n)


@call
def Symbol_infer_shape(mx, n):
    graph = network(mx, n)
    return lambda: graph.infer_shape(data=(1, 3, RNG.randint(8, 500), RNG.randint(8, 500)))


@call
def Symbol_tojson(mx, n):
    return network(mx, n).tojson


@call
def Symbol_load_json(mx, n):
    text = network(mx, n).tojson()
    return lambda: mx.sym.load_json(text)


@call
def Symbol_simple_bind(mx, n):
    graph = network(mx, n)
    return lambda: graph.simple_bind(mx.cpu(), data=(1, 3, 8, 8)).forward(is_train=True)
