"""MakeLoss, the sparseness penalty and the dense layer: what a sparse autoencoder is made of."""

import numpy as np

from tests.ops.table import FLOAT32, WIDE_FLOATS, Case, edge, refuses, samples


@samples("MakeLoss")
def make_loss(draw):
    return Case(
        draw.array(draw.shape()),
        grad_scale=draw.number(0.5, 3),
        valid_thresh=draw.choice(0, 0.5, -1),
        normalization=draw.choice("null", "batch", "valid"),
    )


edge(
    "MakeLoss",
    *(Case(np.ones(shape, "float32"), normalization="batch") for shape in [(4,), (4, 3), (4, 3, 5)]),
)
edge(
    "MakeLoss",
    Case([0, 0.5, 1, 2], valid_thresh=0.5, normalization="valid"),
    Case([-1, 0], normalization="valid"),
)
refuses("MakeLoss", Case(np.ones(2, "int32")), "int32", "float32")
refuses("MakeLoss", Case([1], normalization="mean"), "normalization", "'mean'", "'batch'")


@samples("make_loss BlockGrad")
def identity(draw):
    return Case(draw.array(draw.shape()))


edge("make_loss", Case([1, 2], grad_scale=5, normalization="batch"))


@samples("IdentityAttachKLSparseReg", FLOAT32)
def sparse_regularizer(draw):
    batch, units = draw.shape(2, 2, largest=5)
    return Case(
        draw.array((batch, units), 0.05, 0.95),
        draw.array((units,), 0.1, 0.5),
        sparseness_target=draw.number(0.05, 0.5),
        penalty=draw.number(0.01, 1),
        momentum=draw.number(0, 1),
    ).but(bound=True, wrt=(0,))


refuses("IdentityAttachKLSparseReg", Case([[0.5]], momentum=1.5), "momentum", "1.5", "from 0 to 1")
refuses("IdentityAttachKLSparseReg", Case([[0.5]], sparseness_target=-0.1), "sparseness_target")
refuses("IdentityAttachKLSparseReg", Case([[0.5, 0.5]], [0.1]), "moving_avg", "(2,)")
refuses("IdentityAttachKLSparseReg", Case([0.5]), "data", "(1,)")


@samples("FullyConnected", WIDE_FLOATS)
def dense(draw):
    shape, units, flatten, no_bias = draw.shape(2, 3), draw.integer(1, 4), draw.flag(), draw.flag()
    weight = draw.array((units, int(np.prod(shape[1:])) if flatten else shape[-1]))
    bias = [] if no_bias else [draw.array((units,))]
    return Case(draw.array(shape), weight, *bias, num_hidden=units, flatten=flatten, no_bias=no_bias)


refuses("FullyConnected", Case([[1, 2]], [[1, 2, 3]], [0], num_hidden=1), "weight", "(1, 3)", "(1, 2)")
refuses("FullyConnected", Case([[1]], [[1]], num_hidden=1), "bias")
refuses("FullyConnected", Case([[1]], [[1]], [0], num_hidden=0), "num_hidden")
